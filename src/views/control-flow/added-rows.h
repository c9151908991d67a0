/* The rows that other views add to the top of Control Flow. They last until the user removes them
 * or the document closes.
 *
 *   TlLanes *lanes = tl_lanes_new ();                  // on any thread
 *   tl_lanes_add_interval (lanes, 0, range, "label");  // or tl_lanes_add_value(), for a counter
 *   tl_lanes_finish (lanes, tl_model_get_range (model).end);
 *   tl_added_rows_add (tl_added_rows_get (document), "Slow reads", lanes);
 *
 * To go to it, reveal a target in the view "control-flow" whose text is the row's name. */
#pragma once

#include "views/base/document.h"
#include "views/timeline/rows/lanes.h"

/* It emits "changed". */
#define TL_TYPE_ADDED_ROWS (tl_added_rows_get_type ())
G_DECLARE_FINAL_TYPE (TlAddedRows, tl_added_rows, TL, ADDED_ROWS, GObject)

/* Returns: (transfer none) */
TlAddedRows *tl_added_rows_get (TlDocument *document);

/* Takes over @lanes, and shows its set 0. It replaces any row called @name. */
void tl_added_rows_add (TlAddedRows *self, const char *name, TlLanes *lanes);
/* Removes the row whose data is @lanes. Returns: FALSE if there is none. */
gboolean tl_added_rows_remove (TlAddedRows *self, gconstpointer lanes);

guint64 tl_added_row_get_key (const char *name);
void tl_added_rows_fill (TlAddedRows *self, TlRowTree *tree);
