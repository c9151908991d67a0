/* Finds a function's binary and source, in a trace that records function names and binaries. */
#pragma once

#include "core/trace/trace.h"

typedef struct
{
  char *binary;   /* Its path on the traced machine. */
  char *build_id; /* In hexadecimal. Nullable. */
  guint64 base;   /* Where the binary was loaded. */
  guint64 start;  /* The function's address in the traced process. */
  char *file;     /* Its source, if the trace has that too. Nullable. */
  guint line;
} TlFunctionLocation;

/* Any thread can call it. @time is without the trace's offset. */
typedef gboolean (*TlFunctionLocator) (gpointer data, gint32 pid, TlTime time, guint64 address,
                                       TlFunctionLocation *location);

void tl_trace_set_function_locator (TlTrace *self, TlFunctionLocator locate, gpointer data);

/* Fills @location, which starts as zeros, for what the process had at @address. It can block.
 * Returns: FALSE if the trace does not tell. */
gboolean tl_trace_locate_function (TlTrace *self, gint32 pid, TlTime time, guint64 address,
                                   TlFunctionLocation *location);

void tl_function_location_clear (TlFunctionLocation *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TlFunctionLocation, tl_function_location_clear)
