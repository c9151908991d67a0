/* The window and the command line give the same rows for every registered table. */
#include "state/analyses/plugins/plugins.h"
#include "state/analyses/spans/definition-file.h"
#include "state/tables/cursor.h"
#include "state/tables/registry.h"
#include "support/cli.h"
#include "support/tables.h"
#include "support/ui.h"
#include "views/table/table-view.h"

#include <math.h>

/* Returns: the cells of a line of CSV, with their quotes left on. */
static GStrv
split_cells (const char *line)
{
  return g_regex_split_simple (",(?=(?:[^\"]*\"[^\"]*\")*[^\"]*$)", line, 0, 0);
}

static int
compare_lines (gconstpointer a, gconstpointer b)
{
  return strcmp (*(const char *const *) a, *(const char *const *) b);
}

/* Returns: the rows of @csv in sorted order, with percentages rounded and only the columns @keys.
 * The window adds a "path" before those of a tree, which is left out. */
static char *
project (const char *csv, GStrv keys)
{
  g_auto (GStrv) lines = g_strsplit (csv, "\n", -1);
  g_auto (GStrv) header = split_cells (lines[0]);
  g_autoptr (GPtrArray) rows = g_ptr_array_new_with_free_func (g_free);

  for (char **line = lines + 1; *line != NULL && **line != '\0'; line++)
    {
      /* The Latency view has a row for the sum of the others. */
      if (g_regex_match_simple ("^(All)?,?All,", *line, 0, 0))
        continue;

      g_auto (GStrv) cells = split_cells (*line);
      GString *row = g_string_new (NULL);

      for (char **key = keys + g_str_equal (keys[0], "path"); *key != NULL; key++)
        {
          guint index = 0;

          g_assert_true (g_strv_contains ((const char *const *) header, *key));
          while (!g_str_equal (header[index], *key))
            index++;

          const char *cell = index < g_strv_length (cells) ? cells[index] : "";

          if (g_str_has_suffix (*key, "percent"))
            g_string_append_printf (row, "%.0f,", round (g_ascii_strtod (cell, NULL) * 10));
          else
            g_string_append_printf (row, "%s,", cell);
        }
      g_ptr_array_add (rows, g_string_free (row, FALSE));
    }

  g_ptr_array_sort (rows, compare_lines);
  g_ptr_array_add (rows, NULL);
  return g_strjoinv ("\n", (GStrv) rows->pdata);
}

/* Compares the table called @name with a command, which has the nullable @options, with spaces
 * between them.
 * Returns: whether they have rows. */
static gboolean
assert_same_rows (TlView *view, const char *name, const char *command, const char *options)
{
  TlRange range = tl_view_get_scope (view);
  gboolean is_whole = range.begin == TL_TIME_MIN;
  g_autofree char *begin = g_strdup_printf ("--begin=%" G_GINT64_FORMAT, range.begin);
  g_autofree char *end = g_strdup_printf ("--end=%" G_GINT64_FORMAT, range.end);
  g_autofree char *sample = tl_test_sample_path ();
  g_auto (GStrv) words = g_strsplit (options ? options : "", " ", 2);
  const char *second = words[0] ? words[1] : NULL;
  g_autofree char *printed =
      is_whole ? tl_test_cli_output (command, "--format=csv", sample, words[0], second, NULL)
               : tl_test_cli_output (command, "--format=csv", sample, begin, end, words[0], second,
                                     NULL);
  g_autofree char *shown = tl_table_to_csv (tl_ui_find_table (name), FALSE);
  g_autofree char *header = g_strndup (shown, strcspn (shown, "\r\n"));
  g_auto (GStrv) keys = split_cells (header);
  g_autofree char *printed_rows = project (printed, keys);
  g_autofree char *shown_rows = project (shown, keys);

  g_assert_cmpstr (shown_rows, ==, printed_rows);
  return *shown_rows != '\0';
}

static void
select_second_second (TlView *view)
{
  TlTime start = tl_model_get_range (tl_view_get_model (view)).begin;

  tl_axis_select (tl_view_get_axis (view), start + TL_SECOND, start + 2 * TL_SECOND);
  tl_ui_settle ();
}

/* Returns: (nullable): the options without which the table has no rows. */
static const char *
get_needed_options (const TlTableDef *def)
{
  if (def == &tl_groups_table)
    return "--by=fields.next_tid --filter=sched_switch";
  if (def == &tl_outliers_table)
    return "--kind=function";
  if (def == &tl_counters_table)
    return "--event=sched_switch --field=fields.next_tid";
  return def == &tl_intervals_table || def == &tl_why_table ? "--thread=168" : NULL;
}

static GtkWidget *
find_control (const char *parameter)
{
  g_autoptr (GPtrArray) widgets = tl_ui_list_widgets (NULL);

  for (guint i = 0; i < widgets->len; i++)
    if (g_str_equal (gtk_widget_get_name (widgets->pdata[i]), parameter))
      return widgets->pdata[i];
  g_error ("No control is called “%s”", parameter);
}

static void
wait_for (TlView *view)
{
  tl_ui_flush ();
  TL_UI_WAIT (!tl_view_is_busy (view));
}

/* Turns on each flag that chooses a variant. */
static void
check_variants (TlView *view, const TlTableDef *def, const char *option)
{
  for (const TlTableParameter *each = def->parameters; each != NULL && each->name != NULL; each++)
    if (each->variant != NULL)
      {
        GtkWidget *control = find_control (each->name);
        gboolean is_flag = each->type == TL_PARAMETER_FLAG;
        g_autofree char *options =
            g_strconcat ("--", each->name, is_flag ? "" : "=5", option ? " " : NULL, option, NULL);

        if (is_flag)
          gtk_toggle_button_set_active (GTK_TOGGLE_BUTTON (control), TRUE);
        else
          {
            gtk_entry_set_text (GTK_ENTRY (control), "5");
            gtk_widget_activate (control);
          }
        wait_for (view);
        g_assert_true (assert_same_rows (view, tl_view_get_info (view)->title, def->name, options));
        if (is_flag)
          gtk_toggle_button_set_active (GTK_TOGGLE_BUTTON (control), FALSE);
      }
}

/* Types each "--NAME=VALUE" of @options into its control. */
static void
enter_options (const char *options)
{
  g_auto (GStrv) words = g_strsplit_set (options, " =", -1);

  for (char **word = words; *word != NULL; word += 2)
    {
      GtkWidget *control = find_control (word[0] + strlen ("--"));

      if (GTK_IS_COMBO_BOX (control))
        g_assert_true (gtk_combo_box_set_active_id (GTK_COMBO_BOX (control), word[1]));
      else
        gtk_entry_set_text (GTK_ENTRY (control), word[1]);
    }
  gtk_widget_activate (find_control (words[0] + strlen ("--")));
}

/* @option is nullable, and is as for assert_same_rows(). */
static void
check_table (const TlTableDef *def, TlDocument *document, const char *option)
{
  TlViewInfo info = tl_table_view_describe (def);
  TlView *view = tl_view_new (&info, document);
  GtkWidget *window = gtk_window_new (GTK_WINDOW_TOPLEVEL);

  g_test_message ("%s", def->name);
  for (const TlTableColumn *column = def->columns; column->key != NULL; column++)
    g_assert_nonnull (column->doc);

  tl_axis_clear_selection (tl_document_get_axis (document));
  gtk_container_add (GTK_CONTAINER (window), GTK_WIDGET (view));
  gtk_window_set_default_size (GTK_WINDOW (window), 1200, 600);
  gtk_widget_show (GTK_WIDGET (view));
  gtk_widget_show (window);
  if (option != NULL && def->parameters != NULL)
    enter_options (option);
  wait_for (view);

  if (def->events == NULL || tl_table_def_has_events (def, tl_document_get_model (document)))
    {
      g_assert_true (assert_same_rows (view, info.title, def->name, option));
      select_second_second (view);
      wait_for (view);
      assert_same_rows (view, info.title, def->name, option);
      tl_axis_clear_selection (tl_document_get_axis (document));
      check_variants (view, def, option);
    }
  else
    g_assert_true (tl_ui_shows (view, def->events));
  gtk_widget_destroy (window);
}

static void
test_registry (void)
{
  TlSpanDefinition sync = { "sync", "syscall_entry_fsync", "syscall_exit_fsync", .label = "fd" };

  g_assert_true (tl_span_file_save (&sync, NULL));

  TlDocument *document = tl_view_get_document (tl_ui_show_view (tl_ui_open_sample (), "resources"));

  /* These need a base, a plug-in or a user's events, and have tests of their own. */
  for (const TlTableDef *const *def = tl_table_def_list (); *def != NULL; def++)
    if (*def != &tl_diff_table && *def != &tl_plugins_table && *def != &tl_spans_table)
      check_table (*def, document, get_needed_options (*def));
}

static void
test_plugins (void)
{
  TlDocument *document = tl_view_get_document (tl_ui_show_view (tl_ui_open_sample (), "resources"));
  g_autofree char *plugin = g_test_build_filename (G_TEST_BUILT, "views", "file-activity.so", NULL);
  g_autofree char *options = g_strconcat ("--rows --plugin=", plugin, NULL);
  g_auto (GStrv) problems = tl_plugins_load ((const char *[]){ plugin, NULL }, NULL);

  g_assert_nonnull (problems);
  check_table (&tl_plugins_table, document, options);
}

static void
test_cpu_usage_view (void)
{
  TlView *view = tl_ui_show_view (tl_ui_open_sample (), "cpu-usage");

  select_second_second (view);
  g_assert_true (assert_same_rows (view, "Busiest threads", "cpu-usage", NULL));
  g_assert_true (assert_same_rows (view, "Busiest processes", "cpu-usage", "--by=process"));
}

/* The command line lists the threads and their names apart. */
static void
assert_same_tree_of_threads (void)
{
  g_autofree char *sample = tl_test_sample_path ();
  g_autofree char *threads =
      tl_test_cli_output ("latency", "--format=csv", "--by=thread", sample, NULL);
  g_autofree char *names =
      tl_test_cli_output ("latency", "--format=csv", "--by=name,thread", sample, NULL);
  g_autofree char *shown = tl_table_to_csv (tl_ui_find_table ("Latencies"), FALSE);
  g_auto (GStrv) keys = split_cells ("name,tid,count,total_ns,p99_ns");
  g_autofree char *thread_rows = project (threads, keys);
  g_autofree char *name_rows = project (names, keys);
  g_autofree char *printed =
      g_strconcat ("name,tid,count,total_ns,p99_ns\n", thread_rows, "\n", name_rows, NULL);
  g_autofree char *printed_rows = project (printed, keys);
  g_autofree char *shown_rows = project (shown, keys);

  g_assert_cmpstr (shown_rows, ==, printed_rows);
}

static void
test_latency_view (void)
{
  TlView *view = tl_ui_show_view (tl_ui_open_sample (), "latency");

  select_second_second (view);
  g_assert_true (assert_same_rows (view, "Latencies", "latency", NULL));
  g_assert_true (assert_same_rows (view, "Longest cases", "latency", "--longest=50"));
  gtk_combo_box_set_active_id (GTK_COMBO_BOX (tl_ui_find ("Grouping")), "thread");
  tl_axis_clear_selection (tl_view_get_axis (view));
  tl_ui_settle ();
  assert_same_tree_of_threads ();
}

static void
test_functions_view (void)
{
  TlView *view = tl_ui_show_view (tl_ui_open_sample (), "functions");

  tl_view_set_toggle (view, "spread", TRUE);
  g_assert_true (assert_same_rows (view, "Report", "report", NULL));
  tl_view_set_toggle (view, "spread", FALSE);
  tl_ui_flush ();
  g_assert_true (assert_same_rows (view, "Call Tree", "graph", "--columns=width,self,entries"));
}

static void
test_difference (void)
{
  TlView *view = tl_ui_show_view (tl_ui_open_sample (), "functions");
  TlTime start = tl_model_get_range (tl_view_get_model (view)).begin;

  tl_axis_select (tl_view_get_axis (view), start, start + 2 * TL_SECOND);
  g_action_group_activate_action (gtk_widget_get_action_group (GTK_WIDGET (view), "view"),
                                  "compare", NULL);
  tl_ui_click ("Compare");
  tl_axis_select (tl_view_get_axis (view), start + 2 * TL_SECOND, start + 3 * TL_SECOND);
  tl_ui_settle ();
  g_assert_true (assert_same_rows (view, "Difference", "diff", "--base-end=+2s --magnitude"));
}

static void
test_statistics_view (void)
{
  TlView *view = tl_ui_show_view (tl_ui_open_sample (), "statistics");

  g_assert_true (assert_same_rows (view, "Statistics", "stats", "--tree"));
  select_second_second (view);
  g_assert_true (assert_same_rows (view, "Statistics", "stats", "--tree"));
}

static void
test_critical_path_view (void)
{
  TlWindow *window = tl_ui_open_sample ();
  TlView *view = tl_ui_show_view (window, "resources");
  g_autoptr (TlCatalog) catalog = tl_model_ref_catalog (tl_view_get_model (view));
  g_autoptr (GPtrArray) threads = tl_catalog_list_holders (catalog, TL_HOST_ANY, 168, TL_RANGE_ALL);

  tl_document_select_thread (tl_view_get_document (view),
                             ((const TlThreadInfo *) threads->pdata[0])->identity.id);
  select_second_second (view);
  view = tl_ui_show_view (window, "critical-path");
  g_assert_true (assert_same_rows (view, "Summary of the path", "why", "--thread=168 --tree"));
}

static void
test_disk_view (void)
{
  TlView *view = tl_ui_show_view (tl_ui_open_sample (), "disk");

  g_assert_true (assert_same_rows (view, "Disk requests", "disk", NULL));
  gtk_toggle_button_set_active (GTK_TOGGLE_BUTTON (find_control ("list")), TRUE);
  tl_ui_settle ();
  g_assert_true (assert_same_rows (view, "Disk requests", "disk", "--list"));
}

static void
test_row_leads_to_thread (void)
{
  TlWindow *window = tl_ui_open_sample ();
  TlView *view = tl_ui_show_view (window, "threads");
  TlTable *table = tl_ui_find_table ("Threads");
  const TlTableRow *root = tl_table_get_rows (table);
  const TlTableRow *row = root->children->pdata[root->children->len - 1];

  g_signal_emit_by_name (table, "row-activated", row);
  tl_ui_settle ();
  g_assert_cmpuint (tl_document_get_thread (tl_view_get_document (view)), ==, root->children->len);
  g_assert_false (gtk_widget_get_mapped (GTK_WIDGET (view)));
}

int
main (int argc, char **argv)
{
  tl_ui_init (&argc, &argv);
  tl_ui_add ("/tables/registry", test_registry);
  tl_ui_add ("/tables/cpu-usage-view", test_cpu_usage_view);
  tl_ui_add ("/tables/latency-view", test_latency_view);
  tl_ui_add ("/tables/functions-view", test_functions_view);
  tl_ui_add ("/tables/difference", test_difference);
  tl_ui_add ("/tables/statistics-view", test_statistics_view);
  tl_ui_add ("/tables/critical-path-view", test_critical_path_view);
  tl_ui_add ("/tables/disk-view", test_disk_view);
  tl_ui_add ("/tables/row-leads-to-thread", test_row_leads_to_thread);
  /* Last, since a plug-in stays loaded. */
  tl_ui_add ("/tables/plugins", test_plugins);
  return tl_ui_run ();
}
