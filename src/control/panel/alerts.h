/* Tells the user what has happened on a host unasked: that its daemon has died or its link has
 * broken under an active session, or that an interrupted recording waits there to be fetched. */
#pragma once

#include "control/panel/jobs/host-list.h"
#include "widgets/notice.h"

/* It lasts as long as @notice, whose buttons activate "control.reconnect", "control.open-trace" and
 * "control.start-daemon-on". @outcomes is the panel's notice. */
void tl_alerts_attach (TlHostList *hosts, TlNotice *notice, TlNotice *outcomes);
