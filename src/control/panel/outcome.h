/* Tells the user how a job went, and shows what it made. */
#pragma once

#include "control/panel/commands.h"
#include "control/panel/notice.h"

/* The notice's buttons activate "control.open-trace" with a host's name and a path, and
 * "control.start-daemon-on" with a host's name. */
void tl_outcome_present (TlConnection *connection, const TlJob *job, TlNotice *notice,
                         TlHostTree *tree);
