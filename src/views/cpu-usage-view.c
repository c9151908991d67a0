/* The CPU Usage view: stacked charts of all CPUs and of each, above the busiest threads and
 * processes of the visible range. */
#include "state/cpu-usage.h"
#include "state/kernel/timelines.h"
#include "state/statistics/statistics.h"
#include "state/summaries/record-table.h"
#include "views/charts/area-chart.h"
#include "views/charts/chart-view.h"
#include "views/kernel/colours.h"
#include "views/query.h"
#include "views/split.h"
#include "views/table/table.h"

#include <glib/gi18n.h>

#define BIN_WIDTH 3
#define CHART_FRACTION 0.62
#define THREADS_FRACTION 0.55
#define TOTAL_KEY G_MAXUINT32

#define TL_TYPE_CPU_USAGE_VIEW (tl_cpu_usage_view_get_type ())
G_DECLARE_FINAL_TYPE (TlCpuUsageView, tl_cpu_usage_view, TL, CPU_USAGE_VIEW, TlChartView)

struct _TlCpuUsageView
{
  TlChartView parent_instance;

  TlTable *threads;
  TlTable *processes;
  TlQuery *chart_query;
  TlQuery *table_query;
};

G_DEFINE_FINAL_TYPE (TlCpuUsageView, tl_cpu_usage_view, TL_TYPE_CHART_VIEW)

static TlKernelTimelines *
get_timelines (TlModel *model)
{
  return tl_model_get_analysis (model, TL_TYPE_KERNEL_TIMELINES);
}

static TlThreadIdentity
identify (TlModel *model, TlThreadId thread)
{
  g_autoptr (TlModelLock) lock = tl_model_lock (model);

  return tl_kernel_timelines_get_thread (get_timelines (model), thread)->identity;
}

/* The charts */

static const TlCpuStatus layer_statuses[] = {
  TL_CPU_USER, TL_CPU_SYSCALL, TL_CPU_RUNNING, TL_CPU_SOFTIRQ, TL_CPU_IRQ, TL_CPU_UNKNOWN,
};

#define N_LAYERS G_N_ELEMENTS (layer_statuses)

static const TlStateLook layers[N_LAYERS] = {
  { N_ ("User mode"), TL_COLOURS_USER },
  { N_ ("System call"), TL_COLOURS_SYSCALL },
  { N_ ("Running"), TL_COLOURS_RUNNING },
  { N_ ("Softirq"), TL_COLOURS_SOFTIRQ },
  { N_ ("IRQ"), TL_COLOURS_INTERRUPT },
  { N_ ("Unknown"), TL_COLOURS_UNKNOWN, .flags = TL_LOOK_DOTTED },
};

static char *
format_percent (double percent)
{
  return g_strdup_printf ("%.3g%%", percent);
}

static const TlAreaStyle area_style = { layers, N_LAYERS, format_percent };

typedef struct
{
  TlBins bins;
  TlThreadId thread;
} ChartRequest;

/* Some CPUs' time by bin. */
typedef struct
{
  guint n_cpus;
  TlTime (*statuses)[TL_N_STATES];
  TlTime *thread; /* Nullable. */
} Load;

static TlChart *
create_chart (guint64 key, const char *name, TlBins bins, const Load *load, const char *thread_name)
{
  TlAreaChart *chart = tl_area_chart_new (key, name, &area_style, bins);
  double busy_ns = 0;

  chart->ceiling = 100;
  chart->line = load->thread ? g_new (double, bins.n_bins) : NULL;
  chart->line_name = g_strdup (thread_name);

  for (guint bin = 0; bin < bins.n_bins; bin++)
    {
      double percent_per_ns =
          100.0 / load->n_cpus / MAX (tl_range_length (tl_bins_get (bins, bin)), 1);

      for (guint i = 0; i < N_LAYERS; i++)
        {
          TlTime time = load->statuses[bin][layer_statuses[i]];

          chart->values[bin * N_LAYERS + i] = time * percent_per_ns;
          busy_ns += layer_statuses[i] != TL_CPU_UNKNOWN ? time : 0;
        }
      if (chart->line != NULL)
        chart->line[bin] = load->thread[bin] * percent_per_ns;
    }

  chart->chart.summary = g_strdup_printf ("%.1f%%", 100 * busy_ns / load->n_cpus /
                                                        MAX (tl_range_length (bins.range), 1));
  return &chart->chart;
}

static int
compare_cpus (gconstpointer a, gconstpointer b)
{
  const TlCpuInfo *first = a, *second = b;

  return first->host != second->host ? first->host - second->host : first->number - second->number;
}

static GArray *
list_cpus (TlModel *model)
{
  g_autoptr (TlModelLock) lock = tl_model_lock (model);
  GArray *cpus = g_array_new (FALSE, FALSE, sizeof (TlCpuInfo));

  for (guint id = 0; id < tl_kernel_timelines_get_n_cpus (get_timelines (model)); id++)
    g_array_append_vals (cpus, tl_kernel_timelines_get_cpu (get_timelines (model), id), 1);
  g_array_sort (cpus, compare_cpus);
  return cpus;
}

static char *
name_cpu (TlModel *model, const TlCpuInfo *cpu)
{
  g_autoptr (TlModelLock) lock = tl_model_lock (model);

  if (tl_kernel_timelines_get_n_hosts (get_timelines (model)) == 1)
    return g_strdup_printf (_ ("CPU %d"), cpu->number);
  return g_strdup_printf (_ ("%s CPU %d"),
                          tl_kernel_timelines_get_host_name (get_timelines (model), cpu->host),
                          cpu->number);
}

static void
add_load (Load *sum, const Load *part, guint n_bins)
{
  for (guint bin = 0; bin < n_bins; bin++)
    {
      for (guint status = 0; status < TL_N_STATES; status++)
        sum->statuses[bin][status] += part->statuses[bin][status];
      if (part->thread != NULL)
        sum->thread[bin] += part->thread[bin];
    }
}

static gpointer
find_charts (TlModel *model, gpointer data, GCancellable *cancellable, GError **error)
{
  const ChartRequest *request = data;
  guint n_bins = request->bins.n_bins;
  gboolean has_thread = request->thread != TL_THREAD_NONE;
  g_autoptr (GArray) cpus = list_cpus (model);
  g_autoptr (GPtrArray) charts = tl_charts_new ();
  g_autofree TlTime (*statuses)[TL_N_STATES] = g_malloc0_n (n_bins, sizeof *statuses);
  g_autofree TlTime *thread_times = g_new0 (TlTime, (gsize) (cpus->len + 1) * n_bins);
  g_autofree char *thread_name =
      has_thread ? g_strdup (identify (model, request->thread).name) : NULL;
  Load total = { cpus->len, statuses, has_thread ? thread_times + cpus->len * n_bins : NULL };

  if (has_thread)
    tl_cpu_usage_add_thread (model, request->thread, request->bins, cpus->len, thread_times);

  for (guint i = 0; i < cpus->len; i++)
    {
      if (g_cancellable_set_error_if_cancelled (cancellable, error))
        return NULL;

      const TlCpuInfo *cpu = &g_array_index (cpus, TlCpuInfo, i);
      g_autofree TlTime (*own)[TL_N_STATES] = g_malloc0_n (n_bins, sizeof *own);
      g_autofree char *name = name_cpu (model, cpu);
      Load load = { 1, own, has_thread ? thread_times + cpu->id * n_bins : NULL };

      tl_cpu_usage_add_cpu (model, cpu->id, request->bins, own);
      add_load (&total, &load, n_bins);
      g_ptr_array_add (charts, create_chart (cpu->id + 1, name, request->bins, &load, thread_name));
      ((TlChart *) charts->pdata[i])->cpu = cpu->id;
    }

  if (cpus->len > 1)
    g_ptr_array_insert (
        charts, 0, create_chart (TOTAL_KEY, _ ("All CPUs"), request->bins, &total, thread_name));
  return g_steal_pointer (&charts);
}

static void
show_charts (TlView *view, gpointer charts)
{
  tl_chart_view_set_charts (TL_CHART_VIEW (view), charts);
}

static void
update_charts (TlChartView *view)
{
  ChartRequest request = {
    tl_bins_new (tl_axis_get_visible (tl_view_get_axis (TL_VIEW (view))),
                 tl_chart_view_get_width (view) / BIN_WIDTH),
    tl_document_get_thread (tl_view_get_document (TL_VIEW (view))),
  };

  tl_query_start (TL_CPU_USAGE_VIEW (view)->chart_query, g_memdup2 (&request, sizeof request));
}

/* The tables. The data of a row is the TlThreadId of its thread, or of its process's busiest. */

enum
{
  COLUMN_NAME,
  COLUMN_NUMBER,
  COLUMN_LOAD,
  COLUMN_TIME,
  N_COLUMNS,
};

#define LOAD_COLUMNS                                                                               \
  { "percent", N_ ("Load"), TL_COLUMN_PERCENT, N_ ("Of one CPU, in the visible range") },          \
  {                                                                                                \
    "cpu_ns", N_ ("CPU time"), TL_COLUMN_DURATION,                                                 \
        N_ ("In the visible range, interrupts included")                                           \
  }

static const TlTableColumn thread_columns[N_COLUMNS] = {
  { "name", N_ ("Busiest threads"), TL_COLUMN_TEXT },
  { "tid", N_ ("TID"), TL_COLUMN_INTEGER, .is_id = TRUE },
  LOAD_COLUMNS,
};

static const TlTableColumn process_columns[N_COLUMNS] = {
  { "name", N_ ("Busiest processes"), TL_COLUMN_TEXT },
  { "pid", N_ ("PID"), TL_COLUMN_INTEGER, .is_id = TRUE },
  LOAD_COLUMNS,
};

typedef struct
{
  TlTableRow *threads;
  TlTableRow *processes;
} Tables;

typedef struct
{
  TlRecordKey key; /* Its host and its PID. */
  TlThreadId leader;
  TlThreadId busiest;
  TlTime busiest_ns;
  TlTime cpu_ns;
} Process;

static void
add_row (TlTableRow *root, TlThreadId thread, const char *name, gint32 number, TlTime cpu_ns,
         TlRange range)
{
  TlTableRow *row = tl_table_row_add (root, thread);

  row->data = g_memdup2 (&thread, sizeof thread);
  tl_table_row_set_text (row, COLUMN_NAME, name);
  tl_table_row_set_number (row, COLUMN_NUMBER, number);
  tl_table_row_set_part (row, COLUMN_LOAD, cpu_ns, tl_range_length (range));
  tl_table_row_set_number (row, COLUMN_TIME, cpu_ns);
}

static TlRecordKey
get_process_key (const TlThreadIdentity *thread)
{
  return (TlRecordKey){ thread->host, thread->pid != TL_TID_NONE ? thread->pid : thread->tid };
}

/* A process has its leader's name, even if the leader slept throughout. */
static void
add_processes (TlTableRow *root, TlModel *model, TlRecordTable *processes, TlRange range)
{
  g_autoptr (TlModelLock) lock = tl_model_lock (model);

  for (TlThreadId id = 1; id <= tl_kernel_timelines_get_n_threads (get_timelines (model)); id++)
    {
      const TlThreadIdentity *thread =
          &tl_kernel_timelines_get_thread (get_timelines (model), id)->identity;
      Process *process = tl_record_table_find (processes, get_process_key (thread));

      if (process != NULL && thread->tid == thread->pid && thread->birth < range.end)
        process->leader = id;
    }

  for (guint i = 0; i < processes->n_records; i++)
    {
      const Process *process = tl_record_table_get (processes, i);
      TlThreadIdentity named =
          identify (model, process->leader ? process->leader : process->busiest);

      add_row (root, process->busiest, named.name, process->key.low, process->cpu_ns, range);
    }
}

static gpointer
find_tables (TlModel *model, gpointer request, GCancellable *cancellable, GError **error)
{
  const TlRange *range = request;
  const TlStatLevel level = TL_STAT_PROCESS;
  g_autoptr (TlTally) tally = tl_tally_new (model, *range, cancellable, error);
  g_autoptr (GArray) nodes =
      tally ? tl_tally_group (tally, NULL, &level, 1, cancellable, error) : NULL;

  if (nodes == NULL)
    return NULL;

  Tables tables = { tl_table_row_new_root (N_COLUMNS), tl_table_row_new_root (N_COLUMNS) };
  g_auto (TlRecordTable) processes;

  tl_record_table_init (&processes, sizeof (Process));
  for (guint i = 1; i < nodes->len; i++)
    {
      const TlStatNode *node = &g_array_index (nodes, TlStatNode, i);
      TlTime cpu_ns = node->measures.cpu_ns;
      TlThreadIdentity thread;

      tl_tally_identify (tally, node->value, &thread);
      if (cpu_ns == 0 || thread.tid <= 0)
        continue;

      Process *process = tl_record_table_lookup (&processes, get_process_key (&thread));

      add_row (tables.threads, thread.id, thread.name, thread.tid, cpu_ns, *range);
      process->cpu_ns += cpu_ns;
      if (cpu_ns > process->busiest_ns)
        {
          process->busiest = thread.id;
          process->busiest_ns = cpu_ns;
        }
    }

  add_processes (tables.processes, model, &processes, *range);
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

static TlThreadId
get_row_thread (const TlTableRow *row)
{
  return row ? *(const TlThreadId *) row->data : TL_THREAD_NONE;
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
show_tables (TlView *view, gpointer result)
{
  TlCpuUsageView *self = TL_CPU_USAGE_VIEW (view);
  g_autofree Tables *tables = result;

  tl_table_set_rows (self->threads, tables->threads);
  tl_table_set_rows (self->processes, tables->processes);
  mark_selected_thread (self);
}

static void
on_row_selected (TlView *view, const TlTableRow *row)
{
  tl_document_select_thread (tl_view_get_document (view), get_row_thread (row));
}

static void
on_row_activated (TlView *view, const TlTableRow *row)
{
  TlTarget target = tl_target ("control-flow");

  target.thread = get_row_thread (row);
  tl_document_reveal (tl_view_get_document (view), &target);
}

static TlTable *
create_table (TlChartView *view, const TlTableColumn *columns)
{
  TlTable *table =
      tl_table_new (TL_VIEW (view), _ (columns[COLUMN_NAME].title), columns, N_COLUMNS);

  tl_table_sort (table, COLUMN_LOAD, GTK_SORT_DESCENDING);
  g_signal_connect_swapped (table, "row-selected", G_CALLBACK (on_row_selected), view);
  g_signal_connect_swapped (table, "row-activated", G_CALLBACK (on_row_activated), view);
  return table;
}

/* The view */

static GtkWidget *
create_pane (TlChartView *view)
{
  static const TlQueryFuncs chart_funcs = { find_charts, show_charts, g_free,
                                            (GDestroyNotify) g_ptr_array_unref };
  static const TlQueryFuncs table_funcs = { find_tables, show_tables, g_free, free_tables };
  TlCpuUsageView *self = TL_CPU_USAGE_VIEW (view);

  self->chart_query = tl_query_new (TL_VIEW (view), &chart_funcs);
  self->table_query = tl_query_new (TL_VIEW (view), &table_funcs);
  self->threads = create_table (view, thread_columns);
  self->processes = create_table (view, process_columns);
  tl_table_add_filter_entry (self->threads, _ ("Filter threads"));
  tl_chart_view_add_legend (view, layers, N_LAYERS);
  return tl_split_new (GTK_ORIENTATION_HORIZONTAL, GTK_WIDGET (self->threads),
                       GTK_WIDGET (self->processes), THREADS_FRACTION);
}

static void
tl_cpu_usage_view_refresh (TlView *view, TlChanges changes)
{
  TlCpuUsageView *self = TL_CPU_USAGE_VIEW (view);
  TlRange visible = tl_axis_get_visible (tl_view_get_axis (view));

  TL_VIEW_CLASS (tl_cpu_usage_view_parent_class)->refresh (view, changes);
  if (changes & (TL_CHANGE_MODEL | TL_CHANGE_RANGE))
    {
      tl_query_start (self->table_query, g_memdup2 (&visible, sizeof visible));
    }
  else if (changes & TL_CHANGE_THREAD)
    {
      mark_selected_thread (self);
      update_charts (TL_CHART_VIEW (view));
    }
}

static gboolean
has_data (TlModel *model)
{
  return tl_census_has_events (tl_model_get_analysis (model, TL_TYPE_CENSUS), "*sched_switch");
}

static void
show_empty (TlChartView *view)
{
  tl_view_show_empty (TL_VIEW (view), _ ("No CPU Usage"),
                      _ ("This view needs the kernel’s sched_switch events."),
                      "lttng enable-event --kernel sched_switch");
}

static void
tl_cpu_usage_view_class_init (TlCpuUsageViewClass *klass)
{
  static const TlGutterColumn chart_columns[] = TL_CHART_COLUMNS (N_ ("CPU"), N_ ("Busy"), "100.0%", "000000%");
  TlChartViewClass *chart_class = TL_CHART_VIEW_CLASS (klass);

  TL_VIEW_CLASS (klass)->refresh = tl_cpu_usage_view_refresh;
  TL_TIMELINE_VIEW_CLASS (klass)->columns = chart_columns;
  chart_class->chart_fraction = CHART_FRACTION;
  chart_class->create_pane = create_pane;
  chart_class->update_charts = update_charts;
  chart_class->show_empty = show_empty;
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
  .commands = { tl_axis_commands, tl_timeline_chart_commands, tl_table_commands },
  .events = "sched_switch",
  .has_data = has_data,
};
