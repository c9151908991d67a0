/* Converts libbabeltrace2's fields and their classes to ours. */
#pragma once

#include "readers/babeltrace/library.h"
#include "readers/spool/spool.h"

/* The member of a packet's context that gives the CPU. */
#define TL_BT_CPU_FIELD "cpu_id"

typedef struct _TlBtFields TlBtFields;

TlBtFields *tl_bt_fields_new (TlSpool *spool);
void tl_bt_fields_free (TlBtFields *self);

/* Adds a class to @trace. */
const TlEventClass *tl_bt_fields_add_class (TlBtFields *self, TlTrace *trace,
                                            const bt_event_class *event_class);

/* Returns: the values of @event, which last until the next call. */
const TlValueList *tl_bt_fields_convert (TlBtFields *self, const bt_event *event);
