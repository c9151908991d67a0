/* Every event as an instant on the row of its thread, in a history of its own. It is for traces
 * whose threads no kernel events describe, so a thread is only a host and a TID. */
#pragma once

#include "state/model/model.h"

/* The one state of a row. Its intervals last a nanosecond, so of several events at one time only
 * the first has one. Their detail is an index in the names. */
#define TL_THREAD_EVENT 1

typedef struct
{
  guint host;
  gint64 tid, pid; /* Either can be TL_ID_NONE. */
  gint64 cpu;      /* Events without a TID have a row for each CPU; else TL_CPU_NONE. */
  char *name;      /* The latest; can be empty. */
  guint64 n_events;
  TlTime last_time;
  TlRowId row;
} TlEventThread;

typedef struct
{
  TlHistory *history;
  GPtrArray *threads; /* TlEventThread, in the order of their first events. */
  GPtrArray *names;   /* Of events. The first is empty. */
} TlThreadEvents;

/* Reads the whole traceset. It fails only by being cancelled. */
TlThreadEvents *tl_thread_events_new (TlModel *model, GCancellable *cancellable, GError **error);
TlThreadEvents *tl_thread_events_ref (TlThreadEvents *self);
void tl_thread_events_unref (TlThreadEvents *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlThreadEvents, tl_thread_events_unref)
