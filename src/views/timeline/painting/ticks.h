/* Round times along an axis. They count from its origin, so that a label such as "+1.25 s" means
 * what it does in Go to Time, in a filter and on the command line. */
#pragma once

#include "views/base/axis.h"
#include "views/timeline/canvas/font.h"

typedef struct
{
  TlTime origin;
  TlTime first; /* The offset of the last tick that is not after the visible range's start. */
  TlTime step;
  guint count;
  TlTime unit;       /* Of the labels. */
  gboolean has_sign; /* Labels on an axis of durations have none. */
} TlTicks;

/* For the visible range, drawn @width pixels wide with labels in @font. */
TlTicks tl_ticks_choose (TlAxis *axis, double width, TlFont *font);

TlTime tl_ticks_get_time (const TlTicks *self, guint index);

/* "+1.25 ms", or "+2.095 74 s". */
char *tl_ticks_format_offset (const TlTicks *self, guint index);
/* Returns: (nullable): the clock time that the labels count from, or NULL if times are relative. */
char *tl_ticks_format_origin (TlAxis *axis);
