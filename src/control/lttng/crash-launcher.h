/* Notices crashes where there is no kernel tracer.
 *
 * LTTng-UST has no event for a crash, and only a program's parent learns how it ended. So the user
 * starts the program with a shell script of ours, which suits a host of any architecture. A script
 * cannot emit the event that the trigger names; it looks the trigger up, and records the snapshot
 * itself. */
#pragma once

#include "control/lttng/client.h"

/* The condition of its triggers, and the IDs in their names. */
#define TL_LAUNCHER_EVENT "tracelight:crash"
#define TL_LAUNCHER_ID "on-crash"
#define TL_LAUNCHER_ID_ONCE TL_LAUNCHER_ID "-once"

/* The name of a snapshot that a crash has caused. */
#define TL_CRASH_LABEL "crash"

/* Writes the script on the host. It stays there, and without a trigger only runs the program. */
gboolean tl_crash_launcher_install (TlClient *client, GCancellable *cancellable, GError **error);

/* How to use it, for people: its path and "PROGRAM". */
char *tl_crash_launcher_dup_command (TlClient *client);
