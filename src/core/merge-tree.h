/* A tournament that picks the tracefile with the earliest record; the lower index wins a tie.
 *
 * A rank is a time and a tracefile in one word, so that a match is one comparison and no branch.
 * That leaves room only for times within reach of an origin, which moves on when none is left. */
#pragma once

#include "core/hints.h"
#include "core/timestamp.h"

#define TL_RANK_OUT_OF_REACH G_MAXUINT64

typedef struct
{
  TlTime time; /* TL_TIME_MAX when no tracefile has a record. */
  guint tracefile;
} TlMergeKey;

typedef struct
{
  TlTime *times;  /* By tracefile. */
  guint64 *ranks; /* Node N holds the winner of 2N and 2N + 1; the tracefiles begin at @n_leaves. */
  gsize n_leaves; /* A power of two. */
  TlTime origin;
  guint64 reach;
} TlMergeTree;

void tl_merge_tree_clear (TlMergeTree *tree);

/* Makes room for @n_tracefiles, none of which has a record. */
void tl_merge_tree_reset (TlMergeTree *tree, guint n_tracefiles);

/* The slow path of tl_merge_tree_get_first(). */
TlMergeKey tl_merge_tree_move_origin (TlMergeTree *tree);

/* Gives a tracefile the time of its next record, or TL_TIME_MAX. Once the first has been asked for,
 * that is no earlier than the first. */
static inline void
tl_merge_tree_set (TlMergeTree *tree, gsize tracefile, TlTime time)
{
  guint64 *ranks = tree->ranks;
  guint64 delay = (guint64) time - (guint64) tree->origin;
  guint64 rank = delay < tree->reach ? delay * tree->n_leaves + tracefile : TL_RANK_OUT_OF_REACH;
  gsize node = tree->n_leaves + tracefile;

  tree->times[tracefile] = time;
  ranks[node] = rank;
  do
    {
      rank = MIN (rank, ranks[node ^ 1]);
      node /= 2;
      ranks[node] = rank;
    }
  while (node > 1);
}

static inline TlMergeKey
tl_merge_tree_get_first (TlMergeTree *tree)
{
  gsize tracefile = tree->ranks[1] & (tree->n_leaves - 1);

  if (TL_UNLIKELY (tree->ranks[1] == TL_RANK_OUT_OF_REACH))
    return tl_merge_tree_move_origin (tree);

  return (TlMergeKey){ tree->times[tracefile], tracefile };
}
