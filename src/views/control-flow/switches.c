#include "views/control-flow/switches.h"

#include <glib/gi18n.h>
#include <math.h>

#define ARROW_ALPHA 0.55
/* For a CPU that idles and then returns to the same thread, which says little. */
#define RETURN_ALPHA 0.22
/* From the middle of a row, as a part of its height. */
#define BAR_REACH 0.28
/* The pixels of width that each arrow can count on, across all CPUs. */
#define ROOM_PER_ARROW 3.0
#define MIN_CROWDED_STAY_WIDTH 24.0

#define MARK_RADIUS 3.0
#define MARK_HEIGHT 4.0
#define ROOM_PER_MARK 8

static gboolean
find_neighbour (const TlCatalog *catalog, const TlCpuInfo *cpu, int direction, TlInterval *interval)
{
  TlTime time = direction > 0 ? interval->range.end : interval->range.begin - 1;

  return tl_history_find (catalog->history, cpu->thread_row, time, interval) &&
         tl_range_contains (interval->range, time);
}

gboolean
tl_find_next_stay (const TlCatalog *catalog, TlCpuId cpu, TlTime time, int direction,
                   TlInterval *stay)
{
  const TlCpuInfo *info = tl_catalog_get_cpu (catalog, cpu);

  if (info == NULL)
    return FALSE;

  TlRange extent = tl_history_get_extent (catalog->history, info->thread_row);

  time = direction > 0 ? MAX (time, extent.begin - 1) : MIN (time, extent.end);
  stay->range = (TlRange){ time, time + 1 };
  while (find_neighbour (catalog, info, direction, stay))
    if (stay->payload.state == TL_OCCUPANT_THREAD && (direction < 0 || stay->range.begin > time))
      return TRUE;
  return FALSE;
}

/* Follows one CPU from left to right. */
typedef struct
{
  TlScene *scene;
  TlCanvas *canvas;
  TlThreadRows *rows;
  const TlCatalog *catalog;
  const TlCpuInfo *cpu;
  TlTime drawn_until; /* The start of the last stay that has its arrow. */
} Follower;

/* Unknown time is not skipped: nobody knows who ran in it. */
static gboolean
skip_idle (const Follower *self, int direction, TlInterval *interval)
{
  while (find_neighbour (self->catalog, self->cpu, direction, interval))
    if (interval->payload.state != TL_OCCUPANT_IDLE)
      return interval->payload.state == TL_OCCUPANT_THREAD;
  return FALSE;
}

static void
draw_arrow (Follower *self, const TlInterval *left, const TlInterval *arrived)
{
  int from_row = tl_thread_rows_get_index (self->rows, left->payload.detail);
  int to_row = tl_thread_rows_get_index (self->rows, arrived->payload.detail);
  TlPoint from = { floor (tl_scene_time_to_x (self->scene, left->range.end)) + 0.5 };
  TlPoint to = { floor (tl_scene_time_to_x (self->scene, arrived->range.begin)) + 0.5 };

  self->drawn_until = arrived->range.begin;
  if (from_row == TL_ROW_INDEX_NONE || to_row == TL_ROW_INDEX_NONE)
    return;

  gboolean sees_from = tl_scene_get_row_anchor (self->scene, from_row, &from.y);
  gboolean sees_to = tl_scene_get_row_anchor (self->scene, to_row, &to.y);

  if (!sees_from && !sees_to)
    return;

  /* It stops short of the bars, or its head would hide a brief one. */
  double inset =
      ((to.y > from.y) - (to.y < from.y)) * BAR_REACH * tl_scene_get_row_height (self->scene);

  from.y += inset;
  to.y -= inset;
  to.x -= inset == 0;
  tl_canvas_arrow (self->canvas, from, to, self->scene->palette.text,
                   inset == 0 ? RETURN_ALPHA : ARROW_ALPHA);
}

static gboolean
draw_around (const TlInterval *interval, gpointer data)
{
  Follower *self = data;
  TlInterval before = *interval, after = *interval;

  if (interval->payload.state == TL_OCCUPANT_THREAD)
    {
      if (interval->range.begin > self->drawn_until && skip_idle (self, -1, &before))
        draw_arrow (self, &before, interval);
      if (skip_idle (self, 1, &after))
        draw_arrow (self, interval, &after);
    }
  else if (interval->payload.state == TL_OCCUPANT_IDLE && interval->range.end > self->drawn_until &&
           skip_idle (self, -1, &before) && skip_idle (self, 1, &after))
    draw_arrow (self, &before, &after);
  return TRUE;
}

void
tl_draw_switches (TlScene *scene, TlCanvas *canvas, TlThreadRows *rows)
{
  const TlCatalog *catalog = tl_thread_rows_get_catalog (rows);
  TlRange visible = tl_axis_get_visible (scene->axis);
  double width = tl_scene_get_time_area (scene).width;
  double stay_width = MAX (MIN_CROWDED_STAY_WIDTH, ROOM_PER_ARROW * catalog->n_cpus);
  TlTime min_duration = 0;
  guint64 n_stays = 0;

  for (guint id = 0; id < catalog->n_cpus; id++)
    {
      TlSummary summary;

      tl_history_summarize (catalog->history, catalog->cpus[id].thread_row, visible, &summary);
      n_stays += summary.count;
    }
  if (n_stays * ROOM_PER_ARROW > width)
    min_duration = tl_range_length (visible) * MIN (1, stay_width / width);

  for (guint id = 0; id < catalog->n_cpus; id++)
    {
      Follower follower = { scene, canvas, rows, catalog, &catalog->cpus[id], TL_TIME_MIN };

      tl_history_foreach (catalog->history, follower.cpu->thread_row, visible, min_duration,
                          draw_around, &follower);
    }
}

typedef struct
{
  TlScene *scene;
  TlCanvas *canvas;
  double y;
  TlTime first_placement; /* Which is no migration. */
} Marker;

static void
draw_mark (TlCanvas *canvas, double x, double y, TlColour colour)
{
  TlPoint corners[] = {
    { x - MARK_RADIUS, y },
    { x + MARK_RADIUS, y },
    { x, y + MARK_HEIGHT },
  };

  tl_canvas_triangle (canvas, corners, colour);
}

static gboolean
mark_placement (const TlInterval *interval, gpointer data)
{
  const Marker *self = data;

  if (interval->range.begin > self->first_placement && interval->payload.state != TL_STATE_NONE)
    draw_mark (self->canvas, floor (tl_scene_time_to_x (self->scene, interval->range.begin)) + 0.5,
               self->y, self->scene->palette.text);
  return TRUE;
}

/* Marks that would overlap become a line along the stretches where the thread migrates. */
static void
mark_crowds (const Marker *self, TlHistory *history, TlRowId row, GArray *slices)
{
  TlBox area = tl_scene_get_time_area (self->scene);
  guint n_columns = MAX (1, area.width / ROOM_PER_MARK);
  double step = area.width / n_columns;

  tl_history_sample (history, row, tl_axis_get_visible (self->scene->axis), n_columns, slices);
  for (guint i = 0; i < slices->len; i++)
    {
      const TlSlice *slice = &g_array_index (slices, TlSlice, i);

      if (slice->count > 1)
        tl_canvas_fill (
            self->canvas,
            (TlBox){ area.x + slice->column * step, self->y + 1, slice->n_columns * step, 1 },
            self->scene->palette.line);
    }
}

void
tl_draw_migrations (TlScene *scene, TlCanvas *canvas, const TlCatalog *catalog)
{
  g_autoptr (GArray) slices = g_array_new (FALSE, FALSE, sizeof (TlSlice));
  TlRange visible = tl_axis_get_visible (scene->axis);
  TlBox area = tl_scene_get_time_area (scene);
  int row_height = tl_scene_get_row_height (scene);

  for (int line = 0; line * row_height < area.height; line++)
    {
      int index = tl_scene_get_row_at (scene, area.y + (line + 1) * row_height - 1);
      TlRow row = index == TL_ROW_INDEX_NONE ? (TlRow){ 0 } : tl_row_tree_get (scene->rows, index);

      if (row.style != &tl_thread_style)
        continue;

      TlRowId placements = tl_catalog_get_thread (catalog, row.thread)->placement_row;
      Marker marker = { scene, canvas, tl_scene_get_row_y (scene, index),
                        tl_history_get_extent (catalog->history, placements).begin };
      TlSummary summary;

      tl_history_summarize (catalog->history, placements, visible, &summary);
      if (summary.count * ROOM_PER_MARK * 2 > area.width)
        mark_crowds (&marker, catalog->history, placements, slices);
      else if (summary.count > 1)
        tl_history_foreach (catalog->history, placements, visible, 0, mark_placement, &marker);
    }
}

static void
draw_sample_arrow (TlCanvas *canvas, const TlPalette *palette, TlBox box)
{
  tl_canvas_arrow (canvas, (TlPoint){ box.x, box.y },
                   (TlPoint){ box.x + box.width, box.y + box.height - MARK_RADIUS }, palette->text,
                   ARROW_ALPHA);
}

static void
draw_sample_mark (TlCanvas *canvas, const TlPalette *palette, TlBox box)
{
  draw_mark (canvas, box.x + box.width / 2, box.y + (box.height - MARK_HEIGHT) / 2, palette->text);
}

const TlLegendMark tl_switch_marks[] = {
  { N_ ("A CPU goes on to its next thread"), draw_sample_arrow },
  { N_ ("The thread moves to another CPU"), draw_sample_mark },
  { NULL },
};
