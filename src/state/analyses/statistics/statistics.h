/* Events and time, added up by trace, CPU, process, function, mode, submode and event type, for any
 * range. Queries block, and work on any thread. */
#pragma once

#include "state/analyses/statistics/strangers.h"
#include "state/model/summaries/summarizer.h"

/* Each level tells its nodes apart by a value, which means the same in every range. */
typedef enum
{
  TL_STAT_TRACE,    /* Its index. A host's time belongs to its first kernel trace. */
  TL_STAT_CPU,      /* TL_STAT_ON_HOST() of its number, which can be TL_CPU_NONE. */
  TL_STAT_PROCESS,  /* A TlThreadId, or TL_STAT_ON_HOST() of a stranger: see strangers.h. */
  TL_STAT_FUNCTION, /* Its name. */
  TL_STAT_MODE,     /* A TlMode, or TL_STAT_MODE_IDLE. */
  TL_STAT_SUBMODE,  /* TL_STAT_IN_MODE() of its name. */
  TL_STAT_EVENT,    /* Its name. An event takes no time, so only its count goes from here down. */
  TL_STAT_N_LEVELS,
} TlStatLevel;

/* A grouping by TL_STAT_FUNCTION and none but these adds up calls alone, cut at the ends of the
 * range. With any other level, it splits the figures of kernel threads by their innermost calls. */
#define TL_STAT_FUNCTION_LEVELS                                                                    \
  (1u << TL_STAT_TRACE | 1u << TL_STAT_PROCESS | 1u << TL_STAT_FUNCTION)

#define TL_STAT_MODE_IDLE (TL_MODE_SOFTIRQ + 1)
#define TL_STAT_ON_HOST(host, number) (((guint64) (host) + 1) << 32 | (guint32) (number))
#define TL_STAT_IN_MODE(mode, name) ((guint64) (mode) << 32 | (name))

/* A frame is a system call or a handler that the trace shows from end to end. It
 * counts whole, in the range where it ends. */
typedef struct
{
  /* An event is counted under the thread and mode that apply after it, so a switch counts for the
   * incoming thread. */
  guint64 events;
  TlTime cpu_ns;        /* Running, with nothing nested on top; idle threads included. */
  TlTime cumulative_ns; /* The CPU time of frames, with all that is nested in them. */
  TlTime elapsed_ns;    /* Frames from entry to exit, waits included. */
  TlTime idle_ns;       /* The part of @cpu_ns in which a CPU had nothing to do. */
  TlTime unknown_ns;    /* Not in @cpu_ns: the trace does not say what a CPU was doing. */
} TlMeasures;

void tl_measures_add (TlMeasures *sum, const TlMeasures *part);

/* Names a node by the values of some levels. With none, it is the whole traceset. */
typedef struct
{
  guint levels; /* Bit N: values[N] counts. */
  guint64 values[TL_STAT_N_LEVELS];
} TlStatPath;

static inline gboolean
tl_stat_path_has (const TlStatPath *path, TlStatLevel level)
{
  return (path->levels & 1u << level) != 0;
}

static inline void
tl_stat_path_set (TlStatPath *path, TlStatLevel level, guint64 value)
{
  path->levels |= 1u << level;
  path->values[level] = value;
}

typedef struct
{
  guint parent; /* Its index, which is below this node's own. */
  guint depth;  /* 0 for the root, which has neither a level nor a value. */
  TlStatLevel level;
  guint64 value;
  TlMeasures measures;
} TlStatNode;

/* All that happened in a range, not yet added up. It never changes, so threads can share it. */
typedef struct _TlTally TlTally;

/* Returns: (transfer full) (nullable): NULL if cancelled. */
TlTally *tl_tally_new (TlModel *model, TlRange range, GCancellable *cancellable, GError **error);
TlTally *tl_tally_ref (TlTally *self);
void tl_tally_unref (TlTally *self);

/* Adds up what lies under @scope, or all if that is NULL: by the first of @levels, within that by
 * the second, and so on.
 * Returns: (transfer full) (nullable): the TlStatNodes, the root first; NULL if cancelled. */
GArray *tl_tally_group (TlTally *self, const TlStatPath *scope, const TlStatLevel *levels,
                        guint n_levels, GCancellable *cancellable, GError **error);

/* Who a value of TL_STAT_PROCESS is. Its TID and PID are TL_TID_NONE unless the kernel can give
 * such numbers. */
void tl_tally_identify (TlTally *self, guint64 process, TlThreadIdentity *identity);
/* Its numbers in full. For the unknown thread, the TID is TL_ID_NONE. */
TlStrangerIds tl_tally_get_ids (TlTally *self, guint64 process);

/* Returns: (transfer full): what a value is called. It need not be UTF-8. */
char *tl_tally_dup_name (TlTally *self, TlStatLevel level, guint64 value);

/* The word that the command line uses, such as "submode". */
const char *tl_stat_level_to_string (TlStatLevel level);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlTally, tl_tally_unref)
