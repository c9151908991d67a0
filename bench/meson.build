executable('bench-filter', 'filter.c', dependencies: [readers_dep, state_dep])
executable('bench-frames', 'frames.c', dependencies: [readers_dep, views_dep])
executable('bench-read', 'read.c', dependencies: readers_dep)
executable('bench-selection', 'selection.c', dependencies: [readers_dep, state_dep])
