/* The window never takes one thread for another with its TID, on another host or at another time.
 */
#include "state/analyses/events/counters.h"
#include "support/tables.h"
#include "switches.h"
#include "views/timeline-ui.h"

#define CPU_TIME_COLUMN 3

/* The sample has a thread 167 too. */
#define OTHER_CALL                                                                                 \
  "[{\"ph\":\"X\",\"name\":\"elsewhere\",\"ts\":1798199009470000,\"dur\":9,\"pid\":162,\"tid\":"   \
  "167}]"

static TlWindow *
open_two_hosts (void)
{
  return open_texts (TURN ("0", "job", "7", "1.000000", "3.000000", "S"),
                     TURN ("0", "job", "7", "1.000000", "3.000000", "S"));
}

/* Returns: the filter that results from the event at @time. */
static const char *
keep_only_thread_at (TlWindow *window, TlTime time)
{
  TlView *events = tl_ui_show_view (window, "events");

  tl_axis_select (tl_view_get_axis (events), time, time);
  tl_ui_settle ();
  g_action_group_activate_action (gtk_widget_get_action_group (GTK_WIDGET (events), "view"),
                                  "only-thread", NULL);
  tl_ui_settle ();
  return tl_document_get_filter (tl_view_get_document (events));
}

static void
test_hosts_are_named (void)
{
  TlWindow *window = open_two_hosts ();

  tl_ui_show_view (window, "cpu-usage");
  g_assert_nonnull (tl_ui_find_row (tl_ui_find_table ("Busiest processes"), "job on a"));
  tl_ui_click_row (tl_ui_find_table ("Busiest threads"), "job on b");

  tl_ui_show_view (window, "critical-path");
  TL_UI_WAIT (tl_ui_shows (tl_ui_find ("Summary of the path"), "job (7) on b"));

  tl_ui_show_view (window, "control-flow");
  tl_ui_key ("c");
  tl_ui_find ("Host");
}

static void
test_host_dims_timelines (void)
{
  TlTimelineUi ui = tl_timeline_ui_show (open_two_hosts (), "control-flow");
  int x = tl_timeline_ui_get_x (&ui, 2500 * TL_MILLISECOND);
  int on_a = tl_timeline_ui_get_y (&ui, tl_timeline_ui_find (&ui, "a") + 1) + 5;
  int on_b = tl_timeline_ui_get_y (&ui, tl_timeline_ui_find (&ui, "b") + 1) + 5;
  TlColour lit = tl_timeline_ui_get_colour (&ui, x, on_b);

  tl_document_set_filter (ui.document, "host == b");
  tl_ui_settle ();
  g_assert_cmphex (tl_timeline_ui_get_colour (&ui, x, on_b), ==, lit);
  g_assert_cmphex (tl_timeline_ui_get_colour (&ui, x, on_a), !=, lit);
}

static void
test_events_of_one_host (void)
{
  TlWindow *window = open_texts (TURN ("0", "job", "7", "1.000000", "3.000000", "S"),
                                 TURN ("0", "job", "7", "2.000000", "4.000000", "S"));

  tl_document_set_filter (tl_window_get_document (window), "switch or waking");
  g_assert_cmpstr (keep_only_thread_at (window, 4 * TL_SECOND), ==,
                   "(switch or waking) && tid == 7 && host == \"b\"");
}

static void
test_reused_tid (void)
{
  TlWindow *window = open_texts (TURN ("0", "first", "7", "1.000000", "2.000000", "X")
                                     TURN ("0", "second", "7", "3.000000", "5.000000", "S"),
                                 NULL);

  tl_ui_show_view (window, "cpu-usage");

  TlTable *processes = tl_ui_find_table ("Busiest processes");

  g_assert_cmpint (tl_ui_get_number (processes, "first", CPU_TIME_COLUMN), ==, TL_SECOND);
  g_assert_cmpint (tl_ui_get_number (processes, "second", CPU_TIME_COLUMN), ==, 2 * TL_SECOND);
  g_assert_cmpstr (keep_only_thread_at (window, 5 * TL_SECOND), ==,
                   "tid == 7 && time > 2000000000");
}

static void
test_counters_of_two_hosts (void)
{
  TlWindow *window = open_texts (TURN ("0", "job", "7", "1.000000", "4.000000", "S"),
                                 TURN ("0", "job", "8", "2.000000", "4.000000", "S"));
  g_autofree char *plot =
      tl_plot_to_string (&(TlPlot){ "sched_switch", "fields.next_pid", TL_SPLIT_BY_CPU });

  tl_document_set_state (tl_window_get_document (window), "counters.plots",
                         (const char *[]){ plot, NULL });

  TlTimelineUi ui = tl_timeline_ui_show (window, "counters");
  TlRow on_a = tl_timeline_ui_get (&ui, 0);
  TlInterval value;

  g_assert_cmpint (tl_timeline_ui_count (&ui), ==, 2);
  g_assert_cmpstr (on_a.name, ==, "a: sched_switch: next_pid (cpu 0)");
  g_assert_true (tl_row_find (&on_a, 3 * TL_SECOND, &value));
  g_assert_cmpfloat (value.payload.number, ==, 7);
}

static void
test_counter_of_no_host (void)
{
  TlWindow *window = open_texts (TURN ("0", "job", "7", "1.000000", "4.000000", "S"),
                                 TURN ("0", "job", "8", "2.000000", "4.000000", "S"));
  g_autofree char *plot = tl_plot_to_string (&(TlPlot){ "sensor", "fields.celsius", "" });

  tl_document_set_state (tl_window_get_document (window), "counters.plots",
                         (const char *[]){ plot, NULL });

  TlTimelineUi ui = tl_timeline_ui_show (window, "counters");

  g_assert_cmpint (tl_timeline_ui_count (&ui), ==, 1);
  g_assert_cmpstr (tl_timeline_ui_get (&ui, 0).name, ==, "sensor: celsius");
}

/* Until its reading ends, as after Cancel, a plot has a row by which it can be removed. */
static void
test_counter_not_read (void)
{
  TlWindow *window = tl_ui_open_sample ();
  g_autofree char *first = tl_plot_to_string (&(TlPlot){ "sched_switch", "fields.next_tid", "" });
  g_autofree char *second = tl_plot_to_string (&(TlPlot){ "sched_switch", "fields.prev_tid", "" });
  TlDocument *document = tl_window_get_document (window);

  tl_document_set_state (document, "counters.plots", (const char *[]){ first, NULL });

  TlTimelineUi ui = tl_timeline_ui_show (window, "counters");
  GActionGroup *actions = gtk_widget_get_action_group (GTK_WIDGET (ui.view), "view");

  /* The main loop does not run from here on, so the second plot's values never arrive. */
  tl_document_set_state (document, "counters.plots", (const char *[]){ first, second, NULL });
  for (guint i = 0; i < 2; i++)
    {
      g_assert_cmpstr (tl_timeline_ui_get (&ui, 0).name, ==,
                       i == 0 ? "sched_switch: next_tid" : "sched_switch: prev_tid (not read yet)");
      tl_timeline_view_show_row (TL_TIMELINE_VIEW (ui.view), tl_timeline_ui_get (&ui, 0).key);
      g_action_group_activate_action (actions, "remove-counter", NULL);
    }
  g_assert_null (tl_document_get_state (document, "counters.plots")[0]);
  tl_ui_settle ();
}

static void
filter_calls (const char *field, const char *value)
{
  gtk_entry_set_text (GTK_ENTRY (tl_ui_find (field)), value);
  tl_ui_click ("Apply");
  tl_ui_settle ();
}

static void
test_calls_of_two_hosts (void)
{
  g_autofree char *sample = tl_test_sample_path ();
  g_autofree char *other = tl_test_scratch_path ("other");
  TlWindow *window = tl_ui_new_window ();

  g_assert_true (g_file_set_contents (other, OTHER_CALL, -1, NULL));
  tl_window_open (window, (const char *[]){ sample, other, NULL });
  tl_ui_wait_for_document (window);

  TlTimelineUi chart = tl_timeline_ui_show (window, "flame-chart");

  g_assert_true (g_str_has_suffix (tl_timeline_ui_get (&chart, 0).name, "(162) on guest"));
  TL_UI_WAIT (tl_ui_shows (tl_ui_show_view (window, "replay"), "167 on other"));

  TlView *view = tl_ui_show_view (window, "functions");

  tl_ui_key ("u");
  filter_calls ("Threads", "167");
  TL_UI_WAIT (tl_ui_shows (view, "2 threads have the TID 167: choose a host"));

  tl_ui_show_view (window, "functions");
  tl_ui_key ("u");
  filter_calls ("Host", "c");
  TL_UI_WAIT (tl_ui_shows (NULL, "Choose from: guest, other"));
  filter_calls ("Host", "other");
  g_assert_false (tl_ui_shows (view, "2 threads"));
  g_assert_null (tl_ui_find_row (tl_ui_find_table ("Report"), "worker"));
  g_assert_nonnull (tl_ui_find_row (tl_ui_find_table ("Report"), "elsewhere"));
}

int
main (int argc, char **argv)
{
  tl_ui_init (&argc, &argv);
  tl_ui_add ("/who/hosts-are-named", test_hosts_are_named);
  tl_ui_add ("/who/host-dims-timelines", test_host_dims_timelines);
  tl_ui_add ("/who/events-of-one-host", test_events_of_one_host);
  tl_ui_add ("/who/reused-tid", test_reused_tid);
  tl_ui_add ("/who/counters-of-two-hosts", test_counters_of_two_hosts);
  tl_ui_add ("/who/counter-not-read", test_counter_not_read);
  tl_ui_add ("/who/counter-of-no-host", test_counter_of_no_host);
  tl_ui_add ("/who/calls-of-two-hosts", test_calls_of_two_hosts);
  return tl_ui_run ();
}
