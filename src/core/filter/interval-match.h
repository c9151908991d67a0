/* Applies a filter to the intervals of a timeline.
 *
 * One filter serves events and timelines, so a condition that only events can answer, such as one
 * on a field, is ignored here instead of counting as false. */
#pragma once

#include "core/base/ids.h"
#include "core/filter/filter.h"

/* Make one with tl_filter_interval(), then set what is known. Conditions on the rest are false. */
typedef struct
{
  TlRange range; /* Its start is `time`, and its length `duration`. */
  gint32 cpu;    /* The kernel's number. This and @ppid are negative if unknown. */
  gint32 ppid;
  gint64 tid; /* This and @pid are TL_ID_NONE if unknown. */
  gint64 pid;
  const char *host;
  const char *comm;
  const char *mode;
  const char *submode; /* The system call or the interrupt. */
  const char *status;
  const char *name; /* A function's name. Without one, conditions on `name` are ignored. */
  /* If it is a span. Without a kind, conditions on `span` and `span_key` are ignored. */
  const char *span_kind, *span_label, *span_key;
} TlFilterInterval;

static inline TlFilterInterval
tl_filter_interval (TlRange range)
{
  return (TlFilterInterval){
    .range = range, .cpu = -1, .ppid = -1, .tid = TL_ID_NONE, .pid = TL_ID_NONE
  };
}

/* It belongs to one thread. Reuse it, since it caches the results of regular expressions. */
typedef struct _TlIntervalMatcher TlIntervalMatcher;

TlIntervalMatcher *tl_interval_matcher_new (TlFilter *filter);
void tl_interval_matcher_free (TlIntervalMatcher *self);

gboolean tl_interval_matcher_test (TlIntervalMatcher *self, const TlFilterInterval *interval);
/* Whether the latest test ignored a condition, so that passing it does not make a match. */
gboolean tl_interval_matcher_was_partial (const TlIntervalMatcher *self);

/* Whether it looks for words or for fields of events, so that most intervals cannot match. */
gboolean tl_filter_is_search (const TlFilter *filter);
/* The shortest duration that can match. With it, a search skips most of a long row. */
TlTime tl_filter_get_least_duration (const TlFilter *filter);
/* Whether the result can depend on the interval's thread. If not, a costly look-up can be
 * skipped. */
gboolean tl_filter_needs_thread (const TlFilter *filter);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlIntervalMatcher, tl_interval_matcher_free)
