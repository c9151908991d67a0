/* Finds the binaries whose symbols a trace needs: those that hold a function that it has recorded,
 * or a frame of a recorded stack. */
#pragma once

#include "core/trace/traceset.h"

#include <gio/gio.h>

typedef struct
{
  char *path;     /* On the traced machine. */
  char *build_id; /* In hexadecimal; empty if it has none. */
} TlNeededBinary;

/* Reads all events, unless their classes show that none has an address.
 * Returns: (transfer full): each TlNeededBinary once. */
GPtrArray *tl_list_needed_binaries (TlTraceset *traceset, GCancellable *cancellable);
