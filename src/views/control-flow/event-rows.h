/* The rows of Control Flow for a trace without kernel events: each thread's events, by process. */
#pragma once

#include "state/analyses/events/thread-events.h"
#include "views/control-flow/thread-rows.h"

/* A row's data is its TlThreadEvents, or NULL for a sum of such rows. */
extern const TlRowStyle tl_event_row_style;

/* Of @layout it uses the order and the parts. @events and @catalog must outlive the rows. */
void tl_event_rows_fill (TlThreadEvents *events, const TlCatalog *catalog, TlRowTree *tree,
                         const TlThreadLayout *layout);
