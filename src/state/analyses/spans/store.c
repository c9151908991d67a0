#include "state/analyses/spans/store.h"

#define NUMBERS_IN_SPAN 13

static TlTime
get_earliest (const TlSpan *span)
{
  return span->range.begin != TL_TIME_NONE ? span->range.begin : span->range.end;
}

static void
note_label (TlSpanStore *self, const TlSpan *span)
{
  TlSpanLabel *label = tl_record_table_lookup (&self->labels, (TlRecordKey){ span->type });

  if (label->kind == 0)
    label->kind = span->kind + 1;
  label->is_shared |= label->kind != span->kind + 1;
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
  if (self->source->kinds != NULL)
    {
      out = tl_varint_put (out, span->kind);
      out = tl_varint_put (out, span->end_track);
      out = tl_varint_put (out, span->key_type << 1 | span->is_unended);
      note_label (self, span);
    }
  g_byte_array_append (self->last_bytes, bytes, out - bytes);
  ((TlSpanTrack *) tl_record_table_get (&self->tracks, span->track))->n_spans++;
}

static gboolean
take_span (TlByteReader *reader, TlTime origin, const TlSpanSource *source, TlSpan *span)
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
  if (source->kinds == NULL)
    return !reader->failed;

  span->kind = tl_bytes_take_uint (reader);
  span->end_track = tl_bytes_take_uint (reader);

  guint64 flags = tl_bytes_take_uint (reader);

  span->key_type = flags >> 1;
  span->is_unended = flags & 1;
  return !reader->failed && span->kind < source->n_kinds;
}

void
tl_span_store_end_page (TlSpanStore *self)
{
  if (self->last_bytes->len == 0)
    return;

  self->last_page.bytes = tl_long_block_store (self->blocks, self->last_bytes);
  g_array_append_val (self->pages, self->last_page);
  g_byte_array_set_size (self->last_bytes, 0);
}

/* Queries */

typedef struct
{
  TlRecordKey key; /* A track, and a kind with a type. */
  TlStringId name, label;
} Name;

typedef struct
{
  const TlSpanStore *store; /* Unlocked: only its source and its strings are used. */
  TlSpanScope scope;
  TlRange range;
  TlSpanFunc func;
  gpointer data;
  TlCatalog *catalog;
  GArray *tracks;
  GArray *types; /* Nullable. */
  TlRecordTable names;
  GHashTable *shared_labels; /* The types that several kinds have. */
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
  TlTime time = span->is_unended ? span->range.begin : span->range.end;

  if (span->is_unended && visit->scope != TL_SPANS_WITH_UNENDED)
    return FALSE;
  return is_in_scope (visit, visit->scope == TL_SPANS_OVERLAPPING ? get_earliest (span) : time,
                      (TlRange){ time, time + 1 }) &&
         MAX (span->track, span->end_track) < visit->tracks->len &&
         (visit->types == NULL ||
          (span->type < visit->types->len && g_array_index (visit->types, gboolean, span->type)));
}

static void
name_span (const Visit *visit, const TlSpanTrack *track, const TlSpan *span, Name *known)
{
  const TlSpanSource *source = visit->store->source;
  const char *kind = source->kinds ? source->kinds[span->kind].name : NULL;
  g_autofree char *name = source->name_span ? source->name_span (visit->catalog, track, span)
                          : kind != NULL && span->type == 0
                              ? g_strdup (kind)
                              : g_strdup (tl_string_table_get (visit->store->strings, span->type));

  known->name = known->label = tl_string_table_intern (visit->catalog->strings, name, -1);
  if (span->type != 0 &&
      g_hash_table_contains (visit->shared_labels, GUINT_TO_POINTER (span->type)))
    {
      g_autofree char *distinct = g_strdup_printf ("%s (%s)", name, kind);

      known->name = tl_string_table_intern (visit->catalog->strings, distinct, -1);
    }
}

static void
visit_page (Visit *visit, TlByteReader reader, TlTime origin)
{
  for (TlSpan span = { 0 }; take_span (&reader, origin, visit->store->source, &span);)
    {
      if (!is_wanted (visit, &span))
        continue;

      const TlSpanTrack *track = &g_array_index (visit->tracks, TlSpanTrack, span.track);
      Name *known = tl_record_table_lookup (
          &visit->names, (TlRecordKey){ span.track, (guint64) span.kind << 32 | span.type });

      if (known->name == 0)
        name_span (visit, track, &span, known);
      span.name = known->name;
      span.label = known->label;
      span.end_tid = g_array_index (visit->tracks, TlSpanTrack, span.end_track).number;
      span.key_text = span.key_type == TL_SPAN_KEY_TEXT
                          ? tl_string_table_get (visit->store->strings, span.key)
                          : NULL;
      if (span.is_unended)
        span.range.end = TL_TIME_NONE;
      visit->func (&span, track, visit->data);
    }
}

/* Their labels are in the model's strings. */
static GArray *
copy_tracks (const TlSpanStore *self)
{
  GArray *tracks = tl_record_table_to_array (&self->tracks);

  for (guint i = 0; i < tracks->len; i++)
    {
      TlStringId *label = &g_array_index (tracks, TlSpanTrack, i).label;

      if (*label != 0)
        *label = tl_string_table_intern (tl_model_get_strings (self->model),
                                         tl_string_table_get (self->strings, *label), -1);
    }
  return tracks;
}

static GHashTable *
list_shared_labels (const TlSpanStore *self)
{
  GHashTable *types = g_hash_table_new (NULL, NULL);

  for (guint i = 0; self->source->n_kinds > 1 && i < self->labels.n_records; i++)
    {
      const TlSpanLabel *label = tl_record_table_get (&self->labels, i);

      if (label->is_shared)
        g_hash_table_add (types, GUINT_TO_POINTER (label->key.high));
    }
  return types;
}

GArray *
tl_spans_list_tracks (TlModel *model, const TlSpanSource *source)
{
  g_autoptr (TlSpanStore) self = tl_span_store_lock (model, source, NULL, NULL);

  return copy_tracks (self);
}

gboolean
tl_spans_foreach (TlModel *model, const TlSpanSource *source, TlSpanScope scope, TlRange range,
                  TlSpanFunc func, gpointer data, GCancellable *cancellable, GError **error)
{
  TlSpanStore *self = tl_span_store_lock (model, source, cancellable, error);

  if (self == NULL)
    return FALSE;

  g_autoptr (GArray) tracks = copy_tracks (self);
  g_autoptr (GArray) pages = g_array_copy (self->pages);
  g_autoptr (GBytes) last_bytes = g_bytes_new (self->last_bytes->data, self->last_bytes->len);
  g_autoptr (GHashTable) shared_labels = list_shared_labels (self);
  TlTime last_origin = self->last_page.ends.begin;

  tl_span_store_unlock (self);

  g_autoptr (TlCatalog) catalog = tl_model_ref_catalog (model);
  g_autoptr (GArray) types = source->select_types ? source->select_types (model) : NULL;
  Visit visit = { self,   scope, range,
                  func,   data,  catalog,
                  tracks, types, .shared_labels = shared_labels };

  tl_record_table_init (&visit.names, sizeof (Name));
  for (guint i = 0; i < pages->len && !g_cancellable_is_cancelled (cancellable); i++)
    {
      const TlSpanPage *page = &g_array_index (pages, TlSpanPage, i);

      if (!is_in_scope (&visit, page->earliest, page->ends))
        continue;

      g_autoptr (GBytes) bytes = tl_long_block_fetch (self->blocks, page->bytes);

      visit_page (&visit, tl_byte_reader_for (bytes), page->ends.begin);
    }

  visit_page (&visit, tl_byte_reader_for (last_bytes), last_origin);
  tl_record_table_clear (&visit.names);
  return !g_cancellable_set_error_if_cancelled (cancellable, error);
}
