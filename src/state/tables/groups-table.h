/* The table of events grouped by a field. Its rows are TlEventGroups. */
#pragma once

#include "state/analyses/events/event-groups.h"
#include "state/tables/cursor.h"

/* Gives a cursor that is not yet open a parsed @filter, in place of its argument "filter". */
void tl_groups_table_set_filter (TlTableCursor *cursor, TlFilter *filter);
