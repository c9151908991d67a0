/* Builds the trace of an ftrace recording, in either form: a stream for each CPU of each buffer. */
#pragma once

#include "readers/spool/stream.h"

#define TL_FTRACE_MAX_CPUS 8192
#define TL_FTRACE_MAX_BUFFERS 256
#define TL_FTRACE_COMM_SIZE 16

typedef struct _TlFtraceBuffer TlFtraceBuffer;

typedef struct
{
  TlSpool *spool;
  TlTrace *trace;
  TlValueList values; /* Of the event that is being built... */
  gint64 offset;      /* ...and where it is in the file. */

  /*< private >*/
  GPtrArray *cpus; /* Of all buffers. */
  GPtrArray *buffers;
  TlFtraceBuffer *buffer;
} TlFtraceBuilder;

TlFtraceBuilder *tl_ftrace_builder_new (TlTraceset *traceset, const char *path, const char *format);
/* Completes the trace. */
void tl_ftrace_builder_free (TlFtraceBuilder *self);

/* Later events are from the instance called @name, or from the top buffer if @length is 0. Returns:
 * FALSE past TL_FTRACE_MAX_BUFFERS. */
gboolean tl_ftrace_builder_select_buffer (TlFtraceBuilder *self, const char *name, gsize length);

/* Of events with one time, those of a lower rank are read first. */
guint tl_ftrace_builder_get_rank (TlFtraceBuilder *self, guint cpu_number);

/* Empties the values, and appends the contexts tid and procname. */
void tl_ftrace_builder_begin_event (TlFtraceBuilder *self, gint64 tid, const char *comm,
                                    gsize comm_length);
void tl_ftrace_builder_end_event (TlFtraceBuilder *self, const TlEventClass *klass, TlTime time,
                                  guint cpu_number);

/* Whether events called @name get the context common_flags, which tells if an interrupt was being
 * handled. These are wake-ups and disk requests, which must not be blamed on the thread that was
 * interrupted. */
static inline gboolean
tl_ftrace_event_has_flags (const char *name)
{
  return g_str_has_prefix (name, "sched_wak") || g_str_equal (name, "block_rq_issue") ||
         g_str_equal (name, "block_rq_insert");
}

/* Events are missing before the next one of that CPU. @n_events is 0 if they were not counted. A
 * TL_GAP_LOST before the CPU's first event means that the start of its ring buffer was
 * overwritten. */
void tl_ftrace_builder_lose_events (TlFtraceBuilder *self, guint cpu_number, guint64 n_events,
                                    TlGapCause cause);

/* The same for every CPU that has had an event, without a count. */
void tl_ftrace_builder_lose_on_all_cpus (TlFtraceBuilder *self, TlGapCause cause);

/* The kernel overwrote @n_events of the CPU in all, with those that were reported already. */
void tl_ftrace_builder_count_overrun (TlFtraceBuilder *self, guint cpu_number, guint64 n_events);

/* The kernel overwrote @n_events in the buffer, and does not say on which CPUs. */
void tl_ftrace_builder_overwrite_buffer (TlFtraceBuilder *self, guint64 n_events);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlFtraceBuilder, tl_ftrace_builder_free)
