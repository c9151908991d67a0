/* A source of spans that is in no list is read on demand, once, and cached. */
#include "readers/open.h"
#include "state/analyses/analyses.h"
#include "state/analyses/latency/span-totals.h"
#include "state/analyses/spans/source.h"
#include "state/kernel/survey.h"
#include "support/models.h"
#include "support/paths.h"

static guint n_entries;
static GCancellable *to_cancel;

static TlHookResult
on_entry (const TlEvent *event, gpointer data)
{
  const TlSpanBinding *binding = data;
  TlRecordKey key = { tl_span_get_thread (binding, event) };
  g_autofree char *name = tl_bound_rule_dup_wildcard (&binding->bound);

  tl_span_take (binding, tl_span_find (binding, key));

  TlOpenSpan *open = tl_span_begin (binding, event, key, key.high);

  open->span.type = tl_string_table_intern (binding->strings, name, -1);
  n_entries++;
  g_cancellable_cancel (to_cancel);
  return TL_HOOK_CONTINUE;
}

static TlHookResult
on_return (const TlEvent *event, gpointer binding)
{
  TlThreadId thread = tl_span_get_thread (binding, event);
  TlSpan span = tl_span_take (binding, tl_span_find (binding, (TlRecordKey){ thread }));

  tl_span_obtain_track (binding, 0, thread, &span.track);
  tl_span_end (binding, event, span);
  return TL_HOOK_CONTINUE;
}

static const TlRule rules[] = {
  { "syscall_entry_*", on_entry },
  { "syscall_exit_*", on_return, .is_essential = TRUE },
  { NULL },
};

static const TlSpanSource source = { "calls", .rules = rules };

static gpointer
list_totals (gpointer model)
{
  g_autoptr (GArray) totals = tl_span_totals_list (model, &source, TL_RANGE_ALL, NULL, NULL);
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < totals->len; i++)
    {
      const TlSpanTotals *row = &g_array_index (totals, TlSpanTotals, i);

      g_string_append_printf (text, "%s %d in %" G_GINT64_FORMAT "; ",
                              tl_string_table_get (tl_model_get_strings (model), row->name),
                              (int) row->count, row->timed.total);
    }
  return g_string_free (text, FALSE);
}

static TlModel *
open_sample (void)
{
  g_autofree char *path = tl_test_sample_path ();
  g_autoptr (TlTraceset) traceset =
      tl_open_traceset ((const char *[]){ path, NULL }, NULL, NULL, NULL);

  return tl_model_new (traceset, TL_MODEL_DEFAULT);
}

static void
test_cached (void)
{
  g_autoptr (TlModel) first = open_sample ();
  g_autofree char *before_loading = list_totals (first);

  n_entries = 0;
  g_assert_true (tl_model_load (first, NULL, NULL));
  g_assert_true (tl_spans_exist (first, &source));
  g_assert_cmpuint (n_entries, ==, 0);

  g_autofree char *read = list_totals (first);
  guint n_read = n_entries;
  g_autoptr (TlModel) second = open_sample ();

  /* The survey is in the cache too. */
  g_assert_nonnull (tl_survey_peek (tl_traceset_get_trace (tl_model_get_traceset (second), 0)));

  g_autofree char *cached = list_totals (second);

  g_assert_cmpstr (before_loading, ==, "");
  g_assert_nonnull (strstr (read, "futex "));
  g_assert_cmpstr (cached, ==, read);
  g_assert_cmpuint (n_entries, ==, n_read);
}

/* One call stays open throughout, on another CPU. */
static TlModel *
load_many_calls (void)
{
  g_autoptr (GString) script =
      g_string_new ("0 cpu0 sched_switch prev_tid=0 prev_state=0 next_tid=7\n"
                    "0 cpu1 sched_switch prev_tid=0 prev_state=0 next_tid=8\n"
                    "1 cpu1 syscall_entry_poll\n");

  for (int i = 1; i <= 10000; i++)
    g_string_append_printf (script, "%d0 cpu0 syscall_entry_read\n%d2 cpu0 syscall_exit_read\n", i,
                            i);
  g_string_append (script, "200001 cpu1 syscall_exit_poll\n");
  n_entries = 0;
  return tl_test_load_script (script->str);
}

#define MANY_CALLS "poll 1 in 200000; read 10000 in 20000; "

static void
test_resumes_after_cancel (void)
{
  g_autoptr (TlModel) model = load_many_calls ();
  g_autoptr (GError) error = NULL;

  to_cancel = g_cancellable_new ();
  g_assert_null (tl_span_totals_list (model, &source, TL_RANGE_ALL, to_cancel, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
  g_assert_cmpuint (n_entries, <, 10001);
  g_clear_object (&to_cancel);

  g_autofree char *totals = list_totals (model);

  g_assert_cmpstr (totals, ==, MANY_CALLS);
  g_assert_cmpuint (n_entries, ==, 10001);
}

static void
test_two_queries_read_once (void)
{
  g_autoptr (TlModel) model = load_many_calls ();
  GThread *thread = g_thread_new ("query", list_totals, model);
  g_autofree char *here = list_totals (model);
  g_autofree char *there = g_thread_join (thread);

  g_assert_cmpstr (here, ==, MANY_CALLS);
  g_assert_cmpstr (there, ==, MANY_CALLS);
  g_assert_cmpuint (n_entries, ==, 10001);
}

int
main (int argc, char **argv)
{
  tl_test_init (&argc, &argv);
  g_test_add_func ("/spans/cached", test_cached);
  g_test_add_func ("/spans/resumes-after-cancel", test_resumes_after_cancel);
  g_test_add_func ("/spans/two-queries-read-once", test_two_queries_read_once);
  return g_test_run ();
}
