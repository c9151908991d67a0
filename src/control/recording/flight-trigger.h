/* The trigger of a flight recorder that runs in one step, and a thread that reports its snapshots.
 */
#pragma once

#include "control/recording/recipe.h"

typedef struct _TlFlightTrigger TlFlightTrigger;

/* Gets a sentence for the user, in any thread. */
typedef void (*TlNewsFunc) (const char *text, gpointer data);

/* Adds the trigger of @recipe for @session, which has the parameters that created it.
 * Returns: (nullable) */
TlFlightTrigger *tl_flight_trigger_start (TlClient *client, const TlRecipe *recipe,
                                          TlParams *session, TlNewsFunc func, gpointer data,
                                          GCancellable *cancellable, GError **error);

/* Gives the daemon a moment for the snapshots that are due, reports them, and removes the trigger.
 */
void tl_flight_trigger_free (TlFlightTrigger *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlFlightTrigger, tl_flight_trigger_free)
