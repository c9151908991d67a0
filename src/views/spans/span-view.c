#include "views/spans/span-view.h"

#include "state/analyses/latency/span-totals.h"
#include "state/tables/span-tables.h"
#include "views/charts/area-chart.h"
#include "views/charts/chart-view.h"
#include "views/charts/scatter-chart.h"
#include "views/kernel/colours.h"
#include "views/spans/span-bars.h"
#include "views/table/table-query.h"

#define BIN_WIDTH 4
#define CHART_FRACTION 0.65

/* Each source has a type of its own, with this instance and this class. */
typedef struct
{
  TlChartView parent_instance;

  TlTable *table;
  TlQuery *table_query;
  GtkLabel *remark;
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
  [TL_SPAN_READ] = { N_ ("Read"), TL_COLOURS_READ },
  [TL_SPAN_WRITE] = { N_ ("Write"), TL_COLOURS_WRITE },
};

static const TlAreaStyle area_style = { layers, G_N_ELEMENTS (layers), tl_rate_format };

typedef struct
{
  const SpanViewClass *klass;
  TlRange range;
  guint width;
} Request;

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
  g_autoptr (TlCatalog) catalog = tl_model_ref_catalog (model);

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
make_charts (TlModel *model, gpointer data, GCancellable *cancellable, GError **error)
{
  const Request *request = data;

  if (!request->klass->source->moves_bytes)
    return tl_span_bars_new (model, request->klass->source, cancellable, error);

  GPtrArray *charts = tl_charts_new ();

  add_charts (charts, model, request, cancellable);
  return charts;
}

static void
update (TlChartView *view)
{
  Request request = { get_class (view), tl_chart_view_get_range (view),
                      tl_chart_view_get_width (view) };

  tl_chart_view_request (view, g_memdup2 (&request, sizeof request));
}

/* The table */

static void
update_table (TlView *view, TlChanges changes)
{
  if (changes & (TL_CHANGE_MODEL | TL_CHANGE_RANGE))
    tl_table_controls_apply (view, ((SpanView *) view)->table_query, &get_class (view)->layout,
                             tl_chart_view_get_range (TL_CHART_VIEW (view)));
}

static void
on_control_changed (TlView *view)
{
  update_table (view, TL_CHANGE_RANGE);
}

static void
show_rows (TlView *view, gpointer result)
{
  TlTableRow *root = result;
  const char *warning = ((const TlTableReading *) root->data)->warning;

  gtk_label_set_text (((SpanView *) view)->remark, root->children ? warning : "");
  tl_table_set_rows (((SpanView *) view)->table, root);
}

static void
on_row_activated (SpanView *self, const TlTableRow *row)
{
  const TlSpanTotals *totals = row->data;

  if (tl_table_get_layout (self->table)->def != get_class (self)->layout.def)
    tl_table_reveal_row (self->table, row);
  else if (totals->timed.count > 0)
    tl_chart_view_reveal_case (&self->parent_instance, &totals->timed.longest);
}

static GtkWidget *
create_pane (TlChartView *base)
{
  static const TlQueryFuncs funcs = TL_TABLE_QUERY_FUNCS (show_rows);
  SpanView *self = (SpanView *) base;
  TlView *view = TL_VIEW (base);

  self->table = tl_table_new (view, &get_class (view)->layout);
  self->table_query = tl_query_new (view, &funcs);
  self->remark = tl_view_add_remark (view, _ ("What the Figures Cover"));
  tl_table_controls_add (view, get_class (view)->layout.def, G_CALLBACK (on_control_changed));
  g_signal_connect_swapped (self->table, "row-activated", G_CALLBACK (on_row_activated), self);
  return GTK_WIDGET (self->table);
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
  static const TlChartSetup for_bars = { .columns = { { N_ ("Thread") } }, .row_lines = 1 };
  const TlSpanSource *source = data;
  SpanViewClass *klass = type_class;
  TlChartSetup *setup = &klass->setup;

  klass->source = source;
  klass->layout =
      (TlTableLayout){ tl_span_table_get (source), source->plural, N_ ("In the visible range") };
  *setup = source->moves_bytes ? for_bytes : for_bars;
  setup->fraction = CHART_FRACTION;
  setup->query = (TlQueryFuncs){ make_charts, tl_chart_view_take_charts, g_free,
                                 (GDestroyNotify) g_ptr_array_unref };
  setup->update = update;
  setup->create_pane = create_pane;
  setup->refresh_pane = update_table;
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
