/* A tracefile whose events are in a spool. Readers see what was written up to the last flush, and
 * perhaps more. */
#pragma once

#include "readers/spool/spool.h"

typedef struct _TlSpoolStream TlSpoolStream;

/* Adds a stream to @trace, which owns it. */
TlSpoolStream *tl_spool_stream_new (TlSpool *spool, TlTrace *trace, const char *name,
                                    const char *channel_name, guint64 channel, gint32 cpu);

/* Where in the trace's file the following events come from, for warnings about them. */
void tl_spool_stream_set_source_offset (TlSpoolStream *self, gint64 offset);

/* @values holds one value for each field of @klass. A @time that jumps back is treated as
 * readers/common/time-jumps.h says, with a warning. */
void tl_spool_stream_add_event (TlSpoolStream *self, const TlEventClass *klass, TlTime time,
                                gint32 cpu, const TlValueList *values);

void tl_spool_stream_add_loss (TlSpoolStream *self, TlLoss loss);

/* These two are for what a reader learns only at the end of its input, and before anyone reads. */

/* @loss ends no later than the first record. */
void tl_spool_stream_prepend_loss (TlSpoolStream *self, TlLoss loss);
/* Gives @n_events to the first TL_GAP_LOST that has no count. Returns: FALSE if there is none. */
gboolean tl_spool_stream_count_uncounted_loss (TlSpoolStream *self, guint64 n_events);

/* The time of the last event or loss, or TL_TIME_NONE. */
TlTime tl_spool_stream_get_last_time (TlSpoolStream *self);

void tl_spool_stream_flush (TlSpoolStream *self);

/* Flushes, and sets the tracefile's bounds. Call it before anyone reads. */
void tl_spool_stream_finish (TlSpoolStream *self);
