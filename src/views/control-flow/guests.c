#include "views/control-flow/guests.h"

#include "views/charts/chart-view.h"
#include "views/flame-chart/call-inquiry.h"
#include "views/flame-chart/stack-rows.h"
#include "views/kernel/styles.h"

#define DATA_KEY "tl-guests"

struct _TlGuests
{
  TlTimelineView *view;
  TlQuery *inquiry;
};

TlStacks *
tl_guests_find_stacks (TlGuests *self)
{
  TlRowTree *rows = tl_timeline_view_get_scene (self->view)->rows;

  for (int index = 0; index < tl_row_tree_get_n_pinned (rows); index++)
    if (tl_row_tree_get (rows, index).style == &tl_call_style)
      return tl_row_tree_get (rows, index).data;
  return NULL;
}

void
tl_guests_pick (TlGuests *self, const TlRow *row, const TlInterval *interval)
{
  if (interval == NULL)
    return;
  if (row->style == &tl_call_style)
    tl_call_inquiry_start (self->inquiry, TL_VIEW (self->view), row, interval);
  else if (row->style == &tl_occupant_style && interval->payload.state == TL_OCCUPANT_THREAD)
    tl_document_select_thread (tl_view_get_document (TL_VIEW (self->view)),
                               interval->payload.detail);
}

void
tl_guests_draw_scales (TlGuests *self, TlCanvas *canvas)
{
  TlScene *scene = tl_timeline_view_get_scene (self->view);
  TlBox area = tl_scene_get_time_area (scene);
  TlBox scrolling = tl_scene_get_scrolling_area (scene);

  for (int index = 0; index < tl_row_tree_get_n_pinned (scene->rows); index++)
    {
      const TlChart *chart = tl_row_tree_get (scene->rows, index).data;
      double top = index < tl_scene_count_fixed_rows (scene) ? area.y : scrolling.y;

      if (!TL_IS_CHART_VIEW (tl_timeline_view_get_source (self->view, index)) || chart == NULL ||
          chart->draw_scale == NULL)
        continue;
      tl_canvas_clip (canvas, (TlBox){ 0, top, area.x, scene->height - top });
      chart->draw_scale (chart, scene, canvas, tl_scene_get_row_box (scene, index));
    }
  tl_canvas_clip (canvas, area);
}

static void
on_clicked (TlGuests *self, const TlPoint *point)
{
  TlScene *scene = tl_timeline_view_get_scene (self->view);
  int index = tl_scene_get_row_at (scene, point->y);

  if (index == TL_ROW_INDEX_NONE)
    return;

  TlTimelineView *source = tl_timeline_view_get_source (self->view, index);

  if (TL_IS_CHART_VIEW (source))
    tl_chart_view_click (TL_CHART_VIEW (source), scene, *point);
}

/* An answer must not replace details that are newer than its question. */
static void
on_details_changed (TlView *view)
{
  tl_query_cancel (((TlGuests *) g_object_get_data (G_OBJECT (view), DATA_KEY))->inquiry);
}

TlGuests *
tl_guests_new (TlTimelineView *view)
{
  TlGuests *self = g_new (TlGuests, 1);

  *self = (TlGuests){ view, tl_call_inquiry_new (TL_VIEW (view)) };
  g_object_set_data_full (G_OBJECT (view), DATA_KEY, self, g_free);
  g_signal_connect_object (tl_view_get_document (TL_VIEW (view)), "details-changed",
                           G_CALLBACK (on_details_changed), view, G_CONNECT_SWAPPED);
  g_signal_connect_swapped (tl_timeline_view_get_timeline (view), "clicked",
                            G_CALLBACK (on_clicked), self);
  return self;
}
