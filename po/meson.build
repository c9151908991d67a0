i18n.gettext('tracelight', preset: 'glib')
