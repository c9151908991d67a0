/* The connections to the user's hosts, which it remembers, and the log that they share.
 *
 * Signals:
 *   changed                                        A connection changed, came or went.
 *   added (TlConnection *)                         By the user.
 *   job-finished (TlConnection *, const TlHostJob *)
 *   failed (const char *)                          The hosts could not be saved. */
#pragma once

#include "control/panel/jobs/connection.h"

#define TL_TYPE_HOST_LIST (tl_host_list_get_type ())
G_DECLARE_FINAL_TYPE (TlHostList, tl_host_list, TL, HOST_LIST, GObject)

TlHostList *tl_host_list_new (void);

/* Reads the remembered hosts, and connects this computer if it was connected. A remote host always
 * waits to be asked, since logging in can prompt. On failure, the list has this computer alone. */
gboolean tl_host_list_load (TlHostList *self, GError **error);
void tl_host_list_save (TlHostList *self);

TlCommandLog *tl_host_list_get_log (TlHostList *self);
guint tl_host_list_get_length (TlHostList *self);
TlConnection *tl_host_list_get (TlHostList *self, guint index);
/* Returns: (nullable) */
TlConnection *tl_host_list_find (TlHostList *self, const char *name);

/* Both save the list. */
TlConnection *tl_host_list_add (TlHostList *self, TlParams *host);
void tl_host_list_remove (TlHostList *self, TlConnection *connection);
