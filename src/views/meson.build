views_sources = files(
  'timeline/axis.c',
)

views_deps = [state_dep, gtk_dep]
views_headers = declare_dependency(dependencies: views_deps).partial_dependency(kwargs: headers_only)
views_lib = static_library('tl-views', views_sources, dependencies: views_headers)
views_dep = declare_dependency(link_whole: views_lib, dependencies: views_deps)
