/* The window's frame: its tabs, panes and status line, and the room that they leave. */
#include "support/ui.h"
#include "views/timeline/widget/timeline-view.h"
#include "widgets/widgets.h"

static TlView *
get_view (TlWindow *window)
{
  return tl_workspace_get_view (tl_trace_page_get_workspace (tl_window_get_page (window)));
}

static const char *
get_view_id (TlWindow *window)
{
  return tl_view_get_info (get_view (window))->id;
}

static GdkRectangle
locate (gpointer widget)
{
  GdkRectangle area;

  gtk_widget_get_allocation (widget, &area);
  gtk_widget_translate_coordinates (widget, gtk_widget_get_toplevel (widget), 0, 0, &area.x,
                                    &area.y);
  return area;
}

static gboolean
has_sidebar (TlWindow *window)
{
  return gtk_widget_get_mapped (GTK_WIDGET (tl_window_get_sidebar (window)));
}

static gboolean
is_bottom_pane_open (void)
{
  return locate (tl_ui_find ("Bottom Pane")).height > 100;
}

static void
test_timeline_has_half (void)
{
  TlWindow *window = tl_ui_open_sample ();
  const TlScene *scene = tl_timeline_view_get_scene (TL_TIMELINE_VIEW (get_view (window)));
  double share = scene->width * tl_scene_get_time_area (scene).height / (1280.0 * 720);

  g_assert_cmpint (locate (window).width, ==, 1280);
  g_assert_cmpint (locate (window).height, ==, 720);
  g_test_message ("The rows and their names have %.1f%% of the window", share * 100);
  g_assert_cmpfloat (share, >=, 0.5);

  /* The tools are in the row of the tabs. */
  g_assert_cmpint (locate (tl_view_get_toolbar (get_view (window))).y, ==,
                   locate (tl_ui_find ("Resources")).y);
}

static void
assert_overview_is_aligned (TlWindow *window)
{
  tl_ui_flush ();

  TlTimelineView *view = TL_TIMELINE_VIEW (get_view (window));
  TlBox time_area = tl_scene_get_time_area (tl_timeline_view_get_scene (view));
  GdkRectangle overview = locate (tl_ui_find ("Overview"));

  g_assert_cmpint (overview.x, ==, locate (tl_timeline_view_get_timeline (view)).x + time_area.x);
  g_assert_cmpint (overview.width, ==, time_area.width);
}

static void
test_overview_is_aligned (void)
{
  TlWindow *window = tl_ui_open_sample ();

  assert_overview_is_aligned (window);
  tl_ui_key ("F9");
  assert_overview_is_aligned (window);
  tl_axis_set_gutter (tl_view_get_axis (get_view (window)), 200);
  assert_overview_is_aligned (window);
}

static void
test_tabs (void)
{
  TlWindow *window = tl_ui_open_sample ();

  tl_ui_key ("<Control>Page_Down");
  g_assert_cmpstr (get_view_id (window), ==, "resources");

  /* A group opens on its first view, and a second click lists the others. */
  tl_ui_click ("Functions");
  g_assert_cmpstr (get_view_id (window), ==, "flame-chart");
  tl_ui_click ("Flame Chart");
  tl_ui_click ("Replay");
  g_assert_cmpstr (get_view_id (window), ==, "replay");

  /* Its arrow lists them at once. */
  GtkWidget *tab = tl_ui_find ("Statistics");

  tl_ui_click_at (tab, locate (tab).width - 10, 15, GDK_BUTTON_PRIMARY);
  g_assert_cmpstr (get_view_id (window), ==, "replay");
  tl_ui_click ("Latency");
  g_assert_cmpstr (get_view_id (window), ==, "latency");

  tl_ui_click ("Functions");
  g_assert_cmpstr (get_view_id (window), ==, "replay");

  tl_ui_key ("F10 v Down Return");
  g_assert_cmpstr (get_view_id (window), ==, "resources");
}

static void
test_bottom_pane (void)
{
  TlWindow *window = tl_ui_open_sample ();
  GSettings *settings = tl_application_get_settings (tl_ui_get_application ());
  TlTarget events = tl_target ("events");

  g_assert_false (is_bottom_pane_open ());
  tl_ui_click ("Bookmarks");
  g_assert_true (is_bottom_pane_open ());
  tl_ui_click ("Bookmarks");
  g_assert_false (is_bottom_pane_open ());

  tl_document_reveal (tl_window_get_document (window), &events);
  tl_ui_find ("Events Commands");
  g_assert_cmpstr (get_view_id (window), ==, "control-flow");
  g_assert_false (g_settings_get_boolean (settings, "show-bottom-pane"));

  /* The trace remembers it. */
  tl_ui_key ("F5");
  tl_ui_wait_for_document (window);
  tl_ui_key ("F6");
  g_assert_true (tl_widget_contains_focus (tl_ui_find ("Bottom Pane")));

  tl_ui_key ("<Control>F9");
  g_assert_false (is_bottom_pane_open ());
  g_assert_true (tl_widget_contains_focus (GTK_WIDGET (get_view (window))));
  tl_ui_click ("Open or Close the Bottom Pane");
  g_assert_true (is_bottom_pane_open ());
  g_assert_true (g_settings_get_boolean (settings, "show-bottom-pane"));
}

static void
test_critical_path_was_main_view (void)
{
  TlWindow *window = tl_ui_open_sample ();

  tl_document_set_state (tl_window_get_document (window), "window.view",
                         (const char *[]){ "critical-path", NULL });
  tl_ui_key ("F5");
  tl_ui_wait_for_document (window);
  tl_ui_find ("Critical Path Commands");
  g_assert_cmpstr (get_view_id (window), ==, "control-flow");
}

static void
test_details_pane (void)
{
  TlWindow *window = tl_ui_open_sample ();
  GdkRectangle details = locate (tl_ui_show_view (window, "details"));
  GdkRectangle bottom = locate (tl_ui_find ("Bottom Pane"));

  g_assert_cmpint (details.y, ==, locate (tl_ui_find ("Views")).y);
  g_assert_cmpint (details.y + details.height, ==, bottom.y + bottom.height);
  g_assert_cmpint (details.x + details.width, ==, locate (window).width);

  tl_ui_click ("Show Details");
  g_assert_cmpint (locate (get_view (window)).width, ==, locate (window).width);
  tl_ui_key ("F10 u");
  TL_UI_WAIT (tl_ui_shows (window, "CTF 1.8"));
}

static void
test_details_go_beneath_when_narrow (void)
{
  g_autofree char *path = tl_test_fixture_path ("lost-events");
  TlWindow *window = tl_ui_open_sample ();

  tl_window_open (window, (const char *[]){ path, NULL });
  tl_ui_wait_for_document (window);

  TlView *details = tl_ui_show_view (window, "details");

  tl_ui_key ("<Control>backslash");
  TL_UI_WAIT (locate (details).y > locate (get_view (window)).y);
  g_assert_cmpint (locate (get_view (window)).width, >, 600);
  tl_ui_key ("<Control>backslash");
  TL_UI_WAIT (locate (details).x > locate (get_view (window)).x);
}

static void
test_sidebar (void)
{
  TlWindow *window = tl_ui_new_window ();

  g_assert_true (has_sidebar (window));
  tl_ui_click ("Try the Sample");
  tl_ui_wait_for_document (window);
  g_assert_false (has_sidebar (window));
  tl_ui_key ("<Control>w");
  g_assert_true (has_sidebar (window));
  tl_ui_key ("F9");
  g_assert_false (has_sidebar (window));

  tl_ui_key ("F9");
  tl_ui_click ("Try the Sample");
  tl_ui_wait_for_document (window);
  g_assert_true (has_sidebar (window));
}

static void
test_status_line (void)
{
  TlWindow *window = tl_ui_open_sample ();

  g_assert_true (tl_ui_shows (window, "guest · 4 CPUs · 67,039 events in 3.34 s"));
  g_assert_true (tl_ui_shows (window, "■ System call"));
  g_assert_true (tl_ui_shows (window, "■ Softirq"));
  tl_ui_show_view (window, "functions");
  g_assert_false (tl_ui_shows (window, "■"));
  tl_ui_show_view (window, "control-flow");
  tl_ui_click ("Legend");
  tl_ui_find ("Events were lost");
}

static void
test_context_menu (void)
{
  TlWindow *window = tl_ui_open_sample ();

  tl_ui_click_at (get_view (window), 600, 200, GDK_BUTTON_SECONDARY);

  GtkWidget *menu = tl_ui_find_type (NULL, GTK_TYPE_MENU);
  g_autoptr (GList) items = gtk_container_get_children (GTK_CONTAINER (menu));

  g_assert_cmpstr (gtk_menu_item_get_label (items->data), ==, "Why?");
  g_assert_cmpuint (g_list_length (items), <=, 10);

  tl_ui_click ("All Commands");
  tl_ui_click ("Zoom and Pan");
  tl_ui_click ("Zoom In at Pointer");
  g_assert_false (tl_axis_shows_all (tl_view_get_axis (get_view (window))));
}

static void
test_event_types_are_whole (void)
{
  TlWindow *window = tl_ui_open_sample ();
  TlTarget target = tl_target ("events");
  const char *type = "lttng_ust_cyg_profile:func_entry";
  g_autoptr (PangoLayout) layout = gtk_widget_create_pango_layout (GTK_WIDGET (window), type);
  int width;

  target.text = "name == \"lttng_ust_cyg_profile:func_entry\"";
  tl_document_reveal (tl_window_get_document (window), &target);

  GtkTreeView *tree = tl_ui_find_type (tl_ui_find ("Bottom Pane"), GTK_TYPE_TREE_VIEW);
  GtkTreeViewColumn *column = gtk_tree_view_get_column (tree, 3);

  pango_layout_get_pixel_size (layout, &width, NULL);
  g_assert_cmpstr (gtk_tree_view_column_get_title (column), ==, "Type");
  TL_UI_WAIT (tl_ui_shows (tree, type) && gtk_tree_view_column_get_width (column) > width + 8);
}

int
main (int argc, char **argv)
{
  tl_ui_init (&argc, &argv);
  tl_ui_add ("/frame/timeline-has-half", test_timeline_has_half);
  tl_ui_add ("/frame/overview-is-aligned", test_overview_is_aligned);
  tl_ui_add ("/frame/tabs", test_tabs);
  tl_ui_add ("/frame/bottom-pane", test_bottom_pane);
  tl_ui_add ("/frame/critical-path-was-main-view", test_critical_path_was_main_view);
  tl_ui_add ("/frame/details-pane", test_details_pane);
  tl_ui_add ("/frame/details-go-beneath-when-narrow", test_details_go_beneath_when_narrow);
  tl_ui_add ("/frame/sidebar", test_sidebar);
  tl_ui_add ("/frame/status-line", test_status_line);
  tl_ui_add ("/frame/context-menu", test_context_menu);
  tl_ui_add ("/frame/event-types-are-whole", test_event_types_are_whole);
  return tl_ui_run ();
}
