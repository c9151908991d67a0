/* The totals of a range over all CPUs, and its busiest moment. */
#pragma once

#include "state/analyses/timelines/cpu-usage.h"

guint64 tl_range_count_events (TlModel *model, TlRange range);

/* Sets @times to the time of all CPUs in each TlCpuStatus. Returns: their sum. */
double tl_range_add_up_cpus (TlModel *model, TlRange range, double times[TL_N_STATES]);

/* Of a hundred equal parts of @range, the first in which the CPUs were known to be busiest.
 * Returns: an empty range if none was busy. */
TlRange tl_range_find_busiest_moment (TlModel *model, TlRange range, GCancellable *cancellable);
