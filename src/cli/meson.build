cli_sources = files(
  'cli.c',
  'commands/events.c',
  'commands/info.c',
  'commands/intervals.c',
  'commands/threads.c',
  'main.c',
  'monitor.c',
  'options.c',
)
