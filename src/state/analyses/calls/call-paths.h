/* Gathers the figures of each call path of each task, as the calls go by. */
#pragma once

#include "state/analyses/calls/tracker/call-stats.h"
#include "state/analyses/calls/tracker/call.h"
#include "state/store/cache/record-table.h"

#define TL_PATH_NONE G_MAXUINT32

/* It holds no pointer, and comes after its parent. */
typedef struct
{
  guint32 parent; /* TL_PATH_NONE for an outermost call. */
  TlFunctionId function;
  TlTaskId task;
  TlProgramId program;
  guint32 latest_child; /* Loops and recursion go back to it, and so skip a search. */
  TlFunctionId latest_function;

  /* Those that follow from the others are left to tl_call_paths_settle(), with the help of these.
   */
  TlCallStats stats;
  TlTime resumed_ns;   /* In its durations, but not in its width. */
  TlTime inherited_ns; /* In its durations, but not in its totals. */
  TlTime inherited_cpu_ns;
  TlTime interrupted_ns; /* In its width, but not in its durations. */
} TlCallPath;

typedef struct
{
  GArray *paths;
  TlTime sample_ns;
  GArray *current;        /* For each task, one more than the path that it is in. */
  TlRecordTable children; /* Record N has the parent and the function of path N. */
} TlPathGatherer;

/* It appends TlCallPaths to @paths, which must be empty and outlive it. @sample_ns can be 0. */
void tl_path_gatherer_init (TlPathGatherer *self, GArray *paths, TlTime sample_ns);
void tl_path_gatherer_clear (TlPathGatherer *self);

/* The hooks of a TlCallObserver, whose data is the gatherer. */
void tl_path_gatherer_enter (gpointer data, const TlTask *task, const TlCall *call,
                             const TlEvent *event);
void tl_path_gatherer_leave (gpointer data, const TlTask *task, const TlCall *call,
                             const TlEvent *event);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TlPathGatherer, tl_path_gatherer_clear)

/* Completes the figures, once. A path whose name is also one of its ancestors' gets no totals.
 * @names are interned, and by function. */
void tl_call_paths_settle (GArray *paths, const TlCallCatalog *catalog, const char *const *names);
