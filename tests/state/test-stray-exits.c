/* Exits without entries: what is kept, and what is said. */
#include "state/calls/calls.h"
#include "state/kernel/timelines.h"
#include "support/models.h"
#include "support/paths.h"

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
  g_autofree char *cause = g_strdup_printf ("some %s have an exit but no entry", subject);

  g_assert_cmpstr (warning->file, ==, tl_trace_get_path (tl_traceset_get_trace (traceset, 0)));
  g_assert_true (g_str_has_prefix (warning->cause, cause));
}

static void
test_kernel (gconstpointer data)
{
  const Story *story = data;
  g_autoptr (TlModel) model = tl_test_load_script (story->events);
  TlKernelTimelines *timelines = tl_model_get_analysis (model, TL_TYPE_KERNEL_TIMELINES);
  TlSummary summary;

  tl_history_summarize (tl_model_get_history (model),
                        tl_kernel_timelines_get_cpu (timelines, 0)->row, TL_RANGE_ALL, &summary);
  g_assert_cmpint (summary.time[story->status], ==, story->time);
  assert_warns (model, story->subject);
}

/* Each story has one whole call, from 10 to 30. */
static void
assert_calls (const char *events, const char *subject)
{
  g_autoptr (TlModel) model = tl_test_load_script (events);
  g_autoptr (GArray) stack =
      tl_calls_dup_stack (tl_model_get_analysis (model, TL_TYPE_CALLS), 0, 15);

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
  g_test_add_data_func ("/stray-exits/sample", "sample", test_ordinary);
  g_test_add_data_func ("/stray-exits/snapshots", "snapshots", test_ordinary);
  return g_test_run ();
}
