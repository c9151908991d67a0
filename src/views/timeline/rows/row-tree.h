/* The rows of a timeline: a tree that can be folded, searched and pinned. It emits "changed" when
 * the rows that are shown may differ.
 *
 * To change it, make it again: clear, add, commit. Folds, pins and the search are kept.
 *
 *   TlRowNode cpu = tl_row_tree_add (tree, TL_ROW_ROOT, &(TlRow){ .key = 1, .name = "CPU 0" });
 *   tl_row_tree_add (tree, cpu, &(TlRow){ 2, "State", &style, history, id });
 */
#pragma once

#include "views/timeline/rows/row.h"

#define TL_TYPE_ROW_TREE (tl_row_tree_get_type ())
G_DECLARE_FINAL_TYPE (TlRowTree, tl_row_tree, TL, ROW_TREE, GObject)

/* Counts from 1 in the order of adding. */
typedef guint TlRowNode;
#define TL_ROW_ROOT 0
#define TL_ROW_INDEX_NONE (-1)

TlRowTree *tl_row_tree_new (void);

void tl_row_tree_clear (TlRowTree *self);
/* Copies @row and its name, after the other children of @parent. */
TlRowNode tl_row_tree_add (TlRowTree *self, TlRowNode parent, const TlRow *row);
/* For a parent that was added after its child. */
void tl_row_tree_set_parent (TlRowTree *self, TlRowNode node, TlRowNode parent);
void tl_row_tree_commit (TlRowTree *self);

/* How many rows were added, shown or not. */
guint tl_row_tree_get_n_nodes (TlRowTree *self);

/* The rows that are shown have indices from the top. The pinned ones come first. */
int tl_row_tree_get_count (TlRowTree *self);
int tl_row_tree_get_n_pinned (TlRowTree *self);
/* What the row points to lasts until "changed". */
TlRow tl_row_tree_get (TlRowTree *self, int index);
/* The index of the first row with @key, or TL_ROW_INDEX_NONE. */
int tl_row_tree_find (TlRowTree *self, guint64 key);
/* Where the node is shown, pinned if it is, or TL_ROW_INDEX_NONE. */
int tl_row_tree_get_index (TlRowTree *self, TlRowNode node);

/* Keeps the rows whose name holds @text, in either case, or whose number begins with it, and their
 * ancestors. Commas separate alternatives. */
void tl_row_tree_search (TlRowTree *self, const char *text);

void tl_row_tree_set_folded (TlRowTree *self, guint64 key, gboolean is_folded);
void tl_row_tree_fold_all (TlRowTree *self, gboolean is_folded);
/* Unfolds all that hides the row. */
void tl_row_tree_expose (TlRowTree *self, guint64 key);

/* A pinned row is repeated at the top, whatever is folded, hidden or searched for. */
void tl_row_tree_set_pinned (TlRowTree *self, guint64 key, gboolean is_pinned);
/* Returns: (transfer none): the keys, as guint64, in the order of pinning. */
GArray *tl_row_tree_get_pins (TlRowTree *self);
