cli_sources = files(
  'cli.c',
  'commands/events.c',
  'commands/export.c',
  'commands/info.c',
  'commands/intervals.c',
  'commands/latency.c',
  'commands/stats.c',
  'commands/threads.c',
  'export/chrome-kernel.c',
  'export/chrome-writer.c',
  'export/chrome.c',
  'export/ctf.c',
  'filter-option.c',
  'main.c',
  'monitor.c',
  'options.c',
)

cli_program = executable(
  'tracelight-cli',
  cli_sources,
  dependencies: [readers_dep, state_dep, control_dep],
  install: true,
)
