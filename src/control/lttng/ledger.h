/* Remembers the folders that sessions write to, so that their recordings can be found after the
 * session or its daemon is gone. It is kept on this computer, in one small file for each folder.
 *
 * An entry is a TlParams with these keys:
 *
 *   root       the folder, on its host
 *   machine    the host's name, as the names of recordings have it
 *   session    the last one that wrote there
 *   time       YYYYmmdd-HHMMSS, when the folder was first seen
 *   subject    set if the whole folder is one recording made in one step: its program or preset
 *   unfetched  set until that recording has been copied from its remote host
 *   label-…    the names that the user has given to recordings
 *
 * Every @host is as in hosts.h, or NULL for this computer. */
#pragma once

#include "control/transport/params.h"

/* Returns: (nullable): NULL also for an entry that is damaged, or newer than this program. */
TlParams *tl_ledger_find (TlParams *host, const char *root);
/* Returns: (transfer full): all entries of @host. */
GPtrArray *tl_ledger_list (TlParams *host);

/* Sets pairs of a key and a nullable value in the entry of @root, which is created if need be. */
gboolean tl_ledger_amend (TlParams *host, const char *root, GError **error,
                          ...) G_GNUC_NULL_TERMINATED;

/* Removes the entry if it has not changed for @age; with 0, in any case. */
void tl_ledger_forget (TlParams *host, const char *root, GTimeSpan age);

/* A short digest that tells the folder @path of @host from every other. */
char *tl_ledger_dup_key (TlParams *host, const char *path);
