#include "state/store/cache/record-table.h"

#include <string.h>

#define INITIAL_SLOT_BITS 11

/* Few enough records that a glance finds nearly all. */
#define SLOTS_PER_RECORD 4

/* A table with this many times the room that it needed shrinks, or each reset would stay slow. */
#define OVERSIZE 16

static guint
get_capacity (const TlRecordTable *self)
{
  return (self->slot_mask + 1) / SLOTS_PER_RECORD;
}

static void
resize (TlRecordTable *self, guint slot_bits)
{
  self->slot_mask = (1u << slot_bits) - 1;
  self->hash_shift = 64 - slot_bits;
  self->records = g_realloc_n (self->records, get_capacity (self), self->record_size);
  g_free (self->slots);
  self->slots = g_new0 (guint32, (gsize) 1 << slot_bits);

  for (guint i = 0; i < self->n_records; i++)
    *tl_record_table_probe (self, *(TlRecordKey *) tl_record_table_get (self, i)) = i + 1;
}

void
tl_record_table_init (TlRecordTable *self, gsize record_size)
{
  *self = (TlRecordTable){ .record_size = record_size };
  resize (self, INITIAL_SLOT_BITS);
}

void
tl_record_table_clear (TlRecordTable *self)
{
  g_clear_pointer (&self->records, g_free);
  g_clear_pointer (&self->slots, g_free);
}

void
tl_record_table_reset (TlRecordTable *self)
{
  gboolean is_oversized =
      self->slot_mask >> INITIAL_SLOT_BITS != 0 && self->n_records < get_capacity (self) / OVERSIZE;

  self->n_records = 0;
  if (is_oversized)
    resize (self, INITIAL_SLOT_BITS);
  else
    memset (self->slots, 0, sizeof *self->slots * (self->slot_mask + 1));
}

guint
tl_record_table_append (TlRecordTable *self, TlRecordKey key)
{
  if (self->n_records == get_capacity (self))
    resize (self, g_bit_storage (self->slot_mask) + 1);

  TlRecordKey *record = tl_record_table_get (self, self->n_records);

  memset (record, 0, self->record_size);
  *record = key;
  *tl_record_table_probe (self, key) = self->n_records + 1;
  return self->n_records++;
}

GArray *
tl_record_table_to_array (const TlRecordTable *self)
{
  return g_array_append_vals (g_array_new (FALSE, FALSE, self->record_size), self->records,
                              self->n_records);
}

static void
write_records (const TlRecordTable *self, GByteArray *out)
{
  tl_bytes_put_blob (out, self->records, self->n_records * self->record_size);
}

static void
read_records (TlRecordTable *self, TlByteReader *reader)
{
  gsize size;
  const guint8 *saved = tl_bytes_take_blob (reader, &size);

  for (gsize i = 0; i < size / self->record_size && !reader->failed; i++)
    {
      TlRecordKey key;

      memcpy (&key, saved + i * self->record_size, sizeof key);
      reader->failed = tl_record_table_obtain (self, key) != i;
      if (!reader->failed)
        memcpy (tl_record_table_get (self, i), saved + i * self->record_size, self->record_size);
    }
}

void
tl_record_table_init_kept (TlRecordTable *self, gsize record_size, TlKeeper *keeper)
{
  tl_record_table_init (self, record_size);
  tl_keeper_add (keeper, self, (TlWriteFunc) write_records, (TlReadFunc) read_records,
                 (GDestroyNotify) tl_record_table_clear);
}
