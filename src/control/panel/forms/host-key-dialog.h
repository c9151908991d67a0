/* Shows the fingerprint of a host's new key, and connects to the host if the user accepts it. */
#pragma once

#include "control/panel/jobs/connection.h"

#include <gtk/gtk.h>

#define TL_TYPE_HOST_KEY_DIALOG (tl_host_key_dialog_get_type ())
G_DECLARE_FINAL_TYPE (TlHostKeyDialog, tl_host_key_dialog, TL, HOST_KEY_DIALOG, GtkDialog)

void tl_ask_about_host_key (GtkWidget *parent, TlConnection *connection);
