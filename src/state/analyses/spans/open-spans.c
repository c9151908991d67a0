#include "state/analyses/spans/open-spans.h"

#include "state/analyses/spans/store.h"
#include "state/analyses/spans/user-spans.h"

typedef struct
{
  TlRange range;
  const char *label, *kind, *key;
} Item;

typedef struct
{
  TlRecordKey key; /* A host and a TID. */
  GArray *items;   /* By their begins. */
  guint n_begun;
  GPtrArray *open; /* Those of the begun items that had not ended when it was last asked. */
} Thread;

struct _TlOpenSpans
{
  TlModel *model;
  const TlSpanSource *source;
  TlRange window; /* It begins at the latest time that was asked for. */
  TlRecordTable threads;
  GStringChunk *keys;
  GPtrArray *texts;
};

TlOpenSpans *
tl_open_spans_new (TlModel *model, GCancellable *cancellable)
{
  TlOpenSpans *self = g_new (TlOpenSpans, 1);

  *self = (TlOpenSpans){ model, tl_user_spans_get (model, NULL), .keys = g_string_chunk_new (4096),
                         .texts = g_ptr_array_new () };
  tl_record_table_init (&self->threads, sizeof (Thread));

  TlSpanStore *store = tl_span_store_lock (model, self->source, cancellable, NULL);

  g_clear_pointer (&store, tl_span_store_unlock);
  return self;
}

static void
empty_window (TlOpenSpans *self)
{
  for (guint i = 0; i < self->threads.n_records; i++)
    {
      Thread *thread = tl_record_table_get (&self->threads, i);

      g_array_unref (thread->items);
      g_ptr_array_unref (thread->open);
    }
  tl_record_table_reset (&self->threads);
  g_string_chunk_clear (self->keys);
}

void
tl_open_spans_free (TlOpenSpans *self)
{
  empty_window (self);
  tl_record_table_clear (&self->threads);
  g_string_chunk_free (self->keys);
  g_ptr_array_unref (self->texts);
  g_free (self);
}

static void
add_to_thread (TlOpenSpans *self, guint host, gint64 tid, const Item *item)
{
  Thread *thread = tl_record_table_lookup (&self->threads, (TlRecordKey){ host, tid });

  if (thread->items == NULL)
    {
      thread->items = g_array_new (FALSE, FALSE, sizeof (Item));
      thread->open = g_ptr_array_new ();
    }
  g_array_append_vals (thread->items, item, 1);
}

static void
add_span (const TlSpan *span, const TlSpanTrack *track, gpointer data)
{
  TlOpenSpans *self = data;

  if (!tl_span_is_whole (span))
    return;

  g_autofree char *key = tl_span_dup_key (span);
  Item item = { span->range, tl_string_table_get (tl_model_get_strings (self->model), span->label),
                self->source->kinds[span->kind].name,
                key ? g_string_chunk_insert (self->keys, key) : NULL };

  add_to_thread (self, track->host, track->number, &item);
  if (span->end_tid != track->number)
    add_to_thread (self, track->host, span->end_tid, &item);
}

static int
compare_begins (gconstpointer a, gconstpointer b)
{
  TlTime first = ((const Item *) a)->range.begin, second = ((const Item *) b)->range.begin;

  return (first > second) - (first < second);
}

static TlTime
find_next_segment (TlModel *model, TlTime time)
{
  guint n_segments = tl_model_get_n_segments (model), low = 0;

  for (guint high = n_segments; low < high;)
    {
      guint middle = low + (high - low) / 2;

      if (tl_model_get_segment (model, middle).begin > time)
        high = middle;
      else
        low = middle + 1;
    }
  return low < n_segments ? tl_model_get_segment (model, low).begin : TL_TIME_MAX;
}

static void
move_window (TlOpenSpans *self, TlTime time)
{
  empty_window (self);
  self->window = (TlRange){ time, find_next_segment (self->model, time) };
  tl_spans_foreach (self->model, self->source, TL_SPANS_OVERLAPPING, self->window, add_span, self,
                    NULL, NULL);
  for (guint i = 0; i < self->threads.n_records; i++)
    g_array_sort (((Thread *) tl_record_table_get (&self->threads, i))->items, compare_begins);
}

static void
advance (Thread *thread, TlTime time)
{
  while (thread->n_begun < thread->items->len &&
         g_array_index (thread->items, Item, thread->n_begun).range.begin <= time)
    g_ptr_array_add (thread->open, &g_array_index (thread->items, Item, thread->n_begun++));
  for (guint i = thread->open->len; i-- > 0;)
    if (((const Item *) thread->open->pdata[i])->range.end < time)
      g_ptr_array_remove_index_fast (thread->open, i);
}

const char *const *
tl_open_spans_list (TlOpenSpans *self, guint host, gint64 tid, TlTime time, gboolean lists_keys)
{
  if (!tl_range_contains (self->window, time))
    move_window (self, time);
  self->window.begin = time;

  Thread *thread =
      tid != TL_ID_NONE ? tl_record_table_find (&self->threads, (TlRecordKey){ host, tid }) : NULL;

  g_ptr_array_set_size (self->texts, 0);
  if (thread != NULL)
    advance (thread, time);
  for (guint i = 0; thread != NULL && i < thread->open->len; i++)
    {
      const Item *item = thread->open->pdata[i];

      if (!lists_keys)
        {
          g_ptr_array_add (self->texts, (gpointer) item->label);
          g_ptr_array_add (self->texts, (gpointer) item->kind);
        }
      else if (item->key != NULL)
        g_ptr_array_add (self->texts, (gpointer) item->key);
    }
  g_ptr_array_add (self->texts, NULL);
  return (const char *const *) self->texts->pdata;
}
