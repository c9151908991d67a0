/* The rows of tl_graph_table: a heading for each group, above its call tree. */
#pragma once

#include "state/tables/calls/measures.h"

/* The columns that come before the figures. */
#define TL_GRAPH_N_FIXED_COLUMNS 4

/* Its pointers to trees and nodes last as long as the cursor. */
typedef struct
{
  TlFunctionRow function; /* A heading has no name. */
  TlCallTree *whole;      /* The tree before --function chose a root. */
  const TlCallNode *node;
  gint32 depth;
  gint64 group_number;
  const char *group_name;
  guint64 address;
  TlStringId address_text;
  gboolean has_earlier, has_later; /* Siblings. */
  gboolean is_backtrace;           /* Or the heading of those, which has no node. */
  guint n_backtraces;              /* In that heading. */
} TlGraphRow;

/* Returns: the group of the whole tree that @heading stands for. */
TlCallNodeId tl_graph_row_find_group (const TlGraphRow *heading);

guint64 tl_call_node_get_address (const TlCallNode *self, TlCallTree *tree);
