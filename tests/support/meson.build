support_lib = static_library(
  'tl-test-support',
  'cli.c',
  'paths.c',
  'script.c',
  include_directories: '..',
  dependencies: core_deps,
)
support_dep = declare_dependency(link_with: support_lib, include_directories: '..')
