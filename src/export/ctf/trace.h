/* Writes a range of one trace as a folder of CTF 1.8. */
#pragma once

#include "core/trace/trace.h"

#include <gio/gio.h>

/* Creates @folder only if @trace has an event or a gap in @range, or there is the text of an
 * @excerpt to put with it. A failure leaves it incomplete. */
gboolean tl_ctf_trace_write (TlTrace *trace, TlRange range, const GString *excerpt,
                             const char *folder, GCancellable *cancellable, GError **error);
