/* Exits without entries: what is kept, and what is said. */
#include "core/trace/function-events.h"
#include "state/analyses/analyses.h"
#include "state/analyses/calls/calls.h"
#include "state/model/replay.h"
#include "support/catalog.h"
#include "support/ctf-writer.h"
#include "support/listing.h"
#include "support/models.h"
#include "support/paths.h"
#include "support/reading.h"

#define SWITCH "10 cpu0 sched_switch prev_tid=0 prev_state=0 next_tid=7\n"
#define CALL(time, what, name) time " - function:" what " name=" name " context.tid=1\n"
#define LAST "99 cpu0 the_end\n"

typedef struct
{
  const char *name;
  const char *events;
  const char *subject; /* Of the warning, if there is one. */
  TlCpuStatus status;  /* What the CPU does... */
  TlTime time;         /* ...and for how long. */
} Story;

static const Story stories[] = {
  { "system-call",
    SWITCH "20 cpu0 syscall_exit_poll\n30 cpu0 syscall_exit_read\n35 cpu0 syscall_exit_read\n"
           "40 cpu0 syscall_entry_read\n45 cpu0 syscall_exit_read\n" LAST,
    "system calls", TL_CPU_SYSCALL, 5 },
  { "handler",
    SWITCH "20 cpu0 irq_handler_exit irq=3\n"
           "30 cpu0 irq_handler_entry irq=3\n34 cpu0 irq_handler_exit irq=3\n" LAST,
    "interrupt handlers", TL_CPU_IRQ, 4 },
  { "begins-within",
    "2 cpu0 irq_handler_exit irq=3\n4 cpu0 syscall_exit_read\n"
    "10 cpu0 sched_switch prev_tid=8 prev_state=1 next_tid=7\n20 cpu0 syscall_exit_poll\n" LAST,
    NULL, TL_CPU_USER, 6 + 79 },
  { "after-a-loss",
    SWITCH "20 cpu0 syscall_exit_poll\n30 cpu0 lost until=40 events=2\n"
           "41 cpu0 irq_handler_exit irq=3\n"
           "50 cpu0 sched_switch prev_tid=8 prev_state=1 next_tid=7\n"
           "60 cpu0 syscall_exit_read\n" LAST,
    NULL, TL_CPU_USER, 10 + 39 },
};

static void
assert_warns (TlModel *model, const char *subject)
{
  TlTraceset *traceset = tl_model_get_traceset (model);
  g_autoptr (GPtrArray) warnings = tl_traceset_list_warnings (traceset);

  g_assert_cmpuint (warnings->len, ==, subject != NULL);
  if (subject == NULL)
    return;

  const TlWarning *warning = warnings->pdata[0];
  g_autofree char *cause =
      g_strdup_printf ("from here on, some %s in * have an exit but no entry*", subject);

  g_assert_cmpstr (warning->file, ==, tl_trace_get_path (tl_traceset_get_trace (traceset, 0)));
  g_assert_true (g_pattern_match_simple (cause, warning->cause));
}

static void
test_kernel (gconstpointer data)
{
  const Story *story = data;
  g_autoptr (TlModel) model = tl_test_load_script (story->events);
  TlCatalog *catalog = tl_test_get_catalog (model);
  TlSummary summary;

  tl_history_summarize (tl_model_get_history (model), tl_catalog_get_cpu (catalog, 0)->row,
                        TL_RANGE_ALL, &summary);
  g_assert_cmpint (summary.time[story->status], ==, story->time);
  assert_warns (model, story->subject);
}

/* Each story has one whole call, from 10 to 30. */
static void
assert_calls (const char *events, const char *subject)
{
  g_autoptr (TlModel) model = tl_test_load_script (events);
  g_autoptr (GArray) stack = tl_calls_dup_stack (model, 0, 15);

  g_assert_cmpuint (stack->len, ==, 1);
  g_assert_cmpint (g_array_index (stack, TlInterval, 0).range.end, ==, 30);
  assert_warns (model, subject);
}

static void
test_functions (void)
{
  assert_calls (CALL ("10", "entry", "a") CALL ("20", "exit", "b") CALL ("30", "exit", "a"),
                "function calls");
  assert_calls (CALL ("10", "entry", "a") CALL ("30", "exit", "a") CALL ("40", "exit", "main"),
                NULL);
}

static TlModel *
load (const char *path)
{
  g_autoptr (TlTraceset) traceset = tl_test_open_with (path, NULL);
  TlModel *model = tl_model_new (traceset, TL_MODEL_DEFAULT);

  tl_model_set_segment_length (model, 1);
  g_assert_true (tl_model_load (model, NULL, NULL));
  return model;
}

static void
assert_place (TlModel *model, const char *file, gint64 offset)
{
  g_autoptr (GPtrArray) warnings = tl_traceset_list_warnings (tl_model_get_traceset (model));

  g_assert_cmpuint (warnings->len, ==, 1);

  const TlWarning *warning = warnings->pdata[0];

  g_assert_cmpstr (warning->file, ==, file);
  g_assert_cmpint (warning->offset, ==, offset);
}

static void
test_place_in_ctf (void)
{
  g_autofree char *metadata = tl_test_write_scratch (
      "metadata",
      "typealias integer { size = 8; } := u8; trace { byte_order = le; };"
      "stream { event.header := struct { u8 id; }; event.context := struct { u8 vpid, vtid; }; };"
      "event { name = \"lttng_ust_cyg_profile:func_entry\"; id = 0; fields := struct { u8 addr; }; "
      "};"
      "event { name = \"lttng_ust_cyg_profile:func_exit\"; id = 1; fields := struct { u8 addr; }; "
      "};",
      -1);
  g_autoptr (GByteArray) bytes = tl_test_parse_bytes ("00 0707 0a  01 0707 0b  01 0707 0c");
  g_autofree char *stream = tl_test_write_scratch ("stream", (char *) bytes->data, bytes->len);
  g_autoptr (TlModel) model = load (metadata);

  assert_place (model, stream, 5);
}

static void
test_place_in_ftrace (void)
{
  const char *text = "a-0 [000] 1.0: sched_switch: a:0 [120] R ==> b:7 [120]\n"
                     "b-7 [000] 2.0: irq_handler_exit: irq=1\n"
                     "b-7 [000] 3.0: softirq_raise: vec=1\n"
                     "b-7 [000] 4.0: irq_handler_exit: irq=2\n";
  gint64 first = strstr (text, "b-7") - text;
  g_autofree char *path = tl_test_write_scratch ("trace.txt", text, -1);
  g_autoptr (TlModel) model = load (path);
  g_autoptr (TlModel) cached = load (path);
  g_autoptr (TlReplay) replay = tl_replay_new (cached);

  assert_place (model, path, first);

  g_assert_true (tl_model_is_from_cache (cached));
  tl_replay_seek_time (replay, 4 * TL_SECOND);
  tl_traceset_context_middle (replay->context, TL_LIMIT_NONE);
  assert_place (cached, path, first);
}

/* A record of uftrace begins with its time. */
static void
check_place_of_call (const TlEvent *event, gpointer n_checked)
{
  if (event->klass == NULL || !g_str_equal (event->klass->name, TL_EVENT_FUNCTION_EXIT))
    return;

  const char *file;
  gint64 offset = tl_event_locate (event, &file);
  g_autofree char *bytes = NULL;
  gsize size;
  guint64 time = GUINT64_TO_LE (event->time);

  g_assert_true (g_file_get_contents (file, &bytes, &size, NULL));
  g_assert_cmpuint (offset + sizeof time, <=, size);
  g_assert_cmpmem (bytes + offset, sizeof time, &time, sizeof time);
  ++*(guint *) n_checked;
}

static void
test_place_in_uftrace (void)
{
  g_autofree char *path = tl_test_fixture_path ("uftrace/fork-exec/data");
  g_autoptr (TlTraceset) traceset = tl_test_open_with (path, NULL);
  guint n_checked = 0;

  tl_test_read_all (traceset, check_place_of_call, &n_checked);
  g_assert_cmpuint (n_checked, >, 0);
}

static void
test_ordinary (gconstpointer name)
{
  g_autoptr (TlModel) model = tl_test_load_trace (name, TL_TEST_ONE_SEGMENT);

  assert_warns (model, NULL);
}

int
main (int argc, char **argv)
{
  tl_test_init (&argc, &argv);
  for (guint i = 0; i < G_N_ELEMENTS (stories); i++)
    {
      g_autofree char *path = g_strconcat ("/stray-exits/", stories[i].name, NULL);

      g_test_add_data_func (path, &stories[i], test_kernel);
    }
  g_test_add_func ("/stray-exits/functions", test_functions);
  g_test_add_func ("/stray-exits/place/ctf", test_place_in_ctf);
  g_test_add_func ("/stray-exits/place/ftrace", test_place_in_ftrace);
  g_test_add_func ("/stray-exits/place/uftrace", test_place_in_uftrace);
  g_test_add_data_func ("/stray-exits/sample", "sample", test_ordinary);
  g_test_add_data_func ("/stray-exits/snapshots", "snapshots", test_ordinary);
  return g_test_run ();
}
