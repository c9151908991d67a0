/* How tracers and their versions differ in naming and encoding the same kernel events. */
#pragma once

#include "core/trace/trace.h"

#define TL_RELEASE(major, minor, patch)                                                            \
  ((gint64) (major) *1000000 + (gint64) (minor) *1000 + (patch))

/* Later than any real one. */
#define TL_RELEASE_UNKNOWN TL_RELEASE (999, 0, 0)

gint64 tl_dialect_get_kernel_version (TlTrace *trace);
gint64 tl_dialect_get_tracer_version (TlTrace *trace);

gboolean tl_trace_is_from_kernel (TlTrace *trace);

/* Whether the tracer is LTTng, and not perf or ftrace. */
gboolean tl_dialect_is_lttng (TlTrace *trace);

/* What to add to the class's priorities, for nice 0 to be 20. */
int tl_dialect_get_priority_offset (const TlEventClass *klass);

/* Returns: (transfer full) (nullable): "nice 0" for 20, "real time 50" or "deadline". */
char *tl_priority_describe (int priority);

/* The class's name without perf's "subsystem:". */
const char *tl_dialect_get_name (const TlEventClass *klass);

/* Returns: (nullable): the first scheduler class with that name, in any tracer's spelling. */
const TlEventClass *tl_dialect_find_class (TlTrace *trace, const char *name);

/* Whether the trace records any of @names, which "|" separates. */
gboolean tl_dialect_has_event (TlTrace *trace, const char *names);

/* A payload field by any of its @spellings, which "|" separates. Returns: (nullable) */
const TlField *tl_dialect_find_field (const TlEventClass *klass, const char *spellings);
