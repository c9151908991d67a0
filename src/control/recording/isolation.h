/* Keeps other instrumented programs out of the recording of one program and its children.
 *
 * LTTng cannot follow children: it tracks fixed process IDs. So the program gets something that its
 * children inherit through fork and exec, and that LTTng can tell them by:
 *
 * - A session daemon of its own, which it finds through LTTNG_HOME. That is the way for an ordinary
 *   user. LTTng refuses to start one for a user who can reach root's daemon.
 * - With root's daemon, which every program reaches, a UTS namespace of its own, which the event
 *   rules filter on. That takes a user namespace too unless we are root.
 *
 * Where neither is possible, the filter names the programs that run already, with a warning. */
#pragma once

#include "control/recording/recipe.h"

/* Returns: (transfer full) (nullable): the client to record with, which holds the daemon or the
 * namespace until it is released. Its facts can have:
 *
 *   program_filter    for the rules of applications
 *   program_user      the only user ID to track
 *   program_launcher  a command, with commas, that is to run the program */
TlClient *tl_isolate_program (TlClient *client, const TlRecipe *recipe, GPtrArray *warnings,
                              GCancellable *cancellable, GError **error);
