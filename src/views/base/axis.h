/* The time axis that views share: its bounds, the visible range, the selection and how times read.
 *
 * Signals, all without arguments: "bounds-changed", "visible-changed" (also when going back or
 * forward becomes possible), "selection-changed", "pointer-changed", "style-changed" and
 * "gutter-changed". */
#pragma once

#include "core/text/time-format.h"

#include <glib-object.h>

#define TL_TYPE_AXIS (tl_axis_get_type ())
G_DECLARE_FINAL_TYPE (TlAxis, tl_axis, TL, AXIS, GObject)

TlAxis *tl_axis_new (void);
/* An axis of plain durations rather than instants, such as a flame graph's. */
TlAxis *tl_axis_new_for_durations (void);
gboolean tl_axis_has_durations (TlAxis *self);

/* The range that can be shown. It can change, as during loading. An axis that showed all of it then
 * still does, and a visible range that was set outside it is shown as soon as it fits. */
TlRange tl_axis_get_bounds (TlAxis *self);
void tl_axis_set_bounds (TlAxis *self, TlRange bounds);

/* The visible range is within the bounds, and at least a nanosecond long. */
TlRange tl_axis_get_visible (TlAxis *self);
gboolean tl_axis_shows_all (TlAxis *self);

/* Each of these is one step for tl_axis_retrace(). */
void tl_axis_set_visible (TlAxis *self, TlRange range);
void tl_axis_show_all (TlAxis *self);
/* Centres @time, at the same zoom, unless it is visible. */
void tl_axis_reveal (TlAxis *self, TlTime time);
/* Multiplies the length by @factor, centred on the selection if there is one. */
void tl_axis_zoom_on_selection (TlAxis *self, double factor);
/* Shows the selected range with a margin, or centres the selected instant. */
void tl_axis_fit_selection (TlAxis *self);

/* These are for gestures: a run of calls to one of them is a single step. */
/* Multiplies the length by @factor, and leaves @anchor where it is. */
void tl_axis_zoom (TlAxis *self, double factor, TlTime anchor);
/* Moves by a fraction of the visible length. */
void tl_axis_pan (TlAxis *self, double fraction);
void tl_axis_slide (TlAxis *self, TlRange range);

/* Goes back to the previous range if @direction is -1, or forward again if it is 1. */
void tl_axis_retrace (TlAxis *self, int direction);
gboolean tl_axis_can_retrace (TlAxis *self, int direction);

/* T1 is where the selection was begun and T2 where it was ended, which can be earlier. They are
 * equal for an instant, and TL_TIME_NONE without a selection. */
TlTime tl_axis_get_t1 (TlAxis *self);
TlTime tl_axis_get_t2 (TlAxis *self);
void tl_axis_select (TlAxis *self, TlTime t1, TlTime t2);
void tl_axis_clear_selection (TlAxis *self);
/* From the earlier of T1 and T2 to the later. */
TlRange tl_axis_get_selection (TlAxis *self);
/* The same. Returns: FALSE, leaving @range alone, unless they differ. */
gboolean tl_axis_get_selected_range (TlAxis *self, TlRange *range);

/* The time under the mouse pointer, or TL_TIME_NONE. */
TlTime tl_axis_get_pointer (TlAxis *self);
void tl_axis_set_pointer (TlAxis *self, TlTime time);

TlTimeStyle tl_axis_get_time_style (TlAxis *self);
void tl_axis_set_time_style (TlAxis *self, TlTimeStyle style);
/* What TL_TIME_STYLE_RELATIVE counts from: the beginning of the bounds. */
TlTime tl_axis_get_origin (TlAxis *self);

/* @time in the axis's style. */
char *tl_axis_format_time (TlAxis *self, TlTime time);

/* Timelines on one axis line up: in each, time runs from this many pixels after its left edge,
 * where the names end, to TL_AXIS_END_MARGIN pixels before its right edge. */
#define TL_AXIS_END_MARGIN 14
int tl_axis_get_gutter (TlAxis *self);
/* The same for a timeline of @width, of which the names never take the most. */
int tl_axis_fit_gutter (TlAxis *self, int width);
void tl_axis_set_gutter (TlAxis *self, int gutter);
