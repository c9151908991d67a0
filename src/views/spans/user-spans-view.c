/* The Spans view: a user's spans under their threads, above their figures and their distribution in
 * the visible range. */
#include "state/analyses/calls/calls.h"
#include "state/analyses/spans/tally.h"
#include "state/tables/latency-table.h"
#include "state/tables/registry.h"
#include "views/charts/case-link.h"
#include "views/charts/chart-view.h"
#include "views/kernel/explain.h"
#include "views/latency/histogram-chart.h"
#include "views/spans/span-dialog.h"
#include "views/spans/span-lanes.h"
#include "views/table/table-query.h"
#include "widgets/layout.h"
#include "widgets/split.h"
#include "widgets/widgets.h"

#define TIMELINE_FRACTION 0.55
#define TABLE_FRACTION 0.66
#define MAX_LISTED_SPANS 100000

#define TL_TYPE_USER_SPANS_VIEW (tl_user_spans_view_get_type ())
G_DECLARE_FINAL_TYPE (TlUserSpansView, tl_user_spans_view, TL, USER_SPANS_VIEW, TlChartView)

struct _TlUserSpansView
{
  TlChartView parent_instance;

  TlSpanLanes *lanes; /* NULL until they are read. */
  GtkComboBox *listing;
  GtkLabel *remark;
  TlTable *table;
  TlHistogramChart *histogram;
  TlQuery *table_query, *figures_query;
  TlTime last_found; /* Where the search for a bar's next span goes on. */
};

G_DEFINE_FINAL_TYPE (TlUserSpansView, tl_user_spans_view, TL_TYPE_CHART_VIEW)

/* The timeline */

static void
apply_filter (TlUserSpansView *self)
{
  TlHighlight *highlight = tl_timeline_view_get_scene (TL_TIMELINE_VIEW (self))->highlight;
  g_autoptr (TlFilter) filter =
      tl_document_dup_parsed_filter (tl_view_get_document (TL_VIEW (self)));

  if (self->lanes == NULL || *tl_filter_get_text (filter) == '\0')
    tl_highlight_clear (highlight);
  else
    tl_highlight_set (highlight, filter, &tl_span_matcher, tl_span_lanes_ref (self->lanes));
}

static void
take_lanes (TlView *view, gpointer lanes)
{
  TlUserSpansView *self = TL_USER_SPANS_VIEW (view);
  g_autoptr (TlSpanLanes) before G_GNUC_UNUSED = self->lanes; /* The old rows point to it. */

  self->lanes = lanes;
  tl_timeline_view_refill (TL_TIMELINE_VIEW (view));
  apply_filter (self);
}

static void
update_lanes (TlChartView *view)
{
  tl_chart_view_request (view, NULL);
}

static void
tl_user_spans_view_fill (TlTimelineView *view, TlRowTree *tree)
{
  TlUserSpansView *self = TL_USER_SPANS_VIEW (view);

  if (self->lanes != NULL && tl_model_has_user_spans (tl_view_get_model (TL_VIEW (view))))
    tl_span_lanes_fill_all (self->lanes, tree);
  else
    TL_TIMELINE_VIEW_CLASS (tl_user_spans_view_parent_class)->fill (view, tree);
}

/* The distribution, and the count of unmatched events */

typedef struct
{
  TlRange range;
  TlLatencyFilter filter;
  TlRange durations; /* Unless it is empty: of a span to find, that ends after @after. */
  TlTime after;
} Request;

typedef struct
{
  GArray *all; /* A TlLatencyGroup, unless there is no span. */
  char *unmatched;
  TlLatencyCase found;
} Figures;

static void
free_figures (gpointer data)
{
  Figures *self = data;

  g_clear_pointer (&self->all, g_array_unref);
  g_free (self->unmatched);
  g_free (self);
}

static char *
describe_unmatched (GArray *tallies)
{
  TlSpanTally sum = { 0 };

  for (guint i = 0; i < tallies->len; i++)
    {
      const TlSpanTally *tally = &g_array_index (tallies, TlSpanTally, i);

      sum.lone_begins += tally->lone_begins;
      sum.lone_ends += tally->lone_ends;
      if (tl_span_tally_has_useless_key (tally))
        {
          sum.kind = tally->kind;
          sum.key = tally->key;
        }
    }

  g_autofree char *counts = tl_span_tally_describe_unmatched (&sum);

  if (sum.key == NULL)
    return g_steal_pointer (&counts);

  g_autofree char *text =
      g_strdup_printf (_ ("The key “%s” pairs nothing in %s (see Edit Span…). In all: %s"), sum.key,
                       sum.kind, counts);

  return g_utf8_make_valid (text, -1);
}

static gpointer
find_figures (TlModel *model, gpointer data, GCancellable *cancellable, GError **error)
{
  const Request *request = data;
  const TlSpanSource *source = tl_user_spans_get (model, NULL);
  g_autoptr (GArray) tallies =
      tl_span_tally_kinds (model, source, request->range, cancellable, error);
  g_autoptr (TlLatencies) latencies =
      tallies ? tl_latencies_new_for_spans (model, source, TL_TRACK_ANY, request->range,
                                            cancellable, error)
              : NULL;
  GArray *all = latencies ? tl_latencies_group (latencies, &request->filter, TL_LATENCY_TOGETHER,
                                                cancellable, error)
                          : NULL;

  if (all == NULL)
    return NULL;

  Figures figures = { all, describe_unmatched (tallies) };
  const TlTime starts[] = { request->after, TL_TIME_MIN };

  for (guint i = 0; i < G_N_ELEMENTS (starts) && figures.found.kind == 0; i++)
    if (!tl_range_is_empty (request->durations))
      tl_latencies_find_next (latencies, &request->filter, request->durations, starts[i],
                              &figures.found, cancellable, NULL);
  return g_memdup2 (&figures, sizeof figures);
}

static void
select_span (TlUserSpansView *self, const TlLatencyCase *span)
{
  TlDocument *document = tl_view_get_document (TL_VIEW (self));
  TlTarget target = tl_target (NULL);

  target.range = span->range;
  target.thread = span->thread;
  tl_document_reveal (document, &target);
  tl_document_set_details (document,
                           tl_latency_case_describe (span, tl_document_get_model (document)));
}

static void
show_figures (TlView *view, gpointer result)
{
  TlUserSpansView *self = TL_USER_SPANS_VIEW (view);
  Figures *figures = result;

  gtk_label_set_text (self->remark, figures->unmatched ? figures->unmatched : "");
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->remark), figures->unmatched);
  if (figures->found.kind != 0)
    {
      self->last_found = figures->found.range.end;
      select_span (self, &figures->found);
    }
  else
    tl_histogram_chart_set (self->histogram,
                            figures->all->len > 0 ? (gpointer) figures->all->data : NULL);
  free_figures (figures);
}

/* Returns: (nullable): the row's figures, if the table lists those. */
static const TlLatencyGroupRow *
get_group (TlUserSpansView *self, const TlTableRow *row)
{
  return row != NULL && tl_table_get_layout (self->table)->def == &tl_latency_table ? row->data
                                                                                    : NULL;
}

static void
request_figures (TlUserSpansView *self, const TlRange *durations)
{
  const TlLatencyGroupRow *group = get_group (self, tl_table_get_selected (self->table));
  Request request = { tl_chart_view_get_range (TL_CHART_VIEW (self)),
                      { .name = group ? group->name : 0 },
                      durations ? *durations : (TlRange){ 0 },
                      self->last_found };

  tl_query_start (self->figures_query, g_memdup2 (&request, sizeof request));
}

static void
update_figures (TlUserSpansView *self)
{
  self->last_found = TL_TIME_MIN;
  request_figures (self, NULL);
}

/* The table */

static const TlTableLayout group_layout = {
  &tl_latency_table,
  N_ ("Spans"),
  N_ ("In the visible range"),
  { "name", "count", "total_ns", "min_ns", "p50_ns", "p99_ns", "max_ns" },
  "total_ns",
};

static const TlTableLayout span_layout = {
  &tl_spans_table,
  N_ ("Spans"),
  .keys = { "name", "key", "duration_ns", "start_ns", "end_ns", "thread", "tid", "end_tid",
            "kind" },
  .sort_key = "start_ns",
  .max_rows = MAX_LISTED_SPANS,
};

/* In the order of the choices in span-tools.ui. */
static const struct
{
  const TlTableLayout *layout;
  const char *arguments[3];
} listings[] = {
  { &group_layout, { "kind", "span" } },
  { &span_layout },
  { &span_layout, { "unmatched", "1" } },
};

static void
update_table (TlUserSpansView *self)
{
  int index = gtk_combo_box_get_active (self->listing);
  const TlTableLayout *layout = listings[index].layout;

  tl_table_query_start (self->table_query, layout,
                        tl_table_cursor_new (layout->def, listings[index].arguments, NULL),
                        tl_chart_view_get_range (TL_CHART_VIEW (self)));
}

static void
show_rows (TlView *view, gpointer root)
{
  TlUserSpansView *self = TL_USER_SPANS_VIEW (view);

  if (tl_table_row_count_children (root) == MAX_LISTED_SPANS)
    tl_document_inform (tl_view_get_document (view),
                        _ ("Only the first %d spans are listed. Zoom in for others"),
                        MAX_LISTED_SPANS);
  tl_table_set_rows (self->table, root);
  update_figures (self);
}

static void
on_row_activated (TlUserSpansView *self, const TlTableRow *row)
{
  if (get_group (self, row) != NULL)
    {
      select_span (self, &get_group (self, row)->group.longest);
      return;
    }

  TlRowPlace place = tl_table_def_locate (&tl_spans_table, row->data);
  TlTarget target = tl_target (NULL);

  target.thread = place.thread;
  target.range = place.range;
  if (place.range.begin == TL_TIME_NONE)
    target.range.begin = place.range.end;
  tl_document_reveal (tl_view_get_document (TL_VIEW (self)), &target);
}

static GtkWidget *
create_pane (TlChartView *base)
{
  static const TlQueryFuncs table_funcs = TL_TABLE_QUERY_FUNCS (show_rows);
  static const TlQueryFuncs figures_funcs = { find_figures, show_figures, g_free, free_figures };
  TlUserSpansView *self = TL_USER_SPANS_VIEW (base);
  TlView *view = TL_VIEW (base);

  /* Its rows are no TlCharts, so they have no scales to draw. */
  tl_timeline_view_get_scene (TL_TIMELINE_VIEW (base))->overlay = NULL;
  self->table = tl_table_new (view, &group_layout);
  self->histogram = g_object_new (TL_TYPE_HISTOGRAM_CHART, NULL);
  self->table_query = tl_query_new (view, &table_funcs);
  self->figures_query = tl_query_new (view, &figures_funcs);
  self->listing = GTK_COMBO_BOX (tl_layout_load (TL_LAYOUT ("span-tools"), NULL));
  tl_view_add_tool (view, GTK_WIDGET (self->listing), _ ("What the Table Lists"), GTK_PACK_START);
  self->remark = tl_view_add_remark (view, _ ("Unmatched Events in the Visible Range"));
  gtk_label_set_ellipsize (self->remark, PANGO_ELLIPSIZE_END);

  tl_connect_swapped (self->listing, "changed", update_table, self);
  tl_connect_swapped (self->table, "row-selected", update_figures, self);
  tl_connect_swapped (self->table, "row-activated", on_row_activated, self);
  tl_connect_swapped (self->histogram, "bar-activated", request_figures, self);
  return tl_split_new (GTK_ORIENTATION_HORIZONTAL, GTK_WIDGET (self->table),
                       GTK_WIDGET (self->histogram), TABLE_FRACTION);
}

static void
refresh_pane (TlView *view, TlChanges changes)
{
  if (changes & TL_CHANGE_FILTER)
    apply_filter (TL_USER_SPANS_VIEW (view));
  if (changes & (TL_CHANGE_MODEL | TL_CHANGE_RANGE))
    update_table (TL_USER_SPANS_VIEW (view));
}

/* The view */

static void
tl_user_spans_view_finalize (GObject *object)
{
  g_clear_pointer (&TL_USER_SPANS_VIEW (object)->lanes, tl_span_lanes_unref);
  G_OBJECT_CLASS (tl_user_spans_view_parent_class)->finalize (object);
}

static void
tl_user_spans_view_class_init (TlUserSpansViewClass *klass)
{
  static const TlChartSetup setup = {
    .columns = { { N_ ("Thread") } },
    .fraction = TIMELINE_FRACTION,
    .row_lines = 1.3,
    .query = { tl_span_lanes_new, take_lanes, NULL, (GDestroyNotify) tl_span_lanes_unref },
    .update = update_lanes,
    .create_pane = create_pane,
    .refresh_pane = refresh_pane,
    .empty = { N_ ("No spans"),
               N_ ("Events whose names pair up, such as job_begin and job_end, become spans by "
                   "themselves. New Span… pairs any others.") },
  };

  G_OBJECT_CLASS (klass)->finalize = tl_user_spans_view_finalize;
  TL_TIMELINE_VIEW_CLASS (klass)->fill = tl_user_spans_view_fill;
  tl_chart_view_class_set_up (TL_CHART_VIEW_CLASS (klass), &setup);
}

static void
tl_user_spans_view_init (TlUserSpansView *self)
{
}

static void
new_span (TlView *view)
{
  tl_span_dialog_show (view, NULL);
}

static void
edit_span (TlView *view)
{
  const TlSpanSource *source = tl_user_spans_get (tl_view_get_model (view), NULL);
  const TlSpanDefinition *definition =
      source->n_kinds == 1 ? tl_user_spans_get_definition (source, 0)
                           : tl_span_lanes_get_selected_definition (
                                 tl_timeline_view_get_timeline (TL_TIMELINE_VIEW (view)));

  if (definition == NULL)
    tl_document_inform (tl_view_get_document (view), "%s", _ ("Select a row of spans first"));
  else if (definition->plugin != 0)
    tl_document_inform (tl_view_get_document (view), "%s", _ ("A plug-in defines these spans"));
  else
    tl_span_dialog_edit (view, definition);
}

static void
explain (TlView *view)
{
  TlDocument *document = tl_view_get_document (view);
  g_autoptr (TlCatalog) catalog = tl_model_ref_catalog (tl_view_get_model (view));

  if (catalog->n_cpus == 0)
    tl_document_inform (document, "%s", _ ("Why? needs a kernel trace beside the spans"));
  else
    tl_explain_thread (
        document, catalog,
        tl_span_lanes_select (tl_timeline_view_get_timeline (TL_TIMELINE_VIEW (view)),
                              tl_document_get_thread (document)));
}

static const TlCommand commands[] = {
  TL_WHY_COMMAND (explain),
  { "new-span", NULL, N_ ("New Span…"), N_ ("Pair Two Events into a Span"), NULL, new_span, NULL,
    TL_COMMAND_LEADS },
  { "edit-span", NULL, N_ ("Edit Span…"), NULL, NULL, edit_span, NULL,
    TL_COMMAND_IN_MENU | TL_COMMAND_IN_CONTEXT },
  { NULL },
};

static gboolean
has_only_spans (TlModel *model)
{
  return !tl_model_has_cpus (model) && tl_calls_get_n_tasks (model) == 0 &&
         tl_model_has_user_spans (model);
}

const TlViewInfo tl_user_spans_view_info = {
  .id = "spans",
  .title = N_ ("Spans"),
  .summary = N_ ("How long the spans of your own events take"),
  .kind = TL_VIEW_TIMELINE,
  .get_type = tl_user_spans_view_get_type,
  .commands = { commands, tl_axis_commands, tl_timeline_chart_commands, tl_table_commands },
  .has_data = tl_model_has_user_spans,
  .opens_first = has_only_spans,
};
