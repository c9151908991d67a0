/* Describes our events to libbabeltrace2.
 *
 * Our classes do not declare what is nested in their fields, so descriptions are taken from the
 * values. One of our classes becomes several of the same name if its events differ in shape: in an
 * array's length, or in the option of a variant. */
#pragma once

#include "core/event.h"
#include "readers/babeltrace/library.h"

typedef struct _TlBtShapes TlBtShapes;

TlBtShapes *tl_bt_shapes_new (bt_trace_class *trace_class);
void tl_bt_shapes_free (TlBtShapes *self);

/* Returns: (transfer none): the class for @event within @stream_class. */
const bt_event_class *tl_bt_shapes_get_class (TlBtShapes *self, bt_stream_class *stream_class,
                                              const TlEvent *event);

/* @out is of that class. */
void tl_bt_fill_event (bt_event *out, const TlEvent *event);

/* Returns: @name as CTF 1.8 can spell it. */
char *tl_bt_to_identifier (const char *name);
