/* How an event is laid out in a spool: a header, the fields of a fixed size, then the others.
 * Records never leave the process, so they can hold pointers and need no checking. */
#pragma once

#include "readers/spool/spool.h"

/* At any alignment. */
typedef struct
{
  TlTime time;
  const TlEventClass *klass;
  guint32 size; /* With this header. */
  gint32 cpu;
} TlSpoolHeader;

static inline TlSpoolHeader
tl_spool_record_get_header (const guint8 *record)
{
  TlSpoolHeader header;

  memcpy (&header, record, sizeof header);
  return header;
}

/* The caller frees the class's layout with g_free(), after the last decoding. */
TlEventClass *tl_spool_record_new_class (const char *name, const TlSpoolField *fields,
                                         guint n_fields);

/* Appends a record. @values holds one value of the right type for each field of @klass. */
void tl_spool_record_encode (GByteArray *out, const TlEventClass *klass, TlTime time, gint32 cpu,
                             const TlValueList *values);
