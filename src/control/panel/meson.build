panel_sources = files(
  'activity.c',
  'check-list.c',
  'commands.c',
  'connection.c',
  'editor.c',
  'event-forms.c',
  'form.c',
  'host-dialogs.c',
  'host-list.c',
  'host-tree.c',
  'inspector.c',
  'log-window.c',
  'menus.c',
  'order.c',
  'outcome.c',
  'panel.c',
  'record-button.c',
  'session-forms.c',
  'take.c',
  'wording.c',
  'worker.c',
)

panel_deps = [control_dep, widgets_dep]
panel_headers = declare_dependency(dependencies: panel_deps).partial_dependency(kwargs: headers_only)
panel_lib = static_library('tl-control-panel', panel_sources, dependencies: panel_headers)
panel_dep = declare_dependency(link_whole: panel_lib, dependencies: panel_deps)
