/* The rows of a timeline: a tree that can be folded, searched and rearranged, beneath any pinned
 * rows.
 *
 * Signals:
 *   changed   The rows that are shown may differ.
 *   laid-out  Precedes "changed" if the tree itself differs: the time to set the pinned rows.
 *   chosen    A row was folded, moved or resized.
 *
 * To change it, make it again: clear, add, commit. The user's choices and the search are kept.
 *
 *   TlRowNode cpu = tl_row_tree_add (tree, TL_ROW_ROOT, &(TlRow){ .key = 1, .name = "CPU 0" });
 *   tl_row_tree_add (tree, cpu, &(TlRow){ 2, "State", &style, history, id });
 */
#pragma once

#include "views/timeline/rows/row-ref.h"

#define TL_TYPE_ROW_TREE (tl_row_tree_get_type ())
G_DECLARE_FINAL_TYPE (TlRowTree, tl_row_tree, TL, ROW_TREE, GObject)

/* Counts from 1 in the order of adding. */
typedef guint TlRowNode;
#define TL_ROW_ROOT 0
#define TL_ROW_INDEX_NONE (-1)

TlRowTree *tl_row_tree_new (void);

void tl_row_tree_clear (TlRowTree *self);
/* Copies @row with its name and note, after the other children of @parent. */
TlRowNode tl_row_tree_add (TlRowTree *self, TlRowNode parent, const TlRow *row);
/* For a parent that was added after its child. */
void tl_row_tree_set_parent (TlRowTree *self, TlRowNode node, TlRowNode parent);
void tl_row_tree_commit (TlRowTree *self);

/* Has the last word on each row that tl_row_tree_get() returns, except on its key and size. */
typedef void (*TlRowDressFunc) (TlRow *row, gpointer data);
void tl_row_tree_set_dresser (TlRowTree *self, TlRowDressFunc dress, gpointer data);

/* A row with TL_ROW_HAS_MORE needs its children if it was ever unfolded. */
gboolean tl_row_tree_was_unfolded (TlRowTree *self, guint64 key);
/* Whether such a row is unfolded without them, so that the tree must be made again. */
gboolean tl_row_tree_lacks_children (TlRowTree *self);

/* All the rows that were added, shown or not. TL_ROW_ROOT stands for none. */

guint tl_row_tree_get_n_nodes (TlRowTree *self);
TlRowNode tl_row_tree_find_node (TlRowTree *self, guint64 key);
TlRow tl_row_tree_get_row (TlRowTree *self, TlRowNode node);
TlRowNode tl_row_tree_get_parent (TlRowTree *self, TlRowNode node);
/* The descendant of @top that follows @node, which is @top at first. Unless it @descends, it skips
 * the children of @node. */
TlRowNode tl_row_tree_walk (TlRowTree *self, TlRowNode top, TlRowNode node, gboolean descends);

/* The caller clears the reference. */
TlRowRef tl_row_tree_make_ref (TlRowTree *self, TlRowNode node);
TlRowNode tl_row_tree_resolve (TlRowTree *self, const TlRowRef *ref);

/* The rows that are shown have indices from the top. The pinned ones come first. */

int tl_row_tree_get_count (TlRowTree *self);
int tl_row_tree_get_n_pinned (TlRowTree *self);
/* What the row points to lasts until "changed". */
TlRow tl_row_tree_get (TlRowTree *self, int index);
TlRowNode tl_row_tree_get_node (TlRowTree *self, int index);
/* The sum of the sizes of the rows before @index, which can be the count. */
guint tl_row_tree_get_offset (TlRowTree *self, int index);
/* The index of the first row with @key, or TL_ROW_INDEX_NONE. */
int tl_row_tree_find (TlRowTree *self, guint64 key);
/* Where the node is shown, pinned if it is, or TL_ROW_INDEX_NONE. */
int tl_row_tree_get_index (TlRowTree *self, TlRowNode node);
int tl_row_tree_get_unpinned_index (TlRowTree *self, TlRowNode node);

/* Copies the TlRows, which are shown whatever is folded, hidden or searched for. */
void tl_row_tree_set_pinned (TlRowTree *self, GArray *rows);

/* Keeps the rows whose name holds @text, in either case, or whose number begins with it, with their
 * ancestors and descendants. Commas separate alternatives. */
void tl_row_tree_search (TlRowTree *self, const char *text);
gboolean tl_row_tree_is_searched (TlRowTree *self);

/* The user's choices */

void tl_row_tree_set_folded (TlRowTree *self, guint64 key, gboolean is_folded);
/* It unfolds no row with TL_ROW_HAS_MORE. */
void tl_row_tree_fold_all (TlRowTree *self, gboolean is_folded);
/* Unfolds all that hides the row. */
void tl_row_tree_expose (TlRowTree *self, guint64 key);

void tl_row_tree_set_size (TlRowTree *self, guint64 key, int size);
/* Puts @node next to @sibling, which is another child of its parent. */
void tl_row_tree_move (TlRowTree *self, TlRowNode node, TlRowNode sibling, gboolean is_after);
void tl_row_tree_forget_order (TlRowTree *self);

/* As lines for the notes; see row-ref.h. */
GStrv tl_row_tree_dup_choices (TlRowTree *self);
void tl_row_tree_set_choices (TlRowTree *self, const char *const *lines);
