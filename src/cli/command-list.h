/* The commands, in the order of --help, apart from those that the tables in
 * state/tables/table-list.h get by themselves. Whoever includes this defines TL_CLI_COMMAND. */

TL_CLI_COMMAND (index)
TL_CLI_COMMAND (info)
TL_CLI_COMMAND (events)
TL_CLI_COMMAND (query)
TL_CLI_COMMAND (record)
TL_CLI_COMMAND (export)
TL_CLI_COMMAND (replay)
TL_CLI_COMMAND (graph)
TL_CLI_COMMAND (diff)
TL_CLI_COMMAND (flame)
TL_CLI_COMMAND (plugins)
