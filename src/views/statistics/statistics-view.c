/* The Statistics view: a tree of totals for the whole trace and the selection, side by side. */
#include "state/analyses/timelines/cpu-usage.h"
#include "state/analyses/timelines/load-format.h"
#include "state/tables/stat-tree-table.h"
#include "views/base/query.h"
#include "views/kernel/styles.h"
#include "views/statistics/share-chart.h"
#include "views/statistics/stat-links.h"
#include "widgets/layout.h"

#include <glib/gi18n.h>

G_DECLARE_FINAL_TYPE (TlStatisticsView, tl_statistics_view, TL, STATISTICS_VIEW, TlView)

/* A request, which its worker completes. It comes with the earlier tallies that are still valid. */
typedef struct
{
  TlStatSources sources;
  TlRange selected; /* Empty without a selection. */
  guint generation;
  TlTableRow *rows;
  TlCpuTimes whole_times, selected_times;
} Job;

struct _TlStatisticsView
{
  TlView parent_instance;

  TlTable *table;
  TlShareChart *chart;
  GtkLabel *unknown_label;
  TlQuery *query;

  Job *shown;       /* Nullable. Its rows have gone to the table. */
  guint generation; /* Counts the changes of the model. */
};

G_DEFINE_FINAL_TYPE (TlStatisticsView, tl_statistics_view, TL_TYPE_VIEW)

static const TlTableLayout layout = { &tl_stat_tree_table, N_ ("Statistics"),
                                      .sort_key = "busy_ns" };

/* The chart */

/* Modes have the colours that the timelines give them. */
static void
recolour_mode (const TlTableRow *row, const TlPalette *palette, TlColour *colour)
{
  static const TlCpuStatus statuses[] = {
    [TL_MODE_UNKNOWN] = TL_CPU_RUNNING, [TL_MODE_USER] = TL_CPU_USER,
    [TL_MODE_SYSCALL] = TL_CPU_SYSCALL, [TL_MODE_IRQ] = TL_CPU_IRQ,
    [TL_MODE_SOFTIRQ] = TL_CPU_SOFTIRQ, [TL_STAT_MODE_IDLE] = TL_CPU_IDLE,
  };
  const TlStatRow *place = row->data;

  if (place->level == TL_STAT_MODE)
    *colour = tl_state_look_get_colour (
        &tl_cpu_style.states[statuses[place->path.values[TL_STAT_MODE]]], palette);
}

/* The list that is open when the view is new. */
static const TlTableRow *
find_default_list (const TlTableRow *row)
{
  for (guint i = 0; i < tl_table_row_count_children (row); i++)
    if (((TlTableRow *) row->children->pdata[i])->flags & TL_TABLE_ROW_EXPANDED)
      return find_default_list (row->children->pdata[i]);

  return row;
}

static const TlTableRow *
choose_list (TlStatisticsView *self)
{
  const TlTableRow *root = tl_table_get_rows (self->table);
  const TlTableRow *row = tl_table_get_selected (self->table);

  if (row == NULL)
    return find_default_list (root);
  return row->parent == root || (row->flags & TL_TABLE_ROW_HEADING) ? row : row->parent;
}

/* That of the sorted column, if the list has any of it. */
static TlStatMeasure
choose_measure (TlStatisticsView *self, const TlTableRow *list)
{
  guint sorted = tl_table_get_sort_column (self->table);
  TlStatMeasure measure = sorted < TL_STAT_COLUMN_WHOLE || sorted >= TL_STAT_COLUMN_WHOLE_IDLE
                              ? TL_STAT_MEASURE_CPU
                              : (sorted - TL_STAT_COLUMN_WHOLE) % TL_STAT_N_MEASURES;

  for (guint i = 0; i < tl_table_row_count_children (list); i++)
    if (((TlTableRow *) list->children->pdata[i])->cells[TL_STAT_COLUMN_WHOLE + measure].number > 0)
      return measure;

  return TL_STAT_MEASURE_EVENTS;
}

static void
update_chart (TlStatisticsView *self)
{
  if (self->shown == NULL)
    return;

  const TlTableRow *list = choose_list (self);
  TlStatMeasure measure = choose_measure (self, list);
  const TlShareBar bars[TL_SHARE_CHART_MAX_BARS] = {
    { _ ("Whole trace"), TL_STAT_COLUMN_WHOLE + measure },
    { _ ("Selection"), TL_STAT_COLUMN_SELECTION + measure },
  };
  g_autofree char *title = g_strdup_printf (
      "%s · %s", list->cells[TL_STAT_COLUMN_NAME].text,
      _ (tl_table_get_column (self->table, TL_STAT_COLUMN_WHOLE + measure)->title));

  tl_share_chart_show (self->chart, title, list, bars, self->shown->sources.selection ? 2 : 1);
}

/* Where rows lead */

static const TlStatRow *
get_selected_place (TlStatisticsView *self)
{
  static const TlStatRow everywhere = { 0 };
  const TlTableRow *row = tl_table_get_selected (self->table);

  return row ? row->data : &everywhere;
}

static TlThreadId
get_selected_thread (TlStatisticsView *self)
{
  return self->shown ? tl_stat_path_get_thread (&get_selected_place (self)->path,
                                                self->shown->sources.whole)
                     : TL_THREAD_NONE;
}

static TlCpuId
get_selected_cpu (TlStatisticsView *self)
{
  return tl_stat_path_get_cpu (&get_selected_place (self)->path,
                               tl_view_get_model (TL_VIEW (self)));
}

static void
show_thread (TlView *view)
{
  TlTarget target = tl_target ("control-flow");

  target.thread = get_selected_thread (TL_STATISTICS_VIEW (view));
  tl_document_reveal (tl_view_get_document (view), &target);
}

static void
show_cpu (TlView *view)
{
  TlTarget target = tl_target ("resources");

  target.cpu = get_selected_cpu (TL_STATISTICS_VIEW (view));
  tl_document_reveal (tl_view_get_document (view), &target);
}

static void
show_events (TlView *view)
{
  TlStatisticsView *self = TL_STATISTICS_VIEW (view);
  g_autofree char *filter = tl_stat_path_to_filter (
      &get_selected_place (self)->path, self->shown->sources.whole, tl_view_get_model (view));
  TlTarget target = tl_target ("events");

  target.text = filter;
  tl_document_reveal (tl_view_get_document (view), &target);
}

static void
on_row_activated (TlStatisticsView *self)
{
  TlStatLevel level = get_selected_place (self)->level;

  if ((level == TL_STAT_PROCESS || level == TL_STAT_FUNCTION) &&
      get_selected_thread (self) != TL_THREAD_NONE)
    show_thread (TL_VIEW (self));
  else if (level == TL_STAT_CPU && get_selected_cpu (self) != TL_CPU_ID_NONE)
    show_cpu (TL_VIEW (self));
  else
    show_events (TL_VIEW (self));
}

static void
update_commands (TlStatisticsView *self)
{
  TlView *view = TL_VIEW (self);

  tl_view_set_command_enabled (view, "show-thread", get_selected_thread (self) != TL_THREAD_NONE);
  tl_view_set_command_enabled (view, "show-cpu", get_selected_cpu (self) != TL_CPU_ID_NONE);
  tl_view_set_command_enabled (view, "show-events", tl_table_get_selected (self->table) != NULL);
}

static void
on_row_selected (TlStatisticsView *self)
{
  TlThreadId thread = get_selected_thread (self);

  if (thread != TL_THREAD_NONE)
    tl_document_select_thread (tl_view_get_document (TL_VIEW (self)), thread);
  update_commands (self);
  update_chart (self);
}

/* Computing the rows */

static void
clear_job (gpointer data)
{
  Job *job = data;

  tl_stat_sources_clear (&job->sources);
  g_clear_pointer (&job->rows, tl_table_row_free);
}

static void
release_job (gpointer job)
{
  g_atomic_rc_box_release_full (job, clear_job);
}

static gpointer
run_job (TlModel *model, gpointer request, GCancellable *cancellable, GError **error)
{
  Job *job = request;
  g_autoptr (GArray) rows =
      tl_stat_tree_table_list (model, job->selected, &job->sources, cancellable, error);

  if (rows == NULL)
    return NULL;

  job->whole_times = tl_cpu_usage_measure_all (model, TL_RANGE_ALL);
  job->selected_times = tl_cpu_usage_measure_all (model, job->selected);
  job->rows = tl_table_layout_read_rows (&layout, model, rows);
  return g_atomic_rc_box_acquire (job);
}

static void
show_selection_columns (TlStatisticsView *self, gboolean are_shown)
{
  for (guint i = 0; i < TL_STAT_N_MEASURES; i++)
    tl_table_show_column (self->table, TL_STAT_COLUMN_SELECTION + i, are_shown);
  tl_table_show_column (self->table, TL_STAT_COLUMN_SELECTION_IDLE, are_shown);
}

/* The shares are of the time that is known, so the view must say when that is not all. */
static void
show_unknown_time (TlStatisticsView *self)
{
  const TlCpuTimes *whole = &self->shown->whole_times, *selected = &self->shown->selected_times;
  g_autoptr (GString) text = g_string_new (NULL);

  if (tl_load_is_uncertain (whole->unknown_ns, whole->total_ns) ||
      tl_load_is_uncertain (selected->unknown_ns, selected->total_ns))
    g_string_printf (text, _ ("Left out as unknown: %.1f%% of the CPUs’ time"),
                     100 * whole->unknown_ns / whole->total_ns);
  if (text->len > 0 && selected->total_ns > 0)
    g_string_append_printf (text, _ (", %.1f%% in the selection"),
                            100 * selected->unknown_ns / selected->total_ns);
  gtk_label_set_text (self->unknown_label, text->str);
}

static void
show_job (TlView *view, gpointer result)
{
  TlStatisticsView *self = TL_STATISTICS_VIEW (view);

  g_clear_pointer (&self->shown, release_job);
  self->shown = result;
  show_selection_columns (self, self->shown->sources.selection != NULL);

  tl_table_set_rows (self->table, g_steal_pointer (&self->shown->rows));
  update_commands (self);
  show_unknown_time (self);
  update_chart (self);
}

static void
start_job (TlStatisticsView *self)
{
  Job *job = g_atomic_rc_box_new0 (Job);
  const Job *shown = self->shown;

  tl_axis_get_selected_range (tl_view_get_axis (TL_VIEW (self)), &job->selected);
  job->generation = self->generation;
  job->sources.expanded = tl_table_dup_expanded (self->table);

  if (shown != NULL && shown->generation == job->generation)
    {
      job->sources.whole = tl_tally_ref (shown->sources.whole);
      if (shown->sources.selection != NULL &&
          memcmp (&shown->selected, &job->selected, sizeof (TlRange)) == 0)
        job->sources.selection = tl_tally_ref (shown->sources.selection);
    }

  tl_query_start (self->query, job);
}

static void
tl_statistics_view_refresh (TlView *view, TlChanges changes)
{
  TlStatisticsView *self = TL_STATISTICS_VIEW (view);

  if (tl_model_get_n_events (tl_view_get_model (view)) == 0)
    {
      tl_view_show_empty (view, _ ("No events"), _ ("The trace holds no event to count."), NULL);
      return;
    }

  tl_view_show_content (view);
  self->generation += (changes & TL_CHANGE_MODEL) != 0;
  if (changes & (TL_CHANGE_MODEL | TL_CHANGE_SELECTION))
    start_job (self);
}

static void
tl_statistics_view_constructed (GObject *object)
{
  static const TlQueryFuncs funcs = { run_job, show_job, release_job, release_job };
  TlStatisticsView *self = TL_STATISTICS_VIEW (object);
  TlView *view = TL_VIEW (object);
  GtkContainer *chart, *table;
  GtkWidget *box =
      tl_layout_load (TL_LAYOUT ("statistics"), "chart", &chart, "table", &table, NULL);

  G_OBJECT_CLASS (tl_statistics_view_parent_class)->constructed (object);

  self->query = tl_query_new (view, &funcs);
  self->table = tl_table_new (view, &layout);
  self->chart = tl_share_chart_new (self->table, recolour_mode);
  tl_table_add_filter_entry (self->table, _ ("Filter rows"));
  self->unknown_label = tl_view_add_remark (view, _ ("Time That the Trace Does Not Cover"));
  g_object_connect (self->table, "swapped-signal::row-selected", on_row_selected, self,
                    "swapped-signal::row-activated", on_row_activated, self,
                    "swapped-signal::children-wanted", start_job, self, "swapped-signal::sorted",
                    update_chart, self, NULL);

  gtk_container_add (chart, GTK_WIDGET (self->chart));
  gtk_container_add (table, GTK_WIDGET (self->table));
  tl_view_set_content (view, box);
  show_selection_columns (self, FALSE);
  update_commands (self);
}

static void
tl_statistics_view_finalize (GObject *object)
{
  g_clear_pointer (&TL_STATISTICS_VIEW (object)->shown, release_job);
  G_OBJECT_CLASS (tl_statistics_view_parent_class)->finalize (object);
}

static void
tl_statistics_view_class_init (TlStatisticsViewClass *klass)
{
  G_OBJECT_CLASS (klass)->constructed = tl_statistics_view_constructed;
  G_OBJECT_CLASS (klass)->finalize = tl_statistics_view_finalize;
  TL_VIEW_CLASS (klass)->refresh = tl_statistics_view_refresh;
}

static void
tl_statistics_view_init (TlStatisticsView *self)
{
}

static void
toggle_chart (TlView *view, gboolean is_on)
{
  gtk_widget_set_visible (GTK_WIDGET (TL_STATISTICS_VIEW (view)->chart), is_on);
}

static const TlCommand commands[] = {
  { "show-thread", NULL, N_ ("Thread"), N_ ("Show the row’s thread in Control Flow"), "t",
    show_thread },
  { "show-cpu", NULL, N_ ("CPU"), N_ ("Show the row’s CPU in Resources"), "c", show_cpu },
  { "show-events", NULL, N_ ("Events"), N_ ("List the row’s events"), "e", show_events },
  { "chart", NULL, N_ ("Chart of the Largest Shares"), NULL, NULL, NULL, toggle_chart,
    TL_COMMAND_STARTS_GROUP | TL_COMMAND_IN_MENU | TL_COMMAND_STARTS_ON },
  { NULL },
};

const TlViewInfo tl_statistics_view_info = {
  .id = "statistics",
  .title = N_ ("Statistics"),
  .summary = N_ ("Events and time by CPU, thread, mode and event type"),
  .kind = TL_VIEW_ANALYSIS,
  .get_type = tl_statistics_view_get_type,
  .commands = { commands, tl_table_commands },
};
