/* Share…, opening at a place, and pins that go on to the next recording. */
#include "app/window/launch-place.h"
#include "state/analyses/timelines/catalog.h"
#include "support/ui.h"
#include "views/timeline/widget/timeline-view.h"

static TlWindow *
open_at (const char *path, TlLaunchPlace place)
{
  TlWindow *window = tl_ui_new_window ();

  tl_launch_place_go (&place, window, tl_window_open (window, (const char *[]){ path, NULL }));
  tl_ui_wait_for_document (window);
  tl_ui_settle ();
  return window;
}

static gint32
get_tid (TlDocument *document, TlThreadId id)
{
  g_autoptr (TlCatalog) catalog = tl_model_ref_catalog (tl_document_get_model (document));
  const TlThreadInfo *thread = tl_catalog_get_thread (catalog, id);

  return thread ? thread->identity.tid : TL_TID_NONE;
}

static TlRowTree *
get_rows (TlWindow *window)
{
  return tl_timeline_view_get_scene (TL_TIMELINE_VIEW (tl_ui_show_view (window, "control-flow")))
      ->rows;
}

/* Returns: the TID of the only pinned row. */
static gint64
wait_for_pin (TlWindow *window)
{
  TlRowTree *rows = get_rows (window);

  TL_UI_WAIT (tl_row_tree_get_n_pinned (rows) > 0);
  g_assert_cmpint (tl_row_tree_get_n_pinned (rows), ==, 1);
  return get_tid (tl_window_get_document (window), tl_row_tree_get (rows, 0).thread);
}

static void
test_place (void)
{
  g_autofree char *sample = tl_test_sample_path ();
  TlWindow *window =
      open_at (sample, (TlLaunchPlace){ (char *) "+1.5s", (char *) "+1.6s", (char *) "worker-1" });
  TlDocument *document = tl_window_get_document (window);
  TlAxis *axis = tl_document_get_axis (document);

  g_assert_cmpint (tl_axis_get_visible (axis).begin - tl_axis_get_origin (axis), ==,
                   1500 * TL_MILLISECOND);
  g_assert_cmpint (tl_range_length (tl_axis_get_visible (axis)), ==, 100 * TL_MILLISECOND);
  g_assert_cmpint (get_tid (document, tl_document_get_thread (document)), ==, 168);
}

static void
test_no_such_place (void)
{
  g_autofree char *sample = tl_test_sample_path ();
  TlWindow *window = open_at (sample, (TlLaunchPlace){ (char *) "+100s", NULL, (char *) "99999" });

  g_assert_true (tl_ui_shows (window, "--begin +100s is outside the trace"));
  g_assert_true (tl_ui_shows (window, "no thread “99999”"));
  g_assert_true (tl_axis_shows_all (tl_document_get_axis (tl_window_get_document (window))));
  g_assert_false (tl_launch_place_check (&(TlLaunchPlace){ (char *) "noon" }, NULL));
}

static void
test_place_in_a_function_trace (void)
{
  g_autofree char *path = tl_test_fixture_path ("uftrace/threads");
  TlWindow *window = open_at (path, (TlLaunchPlace){ .thread = (char *) "11955" });
  TlTimeline *timeline =
      tl_timeline_view_get_timeline (TL_TIMELINE_VIEW (tl_ui_show_view (window, "flame-chart")));
  TlRow row;

  g_assert_cmpint (tl_timeline_get_selected (timeline, &row), !=, TL_ROW_INDEX_NONE);
  g_assert_cmpint (row.number, ==, 11955);
}

static void
test_share (void)
{
  g_autofree char *sample = tl_test_sample_path ();
  g_autofree char *path = tl_test_scratch_path ("stall.tracelight");
  TlWindow *window = open_at (sample, (TlLaunchPlace){ .thread = (char *) "168" });
  TlDocument *document = tl_window_get_document (window);
  TlTime origin = tl_axis_get_origin (tl_document_get_axis (document));
  TlRange range = { origin + 2 * TL_SECOND, origin + 2100 * TL_MILLISECOND };
  TlView *view = tl_ui_show_view (window, "control-flow");

  tl_ui_key ("p");
  tl_view_set_toggle (view, "only-active", !tl_view_get_toggle (view, "only-active"));
  tl_document_add_bookmark (document, (TlRange){ origin, origin }, "Private");
  tl_document_add_bookmark (document, (TlRange){ range.begin, range.begin }, "Look here");
  tl_axis_select (tl_document_get_axis (document), range.begin, range.end);

  gboolean is_only_active = tl_view_get_toggle (view, "only-active");

  tl_ui_key ("<Control><Shift>s");
  tl_ui_find ("The selection: 100 ms");
  tl_ui_find ("1 in the range, with its note");
  tl_ui_click ("Save…");
  tl_ui_choose_file (path);
  TL_UI_WAIT (tl_ui_shows (window, "Saved stall.tracelight"));
  tl_ui_close (window);

  window = tl_ui_open (path);
  document = tl_window_get_document (window);

  g_assert_cmpint (tl_model_get_range (tl_document_get_model (document)).begin, ==, range.begin);
  g_assert_cmpint (tl_axis_get_t2 (tl_document_get_axis (document)), ==, range.end);
  g_assert_cmpuint (tl_document_get_bookmarks (document)->len, ==, 1);
  g_assert_cmpstr (tl_document_get_bookmark (document, 0)->note, ==, "Look here");
  g_assert_cmpint (get_tid (document, tl_document_get_thread (document)), ==, 168);
  g_assert_cmpint (wait_for_pin (window), ==, 168);
  g_assert_cmpint (tl_view_get_toggle (tl_ui_show_view (window, "control-flow"), "only-active"), ==,
                   is_only_active);
}

static void
test_failure_to_save (void)
{
  g_autofree char *fixture = tl_test_fixture_path ("share/version-1.tracelight");
  g_autofree char *path = tl_test_scratch_path ("empty.tracelight");
  TlWindow *window = tl_ui_open (fixture);
  TlDocument *document = tl_window_get_document (window);
  TlTime origin = tl_axis_get_origin (tl_document_get_axis (document));

  g_assert_cmpstr (tl_document_get_bookmark (document, 0)->note, ==, "The slow request");
  g_assert_cmpstr (tl_document_get_filter (document), ==, "duration > 1ms");

  tl_axis_select (tl_document_get_axis (document), origin, origin + 1);
  tl_ui_key ("<Control><Shift>s");
  tl_ui_click ("Save…");
  tl_ui_choose_file (path);
  TL_UI_WAIT (tl_ui_shows (NULL, "there is no event in that range"));
  g_assert_false (g_file_test (path, G_FILE_TEST_EXISTS));
  tl_ui_click ("Cancel");
}

/* The two threads take turns. Recordings are told apart by their times, so those depend on a TID.
 */
static char *
record (const char *file, const char *first, int first_tid, const char *second, int second_tid)
{
  static const char format[] =
      "%1$s-%2$d [000] %5$d.000000: sched_switch: prev_comm=%1$s prev_pid=%2$d prev_prio=120 "
      "prev_state=S ==> next_comm=%3$s next_pid=%4$d next_prio=120\n";
  g_autoptr (GString) text = g_string_new (NULL);
  char *path = tl_test_scratch_path (file);

  for (int time = second_tid; time < second_tid + 4; time += 2)
    {
      g_string_append_printf (text, format, first, first_tid, second, second_tid, time);
      g_string_append_printf (text, format, second, second_tid, first, first_tid, time + 1);
    }
  g_assert_true (g_file_set_contents (path, text->str, -1, NULL));
  return path;
}

static void
pin_the_baker (void)
{
  g_autofree char *monday = record ("monday.txt", "baker", 10, "miller", 11);
  TlWindow *window = open_at (monday, (TlLaunchPlace){ .thread = (char *) "baker" });

  tl_ui_show_view (window, "control-flow");
  tl_ui_key ("p");
  g_assert_cmpint (wait_for_pin (window), ==, 10);
  tl_ui_close (window);
}

static void
test_pins_are_offered (void)
{
  g_autofree char *tuesday = record ("tuesday.txt", "miller", 20, "baker", 21);

  pin_the_baker ();

  TlWindow *window = tl_ui_open (tuesday);

  TL_UI_WAIT (tl_ui_shows (window, "You had 1 pin in "));
  g_assert_cmpint (tl_row_tree_get_n_pinned (get_rows (window)), ==, 0);
  tl_ui_click ("Apply Here");
  g_assert_cmpint (wait_for_pin (window), ==, 21);
}

static void
test_pins_are_chosen (void)
{
  g_autofree char *other = record ("other.txt", "smith", 10, "miller", 31);
  g_autofree char *tuesday = record ("tuesday.txt", "miller", 20, "baker", 21);

  pin_the_baker ();

  TlWindow *window = tl_ui_open (other);

  TL_UI_WAIT (!tl_application_has_work (tl_ui_get_application ()));
  g_assert_false (tl_ui_shows (window, "You had"));
  tl_ui_close (window);

  window = tl_ui_open (tuesday);
  for (int i = 0; i < 2; i++)
    {
      g_action_group_activate_action (G_ACTION_GROUP (window), "choose-rows", NULL);
      tl_ui_click ("1 pin, of a program that runs here too");
      g_assert_cmpint (wait_for_pin (window), ==, 21);
    }
}

/* The first row of that name which can be folded. */
static TlRow
find_parent_row (TlRowTree *rows, const char *name)
{
  for (TlRowNode node = TL_ROW_ROOT; (node = tl_row_tree_walk (rows, TL_ROW_ROOT, node, TRUE));)
    {
      TlRow row = tl_row_tree_get_row (rows, node);

      if (row.flags & TL_ROW_CAN_FOLD && g_str_equal (row.name, name))
        return row;
    }
  g_error ("There is no row “%s”", name);
}

static void
test_folds_are_offered (void)
{
  g_autofree char *next = tl_test_fixture_path ("oddities");
  TlWindow *window = tl_ui_open_sample ();
  TlRowTree *rows = get_rows (window);

  tl_row_tree_set_folded (rows, find_parent_row (rows, "Under init › sh").key, TRUE);
  tl_ui_close (window);

  window = tl_ui_open (next);
  rows = get_rows (window);
  g_assert_false (find_parent_row (rows, "Under init › sh").flags & TL_ROW_IS_FOLDED);
  TL_UI_WAIT (tl_ui_shows (window, "You had 1 fold in "));
  tl_ui_click ("Apply Here");
  g_assert_true (find_parent_row (rows, "Under init › sh").flags & TL_ROW_IS_FOLDED);
}

int
main (int argc, char **argv)
{
  tl_ui_init (&argc, &argv);
  tl_ui_add ("/sharing/place", test_place);
  tl_ui_add ("/sharing/no-such-place", test_no_such_place);
  tl_ui_add ("/sharing/place-in-a-function-trace", test_place_in_a_function_trace);
  tl_ui_add ("/sharing/share", test_share);
  tl_ui_add ("/sharing/failure-to-save", test_failure_to_save);
  tl_ui_add ("/sharing/pins-are-offered", test_pins_are_offered);
  tl_ui_add ("/sharing/pins-are-chosen", test_pins_are_chosen);
  tl_ui_add ("/sharing/folds-are-offered", test_folds_are_offered);
  return tl_ui_run ();
}
