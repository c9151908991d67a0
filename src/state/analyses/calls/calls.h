/* The analysis of function calls: a row of the history for each depth of each task's stack, and the
 * profile of the whole traceset. */
#pragma once

#include "state/analyses/calls/tracker/interruptions.h"
#include "state/model/model.h"

extern const TlAnalysisType tl_calls_analysis;

typedef struct
{
  guint32 process; /* As in TlTask. */
  TlStringId name;
  TlRowId row;
} TlCallCounter;

/* A copy of its tasks, functions and programs. tl_symbols_name_functions() names the functions. */
TlCallCatalog *tl_calls_dup_catalog (TlModel *model);

guint tl_calls_get_n_tasks (TlModel *model);
guint tl_calls_get_n_functions (TlModel *model);
/* @id must be below those numbers, which only grow. */
TlTask tl_calls_get_task (TlModel *model, TlTaskId id);
TlFunction tl_calls_get_function (TlModel *model, TlFunctionId id);

/* The calls at @depth, or TL_ROW_NONE from the task's n_levels on.
 * state: a TlFunctionKind. detail: a TlFunctionId. link: the TlCallFlags that it began with. */
TlRowId tl_calls_get_row (TlModel *model, TlTaskId task, guint depth);

/* Whether a gap hid calls of any task. */
gboolean tl_calls_are_partly_hidden (TlModel *model);
/* Returns: (transfer full): the TlInterruptions. */
GArray *tl_calls_dup_interruptions (TlModel *model);
/* The same for the calls that were open when their thread or the trace ended. */
GArray *tl_calls_dup_unfinished (TlModel *model);

/* The task's instants, each one nanosecond long, or TL_ROW_NONE.
 * state: 1. detail: the TlStringId of its name. */
TlRowId tl_calls_get_mark_row (TlModel *model, TlTaskId task);

/* Returns: (transfer full): the TlCallCounters. */
GArray *tl_calls_dup_counters (TlModel *model);

/* The task of a kernel thread. It searches them all. Returns: FALSE if it has none. */
gboolean tl_calls_find_thread (TlModel *model, TlThreadId thread, TlTask *task);

/* Returns: (transfer full): the TlIntervals of the calls that were open at @time, outermost first.
 */
GArray *tl_calls_dup_stack (TlModel *model, TlTaskId task, TlTime time);

/* Replaces the content of @functions with the TlFunctionIds of those calls.
 * Returns: when that next changes, or TL_TIME_MAX. */
TlTime tl_calls_list_functions (TlModel *model, TlTaskId task, TlTime time, GArray *functions);
