#include "state/tables/intervals-table.h"

#include "core/filter/interval-match.h"
#include "state/tables/arguments.h"
#include "state/tables/cursor.h"
#include "state/tables/filter-argument.h"

#define INTERVALS_PER_BATCH 4096

static const TlTableColumn columns[] = {
  { "start_ns", N_ ("Start"), TL_COLUMN_TIME, N_ ("Cut at the range's start"),
    TL_MEMBER (TlIntervalRow, range.begin) },
  { "end_ns", N_ ("End"), TL_COLUMN_TIME, N_ ("Exclusive, and cut at the range's end"),
    TL_MEMBER (TlIntervalRow, range.end) },
  { "duration_ns", N_ ("Duration"), TL_COLUMN_DURATION, N_ ("From start to end"),
    TL_MEMBER (TlIntervalRow, range) },
  { "state", N_ ("State"), TL_COLUMN_TEXT, N_ ("Such as user, syscall or blocked"),
    TL_MEMBER (TlIntervalRow, state) },
  { "detail", N_ ("Detail"), TL_COLUMN_TEXT,
    N_ ("The system call or interrupt; for wait_cpu, what woke the thread"),
    TL_MEMBER (TlIntervalRow, detail) },
  { "cpu", N_ ("CPU"), TL_COLUMN_CPU, N_ ("Where it was"), TL_MEMBER (TlIntervalRow, cpu) },
  { "host", N_ ("Host"), TL_COLUMN_HOST, N_ ("The machine"), TL_MEMBER (TlIntervalRow, host) },
  { NULL },
};

TlIntervalRow
tl_interval_row (const TlCatalog *catalog, const TlIntervalOwner *owner, const TlInterval *interval,
                 TlRange range)
{
  TlPayload payload = interval->payload;
  gboolean is_thread = owner->thread != TL_THREAD_NONE;

  return (TlIntervalRow){
    tl_range_intersect (interval->range, range),
    is_thread ? tl_thread_status_to_string (payload.state)
              : tl_cpu_status_to_string (payload.state),
    is_thread && payload.state == TL_THREAD_WAIT_CPU
        ? tl_wake_cause_to_string (TL_WAKER_CAUSE (payload.link))
        : tl_string_table_get (catalog->strings, payload.detail),
    is_thread ? payload.cpu : owner->cpu,
    owner->host,
  };
}

typedef struct
{
  TlTableCursor *cursor;
  gboolean is_filtered;
  TlFilter *filter;
  TlIntervalMatcher *matcher;
  GArray *subjects; /* Those that are left. The first is being read. */
  TlTime resume_at;

  GArray *batch;
  guint n_visited;
} Reader;

static void
free_reader (gpointer data)
{
  Reader *self = data;

  tl_interval_matcher_free (self->matcher);
  tl_filter_unref (self->filter);
  g_array_unref (self->subjects);
  g_free (self);
}

static gboolean
passes_filter (Reader *self, const TlIntervalOwner *subject, const TlInterval *interval,
               const TlIntervalRow *row)
{
  const TlCatalog *catalog = self->cursor->catalog;
  const TlThreadInfo *thread = tl_catalog_get_thread (catalog, subject->thread);
  const TlCpuInfo *cpu = tl_catalog_get_cpu (catalog, row->cpu);
  TlFilterInterval facts = tl_filter_interval (interval->range);

  facts.host = tl_catalog_get_host_name (catalog, subject->host);
  facts.cpu = cpu ? cpu->number : TL_CPU_NONE;
  facts.submode = tl_string_table_get (catalog->strings, interval->payload.detail);
  facts.status = row->state;
  if (thread != NULL)
    {
      facts.tid = thread->identity.tid;
      facts.pid = tl_id_from_kernel (thread->identity.pid);
      facts.ppid = thread->identity.ptid;
      facts.comm = thread->identity.name;
    }
  return tl_interval_matcher_test (self->matcher, &facts);
}

static gboolean
add_interval (const TlInterval *interval, gpointer data)
{
  Reader *self = data;
  const TlIntervalOwner *subject = &g_array_index (self->subjects, TlIntervalOwner, 0);
  TlIntervalRow row =
      tl_interval_row (self->cursor->catalog, subject, interval, self->cursor->range);

  if (interval->payload.state != TL_STATE_NONE && !tl_range_is_empty (row.range) &&
      (!self->is_filtered || passes_filter (self, subject, interval, &row)))
    g_array_append_val (self->batch, row);

  self->resume_at = interval->range.end;
  return ++self->n_visited < INTERVALS_PER_BATCH;
}

static gboolean
find_threads (TlTableCursor *cursor, guint host, GArray *subjects, GError **error)
{
  int tid = tl_table_cursor_get_number (cursor, "thread");
  g_autoptr (GPtrArray) ever = tl_catalog_list_holders (cursor->catalog, host, tid, TL_RANGE_ALL);
  g_autoptr (GPtrArray) threads =
      tl_catalog_list_holders (cursor->catalog, host, tid, cursor->range);

  if (threads->len > 1)
    {
      g_autofree char *choices = tl_model_tell_threads_apart (cursor->model, threads);

      tl_table_cursor_warn (cursor,
                            "%u threads have the TID %d, and each is printed in turn. Choose %s",
                            threads->len, tid, choices);
    }

  for (guint i = 0; i < threads->len; i++)
    {
      const TlThreadInfo *thread = threads->pdata[i];
      TlIntervalOwner subject = { thread->row, thread->identity.host, thread->identity.id };

      g_array_append_val (subjects, subject);
    }
  return ever->len > 0 ||
         tl_usage_error (error, "No thread has the TID %d; “tracelight-cli threads” lists them",
                         tid);
}

static gboolean
find_cpus (TlTableCursor *cursor, guint host, GArray *subjects, GError **error)
{
  int number = tl_table_cursor_get_number (cursor, "cpu");

  for (guint id = 0; id < cursor->catalog->n_cpus; id++)
    {
      const TlCpuInfo *cpu = &cursor->catalog->cpus[id];
      TlIntervalOwner subject = { cpu->row, cpu->host, TL_THREAD_NONE, cpu->id };

      if (cpu->number == number && tl_host_is_wanted (host, cpu->host))
        g_array_append_val (subjects, subject);
    }

  tl_table_cursor_show_if (cursor, "cpu", FALSE);
  if (subjects->len > 1)
    tl_table_cursor_warn (
        cursor, "%u hosts have a CPU %d, and each is printed in turn. Choose one with --host",
        subjects->len, number);
  return subjects->len > 0 || tl_usage_error (error, "No kernel trace has a CPU %d", number);
}

static gboolean
start_reader (TlTableCursor *cursor, GError **error)
{
  g_autofree char *warning = NULL;
  g_autoptr (TlFilter) filter = tl_filter_argument_bind (
      tl_table_cursor_get_text (cursor, "filter"), cursor->model, &warning, error);
  guint host;

  if (filter == NULL || !tl_table_cursor_find_host (cursor, &host, error))
    return FALSE;
  if (warning != NULL)
    tl_table_cursor_warn (cursor, "%s", warning);

  Reader *self = g_new0 (Reader, 1);

  self->cursor = cursor;
  self->is_filtered = tl_table_cursor_get_text (cursor, "filter") != NULL;
  self->matcher = tl_interval_matcher_new (filter);
  self->filter = g_steal_pointer (&filter);
  self->subjects = g_array_new (FALSE, FALSE, sizeof (TlIntervalOwner));
  self->resume_at = cursor->range.begin;
  cursor->state = self;
  cursor->free_state = free_reader;
  return tl_table_cursor_get_text (cursor, "thread")
             ? find_threads (cursor, host, self->subjects, error)
             : find_cpus (cursor, host, self->subjects, error);
}

static GArray *
list_intervals (TlTableCursor *cursor, GError **error)
{
  if (cursor->state == NULL && !start_reader (cursor, error))
    return NULL;

  Reader *self = cursor->state;

  self->batch = g_array_new (FALSE, FALSE, sizeof (TlIntervalRow));
  self->n_visited = 0;
  if (self->subjects->len == 0)
    return self->batch;

  tl_history_foreach (cursor->catalog->history,
                      g_array_index (self->subjects, TlIntervalOwner, 0).row,
                      (TlRange){ self->resume_at, cursor->range.end }, 0, add_interval, self);
  if (self->n_visited < INTERVALS_PER_BATCH || self->resume_at >= cursor->range.end)
    {
      g_array_remove_index (self->subjects, 0);
      self->resume_at = cursor->range.begin;
    }
  cursor->has_more = self->subjects->len > 0;
  return self->batch;
}

static gboolean
check (TlTableCursor *cursor, GError **error)
{
  gboolean has_thread = tl_table_cursor_get_text (cursor, "thread") != NULL;

  if (has_thread == (tl_table_cursor_get_text (cursor, "cpu") != NULL))
    return tl_usage_error (error, "intervals needs either --thread TID or --cpu N");
  if (has_thread && tl_table_cursor_get_number (cursor, "thread") == 0)
    return tl_usage_error (error, "Each CPU has an idle thread with TID 0; use --cpu N");
  return tl_filter_argument_check (tl_table_cursor_get_text (cursor, "filter"), error);
}

static const TlTableParameter parameters[] = {
  { "thread", TL_PARAMETER_INTEGER, "The threads that had this TID", "TID" },
  { "cpu", TL_PARAMETER_INTEGER, "This CPU", "N" },
  TL_HOST_PARAMETER,
  { "filter", TL_PARAMETER_TEXT, "Print only those that match, as in \"duration > 10ms\"", "EXPR" },
  { NULL },
};

const TlTableDef tl_intervals_table = {
  .name = "intervals",
  .summary = "Print the states of one thread or CPU over time",
  .columns = columns,
  .parameters = parameters,
  .check = check,
  .list = list_intervals,
};
