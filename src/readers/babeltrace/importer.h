/* Turns what a libbabeltrace2 source produces into the messages of wire.h. */
#pragma once

#include "readers/babeltrace/library.h"

typedef struct _TlBtImporter TlBtImporter;

/* Gets the messages as they come, and removes them from @messages. */
typedef void (*TlBtDeliverFunc) (gpointer data, GByteArray *messages);

TlBtImporter *tl_bt_importer_new (TlBtDeliverFunc deliver, gpointer data);
void tl_bt_importer_free (TlBtImporter *self);

/* Returns: (nullable): a graph that feeds the importer from a new component of @source. */
bt_graph *tl_bt_importer_new_graph (TlBtImporter *self, const bt_component_class_source *source,
                                    const bt_value *parameters, GError **error);

/* Delivers what it has held back. */
void tl_bt_importer_finish (TlBtImporter *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlBtImporter, tl_bt_importer_free)
