/* The traces that are open together, on one time axis. Safe to share between threads. */
#pragma once

#include "core/trace/trace.h"

#include <sys/stat.h>

#define TL_TYPE_TRACESET (tl_traceset_get_type ())
G_DECLARE_FINAL_TYPE (TlTraceset, tl_traceset, TL, TRACESET, GObject)

#define TL_OFFSET_NONE (-1)

/* Something that could not be read, or may have been read wrongly. */
typedef struct
{
  char *file;
  gint64 offset; /* Bytes, or TL_OFFSET_NONE. */
  char *cause;
} TlWarning;

TlTraceset *tl_traceset_new (void);

guint tl_traceset_get_n_traces (TlTraceset *self);
TlTrace *tl_traceset_get_trace (TlTraceset *self, guint index);
guint tl_traceset_get_n_tracefiles (TlTraceset *self);
TlTracefile *tl_traceset_get_tracefile (TlTraceset *self, guint index);

/* The union of the tracefiles' bounds, with their time offsets; empty if none has any. */
TlRange tl_traceset_get_bounds (TlTraceset *self);

/* Whether its times are ticks of an unknown length, which must not be shown as nanoseconds. */
gboolean tl_traceset_counts_ticks (TlTraceset *self);

/* Whether more events, tracefiles or traces may still come, as in a live session. */
gboolean tl_traceset_is_growing (TlTraceset *self);
void tl_traceset_set_growing (TlTraceset *self, gboolean growing);
/* How long to wait before looking for more events. */
#define TL_GROWTH_POLL_MICROSECONDS 20000
/* Whether it has ever been growing. */
gboolean tl_traceset_is_live (TlTraceset *self);

/* All events before the horizon are readable. Contexts stop there, so that a late event cannot come
 * out of order. It is TL_TIME_MAX unless the traceset is growing; then it starts at TL_TIME_MIN,
 * and the reader advances it after making events visible. */
TlTime tl_traceset_get_horizon (TlTraceset *self);
void tl_traceset_set_horizon (TlTraceset *self, TlTime horizon);

/* Readers declare each file that their events come from. @status is that of the open file, or NULL
 * to look it up. The fingerprint changes when one of the files is changed, grown or replaced, or a
 * time offset or a format differs. It is NULL without files. */
void tl_traceset_add_source (TlTraceset *self, const char *path, const struct stat *status);
char *tl_traceset_dup_fingerprint (TlTraceset *self);

/* @copy holds the unpacked content of @original. Warnings then name COPY/FILE as ORIGINAL/FILE. */
void tl_traceset_add_copy (TlTraceset *self, const char *copy, const char *original);
/* Returns: @text with the paths in it changed in that way. */
char *tl_traceset_name_originals (TlTraceset *self, const char *text);

/* A repeated warning is kept only once. A new one emits "warned", in any thread. */
void tl_traceset_warn (TlTraceset *self, const char *file, gint64 offset, const char *format, ...)
    G_GNUC_PRINTF (4, 5);

/* Returns: (transfer container): the TlWarnings so far, by file and offset. */
GPtrArray *tl_traceset_list_warnings (TlTraceset *self);

/* "FILE, at byte N: CAUSE" */
char *tl_warning_to_string (const TlWarning *warning);
