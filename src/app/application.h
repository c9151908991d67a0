/* The `tracelight` program: its arguments, its settings and the commands that need no trace. */
#pragma once

#include "app/opener.h"

#include <gtk/gtk.h>

#define TL_RESOURCE_PATH "/org/tracelight/Tracelight"

#define TL_TYPE_APPLICATION (tl_application_get_type ())
G_DECLARE_FINAL_TYPE (TlApplication, tl_application, TL, APPLICATION, GtkApplication)

/* Returns: (nullable): NULL if the installation is incomplete. */
TlApplication *tl_application_new (GError **error);

GSettings *tl_application_get_settings (TlApplication *self);
const TlOpenerOptions *tl_application_get_opener_options (TlApplication *self);

/* The program outlives its windows until threads that hold files have ended. */
void tl_application_begin_work (TlApplication *self);
void tl_application_end_work (TlApplication *self);
gboolean tl_application_has_work (TlApplication *self);
