/* Follows every task's call stack through a context's events, be they LTTng-UST's or those of
 * core/trace/function-events.h. It keeps no past: observers record what they need. */
#pragma once

#include "state/analyses/calls/tracker/call.h"
#include "state/analyses/timelines/catalog.h"
#include "state/kernel/kernel-state.h"

typedef struct _TlCallTracker TlCallTracker;

/* Whether any trace declares events of function calls. */
gboolean tl_traceset_has_calls (TlTraceset *traceset);
/* Whether some of them have only an address, which takes a loaded model to name. */
gboolean tl_traceset_has_unnamed_calls (TlTraceset *traceset);

/* Adds its hooks to @context, which must not be run once the tracker is freed. The context starts
 * at the first event, or where tl_calls_resume() puts it, and never seeks. The tracker fills
 * @catalog, which must be empty and outlive it. */
TlCallTracker *tl_call_tracker_new (TlTracesetContext *context, TlKernelState *state,
                                    TlCallCatalog *catalog, const TlCallObserver *observer,
                                    gpointer data);
void tl_call_tracker_free (TlCallTracker *self);

/* Between two events. Restoring is for a new tracker, and calls no observer; @whole is the catalog
 * of the tracker that was saved, at that time or later. */
void tl_call_tracker_save (TlCallTracker *self, GByteArray *out);
void tl_call_tracker_restore (TlCallTracker *self, TlByteReader *reader,
                              const TlCallCatalog *whole);

/* For a new tracker that is not restored, once its context has begun: opens the calls that an
 * excerpt begins with. */
void tl_call_tracker_begin (TlCallTracker *self, gboolean is_observed);

/* Writes the tasks of @trace into its excerpt. @self is at the excerpt's start, and @at_end at its
 * end. A task that does nothing is left out, unless its process is in the set @wanted.
 * Returns: how many calls are open. */
guint tl_call_tracker_write_start (TlCallTracker *self, TlCallTracker *at_end, TlTrace *trace,
                                   const TlCatalog *threads, GHashTable *wanted, GString *out);

/* Writes the names that the tasks of @trace got only later, as @whole has them. @self is at the
 * excerpt's end. */
void tl_call_tracker_write_hindsight (TlCallTracker *self, TlTrace *trace, TlTime begin,
                                      const TlCallCatalog *whole, GString *out);

/* Replaces the observer's hooks, between two events. */
void tl_call_tracker_set_observer (TlCallTracker *self, const TlCallObserver *observer);

/* Makes the open calls begin at @time, which is after every event so far. */
void tl_call_tracker_clip (TlCallTracker *self, TlTime time);
/* Ends the open calls at @time, before the end of the traceset. */
void tl_call_tracker_cut (TlCallTracker *self, TlTime time);
/* Ends the open calls as unfinished; the last event was at @end, unless it has seen a later one. */
void tl_call_tracker_finish (TlCallTracker *self, TlTime end);

/* The task's open call at @depth. Returns: (nullable) */
const TlCall *tl_call_tracker_get_call (TlCallTracker *self, TlTaskId task, guint depth);
/* The time of the task's latest event. None of its open calls will end before it. */
TlTime tl_call_tracker_get_last_time (TlCallTracker *self, TlTaskId task);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlCallTracker, tl_call_tracker_free)
