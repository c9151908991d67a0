state_sources = files(
  'history/block-file.c',
  'history/history.c',
  'history/leaf.c',
  'history/query.c',
  'history/row.c',
  'history/sample.c',
  'history/summary.c',
  'history/walk.c',
)

state_deps = [core_dep, dependency('libxxhash'), dependency('libseccomp')]
state_lib = static_library('tl-state', state_sources, dependencies: state_deps)
state_dep = declare_dependency(link_whole: state_lib, dependencies: state_deps)
