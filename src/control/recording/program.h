/* The program that runs during a recording. */
#pragma once

#include "control/recording/recipe.h"

/* Fails if the recipe's program, if any, cannot be run or traced on the host. */
gboolean tl_program_check (TlClient *client, const TlRecipe *recipe, GPtrArray *warnings,
                           GCancellable *cancellable, GError **error);

/* Starts it, with the libraries that report its calls if the recipe wants them. @client is the
 * one from tl_isolate_program(). */
TlProcess *tl_program_start (TlClient *client, const TlRecipe *recipe, TlProcessMode mode,
                             GError **error);
