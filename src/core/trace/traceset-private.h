/* How traces enter their traceset. */
#pragma once

#include "core/trace/traceset.h"

/* Takes @trace over. */
void tl_traceset_adopt_trace (TlTraceset *self, TlTrace *trace);

/* Gives @tracefile its index. Its trace owns it. */
void tl_traceset_register_tracefile (TlTraceset *self, TlTracefile *tracefile);
