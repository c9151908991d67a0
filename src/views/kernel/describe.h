/* What tooltips and the Details pane say about the intervals of the kernel's rows. */
#pragma once

#include "state/analyses/timelines/catalog.h"
#include "views/timeline/rows/row.h"

/* Makes what @thread does at @time the subject of @details. A wait also gives them their title and
 * sentence. */
void tl_describe_activity (const TlCatalog *catalog, TlThreadId thread, TlTime time,
                           TlDetails *details);

/* For a thread's or a CPU's row: a bar is open where the trace ends or the state is unknown. */
TlOpenEdges tl_describe_open_edges (const TlRow *row, const TlInterval *interval);
/* For a row that has no unknown state: a bar is open only where the trace ends. */
TlOpenEdges tl_describe_trace_edges (const TlRow *row, const TlInterval *interval);

void tl_describe_thread (const TlRow *row, const TlInterval *interval, TlDetails *details);
void tl_describe_priority (const TlRow *row, const TlInterval *interval, TlDetails *details);
void tl_describe_cpu (const TlRow *row, const TlInterval *interval, TlDetails *details);
void tl_describe_occupant (const TlRow *row, const TlInterval *interval, TlDetails *details);
void tl_describe_handler (const TlRow *row, const TlInterval *interval, TlDetails *details);
