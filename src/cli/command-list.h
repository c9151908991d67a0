/* The commands, in the order of --help. Whoever includes this defines TL_CLI_COMMAND. */

TL_CLI_COMMAND (index)
TL_CLI_COMMAND (info)
TL_CLI_COMMAND (events)
TL_CLI_COMMAND (threads)
TL_CLI_COMMAND (intervals)
TL_CLI_COMMAND (stats)
TL_CLI_COMMAND (latency)
TL_CLI_COMMAND (export)
