/* One move of the event cursor: the part that is done on a thread. */
#pragma once

#include "state/analyses/events/event-find.h"
#include "state/analyses/events/event-list.h"
#include "views/base/details.h"

typedef enum
{
  TL_MOVE_TO_ROW,
  TL_MOVE_IN_THREAD,
  TL_MOVE_TO_MATCH,
} TlMoveKind;

typedef enum
{
  TL_MOVE_FOUND,
  TL_MOVE_WENT_ROUND,
  TL_MOVE_NOT_FOUND,
  TL_MOVE_TOO_EARLY, /* The search has not come that far yet. */
} TlMoveOutcome;

typedef struct
{
  TlMoveKind kind;
  TlModel *model;
  TlEventList *list; /* The rows, or the matches. */
  guint64 row;
  guint64 anchor_row;
  TlThreadId thread;

  /* A step starts from an event, or from a time if that is TL_ORDINAL_UNKNOWN. */
  TlDirection direction;
  guint64 from_ordinal;
  TlTime from_time;

  /* The result. */
  TlMoveOutcome outcome;
  guint64 ordinal;
  TlTime anchor_time;
  TlTarget place; /* The event's instant and thread. */
  TlDetails *details;
} TlMove;

/* @list is nullable. */
TlMove *tl_move_new (TlMoveKind kind, TlModel *model, TlEventList *list);
void tl_move_free (TlMove *self);

/* For a TlRequestRunner. */
void tl_move_run (gpointer move, GCancellable *cancellable);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlMove, tl_move_free)
