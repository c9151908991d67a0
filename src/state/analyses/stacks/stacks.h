/* Profiles of where threads spent their time off the CPUs and on them, for flame graphs. Each
 * thread has the two outermost frames "Off CPU" and "On CPU".
 *
 * These functions block, work on any thread and fail only by being cancelled. */
#pragma once

#include "state/analyses/calls/call-profile.h"

/* The outermost frame of every stack of a running thread. */
#define TL_STACK_ON_CPU "On CPU"

/* By call path and system call, from the kernel's states. With a function trace, it has only the
 * threads that made calls. */
TlCallProfile *tl_off_cpu_profile_new (TlModel *model, TlRange range, GCancellable *cancellable,
                                       GError **error);

/* By the stacks that events carry: LTTng's callstack contexts, or perf's call chains. */
TlCallProfile *tl_recorded_stack_profile_new (TlModel *model, TlRange range,
                                              GCancellable *cancellable, GError **error);
/* The same, and it adds each of the kernel's addresses in those stacks to @kernel_addresses. */
TlCallProfile *tl_recorded_stack_profile_gather (TlModel *model, TlRange range,
                                                 GArray *kernel_addresses,
                                                 GCancellable *cancellable, GError **error);

/* By the nesting of a user's spans on their threads. It lacks those two outermost frames. */
TlCallProfile *tl_span_profile_new (TlModel *model, TlRange range, GCancellable *cancellable,
                                    GError **error);

gboolean tl_traceset_has_recorded_stacks (TlTraceset *traceset);
