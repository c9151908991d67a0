/* How an event is laid out in a spool: a header, the fields of a fixed size, then the others.
 * Records never leave the process, so they can hold pointers and need no checking. */
#pragma once

#include "readers/spool/spool.h"

/* At any alignment. */
typedef struct
{
  TlTime time;
  const TlEventClass *klass;
  gint64 source_offset;
  gint32 cpu;
  guint32 size; /* With this header. */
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

/* Appends a record, working out its size. @values holds one value of the right type for each field
 * of the class. */
void tl_spool_record_encode (GByteArray *out, TlSpoolHeader header, const TlValueList *values);
