/* What the rules of findings share. */
#pragma once

#include "core/text/count-format.h"
#include "core/text/time-format.h"
#include "state/analyses/findings/findings.h"
#include "state/analyses/timelines/catalog.h"

#include <glib/gi18n.h>

/* The list is to be short. */
#define TL_MAX_FINDINGS_PER_RULE 3

/* The median of fewer cases says nothing of what is usual. */
#define TL_MIN_CASES_FOR_A_MEDIAN 20

#define TL_LOST_EVENTS_RULE "lost_events"
#define TL_NOT_COVERED_RULE "not_covered"

typedef struct
{
  TlModel *model;
  TlCatalog *catalog;
  TlRange range;
  GCancellable *cancellable;
  GArray *findings;
  GPtrArray *texts; /* Frees the words below. */
  GArray *mentions; /* Nullable: the TlMentions that were said since the latest finding. */
} TlFinder;

void tl_finder_add (TlFinder *self, TlFinding finding, const char *format, ...)
    G_GNUC_PRINTF (3, 4);

/* Gives the finding that was just added its brief. */
void tl_finder_add_brief (TlFinder *self, const char *format, ...) G_GNUC_PRINTF (2, 3);

/* An unknown @thread has no id, TID or rows. */
TlThreadInfo tl_finder_get_thread (TlFinder *self, TlThreadId thread);

/* Words for sentences. They last as long as the finder. Threads, CPUs and functions become the
 * mentions of the next finding. */
const char *tl_finder_keep (TlFinder *self, char *text);
const char *tl_finder_say_duration (TlFinder *self, TlTime duration);
const char *tl_finder_say_string (TlFinder *self, TlStringId string);
const char *tl_finder_say_thread (TlFinder *self, TlThreadId thread);
const char *tl_finder_say_cpu (TlFinder *self, TlCpuId cpu);
const char *tl_finder_say_function (TlFinder *self, const char *name, TlThreadId thread,
                                    TlRange range);
/* For a brief: without the TID. */
const char *tl_finder_say_thread_briefly (TlFinder *self, TlThreadId thread);
/* For a sentence that is made elsewhere, and names @thread in that way. */
void tl_finder_mention_thread (TlFinder *self, TlThreadId thread);

/* A sentence on the largest part of the critical path, after a space; "" if that is unknown. */
const char *tl_finder_say_why (TlFinder *self, TlThreadId thread, TlRange range);

/* The rules. */
void tl_find_lock_convoys (TlFinder *finder);
void tl_find_long_handlers (TlFinder *finder);
void tl_find_lost_events (TlFinder *finder);
void tl_find_priority_inversions (TlFinder *finder);
void tl_find_saturated_cpus (TlFinder *finder);
void tl_find_scheduling_latencies (TlFinder *finder);
void tl_find_slow_functions (TlFinder *finder);
void tl_find_slow_spans (TlFinder *finder);
void tl_find_slow_syscalls (TlFinder *finder);
void tl_find_uncovered_ranges (TlFinder *finder);
