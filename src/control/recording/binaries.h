/* Fetches the binaries that name a trace's functions from the host that recorded it. */
#pragma once

#include "control/recording/needed-binaries.h"
#include "control/transport/download.h"

/* Completes the @download of a recording. Adds the binaries and their debug files to the copy in
 * @staging, where symbols are looked for, each only if it has the build id that the trace gives.
 *
 * Files that an earlier copy at the destination or beside it has are taken from that, so they are
 * transferred once, and outlast a new build on the host.
 *
 * A binary that cannot be had is no failure: the views say which is missing. */
void tl_fetch_binaries (TlShell *shell, const TlDownload *download, const char *staging,
                        GCancellable *cancellable);

/* The same for a trace that comes in chunks: adds to the folder @root, above all their copies, what
 * the finished @download of the next chunk needs. @survey is the same for all. */
void tl_fetch_binaries_of_chunk (TlShell *shell, const TlDownload *download, const char *root,
                                 TlBinarySurvey *survey, GCancellable *cancellable);
