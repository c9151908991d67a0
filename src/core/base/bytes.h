/* Compact numbers and strings, for what is stored in the cache. */
#pragma once

#include <glib.h>

#define TL_VARINT_MAX 10

/* Writes up to TL_VARINT_MAX bytes. Returns: the byte after them. */
static inline guint8 *
tl_varint_put (guint8 *out, guint64 number)
{
  for (; number >= 0x80; number >>= 7)
    *out++ = number | 0x80;
  *out++ = number;
  return out;
}

/* Reads without bounds, from bytes that tl_varint_put() is known to have written. */
static inline guint64
tl_varint_take (const guint8 **in)
{
  const guint8 *byte = *in;
  guint64 number = *byte & 0x7f;

  for (guint shift = 7; *byte++ & 0x80; shift += 7)
    number |= (guint64) (*byte & 0x7f) << shift;
  *in = byte;
  return number;
}

/* Zigzag encoding, which tl_bytes_take_int() reverses. The sign goes to the lowest bit, which keeps
 * small negative numbers short. */
static inline guint64
tl_fold_sign (gint64 number)
{
  return (guint64) number << 1 ^ (guint64) (number >> 63);
}

void tl_bytes_put_uint (GByteArray *out, guint64 number);
void tl_bytes_put_int (GByteArray *out, gint64 number);
void tl_bytes_put_double (GByteArray *out, double number);
void tl_bytes_put_blob (GByteArray *out, gconstpointer bytes, gsize size);
void tl_bytes_put_string (GByteArray *out, const char *string);
/* The elements must hold no pointers. */
void tl_bytes_put_array (GByteArray *out, GArray *array);

/* Writes straight into an array, which is much faster than appending to it. The array has its
 * right length again once the writer is cleared. */
typedef struct
{
  guint8 *next; /* The caller advances it past what it writes. */

  /*< private >*/
  guint8 *end;
  GByteArray *array;
} TlByteWriter;

TlByteWriter tl_byte_writer (GByteArray *array);
void tl_byte_writer_clear (TlByteWriter *self);

/* The slow path of tl_byte_writer_reserve(). */
void tl_byte_writer_grow (TlByteWriter *self, gsize size);

/* Returns: its @next, with room for @size bytes. */
static inline guint8 *
tl_byte_writer_reserve (TlByteWriter *self, gsize size)
{
  if ((gsize) (self->end - self->next) < size)
    tl_byte_writer_grow (self, size);
  return self->next;
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TlByteWriter, tl_byte_writer_clear)

/* Reads within bounds. After a failure it gives zeros and empty strings, so check @failed once, at
 * the end. */
typedef struct
{
  const guint8 *next;
  const guint8 *end;
  gboolean failed;
} TlByteReader;

static inline TlByteReader
tl_byte_reader (gconstpointer bytes, gsize size)
{
  return (TlByteReader){ bytes, size ? (const guint8 *) bytes + size : bytes, FALSE };
}

static inline TlByteReader
tl_byte_reader_for (GBytes *bytes)
{
  return tl_byte_reader (g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes));
}

guint64 tl_bytes_take_uint (TlByteReader *reader);
gint64 tl_bytes_take_int (TlByteReader *reader);
double tl_bytes_take_double (TlByteReader *reader);
/* Reads the number of items that follow. It fails if fewer bytes than that are left. */
guint tl_bytes_take_count (TlByteReader *reader);
/* These two point into the reader's bytes, at any alignment. */
gconstpointer tl_bytes_take_blob (TlByteReader *reader, gsize *size);
const char *tl_bytes_take_string (TlByteReader *reader);
/* Copies a blob of at most @capacity bytes to @place. Returns: its size. */
gsize tl_bytes_take_into (TlByteReader *reader, gpointer place, gsize capacity);
/* Appends to @array. */
void tl_bytes_take_array (TlByteReader *reader, GArray *array);
