/* Reads the labels, classes and values in the messages of wire.h. Whatever is malformed sets the
 * reader's @failed. */
#pragma once

#include "readers/babeltrace/wire.h"
#include "readers/spool/spool.h"

guint tl_wire_take_up_to (TlByteReader *reader, guint limit);

/* Takes a number. Returns: (nullable): the item of @items that it stands for. */
gpointer tl_wire_take_item (TlByteReader *reader, GPtrArray *items);

/* Returns: (nullable): labels that @spool keeps. */
const TlLabels *tl_wire_take_labels (TlByteReader *reader, TlSpool *spool);

/* Returns: (nullable): a new class of @trace. @labels are all that were sent so far. */
const TlEventClass *tl_wire_take_class (TlByteReader *reader, TlSpool *spool, TlTrace *trace,
                                        GPtrArray *labels);

/* Replaces @values, which then point into the reader's bytes. */
void tl_wire_take_values (TlByteReader *reader, const TlEventClass *klass, GPtrArray *labels,
                          TlValueList *values);
