control_sources = files(
  'client.c',
  'command-log.c',
  'errors.c',
  'hosts.c',
  'listing.c',
  'node.c',
  'operations.c',
  'params.c',
  'parse.c',
  'paths.c',
  'presets.c',
  'process.c',
  'profiles.c',
  'program.c',
  'recipe.c',
  'recorder.c',
  'recordings.c',
  'shell.c',
  'ssh.c',
  'survey.c',
  'xml.c',
)

control_deps = [core_dep, dependency('libxml-2.0', include_type: 'system')]
control_headers = declare_dependency(dependencies: control_deps).partial_dependency(kwargs: headers_only)
control_lib = static_library('tl-control', control_sources, dependencies: control_headers)
control_dep = declare_dependency(link_whole: control_lib, dependencies: control_deps)

subdir('panel')
