/* Goes through the events and gaps of a tracefile that touch a range. */
#pragma once

#include "core/trace/trace.h"

#include <gio/gio.h>

/* A record without a class marks its batch's gap. Returns: FALSE to stop. */
typedef gboolean (*TlVisitFunc) (const TlEvent *record, gpointer data);

void tl_tracefile_visit (TlTracefile *tracefile, TlRange range, TlVisitFunc visit, gpointer data,
                         GCancellable *cancellable);

/* Whether @trace has an event or a gap in @range. */
gboolean tl_trace_touches (TlTrace *trace, TlRange range);
/* Whether it has an event at @time or later, or a gap that begins then. */
gboolean tl_trace_goes_on (TlTrace *trace, TlTime time);
