/* Round times along an axis, labelled as offsets from one base so that the labels stay short. */
#pragma once

#include "views/axis.h"

typedef struct
{
  TlTime base;
  TlTime first; /* The offset of the last tick that is not after the visible range's start. */
  TlTime step;
  guint count;
  guint n_subdivisions; /* Of a step, for minor ticks. */
  TlTime unit;          /* Of the labels. */
} TlTicks;

/* For the visible range, drawn @width pixels wide. */
TlTicks tl_ticks_choose (TlAxis *axis, double width);

TlTime tl_ticks_get_time (const TlTicks *self, guint index);

/* "+1.25 ms"; without the sign on an axis of durations, if the base is its origin. */
char *tl_ticks_format_offset (const TlTicks *self, TlAxis *axis, guint index);
/* Returns: (nullable): the base without its trailing zeros, or NULL if it needs no mention. */
char *tl_ticks_format_base (const TlTicks *self, TlAxis *axis);
