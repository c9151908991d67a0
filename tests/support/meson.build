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
  'tables.c',
  'ui-find.c',
  'ui-input.c',
  'ui.c',
  x_server_sources,
  include_directories: '..',
  dependencies: app_headers,
)
ui_dep = declare_dependency(
  link_whole: static_library('tl-test-gtk-leaks', 'gtk-leaks.c', dependencies: app_headers),
  link_with: [ui_lib, support_lib],
  include_directories: '..',
  dependencies: ui_deps,
)

models_dep = declare_dependency(
  link_with: [
    static_library('tl-test-models', 'models.c', include_directories: '..', dependencies: core_deps),
    support_lib,
  ],
  dependencies: [readers_dep, state_dep],
)
crop_dep = declare_dependency(sources: 'crop.c', dependencies: readers_dep)
# LTTng's libraries are preloaded into this program, which a sanitizer does not allow.
traced_program = executable(
  'traced',
  'traced.c',
  c_args: '-finstrument-functions',
  dependencies: dependency('lttng-ust', include_type: 'system'),
  override_options: ['b_sanitize=none'],
)
crashing_program = executable(
  'crashing',
  'crashing.c',
  c_args: '-finstrument-functions',
  override_options: ['b_sanitize=none'],
)
lttng_support_dep = declare_dependency(
  link_with: static_library(
    'tl-test-lttng',
    'lttng.c',
    c_args: '-DTL_TRACED_PROGRAM="@0@"'.format(traced_program.full_path()),
    include_directories: '..',
    dependencies: declare_dependency(dependencies: control_deps).partial_dependency(kwargs: headers_only),
  ),
)

glib_order = shared_module('glib-order', 'glib-order.c', override_options: ['b_sanitize=none'])
