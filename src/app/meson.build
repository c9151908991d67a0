app_sources = files(
  'dialogs/accelerators.c',
  'dialogs/open-dialog.c',
  'dialogs/preferences.c',
  'dialogs/prompt.c',
  'dialogs/shortcuts.c',
  'launcher.c',
  'open/application.c',
  'open/opener.c',
  'page/deck.c',
  'page/join-dialog.c',
  'page/legend-strip.c',
  'page/status-line.c',
  'page/time-bar.c',
  'page/trace-facts.c',
  'page/trace-list.c',
  'page/trace-page.c',
  'page/view-pane.c',
  'page/view-tabs.c',
  'page/workspace.c',
  'sharing/earlier-rows.c',
  'sharing/rows-dialog.c',
  'sharing/share-dialog.c',
  'sharing/shared-view.c',
  'storage/installation.c',
  'storage/notes-format.c',
  'storage/notes-store.c',
  'storage/notes.c',
  'storage/recent.c',
  'storage/settings.c',
  'storage/source.c',
  'storage/window-size.c',
  'window/drop.c',
  'window/follow.c',
  'window/launch-place.c',
  'window/recording.c',
  'window/sharing.c',
  'window/sidebar.c',
  'window/theme.c',
  'window/welcome.c',
  'window/window.c',
)

# The program finds its files relative to itself, so that an installation can be moved.
app_args = []
foreach name, option : {'DATADIR': 'datadir', 'LOCALEDIR': 'localedir'}
  relative_path = run_command(
    'realpath',
    '--canonicalize-missing',
    '--no-symlinks',
    '--relative-to=' + get_option('prefix') / get_option('bindir'),
    get_option('prefix') / get_option(option),
    check: true,
  ).stdout().strip()
  app_args += '-DTL_RELATIVE_@0@="@1@"'.format(name, relative_path)
endforeach

app_deps = [export_dep, readers_dep, views_dep, panel_dep]
app_headers = declare_dependency(dependencies: app_deps).partial_dependency(kwargs: headers_only)
app_lib = static_library(
  'tl-app',
  app_sources,
  c_args: app_args,
  dependencies: app_headers,
)
app_dep = declare_dependency(link_whole: app_lib, dependencies: app_deps)

app_program = executable('tracelight', 'main.c', dependencies: app_dep, install: true)
