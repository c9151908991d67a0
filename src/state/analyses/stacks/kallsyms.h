/* Names for the traced kernel's addresses. */
#pragma once

#include "core/base/symbol-table.h"
#include "state/model/model.h"

/* Reads the first copy of /proc/kallsyms that it finds: among the model's search paths, as a file
 * whose name has "kallsyms" in it or as "kallsyms" in a folder; or else in a trace's folder or the
 * one above. Never this machine's own, whose addresses change at every boot.
 * Without one, it takes the names that excerpts carry.
 * Returns: (transfer full): a table that is empty if there are none. */
TlSymbolTable *tl_kallsyms_load (TlModel *model);

/* Writes the names of @addresses, which are guint64s, into an excerpt. */
void tl_kallsyms_write (TlModel *model, GArray *addresses, GString *out);
