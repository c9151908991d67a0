/* A hash table from two numbers to a third, fast enough to consult for each event. */
#pragma once

#include <glib.h>

#define TL_PAIR_MAP_MISSING G_MAXUINT32

typedef struct
{
  guint64 wide;
  guint32 narrow;
  guint32 value; /* One more than the value, so that 0 is an empty slot. */
} TlPairSlot;

typedef struct
{
  TlPairSlot *slots;
  guint n_bits;
  guint length;
} TlPairMap;

void tl_pair_map_init (TlPairMap *self);
void tl_pair_map_clear (TlPairMap *self);

/* The key must not be there yet. */
void tl_pair_map_insert (TlPairMap *self, guint64 wide, guint32 narrow, guint32 value);

static inline TlPairSlot *
tl_pair_map_find_slot (const TlPairMap *self, guint64 wide, guint32 narrow)
{
  const guint64 golden_ratio = G_GUINT64_CONSTANT (0x9e3779b97f4a7c15);
  gsize mask = ((gsize) 1 << self->n_bits) - 1;
  gsize index = (wide * golden_ratio + narrow) * golden_ratio >> (64 - self->n_bits);

  for (;; index = (index + 1) & mask)
    {
      TlPairSlot *slot = &self->slots[index];

      if (slot->value == 0 || (slot->wide == wide && slot->narrow == narrow))
        return slot;
    }
}

/* Returns: the value, or TL_PAIR_MAP_MISSING. */
static inline guint32
tl_pair_map_get (const TlPairMap *self, guint64 wide, guint32 narrow)
{
  return tl_pair_map_find_slot (self, wide, narrow)->value - 1;
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TlPairMap, tl_pair_map_clear)
