/* A binary heap that picks the tracefile with the earliest record; the lower index wins a tie. */
#pragma once

#include "core/timestamp.h"

typedef struct
{
  TlTime time;
  guint tracefile;
} TlMergeKey;

typedef struct
{
  TlMergeKey *keys; /* The earliest is first. */
  guint length;
} TlMergeHeap;

static inline gboolean
tl_merge_key_precedes (TlMergeKey a, TlMergeKey b)
{
  /* Without a branch, which would be unpredictable. No record is at TL_TIME_MIN. */
  return (TlTime) ((guint64) a.time - (a.tracefile < b.tracefile)) < b.time;
}

/* Puts @key in the place of the one at @slot, which it must not precede. */
static inline void
tl_merge_heap_replace (TlMergeHeap *heap, guint slot, TlMergeKey key)
{
  TlMergeKey *keys = heap->keys;
  guint length = heap->length;

  for (guint child; (child = 2 * slot + 1) < length; slot = child)
    {
      child += child + 1 < length && tl_merge_key_precedes (keys[child + 1], keys[child]);
      if (!tl_merge_key_precedes (keys[child], key))
        break;
      keys[slot] = keys[child];
    }

  keys[slot] = key;
}

static inline void
tl_merge_heap_remove_first (TlMergeHeap *heap)
{
  heap->length--;
  tl_merge_heap_replace (heap, 0, heap->keys[heap->length]);
}

/* Makes a heap of keys in any order. */
static inline void
tl_merge_heap_order (TlMergeHeap *heap)
{
  for (guint slot = heap->length / 2; slot-- > 0;)
    tl_merge_heap_replace (heap, slot, heap->keys[slot]);
}
