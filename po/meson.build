# Reading the list makes Meson configure again when a language is added.
import('fs').read('LINGUAS')
i18n.gettext('tracelight', preset: 'glib')
