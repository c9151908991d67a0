/* How busy CPUs and threads were over time, from the exact totals of the history's rows.
 * These functions work on any thread, and take the model's lock themselves. */
#pragma once

#include "state/model/model.h"
#include "state/summaries/bins.h"

/* Adds, for each bin, the time that the CPU spent in each TlCpuStatus to @times[bin][status]. */
void tl_cpu_usage_add_cpu (TlModel *model, TlCpuId cpu, TlBins bins, TlTime (*times)[TL_N_STATES]);

/* Adds the time that @thread ran on each of the first @n_cpus, interrupts included, to
 * @times[cpu * n_bins + bin]. */
void tl_cpu_usage_add_thread (TlModel *model, TlThreadId thread, TlBins bins, guint n_cpus,
                              TlTime *times);
