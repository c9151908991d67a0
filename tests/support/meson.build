support_lib = static_library(
  'tl-test-support',
  'cli.c',
  'ctf-writer.c',
  'listing.c',
  'paths.c',
  'reading.c',
  'script.c',
  include_directories: '..',
  dependencies: core_deps,
)
support_dep = declare_dependency(link_with: support_lib, include_directories: '..')

x_server_sources = files('x-server.c')
ui_deps = [app_dep, dependency('x11'), dependency('xtst')]
ui_lib = static_library(
  'tl-test-ui',
  'ui-find.c',
  'ui-input.c',
  'ui.c',
  x_server_sources,
  include_directories: '..',
  dependencies: app_headers,
)
ui_dep = declare_dependency(link_with: [ui_lib, support_lib], dependencies: ui_deps)

models_dep = declare_dependency(sources: 'models.c', dependencies: [readers_dep, state_dep])
