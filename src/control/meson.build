control_sources = files(
  'lttng/buffer-trigger.c',
  'lttng/client.c',
  'lttng/crash-launcher.c',
  'lttng/ledger.c',
  'lttng/listing.c',
  'lttng/node.c',
  'lttng/operations.c',
  'lttng/parse.c',
  'lttng/profiles.c',
  'lttng/recording-list.c',
  'lttng/recording-name.c',
  'lttng/recordings.c',
  'lttng/state-channel.c',
  'lttng/trigger-text.c',
  'lttng/triggers.c',
  'lttng/xml.c',
  'recording/binaries.c',
  'recording/buffer-meter.c',
  'recording/buffer-use.c',
  'recording/copies.c',
  'recording/needed-binaries.c',
  'recording/presets.c',
  'recording/program.c',
  'recording/recipe.c',
  'recording/recorded-events.c',
  'recording/recorder.c',
  'recording/removal.c',
  'transport/command-log.c',
  'transport/download.c',
  'transport/errors.c',
  'transport/host-key.c',
  'transport/hosts.c',
  'transport/params.c',
  'transport/paths.c',
  'transport/process.c',
  'transport/shell.c',
  'transport/ssh.c',
)

control_deps = [readers_dep, state_dep, dependency('libxml-2.0', include_type: 'system')]
control_headers = declare_dependency(dependencies: control_deps).partial_dependency(kwargs: headers_only)
control_lib = static_library('tl-control', control_sources, dependencies: control_headers)
control_dep = declare_dependency(link_whole: control_lib, dependencies: control_deps)

subdir('panel')
