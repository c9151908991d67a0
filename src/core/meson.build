core_sources = files(
  'batch-queue.c',
  'batch.c',
  'bytes.c',
  'cursor.c',
  'digits.c',
  'errors.c',
  'event.c',
  'hook-table.c',
  'output.c',
  'position.c',
  'string-table.c',
  'table-writer.c',
  'text.c',
  'time-format.c',
  'trace-context.c',
  'trace.c',
  'tracefile.c',
  'traceset-context.c',
  'traceset-merge.c',
  'traceset.c',
  'value-format.c',
  'value.c',
)

core_deps = [declare_dependency(include_directories: src_include), gio_dep, math_dep]
core_lib = static_library('tl-core', core_sources, dependencies: core_deps)
core_dep = declare_dependency(link_whole: core_lib, dependencies: core_deps)
