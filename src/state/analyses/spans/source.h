/* What the hooks of a TlSpanSource use to pair beginnings with ends. To add a source, declare it
 * in a file of its own and name it in source-list.h.
 *
 * An open span is found by a key of the source's choosing. The keys of two hosts never meet, and
 * no span stays open across a gap that could hide its end. */
#pragma once

#include "state/analyses/spans/spans.h"

typedef struct _TlSpanMatcher TlSpanMatcher;

/* What a hook gets as its data. */
typedef struct
{
  TlBoundRule bound;
  const TlSpanSource *source;
  TlSpanMatcher *matcher;
  TlKernelState *state;
  TlStringTable *strings; /* For labels and names, since the model's is cached without them. */
  guint host;
  guint kind; /* Its index, in a source that has kinds. */
  TlTracesetContext *context;
  const TlField *interrupt_flags; /* Nullable. */
  gpointer data;                  /* The source's own. */
  guint flags;                    /* For the rule's prepare() to set. */
} TlSpanBinding;

typedef struct _TlOpenSpan TlOpenSpan;

struct _TlOpenSpan
{
  TlSpan span;

  /*< private >*/
  TlRecordKey key;
  guint domain; /* Its host and its kind. */
  GSList *aliases;
  TlOpenSpan *next;
};

/* Returns: the track of a device, or of the thread with that TID. It moves when another is added.
 */
TlSpanTrack *tl_span_obtain_track (const TlSpanBinding *binding, gint64 number, TlThreadId thread,
                                   guint32 *index);

/* Whether events of the source may be missing at this event's time. */
gboolean tl_span_is_in_gap (const TlSpanBinding *binding, const TlEvent *event);

/* Whether the event comes from an interrupt, and so not from the thread on its CPU. */
gboolean tl_span_is_in_interrupt (const TlSpanBinding *binding, const TlEvent *event);

/* The thread that caused the event, or TL_THREAD_NONE. */
TlThreadId tl_span_get_thread (const TlSpanBinding *binding, const TlEvent *event);

/* Opens a span after any others with @key. The rest of the source's @open_size is zeroed.
 * Returns: (nullable): its TlOpenSpan; NULL in a gap, where its end may be missing. */
gpointer tl_span_begin (const TlSpanBinding *binding, const TlEvent *event, TlRecordKey key,
                        TlThreadId thread);

/* These two return the oldest TlOpenSpan with @key, and the next with the same key; or NULL. */
gpointer tl_span_find (const TlSpanBinding *binding, TlRecordKey key);
gpointer tl_span_find_next (gconstpointer open);

/* An alias is a further key that an open span is found by, until it is removed. */
void tl_span_add_alias (const TlSpanBinding *binding, gpointer open, TlRecordKey key);
void tl_span_drop_aliases (const TlSpanBinding *binding, gpointer open);

/* Returns: (nullable): the TlOpenSpan with the alias @key, if exactly one has it. */
gpointer tl_span_find_by_alias (const TlSpanBinding *binding, TlRecordKey key);

/* Gives an open span another key, after any others that have it. */
void tl_span_move (const TlSpanBinding *binding, gpointer open, TlRecordKey key);

/* Removes and frees an open span.
 * Returns: its TlSpan; or, if @open is NULL, one whose beginning is unknown. */
TlSpan tl_span_take (const TlSpanBinding *binding, gpointer open);

/* Stores @span, which @event ends. The caller has set its track. */
void tl_span_end (const TlSpanBinding *binding, const TlEvent *event, TlSpan span);

/* In a source that has kinds, stores @span as one whose end is unknown. */
void tl_span_abandon (const TlSpanBinding *binding, const TlEvent *event, TlSpan span);

/* Discards the open spans of the binding's host, as a gap does. */
void tl_span_forget_all (const TlSpanBinding *binding);
