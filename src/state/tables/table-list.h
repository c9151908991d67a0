/* Every table, in the order of --help and of the views: TL_TABLE_ENTRY (x) stands for tl_x_table.
 * Whoever includes this defines TL_TABLE_ENTRY. */

TL_TABLE_ENTRY (threads)
TL_TABLE_ENTRY (intervals)
TL_TABLE_ENTRY (stats)
TL_TABLE_ENTRY (cpu_usage)
TL_TABLE_ENTRY (counters)
TL_TABLE_ENTRY (groups)
TL_TABLE_ENTRY (spans)
TL_TABLE_ENTRY (latency)
TL_TABLE_ENTRY (findings)
TL_TABLE_ENTRY (why)
TL_TABLE_ENTRY (report)
TL_TABLE_ENTRY (graph)
TL_TABLE_ENTRY (diff)
TL_TABLE_ENTRY (flame)
TL_TABLE_ENTRY (replay)
TL_TABLE_ENTRY (plugins)
