/* What one tracer recorded on one host: event classes, tracefiles and an environment. */
#pragma once

#include "core/trace/tracefile.h"

#include <glib-object.h>

typedef struct _TlTraceset TlTraceset;

#define TL_TYPE_TRACE (tl_trace_get_type ())
G_DECLARE_FINAL_TYPE (TlTrace, tl_trace, TL, TRACE, GObject)

typedef enum
{
  TL_CLOCK_NONE,     /* Events have no time; each counts as one tick of its tracefile. */
  TL_CLOCK_TICKS,    /* It counts cycles or events, at a rate that the trace does not give. */
  TL_CLOCK_RELATIVE, /* From an unknown origin, such as the boot. */
  TL_CLOCK_EPOCH,
} TlClockKind;

/* Creates a trace in @traceset, which owns it. @format is for people: "CTF 1.8". */
TlTrace *tl_trace_new (TlTraceset *traceset, const char *path, const char *format,
                       TlClockKind clock);

TlTraceset *tl_trace_get_traceset (TlTrace *self);
guint tl_trace_get_index (TlTrace *self);
const char *tl_trace_get_path (TlTrace *self);
const char *tl_trace_get_format (TlTrace *self);
TlClockKind tl_trace_get_clock (TlTrace *self);

/* Makes the clock TL_CLOCK_TICKS, and warns of it. Call it before any reading. @advice is a
 * sentence on how to get times instead. The environment's TL_ENV_CLOCK_UNIT says so too. */
void tl_trace_count_ticks (TlTrace *self, const char *advice);
#define TL_ENV_CLOCK_UNIT "clock_unit"
#define TL_CLOCK_UNIT_TICKS "ticks"

/* A short name that is unique in the traceset: "server/kernel". */
const char *tl_trace_get_name (TlTrace *self);
void tl_trace_set_name (TlTrace *self, const char *name);

/* Added to every time in the trace. Set it before any reading. */
TlTime tl_trace_get_time_offset (TlTrace *self);
void tl_trace_set_time_offset (TlTrace *self, TlTime offset);

/* The environment uses LTTng's keys where they apply: hostname, domain, tracer_name, tracer_major,
 * tracer_minor, tracer_patchlevel, kernel_release. */
void tl_trace_set_env (TlTrace *self, const char *key, const char *value);
const char *tl_trace_get_env (TlTrace *self, const char *key);
gint64 tl_trace_get_env_int (TlTrace *self, const char *key, gint64 fallback);
/* Returns: (transfer none): the keys, in the order that they were set. */
GPtrArray *tl_trace_get_env_keys (TlTrace *self);

/* Classes and tracefiles can be added while other threads read. The trace takes both over. */
void tl_trace_add_event_class (TlTrace *self, TlEventClass *klass);
guint tl_trace_get_n_event_classes (TlTrace *self);
const TlEventClass *tl_trace_get_event_class (TlTrace *self, guint id);

/* The next class called @name after @previous, or the first if that is NULL: each channel that
 * records an event has a class for it. Returns: (nullable) */
const TlEventClass *tl_trace_find_event_class (TlTrace *self, const char *name,
                                               const TlEventClass *previous);

void tl_trace_add_tracefile (TlTrace *self, TlTracefile *tracefile);
guint tl_trace_get_n_tracefiles (TlTrace *self);
TlTracefile *tl_trace_get_tracefile (TlTrace *self, guint index);

/* tl_traceset_warn() on the trace's traceset. @file is NULL for the trace's own path. */
void tl_trace_warn (TlTrace *self, const char *file, gint64 offset, const char *format, ...)
    G_GNUC_PRINTF (4, 5);
