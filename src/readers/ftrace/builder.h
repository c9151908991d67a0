/* Builds the trace of an ftrace recording, in either form: a stream for each CPU of each buffer. */
#pragma once

#include "readers/spool/stream.h"

#define TL_FTRACE_MAX_CPUS 8192
#define TL_FTRACE_COMM_SIZE 16

/* Every event begins with the contexts tid and procname. */
#define TL_FTRACE_N_CONTEXTS 2

typedef struct
{
  TlSpool *spool;
  TlTrace *trace;
  TlValueList values; /* Of the event that is being built... */
  gint64 offset;      /* ...and where it is in the file. */

  /*< private >*/
  char *buffer_name;
  GArray *cpus;
} TlFtraceBuilder;

TlFtraceBuilder *tl_ftrace_builder_new (TlTraceset *traceset, const char *path, const char *format);
/* Completes the trace. */
void tl_ftrace_builder_free (TlFtraceBuilder *self);

/* What follows is from another buffer instance. */
void tl_ftrace_builder_begin_buffer (TlFtraceBuilder *self, const char *name);

/* Empties the values, and appends the contexts. */
void tl_ftrace_builder_begin_event (TlFtraceBuilder *self, gint64 tid, const char *comm,
                                    gsize comm_length);
void tl_ftrace_builder_end_event (TlFtraceBuilder *self, const TlEventClass *klass, TlTime time,
                                  guint cpu_number);

/* Events are missing before the next one of that CPU. @n_events is 0 if they were not counted. */
void tl_ftrace_builder_lose_events (TlFtraceBuilder *self, guint cpu_number, guint64 n_events);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlFtraceBuilder, tl_ftrace_builder_free)
