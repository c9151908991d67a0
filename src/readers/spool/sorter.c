#include "readers/spool/sorter.h"

#include "readers/spool/record.h"

/* An entry is a rank and a record. */
#define RANK_SIZE sizeof (gint64)

typedef struct
{
  TlTime time;
  gint64 rank;
  gsize position; /* Among the entries of a run, or the run among the runs. */
} Key;

/* Sorted entries in the store, and how far the merge has come in them. */
typedef struct
{
  GArray *extents;
  guint n_loaded;
  GByteArray *block;
  gsize offset;
  Key key; /* Of the entry at @offset. */
} Run;

struct _TlSpoolSorter
{
  TlSpoolStore *store;
  TlEventClass *klass;
  TlValueList values;
  gsize run_size;
  GByteArray *entries;
  GArray *keys;
  GPtrArray *runs;
};

static void
run_free (gpointer data)
{
  Run *run = data;

  g_array_unref (run->extents);
  g_byte_array_unref (run->block);
  g_free (run);
}

TlSpoolSorter *
tl_spool_sorter_new (const TlSpoolField *fields, guint n_fields, gsize run_size)
{
  TlSpoolSorter *self = g_new0 (TlSpoolSorter, 1);

  self->store = tl_spool_store_new ();
  self->klass = tl_spool_record_new_class ("item", fields, n_fields);
  self->run_size = run_size;
  self->entries = g_byte_array_new ();
  self->keys = g_array_new (FALSE, FALSE, sizeof (Key));
  self->runs = g_ptr_array_new_with_free_func (run_free);
  return self;
}

void
tl_spool_sorter_free (TlSpoolSorter *self)
{
  g_ptr_array_unref (self->runs);
  g_array_unref (self->keys);
  g_byte_array_unref (self->entries);
  tl_value_list_clear (&self->values);
  g_free ((gpointer) self->klass->layout);
  tl_event_class_free (self->klass);
  tl_spool_store_free (self->store);
  g_free (self);
}

static int
compare_keys (gconstpointer first, gconstpointer second)
{
  const Key *a = first, *b = second;

  if (a->time != b->time)
    return a->time < b->time ? -1 : 1;
  if (a->rank != b->rank)
    return a->rank < b->rank ? -1 : 1;
  return (a->position > b->position) - (a->position < b->position);
}

static gsize
get_entry_size (const guint8 *entry)
{
  return RANK_SIZE + tl_spool_record_get_header (entry + RANK_SIZE).size;
}

static void
end_run (TlSpoolSorter *self)
{
  Run *run = g_new0 (Run, 1);

  run->extents = g_array_new (FALSE, FALSE, sizeof (TlSpoolExtent));
  run->block = g_byte_array_new ();
  run->key.position = self->runs->len;
  g_ptr_array_add (self->runs, run);

  g_array_sort (self->keys, compare_keys);
  for (guint i = 0; i < self->keys->len; i++)
    {
      const guint8 *entry = self->entries->data + g_array_index (self->keys, Key, i).position;

      g_byte_array_append (run->block, entry, get_entry_size (entry));
      if (run->block->len >= TL_BATCH_BYTES || i + 1 == self->keys->len)
        {
          TlSpoolExtent extent =
              tl_spool_store_append (self->store, run->block->data, run->block->len);

          g_array_append_val (run->extents, extent);
          g_byte_array_set_size (run->block, 0);
        }
    }

  g_array_set_size (self->keys, 0);
  g_byte_array_set_size (self->entries, 0);
}

void
tl_spool_sorter_add (TlSpoolSorter *self, TlTime time, gint64 rank, const TlValueList *values)
{
  Key key = { time, rank, self->entries->len };

  g_array_append_val (self->keys, key);
  g_byte_array_append (self->entries, (const guint8 *) &rank, RANK_SIZE);
  tl_spool_record_encode (self->entries, (TlSpoolHeader){ time, self->klass }, values);
  if (self->entries->len >= self->run_size)
    end_run (self);
}

static gboolean
run_is_over (const Run *run)
{
  return run->offset == run->block->len && run->n_loaded == run->extents->len;
}

/* Makes @run, which is not over, ready to give its next entry. */
static gboolean
prepare_entry (TlSpoolSorter *self, Run *run, GError **error)
{
  if (run->offset == run->block->len)
    {
      const TlSpoolExtent *extent = &g_array_index (run->extents, TlSpoolExtent, run->n_loaded++);

      g_byte_array_set_size (run->block, extent->size);
      run->offset = 0;
      if (!tl_spool_store_load (self->store, extent, run->block->data, error))
        return FALSE;
    }

  memcpy (&run->key.rank, run->block->data + run->offset, RANK_SIZE);
  run->key.time = tl_spool_record_get_header (run->block->data + run->offset + RANK_SIZE).time;
  return TRUE;
}

static int
compare_runs (gconstpointer a, gconstpointer b)
{
  return compare_keys (&(*(Run *const *) a)->key, &(*(Run *const *) b)->key);
}

/* Moves the first run to its place among the others, which are sorted. In input that is nearly in
 * order, it mostly stays first. */
static void
sink_first_run (GPtrArray *runs)
{
  for (guint i = 1; i < runs->len && compare_runs (&runs->pdata[i - 1], &runs->pdata[i]) > 0; i++)
    {
      gpointer run = runs->pdata[i];

      runs->pdata[i] = runs->pdata[i - 1];
      runs->pdata[i - 1] = run;
    }
}

gboolean
tl_spool_sorter_drain (TlSpoolSorter *self, TlSpoolItemFunc func, gpointer data,
                       GCancellable *cancellable, GError **error)
{
  if (self->keys->len > 0)
    end_run (self);

  g_autoptr (GPtrArray) runs = g_ptr_array_new ();

  for (guint i = 0; i < self->runs->len; i++)
    {
      Run *run = self->runs->pdata[i];

      run->n_loaded = 0;
      run->offset = run->block->len;
      if (!prepare_entry (self, run, error))
        return FALSE;
      g_ptr_array_add (runs, run);
    }
  g_ptr_array_sort (runs, compare_runs);

  while (runs->len > 0)
    {
      Run *run = runs->pdata[0];
      const guint8 *entry = run->block->data + run->offset;
      TlEvent item = { .klass = self->klass,
                       .payload = entry + RANK_SIZE + sizeof (TlSpoolHeader) };

      if (g_cancellable_set_error_if_cancelled (cancellable, error))
        return FALSE;

      tl_value_list_reset (&self->values);
      self->klass->decode (&item, &self->values);
      func (run->key.time, self->values.items, data);
      run->offset += get_entry_size (entry);

      if (run_is_over (run))
        g_ptr_array_remove_index (runs, 0);
      else if (prepare_entry (self, run, error))
        sink_first_run (runs);
      else
        return FALSE;
    }
  return TRUE;
}
