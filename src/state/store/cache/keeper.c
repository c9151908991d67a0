#include "state/store/cache/keeper.h"

typedef struct
{
  gpointer thing;
  TlWriteFunc write;
  TlReadFunc read;
  GDestroyNotify destroy;
  gsize size; /* Of a plain value, or 0. */
} Item;

struct _TlKeeper
{
  GArray *items;
};

TlKeeper *
tl_keeper_new (void)
{
  return g_memdup2 (&(TlKeeper){ g_array_new (FALSE, FALSE, sizeof (Item)) }, sizeof (TlKeeper));
}

void
tl_keeper_free (TlKeeper *self)
{
  for (guint i = self->items->len; i-- > 0;)
    {
      const Item *item = &g_array_index (self->items, Item, i);

      if (item->destroy != NULL)
        item->destroy (item->thing);
    }
  g_array_unref (self->items);
  g_free (self);
}

gpointer
tl_keeper_add (TlKeeper *self, gpointer thing, TlWriteFunc write, TlReadFunc read,
               GDestroyNotify destroy)
{
  g_array_append_vals (self->items, &(Item){ thing, write, read, destroy }, 1);
  return thing;
}

TlStringTable *
tl_keeper_add_strings (TlKeeper *self)
{
  return tl_keeper_add (self, tl_string_table_new (), (TlWriteFunc) tl_string_table_write,
                        (TlReadFunc) tl_string_table_read, (GDestroyNotify) tl_string_table_free);
}

static void
write_array (gpointer array, GByteArray *out)
{
  tl_bytes_put_array (out, array);
}

static void
read_array (gpointer array, TlByteReader *reader)
{
  tl_bytes_take_array (reader, array);
}

GArray *
tl_keeper_add_array (TlKeeper *self, guint element_size)
{
  return tl_keeper_add (self, g_array_new (FALSE, TRUE, element_size), write_array, read_array,
                        (GDestroyNotify) g_array_unref);
}

void
tl_keeper_add_value (TlKeeper *self, gpointer value, gsize size)
{
  g_array_append_vals (self->items, &(Item){ value, .size = size }, 1);
}

void
tl_keeper_write (TlKeeper *self, GByteArray *out)
{
  for (guint i = 0; i < self->items->len; i++)
    {
      const Item *item = &g_array_index (self->items, Item, i);

      if (item->size > 0)
        tl_bytes_put_blob (out, item->thing, item->size);
      else if (item->write != NULL)
        item->write (item->thing, out);
    }
}

void
tl_keeper_read (TlKeeper *self, TlByteReader *reader)
{
  for (guint i = 0; i < self->items->len && !reader->failed; i++)
    {
      const Item *item = &g_array_index (self->items, Item, i);

      if (item->size > 0)
        tl_bytes_take_into (reader, item->thing, item->size);
      else if (item->read != NULL)
        item->read (item->thing, reader);
    }
}
