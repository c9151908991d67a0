/* A flame graph as the rows of a timeline. Their data is the TlGraph. */
#pragma once

#include "state/tables/calls/flame-graph.h"
#include "views/timeline/painting/scene.h"
#include "views/timeline/rows/row-tree.h"

extern const TlRowStyle *const tl_graph_legend[];
extern const TlGutterColumn tl_graph_columns[];

void tl_graph_rows_fill (TlGraph *graph, TlRowTree *tree);
