#include "state/model/pass.h"

#include "core/threads/cores.h"
#include "state/model/model-private.h"

/* Some tens of milliseconds' worth, which pays for restoring a checkpoint. */
#define SEGMENTS_PER_SLICE 8
/* Each thread has a replay and a slice's records in memory. */
#define MAX_THREADS 8

typedef struct
{
  TlRange range;
  GBytes *records; /* NULL until it has been read. */
} Slice;

typedef struct
{
  TlRange range;
  TlLongBlock records;
} StoredSlice;

typedef struct
{
  const TlPass *pass;
  GCancellable *cancellable;
  GArray *slices;
  GMutex mutex; /* For their records. */
  GCond slice_read;
  GByteArray *unmerged; /* Of a slice that the caller's thread reads. */

  TlCacheEntry *entry;
  TlBlockFile *blocks; /* NULL if the cache is neither read nor written. */
  GArray *stored;      /* StoredSlice */
  gboolean is_storing;
} Run;

/* The end of the slice that has @time; TL_TIME_MAX for the last. */
static TlTime
find_slice_end (TlModel *model, TlTime time)
{
  guint n_before = tl_checkpoints_count_until (model->checkpoints, time, G_MAXUINT64);
  guint n_until_end = (n_before / SEGMENTS_PER_SLICE + 1) * SEGMENTS_PER_SLICE;

  return n_until_end < tl_checkpoints_get_length (model->checkpoints)
             ? tl_checkpoints_get (model->checkpoints, n_until_end - 1).time
             : TL_TIME_MAX;
}

static guint
count_threads (void)
{
  return MIN (tl_count_cores (), MAX_THREADS);
}

TlTime
tl_pass_find_round_end (TlModel *model, TlTime time)
{
  for (guint i = count_threads (); i > 0; i--)
    time = find_slice_end (model, time);
  return time;
}

static void
cut_slices (Run *self)
{
  for (TlRange rest = self->pass->range; !tl_range_is_empty (rest);)
    {
      Slice slice = { { rest.begin,
                        MIN (rest.end, find_slice_end (self->pass->model, rest.begin)) } };

      g_array_append_val (self->slices, slice);
      rest.begin = slice.range.end;
    }
}

/* The cache */

/* Ranges with the same events are then equal. */
static TlRange
clip_to_events (Run *self, TlRange range)
{
  TlRange whole = tl_model_get_range (self->pass->model);

  return tl_range_intersect (range, (TlRange){ whole.begin, whole.end + 1 });
}

static gboolean
have_same_events (Run *self, TlRange first, TlRange second)
{
  first = clip_to_events (self, first);
  second = clip_to_events (self, second);
  return first.begin == second.begin && first.end == second.end;
}

static void
open_cache (Run *self)
{
  g_autoptr (GBytes) trailer = NULL;

  self->entry = tl_cache_entry_new_beside (self->pass->model->cache_entry, self->pass->cache_key);
  if (self->entry == NULL)
    return;

  self->blocks = tl_cache_entry_open (self->entry, &trailer);
  if (self->blocks != NULL)
    {
      TlByteReader reader = tl_byte_reader_for (trailer);

      tl_bytes_take_array (&reader, self->stored);
    }
  else if (have_same_events (self, self->pass->range, TL_RANGE_ALL))
    {
      self->blocks = tl_cache_entry_create (self->entry);
      self->is_storing = tl_cache_entry_is_wanted (self->entry);
    }
}

static GBytes *
fetch_records (Run *self, const Slice *slice)
{
  for (guint i = 0; i < self->stored->len && !self->is_storing; i++)
    {
      const StoredSlice *stored = &g_array_index (self->stored, StoredSlice, i);

      if (have_same_events (self, stored->range, slice->range))
        return tl_long_block_fetch (self->blocks, stored->records);
    }
  return NULL;
}

static void
store_records (Run *self, const Slice *slice)
{
  GByteArray bytes = { (guint8 *) g_bytes_get_data (slice->records, NULL),
                       g_bytes_get_size (slice->records) };
  StoredSlice stored = { slice->range, tl_long_block_store (self->blocks, &bytes) };

  g_array_append_val (self->stored, stored);
}

static void
commit_cache (Run *self)
{
  GByteArray *out = g_byte_array_new ();

  tl_bytes_put_array (out, self->stored);

  g_autoptr (GBytes) trailer = g_byte_array_free_to_bytes (out);

  tl_cache_entry_commit (self->entry, self->blocks, trailer);
}

/* Reading */

static void
merge (Run *self, TlByteReader records)
{
  while (records.next < records.end && !records.failed)
    self->pass->merge_record (&records, self->pass->data);
}

static gboolean
merge_unmerged (gpointer data)
{
  Run *self = data;

  merge (self, tl_byte_reader (self->unmerged->data, self->unmerged->len));
  g_byte_array_set_size (self->unmerged, 0);
  return TRUE;
}

/* For a slice that has the cores to itself. It is merged as it is read, since without checkpoints
 * it can be of any length. */
static void
read_alone (Run *self, TlRange range)
{
  g_autoptr (GByteArray) records = self->unmerged = g_byte_array_new ();
  TlScan scan = { range, self->cancellable, .on_step = merge_unmerged, .data = self };

  self->pass->read_slice (&scan, records, self->pass->data);
  merge_unmerged (self);
}

static void
read_in_thread (gpointer item, gpointer data)
{
  Run *self = data;
  Slice *slice = item;
  GBytes *records = fetch_records (self, slice);

  if (records == NULL)
    {
      GByteArray *out = g_byte_array_new ();

      self->pass->read_slice (&(TlScan){ slice->range, self->cancellable, .is_slice = TRUE }, out,
                              self->pass->data);
      records = g_byte_array_free_to_bytes (out);
    }

  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);

  slice->records = records;
  g_cond_signal (&self->slice_read);
}

static void
wait_for_slice (Run *self, const Slice *slice)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);

  while (slice->records == NULL)
    g_cond_wait (&self->slice_read, &self->mutex);
}

/* The threads are its own, with the caller's priority. The shared workers cannot take slices,
 * since a slice waits for them. */
static void
read_together (Run *self, guint n_slices)
{
  guint n_threads = MIN (count_threads (), n_slices);
  GThreadPool *threads = g_thread_pool_new (read_in_thread, self, (int) n_threads, TRUE, NULL);
  Slice *slices = (Slice *) self->slices->data;

  for (guint i = 0, n_begun = 0; i < n_slices; i++)
    {
      for (; n_begun < n_slices && n_begun <= i + n_threads; n_begun++)
        g_thread_pool_push (threads, &slices[n_begun], NULL);

      wait_for_slice (self, &slices[i]);
      if (g_cancellable_is_cancelled (self->cancellable))
        break;

      merge (self, tl_byte_reader_for (slices[i].records));
      if (self->is_storing)
        store_records (self, &slices[i]);
      g_clear_pointer (&slices[i].records, g_bytes_unref);
      tl_scan_set_progress (self->cancellable, (i + 1.0) / self->slices->len);
    }

  g_thread_pool_free (threads, TRUE, TRUE);
  for (guint i = 0; i < n_slices; i++)
    g_clear_pointer (&slices[i].records, g_bytes_unref);
}

gboolean
tl_pass_run (const TlPass *pass, GCancellable *cancellable, GError **error)
{
  g_autoptr (GArray) slices = g_array_new (FALSE, FALSE, sizeof (Slice));
  g_autoptr (GArray) stored = g_array_new (FALSE, FALSE, sizeof (StoredSlice));
  Run self = { pass, cancellable, slices, .stored = stored };
  gboolean is_loaded = tl_model_is_loaded (pass->model);

  g_mutex_init (&self.mutex);
  g_cond_init (&self.slice_read);
  cut_slices (&self);

  /* While the model loads, the last slice can reach far past the checkpoints. */
  gboolean is_last_alone = slices->len == 1 || (slices->len > 1 && !is_loaded);

  if (pass->cache_key != NULL && slices->len > 1 && is_loaded)
    open_cache (&self);
  if (slices->len > 1)
    read_together (&self, slices->len - is_last_alone);
  if (is_last_alone && !g_cancellable_is_cancelled (cancellable))
    read_alone (&self, g_array_index (slices, Slice, slices->len - 1).range);

  gboolean is_done = !g_cancellable_set_error_if_cancelled (cancellable, error);

  if (is_done && self.is_storing)
    commit_cache (&self);
  g_clear_pointer (&self.blocks, tl_block_file_free);
  g_clear_pointer (&self.entry, tl_cache_entry_free);
  g_cond_clear (&self.slice_read);
  g_mutex_clear (&self.mutex);
  return is_done;
}
