views_sources = files(
  'bookmarks-view.c',
  'commands.c',
  'details-view.c',
  'details.c',
  'document.c',
  'empty-page.c',
  'events/columns.c',
  'events/companion.c',
  'events/completion.c',
  'events/cursor.c',
  'events/event-details.c',
  'events/events-view.c',
  'events/export.c',
  'events/locate.c',
  'events/move.c',
  'events/page.c',
  'events/search-box.c',
  'events/search.c',
  'events/virtual-table.c',
  'overview-painter.c',
  'overview.c',
  'query.c',
  'registry.c',
  'timeline/axis.c',
  'trace-summary.c',
  'view.c',
  'widgets.c',
)

views_deps = [state_dep, gtk_dep]
views_headers = declare_dependency(dependencies: views_deps).partial_dependency(kwargs: headers_only)
views_lib = static_library('tl-views', views_sources, dependencies: views_headers)
views_dep = declare_dependency(link_whole: views_lib, dependencies: views_deps)
