/* Goes through the events and gaps of a tracefile that touch a range. */
#pragma once

#include "core/trace/tracefile.h"

#include <gio/gio.h>

/* A record without a class marks its batch's gap. Returns: FALSE to stop. */
typedef gboolean (*TlVisitFunc) (const TlEvent *record, gpointer data);

void tl_tracefile_visit (TlTracefile *tracefile, TlRange range, TlVisitFunc visit, gpointer data,
                         GCancellable *cancellable);
