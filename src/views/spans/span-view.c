#include "views/spans/span-view.h"

#include "state/analyses/latency/span-totals.h"
#include "state/tables/span-tables.h"
#include "views/charts/area-chart.h"
#include "views/charts/chart-view.h"
#include "views/charts/scatter-chart.h"
#include "views/spans/span-bars.h"
#include "views/table/table-layout.h"

#define BIN_WIDTH 4
#define CHART_FRACTION 0.65

/* Each source has a type of its own, with this instance and this class. */
typedef struct
{
  TlChartView parent_instance;

  TlTable *table;
} SpanView;

typedef struct
{
  TlChartViewClass parent_class;

  const TlSpanSource *source;
  TlTableLayout layout;
  TlChartSetup setup;
} SpanViewClass;

static const SpanViewClass *
get_class (gpointer view)
{
  return (const SpanViewClass *) G_OBJECT_GET_CLASS (view);
}

static const TlStateLook layers[TL_N_SPAN_DIRECTIONS] = {
  [TL_SPAN_READ] = { N_ ("Read"), 0x44aa99, 0x55c4b1 },
  [TL_SPAN_WRITE] = { N_ ("Write"), 0xaa4499, 0xcc79bd },
};

static const TlAreaStyle area_style = { layers, G_N_ELEMENTS (layers), tl_rate_format };

typedef struct
{
  const SpanViewClass *klass;
  TlRange range;
  guint width;
} Request;

typedef struct
{
  GPtrArray *charts;
  TlTableRow *rows;
} Result;

static void
add_throughput (GPtrArray *charts, TlModel *model, const Request *request, guint track,
                const char *track_name, GCancellable *cancellable)
{
  g_autofree char *name = g_strdup_printf (_ ("%s throughput"), track_name);
  TlBins bins = tl_bins_new (request->range, request->width / BIN_WIDTH);
  TlAreaChart *area = tl_area_chart_new (2 * track + 1, name, &area_style, bins);

  area->chart.summary = tl_rate_format (tl_span_totals_spread (model, request->klass->source, track,
                                                               bins, area->values, cancellable));
  tl_area_chart_fit (area);
  g_ptr_array_add (charts, area);
}

static void
add_charts (GPtrArray *charts, TlModel *model, const Request *request, GCancellable *cancellable)
{
  const TlSpanSource *source = request->klass->source;
  g_autoptr (GArray) tracks = tl_spans_list_tracks (model, source);
  g_autoptr (TlCatalog) catalog = tl_catalog_new (model);

  for (guint i = 0; i < tracks->len; i++)
    {
      const TlSpanTrack *track = &g_array_index (tracks, TlSpanTrack, i);

      if (track->n_spans == 0)
        continue;

      g_autofree char *track_name = tl_span_track_dup_name (track, source, catalog);
      g_autofree char *name = g_strdup_printf (_ ("%s latency"), track_name);
      g_autoptr (TlLatencies) latencies =
          tl_latencies_new_for_spans (model, source, i, request->range, cancellable, NULL);
      TlScatterSource points = { latencies, .range = request->range, .width = request->width };
      TlChart *scatter =
          latencies ? tl_scatter_chart_new (2 * i + 2, name, model, &points, cancellable, NULL)
                    : NULL;

      if (scatter == NULL)
        return;

      add_throughput (charts, model, request, i, track_name, cancellable);
      g_ptr_array_add (charts, scatter);
    }
}

static gpointer
run_query (TlModel *model, gpointer data, GCancellable *cancellable, GError **error)
{
  const Request *request = data;
  const SpanViewClass *klass = request->klass;
  g_autoptr (TlTableCursor) cursor = tl_table_cursor_new (klass->layout.def, NULL, error);

  if (!tl_table_cursor_open (cursor, model, request->range, cancellable, error))
    return NULL;

  Result result = { .rows = tl_table_layout_read (&klass->layout, cursor, error) };

  if (result.rows == NULL)
    return NULL;

  result.charts = tl_charts_new ();
  if (klass->source->moves_bytes)
    add_charts (result.charts, model, request, cancellable);
  else
    tl_span_bars_add (result.charts, model, klass->source, request->range, cancellable);
  return g_memdup2 (&result, sizeof result);
}

static void
free_result (gpointer data)
{
  Result *result = data;

  g_ptr_array_unref (result->charts);
  tl_table_row_free (result->rows);
  g_free (result);
}

static void
show_result (TlView *view, gpointer data)
{
  g_autofree Result *result = data;

  tl_chart_view_set_charts (TL_CHART_VIEW (view), result->charts);
  tl_table_show_rows (((SpanView *) view)->table, result->rows);
}

static void
update (TlChartView *view)
{
  Request request = { get_class (view), tl_chart_view_get_range (view),
                      tl_chart_view_get_width (view) };

  tl_chart_view_request (view, g_memdup2 (&request, sizeof request));
}

static void
on_row_activated (TlChartView *view, const TlTableRow *row)
{
  const TlSpanTotals *totals = row->data;

  if (totals->timed.count > 0)
    tl_chart_view_reveal_case (view, &totals->timed.longest);
}

static GtkWidget *
create_pane (TlChartView *view)
{
  TlTable *table = tl_table_new_for_layout (TL_VIEW (view), &get_class (view)->layout);

  ((SpanView *) view)->table = table;
  g_signal_connect_swapped (table, "row-activated", G_CALLBACK (on_row_activated), view);
  return GTK_WIDGET (table);
}

static gboolean
has_spans (TlChartView *view)
{
  return tl_spans_exist (tl_view_get_model (TL_VIEW (view)), get_class (view)->source);
}

static void
init_class (gpointer type_class, gpointer data)
{
  static const TlChartSetup for_bytes = {
    .columns = TL_CHART_COLUMNS (N_ ("Device"), N_ ("Visible"), "000.0 MB/s", "0000.0 MB/s"),
    .key = { layers, G_N_ELEMENTS (layers) },
  };
  static const TlChartSetup for_bars = { .columns = { { N_ ("Thread") } }, .has_bars = TRUE };
  const TlSpanSource *source = data;
  SpanViewClass *klass = type_class;
  TlChartSetup *setup = &klass->setup;

  klass->source = source;
  klass->layout =
      (TlTableLayout){ tl_span_table_get (source), source->plural, N_ ("In the visible range") };
  *setup = source->moves_bytes ? for_bytes : for_bars;
  setup->fraction = CHART_FRACTION;
  setup->query = (TlQueryFuncs){ run_query, show_result, g_free, free_result };
  setup->update = update;
  setup->create_pane = create_pane;
  setup->has_data = has_spans;
  setup->empty.title = N_ ("Nothing to show");
  setup->empty.explanation = source->needs;
  setup->empty.command = g_strconcat ("lttng enable-event --kernel ", source->enabled_by, NULL);
  tl_chart_view_class_set_up (type_class, setup);
}

static GType
get_type (const TlSpanSource *source)
{
  g_autofree char *name = g_strconcat ("TlSpanView_", source->id, NULL);
  GTypeInfo info = { sizeof (SpanViewClass), .class_init = init_class, .class_data = source,
                     .instance_size = sizeof (SpanView) };
  GType type = g_type_from_name (name);

  return type ? type : g_type_register_static (TL_TYPE_CHART_VIEW, name, &info, 0);
}

/* A source that selects its types cannot tell quickly whether it has spans, and gets no tab. */
#define TL_SPAN_SOURCE(name)                                                                       \
  static GType get_##name##_type (void) { return get_type (&tl_##name##_spans); }                  \
  static gboolean has_##name (TlModel *model)                                                      \
  {                                                                                                \
    return tl_##name##_spans.select_types == NULL && tl_spans_exist (model, &tl_##name##_spans);   \
  }
#include "state/analyses/spans/source-list.h"
#undef TL_SPAN_SOURCE

const TlViewInfo *
tl_span_view_describe (const TlSpanSource *source)
{
  static TlViewInfo infos[] = {
#define TL_SPAN_SOURCE(name)                                                                       \
  { .get_type = get_##name##_type, .has_data = has_##name, .commands = TL_CHART_COMMANDS },
#include "state/analyses/spans/source-list.h"
#undef TL_SPAN_SOURCE
  };
  TlViewInfo *info = &infos[tl_span_source_get_index (source)];

  info->id = source->command;
  info->title = source->title;
  info->summary = source->summary;
  info->kind = TL_VIEW_TIMELINE;
  info->events = source->events;
  return info;
}
