/* Tells the user whether a job succeeded, and shows the session or trace that it created. */
#pragma once

#include "control/panel/tree/commands.h"
#include "widgets/notice.h"

typedef struct _TlOutcome TlOutcome;

/* It holds no references. The notice's buttons activate "control.open-trace" with a host's name and
 * a path, and "control.start-daemon-on" with a host's name. */
TlOutcome *tl_outcome_new (TlNotice *notice, TlHostTree *tree);
void tl_outcome_free (TlOutcome *self);

/* Returns: (nullable): why @job has left requests undone. If they have the key "in_dialog", the
 * notice leaves it to their dialog to say so. */
char *tl_outcome_describe_failures (const TlHostJob *job);

/* The jobs of one command share the notice, where a failure takes precedence over a success. */
void tl_outcome_present (TlOutcome *self, TlConnection *connection, const TlHostJob *job);
