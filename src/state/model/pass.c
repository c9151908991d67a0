#include "state/model/pass.h"

#include "core/threads/workers.h"
#include "state/model/model-private.h"

/* Some tens of milliseconds' worth, which pays for restoring a checkpoint. */
#define SEGMENTS_PER_SLICE 8

typedef struct
{
  TlRange range;
  TlLongBlock records;
} StoredSlice;

typedef struct
{
  const TlPass *pass;
  GCancellable *cancellable;
  GByteArray *unmerged; /* Of a slice that is read alone. */

  TlBlockFile *blocks; /* NULL if the cache is neither read nor written. */
  GArray *stored;      /* StoredSlice, for the whole traceset. */
  gboolean is_storing;
} Run;

typedef struct
{
  TlJob job; /* Its one step reads the slice. */
  const Run *run;
  TlRange range;
  GBytes *records; /* NULL until then. */
} Slice;

/* The index of the slice that has @time. */
static guint
find_slice (TlModel *model, TlTime time)
{
  return tl_checkpoints_count_until (model->checkpoints, time, G_MAXUINT64) / SEGMENTS_PER_SLICE;
}

/* The end of the slice that has @time; TL_TIME_MAX for the last. */
static TlTime
find_slice_end (TlModel *model, TlTime time)
{
  guint n_until_end = (find_slice (model, time) + 1) * SEGMENTS_PER_SLICE;

  return n_until_end < tl_checkpoints_get_length (model->checkpoints)
             ? tl_checkpoints_get (model->checkpoints, n_until_end - 1).time
             : TL_TIME_MAX;
}

TlTime
tl_pass_find_round_end (TlModel *model, TlTime time)
{
  for (guint i = tl_workers_count () + 1; i > 0; i--)
    time = find_slice_end (model, time);
  return time;
}

static gboolean
have_same_events (TlModel *model, TlRange first, TlRange second)
{
  TlRange events = tl_model_get_range (model);

  return MAX (first.begin, events.begin) == MAX (second.begin, events.begin) &&
         MIN (first.end, events.end + 1) == MIN (second.end, events.end + 1);
}

/* Returns: (nullable): the records of @range, if it is a whole slice that the cache has. */
static GBytes *
fetch_records (const Run *self, TlRange range)
{
  guint index = find_slice (self->pass->model, range.begin);

  if (self->is_storing || index >= self->stored->len)
    return NULL;

  StoredSlice stored = g_array_index (self->stored, StoredSlice, index);

  return have_same_events (self->pass->model, stored.range, range)
             ? tl_long_block_fetch (self->blocks, stored.records)
             : NULL;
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

static gboolean
is_unread (TlJob *job)
{
  return ((Slice *) job)->records == NULL;
}

static void
read_slice (TlJob *job)
{
  Slice *slice = (Slice *) job;
  const Run *self = slice->run;

  g_mutex_unlock (&job->mutex);

  GBytes *records = fetch_records (self, slice->range);

  if (records == NULL)
    {
      GByteArray *out = g_byte_array_new ();

      self->pass->read_slice (&(TlScan){ slice->range, self->cancellable, .is_slice = TRUE }, out,
                              self->pass->data);
      records = g_byte_array_free_to_bytes (out);
    }

  g_mutex_lock (&job->mutex);
  slice->records = records;
}

/* Reads @slice here if no worker has begun to, or else waits for it if @waits.
 * Returns: whether it has been read. */
static gboolean
help_with (Slice *slice, gboolean waits)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&slice->job.mutex);

  while (slice->records == NULL && (waits || !tl_job_is_stepping (&slice->job)))
    tl_job_advance (&slice->job);
  return slice->records != NULL;
}

static void
clear_slice (Slice *slice)
{
  tl_job_clear (&slice->job);
  g_clear_pointer (&slice->records, g_bytes_unref);
}

/* Only a few slices are begun ahead of the merge, since their records stay in memory. */
static void
read_together (Run *self, Slice *slices, guint n_slices)
{
  guint n_ahead = tl_workers_count () + 1, n_begun = 0, i = 0;

  for (; i < n_slices; i++)
    {
      for (; n_begun < n_slices && n_begun <= i + n_ahead; n_begun++)
        {
          tl_job_init (&slices[n_begun].job, is_unread, read_slice);
          g_mutex_lock (&slices[n_begun].job.mutex);
          tl_job_schedule (&slices[n_begun].job);
          g_mutex_unlock (&slices[n_begun].job.mutex);
        }

      /* While a worker has this slice, read a later one. */
      for (guint later = i + 1; !help_with (&slices[i], later == n_begun); later++)
        help_with (&slices[later], FALSE);
      if (g_cancellable_is_cancelled (self->cancellable))
        break;

      merge (self, tl_byte_reader_for (slices[i].records));
      if (self->is_storing)
        store_records (self, &slices[i]);
      tl_scan_set_progress (self->cancellable, (i + 1.0) / n_slices);
      clear_slice (&slices[i]);
    }

  while (i < n_begun)
    clear_slice (&slices[i++]);
}

gboolean
tl_pass_run (const TlPass *pass, GCancellable *cancellable, GError **error)
{
  g_autoptr (GArray) slices = g_array_new (FALSE, FALSE, sizeof (Slice));
  g_autoptr (TlCacheEntry) entry = NULL;
  g_autoptr (TlKeeper) keeper = tl_keeper_new ();
  Run self = { pass, cancellable, .stored = tl_keeper_add_array (keeper, sizeof (StoredSlice)) };
  gboolean is_loaded = tl_model_is_loaded (pass->model);

  for (TlRange rest = pass->range; !tl_range_is_empty (rest);)
    {
      Slice slice = { .run = &self,
                      { rest.begin, MIN (rest.end, find_slice_end (pass->model, rest.begin)) } };

      g_array_append_val (slices, slice);
      rest.begin = slice.range.end;
    }

  /* While the model loads, the last slice can reach far past the checkpoints. */
  gboolean is_last_alone = slices->len == 1 || (slices->len > 1 && !is_loaded);

  if (pass->cache_key != NULL && slices->len > 1 && is_loaded)
    {
      entry = tl_model_new_cache_entry (pass->model, pass->cache_key);
      self.blocks = tl_cache_entry_restore (entry, keeper);
      self.is_storing =
          self.blocks == NULL && have_same_events (pass->model, pass->range, TL_RANGE_ALL);
    }
  if (self.is_storing)
    self.blocks = tl_cache_entry_create (entry);

  read_together (&self, (Slice *) slices->data, slices->len - is_last_alone);
  if (is_last_alone && !g_cancellable_is_cancelled (cancellable))
    read_alone (&self, g_array_index (slices, Slice, slices->len - 1).range);

  gboolean is_done = !g_cancellable_set_error_if_cancelled (cancellable, error);

  if (is_done && self.is_storing)
    tl_cache_entry_commit (entry, self.blocks, keeper);
  g_clear_pointer (&self.blocks, tl_block_file_free);
  return is_done;
}
