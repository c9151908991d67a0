#include "state/analyses/spans/spans.h"

#include "state/analyses/census/census.h"
#include "state/analyses/spans/store.h"
#include "state/analyses/timelines/names.h"
#include "state/model/scan.h"

/* How often a query looks whether another has finished reading for it. */
#define POLL_MICROSECONDS 2000

const TlSpanSource *const tl_span_sources[] = {
#define TL_SPAN_SOURCE(name) &tl_##name##_spans,
#include "state/analyses/spans/source-list.h"
#undef TL_SPAN_SOURCE
};

typedef struct
{
  TlAnalysis analysis;
  GPtrArray *eager;   /* The stores that the loader fills. */
  GHashTable *stores; /* All of them, by their source. */
} Spans;

static void
free_store (gpointer data)
{
  TlSpanStore *self = data;

  g_clear_pointer (&self->replay, tl_replay_free);
  tl_keeper_free (self->keeper);
  g_clear_pointer (&self->data, self->source->data_free);
  if (self->entry != NULL)
    tl_block_file_free (self->blocks);
  g_clear_pointer (&self->entry, tl_cache_entry_free);
  g_byte_array_unref (self->last_bytes);
  g_mutex_clear (&self->mutex);
  g_free (self);
}

static TlSpanStore *
obtain_store (Spans *spans, const TlSpanSource *source)
{
  static GMutex mutex;
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&mutex);
  TlSpanStore *self = g_hash_table_lookup (spans->stores, source);

  if (self != NULL)
    return self;

  self = g_new (TlSpanStore, 1);
  *self = (TlSpanStore){ source, spans->analysis.model, tl_model_get_blocks (spans->analysis.model),
                         tl_keeper_new (), .last_bytes = g_byte_array_new () };
  self->data = source->data_new ? source->data_new (self->keeper) : NULL;
  self->strings = tl_keeper_add_strings (self->keeper);
  self->pages = tl_keeper_add_array (self->keeper, sizeof (TlSpanPage));
  tl_record_table_init_kept (&self->tracks, sizeof (TlSpanTrack), self->keeper);
  tl_record_table_init_kept (&self->labels, sizeof (TlSpanLabel), self->keeper);
  g_mutex_init (&self->mutex);
  g_hash_table_insert (spans->stores, (gpointer) source, self);
  return self;
}

/* In the loading pass */

static void
init (gpointer data, TlKeeper *keeper)
{
  Spans *self = data;

  self->eager = g_ptr_array_new ();
  self->stores = g_hash_table_new_full (NULL, NULL, NULL, free_store);
  for (guint i = 0; i < TL_N_SPAN_SOURCES; i++)
    if (tl_span_sources[i]->is_eager)
      {
        TlSpanStore *store = obtain_store (self, tl_span_sources[i]);

        g_ptr_array_add (self->eager, store);
        tl_keeper_add (keeper, store->keeper, (TlWriteFunc) tl_keeper_write,
                       (TlReadFunc) tl_keeper_read, NULL);
      }
}

static void
clear (gpointer self)
{
  g_ptr_array_unref (((Spans *) self)->eager);
  g_hash_table_unref (((Spans *) self)->stores);
}

static void
subscribe (gpointer self, TlTracesetContext *context, TlKernelState *state)
{
  for (guint i = 0; i < ((Spans *) self)->eager->len; i++)
    tl_span_store_subscribe (((Spans *) self)->eager->pdata[i], context, state);
}

static void
end_segment (gpointer self, TlTime end)
{
  for (guint i = 0; i < ((Spans *) self)->eager->len; i++)
    tl_span_store_end_page (((Spans *) self)->eager->pdata[i]);
}

const TlAnalysisType tl_spans_analysis = { sizeof (Spans), init, clear, subscribe, end_segment };

/* On demand */

static gboolean
end_page (gpointer store)
{
  tl_span_store_end_page (store);
  return TRUE;
}

static void
start_reading (TlSpanStore *self)
{
  g_autofree char *key = g_strconcat ("spans ", self->source->id, NULL);

  self->entry = self->source->is_temporary
                    ? tl_cache_entry_new (tl_model_get_traceset (self->model), FALSE)
                    : tl_model_new_cache_entry (self->model, key);
  self->blocks = self->source->prepare ? NULL : tl_cache_entry_restore (self->entry, self->keeper);
  if (self->blocks != NULL)
    return;

  self->blocks = tl_cache_entry_create (self->entry);
  self->replay = tl_replay_new (self->model);
  tl_span_store_subscribe (self, self->replay->context, self->replay->state);
}

/* A hook's work depends on all the spans before it, so this is one scan rather than slices. */
static gboolean
catch_up (TlSpanStore *self, GCancellable *cancellable, GError **error)
{
  gboolean is_loaded = tl_model_is_loaded (self->model);
  TlRange range = { TL_TIME_MIN, tl_time_shift (tl_model_get_range (self->model).end, 1) };
  TlScan scan = { is_loaded ? TL_RANGE_ALL : range, cancellable, .on_step = end_page,
                  .data = self };

  if (self->entry == NULL && tl_spans_exist (self->model, self->source))
    {
      if (self->source->prepare != NULL &&
          !self->source->prepare (self->source, self->model, self->data, cancellable, error))
        return FALSE;
      start_reading (self);
    }
  if (self->replay == NULL)
    return TRUE;
  if (!tl_scan_run (&scan, self->replay, error))
    return FALSE;

  if (is_loaded)
    {
      tl_span_store_finish (self, tl_model_get_range (self->model).end);
      g_clear_pointer (&self->replay, tl_replay_free);
      tl_span_store_end_page (self);
      if (self->source->prepare == NULL)
        tl_cache_entry_commit (self->entry, self->blocks, self->keeper);
    }
  return TRUE;
}

TlSpanStore *
tl_span_store_lock (TlModel *model, const TlSpanSource *source, GCancellable *cancellable,
                    GError **error)
{
  TlSpanStore *self = obtain_store (tl_model_get_analysis (model, &tl_spans_analysis), source);

  for (; !g_mutex_trylock (&self->mutex); g_usleep (POLL_MICROSECONDS))
    if (g_cancellable_set_error_if_cancelled (cancellable, error))
      return NULL;

  if (!source->is_eager && !catch_up (self, cancellable, error))
    {
      g_mutex_unlock (&self->mutex);
      return NULL;
    }

  self->model_lock = tl_model_lock (model);
  return self;
}

void
tl_span_store_unlock (TlSpanStore *self)
{
  tl_model_unlock (self->model_lock);
  g_mutex_unlock (&self->mutex);
}

/* Queries */

char *
tl_span_dup_key (const TlSpan *self)
{
  if (self->key_type == TL_SPAN_KEY_UNSIGNED)
    return g_strdup_printf ("%" G_GUINT64_FORMAT, self->key);
  if (self->key_type == TL_SPAN_KEY_SIGNED)
    return g_strdup_printf ("%" G_GINT64_FORMAT, (gint64) self->key);
  return g_strdup (self->key_text);
}

guint
tl_span_source_get_index (const TlSpanSource *self)
{
  guint index = 0;

  while (index < TL_N_SPAN_SOURCES && tl_span_sources[index] != self)
    index++;
  return index;
}

char *
tl_span_track_dup_name (const TlSpanTrack *self, const TlSpanSource *source,
                        const TlCatalog *catalog)
{
  if (source->name_track != NULL)
    return source->name_track (catalog, self);
  if (self->thread != TL_THREAD_NONE)
    return tl_catalog_dup_thread_name (catalog, self->thread);

  const char *name = self->label != 0 ? tl_string_table_get (catalog->strings, self->label) : "TID";
  g_autofree char *tid = self->number != TL_ID_NONE
                             ? g_strdup_printf ("%s %" G_GINT64_FORMAT, name, self->number)
                             : g_strdup ("(unknown)");

  return tl_catalog_dup_name_on_host (catalog, tid, self->host);
}

gboolean
tl_spans_exist (TlModel *model, const TlSpanSource *source)
{
  if (!source->is_eager)
    return tl_census_has_essential_events (model, source->rules);

  g_autoptr (TlModelLock) lock = tl_model_lock (model);
  TlSpanStore *store = obtain_store (tl_model_get_analysis (model, &tl_spans_analysis), source);

  return store->pages->len > 0 || store->last_bytes->len > 0;
}
