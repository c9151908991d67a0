/* No call is measured across a gap that could hide a part of it. */
#include "state/analyses/analyses.h"
#include "state/analyses/calls/calls.h"
#include "state/analyses/calls/profile/call-report.h"
#include "support/paths.h"
#include "support/script.h"

#define UST "trace ust\nenv domain=ust\n"
#define ENTRY " lttng_ust_cyg_profile_fast:func_entry context.vtid=7 addr="
#define EXIT " lttng_ust_cyg_profile_fast:func_exit context.vtid=7\n"
#define SWITCH(from, to) " sched_switch prev_tid=" #from " prev_state=0 next_tid=" #to "\n"

static TlModel *
load (const char *script)
{
  g_autoptr (TlTraceset) traceset = tl_test_script_open (script);
  TlModel *model = tl_model_new (traceset, TL_MODEL_NO_CACHE);

  g_assert_true (tl_model_load (model, NULL, NULL));
  return model;
}

/* @expected has each function with its calls, total, self time and CPU time. */
static void
assert_report (TlModel *model, TlRange range, const char *expected)
{
  static const TlMeasure measures[] = { TL_MEASURE_CALLS, TL_MEASURE_TOTAL, TL_MEASURE_SELF,
                                        TL_MEASURE_CPU };
  g_autoptr (TlCallProfile) profile =
      tl_call_profile_new (model, &(TlCallQuery){ range }, NULL, NULL);
  g_autoptr (TlCallTree) tree = tl_call_tree_new (profile, TL_GROUP_ALL);
  g_autoptr (GArray) rows = tl_call_report_new (tree, TL_CALL_ROOT);
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint i = 0; i < rows->len; i++)
    {
      const TlReportRow *row = &g_array_index (rows, TlReportRow, i);

      g_string_append_printf (text, "%s%s", i > 0 ? "; " : "", row->name);
      for (gsize j = 0; j < G_N_ELEMENTS (measures); j++)
        if (tl_call_stats_has_measure (&row->stats, measures[j]))
          g_string_append_printf (text, " %d",
                                  (int) tl_call_stats_measure (&row->stats, measures[j]));
        else
          g_string_append (text, " ?");
    }
  g_assert_cmpstr (text->str, ==, expected);
}

/* clang-format off */

/* Between 20 and 60 it may have left the call on CPU 1, and entered another. */
static void
test_another_cpu (void)
{
  g_autoptr (TlModel) model = load (UST "10 cpu0" ENTRY "1\n"
                                        "11 cpu0" ENTRY "2\n"
                                        "13 cpu0" EXIT
                                        "15 cpu0" ENTRY "2\n"
                                        "20 cpu1 lost until=60\n"
                                        "30 cpu0" EXIT
                                        "40 cpu0" ENTRY "2\n"
                                        "50 cpu0" EXIT
                                        "70 cpu0" ENTRY "2\n"
                                        "73 cpu0" EXIT
                                        "80 cpu0" EXIT);
  g_autoptr (GArray) interruptions = tl_calls_dup_interruptions (model);

  assert_report (model, TL_RANGE_ALL, "0x2 2 5 5 ?");
  assert_report (model, (TlRange){ 16, 75 }, "0x2 1 3 3 ?");
  assert_report (model, (TlRange){ 16, 19 }, "0x1 1 3 0 ?; 0x2 1 3 3 ?");
  g_assert_cmpuint (interruptions->len, ==, 2);
  g_assert_true (tl_interruptions_contain (interruptions, 0, 1, (TlRange){ 15, 20 }));
  g_assert_false (tl_interruptions_contain (interruptions, 0, 1, (TlRange){ 11, 13 }));
}

static void
test_kernel_shows_where (void)
{
  g_autoptr (TlModel) model = load ("5 cpu0" SWITCH (0, 7)
                                    "45 cpu0" SWITCH (7, 0)
                                    "46 cpu1" SWITCH (0, 7)
                                    "47 cpu1" SWITCH (7, 0)
                                    "48 cpu0" SWITCH (0, 7)
                                    "99 cpu0" SWITCH (7, 0)
                                    UST
                                    "15 cpu0" ENTRY "1\n"
                                    "20 cpu1 lost until=60\n"
                                    "30 cpu0" EXIT
                                    "40 cpu0" ENTRY "2\n"
                                    "50 cpu0" EXIT);

  assert_report (model, TL_RANGE_ALL, "0x1 1 15 15 15");
}

static void
test_another_trace (void)
{
  g_autoptr (TlModel) model = load (UST "15 cpu0" ENTRY "1\n"
                                        "30 cpu0" EXIT
                                        "trace other\nenv domain=ust\n"
                                        "20 cpu0 lost until=60\n");

  assert_report (model, TL_RANGE_ALL, "0x1 1 15 15 ?");
}

static void
test_gap_in_the_kernel_trace (void)
{
  g_autoptr (TlModel) model = load ("5 cpu0" SWITCH (0, 7)
                                    "20 cpu0 lost until=30\n"
                                    "35 cpu0" SWITCH (0, 7)
                                    "99 cpu0" SWITCH (7, 0)
                                    UST
                                    "10 cpu0" ENTRY "1\n"
                                    "40 cpu0" ENTRY "2\n"
                                    "50 cpu0" EXIT
                                    "60 cpu0" EXIT);

  assert_report (model, TL_RANGE_ALL, "0x1 1 50 40 ?; 0x2 1 10 10 10");
  assert_report (model, (TlRange){ 38, 70 }, "0x1 1 22 12 22; 0x2 1 10 10 10");
}

/* As in uftrace, where the switches have a file for each CPU. */
static void
test_gap_in_the_switches (void)
{
  g_autoptr (TlModel) model = load ("10 - function:entry name=a context.pid=1 context.tid=1\n"
                                    "15 cpu0 task:switch_out context.pid=1 context.tid=1\n"
                                    "20 cpu1 lost until=40\n"
                                    "30 cpu0 task:switch_in context.pid=1 context.tid=1\n"
                                    "50 - function:entry name=b context.pid=1 context.tid=1\n"
                                    "55 - function:exit context.pid=1 context.tid=1\n"
                                    "60 - function:exit context.pid=1 context.tid=1\n");

  assert_report (model, TL_RANGE_ALL, "a 1 50 ? ?; b 1 5 5 5");
}

static void
test_recursion (void)
{
  g_autoptr (TlModel) model = load (UST "10 cpu0" ENTRY "1\n"
                                        "11 cpu0" ENTRY "1\n"
                                        "15 cpu0" EXIT
                                        "20 cpu0 lost until=60\n"
                                        "70 cpu0" EXIT);

  assert_report (model, TL_RANGE_ALL, "0x1 1 4 4 ?");
}

/* Only the kernel trace tells these two threads apart. */
static void
test_namesakes_in_a_gap (void)
{
  g_autoptr (TlModel) model = load ("5 cpu0" SWITCH (0, 501)
                                    "15 cpu0" SWITCH (501, 601)
                                    "25 cpu0 lost until=50\n"
                                    "55 cpu0" SWITCH (0, 501)
                                    "99 cpu0" SWITCH (501, 0)
                                    UST
                                    "10 cpu0" ENTRY "1\n"
                                    "20 cpu0" ENTRY "2\n"
                                    "30 cpu0" EXIT
                                    "60 cpu0" ENTRY "3\n"
                                    "64 cpu0" EXIT
                                    "70 cpu0" EXIT);

  assert_report (model, TL_RANGE_ALL, "0x3 1 4 4 4");
}

/* clang-format on */

int
main (int argc, char **argv)
{
  tl_test_init (&argc, &argv);
  g_test_add_func ("/call-gaps/another-cpu", test_another_cpu);
  g_test_add_func ("/call-gaps/kernel-shows-where", test_kernel_shows_where);
  g_test_add_func ("/call-gaps/another-trace", test_another_trace);
  g_test_add_func ("/call-gaps/gap-in-the-kernel-trace", test_gap_in_the_kernel_trace);
  g_test_add_func ("/call-gaps/gap-in-the-switches", test_gap_in_the_switches);
  g_test_add_func ("/call-gaps/recursion", test_recursion);
  g_test_add_func ("/call-gaps/namesakes-in-a-gap", test_namesakes_in_a_gap);
  return g_test_run ();
}
