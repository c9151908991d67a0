/* Moving through time and between views, and the Details pane. */
#include "state/analyses/coverage/coverage.h"
#include "support/ui.h"
#include "views/overview/overview-painter.h"
#include "widgets/widgets.h"

#define MIDDLE 16 /* Of the overview's height. */

static TlAxis *
get_axis (TlWindow *window)
{
  return tl_document_get_axis (tl_window_get_document (window));
}

static const char *
get_view_id (TlWindow *window)
{
  TlWorkspace *workspace = tl_trace_page_get_workspace (tl_window_get_page (window));

  return tl_view_get_info (tl_workspace_get_view (workspace))->id;
}

/* In fractions of the whole trace. */
static void
assert_visible (TlAxis *axis, double begin, double end)
{
  TlRange bounds = tl_axis_get_bounds (axis);
  TlRange visible = tl_axis_get_visible (axis);
  double length = tl_range_length (bounds);

  g_assert_cmpfloat_with_epsilon ((visible.begin - bounds.begin) / length, begin, 0.01);
  g_assert_cmpfloat_with_epsilon ((visible.end - bounds.begin) / length, end, 0.01);
}

static void
drag_overview (double from, double to)
{
  GtkWidget *overview = tl_ui_find ("Overview");
  int width = gtk_widget_get_allocated_width (overview);

  tl_ui_drag (overview, from * width, MIDDLE, to * width, MIDDLE, GDK_BUTTON_PRIMARY);
}

static void
test_overview (void)
{
  TlAxis *axis = get_axis (tl_ui_open_sample ());
  GtkWidget *overview = tl_ui_find ("Overview");
  int width = gtk_widget_get_allocated_width (overview);

  drag_overview (0.2, 0.4);
  assert_visible (axis, 0.2, 0.4);
  drag_overview (0.3, 0.5);
  assert_visible (axis, 0.4, 0.6);
  drag_overview (0.6, 0.8);
  assert_visible (axis, 0.4, 0.8);
  tl_ui_click_at (overview, 0.25 * width, MIDDLE, GDK_BUTTON_PRIMARY);
  assert_visible (axis, 0.05, 0.45);

  tl_ui_scroll (overview, width / 2, MIDDLE, 1);
  assert_visible (axis, 0.15, 0.55);
  gtk_widget_grab_focus (overview);
  tl_ui_key ("Right");
  assert_visible (axis, 0.25, 0.65);
  tl_ui_key ("Down");
  assert_visible (axis, 0.15, 0.75);

  tl_ui_double_click_at (overview, width / 2, MIDDLE);
  g_assert_true (tl_axis_shows_all (axis));
}

static void
test_overview_marks (void)
{
  g_autofree char *path = tl_test_fixture_path ("lost-events");
  TlWindow *window = tl_ui_open (path);
  TlDocument *document = tl_window_get_document (window);
  TlModel *model = tl_document_get_model (document);
  g_autoptr (GArray) gaps = tl_coverage_list_gaps (model, TL_RANGE_ALL);
  TlRange loss = g_array_index (gaps, TlGap, 0).loss.range;
  GtkWidget *overview = tl_ui_find ("Overview");
  int x = tl_overview_time_to_x (tl_axis_get_bounds (get_axis (window)),
                                 gtk_widget_get_allocated_width (overview) - 2, loss.end);

  tl_document_add_bookmark (document, loss, "<i>gap</i>");

  g_autofree char *tooltip = tl_ui_read_tooltip (overview, x, MIDDLE);

  g_assert_nonnull (strstr (tooltip, "Events a second: "));
  g_assert_nonnull (strstr (tooltip, "Events lost around here: "));
  g_assert_nonnull (strstr (tooltip, "Bookmark: <i>gap</i>"));
  TL_UI_WAIT (tl_ui_shows (window, " lost\n"));
}

static void
test_snapshot_opens_where_covered (void)
{
  g_autofree char *path = tl_test_fixture_path ("snapshots");
  TlWindow *window = tl_ui_open (path);
  TlAxis *axis = get_axis (window);

  TL_UI_WAIT (tl_ui_shows (window, "reaches back 2.00 s"));
  g_assert_cmpint (tl_axis_get_visible (axis).begin - tl_axis_get_bounds (axis).begin, ==,
                   146717990);

  g_autofree char *tooltip = tl_ui_read_tooltip (tl_ui_find ("Overview"), 12, MIDDLE);

  g_assert_nonnull (strstr (tooltip, "does not reach back this far"));
  tl_ui_show_view (window, "findings");
  TL_UI_WAIT (tl_ui_shows (window, "The trace has no function calls."));
}

static void
test_go_to_time (void)
{
  TlWindow *window = tl_ui_open_sample ();
  TlAxis *axis = get_axis (window);
  TlTime origin = tl_axis_get_origin (axis);

  g_assert_false (gtk_widget_is_sensitive (tl_ui_find ("Back to the Previous Range")));

  tl_ui_key ("<Control>t");
  tl_ui_type ("soon?");
  tl_ui_key ("Return");
  TL_UI_WAIT (tl_ui_shows (tl_ui_find_type (window, GTK_TYPE_POPOVER), "is not a time"));
  tl_ui_key ("<Control>a");
  tl_ui_type ("+99s");
  tl_ui_key ("Return");
  TL_UI_WAIT (tl_ui_shows (window, "The trace runs from"));
  g_assert_cmpint (tl_axis_get_t1 (axis), ==, TL_TIME_NONE);

  tl_ui_key ("<Control>a");
  tl_ui_type ("+100ms .. +125ms");
  tl_ui_key ("Return");
  g_assert_cmpint (tl_axis_get_t1 (axis), ==, origin + 100 * TL_MILLISECOND);
  g_assert_cmpint (tl_axis_get_t2 (axis), ==, origin + 125 * TL_MILLISECOND);
  TL_UI_WAIT (tl_ui_shows (tl_ui_find ("Length of the selection"), "25.000 000 ms"));
  g_assert_false (tl_axis_shows_all (axis));

  tl_ui_click ("Back to the Previous Range");
  g_assert_true (tl_axis_shows_all (axis));
  tl_ui_key ("<Alt>Right");
  g_assert_false (tl_axis_shows_all (axis));
  tl_ui_click_at (tl_ui_find ("Overview"), 1, MIDDLE, 8);
  g_assert_true (tl_axis_shows_all (axis));

  /* The mouse's Back button takes one step on a timeline too. */
  tl_axis_set_visible (axis, (TlRange){ origin, origin + 2 * TL_MILLISECOND });
  tl_axis_set_visible (axis, (TlRange){ origin, origin + TL_MILLISECOND });
  tl_ui_click_at (tl_ui_find ("Control Flow Timeline"), 500, 60, 8);
  g_assert_cmpint (tl_range_length (tl_axis_get_visible (axis)), ==, 2 * TL_MILLISECOND);

  tl_ui_key ("F10 t s");
  TL_UI_WAIT (tl_ui_shows (tl_ui_find ("Start of the selection"), "\n0.100 000 000"));
  tl_ui_key ("F10 t u");
  g_assert_cmpint (tl_axis_get_time_style (axis), ==, TL_TIME_STYLE_UTC);
}

static void
test_details (void)
{
  TlWindow *window = tl_ui_open_sample ();
  TlDocument *document = tl_window_get_document (window);
  TlView *view = tl_ui_show_view (window, "details");
  TlDetails *details = tl_details_new ("<b>title");
  TlTarget link = tl_target (NULL);

  TL_UI_WAIT (tl_ui_shows (view, "CTF 1.8"));

  link.thread = 3;
  tl_details_say (details, "Woken by ", NULL);
  tl_details_say (details, "a&b", &link);
  tl_details_add (details, "Name", "%s", "x\t\xff");
  tl_details_add_time (details, "Start", tl_axis_get_origin (get_axis (window)) + TL_SECOND);
  tl_document_set_details (document, details);
  tl_axis_set_time_style (get_axis (window), TL_TIME_STYLE_RELATIVE);
  tl_ui_settle ();
  TL_UI_WAIT (tl_ui_shows (view, "<b>title\nWoken by a&b\n"));

  tl_ui_click ("Copy the Details");

  g_autofree char *copied = tl_ui_read_clipboard ();

  g_assert_cmpstr (copied, ==, "<b>title\nWoken by a&b\nName: x\\t\\xff\nStart: 1.000 000 000\n");

  tl_ui_click_at (tl_ui_find ("Woken by a&b"), 85, 8, GDK_BUTTON_PRIMARY);
  g_assert_cmpuint (tl_document_get_thread (document), ==, 3);
}

static void
assert_controls_are_named (TlWindow *window)
{
  g_autoptr (GPtrArray) widgets = tl_ui_list_widgets (window);

  for (guint i = 0; i < widgets->len; i++)
    {
      GtkWidget *widget = widgets->pdata[i];
      gboolean is_part = gtk_widget_get_ancestor (widget, GTK_TYPE_COMBO_BOX) != NULL ||
                         GTK_IS_TREE_VIEW (gtk_widget_get_parent (widget));
      const char *name = atk_object_get_name (gtk_widget_get_accessible (widget));

      if (!is_part &&
          (GTK_IS_BUTTON (widget) || GTK_IS_ENTRY (widget) || GTK_IS_TREE_VIEW (widget)) &&
          (name == NULL || *name == '\0'))
        g_error ("A %s in %s has no accessible name", G_OBJECT_TYPE_NAME (widget),
                 get_view_id (window));
    }
}

static void
test_every_view (void)
{
  TlWindow *window = tl_ui_open_sample ();

  for (const TlViewInfo *const *info = tl_view_list (); *info != NULL; info++)
    {
      g_assert_true (gtk_widget_get_mapped (GTK_WIDGET (tl_ui_show_view (window, (*info)->id))));
      assert_controls_are_named (window);
      g_assert_cmpint (gtk_widget_get_allocated_width (GTK_WIDGET (window)), <=, 1280);
      g_assert_cmpint (gtk_widget_get_allocated_height (GTK_WIDGET (window)), <=, 720);
    }
}

static void
test_panes_and_theme (void)
{
  TlWindow *window = tl_ui_open_sample ();
  GtkWidget *main_view = GTK_WIDGET (tl_ui_show_view (window, "control-flow"));

  tl_ui_key ("F6");
  g_assert_false (tl_widget_contains_focus (main_view));
  tl_ui_key ("<Shift>F9 F6");
  g_assert_null (tl_ui_lookup ("Open Traces"));
  g_assert_null (tl_ui_lookup ("Copy the Details"));
  g_assert_true (tl_widget_contains_focus (main_view));

  tl_ui_key ("F10 n r");
  TL_UI_WAIT (tl_widget_is_dark (main_view));
  tl_ui_key ("F10 n l");
  TL_UI_WAIT (!tl_widget_is_dark (main_view));
}

static void
test_help (void)
{
  tl_ui_new_window ();
  tl_ui_key ("question");

  GtkWidget *dialog = tl_ui_find_type (NULL, GTK_TYPE_DIALOG);

  TL_UI_WAIT (tl_ui_shows (dialog, "Go to a time\nCtrl\n+\nT\n"));
  TL_UI_WAIT (tl_ui_shows (dialog, "Edit Note\nF2\n"));
  tl_ui_key ("Escape");
  g_assert_false (tl_ui_shows (NULL, "Go to a time"));

  tl_ui_key ("F10 a");
  TL_UI_WAIT (tl_ui_shows (tl_ui_find_type (NULL, GTK_TYPE_ABOUT_DIALOG), TL_VERSION));
}

int
main (int argc, char **argv)
{
  tl_ui_init (&argc, &argv);
  tl_ui_add ("/navigation/overview", test_overview);
  tl_ui_add ("/navigation/overview-marks", test_overview_marks);
  tl_ui_add ("/navigation/snapshot-opens-where-covered", test_snapshot_opens_where_covered);
  tl_ui_add ("/navigation/go-to-time", test_go_to_time);
  tl_ui_add ("/navigation/details", test_details);
  tl_ui_add ("/navigation/every-view", test_every_view);
  tl_ui_add ("/navigation/panes-and-theme", test_panes_and_theme);
  tl_ui_add ("/navigation/help", test_help);
  return tl_ui_run ();
}
