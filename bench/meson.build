executable('bench-filter', 'filter.c', dependencies: [readers_dep, state_dep])
