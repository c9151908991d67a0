core_sources = files(
  'digits.c',
  'errors.c',
  'output.c',
  'table-writer.c',
  'text.c',
  'time-format.c',
)

core_deps = [declare_dependency(include_directories: src_include), gio_dep, math_dep]
core_lib = static_library('tl-core', core_sources, dependencies: core_deps)
core_dep = declare_dependency(link_whole: core_lib, dependencies: core_deps)
