/* A strip that says what the hosts are busy with, and can cancel it. It is hidden while they are
 * idle. */
#pragma once

#include "control/panel/jobs/host-list.h"

#include <gtk/gtk.h>

#define TL_TYPE_ACTIVITY (tl_activity_get_type ())
G_DECLARE_FINAL_TYPE (TlActivity, tl_activity, TL, ACTIVITY, GtkBox)

/* Its button activates "control.cancel". */
GtkWidget *tl_activity_new (TlHostList *hosts);
