panel_sources = files(
  'alerts.c',
  'buffer-dialog.c',
  'forms/check-list.c',
  'forms/editor.c',
  'forms/event-forms.c',
  'forms/form.c',
  'forms/host-dialogs.c',
  'forms/host-key-dialog.c',
  'forms/record-form.c',
  'forms/recording-forms.c',
  'forms/session-forms.c',
  'forms/trigger-forms.c',
  'jobs/activity.c',
  'jobs/connection.c',
  'jobs/host-list.c',
  'jobs/recording-job.c',
  'jobs/worker.c',
  'log-window.c',
  'panel.c',
  'record-button.c',
  'tree-actions.c',
  'tree/arrivals.c',
  'tree/commands.c',
  'tree/conditions.c',
  'tree/host-tree.c',
  'tree/inspector.c',
  'tree/menus.c',
  'tree/namesakes.c',
  'tree/order.c',
  'tree/outcome.c',
  'tree/trigger-wording.c',
  'tree/wording.c',
)

panel_deps = [control_dep, widgets_dep]
panel_headers = declare_dependency(dependencies: panel_deps).partial_dependency(kwargs: headers_only)
panel_lib = static_library('tl-control-panel', panel_sources, dependencies: panel_headers)
panel_dep = declare_dependency(link_whole: panel_lib, dependencies: panel_deps)
