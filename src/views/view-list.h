/* Every view, in the order of the tabs. registry.c includes this more than once.
 *
 *   TL_VIEW_ENTRY (x)       stands for tl_x_view_info.
 *   TL_VIEW_FAMILY (x)      stands for the views that add_x_views() in registry.c makes.
 *   TL_VIEW_GROUP (title)   The views that follow share one tab. With NULL, each has its own.
 *
 * A trace opens on the first view that has something to show, unless one opens_first(). */

TL_VIEW_ENTRY (control_flow)
TL_VIEW_ENTRY (resources)

TL_VIEW_GROUP (N_ ("Functions"))
TL_VIEW_ENTRY (flame_chart)
TL_VIEW_ENTRY (flame_graph)
TL_VIEW_ENTRY (functions)
TL_VIEW_ENTRY (call_listing)

TL_VIEW_GROUP (N_ ("Statistics"))
TL_VIEW_ENTRY (statistics)
TL_VIEW_ENTRY (counters)
TL_VIEW_ENTRY (cpu_usage)
TL_VIEW_ENTRY (latency)
TL_VIEW_ENTRY (user_spans)
TL_VIEW_FAMILY (span)  /* state/analyses/spans/source-list.h */
TL_VIEW_FAMILY (table) /* state/tables/table-list.h */
TL_VIEW_ENTRY (outliers)
TL_VIEW_ENTRY (findings)
TL_VIEW_ENTRY (plugins)

TL_VIEW_GROUP (NULL)
TL_VIEW_ENTRY (query)
TL_VIEW_ENTRY (query_rows)

/* The bottom pane */
TL_VIEW_ENTRY (events)
TL_VIEW_ENTRY (critical_path)
TL_VIEW_ENTRY (bookmarks)

/* The side pane */
TL_VIEW_ENTRY (details)
