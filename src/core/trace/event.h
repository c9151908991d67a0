/* Events, their classes, and the handles that read their fields. */
#pragma once

#include "core/base/hints.h"
#include "core/base/timestamp.h"
#include "core/trace/value.h"

#include <string.h>

typedef struct _TlBatch TlBatch;
typedef struct _TlEvent TlEvent;
typedef struct _TlEventClass TlEventClass;
typedef struct _TlTrace TlTrace;
typedef struct _TlTracefile TlTracefile;

#define TL_CPU_NONE (-1)

/* A reader keeps this many readable bytes after a buffer's last event, so that any integer can be
 * read with one 64-bit load. */
#define TL_EVENT_PADDING 8

typedef enum
{
  TL_SCOPE_CONTEXT, /* What the tracer adds to the event or its packet, such as vtid. */
  TL_SCOPE_PAYLOAD,
} TlScope;

/* Whether a field can be read in place, without decoding the event. */
typedef enum
{
  TL_ACCESS_DECODE,
  TL_ACCESS_INTEGER, /* Little-endian, of 1 to 8 bytes. */
  TL_ACCESS_TEXT,    /* Up to the first NUL, or to its size if that is not 0. */
} TlAccess;

/* A top-level field of an event class. Look it up once, and keep the pointer as its handle. */
typedef struct
{
  const char *name;
  TlScope scope;
  TlValueType type; /* TL_VALUE_NONE if it varies from event to event. */
  TlAccess access;
  gint32 offset; /* Bytes from the event's payload; negative for a context before it. */
  guint32 size;  /* Bytes. */

  /* Set by tl_event_class_add_field(). */
  guint index;      /* In the class's fields. */
  guint64 mask;     /* The bits of a TL_ACCESS_INTEGER... */
  guint64 sign_bit; /* ...and which of them is its sign, if any. */
} TlField;

/* Appends one value for each field of the event's class, in their order. */
typedef void (*TlDecodeFunc) (const TlEvent *event, TlValueList *values);

struct _TlEventClass
{
  char *name;
  TlTrace *trace;
  guint id;          /* Dense within the trace; not the number in the file. */
  guint64 channel;   /* Its events appear only in tracefiles of this channel. */
  GPtrArray *fields; /* TlField: the contexts, then the payload. */
  TlDecodeFunc decode;
  gconstpointer layout; /* Private to the reader, for @decode. */
};

/* Valid while its batch is: in a hook, until the hook returns. */
struct _TlEvent
{
  TlTime time;
  const TlEventClass *klass;
  const guint8 *payload;
  TlBatch *batch;
  guint32 locator; /* Private to the reader, for decoding. */
  gint32 cpu;
};

TlEventClass *tl_event_class_new (const char *name, TlDecodeFunc decode, gconstpointer layout);
void tl_event_class_free (TlEventClass *klass);

/* Copies @field and its name. */
const TlField *tl_event_class_add_field (TlEventClass *klass, const TlField *field);

/* Returns: (nullable) */
const TlField *tl_event_class_find_field (const TlEventClass *klass, TlScope scope,
                                          const char *name);

static inline const TlField *
tl_event_class_get_field (const TlEventClass *klass, guint index)
{
  return g_ptr_array_index (klass->fields, index);
}

/* The value of the class's first field; tl_value_next() leads to the others. They last until
 * another event of the batch is decoded. */
const TlValue *tl_event_get_values (const TlEvent *event);
const TlValue *tl_event_get_value (const TlEvent *event, const TlField *field);
/* Looks the field up at each call. Returns: NULL if the class lacks it. */
const TlValue *tl_event_find_value (const TlEvent *event, TlScope scope, const char *name);

/* The slow paths of the two functions below. */
gint64 tl_event_decode_int (const TlEvent *event, const TlField *field);
const char *tl_event_decode_text (const TlEvent *event, const TlField *field, gsize *length);

/* Returns: the bits of an integer or boolean field, and 0 for any other. */
static inline gint64
tl_event_get_int (const TlEvent *event, const TlField *field)
{
  if (TL_UNLIKELY (field->access != TL_ACCESS_INTEGER))
    return tl_event_decode_int (event, field);

  guint64 bits;

  memcpy (&bits, event->payload + field->offset, sizeof bits);
  return (gint64) (((GUINT64_FROM_LE (bits) & field->mask) ^ field->sign_bit) - field->sign_bit);
}

/* Returns: @length bytes, not terminated and not always UTF-8; none if the field is not text. */
static inline const char *
tl_event_get_text (const TlEvent *event, const TlField *field, gsize *length)
{
  if (TL_UNLIKELY (field->access != TL_ACCESS_TEXT))
    return tl_event_decode_text (event, field, length);

  const char *text = (const char *) event->payload + field->offset;

  *length = field->size ? strnlen (text, field->size) : strlen (text);
  return text;
}
