/* A libbabeltrace2 source that plays one of our traces. */
#pragma once

#include "core/trace.h"
#include "readers/babeltrace/library.h"

/* Returns: (transfer none) (nullable): a component with a port for each tracefile that has
 * something in @range. */
const bt_component_source *tl_bt_add_export_source (bt_graph *graph, TlTrace *trace, TlRange range);
