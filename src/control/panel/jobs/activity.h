/* A strip that says what the hosts are busy with, and can cancel it. It is hidden while they are
 * idle. */
#pragma once

#include "control/panel/jobs/host-list.h"

#include <gtk/gtk.h>

#define TL_TYPE_ACTIVITY_STRIP (tl_activity_strip_get_type ())
G_DECLARE_FINAL_TYPE (TlActivityStrip, tl_activity_strip, TL, ACTIVITY_STRIP, GtkBox)

/* Its button activates "control.cancel". */
GtkWidget *tl_activity_strip_new (TlHostList *hosts);
