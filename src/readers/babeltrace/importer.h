/* Writes what a libbabeltrace2 source produces into a spool, as traces of a traceset. */
#pragma once

#include "core/traceset.h"
#include "readers/babeltrace/library.h"

typedef struct _TlBtImporter TlBtImporter;

/* It holds no reference to @traceset, which must be alive for every call but the last. Its traces
 * get @path and @format. */
TlBtImporter *tl_bt_importer_new (TlTraceset *traceset, const char *path, const char *format);
void tl_bt_importer_free (TlBtImporter *self);

/* Says that the traces are read as they come. Each gets @time_offset. */
void tl_bt_importer_set_live (TlBtImporter *self, TlTime time_offset);

/* Returns: (nullable): a graph that feeds the importer from a new component of @source. */
bt_graph *tl_bt_importer_new_graph (TlBtImporter *self, const bt_component_class_source *source,
                                    const bt_value *parameters, GError **error);

/* Makes all that has come readable. Returns: the time of the latest message, or TL_TIME_MIN. */
TlTime tl_bt_importer_flush (TlBtImporter *self);

/* Completes the traces. */
void tl_bt_importer_finish (TlBtImporter *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlBtImporter, tl_bt_importer_free)
