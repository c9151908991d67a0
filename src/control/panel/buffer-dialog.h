/* Says which events of a traceset fill the buffers and how long a flight recorder would hold them,
 * and lets the user choose some to leave out. It reads the events when it opens.
 *
 * It responds with GTK_RESPONSE_ACCEPT if the user wants to record again. */
#pragma once

#include "core/trace/traceset.h"

#include <gtk/gtk.h>

#define TL_TYPE_BUFFER_DIALOG (tl_buffer_dialog_get_type ())
G_DECLARE_FINAL_TYPE (TlBufferDialog, tl_buffer_dialog, TL, BUFFER_DIALOG, GtkDialog)

/* @mib is the size of each CPU's buffer that it begins with. */
TlBufferDialog *tl_buffer_dialog_new (GtkWindow *parent, TlTraceset *traceset, guint mib);

TlTraceset *tl_buffer_dialog_get_traceset (TlBufferDialog *self);
guint tl_buffer_dialog_get_mib (TlBufferDialog *self);
/* Returns: (transfer full): the groups of events to leave out. */
GStrv tl_buffer_dialog_list_omitted (TlBufferDialog *self);
