/* Writes libbabeltrace2's fields and their classes into the messages of wire.h. */
#pragma once

#include "readers/babeltrace/library.h"
#include "readers/babeltrace/wire.h"

/* The member of a packet's context that gives the CPU. */
#define TL_BT_CPU_FIELD "cpu_id"

typedef struct _TlBtFields TlBtFields;

/* It writes to @body, and sends the labels that this refers to straight to @messages. */
TlBtFields *tl_bt_fields_new (GByteArray *messages, GByteArray *body);
void tl_bt_fields_free (TlBtFields *self);

/* Puts a name, a channel and fields. */
void tl_bt_fields_put_class (TlBtFields *self, const bt_event_class *event_class);
void tl_bt_fields_put_values (TlBtFields *self, const bt_event *event);
