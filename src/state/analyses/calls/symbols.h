/* Names for the addresses in a model's user-space traces, from the binaries that their processes
 * had loaded. Nothing of it is cached on disk, so a name is never stale.
 *
 * Thread-safe. Naming opens files, so the window does it in a worker.
 * The strings that it returns last as long as the model. */
#pragma once

#include "state/analyses/calls/tracker/call.h"
#include "state/model/model.h"

#define TL_TYPE_SYMBOLS (tl_symbols_get_type ())
G_DECLARE_FINAL_TYPE (TlSymbols, tl_symbols, TL, SYMBOLS, GObject)

typedef struct
{
  const char *name;   /* Demangled; without a symbol, "libm.so.6+0x1a40" or "0x7f31c0001a40". */
  const char *binary; /* Its path on the traced machine. Nullable. */
  const char *file;   /* Its source file. Nullable. */
  guint line;
  gboolean is_known; /* Whether @name is a symbol. */
} TlSymbol;

/* Returns: (transfer none): the model's one. */
TlSymbols *tl_symbols_get (TlModel *model);

/* Where to look before the defaults, which are any folder "TRACE-sysroot" beside a trace or a
 * folder above it, and then this machine's own files. A path is a folder that mirrors the traced
 * machine or simply holds the binaries, a binary, or a listing by nm. It forgets what was found so
 * far, and emits "changed". */
void tl_symbols_set_search_paths (TlSymbols *self, const char *const *paths);
GStrv tl_symbols_dup_search_paths (TlSymbols *self);

/* @task is one that called it. */
TlSymbol tl_symbols_describe_function (TlSymbols *self, const TlTask *task,
                                       const TlFunction *function);
/* The same name, without the cost of finding the source line. */
const char *tl_symbols_name_function (TlSymbols *self, const TlFunction *function);

/* The names of all the functions that the model has met so far, by TlFunctionId.
 * Returns: (transfer container) */
GPtrArray *tl_symbols_name_functions (TlSymbols *self);

/* A sentence for each reason that an address has gone without a name so far, such as a binary that
 * is missing or of another build. */
GStrv tl_symbols_dup_problems (TlSymbols *self);
