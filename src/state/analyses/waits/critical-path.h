/* What a thread was really waiting for.
 *
 * While a thread sleeps until another wakes it, the path follows that other thread, and so on to
 * any depth. It ends at one that is running, or waits for a CPU, a timer or a device. */
#pragma once

#include "state/analyses/calls/tracker/call.h"
#include "state/model/model.h"

/* They fit the states of a row of the history. */
typedef enum
{
  TL_PATH_ABSENT,
  TL_PATH_RUNNING, /* Interrupts included. */
  TL_PATH_WAIT_CPU,
  TL_PATH_TIMER,
  TL_PATH_DISK,
  TL_PATH_NETWORK,
  TL_PATH_INTERRUPT, /* Asleep until any other interrupt. */
  TL_PATH_UNKNOWN,
} TlPathCause;

#define TL_FUNCTION_NONE G_MAXUINT32

typedef struct
{
  TlRange range;
  TlThreadId thread;
  TlStringId syscall;    /* Or 0. */
  TlFunctionId function; /* The innermost, in the catalog of calls, or TL_FUNCTION_NONE. */
  guint32 depth;         /* How many threads wait behind this one. */
  guint8 cause;          /* TlPathCause */
} TlPathSegment;

typedef struct
{
  TlThreadId thread;
  TlTime total;
  TlTime time[TL_N_STATES];     /* By TlPathCause. */
  TlRange longest[TL_N_STATES]; /* The longest segment of each cause. */
} TlPathShare;

/* The part of @range that is worth a path: before its birth and after its death, a thread waits
 * for nothing. */
TlRange tl_critical_path_limit_range (TlModel *model, TlThreadId thread, TlRange range);

/* It blocks, works on any thread and fails only by being cancelled.
 * Returns: (transfer full): TlPathSegments that tile the part of @range that the model has. */
GArray *tl_critical_path_find (TlModel *model, TlThreadId thread, TlRange range,
                               GCancellable *cancellable, GError **error);

/* Returns: (transfer full): a TlPathShare for each thread on @path, the largest first. */
GArray *tl_critical_path_summarize (GArray *path);

/* Returns: (nullable): the name of the segment's function. It can block on finding symbols. */
const char *tl_path_segment_get_function (const TlPathSegment *segment, TlModel *model);

/* The words of the command line, such as "wait_cpu". They never change. */
const char *tl_path_cause_to_string (TlPathCause cause);
