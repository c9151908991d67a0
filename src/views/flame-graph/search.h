/* Finds functions in a flame graph, by dimming the others. */
#pragma once

#include "state/tables/calls/flame-graph.h"
#include "views/timeline/rows/highlight.h"

/* @text is a regular expression, or plain text if it is not a valid one; case does not matter.
 * Returns: the share of the graph that matches, from 0 to 1. */
double tl_graph_search (TlGraph *graph, const char *text, TlHighlight *highlight);
