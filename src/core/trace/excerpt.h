/* What a trace that was cut from a longer one knows beyond its own events, such as who was running
 * at its start. It is a list of records, which each part of the state writes and reads for itself.
 * doc/export.md describes the file. */
#pragma once

#include "core/base/string-table.h"
#include "core/trace/traceset.h"

/* Within the folder of a CTF trace. Other CTF readers ignore subfolders. */
#define TL_EXCERPT_FOLDER "tracelight"
#define TL_EXCERPT_FILE TL_EXCERPT_FOLDER "/excerpt"

typedef struct
{
  TlRange extent;   /* The time that it stands for, which begins before its first event. */
  gboolean is_cut;  /* The original traceset has more after that. */
  gboolean goes_on; /* So has the original of this trace. */
  const char *trace_name, *host_name; /* As in the original. */
} TlExcerpt;

typedef struct _TlExcerptRecord TlExcerptRecord;

/* Reads the excerpt in the folder of @trace, if it has one. Call it once the trace has its time
 * offset, and before reading events. An error gives the cause but not the file's name. */
gboolean tl_trace_load_excerpt (TlTrace *trace, GError **error);

/* Returns: (nullable) */
const TlExcerpt *tl_trace_get_excerpt (TlTrace *trace);

/* Returns: (transfer none): the trace's TlExcerptRecords of one kind, in order, and then NULL. */
const TlExcerptRecord *const *tl_trace_list_records (TlTrace *trace, const char *kind);

#define TL_FOREACH_RECORD(record, trace, kind)                                                     \
  for (const TlExcerptRecord *const *record = tl_trace_list_records (trace, kind);                 \
       *record != NULL; record++)

/* The union of the extents of its excerpts; TL_RANGE_NONE without any. */
TlRange tl_traceset_get_excerpt_extent (TlTraceset *traceset);
/* Whether all its traces are excerpts with one extent, so that nothing comes before their state. */
gboolean tl_traceset_is_one_excerpt (TlTraceset *traceset);

/* The text of the bookmarks and the view that came in a shared file. Returns: (nullable) */
const char *tl_traceset_get_shared_notes (TlTraceset *traceset);
void tl_traceset_set_shared_notes (TlTraceset *traceset, const char *text);

/* Reading a record. A missing or impossible value gives "", @fallback or FALSE. */

const char *tl_record_get_text (const TlExcerptRecord *self, const char *key);
TlStringId tl_record_intern (const TlExcerptRecord *self, const char *key, TlStringTable *strings);
gint64 tl_record_get_int (const TlExcerptRecord *self, const char *key, gint64 fallback);
/* From 0 to below @limit. */
gint64 tl_record_get_index (const TlExcerptRecord *self, const char *key, gint64 limit,
                            gint64 fallback);
gboolean tl_record_get_flag (const TlExcerptRecord *self, const char *key);
/* It adds the trace's time offset, except to TL_TIME_MIN and TL_TIME_MAX. */
TlTime tl_record_get_time (const TlExcerptRecord *self, const char *key, TlTime fallback);

/* Writing */

/* Returns: the beginning of the file, to which records are then added. */
GString *tl_excerpt_begin (const TlExcerpt *excerpt);
/* Adds the checksum. */
void tl_excerpt_end (GString *out);

void tl_record_begin (GString *out, const char *kind);
/* These leave out a text that is NULL or empty, a value that equals @fallback, and FALSE. */
void tl_record_put_text (GString *out, const char *key, const char *text);
void tl_record_put_int (GString *out, const char *key, gint64 value, gint64 fallback);
void tl_record_put_flag (GString *out, const char *key, gboolean flag);
