/* The parts of the CTF reader that watching a session uses too. */
#pragma once

#include "core/trace/traceset.h"
#include "readers/ctf/decode/layout.h"

/* The two steps from the metadata file at @path to a layout. Their errors give the cause alone.
 * Returns: (transfer full) (nullable) */
GBytes *tl_ctf_read_metadata (TlTraceset *traceset, const char *path, GError **error);
TlCtfLayout *tl_ctf_compile_metadata (TlTraceset *traceset, const char *path, GBytes *text,
                                      GError **error);
