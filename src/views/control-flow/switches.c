#include "views/control-flow/switches.h"

#include <glib/gi18n.h>
#include <math.h>

#define ARROW_ALPHA 0.55
/* From the middle of a row, as a part of its height. */
#define BAR_REACH 0.28

/* Pixels. A stay that is narrower is no bar to point at. */
#define MIN_STAY_WIDTH 2.0
/* Across a longer idle time, an arrow would slant through all else. */
#define MAX_ARROW_WIDTH 80.0
#define ROOM_PER_ARROW 24.0
#define ROOM_PER_MARK 8.0
#define MARK_RADIUS 3.0
#define MARK_HEIGHT 4.0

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

static TlTime
get_least_stay (const TlScene *scene)
{
  return tl_range_length (tl_axis_get_visible (scene->axis)) *
         MIN (1, MIN_STAY_WIDTH / tl_scene_get_time_area (scene).width);
}

static double
get_x (const TlScene *scene, TlTime time)
{
  return floor (tl_scene_time_to_x (scene, time)) + 0.5;
}

typedef struct
{
  TlPoint from, to;
} Arrow;

/* Follows one CPU from left to right. */
typedef struct
{
  TlScene *scene;
  TlThreadRows *rows;
  const TlCatalog *catalog;
  const TlCpuInfo *cpu;
  TlTime least_stay;
  GArray *arrows;
} Follower;

/* Unknown time is not skipped: nobody knows who ran in it. */
static gboolean
skip_idle (const Follower *self, TlInterval *interval)
{
  while (find_neighbour (self->catalog, self->cpu, 1, interval))
    if (interval->payload.state != TL_OCCUPANT_IDLE)
      return interval->payload.state == TL_OCCUPANT_THREAD;
  return FALSE;
}

/* Returns: whether the thread of @stay has a row in sight. */
static gboolean
find_anchor (const Follower *self, const TlInterval *stay, double *y)
{
  int index = tl_thread_rows_get_index (self->rows, stay->payload.detail);

  return index != TL_ROW_INDEX_NONE && tl_scene_get_row_anchor (self->scene, index, y);
}

static gboolean
add_arrow_after (const TlInterval *stay, gpointer data)
{
  Follower *self = data;
  TlInterval next = *stay;
  Arrow arrow = { .from.x = get_x (self->scene, stay->range.end) };

  if (stay->payload.state != TL_OCCUPANT_THREAD || !find_anchor (self, stay, &arrow.from.y) ||
      !skip_idle (self, &next) || !find_anchor (self, &next, &arrow.to.y) ||
      arrow.to.y == arrow.from.y || tl_range_length (next.range) < self->least_stay ||
      next.range.begin >= tl_axis_get_visible (self->scene->axis).end)
    return TRUE;

  /* It stops short of the bars, or its head would hide a brief one. */
  double inset =
      copysign (BAR_REACH * tl_scene_get_row_height (self->scene), arrow.to.y - arrow.from.y);

  arrow.from.y += inset;
  arrow.to = (TlPoint){ get_x (self->scene, next.range.begin), arrow.to.y - inset };
  if (arrow.to.x - arrow.from.x <= MAX_ARROW_WIDTH)
    g_array_append_val (self->arrows, arrow);
  return TRUE;
}

static gboolean
are_stays_crowded (const TlScene *scene, const TlCatalog *catalog)
{
  guint64 room = tl_scene_get_time_area (scene).width / MIN_STAY_WIDTH;
  guint64 n_stays = 0;

  for (guint id = 0; id < catalog->n_cpus && n_stays <= room; id++)
    {
      TlSummary summary;

      tl_history_summarize (catalog->history, catalog->cpus[id].thread_row,
                            tl_axis_get_visible (scene->axis), &summary);
      n_stays += MAX (summary.count, 1) - 1;
    }
  return n_stays > room;
}

void
tl_draw_switches (TlScene *scene, TlCanvas *canvas, TlThreadRows *rows)
{
  const TlCatalog *catalog = tl_thread_rows_get_catalog (rows);
  g_autoptr (GArray) arrows = g_array_new (FALSE, FALSE, sizeof (Arrow));

  if (are_stays_crowded (scene, catalog))
    return;

  for (guint id = 0; id < catalog->n_cpus; id++)
    {
      Follower follower = {
        scene, rows, catalog, &catalog->cpus[id], get_least_stay (scene), arrows
      };

      tl_history_foreach (catalog->history, follower.cpu->thread_row,
                          tl_axis_get_visible (scene->axis), follower.least_stay, add_arrow_after,
                          &follower);
    }
  if (arrows->len * ROOM_PER_ARROW > tl_scene_get_time_area (scene).width)
    return;

  for (guint i = 0; i < arrows->len; i++)
    tl_canvas_arrow (canvas, g_array_index (arrows, Arrow, i).from,
                     g_array_index (arrows, Arrow, i).to, scene->palette.text, ARROW_ALPHA);
}

typedef struct
{
  TlScene *scene;
  TlCanvas *canvas;
  const TlCatalog *catalog;
  double y;
  TlTime first_placement; /* Which is no migration. */
  double free_x;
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
mark_placement (const TlInterval *placement, gpointer data)
{
  Marker *self = data;
  const TlCpuInfo *cpu = tl_catalog_get_cpu (self->catalog, placement->payload.cpu);
  double x = get_x (self->scene, placement->range.begin);
  TlInterval stay;

  if (placement->range.begin > self->first_placement && placement->payload.state != TL_STATE_NONE &&
      x >= self->free_x && cpu != NULL &&
      tl_history_find (self->catalog->history, cpu->thread_row, placement->range.begin, &stay) &&
      tl_range_length (stay.range) >= get_least_stay (self->scene))
    {
      draw_mark (self->canvas, x, self->y, self->scene->palette.dim_text);
      self->free_x = x + ROOM_PER_MARK;
    }
  return TRUE;
}

static gboolean
has_room (const TlScene *scene, TlHistory *history, TlRowId row, double room_per_interval)
{
  TlSummary summary;

  tl_history_summarize (history, row, tl_axis_get_visible (scene->axis), &summary);
  return summary.count * room_per_interval <= tl_scene_get_time_area (scene).width;
}

static void
mark_row (TlScene *scene, TlCanvas *canvas, const TlCatalog *catalog, int index)
{
  TlRow row = tl_row_tree_get (scene->rows, index);
  const TlThreadInfo *thread = tl_catalog_get_thread (catalog, row.thread);

  if (row.style != &tl_thread_style || thread == NULL || row.id != thread->row ||
      !has_room (scene, catalog->history, thread->placement_row, ROOM_PER_ARROW) ||
      !has_room (scene, catalog->history, thread->row, MIN_STAY_WIDTH * 2))
    return;

  Marker marker = { scene, canvas, catalog, tl_scene_get_row_y (scene, index),
                    tl_history_get_extent (catalog->history, thread->placement_row).begin };

  tl_history_foreach (catalog->history, thread->placement_row, tl_axis_get_visible (scene->axis), 0,
                      mark_placement, &marker);
}

void
tl_draw_migrations (TlScene *scene, TlCanvas *canvas, const TlCatalog *catalog)
{
  double top = tl_scene_get_scrolling_area (scene).y;
  int n_rows = tl_row_tree_get_count (scene->rows);

  for (int index = 0; index < tl_scene_count_fixed_rows (scene); index++)
    mark_row (scene, canvas, catalog, index);
  for (int index = tl_scene_get_row_at (scene, top);
       index != TL_ROW_INDEX_NONE && index < n_rows &&
       tl_scene_get_row_y (scene, index) < scene->height;
       index++)
    if (tl_scene_get_row_y (scene, index) >= top)
      mark_row (scene, canvas, catalog, index);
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
  draw_mark (canvas, box.x + box.width / 2, box.y + (box.height - MARK_HEIGHT) / 2,
             palette->dim_text);
}

const TlLegendMark tl_switch_marks[] = {
  { N_ ("A CPU goes on to its next thread"), draw_sample_arrow },
  { N_ ("The thread moves to another CPU"), draw_sample_mark },
  { NULL },
};
