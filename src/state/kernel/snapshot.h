/* The kernel state as bytes, for checkpoints.
 *
 * A whole snapshot has every thread. A partial one has the CPUs and only the threads that changed
 * since the snapshot before it, so sleeping threads cost nothing. */
#pragma once

#include "state/kernel/kernel-state.h"

/* How many threads a snapshot would hold now. */
guint tl_kernel_state_count_threads (TlKernelState *self, gboolean whole);

/* The first one must be whole. */
void tl_kernel_state_write_snapshot (TlKernelState *self, gboolean whole, GByteArray *out);

/* Goes back to before the first event. */
void tl_kernel_state_reset (TlKernelState *self);

/* A partial one must follow the snapshot that preceded it. Observers are told nothing. */
void tl_kernel_state_read_snapshot (TlKernelState *self, TlByteReader *reader);
