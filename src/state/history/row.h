/* One row of the history: a forest that grows to the right, and the changes that fill no leaf yet.
 *
 * Whenever the last TL_FANOUT roots have the same level, they are stored as a node and one root
 * replaces them, as in counting. Blocks never change once they are stored. */
#pragma once

#include "state/history/leaf.h"
#include "state/history/summary.h"

/* Small, since a picture reads all the children of each node that is just too wide for it. */
#define TL_FANOUT 4
#define TL_MAX_LEVELS 16
#define TL_ROOTS_MAX_BYTES ((gsize) TL_FANOUT * TL_MAX_LEVELS * TL_ENTRY_MAX_BYTES)

typedef struct
{
  TlChange *changes; /* The last one begins the open interval. */
  guint8 *roots;     /* Entries. */
  TlTime begin;
  guint32 n_leaves;
  guint16 roots_size;
  guint16 roots_capacity;
  guint8 n_changes;
  guint8 capacity;
  guint8 is_counter;
} TlRow;

void tl_row_clear (TlRow *row);

void tl_row_set (TlRow *row, TlBlockFile *blocks, const TlChange *change);

/* The usual case of tl_row_set(). Returns: FALSE, having done nothing, in any other. */
static inline gboolean
tl_row_try_append (TlRow *row, const TlChange *change)
{
  guint length = row->n_changes;

  /* A row with room has a change already. */
  if (length == row->capacity || change->time <= row->changes[length - 1].time)
    return FALSE;

  row->n_changes = length + 1;
  row->changes[length] = *change;
  return TRUE;
}

/* Leaves as little of it in memory as is worth a leaf. */
void tl_row_retire (TlRow *row, TlBlockFile *blocks);

void tl_row_write (const TlRow *row, GByteArray *out);
void tl_row_read (TlRow *row, TlByteReader *reader);

/* A reader's own copy of a row, so that it walks without a lock. */
typedef struct
{
  TlBlockFile *blocks;
  gboolean is_counter;
  TlRange range; /* To the published time; empty for a row without changes. */
  guint n_changes;
  gsize roots_size;
  TlChange changes[TL_LEAF_LENGTH + 1];
  guint8 roots[TL_ROOTS_MAX_BYTES];
} TlRowCopy;

/* @row can be NULL. */
void tl_row_copy (const TlRow *row, TlBlockFile *blocks, TlTime end, TlRowCopy *copy);
