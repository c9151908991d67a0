/* A part of a trace tells what the whole told of the same range. */
#include "core/base/files.h"
#include "export/ctf/export.h"
#include "export/share.h"
#include "state/analyses/analyses.h"
#include "state/analyses/calls/calls.h"
#include "state/analyses/calls/symbols.h"
#include "state/tables/cursor.h"
#include "state/tables/registry.h"
#include "support/listing.h"
#include "support/models.h"
#include "support/paths.h"

#include "readers/open.h"

/* With "-m thorough" there are more, and others in each run. */
#define N_RANGES (g_test_thorough () ? 40 : 4)

typedef struct Listing Listing;
typedef char *(*DescribeFunc) (const Listing *self, TlPayload payload);

struct Listing
{
  TlCatalog *catalog;
  TlRange range;
  GPtrArray *lines;
  const char *row_name;
  DescribeFunc describe;
};

static const char *
get_string (TlCatalog *catalog, TlStringId id)
{
  return tl_string_table_get (catalog->strings, id);
}

static gint32
get_tid (TlCatalog *catalog, TlThreadId id)
{
  return id != TL_THREAD_NONE ? catalog->threads[id].identity.tid : TL_TID_NONE;
}

static char *
describe_state (const Listing *self, TlPayload payload)
{
  const TlCpuInfo *cpu = tl_catalog_get_cpu (self->catalog, payload.cpu);
  const TlThreadInfo *waker = tl_catalog_get_thread (self->catalog, TL_WAKER_THREAD (payload.link));
  gboolean is_placed = payload.state != TL_THREAD_BLOCKED && payload.state != TL_THREAD_UNKNOWN;
  /* A part has no thread that died before it. */
  gboolean has_waker = waker != NULL && tl_thread_info_get_life (waker).end >= self->range.begin;

  if (payload.state == TL_THREAD_UNKNOWN)
    payload.detail = 0;
  return g_strdup_printf ("%s %s cpu%d by %d", tl_thread_status_to_string (payload.state),
                          get_string (self->catalog, payload.detail),
                          cpu && is_placed ? cpu->number : -1,
                          has_waker && is_placed ? waker->identity.tid : -1);
}

static char *
describe_cpu_state (const Listing *self, TlPayload payload)
{
  return g_strdup_printf ("%s %s", tl_cpu_status_to_string (payload.state),
                          get_string (self->catalog, payload.detail));
}

static char *
describe_occupant (const Listing *self, TlPayload payload)
{
  return g_strdup_printf ("%d", get_tid (self->catalog, payload.detail));
}

static char *
describe_number (const Listing *self, TlPayload payload)
{
  return g_strdup_printf ("%g", payload.number);
}

static char *
describe_call (const Listing *self, TlPayload payload)
{
  TlFunction function = tl_calls_get_function (self->catalog->model, payload.detail);

  return g_strdup (tl_symbols_name_function (tl_symbols_get (self->catalog->model), &function));
}

static gboolean
list_interval (const TlInterval *interval, gpointer data)
{
  Listing *self = data;
  TlRange range = tl_range_intersect (interval->range, self->range);

  if (tl_range_is_empty (range) || interval->payload.state == TL_STATE_NONE)
    return TRUE;

  g_autofree char *text = self->describe (self, interval->payload);

  g_ptr_array_add (self->lines,
                   g_strdup_printf ("%s %" G_GINT64_FORMAT "-%" G_GINT64_FORMAT " %s\n",
                                    self->row_name, range.begin, range.end, text));
  return TRUE;
}

static void
list_row (Listing *self, TlRowId row, const char *kind, guint host, gint64 number,
          DescribeFunc describe)
{
  g_autofree char *name = g_strdup_printf ("%s %s %" G_GINT64_FORMAT, kind,
                                           tl_catalog_get_host_name (self->catalog, host), number);

  self->row_name = name;
  self->describe = describe;
  tl_history_foreach (self->catalog->history, row, self->range, 0, list_interval, self);
}

static void
list_calls (Listing *self)
{
  TlModel *model = self->catalog->model;
  g_autoptr (GArray) counters = tl_calls_dup_counters (model);

  for (TlTaskId id = 0; id < tl_calls_get_n_tasks (model); id++)
    {
      TlTask task = tl_calls_get_task (model, id);

      for (guint depth = 0; depth < task.n_levels; depth++)
        {
          g_autofree char *kind =
              g_strdup_printf ("call of %s at %u", get_string (self->catalog, task.name), depth);

          list_row (self, tl_calls_get_row (model, id, depth), kind,
                    tl_catalog_get_trace_host (self->catalog, task.trace), task.tid, describe_call);
        }
    }

  for (guint i = 0; i < counters->len; i++)
    {
      const TlCallCounter *counter = &g_array_index (counters, TlCallCounter, i);

      list_row (self, counter->row, get_string (self->catalog, counter->name), 0, 0,
                describe_number);
    }
}

/* All that timelines draw. */
static char *
list_intervals (TlModel *model, TlRange range)
{
  g_autoptr (TlCatalog) catalog = tl_model_ref_catalog (model);
  g_autoptr (GPtrArray) lines = g_ptr_array_new_with_free_func (g_free);
  Listing self = { catalog, range, lines };

  for (TlThreadId id = 1; id <= catalog->n_threads; id++)
    {
      const TlThreadInfo *thread = &catalog->threads[id];

      list_row (&self, thread->row, "thread", thread->identity.host, thread->identity.tid,
                describe_state);
      list_row (&self, thread->priority_row, "priority", thread->identity.host,
                thread->identity.tid, describe_number);
    }

  for (const TlCpuInfo *cpu = catalog->cpus; cpu < catalog->cpus + catalog->n_cpus; cpu++)
    {
      list_row (&self, cpu->row, "cpu", cpu->host, cpu->number, describe_cpu_state);
      list_row (&self, cpu->thread_row, "occupant", cpu->host, cpu->number, describe_occupant);
      list_row (&self, cpu->frequency_row, "frequency", cpu->host, cpu->number, describe_number);
    }

  list_calls (&self);
  return tl_test_join_sorted (lines);
}

static gint64
get_number (TlTableCursor *cursor, const char *key)
{
  return cursor->cells[tl_table_cursor_find_column (cursor, key)].number;
}

/* The whole also lists the threads and CPUs that it first hears of after the range. */
static gboolean
is_unheard_of (TlTableCursor *cursor, TlRange range)
{
  if (cursor->def == &tl_stats_table)
    return get_number (cursor, "events") == 0 && get_number (cursor, "cpu_ns") == 0;
  if (cursor->def != &tl_threads_table)
    return FALSE;

  const TlThreadInfo *thread = tl_catalog_get_thread (
      cursor->catalog, tl_table_def_locate (cursor->def, cursor->row).thread);

  if (thread->row == TL_ROW_NONE)
    return get_number (cursor, "cpu_ns") == 0;
  return tl_history_get_extent (cursor->catalog->history, thread->row).begin >= range.end;
}

/* @arguments are a table's name, and then its arguments. It is asked about @asked. */
static char *
list_table (TlModel *model, const char *const *arguments, TlRange asked, TlRange range)
{
  g_autoptr (GPtrArray) lines = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GError) error = NULL;
  g_autoptr (TlTableCursor) cursor =
      tl_table_cursor_new (tl_table_def_find (*arguments), arguments + 1, &error);

  g_assert_no_error (error);
  tl_table_cursor_open (cursor, model, asked, NULL, &error);
  while (error == NULL && tl_table_cursor_next (cursor, &error))
    {
      if (is_unheard_of (cursor, range))
        continue;

      GString *line = g_string_new (*arguments);

      for (guint i = 0; i < cursor->columns->len; i++)
        {
          const TlTableColumn *column = tl_table_cursor_get_column (cursor, i);
          const TlDatum *cell = &cursor->cells[i];

          /* Of equally long cases, any can count as the longest. */
          if (column->key == NULL || !cell->is_known || g_str_equal (column->key, "max_start_ns") ||
              (g_str_equal (column->key, "death_ns") && cell->number >= range.end))
            continue;
          if (tl_column_type_is_text (column->type))
            g_string_append_printf (line, " %s=%s", column->key, cell->text);
          else
            g_string_append_printf (line, " %s=%" G_GINT64_FORMAT, column->key, cell->number);
        }
      g_ptr_array_add (lines, g_string_free (g_string_append_c (line, '\n'), FALSE));
    }
  g_assert_no_error (error);
  return tl_test_join_sorted (lines);
}

/* @part is asked about @asked, which for it must mean the same as @range. */
static void
assert_same_answers (TlModel *whole, TlModel *part, TlRange range, TlRange asked)
{
  static const char *const questions[][4] = {
    { "threads" },
    { "stats", "by", "cpu,process,submode" },
    { "stats", "by", "event" },
    { "stats", "by", "function" },
    { "latency", "kind", "syscall" },
    { "latency", "kind", "sched" },
    { "latency", "kind", "irq" },
    { "report" },
  };
  g_autofree char *intervals = list_intervals (part, range);
  g_autofree char *expected_intervals = list_intervals (whole, range);

  tl_test_assert_same_lines (intervals, expected_intervals);

  for (guint i = 0; i < G_N_ELEMENTS (questions); i++)
    {
      g_autofree char *answer = list_table (part, questions[i], asked, range);
      g_autofree char *expected = list_table (whole, questions[i], range, range);

      tl_test_assert_same_lines (answer, expected);
    }
}

static TlModel *
load (const char *const *paths)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (TlTraceset) traceset = tl_open_traceset (paths, NULL, NULL, &error);

  g_assert_no_error (error);

  TlModel *model = tl_model_new (traceset, TL_MODEL_NO_CACHE);

  tl_model_set_segment_length (model, TL_TEST_SHORT_SEGMENTS);
  g_assert_true (tl_model_load (model, NULL, NULL));
  return model;
}

/* Returns: (nullable): NULL if nothing happens in @range. */
static TlModel *
cut (TlModel *whole, TlRange range, gboolean as_file)
{
  static guint n_cuts;
  g_autofree char *name = g_strdup_printf ("part-%u%s", n_cuts++, as_file ? ".tracelight" : "");
  g_autofree char *path = tl_test_scratch_path (name);
  g_autoptr (GError) error = NULL;

  g_test_message ("%s: --begin %" G_GINT64_FORMAT " --end %" G_GINT64_FORMAT, name, range.begin,
                  range.end);
  if (as_file ? tl_export_share (whole, range, NULL, path, NULL, &error)
              : tl_export_ctf (whole, range, path, NULL, &error))
    return load ((const char *[]){ path, NULL });

  g_assert_nonnull (strstr (error->message, "no event in that range"));
  return NULL;
}

/* Ranges of every length, down to a few events. */
static TlRange
pick_range (GRand *random, TlRange whole)
{
  TlTime length = MAX (tl_range_length (whole) >> g_rand_int_range (random, 1, 9), 1);
  TlTime begin =
      whole.begin + (TlTime) (g_rand_double (random) * (double) (tl_range_length (whole) - length));

  return (TlRange){ begin, begin + length };
}

static void
assert_parts_agree (TlModel *whole)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (g_test_thorough () ? g_test_rand_int () : 1);

  for (guint i = 0; i < N_RANGES; i++)
    {
      TlRange range = pick_range (random, tl_model_get_range (whole));
      g_autoptr (TlModel) part = cut (whole, range, i % 2 == 0);

      if (part == NULL)
        continue;

      g_assert_cmpint (tl_model_get_range (part).begin, ==, range.begin);
      g_assert_cmpint (tl_model_get_range (part).end, ==, range.end);
      assert_same_answers (whole, part, range, TL_RANGE_ALL);

      /* A selection in the part, and a part of the part. */
      TlRange inner = pick_range (random, range);
      g_autoptr (TlModel) piece = cut (part, inner, i % 2 == 1);

      assert_same_answers (whole, part, inner, inner);
      if (piece != NULL)
        assert_same_answers (whole, piece, inner, TL_RANGE_ALL);
    }
}

static void
test_random_ranges (gconstpointer name)
{
  g_autoptr (TlModel) whole = tl_test_load_trace (name, TL_TEST_SHORT_SEGMENTS);

  if (whole != NULL)
    assert_parts_agree (whole);
}

static void
test_chrome_json (void)
{
  g_autofree char *path = tl_test_write_scratch (
      "trace.json",
      "[{\"ph\":\"M\",\"pid\":1,\"tid\":2,\"name\":\"thread_name\",\"args\":{\"name\":\"a\\tb\"}},"
      "{\"ph\":\"X\",\"pid\":1,\"tid\":2,\"ts\":0,\"dur\":100,\"name\":\"outer=1 %\"},"
      "{\"ph\":\"C\",\"pid\":3,\"tid\":3,\"ts\":5,\"name\":\"heap\",\"args\":{\"value\":2.5}},"
      "{\"ph\":\"b\",\"pid\":1,\"tid\":2,\"ts\":8,\"name\":\"job\",\"cat\":\"c\",\"id\":7},"
      "{\"ph\":\"X\",\"pid\":1,\"tid\":2,\"ts\":40,\"dur\":10,\"name\":\"inner\"},"
      "{\"ph\":\"e\",\"pid\":1,\"tid\":2,\"ts\":55,\"name\":\"job\",\"cat\":\"c\",\"id\":7}]",
      -1);
  g_autoptr (TlModel) whole = load ((const char *[]){ path, NULL });
  TlRange range = { 30 * TL_MICROSECOND, 60 * TL_MICROSECOND };
  g_autoptr (TlModel) part = cut (whole, range, TRUE);
  g_autofree char *intervals = list_intervals (part, range);

  g_assert_nonnull (strstr (intervals, "30000-60000 outer=1 %"));
  g_assert_nonnull (strstr (intervals, "30000-60000 2.5"));
  assert_same_answers (whole, part, range, TL_RANGE_ALL);
}

/* Between two parts that are open together, nothing is known. */
static void
test_two_parts (void)
{
  g_autoptr (TlModel) whole = tl_test_load_trace ("sample", TL_TEST_ONE_SEGMENT);
  TlRange all = tl_model_get_range (whole);
  TlTime fifth = tl_range_length (all) / 5;
  TlRange first = { all.begin + fifth, all.begin + 2 * fifth };
  TlRange second = { all.begin + 3 * fifth, all.begin + 4 * fifth };
  g_autofree char *first_path = tl_test_scratch_path ("first");
  g_autofree char *second_path = tl_test_scratch_path ("second");

  g_assert_true (tl_export_ctf (whole, first, first_path, NULL, NULL));
  g_assert_true (tl_export_ctf (whole, second, second_path, NULL, NULL));

  g_autoptr (TlModel) both = load ((const char *[]){ first_path, second_path, NULL });
  g_autofree char *between = list_intervals (both, (TlRange){ first.end, second.begin });

  g_assert_nonnull (strstr (between, " unknown "));
  g_assert_null (strstr (between, " blocked "));
  g_assert_null (strstr (between, " idle "));
  g_assert_null (strstr (between, "call of "));

  for (guint i = 0; i < 2; i++)
    {
      TlRange range = i == 0 ? first : second;
      g_autofree char *report = list_table (both, (const char *[]){ "report", NULL }, range, range);
      g_autofree char *expected =
          list_table (whole, (const char *[]){ "report", NULL }, range, range);

      tl_test_assert_same_lines (report, expected);
    }
}

int
main (int argc, char **argv)
{
  static const char *const names[] = {
    "sample",
    "oddities",
    "lost-events",
    "snapshots",
    "same-vtid",
    "ftrace/trace.dat.xz",
    "futexes.txt.xz",
    "armhf.dat",
    "uftrace/threads/data",
    "uftrace/fork/data",
    "uftrace/fork-exec/data",
    "uftrace/kernel/data",
    "uftrace/longjmp/data",
    "uftrace/dlopen/data",
    "known/realtime",
    "public/glxgears-cyg-profile-fast",
    "public/hello-lost",
    "public/cat-kern-ust",
    "public/perf-taskset2",
    "public/wget",
    "recorded/oddities-ctf2",
  };

  tl_test_init (&argc, &argv);
  for (guint i = 0; i < G_N_ELEMENTS (names); i++)
    {
      g_autofree char *path = g_strconcat ("/excerpts/random-ranges/", names[i], NULL);

      g_test_add_data_func (path, names[i], test_random_ranges);
    }
  g_test_add_func ("/excerpts/chrome-json", test_chrome_json);
  g_test_add_func ("/excerpts/two-parts", test_two_parts);
  return g_test_run ();
}
