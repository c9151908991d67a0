cli_sources = files(
  'commands/diff.c',
  'commands/events.c',
  'commands/export.c',
  'commands/flame.c',
  'commands/graph.c',
  'commands/info.c',
  'commands/plugins.c',
  'commands/query.c',
  'commands/record.c',
  'commands/replay.c',
  'common/call-time.c',
  'common/cli.c',
  'common/monitor.c',
  'common/options.c',
  'common/table-command.c',
  'main.c',
)

cli_program = executable(
  'tracelight-cli',
  cli_sources,
  dependencies: [export_dep, control_dep],
  install: true,
)
