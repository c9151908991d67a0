/* A hash table for hot paths: records of one size in a flat array, found by a key of two words.
 * Records are numbered in the order of their creation, and are never removed one by one. */
#pragma once

#include "core/base/hints.h"
#include "state/store/cache/keeper.h"

/* The first member of every record. */
typedef struct
{
  guint64 high;
  guint64 low;
} TlRecordKey;

/* Use the result's highest bits, which are mixed best. Both 32-bit halves of each constant are good
 * multipliers, so both halves of a key's word are mixed. */
static inline guint64
tl_record_key_hash (TlRecordKey key)
{
  return key.high * G_GUINT64_CONSTANT (0xc2b2ae3d9e3779b1) +
         key.low * G_GUINT64_CONSTANT (0x9e3779b96a09e667);
}

static inline gboolean
tl_record_key_equal (TlRecordKey a, TlRecordKey b)
{
  return a.high == b.high && a.low == b.low;
}

typedef struct
{
  guint8 *records;
  gsize record_size;
  guint n_records;

  /*< private >*/
  guint32 *slots; /* A record's number plus 1, or 0. */
  guint slot_mask;
  guint hash_shift;
} TlRecordTable;

void tl_record_table_init (TlRecordTable *self, gsize record_size);
void tl_record_table_clear (TlRecordTable *self);
/* For records that hold no pointers: @keeper caches the table, and clears it. */
void tl_record_table_init_kept (TlRecordTable *self, gsize record_size, TlKeeper *keeper);

/* Forgets the records, and keeps room for about as many. */
void tl_record_table_reset (TlRecordTable *self);

/* Returns: (transfer full): a copy of the records. */
GArray *tl_record_table_to_array (const TlRecordTable *self);

/* The slow path of tl_record_table_obtain(). */
guint tl_record_table_append (TlRecordTable *self, TlRecordKey key);

/* The result moves when a record is created. */
static inline gpointer
tl_record_table_get (const TlRecordTable *self, guint index)
{
  return self->records + index * self->record_size;
}

static inline gsize
tl_record_table_hash (const TlRecordTable *self, TlRecordKey key)
{
  return tl_record_key_hash (key) >> self->hash_shift;
}

/* The slot that holds @key, or the empty one where it belongs. It has the record's number plus 1,
 * or 0. */
static inline guint32 *
tl_record_table_probe (const TlRecordTable *self, TlRecordKey key)
{
  for (guint slot = tl_record_table_hash (self, key);; slot = (slot + 1) & self->slot_mask)
    {
      if (self->slots[slot] == 0)
        return &self->slots[slot];

      const TlRecordKey *held = tl_record_table_get (self, self->slots[slot] - 1);

      if (tl_record_key_equal (*held, key))
        return &self->slots[slot];
    }
}

/* A fast look-up without a loop. Returns: NULL if the record is absent, but sometimes also if it
 * exists. */
static inline gpointer
tl_record_table_glance (const TlRecordTable *self, TlRecordKey key)
{
  guint32 slot = self->slots[tl_record_table_hash (self, key)];
  if (TL_UNLIKELY (slot == 0))
    return NULL;

  TlRecordKey *held = tl_record_table_get (self, slot - 1);

  return TL_LIKELY (tl_record_key_equal (*held, key)) ? held : NULL;
}

/* Prefetches, for a table larger than the processor's cache: the slot of the key that is needed
 * @later, and the first record for the key needed @sooner, whose slot an earlier call
 * prefetched. */
static inline void
tl_record_table_prefetch (const TlRecordTable *self, TlRecordKey sooner, TlRecordKey later)
{
  guint32 slot = self->slots[tl_record_table_hash (self, sooner)];
  const guint8 *record = tl_record_table_get (self, slot - (slot != 0));

  tl_prefetch (&self->slots[tl_record_table_hash (self, later)]);
  tl_prefetch_bytes (record, self->record_size);
}

/* Returns: the number of the record with @key. A new one is all zeros after its key. */
static inline guint
tl_record_table_obtain (TlRecordTable *self, TlRecordKey key)
{
  guint32 held = *tl_record_table_probe (self, key);

  return TL_LIKELY (held != 0) ? held - 1 : tl_record_table_append (self, key);
}

/* Returns: the record with @key, created if need be. */
static inline gpointer
tl_record_table_lookup (TlRecordTable *self, TlRecordKey key)
{
  guint index = tl_record_table_obtain (self, key);

  return tl_record_table_get (self, index);
}

/* Returns: (nullable) */
static inline gpointer
tl_record_table_find (const TlRecordTable *self, TlRecordKey key)
{
  guint32 held = *tl_record_table_probe (self, key);

  return held != 0 ? tl_record_table_get (self, held - 1) : NULL;
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TlRecordTable, tl_record_table_clear)
