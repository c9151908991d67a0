/* Pairs begins with ends for the kinds of span that users define. It never guesses: an end takes
 * the latest begin with its key on its own thread, or else the only one there is, unless a
 * compared field points to another begin. */
#pragma once

#include "state/analyses/spans/definition.h"
#include "state/analyses/spans/source.h"
#include "state/kernel/event-origin.h"

typedef struct
{
  TlOpenSpan open;
  guint64 owner; /* Who began it, or 0 if the trace does not say. */
  /* An earlier end fitted both it and another begin, so it may have ended already. */
  gboolean is_doubtful;
  /* A bit for each compared field that its end must agree in, since that field once pointed across
   * threads. */
  guint must_agree;
  guint64 compared[TL_SPAN_MAX_COMPARED_FIELDS];
} TlPairedSpan;

/* What one event says of its span. */
typedef struct
{
  TlSpanWithin within; /* Not TL_WITHIN_DEFAULT. */
  /* Nullable. Where the event has its thread, unless the kernel state is to tell. */
  const TlEventOrigin *origin;
  guint64 key;
  TlSpanKeyType key_type;
  gboolean lacks_key; /* The event has no such field, so it pairs with nothing. */
  gboolean hides_key; /* It only repeats the label. */
  guint64 compared[TL_SPAN_MAX_COMPARED_FIELDS]; /* Those fields' values or hashes, or 0. */
  guint n_compared;
  guint32 kind;
  TlStringId label; /* In the binding's strings, or 0. The begin's comes before the end's. */
} TlSpanMark;

void tl_span_pair_begin (const TlSpanBinding *binding, const TlEvent *event,
                         const TlSpanMark *mark);
void tl_span_pair_end (const TlSpanBinding *binding, const TlEvent *event, const TlSpanMark *mark);

/* The event's process, as a number that is unique on its host; 0 if the trace does not say. */
guint64 tl_span_pair_get_process (const TlSpanBinding *binding, const TlEvent *event,
                                  const TlEventOrigin *origin);
