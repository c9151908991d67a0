/* Writes traces of any format as CTF 1.8, through libbabeltrace2's sink. */
#pragma once

#include "core/traceset.h"

#include <gio/gio.h>

/* Creates @folder, whole or not at all, with the events and losses within @range: a trace, or a
 * folder for each of several. It must not exist yet, or be empty. */
gboolean tl_export_ctf (TlTraceset *traceset, TlRange range, const char *folder,
                        GCancellable *cancellable, GError **error);
