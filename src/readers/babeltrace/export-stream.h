/* Plays a range of a tracefile as libbabeltrace2's messages. */
#pragma once

#include "core/tracefile.h"
#include "readers/babeltrace/export-shapes.h"

typedef struct _TlBtStream TlBtStream;

/* Returns: (nullable): NULL if @tracefile has neither an event nor a loss in @range. */
TlBtStream *tl_bt_stream_new (TlTracefile *tracefile, TlRange range);
void tl_bt_stream_free (TlBtStream *self);

TlTracefile *tl_bt_stream_get_tracefile (TlBtStream *self);
TlTime tl_bt_stream_get_first_time (TlBtStream *self);

/* Call it before the first message. The clock of @stream_class counts nanoseconds from @origin. */
void tl_bt_stream_bind (TlBtStream *self, bt_trace *trace, bt_stream_class *stream_class,
                        TlBtShapes *shapes, TlTime origin);

/* Returns: (transfer full) (nullable): NULL after the last. */
const bt_message *tl_bt_stream_next (TlBtStream *self, bt_self_message_iterator *iterator);
