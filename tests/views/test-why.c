/* A newcomer's way from the sample's findings to the cause of its stall. */
#include "support/catalog.h"
#include "support/tables.h"
#include "views/kernel/styles.h"
#include "views/timeline-ui.h"
#include "views/why/finding-link.h"
#include "views/why/path-rows.h"

#define DURING_THE_STALL 1798199011580000000
#define TIME_COLUMN 1

static TlThreadId
find_thread (TlDocument *document, gint32 tid)
{
  return tl_test_find_thread (tl_test_get_catalog (tl_document_get_model (document)), 0, tid, 0);
}

static void
test_finding_leads_to_its_cause (void)
{
  TlWindow *window = tl_ui_open_sample ();

  tl_ui_click ("Why?");

  GtkWidget *findings = tl_ui_find ("List of findings");

  TL_UI_WAIT (tl_ui_shows (findings, "in flush_journal, asleep on a timer for 24.5 ms"));
  tl_ui_show_view (window, "findings");
  tl_ui_key ("<Control>c");

  g_autofree char *copied = tl_ui_read_clipboard ();

  g_assert_true (g_str_has_prefix (copied, "3 threads waited 208 ms"));

  tl_ui_click_at (findings, 200, 12, GDK_BUTTON_PRIMARY);

  GtkWidget *summary = tl_ui_find ("Summary of the path");

  TL_UI_WAIT (tl_ui_shows (summary, "worker-2 (169)"));
  TL_UI_WAIT (tl_ui_shows (summary, "Asleep on a timer"));
  TL_UI_WAIT (tl_ui_shows (summary, "24.5 ms"));
  TL_UI_WAIT (tl_ui_shows (window, "3 threads waited 208 ms"));
}

static void
test_finding_about_a_cpu (void)
{
  TlWindow *window = tl_ui_open_sample ();
  TlDocument *document = tl_ui_wait_for_document (window);
  TlFinding late = { .rule = "scheduling_latency",
                     .sentence = "",
                     .thread = find_thread (document, 45),
                     .range = { 1798199010630933215, 1798199010649601935 } };
  TlFinding softirq = { .rule = "long_handler",
                        .sentence = "",
                        .range = { 1798199012011563675, 1798199012025798415 } };

  tl_ui_click ("Critical Path");
  tl_finding_reveal (&late, document);
  TL_UI_WAIT (tl_ui_shows (tl_ui_find ("Summary of the path"), "kcompactd0 (45)"));

  tl_finding_reveal (&softirq, document);
  TL_UI_WAIT (tl_ui_shows (window, "A CPU has no critical path"));
}

static void
test_system_call_keeps_its_colour (void)
{
  TlPathSegment in_call = { .cause = TL_PATH_RUNNING, .syscall = 1 };
  TlPathSegment outside = { .cause = TL_PATH_RUNNING };
  TlPathSegment asleep = { .cause = TL_PATH_DISK, .syscall = 1 };

  g_assert_cmphex (tl_path_segment_get_look (&in_call)->light, ==,
                   tl_thread_style.states[TL_THREAD_SYSCALL].light);
  g_assert_cmphex (tl_path_segment_get_look (&outside)->light, ==,
                   tl_thread_style.states[TL_THREAD_USER].light);
  g_assert_true (tl_path_segment_get_look (&asleep) == &tl_path_style.states[TL_PATH_DISK]);
}

static void
test_wait_is_told_and_followed (void)
{
  TlWindow *window = tl_ui_open_sample ();
  TlDocument *document = tl_ui_wait_for_document (window);
  TlTarget wait = { "control-flow",
                    find_thread (document, 167),
                    TL_CPU_ID_NONE,
                    { DURING_THE_STALL, DURING_THE_STALL } };

  tl_document_reveal (document, &wait);
  tl_ui_show_view (window, "control-flow");

  tl_ui_key ("k");
  g_assert_cmpuint (tl_document_get_thread (document), ==, find_thread (document, 169));
  g_assert_cmpint (tl_axis_get_t1 (tl_document_get_axis (document)), ==, 1798199011606056024);

  tl_ui_key ("j");
  g_assert_cmpuint (tl_document_get_thread (document), ==, wait.thread);
  TL_UI_WAIT (tl_ui_shows (NULL, "worker-0 slept for 47.5 ms in futex; worker-2 woke it; it then "
                                 "waited 464 µs for CPU 2, which was idle."));

  tl_ui_key ("y");
  TL_UI_WAIT (tl_ui_shows (tl_ui_find ("Summary of the path"), "worker-2 (169)"));
  g_assert_cmpint (tl_axis_get_t1 (tl_document_get_axis (document)), ==, 1798199011558552475);
  g_assert_cmpint (tl_axis_get_t2 (tl_document_get_axis (document)), ==, 1798199011606548105);
}

static TlTime
add_up_path (void)
{
  const TlTableRow *threads =
      tl_ui_find_row (tl_ui_find_table ("Summary of the path"), "By thread");
  TlTime sum = 0;

  for (guint i = 0; i < tl_table_row_count_children (threads); i++)
    sum += ((const TlTableRow *) threads->children->pdata[i])->cells[TIME_COLUMN].number;
  return sum;
}

static void
ask_why (const TlTimelineUi *ui, const char *view, TlTime t1, TlTime t2)
{
  tl_ui_show_view (ui->window, view);
  tl_axis_show_all (ui->axis);
  tl_axis_select (ui->axis, t1, t2);
  tl_ui_key ("y");
  tl_ui_settle ();
}

/* Before the worker's birth, the path used to follow its ancestors. */
static void
test_path_is_within_the_life (void)
{
  TlTimelineUi ui = tl_timeline_ui_show (tl_ui_open_sample (), "control-flow");
  TlThreadId id = find_thread (ui.document, 167);
  const TlThreadInfo *thread =
      tl_catalog_get_thread (tl_test_get_catalog (tl_document_get_model (ui.document)), id);
  TlTime birth = thread->identity.birth;

  tl_document_select_thread (ui.document, id);
  ask_why (&ui, "control-flow", TL_TIME_NONE, TL_TIME_NONE);
  g_assert_cmpint (add_up_path (), ==, thread->death - birth);
  g_assert_cmpint (tl_axis_get_t1 (ui.axis), ==, birth);
  g_assert_cmpint (tl_axis_get_t2 (ui.axis), ==, thread->death);

  ask_why (&ui, "control-flow", birth - TL_SECOND, birth + TL_MILLISECOND);
  g_assert_cmpint (add_up_path (), ==, TL_MILLISECOND);
  TL_UI_WAIT (tl_ui_shows (ui.window, "worker-0 (167) lives for only 1.00 ms"));

  /* The view's own command. */
  ask_why (&ui, "critical-path", birth - TL_SECOND, birth + 2 * TL_MILLISECOND);
  g_assert_cmpint (add_up_path (), ==, 2 * TL_MILLISECOND);

  ask_why (&ui, "control-flow", birth - TL_SECOND, birth);
  TL_UI_WAIT (tl_ui_shows (ui.window, "worker-0 (167) lives outside this range"));
}

static void
test_call_is_explained (void)
{
  TlTimelineUi ui = tl_timeline_ui_show (tl_ui_open_sample (), "flame-chart");
  TlInterval call;

  tl_timeline_ui_search (&ui, "167");

  int index = tl_timeline_ui_find (&ui, "Depth 1");
  TlRow row = tl_timeline_ui_get (&ui, index);

  g_assert_true (tl_row_find (&row, DURING_THE_STALL, &call));
  tl_ui_click_at (ui.widget, tl_timeline_ui_get_x (&ui, DURING_THE_STALL),
                  tl_timeline_ui_get_y (&ui, index), GDK_BUTTON_PRIMARY);
  tl_ui_key ("y");
  TL_UI_WAIT (tl_ui_shows (tl_ui_find ("Summary of the path"), "worker-2 (169)"));
  g_assert_cmpint (tl_axis_get_t1 (ui.axis), ==, call.range.begin);
  g_assert_cmpint (add_up_path (), ==, tl_range_length (call.range));

  ask_why (&ui, "flame-chart", DURING_THE_STALL, DURING_THE_STALL + TL_MILLISECOND);
  g_assert_cmpint (add_up_path (), ==, TL_MILLISECOND);
}

static void
test_call_without_a_kernel_trace (void)
{
  g_autofree char *path = tl_test_fixture_path ("uftrace/diff-new/data");
  TlTimelineUi ui = tl_timeline_ui_show (tl_ui_open (path), "flame-chart");

  tl_ui_key ("Down y");
  TL_UI_WAIT (tl_ui_shows (ui.window, "Why? needs a thread that a kernel trace shows too"));
}

int
main (int argc, char **argv)
{
  tl_ui_init (&argc, &argv);
  tl_ui_add ("/why/finding-leads-to-its-cause", test_finding_leads_to_its_cause);
  tl_ui_add ("/why/finding-about-a-cpu", test_finding_about_a_cpu);
  tl_ui_add ("/why/system-call-keeps-its-colour", test_system_call_keeps_its_colour);
  tl_ui_add ("/why/wait-is-told-and-followed", test_wait_is_told_and_followed);
  tl_ui_add ("/why/path-is-within-the-life", test_path_is_within_the_life);
  tl_ui_add ("/why/call-is-explained", test_call_is_explained);
  tl_ui_add ("/why/call-without-a-kernel-trace", test_call_without_a_kernel_trace);
  return tl_ui_run ();
}
