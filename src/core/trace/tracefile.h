/* One stream of events in time order, such as a CPU's buffer. Each reader subclasses it.
 *
 * A tracefile has no cursor: a read says where to begin. Any number of threads can therefore read
 * one at once, each with a batch of its own. */
#pragma once

#include "core/trace/batch.h"

#include <glib-object.h>

#define TL_TYPE_TRACEFILE (tl_tracefile_get_type ())
GType tl_tracefile_get_type (void);

#define TL_TRACEFILE(object) G_TYPE_CHECK_INSTANCE_CAST (object, TL_TYPE_TRACEFILE, TlTracefile)
#define TL_TRACEFILE_CLASS(klass)                                                                  \
  G_TYPE_CHECK_CLASS_CAST (klass, TL_TYPE_TRACEFILE, TlTracefileClass)

/* The reader fills the public members before tl_trace_add_tracefile(). */
struct _TlTracefile
{
  GObject parent_instance;

  char *name;         /* "kernel_0" */
  char *channel_name; /* "kernel" */
  guint64 channel;
  gint32 cpu;     /* TL_CPU_NONE if it has none, or if it varies from event to event. */
  TlRange bounds; /* When it was recording, as far as is known without reading it; else empty. */

  /*< read-only >*/
  TlTrace *trace;
  guint index; /* In the traceset. It breaks ties between events of the same time. */
};

typedef struct
{
  GObjectClass parent_class;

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
} TlTracefileClass;

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlTracefile, g_object_unref)

/* Fills @batch with at least one record from @from on, shifted by the trace's time offset.
 * Returns: FALSE at the end, which @batch->next then marks. */
gboolean tl_tracefile_read (TlTracefile *self, TlMark from, TlBatch *batch);

TlMark tl_tracefile_find (TlTracefile *self, TlTime time);

/* Its bounds, shifted by the trace's time offset. */
TlRange tl_tracefile_get_bounds (const TlTracefile *self);

/* Where @event was read from, for a warning. Returns: the offset in @file, or TL_OFFSET_NONE. */
gint64 tl_event_locate (const TlEvent *event, const char **file);
