views_sources = files(
  'timeline/axis.c',
)

views_deps = [state_dep, gtk_dep]
views_lib = static_library('tl-views', views_sources, dependencies: views_deps)
views_dep = declare_dependency(link_whole: views_lib, dependencies: views_deps)
