/* Named copies of recordings: those that opening a remote one makes, and those that the user saves.
 * The operations take the parameters of a recording, as recording-list.h has them.
 *
 * One that changes what a folder on this computer is called, or removes it, sets "was_at" to that
 * folder, and "now_at" to where it is afterwards, if anywhere. */
#pragma once

#include "control/lttng/operations.h"
#include "control/transport/download.h"

/* Like tl_download(), but copies only the traces in the folder, and adds the binaries that name
 * their functions. */
gboolean tl_download_recording (TlShell *shell, TlDownload download, GCancellable *cancellable,
                                GError **error);

/* Copies the remote recording at @path into the folder of copies, under its name.
 * Returns: (nullable): the copy's path. */
char *tl_copy_recording (TlClient *client, const char *path, TlFractionFunc progress, gpointer data,
                         GCancellable *cancellable, GError **error);

/* Returns: (nullable): the path of the copy that tl_copy_recording() has made of @recording. */
char *tl_find_copy (TlClient *client, TlParams *recording);

/* trace, copy_folder: on this computer. Sets "subject" to the new folder in it. */
TlOperation tl_save_recording;

/* trace, [new_label]. The name is kept in the ledger, so nothing changes on the host. */
TlOperation tl_rename_recording;
