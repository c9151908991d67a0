/* Outliers, and what Latency shows of functions and threads, through the window. */
#include "support/tables.h"
#include "support/ui.h"
#include "views/details/cards.h"

#define FIRST_CAUSE "3 of 100 put requests"
#define SECOND_CAUSE "2 of 200 get requests"

/* Clicks the one widget of @type that shows @part. */
static void
click_on (GType type, const char *part)
{
  g_autoptr (GPtrArray) widgets = tl_ui_list_widgets (NULL);

  for (guint i = 0; i < widgets->len; i++)
    if (g_type_is_a (G_OBJECT_TYPE (widgets->pdata[i]), type) &&
        tl_ui_shows (widgets->pdata[i], part))
      {
        tl_ui_click_at (widgets->pdata[i], 12, 12, GDK_BUTTON_PRIMARY);
        tl_ui_settle ();
        return;
      }
  g_error ("Nothing in sight shows “%s”", part);
}

static GtkWidget *
find_details (TlWindow *window)
{
  GtkWidget *cards = tl_ui_find_type (window, TL_TYPE_FINDING_CARDS);

  tl_ui_settle ();
  return gtk_widget_get_ancestor (cards, TL_TYPE_VIEW);
}

static TlTime
get_selected_length (GtkWidget *view)
{
  return tl_range_length (tl_view_get_scope (TL_VIEW (view)));
}

static void
test_three_clicks (void)
{
  g_autofree char *path = tl_test_external_path ("known/spans/trace");

  if (path == NULL)
    return;

  TlWindow *window = tl_ui_open (path);
  GtkWidget *details = find_details (window);

  click_on (GTK_TYPE_BUTTON, FIRST_CAUSE);
  g_assert_true (tl_ui_shows (details, "took about 441 ms, where 1.69 ms is usual: they waited for "
                                       "a lock while flusher was in fsync"));
  g_assert_cmpint (get_selected_length (details), ==, 461575370);

  click_on (GTK_TYPE_BUTTON, "Show All Outliers");

  GtkWidget *causes = tl_ui_find ("Causes");

  g_assert_true (tl_ui_shows (causes, FIRST_CAUSE));
  g_assert_cmpuint (
      tl_table_row_count_children (tl_table_get_rows (tl_ui_find_table ("Slow cases"))), ==, 3);

  click_on (GTK_TYPE_LIST_BOX_ROW, SECOND_CAUSE);
  g_assert_true (tl_ui_shows (details, "307 ms, where 299 µs is usual: it waited for CPU 1 behind "
                                       "hog."));
  g_assert_cmpuint (
      tl_table_row_count_children (tl_table_get_rows (tl_ui_find_table ("Slow cases"))), ==, 2);
}

static void
test_case_leads_to_its_place (void)
{
  TlWindow *window = tl_ui_open_sample ();
  GtkWidget *details = find_details (window);

  click_on (GTK_TYPE_BUTTON, "Slow function");
  click_on (GTK_TYPE_BUTTON, "Show All Outliers");

  TlView *view = TL_VIEW (gtk_widget_get_ancestor (tl_ui_find ("Causes"), TL_TYPE_VIEW));
  g_autofree char *before = tl_ui_read_text (tl_ui_find ("Causes"));

  g_action_group_activate_action (gtk_widget_get_action_group (GTK_WIDGET (view), "view"),
                                  "copy-causes", NULL);

  g_autofree char *copied = tl_ui_read_clipboard ();

  g_assert_true (g_str_has_prefix (copied, "6 of 240 calls of handle_request took "));
  click_on (GTK_TYPE_LIST_BOX_ROW, "calls of handle_request");

  TlTable *cases = tl_ui_find_table ("Slow cases");
  const TlTableRow *first = tl_ui_find_row (cases, "handle_request");
  TlTime duration = first->cells[2].number;

  tl_ui_click_row (cases, "handle_request");
  tl_ui_settle ();
  g_assert_false (gtk_widget_get_mapped (GTK_WIDGET (view)));
  g_assert_cmpint (get_selected_length (details), ==, duration);
  g_assert_true (tl_ui_shows (details, "Against the usual case"));
  g_assert_true (tl_ui_shows (details, "flush_journal"));

  /* The selection of that case has not narrowed the list. */
  tl_ui_show_view (window, "outliers");

  g_autofree char *after = tl_ui_read_text (tl_ui_find ("Causes"));

  g_assert_cmpstr (after, ==, before);
}

static void
test_latency_of_one_thread (void)
{
  TlWindow *window = tl_ui_open_sample ();

  tl_ui_show_view (window, "latency");
  gtk_combo_box_set_active_id (GTK_COMBO_BOX (tl_ui_find ("Kind of Latency")), "function");
  gtk_combo_box_set_active_id (GTK_COMBO_BOX (tl_ui_find ("Grouping")), "thread");
  tl_ui_settle ();

  TlTable *groups = tl_ui_find_table ("Latencies");

  g_assert_cmpint (tl_ui_get_number (groups, "worker-0 / handle_request", 2), ==, 87);
  /* This unfolds the thread. */
  tl_table_select (groups, tl_ui_find_row (groups, "worker-0 / flush_journal"));
  tl_ui_click_row (groups, "worker-0 / parse_request");
  tl_ui_settle ();

  TlTable *cases = tl_ui_find_table ("Longest cases");

  g_assert_true (tl_ui_shows (cases, "parse_request"));
  g_assert_false (tl_ui_shows (cases, "handle_request"));

  g_autofree char *csv = tl_table_to_csv (cases, FALSE);

  g_assert_nonnull (strstr (csv, "worker-0"));
  g_assert_null (strstr (csv, "worker-1"));

  gtk_combo_box_set_active_id (GTK_COMBO_BOX (tl_ui_find ("Kind of Latency")), "sched");
  tl_ui_settle ();
  g_assert_true (tl_ui_shows (groups, "nice 0"));
}

int
main (int argc, char **argv)
{
  tl_ui_init (&argc, &argv);
  tl_ui_add ("/outliers-view/three-clicks", test_three_clicks);
  tl_ui_add ("/outliers-view/case-leads-to-its-place", test_case_leads_to_its_place);
  tl_ui_add ("/outliers-view/latency-of-one-thread", test_latency_of_one_thread);
  return tl_ui_run ();
}
