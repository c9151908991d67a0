/* Adds up rows of states into one row. */
#pragma once

#include "state/store/history/history.h"

#include <gio/gio.h>

/* What the sum shows while @n_rows[state] of its rows are in each state. */
typedef TlPayload (*TlRowSumFunc) (const guint n_rows[TL_N_STATES]);

typedef struct
{
  TlHistory *history;
  GArray *rows; /* TlRowId */
  TlRowKind kind;
  TlRowSumFunc combine;
} TlRowSum;

/* Returns: a new row of @out, for the caller to publish; unfinished if it was cancelled. */
TlRowId tl_row_sum_write (const TlRowSum *self, TlRange range, TlHistory *out,
                          GCancellable *cancellable);
