/* One stream of events in time order, such as a CPU's buffer. A reader's own stream type is a
 * struct that begins with a TlTracefile.
 *
 * A tracefile has no cursor: a read says where to begin. Any number of threads can therefore read
 * one at once, each with a batch of its own. */
#pragma once

#include "core/trace/batch.h"

typedef struct
{
  gsize size; /* Of the reader's struct. */

  /* Appends the records from @batch->mark on, sets @batch->next, and returns TRUE, even if that
   * stretch had no record. Returns FALSE when nothing is left. Times never decrease. Damage is no
   * failure: the reader calls tl_trace_warn(), reports a loss and goes on where it can. */
  gboolean (*read) (TlTracefile *self, TlBatch *batch);

  /* Optional. Returns: a mark such that all events before it are earlier than @time. The later the
   * mark the better, as long as it is cheap to find. */
  TlMark (*find) (TlTracefile *self, TlTime time);

  /* Optional. Returns: the offset of a byte of @event, or TL_OFFSET_NONE. @file is the trace's path
   * unless it is set to another. */
  gint64 (*locate) (TlTracefile *self, const TlEvent *event, const char **file);

  /* Optional. Frees the members of the reader's struct. */
  void (*clear) (TlTracefile *self);
} TlTracefileClass;

struct _TlTracefile
{
  const TlTracefileClass *klass;
  char *name;         /* "kernel_0" */
  char *channel_name; /* "kernel" */
  guint64 channel;
  gint32 cpu;     /* TL_CPU_NONE if it has none, or if it varies from event to event. */
  TlRange bounds; /* When it was recording, as far as is known without reading it; else empty. */

  /* Set by tl_trace_add_tracefile(). */
  TlTrace *trace;
  guint index; /* In the traceset. It breaks ties between events of the same time. */

  GData *data; /* For what others work out about it and want to keep. */
};

#define TL_TRACEFILE(stream) ((TlTracefile *) (stream))

/* Returns: the reader's struct, with zeros after its TlTracefile. Fill it in, and then hand it to
 * tl_trace_add_tracefile(). */
gpointer tl_tracefile_new (const TlTracefileClass *klass, const char *name,
                           const char *channel_name, guint64 channel, gint32 cpu);
void tl_tracefile_free (TlTracefile *self);

/* Fills @batch with at least one record from @from on, shifted by the trace's time offset.
 * Returns: FALSE at the end, which @batch->next then marks. */
gboolean tl_tracefile_read (TlTracefile *self, TlMark from, TlBatch *batch);

TlMark tl_tracefile_find (TlTracefile *self, TlTime time);

/* Its bounds, shifted by the trace's time offset. */
TlRange tl_tracefile_get_bounds (const TlTracefile *self);

/* Where @event was read from, for a warning. Returns: the offset in @file, or TL_OFFSET_NONE. */
gint64 tl_event_locate (const TlEvent *event, const char **file);
