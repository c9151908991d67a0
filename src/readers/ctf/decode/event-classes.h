/* Presents CTF's event classes as the core's, with their fields.
 *
 * An event's context is what its packet's context holds besides bookkeeping and `cpu_id`, then the
 * stream's event context, then its own. */
#pragma once

#include "core/trace/trace.h"
#include "readers/ctf/decode/layout.h"

/* If the metadata has grown, @earlier is its previous layout, whose classes are used again;
 * otherwise it is NULL. */
void tl_ctf_add_event_classes (TlCtfLayout *layout, const TlCtfLayout *earlier, TlTrace *trace);
