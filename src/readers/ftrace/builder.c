#include "readers/ftrace/builder.h"

#include "readers/spool/values.h"

#define UNKNOWN_COMM "<...>"

typedef struct
{
  TlSpoolStream *stream;
  gboolean is_losing;
  guint64 n_lost;
} Cpu;

TlFtraceBuilder *
tl_ftrace_builder_new (TlTraceset *traceset, const char *path, const char *format)
{
  TlFtraceBuilder *self = g_new0 (TlFtraceBuilder, 1);

  self->spool = tl_spool_new ();
  self->trace = tl_trace_new (traceset, path, format, TL_CLOCK_RELATIVE);
  self->buffer_name = g_strdup ("ftrace");
  self->cpus = g_array_new (FALSE, TRUE, sizeof (Cpu));
  tl_trace_set_env (self->trace, "domain", "kernel");
  tl_trace_set_env (self->trace, "tracer_name", "ftrace");
  return self;
}

static Cpu *
get_cpu (TlFtraceBuilder *self, guint number)
{
  g_assert (number < TL_FTRACE_MAX_CPUS);

  /* Lower CPUs get their streams too, so that ties in time go by CPU number. */
  while (self->cpus->len <= number)
    {
      g_autofree char *name = g_strdup_printf ("%s_%u", self->buffer_name, self->cpus->len);
      Cpu cpu = { tl_spool_stream_new (self->spool, self->trace, name, self->buffer_name, 0,
                                       self->cpus->len) };

      g_array_append_val (self->cpus, cpu);
    }
  return &g_array_index (self->cpus, Cpu, number);
}

static void
end_loss (Cpu *cpu, TlTime end)
{
  TlTime last = tl_spool_stream_get_last_time (cpu->stream);
  TlLoss loss = { { last == TL_TIME_NONE ? end : last, end }, .n_events = cpu->n_lost };

  tl_spool_stream_add_loss (cpu->stream, loss);
  cpu->is_losing = FALSE;
  cpu->n_lost = 0;
}

static void
end_buffer (TlFtraceBuilder *self)
{
  TlTime end = 0;

  for (guint i = 0; i < self->cpus->len; i++)
    end = MAX (end, tl_spool_stream_get_last_time (get_cpu (self, i)->stream));

  for (guint i = 0; i < self->cpus->len; i++)
    {
      Cpu *cpu = get_cpu (self, i);

      if (cpu->is_losing)
        end_loss (cpu, end);
      tl_spool_stream_finish (cpu->stream);
    }
  g_array_set_size (self->cpus, 0);
  g_clear_pointer (&self->buffer_name, g_free);
}

void
tl_ftrace_builder_free (TlFtraceBuilder *self)
{
  end_buffer (self);
  g_array_unref (self->cpus);
  tl_value_list_clear (&self->values);
  tl_spool_unref (self->spool);
  g_free (self);
}

void
tl_ftrace_builder_begin_buffer (TlFtraceBuilder *self, const char *name)
{
  end_buffer (self);
  self->buffer_name = g_strdup (name);
}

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

  if (cpu->is_losing)
    end_loss (cpu, time);
  tl_spool_stream_set_source_offset (cpu->stream, self->offset);
  tl_spool_stream_add_event (cpu->stream, klass, time, cpu_number, &self->values);
}

void
tl_ftrace_builder_lose_events (TlFtraceBuilder *self, guint cpu_number, guint64 n_events)
{
  Cpu *cpu = get_cpu (self, cpu_number);

  cpu->is_losing = TRUE;
  cpu->n_lost += n_events;
}
