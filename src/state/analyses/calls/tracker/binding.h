/* An event class as the call tracker reads it, and the hooks for entries and exits. */
#pragma once

#include "state/analyses/calls/tracker/tracker-private.h"
#include "state/kernel/event-origin.h"
#include "state/rules/binder.h"

/* An unsigned field that one load and a mask give; always 0 if the class lacks it. */
typedef struct
{
  gint32 offset;
  guint64 mask;
} TlQuickField;

/* Words that tell threads with the same numbers apart: their PID namespace, or else their name. */
#define TL_N_TAGS 2

/* The fields that the class lacks are NULL. */
typedef struct
{
  TlBoundRule bound;
  TlCallTracker *tracker;
  TlTrace *trace;
  TlEventOrigin origin;
  gboolean is_lttng;
  guint host;

  const TlField *track;
  const TlField *procname;
  const TlField *name;
  const TlField *address;
  const TlField *depth;
  const TlField *kind;
  const TlField *detail; /* The one that its rule names. */
  const TlField *session;

  /* Most entries and exits are of the same task as the one before, so the fields that tell so, and
   * that name the call, need no more than a glance. */
  gboolean is_quick;
  gboolean has_tags;
  TlQuickField quick_pid, quick_tid, quick_address, quick_depth, quick_tags[TL_N_TAGS];
  TlStack *latest;
  guint64 latest_pid, latest_tid, latest_tags[TL_N_TAGS];
  guint64 latest_epoch; /* The tracker's, when @latest was found ready. */
} TlCallBinding;

void tl_call_binding_init (TlCallBinding *self, TlCallTracker *tracker, const TlBoundRule *bound,
                           gboolean is_lttng);

static inline gint64
tl_event_get_int_or (const TlEvent *event, const TlField *field, gint64 fallback)
{
  return field ? tl_event_get_int (event, field) : fallback;
}

/* @field can be NULL. */
TlStringId tl_call_binding_intern_text (TlCallBinding *binding, const TlEvent *event,
                                        const TlField *field);

static inline gboolean
tl_call_binding_goes_by_name (const TlCallBinding *binding)
{
  return binding->is_lttng && binding->origin.pid_ns == NULL && binding->procname != NULL;
}

/* Whether a switch or a call of the kernel's counts, which it does not in a gap. */
static inline gboolean
tl_call_binding_follows_kernel (TlCallBinding *binding, TlStack *stack, const TlEvent *event)
{
  return tl_tracker_check_gaps (binding->tracker, stack, event->time) == TL_HIDES_NOTHING;
}

/* owners.c */
TlTrackedProcess *tl_call_binding_get_process (TlCallBinding *binding, const TlEvent *event);
TlStack *tl_call_binding_get_stack (TlCallBinding *binding, const TlEvent *event);

/* Their data is a TlCallBinding. */
TlHookResult tl_call_binding_on_entry (const TlEvent *event, gpointer data);
TlHookResult tl_call_binding_on_exit (const TlEvent *event, gpointer data);
TlHookResult tl_call_binding_on_kernel_entry (const TlEvent *event, gpointer data);
TlHookResult tl_call_binding_on_kernel_exit (const TlEvent *event, gpointer data);
