/* The CPU Usage view: stacked charts of all CPUs and of each, above the busiest threads and
 * processes of the selection, or else of the visible range. */
#include "state/analyses/census/census.h"
#include "state/analyses/timelines/cpu-usage.h"
#include "state/analyses/timelines/load-format.h"
#include "state/tables/cpu-usage-table.h"
#include "state/tables/registry.h"
#include "views/charts/chart-view.h"
#include "views/cpu-usage/load-charts.h"
#include "widgets/split.h"

#include <glib/gi18n.h>

#define BIN_WIDTH 3
#define CHART_FRACTION 0.62
#define THREADS_FRACTION 0.55

G_DECLARE_FINAL_TYPE (TlCpuUsageView, tl_cpu_usage_view, TL, CPU_USAGE_VIEW, TlChartView)

struct _TlCpuUsageView
{
  TlChartView parent_instance;

  TlTable *threads;
  TlTable *processes;
  TlQuery *table_query;
  GtkLabel *scope_label;
  TlRange scope; /* That the tables were last asked for. */
};

G_DEFINE_FINAL_TYPE (TlCpuUsageView, tl_cpu_usage_view, TL_TYPE_CHART_VIEW)

static const TlTableLayout thread_layout = {
  &tl_cpu_usage_table,
  N_ ("Busiest threads"),
  N_ ("Busiest threads"),
  { "name", "tid", "percent", "cpu_ns" },
  "percent",
};

static const TlTableLayout process_layout = {
  &tl_cpu_usage_table,
  N_ ("Busiest processes"),
  N_ ("Busiest processes"),
  { "name", "pid", "percent", "cpu_ns" },
  "percent",
};

typedef struct
{
  TlTableRow *threads;
  TlTableRow *processes;
  TlCpuTimes all_cpus;
} Tables;

static gpointer
find_tables (TlModel *model, gpointer request, GCancellable *cancellable, GError **error)
{
  TlRange range = *(const TlRange *) request;
  g_autoptr (GArray) threads = tl_cpu_usage_list_threads (model, range, cancellable, error);

  if (threads == NULL)
    return NULL;

  g_autoptr (GArray) processes = tl_cpu_usage_list_processes (model, threads);
  Tables tables = { tl_table_layout_read_rows (&thread_layout, model, threads),
                    tl_table_layout_read_rows (&process_layout, model, processes),
                    tl_cpu_usage_measure_all (model, range) };

  return g_memdup2 (&tables, sizeof tables);
}

static void
free_tables (gpointer data)
{
  Tables *tables = data;

  tl_table_row_free (tables->threads);
  tl_table_row_free (tables->processes);
  g_free (tables);
}

static TlRange
get_scope (TlView *view)
{
  TlRange range = tl_axis_get_visible (tl_view_get_axis (view));

  tl_axis_get_selected_range (tl_view_get_axis (view), &range);
  return range;
}

static void
update_charts (TlChartView *view)
{
  TlLoadRequest request = {
    tl_bins_new (tl_axis_get_visible (tl_view_get_axis (TL_VIEW (view))),
                 tl_chart_view_get_width (view) / BIN_WIDTH),
    tl_document_get_thread (tl_view_get_document (TL_VIEW (view))),
    get_scope (TL_VIEW (view)),
  };

  tl_chart_view_request (view, g_memdup2 (&request, sizeof request));
}

static TlThreadId
get_row_thread (const TlTableRow *row)
{
  return row ? tl_table_def_locate (&tl_cpu_usage_table, row->data).thread : TL_THREAD_NONE;
}

static void
mark_selected_thread (TlCpuUsageView *self)
{
  TlThreadId thread = tl_document_get_thread (tl_view_get_document (TL_VIEW (self)));
  const TlTableRow *root = tl_table_get_rows (self->threads);
  const TlTableRow *found = NULL;

  for (guint i = 0; i < tl_table_row_count_children (root) && found == NULL; i++)
    if (get_row_thread (root->children->pdata[i]) == thread)
      found = root->children->pdata[i];

  if (found != tl_table_get_selected (self->threads))
    tl_table_select (self->threads, found);
  if (get_row_thread (tl_table_get_selected (self->processes)) != thread)
    tl_table_select (self->processes, NULL);
}

static void
show_scope (TlCpuUsageView *self, const TlCpuTimes *times)
{
  TlRange selected;
  gboolean is_selected = tl_axis_get_selected_range (tl_view_get_axis (TL_VIEW (self)), &selected);
  g_autofree char *length = tl_duration_format (tl_range_length (self->scope));
  g_autoptr (GString) text = g_string_new (NULL);

  g_string_printf (text, is_selected ? _ ("In the selected %s") : _ ("In the visible %s"), length);
  if (tl_load_is_uncertain (times->unknown_ns, times->total_ns))
    g_string_append_printf (text, _ (", %.1f%% unknown"),
                            100 * times->unknown_ns / times->total_ns);
  gtk_label_set_text (self->scope_label, text->str);
}

static void
show_tables (TlView *view, gpointer result)
{
  TlCpuUsageView *self = TL_CPU_USAGE_VIEW (view);
  g_autofree Tables *tables = result;

  show_scope (self, &tables->all_cpus);
  tl_table_set_rows (self->threads, tables->threads);
  tl_table_set_rows (self->processes, tables->processes);
  mark_selected_thread (self);
}

static void
on_row_selected (TlView *view, const TlTableRow *row)
{
  tl_document_select_thread (tl_view_get_document (view), get_row_thread (row));
}

static TlTable *
create_table (TlChartView *view, const TlTableLayout *layout)
{
  TlTable *table = tl_table_new (TL_VIEW (view), layout);

  g_signal_connect_swapped (table, "row-selected", G_CALLBACK (on_row_selected), view);
  g_signal_connect (table, "row-activated", G_CALLBACK (tl_table_reveal_row), NULL);
  return table;
}

static GtkWidget *
create_pane (TlChartView *view)
{
  static const TlQueryFuncs table_funcs = { find_tables, show_tables, g_free, free_tables };
  TlCpuUsageView *self = TL_CPU_USAGE_VIEW (view);

  self->table_query = tl_query_new (TL_VIEW (view), &table_funcs);
  self->threads = create_table (view, &thread_layout);
  self->processes = create_table (view, &process_layout);
  tl_table_add_filter_entry (self->threads, _ ("Filter threads"));
  self->scope_label = tl_view_add_remark (TL_VIEW (view), _ ("What the Figures Cover"));
  return tl_split_new (GTK_ORIENTATION_HORIZONTAL, GTK_WIDGET (self->threads),
                       GTK_WIDGET (self->processes), THREADS_FRACTION);
}

static void
refresh_pane (TlView *view, TlChanges changes)
{
  TlCpuUsageView *self = TL_CPU_USAGE_VIEW (view);
  TlRange scope = get_scope (view);
  gboolean has_new_scope = memcmp (&scope, &self->scope, sizeof scope) != 0;

  self->scope = scope;
  if (has_new_scope || changes & TL_CHANGE_MODEL)
    tl_query_start (self->table_query, g_memdup2 (&scope, sizeof scope));
  if (changes & TL_CHANGE_THREAD)
    mark_selected_thread (self);

  /* For these two, the base class has already asked for new charts. */
  if (changes & (TL_CHANGE_MODEL | TL_CHANGE_RANGE))
    return;
  if (has_new_scope || changes & TL_CHANGE_THREAD)
    update_charts (TL_CHART_VIEW (view));
}

static gboolean
has_data (TlModel *model)
{
  return tl_census_has_events (model, "*sched_switch");
}

static void
tl_cpu_usage_view_class_init (TlCpuUsageViewClass *klass)
{
  static const TlChartSetup setup = {
    .columns = TL_CHART_COLUMNS (N_ ("CPU"), N_ ("Busy"), "≥ 100.0%", "000000%"),
    .fraction = CHART_FRACTION,
    .key = { tl_load_layers, TL_N_LOAD_LAYERS },
    .query = { tl_load_charts_find, tl_chart_view_take_charts, g_free,
               (GDestroyNotify) g_ptr_array_unref },
    .update = update_charts,
    .create_pane = create_pane,
    .refresh_pane = refresh_pane,
    .empty = { N_ ("No CPU usage"), N_ ("This view needs the kernel’s sched_switch events."),
               "lttng enable-event --kernel sched_switch" },
  };

  tl_chart_view_class_set_up (TL_CHART_VIEW_CLASS (klass), &setup);
}

static void
tl_cpu_usage_view_init (TlCpuUsageView *self)
{
}

const TlViewInfo tl_cpu_usage_view_info = {
  .id = "cpu-usage",
  .title = N_ ("CPU Usage"),
  .summary = N_ ("How busy the CPUs were over time, and with which threads"),
  .kind = TL_VIEW_TIMELINE,
  .get_type = tl_cpu_usage_view_get_type,
  .commands = TL_CHART_COMMANDS,
  .events = "sched_switch",
  .has_data = has_data,
};
