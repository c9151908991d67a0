#include "state/calls/pair-map.h"

#define INITIAL_BITS 6

void
tl_pair_map_init (TlPairMap *self)
{
  *self = (TlPairMap){ g_new0 (TlPairSlot, 1 << INITIAL_BITS), INITIAL_BITS, 0 };
}

void
tl_pair_map_clear (TlPairMap *self)
{
  g_clear_pointer (&self->slots, g_free);
}

static void
grow (TlPairMap *self)
{
  g_autofree TlPairSlot *old = self->slots;
  gsize n_old = (gsize) 1 << self->n_bits++;

  self->slots = g_new0 (TlPairSlot, 2 * n_old);
  for (gsize i = 0; i < n_old; i++)
    if (old[i].value != 0)
      *tl_pair_map_find_slot (self, old[i].wide, old[i].narrow) = old[i];
}

void
tl_pair_map_insert (TlPairMap *self, guint64 wide, guint32 narrow, guint32 value)
{
  if (++self->length > (gsize) 1 << (self->n_bits - 1))
    grow (self);

  *tl_pair_map_find_slot (self, wide, narrow) = (TlPairSlot){ wide, narrow, value + 1 };
}
