/* A span is something that begins with one event and ends with another, such as a disk request.
 * source.h tells how to add a source of them. Queries work on any thread.
 *
 * The first query for a source reads the traceset, and leaves the spans in a cache file of their
 * own. If it is cancelled, or the model grows, the next one goes on from there. Such a source need
 * not be in source-list.h, and can be made at run time; it must outlive the models it is used on.
 */
#pragma once

#include "state/analyses/timelines/catalog.h"
#include "state/rules/binder.h"
#include "state/store/cache/record-table.h"

extern const TlAnalysisType tl_spans_analysis;

typedef enum
{
  TL_SPAN_KEY_UNSIGNED,
  TL_SPAN_KEY_SIGNED,
  TL_SPAN_KEY_TEXT, /* A string in the binding's table. */
  TL_SPAN_KEY_NONE,
} TlSpanKeyType;

typedef struct
{
  TlRange range; /* It begins at TL_TIME_NONE if the trace does not show the beginning. */
  guint64 key;   /* What it is about, such as a sector or an address. */
  guint64 bytes;
  gint32 error;    /* A negative error number, or 0. */
  guint32 track;   /* Its index among the source's tracks. */
  guint32 type;    /* The source's own number. Spans of one track and type have one name. */
  TlStringId name; /* Queries fill it in. */
  TlThreadId thread, end_thread; /* Who began and ended it; TL_THREAD_NONE if that is not known. */
  TlCpuId cpu;                   /* Where it ended. */

  /* The rest is only for a source that has kinds. */
  guint32 kind;      /* Its index among them. */
  guint32 end_track; /* That of the thread that ended it. */
  guint8 key_type;   /* TlSpanKeyType */
  guint8 is_unended; /* It was given up at the end of its range; queries see TL_TIME_NONE there. */
  /* Queries fill in these three. */
  TlStringId label;     /* As @name, which adds the kind where two kinds share a label. */
  const char *key_text; /* Of a TL_SPAN_KEY_TEXT. It lasts as long as the model. */
  gint64 end_tid;       /* It is known even where @end_thread is not. */
} TlSpan;

static inline gboolean
tl_span_is_whole (const TlSpan *self)
{
  return self->range.begin != TL_TIME_NONE && self->range.end != TL_TIME_NONE;
}

/* Returns: (nullable): the key as text, with a number in decimal; NULL if it has none. */
char *tl_span_dup_key (const TlSpan *self);

/* Where spans take place: a device or a thread. Each has its own rows on a timeline. */
typedef struct
{
  TlRecordKey key;
  guint64 n_spans;
  gint64 number; /* The device's, or the TID. */
  gint64 pid;    /* In a source that has kinds; or else TL_ID_NONE. */
  TlThreadId thread;
  TlStringId label; /* What the trace calls it, or 0. */
  guint32 host;
  guint32 error_numbering; /* The TlErrorNumbering of its host. */
} TlSpanTrack;

/* The types of the spans that move bytes. */
enum
{
  TL_SPAN_READ,
  TL_SPAN_WRITE,
  TL_N_SPAN_DIRECTIONS,
};

/* One of the kinds of span in a source. Kinds are paired apart, and each has its own gaps. */
typedef struct
{
  const char *name;
  const TlRule *rules[3]; /* Tables up to a NULL. An event can fit a rule of each. */
} TlSpanKind;

typedef struct _TlSpanSource TlSpanSource;

/* Mark the texts from @title to @needs with N_(). */
struct _TlSpanSource
{
  const char *id;         /* "disk": names its kind of latency, and its cache file. */
  const char *command;    /* The name of its command, table and view. */
  const char *title;      /* Of its view: "Disk". */
  const char *plural;     /* "Disk requests" */
  const char *singular;   /* "Disk request" */
  const char *summary;    /* One line, for the command's help and the view's tooltip. */
  const char *needs;      /* A sentence on the events, for the empty view. */
  const char *enabled_by; /* The arguments of "lttng enable-event --kernel". */
  const char *events;     /* Nullable: as in a TlTableDef. */

  /* Their hooks get a TlSpanBinding. A gap in a stream with such events discards the open spans of
   * its host, unless the hooks do their own checking. A trace has no spans, and is not read for
   * them, unless it has events for an essential rule. */
  const TlRule *rules;

  /* All that follows is optional. */

  /* Returns a new string, such as "vda write". Without it, a span's type is its name: a string in
   * the binding's table. */
  char *(*name_span) (const TlCatalog *catalog, const TlSpanTrack *track, const TlSpan *span);
  const TlRule *label_rules; /* For events that only name things, whose loss hides no span. */
  /* A source with kinds binds their rules; its own then only tell whether a trace has spans. It
   * also keeps the spans that never end. A span of type 0 is named after its kind. */
  const TlSpanKind *kinds;
  guint n_kinds;
  gboolean is_eager;     /* It runs in the loading pass, since opening a trace needs its spans. */
  gboolean is_temporary; /* Its spans are not kept in the cache. */
  gboolean checks_gaps_itself;
  gboolean can_fail;
  gboolean moves_bytes;
  /* Returns a new string. By default a track is named as a thread. */
  char *(*name_track) (const TlCatalog *catalog, const TlSpanTrack *track);
  /* For a source that can tell only afterwards which types are real.
   * Returns: (transfer full): a gboolean for each type; queries skip the others. */
  GArray *(*select_types) (TlModel *model);

  gsize open_size; /* Of a structure that begins with a TlOpenSpan. */

  /* The source's own data in one model. What its queries need of that goes into @keeper. */
  gpointer (*data_new) (TlKeeper *keeper);
  GDestroyNotify data_free;
  /* Work that comes before reading. It fails only by being cancelled, and is then called again.
   * The spans depend on more than the trace, so they are not cached. */
  gboolean (*prepare) (const TlSpanSource *source, TlModel *model, gpointer data,
                       GCancellable *cancellable, GError **error);
  void (*forget_host) (gpointer data, guint host); /* At a gap. */
};

#define TL_SPAN_SOURCE(name) extern const TlSpanSource tl_##name##_spans;
#include "state/analyses/spans/source-list.h"
#undef TL_SPAN_SOURCE

enum
{
#define TL_SPAN_SOURCE(name) TL_SPAN_SOURCE_INDEX_##name,
#include "state/analyses/spans/source-list.h"
#undef TL_SPAN_SOURCE
  TL_N_SPAN_SOURCES
};

extern const TlSpanSource *const tl_span_sources[TL_N_SPAN_SOURCES];

/* Returns: TL_N_SPAN_SOURCES if it is not in the list. */
guint tl_span_source_get_index (const TlSpanSource *self);

/* Returns: (transfer full): the TlSpanTracks. Some can have no spans. It cannot be cancelled, so
 * call it after tl_spans_foreach(). */
GArray *tl_spans_list_tracks (TlModel *model, const TlSpanSource *source);
char *tl_span_track_dup_name (const TlSpanTrack *self, const TlSpanSource *source,
                              const TlCatalog *catalog);

/* Whether an eager source has any, even of a type that select_types() leaves out; for another,
 * whether the trace has events for them. It is quick. */
gboolean tl_spans_exist (TlModel *model, const TlSpanSource *source);

typedef enum
{
  TL_SPANS_ENDING,      /* In the range. */
  TL_SPANS_OVERLAPPING, /* Those, and the ones that are open at its end. */
  /* As TL_SPANS_ENDING, and also those that begin in the range and whose end the trace does not
   * show. Their ranges end at TL_TIME_NONE. */
  TL_SPANS_WITH_UNENDED,
} TlSpanScope;

typedef void (*TlSpanFunc) (const TlSpan *span, const TlSpanTrack *track, gpointer data);

/* Visits spans in the order that they end. It fails only by being cancelled. */
gboolean tl_spans_foreach (TlModel *model, const TlSpanSource *source, TlSpanScope scope,
                           TlRange range, TlSpanFunc func, gpointer data, GCancellable *cancellable,
                           GError **error);
