/* The names and sources of functions that an excerpt carries, so that it needs no binaries. */
#pragma once

#include "state/analyses/calls/symbols.h"

typedef struct _TlCarriedSymbols TlCarriedSymbols;

/* Any thread can use it. It must not outlast @model. */
TlCarriedSymbols *tl_carried_symbols_new (TlModel *model);
void tl_carried_symbols_free (TlCarriedSymbols *self);

/* The strings last as long as the model, but are not interned. Returns: FALSE if it has none. */
gboolean tl_carried_symbols_find (TlCarriedSymbols *self, const TlFunction *function,
                                  TlSymbol *symbol);

/* Writes @symbol into an excerpt that begins at @begin, unless it adds nothing to @function. */
void tl_carried_symbols_write (const TlFunction *function, const TlSymbol *symbol, TlTime begin,
                               GString *out);
