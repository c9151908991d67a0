#include "views/charts/chart-view.h"

#include "views/base/query-progress.h"
#include "views/charts/case-link.h"
#include "views/charts/scatter-chart.h"
#include "widgets/split.h"
#include "widgets/widgets.h"

#include <glib/gi18n.h>

#define MIN_ROW_LINES 1.4

typedef struct
{
  TlQuery *query;
  GPtrArray *charts; /* NULL until the first are ready. */
  guint width;       /* That the charts were last asked for. */
  TlRange revealed;
} TlChartViewPrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (TlChartView, tl_chart_view, TL_TYPE_TIMELINE_VIEW)

static TlChartViewPrivate *
get_private (gpointer self)
{
  return tl_chart_view_get_instance_private (TL_CHART_VIEW (self));
}

static const TlChartSetup *
get_setup (gpointer self)
{
  return TL_CHART_VIEW_GET_CLASS (self)->setup;
}

static TlScene *
get_scene (TlChartView *self)
{
  return tl_timeline_view_get_scene (TL_TIMELINE_VIEW (self));
}

static gboolean
has_data (TlChartView *self)
{
  TlModel *model = tl_view_get_model (TL_VIEW (self));

  if (get_setup (self)->has_data != NULL)
    return get_setup (self)->has_data (self);
  return tl_view_get_info (TL_VIEW (self))->has_data (model);
}

static void
update_charts (TlChartView *self)
{
  get_private (self)->width = tl_chart_view_get_width (self);
  if (has_data (self))
    get_setup (self)->update (self);
}

static void
on_timeline_allocated (TlChartView *self)
{
  if (get_setup (self)->row_lines == 0 &&
      tl_chart_view_get_width (self) != get_private (self)->width)
    update_charts (self);
}

/* In the gutter, where they hide no data. */
static void
draw_scales (TlScene *scene, TlCanvas *canvas, gpointer data)
{
  TlBox area = tl_scene_get_time_area (scene);

  tl_canvas_clip (canvas, (TlBox){ 0, area.y, area.x, area.height });
  for (int index = 0; index < tl_row_tree_get_count (scene->rows); index++)
    {
      const TlChart *chart = tl_row_tree_get (scene->rows, index).data;
      TlBox box = tl_scene_get_row_box (scene, index);

      if (chart != NULL && chart->draw_scale != NULL && box.y + box.height > area.y &&
          box.y < scene->height)
        chart->draw_scale (chart, scene, canvas, box);
    }
}

static GtkWidget *
tl_chart_view_wrap (TlTimelineView *view, GtkWidget *timeline)
{
  TlChartView *self = TL_CHART_VIEW (view);

  get_scene (self)->overlay = draw_scales;
  g_signal_connect_data (timeline, "size-allocate", G_CALLBACK (on_timeline_allocated), self, NULL,
                         G_CONNECT_AFTER | G_CONNECT_SWAPPED);
  return tl_split_new (GTK_ORIENTATION_VERTICAL, timeline, get_setup (self)->create_pane (self),
                       get_setup (self)->fraction);
}

static gboolean
stop_at_state (const TlInterval *interval, gpointer is_idle)
{
  return *(gboolean *) is_idle = interval->payload.state == TL_STATE_NONE;
}

static gboolean
is_hidden (const TlChart *chart, TlRange visible)
{
  gboolean is_idle = chart->hides_if_idle;

  if (is_idle)
    tl_history_foreach (chart->history, chart->row, visible, 0, stop_at_state, &is_idle);
  return is_idle;
}

static void
draw_nothing_visible (const TlRow *row, TlScene *scene, TlCanvas *canvas, TlBox box)
{
  tl_canvas_text (canvas, box, 0.5, _ ("None with a known start is in the visible range"),
                  scene->palette.dim_text);
}

static void
tl_chart_view_fill (TlTimelineView *view, TlRowTree *tree)
{
  static const TlRowStyle nothing_style = { .decorate = draw_nothing_visible };
  const TlChartSetup *setup = get_setup (view);
  TlRange visible = tl_chart_view_get_range (TL_CHART_VIEW (view));
  guint n_rows = 0;
  GPtrArray *charts = get_private (view)->charts;

  if (!has_data (TL_CHART_VIEW (view)))
    {
      tl_view_show_empty (TL_VIEW (view), _ (setup->empty.title), _ (setup->empty.explanation),
                          setup->empty.command);
      return;
    }

  for (guint i = 0; charts != NULL && i < charts->len; i++)
    {
      TlChart *chart = charts->pdata[i];

      if (is_hidden (chart, visible))
        continue;

      n_rows++;
      tl_row_tree_add (tree, TL_ROW_ROOT,
                       &(TlRow){ chart->key, chart->name, chart->style, chart->history, chart->row,
                                 .thread = chart->thread, .cpu = chart->cpu, .data = chart });
    }

  if (n_rows == 0)
    tl_row_tree_add (
        tree, TL_ROW_ROOT,
        &(TlRow){ G_MAXUINT64, "", charts && setup->row_lines > 0 ? &nothing_style : NULL });
}

void
tl_chart_view_click (TlChartView *self, TlScene *scene, TlPoint point)
{
  int index = tl_scene_get_row_at (scene, point.y);

  if (index == TL_ROW_INDEX_NONE)
    return;

  TlRow row = tl_row_tree_get (scene->rows, index);
  TlBox box = tl_scene_get_row_box (scene, index);
  const TlLatencyCase *latency = tl_scatter_chart_find (&row, scene, box, point);

  if (latency != NULL)
    tl_chart_view_reveal_case (self, latency);
  else if (row.style != NULL && row.style->describe_point != NULL)
    tl_document_set_details (tl_view_get_document (TL_VIEW (self)),
                             row.style->describe_point (&row, scene, box, point));
}

static void
on_clicked (TlChartView *self, const TlPoint *point)
{
  tl_chart_view_click (self, get_scene (self), *point);
}

static void
tl_chart_view_refresh (TlView *view, TlChanges changes)
{
  if (changes == TL_CHANGE_MODEL && tl_queries_postpone (view))
    return;

  TL_VIEW_CLASS (tl_chart_view_parent_class)->refresh (view, changes);
  if (changes & TL_CHANGE_MODEL || (changes & TL_CHANGE_RANGE && get_setup (view)->row_lines == 0))
    update_charts (TL_CHART_VIEW (view));
  else if (changes & TL_CHANGE_RANGE)
    tl_timeline_view_refill (TL_TIMELINE_VIEW (view));
  if (get_setup (view)->refresh_pane != NULL)
    get_setup (view)->refresh_pane (view, changes);
}

static void
tl_chart_view_constructed (GObject *object)
{
  TlScene *scene;

  G_OBJECT_CLASS (tl_chart_view_parent_class)->constructed (object);
  scene = get_scene (TL_CHART_VIEW (object));
  scene->stretches_rows = get_setup (object)->row_lines == 0;
  scene->row_lines = scene->stretches_rows ? MIN_ROW_LINES : get_setup (object)->row_lines;
  get_private (object)->query = tl_query_new (TL_VIEW (object), &get_setup (object)->query);
  g_signal_connect_swapped (tl_timeline_view_get_timeline (TL_TIMELINE_VIEW (object)), "clicked",
                            G_CALLBACK (on_clicked), object);
}

static void
tl_chart_view_finalize (GObject *object)
{
  g_clear_pointer (&get_private (object)->charts, g_ptr_array_unref);
  G_OBJECT_CLASS (tl_chart_view_parent_class)->finalize (object);
}

static void
tl_chart_view_class_init (TlChartViewClass *klass)
{
  G_OBJECT_CLASS (klass)->constructed = tl_chart_view_constructed;
  G_OBJECT_CLASS (klass)->finalize = tl_chart_view_finalize;
  TL_VIEW_CLASS (klass)->refresh = tl_chart_view_refresh;
  TL_TIMELINE_VIEW_CLASS (klass)->wrap = tl_chart_view_wrap;
  TL_TIMELINE_VIEW_CLASS (klass)->fill = tl_chart_view_fill;
}

static void
tl_chart_view_init (TlChartView *self)
{
  get_private (self)->revealed = (TlRange){ TL_TIME_NONE, TL_TIME_NONE };
}

void
tl_chart_view_class_set_up (TlChartViewClass *klass, const TlChartSetup *setup)
{
  klass->setup = setup;
  TL_TIMELINE_VIEW_CLASS (klass)->columns = setup->columns;
  TL_TIMELINE_VIEW_CLASS (klass)->key = setup->key;
  if (setup->create_pane == NULL)
    TL_TIMELINE_VIEW_CLASS (klass)->wrap = NULL;
}

void
tl_chart_view_request (TlChartView *self, gpointer request)
{
  tl_query_start (get_private (self)->query, request);
  tl_query_show_progress (get_private (self)->query, TL_VIEW (self), _ ("Reading events"), FALSE);
}

void
tl_chart_view_take_charts (TlView *self, gpointer charts)
{
  /* The rows point to these until they are made again. */
  g_autoptr (GPtrArray) old_charts G_GNUC_UNUSED = get_private (self)->charts;

  get_private (self)->charts = charts;
  tl_timeline_view_refill (TL_TIMELINE_VIEW (self));
}

guint
tl_chart_view_get_width (TlChartView *self)
{
  return MAX (tl_scene_get_time_area (get_scene (self)).width, 1);
}

TlRange
tl_chart_view_get_range (TlChartView *self)
{
  TlRange range = tl_axis_get_visible (tl_view_get_axis (TL_VIEW (self)));

  range.end += range.end == tl_model_get_range (tl_view_get_model (TL_VIEW (self))).end;
  return range;
}

void
tl_chart_view_reveal_case (TlChartView *self, const TlLatencyCase *latency)
{
  TlLatencyCase kept = *latency;

  get_private (self)->revealed = kept.range;
  tl_latency_case_reveal (&kept, tl_view_get_document (TL_VIEW (self)));
}

gboolean
tl_chart_view_has_selected_case (TlChartView *self)
{
  TlAxis *axis = tl_view_get_axis (TL_VIEW (self));
  TlRange revealed = get_private (self)->revealed;

  return revealed.begin != TL_TIME_NONE && tl_axis_get_t1 (axis) == revealed.begin &&
         tl_axis_get_t2 (axis) == revealed.end;
}
