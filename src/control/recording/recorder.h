/* Records in one step: creates a session of its own, traces for a while or during one run of a
 * program, and leaves nothing behind but the trace, however it ends, even if we are killed. If the
 * host has no session daemon, it starts one for that time.
 *
 * One thread runs it; any other can watch it and tell it to stop. */
#pragma once

#include "control/recording/recipe.h"

#define TL_TYPE_RECORDER (tl_recorder_get_type ())
G_DECLARE_FINAL_TYPE (TlRecorder, tl_recorder, TL, RECORDER, GObject)

typedef enum
{
  TL_RECORDER_PREPARING,
  TL_RECORDER_RECORDING,
  TL_RECORDER_SAVING,
  TL_RECORDER_COPYING,
} TlRecorderPhase;

/* Takes over @recipe. @mode is that of its program. The signal "phase-changed" is emitted in the
 * thread that runs it, and "news" (const char *), with a sentence about its trigger or session, in
 * any. */
TlRecorder *tl_recorder_new (TlRecipe *recipe, TlProcessMode mode);

/* Blocks until the trace is in the recipe's output folder. Cancelling ends it with an error. */
gboolean tl_recorder_run (TlRecorder *self, TlClient *client, GCancellable *cancellable,
                          GError **error);

/* Ends the recording early, and keeps what it has. */
void tl_recorder_stop (TlRecorder *self);

/* Returns: (transfer full): tl_recording_name_new() for a recording of @recipe on @host. */
TlParams *tl_recorder_name_recording (const TlRecipe *recipe, TlParams *host);

/* Whether @name is that of a session that a recorder has made. */
gboolean tl_recorder_owns_session (const char *name);

const TlRecipe *tl_recorder_get_recipe (TlRecorder *self);
TlRecorderPhase tl_recorder_get_phase (TlRecorder *self);
/* Whether the session or its daemon has ended while the program was running. */
gboolean tl_recorder_has_lost_session (TlRecorder *self);
/* How much of a remote trace has been copied. */
double tl_recorder_get_fraction (TlRecorder *self);

/* Returns: (transfer none): sentences about what the trace may lack. Read it after the run. */
GPtrArray *tl_recorder_get_warnings (TlRecorder *self);
