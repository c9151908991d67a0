/* A placeholder for a stream whose file is missing. It has no events, only a gap. */
#pragma once

#include "core/trace/trace.h"

/* Adds it to @trace, with a TL_GAP_MISSING_FILE over @range: the time that the trace spans. */
void tl_missing_stream_add (TlTrace *trace, const char *name, const char *channel_name,
                            guint64 channel, gint32 cpu, TlRange range);
