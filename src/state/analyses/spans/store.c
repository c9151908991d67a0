#include "state/analyses/spans/store.h"

#define NUMBERS_IN_SPAN 10

void
tl_span_store_init (TlSpanStore *self, const TlSpanSource *source)
{
  *self = (TlSpanStore){ source, source->data_new ? source->data_new () : NULL,
                         .pages = g_array_new (FALSE, FALSE, sizeof (TlSpanPage)),
                         .last_bytes = g_byte_array_new () };
  tl_record_table_init (&self->tracks, sizeof (TlSpanTrack));
}

void
tl_span_store_clear (TlSpanStore *self)
{
  g_clear_pointer (&self->data, self->source->data_free);
  tl_record_table_clear (&self->tracks);
  g_array_unref (self->pages);
  g_byte_array_unref (self->last_bytes);
}

static TlTime
get_earliest (const TlSpan *span)
{
  return span->range.begin != TL_TIME_NONE ? span->range.begin : span->range.end;
}

void
tl_span_store_add (TlSpanStore *self, const TlSpan *span)
{
  TlSpanPage *page = &self->last_page;
  guint8 bytes[NUMBERS_IN_SPAN * TL_VARINT_MAX], *out = bytes;

  if (self->last_bytes->len == 0)
    page->ends.begin = page->earliest = span->range.end;
  page->ends.end = span->range.end + 1;
  page->earliest = MIN (page->earliest, get_earliest (span));

  out = tl_varint_put (out, span->range.end - page->ends.begin);
  out = tl_varint_put (
      out, tl_fold_sign (span->range.begin != TL_TIME_NONE ? tl_range_length (span->range) : -1));
  out = tl_varint_put (out, span->key);
  out = tl_varint_put (out, span->bytes);
  out = tl_varint_put (out, tl_fold_sign (span->error));
  out = tl_varint_put (out, span->track);
  out = tl_varint_put (out, span->type);
  out = tl_varint_put (out, span->thread);
  out = tl_varint_put (out, span->end_thread);
  out = tl_varint_put (out, span->cpu);
  g_byte_array_append (self->last_bytes, bytes, out - bytes);
  ((TlSpanTrack *) tl_record_table_get (&self->tracks, span->track))->n_spans++;
}

static gboolean
take_span (TlByteReader *reader, TlTime origin, TlSpan *span)
{
  span->range.end = origin + (TlTime) tl_bytes_take_uint (reader);

  TlTime duration = tl_bytes_take_int (reader);

  span->range.begin = duration < 0 ? TL_TIME_NONE : span->range.end - duration;
  span->key = tl_bytes_take_uint (reader);
  span->bytes = tl_bytes_take_uint (reader);
  span->error = tl_bytes_take_int (reader);
  span->track = tl_bytes_take_uint (reader);
  span->type = tl_bytes_take_uint (reader);
  span->thread = tl_bytes_take_uint (reader);
  span->end_thread = tl_bytes_take_uint (reader);
  span->cpu = tl_bytes_take_uint (reader);
  return !reader->failed;
}

void
tl_span_store_end_page (TlSpanStore *self, TlBlockFile *blocks)
{
  if (self->last_bytes->len == 0)
    return;

  self->last_page.bytes = tl_long_block_store (blocks, self->last_bytes);
  g_array_append_val (self->pages, self->last_page);
  g_byte_array_set_size (self->last_bytes, 0);
}

void
tl_span_store_write (TlSpanStore *self, GByteArray *out)
{
  tl_record_table_write (&self->tracks, out);
  tl_bytes_put_array (out, self->pages);
  if (self->source->write != NULL)
    self->source->write (self->data, out);
}

void
tl_span_store_read (TlSpanStore *self, TlByteReader *reader)
{
  tl_record_table_read (&self->tracks, reader);
  tl_bytes_take_array (reader, self->pages);
  if (self->source->read != NULL)
    self->source->read (self->data, reader);
}

/* Queries */

typedef struct
{
  TlRecordKey key; /* A track and a type. */
  TlStringId name;
} Name;

typedef struct
{
  const TlSpanSource *source;
  TlSpanScope scope;
  TlRange range;
  TlSpanFunc func;
  gpointer data;
  TlCatalog *catalog;
  GArray *tracks;
  GArray *types; /* Nullable. */
  TlRecordTable names;
} Visit;

static gboolean
is_in_scope (const Visit *visit, TlTime earliest, TlRange ends)
{
  return ends.end > visit->range.begin &&
         (visit->scope == TL_SPANS_ENDING ? ends.begin : earliest) < visit->range.end;
}

static gboolean
is_wanted (const Visit *visit, const TlSpan *span)
{
  return is_in_scope (visit, get_earliest (span),
                      (TlRange){ span->range.end, span->range.end + 1 }) &&
         span->track < visit->tracks->len &&
         (visit->types == NULL ||
          (span->type < visit->types->len && g_array_index (visit->types, gboolean, span->type)));
}

static void
visit_page (Visit *visit, TlByteReader reader, TlTime origin)
{
  for (TlSpan span; take_span (&reader, origin, &span);)
    {
      if (!is_wanted (visit, &span))
        continue;

      const TlSpanTrack *track = &g_array_index (visit->tracks, TlSpanTrack, span.track);
      Name *known = tl_record_table_lookup (&visit->names, (TlRecordKey){ span.track, span.type });

      if (known->name == 0)
        {
          g_autofree char *name = visit->source->name_span (visit->catalog, track, &span);

          known->name = tl_string_table_intern (visit->catalog->strings, name, -1);
        }
      span.name = known->name;
      visit->func (&span, track, visit->data);
    }
}

void
tl_span_store_foreach (TlSpanStore *self, TlModel *model, TlSpanScope scope, TlRange range,
                       TlSpanFunc func, gpointer data)
{
  TlModelLock *lock = tl_model_lock (model);
  g_autoptr (GArray) tracks = tl_record_table_to_array (&self->tracks);
  g_autoptr (GArray) pages = g_array_copy (self->pages);
  g_autoptr (GBytes) last_bytes = g_bytes_new (self->last_bytes->data, self->last_bytes->len);
  TlTime last_origin = self->last_page.ends.begin;

  tl_model_unlock (lock);

  g_autoptr (TlCatalog) catalog = tl_catalog_new (model);
  g_autoptr (GArray) types = self->source->select_types ? self->source->select_types (model) : NULL;
  Visit visit = { self->source, scope, range, func, data, catalog, tracks, types };

  tl_record_table_init (&visit.names, sizeof (Name));
  for (guint i = 0; i < pages->len; i++)
    {
      const TlSpanPage *page = &g_array_index (pages, TlSpanPage, i);

      if (!is_in_scope (&visit, page->earliest, page->ends))
        continue;

      g_autoptr (GBytes) bytes = tl_long_block_fetch (tl_model_get_blocks (model), page->bytes);

      visit_page (&visit, tl_byte_reader_for (bytes), page->ends.begin);
    }

  visit_page (&visit, tl_byte_reader_for (last_bytes), last_origin);
  tl_record_table_clear (&visit.names);
}
