#include "core/text/digits.h"
#include "export/chrome/parts.h"
#include "state/analyses/timelines/names.h"

/* A viewer stacks all the spans of one TID, so each row takes a number above Linux's own. That
 * leaves a thread's real TID to its function calls. */
#define FIRST_HOST_PID (1 << 30)
#define FIRST_CPU_TID (FIRST_HOST_PID + TL_CHROME_ID_SPACE)
#define FIRST_COUNTER_TID (FIRST_CPU_TID + TL_CHROME_ID_SPACE / 2)
#define FIRST_THREAD_TID (FIRST_CPU_TID + TL_CHROME_ID_SPACE)

typedef struct _Exporter Exporter;

/* Sets the name of an interval's span. Returns: FALSE if it gets none. */
typedef gboolean (*NameFunc) (Exporter *self, TlPayload payload);

struct _Exporter
{
  TlChromeWriter *writer;
  TlModel *model;
  TlCatalog *catalog;
  TlRange range;
  GString *name;

  /* The row that is being written. Its title is written with its first span. */
  gint64 pid;
  gint64 tid;
  const char *title;
  NameFunc name_span;
};

static const char *
get_detail (Exporter *self, TlPayload payload)
{
  return tl_string_table_get (tl_model_get_strings (self->model), payload.detail);
}

static gboolean
name_occupant (Exporter *self, TlPayload payload)
{
  const TlThreadInfo *thread = payload.state == TL_OCCUPANT_THREAD
                                   ? tl_catalog_get_thread (self->catalog, payload.detail)
                                   : NULL;

  if (thread == NULL)
    return FALSE;

  g_autofree char *name = tl_thread_name_format (thread->identity.name, thread->identity.tid);

  g_string_assign (self->name, name);
  return TRUE;
}

static gboolean
name_handler (Exporter *self, TlPayload payload)
{
  if (payload.state != TL_CPU_IRQ && payload.state != TL_CPU_SOFTIRQ)
    return FALSE;

  g_string_printf (self->name, "%s %s", tl_cpu_status_to_string (payload.state),
                   get_detail (self, payload));
  return TRUE;
}

static gboolean
name_thread_state (Exporter *self, TlPayload payload)
{
  if (payload.state == TL_THREAD_ABSENT || payload.state == TL_THREAD_UNKNOWN)
    return FALSE;

  g_string_assign (self->name, tl_thread_status_to_string (payload.state));

  const char *detail = payload.state == TL_THREAD_WAIT_CPU
                           ? tl_wake_cause_to_string (TL_WAKER_CAUSE (payload.link))
                           : get_detail (self, payload);

  if (*detail != '\0')
    g_string_append (g_string_append_c (self->name, ' '), detail);
  return TRUE;
}

static gboolean
write_span (const TlInterval *interval, gpointer data)
{
  Exporter *self = data;
  TlRange range = tl_range_intersect (interval->range, self->range);

  if (tl_range_is_empty (range) || !self->name_span (self, interval->payload))
    return TRUE;

  if (self->title != NULL)
    tl_chrome_writer_name_thread (self->writer, self->pid, self->tid,
                                  g_steal_pointer (&self->title));
  tl_chrome_writer_begin_span (self->writer, range, self->pid, self->tid, self->name->str);
  return tl_chrome_writer_end_event (self->writer);
}

/* Returns: whether it had a span. */
static gboolean
write_row (Exporter *self, TlRowId row, gint64 tid, const char *title, NameFunc name_span)
{
  self->tid = tid;
  self->title = title;
  self->name_span = name_span;
  tl_history_foreach (tl_model_get_history (self->model), row, self->range, 0, write_span, self);
  return g_steal_pointer (&self->title) == NULL;
}

static gboolean
write_sample (const TlInterval *interval, gpointer data)
{
  Exporter *self = data;

  if (interval->payload.state != TL_STATE_COUNTING)
    return TRUE;

  GString *out = tl_chrome_writer_begin_event (self->writer, 'C',
                                               MAX (interval->range.begin, self->range.begin),
                                               self->pid, self->pid, self->name->str);

  tl_string_append (out, ",\"args\":{\"value\":");
  tl_string_append_double (out, interval->payload.number);
  g_string_append_c (out, '}');
  return tl_chrome_writer_end_event (self->writer);
}

static gboolean
name_value (Exporter *self, TlPayload payload)
{
  tl_string_append_double (g_string_truncate (self->name, 0), payload.number);
  return payload.state == TL_STATE_COUNTING;
}

typedef struct
{
  TlRange range;
  TlTime known_until; /* TL_TIME_NONE before the first value. */
} GapSearch;

static gboolean
follow_values (const TlInterval *interval, gpointer data)
{
  GapSearch *search = data;

  if (interval->payload.state != TL_STATE_COUNTING)
    return TRUE;
  if (search->known_until != TL_TIME_NONE && search->known_until < interval->range.begin)
    return FALSE;
  search->known_until = interval->range.end;
  return TRUE;
}

static gboolean
becomes_unknown (Exporter *self, TlRowId row)
{
  GapSearch search = { tl_range_intersect (self->range, tl_model_get_range (self->model)),
                       TL_TIME_NONE };

  tl_history_foreach (tl_model_get_history (self->model), row, search.range, 0, follow_values,
                      &search);
  return search.known_until != TL_TIME_NONE && search.known_until < search.range.end;
}

/* Viewers draw a counter's value until the next one, and the format has none for "unknown". Spans
 * do end, so a counter with a gap becomes a span for each value. */
static void
write_counter (Exporter *self, TlRowId row, gint64 tid, const char *cpu_title, const char *what)
{
  g_autofree char *title = g_strconcat (cpu_title, " ", what, NULL);

  g_string_assign (self->name, title);
  if (becomes_unknown (self, row))
    write_row (self, row, tid, title, name_value);
  else
    tl_history_foreach (tl_model_get_history (self->model), row, self->range, 0, write_sample,
                        self);
}

static void
write_cpu (Exporter *self, const TlCpuInfo *cpu)
{
  g_autofree char *title = tl_cpu_name_format (cpu->number);
  g_autofree char *handlers_title = g_strconcat (title, " interrupts", NULL);
  gint64 tid = FIRST_CPU_TID + 2 * cpu->id;

  self->pid = FIRST_HOST_PID + cpu->host;
  write_row (self, cpu->thread_row, tid, title, name_occupant);
  write_row (self, cpu->row, tid + 1, handlers_title, name_handler);
  write_counter (self, cpu->queue_row, FIRST_COUNTER_TID + 2 * cpu->id, title, "run queue");
  write_counter (self, cpu->frequency_row, FIRST_COUNTER_TID + 2 * cpu->id + 1, title,
                 "frequency (kHz)");
}

static void
write_cpus (Exporter *self)
{
  guint n_cpus = self->catalog->n_cpus;

  for (guint host = 0; n_cpus > 0 && host < self->catalog->n_hosts; host++)
    {
      const char *host_name = tl_catalog_get_host_name (self->catalog, host);
      g_autofree char *title = g_strconcat ("CPUs", *host_name ? " of " : "", host_name, NULL);

      tl_chrome_writer_name_process (self->writer, FIRST_HOST_PID + host, title);
    }

  for (guint id = 0; id < n_cpus; id++)
    write_cpu (self, tl_catalog_get_cpu (self->catalog, id));
}

static void
write_thread (Exporter *self, const TlThreadInfo *thread)
{
  const TlThreadIdentity *identity = &thread->identity;
  g_autofree char *name = tl_thread_name_format (identity->name, identity->tid);
  g_autofree char *title = g_strconcat (name, " state", NULL);
  gint32 pid = identity->pid != TL_TID_NONE ? identity->pid : identity->tid;

  self->pid = (gint64) identity->host * TL_CHROME_ID_SPACE + pid;
  if (write_row (self, thread->row, FIRST_THREAD_TID + identity->id, title, name_thread_state) &&
      pid == identity->tid)
    tl_chrome_writer_name_process (self->writer, self->pid, identity->name);
}

void
tl_chrome_write_kernel (TlChromeWriter *writer, TlModel *model, TlRange range)
{
  g_autoptr (GString) name = g_string_new (NULL);
  g_autoptr (TlCatalog) catalog = tl_model_ref_catalog (model);
  Exporter self = { writer, model, catalog, range, name };

  write_cpus (&self);
  for (TlThreadId id = 1; id <= self.catalog->n_threads; id++)
    write_thread (&self, tl_catalog_get_thread (self.catalog, id));
}
