executable('bench-calls', 'calls.c', dependencies: [readers_dep, state_dep])
executable('bench-filter', 'filter.c', dependencies: [readers_dep, state_dep])
executable('bench-frames', 'frames.c', dependencies: [readers_dep, views_dep])
executable('bench-generate', 'generate.c', dependencies: gio_dep)
executable('bench-path', 'path.c', dependencies: [readers_dep, state_dep])
executable('bench-read', 'read.c', dependencies: readers_dep)
executable('bench-seek', 'seek.c', dependencies: [readers_dep, state_dep])
executable('bench-selection', 'selection.c', dependencies: [readers_dep, state_dep])
executable(
  'bench-window',
  'window.c',
  x_server_sources,
  include_directories: '../tests',
  dependencies: app_dep,
)
