/* Makes a profile from stacks that each stand for a stretch of time. */
#pragma once

#include "state/analyses/calls/call-profile.h"

typedef struct _TlStackBuilder TlStackBuilder;

TlStackBuilder *tl_stack_builder_new (TlModel *model);
void tl_stack_builder_free (TlStackBuilder *self);

/* A stack is begun, given its frames from the outermost on, and ended. */
void tl_stack_builder_begin (TlStackBuilder *self, const TlThreadIdentity *thread,
                             gboolean is_on_cpu);
void tl_stack_builder_push (TlStackBuilder *self, const TlFunction *function);
void tl_stack_builder_push_name (TlStackBuilder *self, TlStringId name);
void tl_stack_builder_end (TlStackBuilder *self, TlRange range);

/* The same for one call, whose callers are added by themselves. It has no outermost frame that
 * tells whether it runs. */
void tl_stack_builder_begin_call (TlStackBuilder *self, const TlThreadIdentity *thread);
void tl_stack_builder_end_call (TlStackBuilder *self, TlRange range, TlTime self_ns);

/* Once. Returns: NULL if @cancellable is cancelled. */
TlCallProfile *tl_stack_builder_finish (TlStackBuilder *self, GCancellable *cancellable,
                                        GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlStackBuilder, tl_stack_builder_free)
