#include "views/base/axis.h"

#include <math.h>

#define DEFAULT_GUTTER 265
#define MAX_STEPS 200
/* Of a fitted selection's length, on each side. */
#define FIT_MARGIN 0.05

typedef enum
{
  MOVE_JUMP,
  MOVE_ZOOM,
  MOVE_PAN,
} Move;

struct _TlAxis
{
  GObject parent_instance;

  TlRange bounds;
  TlRange wanted; /* TL_RANGE_ALL to follow the bounds. */
  TlRange visible;
  double pan_remainder; /* The fraction of a nanosecond left over from earlier pans. */

  GArray *earlier; /* TlRange: what was wanted. */
  GArray *later;
  Move last_move;

  TlTime t1, t2;
  TlTime pointer;

  gboolean has_durations;
  TlTimeStyle style;
  int gutter;
};

enum
{
  BOUNDS_CHANGED,
  VISIBLE_CHANGED,
  SELECTION_CHANGED,
  POINTER_CHANGED,
  STYLE_CHANGED,
  GUTTER_CHANGED,
  N_SIGNALS,
};

static guint signals[N_SIGNALS];

G_DEFINE_FINAL_TYPE (TlAxis, tl_axis, G_TYPE_OBJECT)

static void
tl_axis_finalize (GObject *object)
{
  TlAxis *self = TL_AXIS (object);

  g_array_unref (self->earlier);
  g_array_unref (self->later);
  G_OBJECT_CLASS (tl_axis_parent_class)->finalize (object);
}

static void
tl_axis_class_init (TlAxisClass *klass)
{
  static const char *const names[N_SIGNALS] = {
    "bounds-changed",  "visible-changed", "selection-changed",
    "pointer-changed", "style-changed",   "gutter-changed",
  };

  G_OBJECT_CLASS (klass)->finalize = tl_axis_finalize;
  for (guint i = 0; i < N_SIGNALS; i++)
    signals[i] = g_signal_new (names[i], TL_TYPE_AXIS, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                               G_TYPE_NONE, 0);
}

static void
tl_axis_init (TlAxis *self)
{
  self->bounds = self->visible = (TlRange){ 0, 1 };
  self->wanted = TL_RANGE_ALL;
  self->gutter = DEFAULT_GUTTER;
  self->earlier = g_array_new (FALSE, FALSE, sizeof (TlRange));
  self->later = g_array_new (FALSE, FALSE, sizeof (TlRange));
  self->t1 = self->t2 = self->pointer = TL_TIME_NONE;
}

TlAxis *
tl_axis_new (void)
{
  return g_object_new (TL_TYPE_AXIS, NULL);
}

TlAxis *
tl_axis_new_for_durations (void)
{
  TlAxis *self = tl_axis_new ();

  self->has_durations = TRUE;
  self->style = TL_TIME_STYLE_RELATIVE;
  return self;
}

gboolean
tl_axis_has_durations (TlAxis *self)
{
  return self->has_durations;
}

static gboolean
ranges_equal (TlRange a, TlRange b)
{
  return a.begin == b.begin && a.end == b.end;
}

static TlTime
add_saturating (TlTime time, TlTime offset)
{
  TlTime sum;

  if (__builtin_add_overflow (time, offset, &sum))
    return offset < 0 ? TL_TIME_MIN : TL_TIME_MAX;
  return sum;
}

/* The range of @length, within the bounds, that begins nearest to @begin. */
static TlRange
place (TlAxis *self, TlTime begin, guint64 length)
{
  TlTime fitting = CLAMP (length, 1, (guint64) tl_range_length (self->bounds));

  begin = CLAMP (begin, self->bounds.begin, self->bounds.end - fitting);
  return (TlRange){ begin, begin + fitting };
}

static TlRange
confine (TlAxis *self, TlRange range)
{
  return place (self, range.begin,
                tl_range_is_empty (range) ? 1 : (guint64) range.end - (guint64) range.begin);
}

static TlRange
centre (TlAxis *self, TlTime time, TlTime length)
{
  return place (self, add_saturating (time, -(length / 2)), length);
}

static void
want (TlAxis *self, TlRange range)
{
  self->wanted = ranges_equal (range, self->bounds) ? TL_RANGE_ALL : range;
  self->visible = confine (self, range);
  g_signal_emit (self, signals[VISIBLE_CHANGED], 0);
}

static void
move (TlAxis *self, Move kind, TlRange range)
{
  if (ranges_equal (confine (self, range), self->visible))
    {
      self->wanted = ranges_equal (range, self->bounds) ? TL_RANGE_ALL : range;
      return;
    }

  if (kind == MOVE_JUMP || kind != self->last_move)
    {
      if (self->earlier->len == MAX_STEPS)
        g_array_remove_index (self->earlier, 0);
      g_array_append_val (self->earlier, self->wanted);
    }
  g_array_set_size (self->later, 0);
  self->last_move = kind;
  want (self, range);
}

TlRange
tl_axis_get_bounds (TlAxis *self)
{
  return self->bounds;
}

void
tl_axis_set_bounds (TlAxis *self, TlRange bounds)
{
  bounds.begin = MIN (bounds.begin, TL_TIME_MAX - 1);
  bounds.end = CLAMP (bounds.end, bounds.begin + 1, add_saturating (bounds.begin, TL_TIME_MAX));
  if (ranges_equal (bounds, self->bounds))
    return;

  TlRange before = self->visible;

  self->bounds = bounds;
  self->visible = confine (self, self->wanted);
  g_signal_emit (self, signals[BOUNDS_CHANGED], 0);
  if (!ranges_equal (before, self->visible))
    g_signal_emit (self, signals[VISIBLE_CHANGED], 0);
}

TlRange
tl_axis_get_visible (TlAxis *self)
{
  return self->visible;
}

gboolean
tl_axis_shows_all (TlAxis *self)
{
  return ranges_equal (self->visible, self->bounds);
}

void
tl_axis_set_visible (TlAxis *self, TlRange range)
{
  move (self, MOVE_JUMP, range);
}

void
tl_axis_show_all (TlAxis *self)
{
  move (self, MOVE_JUMP, TL_RANGE_ALL);
}

void
tl_axis_reveal (TlAxis *self, TlTime time)
{
  if (time < self->visible.begin || time > self->visible.end)
    move (self, MOVE_JUMP, centre (self, time, tl_range_length (self->visible)));
}

/* Rounds away from the present length, so that zooming never sticks at a few nanoseconds. */
static TlTime
scale_length (TlAxis *self, double factor)
{
  double length = tl_range_length (self->visible) * factor;
  TlTime longest = tl_range_length (self->bounds);

  if (length >= (double) longest)
    return longest;
  return MAX (1, (TlTime) (factor < 1 ? floor (length) : ceil (length)));
}

static TlTime
get_middle (TlRange range)
{
  return range.begin / 2 + range.end / 2 + (range.begin % 2 + range.end % 2) / 2;
}

void
tl_axis_zoom_on_selection (TlAxis *self, double factor)
{
  TlRange focus = self->t1 == TL_TIME_NONE ? self->visible : (TlRange){ self->t1, self->t2 };

  move (self, MOVE_JUMP, centre (self, get_middle (focus), scale_length (self, factor)));
}

void
tl_axis_fit_selection (TlAxis *self)
{
  TlRange range;

  if (!tl_axis_get_selected_range (self, &range))
    {
      tl_axis_zoom_on_selection (self, 1);
      return;
    }

  range = tl_range_intersect (range, self->bounds);

  TlTime margin = tl_range_length (range) * FIT_MARGIN;
  TlRange padded = { add_saturating (range.begin, -margin), add_saturating (range.end, margin) };

  move (self, MOVE_JUMP, confine (self, tl_range_intersect (padded, self->bounds)));
}

void
tl_axis_zoom (TlAxis *self, double factor, TlTime anchor)
{
  anchor = CLAMP (anchor, self->visible.begin, self->visible.end);

  TlTime length = scale_length (self, factor);
  double fraction = (double) (anchor - self->visible.begin) / tl_range_length (self->visible);

  move (self, MOVE_ZOOM,
        place (self, add_saturating (anchor, -llround (fraction * length)), length));
}

void
tl_axis_pan (TlAxis *self, double fraction)
{
  const double farthest = (double) TL_TIME_MAX / 2;
  TlTime length = tl_range_length (self->visible);
  double distance = CLAMP (fraction * length + self->pan_remainder, -farthest, farthest);
  double whole;

  self->pan_remainder = modf (distance, &whole);
  move (self, MOVE_PAN, place (self, add_saturating (self->visible.begin, whole), length));
}

void
tl_axis_slide (TlAxis *self, TlRange range)
{
  move (self, MOVE_PAN, confine (self, range));
}

gboolean
tl_axis_can_retrace (TlAxis *self, int direction)
{
  return (direction < 0 ? self->earlier : self->later)->len > 0;
}

void
tl_axis_retrace (TlAxis *self, int direction)
{
  GArray *from = direction < 0 ? self->earlier : self->later;
  GArray *to = direction < 0 ? self->later : self->earlier;

  if (from->len == 0)
    return;

  TlRange range = g_array_index (from, TlRange, from->len - 1);

  g_array_set_size (from, from->len - 1);
  g_array_append_val (to, self->wanted);
  self->last_move = MOVE_JUMP;
  want (self, range);
}

TlTime
tl_axis_get_t1 (TlAxis *self)
{
  return self->t1;
}

TlTime
tl_axis_get_t2 (TlAxis *self)
{
  return self->t2;
}

void
tl_axis_select (TlAxis *self, TlTime t1, TlTime t2)
{
  if (t1 == TL_TIME_NONE || t2 == TL_TIME_NONE)
    t2 = t1;
  if (t1 == self->t1 && t2 == self->t2)
    return;

  self->t1 = t1;
  self->t2 = t2;
  g_signal_emit (self, signals[SELECTION_CHANGED], 0);
}

void
tl_axis_clear_selection (TlAxis *self)
{
  tl_axis_select (self, TL_TIME_NONE, TL_TIME_NONE);
}

TlRange
tl_axis_get_selection (TlAxis *self)
{
  return (TlRange){ MIN (self->t1, self->t2), MAX (self->t1, self->t2) };
}

gboolean
tl_axis_get_selected_range (TlAxis *self, TlRange *range)
{
  if (self->t1 != self->t2)
    *range = tl_axis_get_selection (self);
  return self->t1 != self->t2;
}

TlTime
tl_axis_get_pointer (TlAxis *self)
{
  return self->pointer;
}

void
tl_axis_set_pointer (TlAxis *self, TlTime time)
{
  if (time == self->pointer)
    return;

  self->pointer = time;
  g_signal_emit (self, signals[POINTER_CHANGED], 0);
}

TlTimeStyle
tl_axis_get_time_style (TlAxis *self)
{
  return self->style;
}

void
tl_axis_set_time_style (TlAxis *self, TlTimeStyle style)
{
  self->style = style;
  g_signal_emit (self, signals[STYLE_CHANGED], 0);
}

TlTime
tl_axis_get_origin (TlAxis *self)
{
  return self->bounds.begin;
}

char *
tl_axis_format_time (TlAxis *self, TlTime time)
{
  if (self->has_durations)
    return tl_duration_format_exact (time - tl_axis_get_origin (self));
  return tl_time_format (time, self->style, tl_axis_get_origin (self));
}

int
tl_axis_get_gutter (TlAxis *self)
{
  return self->gutter;
}

int
tl_axis_fit_gutter (TlAxis *self, int width)
{
  return MIN (self->gutter, width * 2 / 5);
}

void
tl_axis_set_gutter (TlAxis *self, int gutter)
{
  self->gutter = gutter;
  g_signal_emit (self, signals[GUTTER_CHANGED], 0);
}
