/* A copy of what the model knows of call stacks, with their functions named.
 *
 * It never changes, so frames and threads use it without waiting for the model's lock. */
#pragma once

#include "state/analyses/calls/calls.h"
#include "state/analyses/coverage/coverage.h"
#include "state/analyses/timelines/catalog.h"

typedef struct
{
  TlCatalog *kernel; /* It has the history and the strings too. */
  TlCallCatalog *calls;
  GPtrArray *names;                   /* By TlFunctionId. */
  GPtrArray *levels;                  /* By TlTaskId: a GArray of its TlRowIds, by depth. */
  GArray *marks;                      /* By TlTaskId: a TlRowId. */
  GArray *counters;                   /* TlCallCounter */
  GArray *interruptions, *unfinished; /* TlInterruption */
  GArray *gaps;                       /* TlGap */
} TlStacks;

/* It reads binaries, so call it from a worker. */
TlStacks *tl_stacks_new (TlModel *model);
TlStacks *tl_stacks_ref (TlStacks *self);
void tl_stacks_unref (TlStacks *self);

/* Accepts any function. One that is newer than this copy has an empty name. */
const char *tl_stacks_get_name (const TlStacks *self, TlFunctionId function);
const char *tl_stacks_get_task_name (const TlStacks *self, const TlTask *task);

/* Returns: (transfer container): the TlTasks of @thread or, if that is none, of the TID. */
GPtrArray *tl_stacks_list_tasks (const TlStacks *self, TlThreadId thread, guint host, gint64 tid);

/* TL_ROW_NONE from the task's n_levels on. */
TlRowId tl_stacks_get_row (const TlStacks *self, TlTaskId task, guint depth);

/* From the first call, mark or count to the last. Empty without any. */
TlRange tl_stacks_get_extent (const TlStacks *self);

/* The depth of the innermost call of @name that covers @range. Returns: FALSE without one. */
gboolean tl_stacks_find_call (const TlStacks *self, TlTaskId task, const char *name, TlRange range,
                              guint *depth);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlStacks, tl_stacks_unref)
