/* What is marked across all rows, with flags on the ruler. */
#include "views/timeline/painting/painter.h"

#include <glib/gi18n.h>
#include <math.h>

#define RANGE_TINT 0.1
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
                  self->area.y - 2 * FLAG_MARGIN };
}

static void
paint_flag (TlPainter *self, TlBox box, const char *text, TlColour colour)
{
  tl_canvas_fill (self->canvas, box, colour);
  g_array_append_val (self->flags, box);
  box.x += FLAG_PADDING;
  box.width -= 2 * FLAG_PADDING;
  tl_canvas_text (self->canvas, box, 0, text, tl_colour_get_ink (colour));
}

static gboolean
overlap (TlBox a, TlBox b)
{
  return MAX (a.x, b.x) < MIN (a.x + a.width, b.x + b.width);
}

/* The flags of T1 and T2. One that is out of sight has no width. */
typedef struct
{
  TlBox t1, t2;
} EndFlags;

static EndFlags
place_end_flags (const TlPainter *self)
{
  TlAxis *axis = self->scene->axis;
  TlTime t1 = tl_axis_get_t1 (axis), t2 = tl_axis_get_t2 (axis);
  EndFlags flags = { 0 };
  TlRange range;

  if (t1 != TL_TIME_NONE && is_in_sight (self, get_x (self, t1)))
    flags.t1 = place_flag (self, get_x (self, t1), _ ("T1"), t1 < t2);
  if (tl_axis_get_selected_range (axis, &range) && is_in_sight (self, get_x (self, t2)))
    flags.t2 = place_flag (self, get_x (self, t2), _ ("T2"), t2 < t1);
  return flags;
}

/* Slides @flag to the right or the left until neither end covers it. */
static TlBox
dodge_ends (TlBox flag, const EndFlags *ends, gboolean goes_left)
{
  while (overlap (flag, ends->t1) || overlap (flag, ends->t2))
    {
      TlBox end = overlap (flag, ends->t1) ? ends->t1 : ends->t2;

      flag.x = goes_left ? end.x - flag.width : end.x + end.width;
    }
  return flag;
}

/* A new bookmark is where the selection is, so its note makes way for T1 and T2. */
static TlBox
place_note (const TlPainter *self, double x, const char *note, const EndFlags *ends)
{
  TlBox flag = place_flag (self, x, note, FALSE);
  TlBox right = dodge_ends (flag, ends, FALSE), left = dodge_ends (flag, ends, TRUE);

  if (right.x + right.width <= self->scene->width)
    return right;
  return left.x >= self->area.x ? left : flag;
}

static void
paint_bookmarks (TlPainter *self, const EndFlags *ends)
{
  TlColour colour = self->palette->bookmark;
  double taken_until = 0;

  for (guint i = 0; i < self->scene->bookmarks->len; i++)
    {
      const TlBookmark *bookmark = &g_array_index (self->scene->bookmarks, TlBookmark, i);
      double x = MAX (get_x (self, bookmark->range.begin), self->area.x);

      if (bookmark->range.end < self->visible.begin || !is_in_sight (self, x))
        continue;

      TlBox flag = place_note (self, x, bookmark->note, ends);

      tl_canvas_tint (self->canvas, get_span (self, bookmark->range), colour, BOOKMARK_TINT);
      paint_line (self, get_x (self, bookmark->range.begin), colour);
      paint_line (self, get_x (self, bookmark->range.end), colour);
      if (flag.x < taken_until)
        continue;
      paint_flag (self, flag, bookmark->note, colour);
      taken_until = flag.x + flag.width;
    }
}

static gboolean
is_taken (const TlPainter *self, TlBox box)
{
  for (guint i = 0; i < self->flags->len; i++)
    if (overlap (box, g_array_index (self->flags, TlBox, i)))
      return TRUE;
  return FALSE;
}

/* Its length is in the middle, or else after the notes that are there, if it fits. */
static void
paint_duration (TlPainter *self, TlRange range, TlColour colour)
{
  TlBox span = get_span (self, range);
  g_autofree char *text = tl_duration_format (tl_range_length (range));
  TlBox plate = place_flag (self, span.x, text, FALSE);

  tl_canvas_tint (self->canvas, span, colour, RANGE_TINT);
  plate.x = floor (span.x + (span.width - plate.width) / 2);
  for (guint i = 0; i < self->flags->len; i++)
    {
      TlBox note = g_array_index (self->flags, TlBox, i);

      if (overlap (plate, note))
        plate.x = note.x + note.width;
    }

  if (plate.x + plate.width <= span.x + span.width && plate.x >= span.x && !is_taken (self, plate))
    paint_flag (self, plate, text, colour);
}

static void
paint_selection_end (TlPainter *self, TlTime time, const char *name, TlBox flag)
{
  if (flag.width == 0)
    return;

  paint_line (self, get_x (self, time), self->palette->accent);
  paint_flag (self, flag, name, self->palette->accent);
}

static void
paint_selection (TlPainter *self, const EndFlags *ends)
{
  TlAxis *axis = self->scene->axis;
  TlRange range;

  paint_selection_end (self, tl_axis_get_t2 (axis), _ ("T2"), ends->t2);
  paint_selection_end (self, tl_axis_get_t1 (axis), _ ("T1"), ends->t1);
  if (tl_axis_get_selected_range (axis, &range))
    paint_duration (self, range, self->palette->accent);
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
  EndFlags ends = place_end_flags (self);

  paint_unloaded (self);
  paint_bookmarks (self, &ends);
  paint_selection (self, &ends);
  if (!tl_range_is_empty (self->scene->zoom_band))
    paint_duration (self, self->scene->zoom_band, self->palette->text);
}
