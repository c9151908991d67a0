#include "core/base/bytes.h"

#include <string.h>

#define WRITER_ROOM 4096

void
tl_bytes_put_uint (GByteArray *out, guint64 number)
{
  guint8 bytes[TL_VARINT_MAX];

  g_byte_array_append (out, bytes, tl_varint_put (bytes, number) - bytes);
}

void
tl_bytes_put_int (GByteArray *out, gint64 number)
{
  tl_bytes_put_uint (out, tl_fold_sign (number));
}

void
tl_bytes_put_double (GByteArray *out, double number)
{
  g_byte_array_append (out, (const guint8 *) &number, sizeof number);
}

void
tl_bytes_put_blob (GByteArray *out, gconstpointer bytes, gsize size)
{
  tl_bytes_put_uint (out, size);
  g_byte_array_append (out, bytes, size);
}

void
tl_bytes_put_string (GByteArray *out, const char *string)
{
  tl_bytes_put_blob (out, string, strlen (string) + 1);
}

void
tl_bytes_put_array (GByteArray *out, GArray *array)
{
  tl_bytes_put_blob (out, array->data, (gsize) array->len * g_array_get_element_size (array));
}

static void
make_room (TlByteWriter *self, gsize length, gsize size)
{
  g_byte_array_set_size (self->array, length + MAX (size, WRITER_ROOM));
  self->next = self->array->data + length;
  self->end = self->array->data + self->array->len;
}

TlByteWriter
tl_byte_writer (GByteArray *array)
{
  TlByteWriter writer = { .array = array };

  make_room (&writer, array->len, 0);
  return writer;
}

void
tl_byte_writer_clear (TlByteWriter *self)
{
  g_byte_array_set_size (self->array, self->next - self->array->data);
}

void
tl_byte_writer_grow (TlByteWriter *self, gsize size)
{
  make_room (self, self->next - self->array->data, size);
}

static const guint8 *
take (TlByteReader *reader, guint64 size)
{
  const guint8 *bytes = reader->next;

  if (reader->failed || size > (guint64) (reader->end - bytes))
    {
      reader->failed = TRUE;
      return NULL;
    }

  reader->next += size;
  return bytes;
}

guint64
tl_bytes_take_uint (TlByteReader *reader)
{
  guint64 number = 0;

  for (guint shift = 0; shift < 64 && !reader->failed && reader->next < reader->end; shift += 7)
    {
      guint8 byte = *reader->next++;

      number |= (guint64) (byte & 0x7f) << shift;
      if (byte < 0x80)
        return number;
    }

  reader->failed = TRUE;
  return 0;
}

gint64
tl_bytes_take_int (TlByteReader *reader)
{
  guint64 folded = tl_bytes_take_uint (reader);

  return (gint64) (folded >> 1 ^ -(folded & 1));
}

double
tl_bytes_take_double (TlByteReader *reader)
{
  const guint8 *bytes = take (reader, sizeof (double));
  double number = 0;

  if (bytes != NULL)
    memcpy (&number, bytes, sizeof number);
  return number;
}

guint
tl_bytes_take_count (TlByteReader *reader)
{
  guint64 count = tl_bytes_take_uint (reader);

  if (count > (guint64) (reader->end - reader->next) || count > G_MAXUINT)
    reader->failed = TRUE;
  return reader->failed ? 0 : count;
}

gconstpointer
tl_bytes_take_blob (TlByteReader *reader, gsize *size)
{
  *size = tl_bytes_take_count (reader);
  return reader->failed ? (gconstpointer) "" : take (reader, *size);
}

const char *
tl_bytes_take_string (TlByteReader *reader)
{
  gsize size;
  const char *string = tl_bytes_take_blob (reader, &size);

  if (size == 0 || string[size - 1] != '\0')
    reader->failed = TRUE;
  return reader->failed ? "" : string;
}

gsize
tl_bytes_take_into (TlByteReader *reader, gpointer place, gsize capacity)
{
  gsize size;
  gconstpointer bytes = tl_bytes_take_blob (reader, &size);

  reader->failed |= size > capacity;
  if (reader->failed || size == 0)
    return 0;
  memcpy (place, bytes, size);
  return size;
}

void
tl_bytes_take_array (TlByteReader *reader, GArray *array)
{
  guint element_size = g_array_get_element_size (array);
  gsize size;
  gconstpointer elements = tl_bytes_take_blob (reader, &size);

  if (size % element_size != 0)
    reader->failed = TRUE;
  else
    g_array_append_vals (array, elements, size / element_size);
}
