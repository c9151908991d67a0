#include "readers/ftrace/builder.h"

#include "readers/spool/values.h"

#define UNKNOWN_COMM "<...>"
#define TOP_BUFFER_NAME "ftrace"

/* A gap of which a bound is not known yet. */
typedef struct
{
  gboolean is_open;
  guint64 n_events;
  TlGapCause cause;
} Gap;

typedef struct
{
  TlSpoolStream *stream;
  TlTime first_time; /* Of its events, or TL_TIME_NONE. */
  Gap start;         /* Before the first event. */
  Gap next;          /* After the latest. */
  guint64 n_counted; /* Events that the kernel has reported lost. */
} Cpu;

struct _TlFtraceBuffer
{
  char *name;      /* Empty for the top buffer. */
  GPtrArray *cpus; /* By number, with holes. */
  guint64 n_overwritten;
};

static void
buffer_free (gpointer data)
{
  TlFtraceBuffer *buffer = data;

  g_free (buffer->name);
  g_ptr_array_unref (buffer->cpus);
  g_free (buffer);
}

TlFtraceBuilder *
tl_ftrace_builder_new (TlTraceset *traceset, const char *path, const char *format)
{
  TlFtraceBuilder *self = g_new0 (TlFtraceBuilder, 1);

  self->spool = tl_spool_new ();
  self->trace = tl_trace_new (traceset, path, format, TL_CLOCK_RELATIVE);
  self->cpus = g_ptr_array_new_with_free_func (g_free);
  self->buffers = g_ptr_array_new_with_free_func (buffer_free);
  tl_ftrace_builder_select_buffer (self, "", 0);
  tl_trace_set_env (self->trace, "domain", "kernel");
  tl_trace_set_env (self->trace, "tracer_name", "ftrace");
  return self;
}

gboolean
tl_ftrace_builder_select_buffer (TlFtraceBuilder *self, const char *name, gsize length)
{
  for (guint i = 0; i < self->buffers->len; i++)
    {
      TlFtraceBuffer *buffer = g_ptr_array_index (self->buffers, i);

      if (strncmp (buffer->name, name, length) == 0 && buffer->name[length] == '\0')
        {
          self->buffer = buffer;
          return TRUE;
        }
    }

  if (self->buffers->len == TL_FTRACE_MAX_BUFFERS)
    return FALSE;

  self->buffer = g_new0 (TlFtraceBuffer, 1);
  self->buffer->name = g_strndup (name, length);
  self->buffer->cpus = g_ptr_array_new ();
  g_ptr_array_add (self->buffers, self->buffer);
  return TRUE;
}

static void
add_cpu (TlFtraceBuilder *self, guint number)
{
  const char *channel = *self->buffer->name != '\0' ? self->buffer->name : TOP_BUFFER_NAME;
  g_autofree char *name = g_strdup_printf ("%s_%u", channel, number);
  Cpu *cpu = g_new0 (Cpu, 1);

  cpu->stream = tl_spool_stream_new (self->spool, self->trace, name, channel, 0, number);
  cpu->first_time = TL_TIME_NONE;
  if (self->buffer->cpus->len <= number)
    g_ptr_array_set_size (self->buffer->cpus, number + 1);
  g_ptr_array_index (self->buffer->cpus, number) = cpu;
  g_ptr_array_add (self->cpus, cpu);
}

static Cpu *
get_cpu (TlFtraceBuilder *self, guint number)
{
  GPtrArray *cpus = self->buffer->cpus;

  g_assert (number < TL_FTRACE_MAX_CPUS);

  /* Lower CPUs get their streams too, so that ties in time go by CPU number, as in the kernel. */
  while (*self->buffer->name == '\0' && cpus->len < number)
    add_cpu (self, cpus->len);
  if (cpus->len <= number || g_ptr_array_index (cpus, number) == NULL)
    add_cpu (self, number);
  return g_ptr_array_index (cpus, number);
}

guint
tl_ftrace_builder_get_rank (TlFtraceBuilder *self, guint cpu_number)
{
  return TL_TRACEFILE (get_cpu (self, cpu_number)->stream)->index;
}

/* Gaps */

static void
widen (Gap *gap, guint64 n_events, TlGapCause cause)
{
  gap->cause = gap->is_open ? gap->cause : cause;
  gap->is_open = TRUE;
  gap->n_events += n_events;
}

static void
close_gap (Cpu *cpu, TlTime end)
{
  TlRange range = { tl_spool_stream_get_last_time (cpu->stream), end };

  tl_spool_stream_add_loss (cpu->stream,
                            (TlLoss){ range, cpu->next.n_events, .cause = cpu->next.cause });
  cpu->next = (Gap){ 0 };
}

void
tl_ftrace_builder_lose_events (TlFtraceBuilder *self, guint cpu_number, guint64 n_events,
                               TlGapCause cause)
{
  Cpu *cpu = get_cpu (self, cpu_number);

  if (cause == TL_GAP_LOST)
    cpu->n_counted += n_events;

  if (cpu->first_time != TL_TIME_NONE)
    widen (&cpu->next, n_events, cause);
  else
    widen (&cpu->start, n_events, cause == TL_GAP_LOST ? TL_GAP_OVERWRITTEN : cause);
}

static void
lose_on_cpus (GPtrArray *cpus, TlGapCause cause)
{
  for (guint i = 0; i < cpus->len; i++)
    {
      Cpu *cpu = g_ptr_array_index (cpus, i);

      if (cpu != NULL && cpu->first_time != TL_TIME_NONE)
        widen (&cpu->next, 0, cause);
    }
}

void
tl_ftrace_builder_lose_on_all_cpus (TlFtraceBuilder *self, TlGapCause cause)
{
  lose_on_cpus (self->cpus, cause);
}

void
tl_ftrace_builder_count_overrun (TlFtraceBuilder *self, guint cpu_number, guint64 n_events)
{
  if (n_events == 0)
    return;

  Cpu *cpu = get_cpu (self, cpu_number);

  if (n_events <= cpu->n_counted)
    return;

  /* A page tells how many events were lost before it only if it has room for the number. */
  guint64 n_uncounted = n_events - cpu->n_counted;
  gboolean start_lacks_count = cpu->start.is_open && cpu->start.n_events == 0;

  if (start_lacks_count || !tl_spool_stream_count_uncounted_loss (cpu->stream, n_uncounted))
    widen (&cpu->start, n_uncounted, TL_GAP_OVERWRITTEN);
}

void
tl_ftrace_builder_overwrite_buffer (TlFtraceBuilder *self, guint64 n_events)
{
  self->buffer->n_overwritten += n_events;

  /* There are earlier events if the file joins several readings of the buffer. */
  lose_on_cpus (self->buffer->cpus, TL_GAP_LOST);
}

/* Any CPU with events may have lost some. The count goes to the one that begins last. */
static void
share_out_overwritten (TlFtraceBuffer *buffer)
{
  Cpu *latest = NULL;

  for (guint i = 0; buffer->n_overwritten > 0 && i < buffer->cpus->len; i++)
    {
      Cpu *cpu = g_ptr_array_index (buffer->cpus, i);

      if (cpu == NULL || cpu->first_time == TL_TIME_NONE)
        continue;
      widen (&cpu->start, 0, TL_GAP_OVERWRITTEN);
      if (latest == NULL || cpu->first_time > latest->first_time)
        latest = cpu;
    }

  if (latest != NULL)
    latest->start.n_events += buffer->n_overwritten;
}

/* The end */

/* Returns: from the first event to the last, or 0 to 0 without any. */
static TlRange
measure_span (GPtrArray *cpus)
{
  TlRange span = { TL_TIME_MAX, 0 };

  for (guint i = 0; i < cpus->len; i++)
    {
      const Cpu *cpu = g_ptr_array_index (cpus, i);

      if (cpu->first_time != TL_TIME_NONE)
        span = (TlRange){ MIN (span.begin, cpu->first_time),
                          MAX (span.end, tl_spool_stream_get_last_time (cpu->stream)) };
    }
  return (TlRange){ MIN (span.begin, span.end), span.end };
}

static void
finish_cpu (Cpu *cpu, TlRange span)
{
  TlRange start = { span.begin, cpu->first_time != TL_TIME_NONE ? cpu->first_time : span.end };

  if (cpu->start.is_open && (!tl_range_is_empty (start) || cpu->start.n_events > 0))
    tl_spool_stream_prepend_loss (
        cpu->stream, (TlLoss){ start, cpu->start.n_events, .cause = cpu->start.cause });
  if (cpu->next.is_open)
    close_gap (cpu, span.end);
  tl_spool_stream_finish (cpu->stream);
}

void
tl_ftrace_builder_free (TlFtraceBuilder *self)
{
  TlRange span = measure_span (self->cpus);

  for (guint i = 0; i < self->buffers->len; i++)
    share_out_overwritten (g_ptr_array_index (self->buffers, i));
  for (guint i = 0; i < self->cpus->len; i++)
    finish_cpu (g_ptr_array_index (self->cpus, i), span);

  g_ptr_array_unref (self->buffers);
  g_ptr_array_unref (self->cpus);
  tl_value_list_clear (&self->values);
  tl_spool_unref (self->spool);
  g_free (self);
}

/* Events */

void
tl_ftrace_builder_begin_event (TlFtraceBuilder *self, gint64 tid, const char *comm,
                               gsize comm_length)
{
  if (comm_length == strlen (UNKNOWN_COMM) && memcmp (comm, UNKNOWN_COMM, comm_length) == 0)
    comm_length = 0;

  tl_value_list_reset (&self->values);
  tl_values_add_int (&self->values, "tid", tid);
  tl_values_add_text (&self->values, "procname", comm, comm_length);
}

void
tl_ftrace_builder_end_event (TlFtraceBuilder *self, const TlEventClass *klass, TlTime time,
                             guint cpu_number)
{
  Cpu *cpu = get_cpu (self, cpu_number);

  if (cpu->first_time == TL_TIME_NONE)
    cpu->first_time = time;
  if (cpu->next.is_open)
    close_gap (cpu, time);
  tl_spool_stream_set_source_offset (cpu->stream, self->offset);
  tl_spool_stream_add_event (cpu->stream, klass, time, cpu_number, &self->values);
}
