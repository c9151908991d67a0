export_sources = files(
  'chrome/calls.c',
  'chrome/kernel.c',
  'chrome/spans.c',
  'chrome/writer.c',
  'ctf/classes.c',
  'ctf/excerpts.c',
  'ctf/export.c',
  'ctf/fields.c',
  'ctf/records.c',
  'ctf/stream.c',
  'ctf/trace.c',
  'ctf/tsdl-text.c',
  'share.c',
)

export_deps = [readers_dep, state_dep]
export_headers = declare_dependency(dependencies: export_deps).partial_dependency(kwargs: headers_only)
export_lib = static_library('tl-export', export_sources, dependencies: export_headers)
export_dep = declare_dependency(link_whole: export_lib, dependencies: export_deps)
