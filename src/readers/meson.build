readers_sources = files(
  'ctf/clock.c',
  'ctf/cursor.c',
  'ctf/event-classes.c',
  'ctf/layout.c',
  'ctf/metadata-file.c',
  'ctf/metadata.c',
  'ctf/packet-index.c',
  'ctf/packet-list.c',
  'ctf/plan-references.c',
  'ctf/plan.c',
  'ctf/preamble.c',
  'ctf/reader.c',
  'ctf/scalars.c',
  'ctf/schedule.c',
  'ctf/short-cuts.c',
  'ctf/stream.c',
  'ctf/trace.c',
  'ctf/tsdl-lexer.c',
  'ctf/tsdl-scalars.c',
  'ctf/tsdl-types.c',
  'ctf/tsdl-values.c',
  'ctf/tsdl.c',
  'ctf/window.c',
  'discovery.c',
  'file-pool.c',
  'folder.c',
  'open.c',
  'trace-names.c',
)

readers_deps = [core_dep, math_dep]
readers_lib = static_library('tl-readers', readers_sources, dependencies: readers_deps)
readers_dep = declare_dependency(link_whole: readers_lib, dependencies: readers_deps)
