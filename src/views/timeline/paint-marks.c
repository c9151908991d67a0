/* What is marked across all rows, with flags on the ruler's upper line. */
#include "views/timeline/painter.h"

#include <glib/gi18n.h>
#include <math.h>

#define RANGE_TINT 0.13
#define BOOKMARK_TINT 0.07
#define FLAG_PADDING 4
#define FLAG_MARGIN 2
#define MAX_NOTE_WIDTH 180

/* Just outside the time area, for a time that is out of sight. */
static double
get_x (const TlPainter *self, TlTime time)
{
  double right = self->area.x + self->area.width;

  if (time == self->visible.end)
    return right - 1;
  return floor (CLAMP (tl_scene_time_to_x (self->scene, time), self->area.x - 1, right));
}

static gboolean
is_in_sight (const TlPainter *self, double x)
{
  return x >= self->area.x && x < self->area.x + self->area.width;
}

static TlBox
get_span (const TlPainter *self, TlRange range)
{
  double left = MAX (get_x (self, range.begin), self->area.x);

  return (TlBox){ left, 0, MAX (0, get_x (self, range.end) - left), self->scene->height };
}

static void
paint_line (TlPainter *self, double x, TlColour colour)
{
  if (is_in_sight (self, x))
    tl_canvas_fill (self->canvas, (TlBox){ x, FLAG_MARGIN, 1, self->scene->height }, colour);
}

static double
measure_flag (const TlPainter *self, const char *text)
{
  return MIN (tl_font_measure (self->canvas->font, text), MAX_NOTE_WIDTH) + 2 * FLAG_PADDING;
}

/* It flies to the left if asked to, unless there is room only on the other side. */
static TlBox
place_flag (const TlPainter *self, double x, const char *text, gboolean flies_left)
{
  double width = measure_flag (self, text);

  if (flies_left ? x - width < self->area.x : x + width > self->scene->width)
    flies_left = !flies_left;
  return (TlBox){ flies_left ? x + 1 - width : x, FLAG_MARGIN, width,
                  self->area.y / 2 - 2 * FLAG_MARGIN + 1 };
}

static void
paint_flag (TlPainter *self, TlBox box, const char *text, TlColour colour)
{
  tl_canvas_fill (self->canvas, box, colour);
  box.x += FLAG_PADDING;
  box.width -= 2 * FLAG_PADDING;
  tl_canvas_text (self->canvas, box, 0, text, tl_colour_get_ink (colour));
}

static void
paint_bookmarks (TlPainter *self)
{
  TlColour colour = self->palette->bookmark;
  double taken_until = 0;

  for (guint i = 0; i < self->scene->bookmarks->len; i++)
    {
      const TlBookmark *bookmark = &g_array_index (self->scene->bookmarks, TlBookmark, i);
      double x = MAX (get_x (self, bookmark->range.begin), self->area.x);

      if (bookmark->range.end < self->visible.begin || !is_in_sight (self, x))
        continue;

      TlBox flag = place_flag (self, x, bookmark->note, FALSE);

      tl_canvas_tint (self->canvas, get_span (self, bookmark->range), colour, BOOKMARK_TINT);
      paint_line (self, get_x (self, bookmark->range.begin), colour);
      paint_line (self, get_x (self, bookmark->range.end), colour);
      if (flag.x < taken_until)
        continue;
      paint_flag (self, flag, bookmark->note, colour);
      taken_until = flag.x + flag.width;
    }
}

static void
paint_selection_end (TlPainter *self, TlTime time, const char *name, gboolean flies_left)
{
  double x = get_x (self, time);

  paint_line (self, x, self->palette->accent);
  if (is_in_sight (self, x))
    paint_flag (self, place_flag (self, x, name, flies_left), name, self->palette->accent);
}

static void
paint_duration (TlPainter *self, TlRange range, TlColour colour)
{
  TlBox span = get_span (self, range);
  g_autofree char *text = tl_duration_format (tl_range_length (range));
  TlBox plate = place_flag (self, span.x, text, FALSE);

  tl_canvas_tint (self->canvas, span, colour, RANGE_TINT);
  if (plate.width + 2 * measure_flag (self, "T1") > span.width)
    return;

  plate.x = floor (span.x + (span.width - plate.width) / 2);
  paint_flag (self, plate, text, tl_colour_mix (self->palette->header, colour, RANGE_TINT));
}

static void
paint_selection (TlPainter *self)
{
  TlAxis *axis = self->scene->axis;
  TlTime t1 = tl_axis_get_t1 (axis), t2 = tl_axis_get_t2 (axis);
  TlRange range;

  if (tl_axis_get_selected_range (axis, &range))
    {
      paint_duration (self, range, self->palette->accent);
      paint_selection_end (self, t2, _ ("T2"), t2 < t1);
    }
  if (t1 != TL_TIME_NONE)
    paint_selection_end (self, t1, _ ("T1"), t1 < t2);
}

static void
paint_unloaded (TlPainter *self)
{
  const TlScene *scene = self->scene;

  if (scene->loaded_until >= self->visible.end)
    return;

  TlBox box = get_span (self, (TlRange){ scene->loaded_until, TL_TIME_MAX });

  box.y = self->area.y;
  box.height = self->area.height;
  tl_canvas_fill (self->canvas, box, self->palette->header);
  tl_canvas_texture (self->canvas, box, TL_TEXTURE_STRIPES, self->palette->faint_line);
  tl_canvas_text (self->canvas, box, 0.5, scene->unloaded_note, self->palette->dim_text);
}

void
tl_paint_marks (TlPainter *self)
{
  paint_unloaded (self);
  paint_bookmarks (self);
  paint_selection (self);
  if (!tl_range_is_empty (self->scene->zoom_band))
    paint_duration (self, self->scene->zoom_band, self->palette->text);
}
