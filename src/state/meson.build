state_sources = files(
  'analyses.c',
  'analysis.c',
  'cache/cache-entry.c',
  'cache/cache.c',
  'census.c',
  'checkpoints.c',
  'event-filter.c',
  'event-find.c',
  'event-list.c',
  'event-writer.c',
  'history/block-file.c',
  'history/history.c',
  'history/leaf.c',
  'history/query.c',
  'history/row.c',
  'history/sample.c',
  'history/summary.c',
  'history/walk.c',
  'kernel/dialect.c',
  'kernel/entities.c',
  'kernel/gaps.c',
  'kernel/handler-rows.c',
  'kernel/hosts.c',
  'kernel/interrupts.c',
  'kernel/kernel-state.c',
  'kernel/machine.c',
  'kernel/processes.c',
  'kernel/rules.c',
  'kernel/scheduler.c',
  'kernel/snapshot.c',
  'kernel/syscalls.c',
  'kernel/threads.c',
  'kernel/timelines.c',
  'loader.c',
  'model.c',
  'replay.c',
  'scan.c',
)

state_sources += custom_target(
  output: 'source-digest.h',
  command: [find_program('cache/source-digest'), '@OUTPUT@', meson.project_source_root() / 'src'],
  build_always_stale: true,
)

state_deps = [core_dep, dependency('libxxhash'), dependency('libseccomp')]
state_headers = declare_dependency(dependencies: state_deps).partial_dependency(kwargs: headers_only)
state_lib = static_library('tl-state', state_sources, dependencies: state_headers)
state_dep = declare_dependency(link_whole: state_lib, dependencies: state_deps)
