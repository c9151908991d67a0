/* Our own reader of the Common Trace Format, versions 1.8 and 2. */
#pragma once

#include "core/trace/reader.h"
#include "readers/ctf/decode/layout.h"

/* It recognizes a folder that holds a `metadata` file. */
extern const TlReader tl_ctf_reader;

/* The two steps from the metadata file at @path to a layout. Their errors give the cause alone.
 * Returns: (transfer full) (nullable) */
GBytes *tl_ctf_read_metadata (TlTraceset *traceset, const char *path, GError **error);
TlCtfLayout *tl_ctf_compile_metadata (TlTraceset *traceset, const char *path, GBytes *text,
                                      GError **error);
