/* The rows of Control Flow: which threads, in what order, and under whom. */
#pragma once

#include "state/analyses/timelines/catalog.h"
#include "views/control-flow/activity.h"
#include "views/control-flow/thread-parts.h"
#include "views/kernel/styles.h"
#include "views/timeline/rows/row-tree.h"

typedef struct _TlThreadRows TlThreadRows;

typedef struct
{
  TlThreadColumn sorted_column;
  gboolean is_descending;
  gboolean is_flat; /* Processes side by side, each above its threads. */
  gboolean has_priorities;
  gboolean is_growing; /* CPU times are then ignored, or rows would keep changing places. */

  /* These are nullable. Each set has a byte for each thread id, 1 if the thread is in it. */
  GBytes *unchosen, *out_of_range; /* Hidden. */
  GBytes *asleep;                  /* Folded away. */
  TlThreadParts *parts;
} TlThreadLayout;

TlThreadRows *tl_thread_rows_new (TlCatalog *catalog);
void tl_thread_rows_free (TlThreadRows *self);

TlCatalog *tl_thread_rows_get_catalog (TlThreadRows *self);

/* As in a TlScene. */
guint tl_thread_rows_find_empty_columns (TlThreadRows *self);

/* A thread's row has the thread's id as its key. */
void tl_thread_rows_fill (TlThreadRows *self, TlRowTree *tree, const TlThreadLayout *layout);

/* Where the thread is shown in the tree that was last filled, or TL_ROW_INDEX_NONE. */
int tl_thread_rows_get_index (TlThreadRows *self, TlThreadId thread);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlThreadRows, tl_thread_rows_free)
