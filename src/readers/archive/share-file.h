/* Recognizes and checks a shared range: a zip archive of CTF traces, with a manifest and notes.
 * doc/export.md describes it, and export/share.c writes it. */
#pragma once

#include "core/trace/traceset.h"

#include <gio/gio.h>

#define TL_SHARE_SUFFIX ".tracelight"
#define TL_SHARE_VERSION 1

/* The archive's first entry, so that its name is at a fixed place in the file. */
#define TL_SHARE_MANIFEST "tracelight-share"
#define TL_SHARE_GROUP "Share"
#define TL_SHARE_NOTES "notes.ini"

/* By its content or, since that may be damaged, by its name. */
gboolean tl_share_file_recognizes (const char *path);

/* tl_archive_unpack(), but any damage is an error, and so is a newer version. It gives @traceset
 * the file's notes. */
char *tl_share_file_unpack (const char *path, TlTraceset *traceset, GCancellable *cancellable,
                            GError **error);

/* Whether @trace is from such a file. */
gboolean tl_share_file_holds (TlTrace *trace);
