/* The kernel state at the two ends of an excerpt, as its records. Unlike a snapshot, they are a
 * stored format: they name threads by TID and CPUs by number, and outlast this build. */
#pragma once

#include "core/trace/excerpt.h"
#include "state/kernel/kernel-state.h"
#include "state/kernel/survey.h"

/* The one trace whose excerpt holds the state of @host. Returns: (nullable) */
TlTrace *tl_kernel_state_get_main_trace (TlKernelState *self, guint host);

/* Writes what @host is doing at the start of @extent, which is where @self must be.
 * Returns: how many threads that is. */
guint tl_kernel_state_write_start (TlKernelState *self, guint host, TlRange extent, GString *out);

/* Writes what only events after the excerpt tell of @thread, which is as it was at its end: a later
 * @identity, and the @status and @cpu that its last interval turned out to have. */
void tl_kernel_state_write_hindsight (TlKernelState *self, const TlThread *thread,
                                      const TlThreadIdentity *identity, TlThreadStatus status,
                                      TlCpuId cpu, GString *out);

/* After the last event: goes on to the end of the excerpts. */
void tl_kernel_state_end_excerpts (TlKernelState *self);

/* A survey of the excerpt alone could come to other conclusions than that of the whole trace did.
 * Returns: (transfer full) (nullable): the latter, if the excerpt of @trace has it. */
TlSurvey *tl_survey_read_from_excerpt (TlTrace *trace);
