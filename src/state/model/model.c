/* The model's parts, its lock, and its stored form. loader.c fills it from the events. */
#include "state/kernel/survey.h"
#include "state/model/model-private.h"

#define DEFAULT_SEGMENT_LENGTH 50000

G_DEFINE_FINAL_TYPE (TlModel, tl_model, G_TYPE_OBJECT)

static void
free_stores (TlModel *self)
{
  tl_keeper_free (self->keeper);
  g_ptr_array_unref (self->analyses);
  tl_block_file_free (self->blocks);
}

static void
tl_model_finalize (GObject *object)
{
  TlModel *self = TL_MODEL (object);

  free_stores (self);
  tl_cache_entry_free (self->cache_entry);
  g_ptr_array_unref (self->opening_warnings);
  g_object_unref (self->traceset);
  g_mutex_clear (&self->mutex);
  g_mutex_clear (&self->lock.mutex);
  g_cond_clear (&self->lock.changed);
  G_OBJECT_CLASS (tl_model_parent_class)->finalize (object);
}

static void
tl_model_class_init (TlModelClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = tl_model_finalize;
}

static void
tl_model_init (TlModel *self)
{
  g_mutex_init (&self->mutex);
  g_mutex_init (&self->lock.mutex);
  g_cond_init (&self->lock.changed);
  self->segment_length = DEFAULT_SEGMENT_LENGTH;
}

/* Damage is found while reading events, which a later run will not do. */
static void
write_warnings (TlModel *self, GByteArray *out)
{
  g_autoptr (GPtrArray) warnings = tl_traceset_list_warnings (self->traceset);

  tl_bytes_put_uint (out, warnings->len - self->opening_warnings->len);
  for (guint i = 0, opening = 0; i < warnings->len; i++)
    {
      const TlWarning *warning = g_ptr_array_index (warnings, i);

      /* Both lists are sorted. Those of the opening will be given again, if they still hold. */
      if (opening < self->opening_warnings->len &&
          warning == self->opening_warnings->pdata[opening])
        {
          opening++;
          continue;
        }

      g_autofree char *file = g_canonicalize_filename (warning->file, NULL);

      tl_bytes_put_string (out, file);
      tl_bytes_put_int (out, warning->offset);
      tl_bytes_put_string (out, warning->cause);
    }
}

static void
read_warnings (TlModel *self, TlByteReader *reader)
{
  for (guint count = tl_bytes_take_count (reader); count > 0; count--)
    {
      const char *file = tl_bytes_take_string (reader);
      gint64 offset = tl_bytes_take_int (reader);
      const char *cause = tl_bytes_take_string (reader);

      if (!reader->failed)
        tl_traceset_warn (self->traceset, file, offset, "%s", cause);
    }
}

static void
free_analysis (gpointer data)
{
  TlAnalysis *analysis = data;

  if (analysis->type->clear != NULL)
    analysis->type->clear (analysis);
  g_free (analysis);
}

/* Takes @blocks over. */
static void
create_stores (TlModel *self, TlBlockFile *blocks)
{
  TlKeeper *keeper = self->keeper = tl_keeper_new ();

  self->blocks = blocks;
  self->strings = tl_keeper_add_strings (keeper);
  self->history = tl_keeper_add (keeper, tl_history_new (blocks), (TlWriteFunc) tl_history_write,
                                 (TlReadFunc) tl_history_read, (GDestroyNotify) tl_history_free);
  self->checkpoints = tl_checkpoints_new (blocks, keeper);
  self->range = (TlRange){ 0, 0 };
  self->n_events = 0;
  tl_keeper_add_value (keeper, &self->range, sizeof self->range);
  tl_keeper_add_value (keeper, &self->n_events, sizeof self->n_events);

  self->analyses = g_ptr_array_new ();
  for (const TlAnalysis *listed = self->analysis_list; listed->type != NULL; listed++)
    {
      TlAnalysis *analysis = g_malloc0 (listed->type->size);

      *analysis = (TlAnalysis){ listed->type, listed->variant, self };
      g_ptr_array_add (self->analyses, tl_keeper_add (keeper, analysis, NULL, NULL, free_analysis));
      analysis->type->init (analysis, keeper);
    }

  /* These come last, since reading them changes the traceset. */
  tl_keeper_add (keeper, self->traceset, (TlWriteFunc) tl_surveys_write,
                 (TlReadFunc) tl_surveys_read, NULL);
  tl_keeper_add (keeper, self, (TlWriteFunc) write_warnings, (TlReadFunc) read_warnings, NULL);
}

static gboolean
restore (TlModel *self)
{
  g_autoptr (GBytes) trailer = NULL;
  TlBlockFile *blocks = tl_cache_entry_open (self->cache_entry, &trailer);

  if (blocks == NULL)
    return FALSE;

  TlByteReader reader = tl_byte_reader_for (trailer);

  create_stores (self, blocks);
  tl_keeper_read (self->keeper, &reader);
  if (reader.failed)
    free_stores (self);
  return !reader.failed;
}

TlModel *
tl_model_new_with_analyses (TlTraceset *traceset, TlModelFlags flags, const TlAnalysis *analyses)
{
  TlModel *self = g_object_new (TL_TYPE_MODEL, NULL);

  self->traceset = g_object_ref (traceset);
  self->analysis_list = analyses;
  self->cache_entry = tl_cache_entry_new (traceset, !(flags & TL_MODEL_NO_CACHE));
  self->is_from_cache = self->is_loaded = restore (self);
  if (!self->is_from_cache)
    create_stores (self, tl_cache_entry_create (self->cache_entry));
  self->opening_warnings = tl_traceset_list_warnings (traceset);

  return self;
}

void
tl_model_set_segment_length (TlModel *self, guint64 n_events)
{
  self->segment_length = MAX (n_events, 1);
}

gboolean
tl_model_is_loaded (TlModel *self)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);

  return self->is_loaded;
}

gboolean
tl_model_is_from_cache (TlModel *self)
{
  return self->is_from_cache;
}

double
tl_model_get_progress (TlModel *self)
{
  TlRange bounds = tl_traceset_get_bounds (self->traceset);

  if (tl_model_is_loaded (self))
    return 1;
  if (tl_range_is_empty (bounds) || tl_model_get_n_events (self) == 0)
    return 0;

  double fraction = ((double) tl_model_get_range (self).end - bounds.begin) /
                    ((double) bounds.end - bounds.begin);

  return CLAMP (fraction, 0, 1);
}

TlRange
tl_model_get_range (TlModel *self)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);

  return self->range;
}

guint64
tl_model_get_n_events (TlModel *self)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);

  return self->n_events;
}

guint
tl_model_get_n_segments (TlModel *self)
{
  return tl_checkpoints_get_length (self->checkpoints);
}

TlRange
tl_model_get_segment (TlModel *self, guint index)
{
  TlTime begin = index > 0 ? tl_checkpoints_get (self->checkpoints, index - 1).time
                           : tl_model_get_range (self).begin;

  return (TlRange){ begin, tl_checkpoints_get (self->checkpoints, index).time };
}

TlTraceset *
tl_model_get_traceset (TlModel *self)
{
  return self->traceset;
}

TlHistory *
tl_model_get_history (TlModel *self)
{
  return self->history;
}

TlStringTable *
tl_model_get_strings (TlModel *self)
{
  return self->strings;
}

TlBlockFile *
tl_model_get_blocks (TlModel *self)
{
  return self->blocks;
}

TlCacheEntry *
tl_model_new_cache_entry (TlModel *self, const char *key)
{
  return tl_cache_entry_new_beside (self->cache_entry, key);
}

gpointer
tl_model_get_analysis (TlModel *self, gconstpointer key)
{
  for (guint i = 0; i < self->analyses->len; i++)
    if (self->analysis_list[i].type == key || self->analysis_list[i].variant == key)
      return self->analyses->pdata[i];

  g_return_val_if_reached (NULL);
}

TlModelLock *
tl_model_lock (TlModel *self)
{
  TlModelLock *lock = &self->lock;
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock->mutex);

  lock->n_readers++;
  while (lock->writer != NULL && lock->writer != g_thread_self ())
    g_cond_wait (&lock->changed, &lock->mutex);
  return lock;
}

void
tl_model_unlock (TlModelLock *lock)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock->mutex);

  if (--lock->n_readers == 0 && lock->is_wanted)
    g_cond_broadcast (&lock->changed);
}

guint64
tl_model_get_revision (TlModel *self)
{
  return self->lock.n_writes;
}

void
tl_model_begin_writing (TlModel *self)
{
  TlModelLock *lock = &self->lock;
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock->mutex);

  lock->is_wanted = TRUE;
  while (lock->n_readers > 0)
    g_cond_wait (&lock->changed, &lock->mutex);
  lock->is_wanted = FALSE;
  lock->writer = g_thread_self ();
  lock->n_writes++;
}

void
tl_model_end_writing (TlModel *self)
{
  TlModelLock *lock = &self->lock;
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock->mutex);

  lock->writer = NULL;
  if (lock->n_readers > 0)
    g_cond_broadcast (&lock->changed);
}
