/* Counters: numeric fields of any events, over time. */
#include "state/analyses/timelines/catalog.h"
#include "views/charts/chart-view.h"
#include "views/counters/plot-chooser.h"

#include <glib/gi18n.h>

#define PLOTS_KEY "counters.plots"
#define ROW_LINES 3.5

G_DECLARE_FINAL_TYPE (TlCountersView, tl_counters_view, TL, COUNTERS_VIEW, TlChartView)

/* The document's state holds the plots that are wanted. */
struct _TlCountersView
{
  TlChartView parent_instance;

  TlCounters *counters; /* What was last read, or NULL. */
  gboolean has_started;
};

G_DEFINE_FINAL_TYPE (TlCountersView, tl_counters_view, TL_TYPE_CHART_VIEW)

typedef struct
{
  TlChart chart;
  char *plot; /* As in the document's state. */
} Chart;

static void
clear_chart (TlChart *chart)
{
  g_free (((Chart *) chart)->plot);
}

static void
add_series (GPtrArray *charts, const TlPlot *plot, const TlSeries *series, TlHistory *history)
{
  g_autoptr (GString) name = g_string_new (series->host);
  g_autofree char *place =
      g_strconcat (series->label, series->host ? "\t" : NULL, series->host, NULL);
  char *identity = tl_plot_to_string (plot);

  g_string_append_printf (name, "%s%s: %s", series->host ? ": " : "", plot->event,
                          tl_plot_shorten_field (plot->field));
  if (*series->label != '\0')
    g_string_append_printf (name, " (%s %s)", tl_plot_shorten_field (plot->split), series->label);
  if (history == NULL)
    g_string_append (name, _ (" (not read yet)"));

  Chart *chart =
      tl_chart_new (sizeof *chart, history ? &tl_counter_style : NULL,
                    (guint64) g_str_hash (identity) << 32 | g_str_hash (place), name->str);

  chart->chart.clear = clear_chart;
  chart->chart.history = history;
  chart->chart.row = series->row;
  chart->plot = identity;
  g_ptr_array_add (charts, chart);
}

static gboolean
are_same_plot (gconstpointer a, gconstpointer b)
{
  g_autofree char *first = tl_plot_to_string (a), *second = tl_plot_to_string (b);

  return g_str_equal (first, second);
}

static GPtrArray *
list_plots (TlView *view)
{
  GPtrArray *plots = g_ptr_array_new_with_free_func ((GDestroyNotify) tl_plot_free);

  for (const char *const *text = tl_document_get_state (tl_view_get_document (view), PLOTS_KEY);
       *text != NULL; text++)
    {
      TlPlot *plot = tl_plot_parse (*text);

      if (plot != NULL)
        g_ptr_array_add (plots, plot);
    }
  return plots;
}

/* Every plot gets a row, so that one without values, or whose reading was cancelled, can be
 * removed. */
static void
show_plots (TlView *view)
{
  const TlCounters *counters = TL_COUNTERS_VIEW (view)->counters;
  g_autoptr (GPtrArray) plots = list_plots (view);
  GPtrArray *charts = tl_charts_new ();

  for (guint i = 0; i < plots->len; i++)
    {
      guint n_before = charts->len, index;
      gboolean is_read =
          counters != NULL && g_ptr_array_find_with_equal_func (counters->plots, plots->pdata[i],
                                                                are_same_plot, &index);
      TlHistory *history = is_read ? counters->history : NULL;

      for (guint j = 0; is_read && j < counters->series->len; j++)
        if (g_array_index (counters->series, TlSeries, j).plot == index)
          add_series (charts, plots->pdata[i], &g_array_index (counters->series, TlSeries, j),
                      history);
      if (charts->len == n_before)
        add_series (charts, plots->pdata[i], &(TlSeries){ .label = "" }, history);
    }
  tl_chart_view_take_charts (view, charts);
}

static gpointer
run_query (TlModel *model, gpointer plots, GCancellable *cancellable, GError **error)
{
  return ((GPtrArray *) plots)->len > 0 ? tl_counters_new (model, plots, cancellable, error) : NULL;
}

static void
take_counters (TlView *view, gpointer result)
{
  TlCountersView *self = TL_COUNTERS_VIEW (view);
  g_autoptr (TlCounters) before = self->counters;

  self->counters = result;
  show_plots (view);
  if (result != NULL && self->counters->is_truncated && (before == NULL || !before->is_truncated))
    tl_document_inform (tl_view_get_document (view),
                        _ ("Only the first %d rows of a counter are shown"), TL_MAX_SERIES);
}

static void
read_plots (TlView *view)
{
  TL_COUNTERS_VIEW (view)->has_started = TRUE;
  tl_chart_view_request (TL_CHART_VIEW (view), list_plots (view));
  show_plots (view);
}

/* A pass reads the whole trace even while it is loading, so only a live one needs another. */
static void
update (TlChartView *view)
{
  if (!TL_COUNTERS_VIEW (view)->has_started ||
      tl_traceset_is_live (tl_model_get_traceset (tl_view_get_model (TL_VIEW (view)))))
    read_plots (TL_VIEW (view));
}

static gboolean
has_plots (TlChartView *view)
{
  g_autoptr (GPtrArray) plots = list_plots (TL_VIEW (view));

  return plots->len > 0;
}

static void
set_plotted (TlView *view, const char *changed, gboolean is_plotted)
{
  TlDocument *document = tl_view_get_document (view);
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();

  for (const char *const *text = tl_document_get_state (document, PLOTS_KEY); *text != NULL; text++)
    if (!g_str_equal (*text, changed))
      g_strv_builder_add (builder, *text);
  if (is_plotted)
    g_strv_builder_add (builder, changed);

  g_auto (GStrv) texts = g_strv_builder_end (builder);

  tl_document_set_state (document, PLOTS_KEY, (const char *const *) texts);
  read_plots (view);
}

static void
on_plot_chosen (TlView *view, const TlPlot *plot)
{
  g_autofree char *text = tl_plot_to_string (plot);

  set_plotted (view, text, TRUE);
}

static void
add_counter (TlView *view)
{
  tl_choose_plot (view, on_plot_chosen);
}

static void
remove_counter (TlView *view)
{
  TlRow row;

  if (tl_timeline_view_require_row (TL_TIMELINE_VIEW (view), &row))
    set_plotted (view, ((const Chart *) row.data)->plot, FALSE);
}

static void
tl_counters_view_finalize (GObject *object)
{
  g_clear_pointer (&TL_COUNTERS_VIEW (object)->counters, tl_counters_free);
  G_OBJECT_CLASS (tl_counters_view_parent_class)->finalize (object);
}

static void
tl_counters_view_class_init (TlCountersViewClass *klass)
{
  static const TlRowStyle *const legend[] = { &tl_counter_style, NULL };
  static const TlChartSetup setup = {
    .columns = { { N_ ("Counter") } },
    .row_lines = ROW_LINES,
    .query = { run_query, take_counters, (GDestroyNotify) g_ptr_array_unref,
               (GDestroyNotify) tl_counters_free },
    .update = update,
    .has_data = has_plots,
    .empty = { N_ ("No counters"),
               N_ ("Choose Add Counter to plot any numeric field of any event.") },
  };

  G_OBJECT_CLASS (klass)->finalize = tl_counters_view_finalize;
  TL_TIMELINE_VIEW_CLASS (klass)->legend = legend;
  tl_chart_view_class_set_up (TL_CHART_VIEW_CLASS (klass), &setup);
}

static void
tl_counters_view_init (TlCountersView *self)
{
}

/* A kernel trace has better views for its tabs. */
static gboolean
deserves_tab (TlModel *model)
{
  return !tl_model_has_cpus (model) && tl_model_get_n_events (model) > 0;
}

static const TlCommand commands[] = {
  { "add-counter", NULL, N_ ("Add Counter…"), N_ ("Plot a Numeric Field of an Event"), "c Insert",
    add_counter, NULL, TL_COMMAND_STARTS_GROUP | TL_COMMAND_LEADS },
  { "remove-counter", "user-trash-symbolic", N_ ("Remove Counter"), NULL, "Delete", remove_counter,
    NULL, TL_COMMAND_LEADS },
  { NULL },
};

const TlViewInfo tl_counters_view_info = {
  .id = "counters",
  .title = N_ ("Counters"),
  .summary = N_ ("How any numeric field of any event changed"),
  .kind = TL_VIEW_TIMELINE,
  .get_type = tl_counters_view_get_type,
  .commands = { tl_axis_commands, tl_timeline_commands, commands },
  .has_data = deserves_tab,
};
