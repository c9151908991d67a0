/* Places from which a replay can start: a position, the kernel state there, and what the analyses
 * had open. Thread-safe. */
#pragma once

#include "state/model/analysis.h"
#include "state/store/history/long-block.h"

typedef struct _TlCheckpoints TlCheckpoints;

typedef struct
{
  TlTime time; /* The checkpoint follows exactly the events before this time. */
  guint64 ordinal;

  /*< private >*/
  TlLongBlock bytes;
  guint64 base; /* The latest checkpoint, this one included, whose snapshot is whole. */
} TlCheckpoint;

/* Returns: (transfer none): @keeper owns them. */
TlCheckpoints *tl_checkpoints_new (TlBlockFile *blocks, TlKeeper *keeper);

void tl_checkpoints_add (TlCheckpoints *self, TlTime time, TlTracesetContext *context,
                         TlKernelState *state);

/* Adds the open state of @analysis to the latest checkpoint. @owner is its index in the model. */
void tl_checkpoints_add_open (TlCheckpoints *self, guint owner, TlAnalysis *analysis);
/* Returns: (transfer full) (nullable): the last open state of @owner that is at or before @time,
 * with its checkpoint's @index. */
GBytes *tl_checkpoints_find_open (TlCheckpoints *self, guint owner, TlTime time, guint *index);

guint tl_checkpoints_get_length (TlCheckpoints *self);
TlCheckpoint tl_checkpoints_get (TlCheckpoints *self, guint index);

/* How many are at or before both @time and @ordinal. */
guint tl_checkpoints_count_until (TlCheckpoints *self, TlTime time, guint64 ordinal);

void tl_checkpoints_restore (TlCheckpoints *self, guint index, TlTracesetContext *context,
                             TlKernelState *state);
