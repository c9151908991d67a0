/* The Details pane, through the window. */
#include "support/catalog.h"
#include "views/details/cards.h"
#include "views/timeline-ui.h"

#define STALL ((TlRange){ 1798199011558552475, 1798199011606548105 })
#define DURING_THE_STALL 1798199011580000000

/* A real-time player waits 600 ms for the CPU, which a hog holds in a system call. */
static const char late_player[] =
    "# tracer: nop\n"
    " player-7 [000] d..2. 1.000000: sched_switch: prev_comm=player prev_pid=7 prev_prio=49 "
    "prev_state=S ==> next_comm=hog next_pid=8 next_prio=120\n"
    " hog-8 [000] ..... 1.000010: sys_getrandom(buf: 1000, count: 40, flags: 0)\n"
    " hog-8 [000] d..2. 1.000020: sched_wakeup: comm=player pid=7 prio=49 target_cpu=000\n"
    " hog-8 [000] ..... 1.500020: sys_getrandom -> 0x40\n"
    " hog-8 [000] d..2. 1.600020: sched_switch: prev_comm=hog prev_pid=8 prev_prio=120 "
    "prev_state=R ==> next_comm=player next_pid=7 next_prio=49\n";

typedef struct
{
  TlWindow *window;
  TlDocument *document;
  TlAxis *axis;
  GtkWidget *pane;
} Ui;

/* It leaves the window as it is at launch. */
static Ui
look_at (TlWindow *window)
{
  TlDocument *document = tl_window_get_document (window);
  GtkWidget *cards = tl_ui_find_type (window, TL_TYPE_FINDING_CARDS);

  tl_ui_settle ();
  return (Ui){ window, document, tl_document_get_axis (document),
               gtk_widget_get_ancestor (cards, TL_TYPE_VIEW) };
}

static Ui
open_late_player (void)
{
  g_autofree char *path = tl_test_scratch_path ("late.txt");

  g_assert_true (g_file_set_contents (path, late_player, -1, NULL));
  return look_at (tl_ui_open (path));
}

static TlThreadId
find_thread (const Ui *ui, gint32 tid)
{
  return tl_test_find_thread (tl_test_get_catalog (tl_document_get_model (ui->document)), 0, tid,
                              0);
}

#define assert_shows(ui, part)                                                                     \
  G_STMT_START                                                                                     \
  {                                                                                                \
    tl_ui_settle ();                                                                               \
    g_autofree char *shown = tl_ui_read_text ((ui)->pane);                                         \
    tl_assert_holds (shown, part);                                                                 \
  }                                                                                                \
  G_STMT_END

static gboolean
is_view_in_sight (const Ui *ui, const char *id)
{
  g_autoptr (GPtrArray) widgets = tl_ui_list_widgets (ui->window);

  for (guint i = 0; i < widgets->len; i++)
    if (TL_IS_VIEW (widgets->pdata[i]) && gtk_widget_get_mapped (widgets->pdata[i]) &&
        g_str_equal (tl_view_get_info (widgets->pdata[i])->id, id))
      return TRUE;
  return FALSE;
}

/* Clicks the first letter of @words, in the first label of the pane that has them as a link. */
static void
click_link (const Ui *ui, const char *words)
{
  g_autoptr (GPtrArray) widgets = tl_ui_list_widgets (ui->pane);
  g_autofree char *markup = g_strdup_printf (">%s</span></a>", words);

  for (guint i = 0; i < widgets->len; i++)
    {
      GtkLabel *label = widgets->pdata[i];

      if (!GTK_IS_LABEL (label) || strstr (gtk_label_get_label (label), markup) == NULL)
        continue;

      const char *text = gtk_label_get_text (label);
      PangoRectangle letter;

      pango_layout_index_to_pos (gtk_label_get_layout (label), strstr (text, words) - text,
                                 &letter);
      tl_ui_click_at (label, PANGO_PIXELS (letter.x + letter.width / 2),
                      PANGO_PIXELS (letter.y + letter.height / 2), GDK_BUTTON_PRIMARY);
      tl_ui_settle ();
      return;
    }
  g_error ("“%s” is no link", words);
}

static void
assert_link_is_named (const char *label, int index, const char *name)
{
  AtkObject *link =
      atk_object_ref_accessible_child (gtk_widget_get_accessible (tl_ui_find (label)), index);

  g_assert_cmpstr (atk_object_get_name (link), ==, name);
  g_object_unref (link);
}

static void
test_stall_in_one_click (void)
{
  Ui ui = look_at (tl_ui_open_sample ());

  tl_ui_click (
      "Lock convoy, 208 ms: 3 threads queue for one lock. worker-0 waits longest, 48.0 ms.");
  assert_shows (&ui, "kept worker-0 (167) for 48.0 ms, until worker-2 (169) ended it");
  assert_shows (&ui, "worker-2 asleep on a timer in flush_journal\n24.5 ms");
  assert_shows (&ui, "worker-2 waiting for the disk in fsync");
  g_assert_true (is_view_in_sight (&ui, "control-flow"));
  g_assert_cmpuint (tl_document_get_thread (ui.document), ==, find_thread (&ui, 167));
  g_assert_cmpint (tl_axis_get_t1 (ui.axis), ==, STALL.begin);

  TlTimelineUi timeline = tl_timeline_ui_show (ui.window, "control-flow");

  TL_UI_WAIT (tl_timeline_ui_find (&timeline, "Calls") ==
              tl_timeline_ui_find (&timeline, "worker-2") + 1);
  assert_link_is_named ("worker-2 asleep on a timer in flush_journal", 0, "worker-2");
  assert_link_is_named ("worker-2 waiting for the disk in fsync", 1, "fsync");
  tl_ui_click ("Show Critical Path");
  TL_UI_WAIT (tl_ui_shows (tl_ui_find ("Summary of the path"), "worker-2 (169)"));
  assert_shows (&ui, "3 threads waited 208 ms");

  click_link (&ui, "flush_journal");
  g_assert_true (is_view_in_sight (&ui, "flame-chart"));
  g_assert_cmpuint (tl_document_get_thread (ui.document), ==, find_thread (&ui, 169));
}

static void
test_whole_trace (void)
{
  Ui ui = look_at (tl_ui_open_sample ());

  assert_shows (&ui, "Where the CPU time went\nworkload-instru (162)");
  assert_shows (&ui, "Every CPU, from start to end");
  assert_shows (&ui, "network packets");

  click_link (&ui, "The busiest moment");
  assert_shows (&ui, "A range of 33.4 ms");
  assert_shows (&ui, "Busiest processes");

  tl_ui_click ("Back to the Whole Trace");
  assert_shows (&ui, "Where the CPU time went");
  tl_ui_click ("Full List");
  tl_ui_find ("List of findings");
}

static void
test_thread_and_wait (void)
{
  Ui ui = look_at (tl_ui_open_sample ());

  tl_document_select_thread (ui.document, find_thread (&ui, 167));
  assert_shows (&ui, "nice 0");
  assert_shows (&ui, "Time in each state");
  assert_shows (&ui, "Top system calls");
  assert_shows (&ui, "Usually woken by");

  tl_axis_select (ui.axis, DURING_THE_STALL, DURING_THE_STALL);
  assert_shows (&ui, "worker-0 waited 47.9 ms");
  assert_shows (&ui, "worker-2 asleep on a timer");
  assert_shows (&ui, "128 (FUTEX_WAIT | FUTEX_PRIVATE_FLAG)");

  click_link (&ui, "worker-2");
  g_assert_cmpuint (tl_document_get_thread (ui.document), ==, find_thread (&ui, 169));
}

/* Whenever the pane has drawn, its title and its figures are of one selection. */
static void
test_figures_match_the_title (void)
{
  Ui ui = look_at (tl_ui_open_sample ());
  TlTarget stall = { NULL, find_thread (&ui, 167), TL_CPU_ID_NONE, STALL };

  for (guint i = 0; i < 12; i++)
    {
      tl_document_reveal (ui.document, &stall);
      if (i % 3 == 0)
        assert_shows (&ui, "asleep on a timer");
      for (guint turn = 0; turn < i; turn++)
        g_main_context_iteration (NULL, FALSE);
      tl_axis_clear_selection (ui.axis);
      tl_document_select_thread (ui.document, find_thread (&ui, 142));

      do
        {
          g_main_context_iteration (NULL, FALSE);
          g_assert_false (tl_ui_shows (ui.pane, "lttng-consumerd (142)\n") &&
                          tl_ui_shows (ui.pane, "asleep on a timer"));
        }
      while (tl_view_is_busy (TL_VIEW (ui.pane)));
      assert_shows (&ui, "lttng-consumerd (142)\n");
    }
}

static void
test_late_thread (void)
{
  Ui ui = open_late_player ();

  tl_document_select_thread (ui.document, find_thread (&ui, 7));
  tl_ui_click ("Back to the Whole Trace");
  tl_ui_settle ();
  tl_ui_click ("Late to run, 600 ms: player was woken, and waited for CPU 0.");
  assert_shows (&ui, "Who had CPU 0\nhog in getrandom\n500 ms\nhog in user mode\n100 ms");
  g_assert_true (is_view_in_sight (&ui, "resources"));
  /* A selected thread would fade the others. */
  g_assert_cmpuint (tl_document_get_thread (ui.document), ==, TL_THREAD_NONE);

  click_link (&ui, "player (7)");
  assert_shows (&ui, "which was running hog");
  click_link (&ui, "CPU 0");
  g_assert_cmpuint (tl_document_get_thread (ui.document), ==, TL_THREAD_NONE);
  click_link (&ui, "getrandom");
  assert_shows (&ui, "System call getrandom");
  assert_shows (&ui, "Took");
}

static void
test_cpu_and_call (void)
{
  Ui ui = look_at (tl_ui_open_sample ());
  TlTimelineUi cpus = tl_timeline_ui_show (ui.window, "resources");

  tl_ui_click_at (cpus.widget, 100,
                  tl_timeline_ui_get_y (&cpus, tl_timeline_ui_find (&cpus, "CPU 1")),
                  GDK_BUTTON_PRIMARY);
  assert_shows (&ui, "Who had CPU 1 in the whole trace");

  TlTimelineUi calls = tl_timeline_ui_show (ui.window, "flame-chart");

  tl_timeline_ui_search (&calls, "167");
  tl_ui_click_at (calls.widget, tl_timeline_ui_get_x (&calls, DURING_THE_STALL),
                  tl_timeline_ui_get_y (&calls, tl_timeline_ui_find (&calls, "Depth 1")),
                  GDK_BUTTON_PRIMARY);
  assert_shows (&ui, "worker-2 asleep on a timer");

  /* Escape must not leave the call in the pane. */
  tl_ui_key ("Escape");
  assert_shows (&ui, "Where the CPU time went");
}

static void
test_event (void)
{
  Ui ui = open_late_player ();

  tl_ui_show_view (ui.window, "events");
  tl_ui_key ("End");
  assert_shows (&ui, "49 (real time 50)");

  click_link (&ui, "hog");
  g_assert_cmpuint (tl_document_get_thread (ui.document), ==, find_thread (&ui, 8));
}

static GPtrArray *
list_cards (const Ui *ui)
{
  g_autoptr (GPtrArray) widgets = tl_ui_list_widgets (ui->pane);
  GPtrArray *cards = g_ptr_array_new ();

  for (guint i = 0; i < widgets->len; i++)
    if (gtk_style_context_has_class (gtk_widget_get_style_context (widgets->pdata[i]), "card"))
      g_ptr_array_add (cards, widgets->pdata[i]);
  return cards;
}

/* Adds the title of each finding to @titles. */
static void
follow_every_card (Ui ui, GHashTable *titles)
{
  g_autoptr (GPtrArray) widgets = tl_ui_list_widgets (ui.pane);

  for (guint i = 0; i < widgets->len; i++)
    if (GTK_IS_BUTTON (widgets->pdata[i]) && gtk_button_get_label (widgets->pdata[i]) != NULL &&
        g_str_has_suffix (gtk_button_get_label (widgets->pdata[i]), " more"))
      {
        gtk_button_clicked (widgets->pdata[i]);
        break; /* That has replaced the widgets. */
      }
  tl_ui_settle ();

  g_autoptr (GPtrArray) cards = list_cards (&ui);

  for (guint i = 0; i < cards->len; i++)
    {
      gtk_button_clicked (cards->pdata[i]);

      const TlDetails *details = tl_document_get_details (ui.document);

      if (!g_hash_table_add (titles, g_strdup (details->title)))
        continue;
      g_assert_cmpint (tl_axis_get_t1 (ui.axis), ==, details->range.begin);
      if (tl_document_get_thread (ui.document) != TL_THREAD_NONE)
        assert_shows (&ui, "Show Critical Path");
      else
        assert_shows (&ui, "Who had CPU");
    }
  tl_ui_close (ui.window);
}

static void
test_no_dead_end (void)
{
  g_autoptr (GHashTable) titles = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autofree char *lossy = tl_test_fixture_path ("lost-events");
  g_autofree char *snapshot = tl_test_fixture_path ("snapshots/snapshot-1-20261225-114336-0");

  follow_every_card (look_at (tl_ui_open_sample ()), titles);
  follow_every_card (open_late_player (), titles);
  follow_every_card (look_at (tl_ui_open (lossy)), titles);
  follow_every_card (look_at (tl_ui_open (snapshot)), titles);
  g_assert_cmpuint (g_hash_table_size (titles), >=, 9);
}

int
main (int argc, char **argv)
{
  tl_ui_init (&argc, &argv);
  tl_ui_add ("/details/stall-in-one-click", test_stall_in_one_click);
  tl_ui_add ("/details/whole-trace", test_whole_trace);
  tl_ui_add ("/details/thread-and-wait", test_thread_and_wait);
  tl_ui_add ("/details/figures-match-the-title", test_figures_match_the_title);
  tl_ui_add ("/details/late-thread", test_late_thread);
  tl_ui_add ("/details/cpu-and-call", test_cpu_and_call);
  tl_ui_add ("/details/event", test_event);
  tl_ui_add ("/details/no-dead-end", test_no_dead_end);
  return tl_ui_run ();
}
