#include "state/analyses/spans/spans.h"

#include "state/analyses/spans/store.h"
#include "state/analyses/timelines/names.h"

const TlSpanSource *const tl_span_sources[] = {
#define TL_SPAN_SOURCE(name) &tl_##name##_spans,
#include "state/analyses/spans/source-list.h"
#undef TL_SPAN_SOURCE
};

struct _TlSpans
{
  TlAnalysis parent_instance;

  TlSpanStore stores[TL_N_SPAN_SOURCES];
};

G_DEFINE_FINAL_TYPE (TlSpans, tl_spans, TL_TYPE_ANALYSIS)

static void
tl_spans_subscribe (TlAnalysis *self, TlTracesetContext *context, TlKernelState *state)
{
  for (guint i = 0; i < TL_N_SPAN_SOURCES; i++)
    tl_span_store_subscribe (&TL_SPANS (self)->stores[i], context, state);
}

static void
tl_spans_end_segment (TlAnalysis *self, guint index, TlTime end)
{
  for (guint i = 0; i < TL_N_SPAN_SOURCES; i++)
    tl_span_store_end_page (&TL_SPANS (self)->stores[i],
                            tl_model_get_blocks (tl_analysis_get_model (self)));
}

static void
tl_spans_write (TlAnalysis *self, GByteArray *out)
{
  for (guint i = 0; i < TL_N_SPAN_SOURCES; i++)
    tl_span_store_write (&TL_SPANS (self)->stores[i], out);
}

static void
tl_spans_read (TlAnalysis *self, TlByteReader *reader)
{
  for (guint i = 0; i < TL_N_SPAN_SOURCES; i++)
    tl_span_store_read (&TL_SPANS (self)->stores[i], reader);
}

static void
tl_spans_finalize (GObject *object)
{
  for (guint i = 0; i < TL_N_SPAN_SOURCES; i++)
    tl_span_store_clear (&TL_SPANS (object)->stores[i]);
  G_OBJECT_CLASS (tl_spans_parent_class)->finalize (object);
}

static void
tl_spans_class_init (TlSpansClass *klass)
{
  TlAnalysisClass *analysis_class = TL_ANALYSIS_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = tl_spans_finalize;
  analysis_class->subscribe = tl_spans_subscribe;
  analysis_class->end_segment = tl_spans_end_segment;
  analysis_class->write = tl_spans_write;
  analysis_class->read = tl_spans_read;
}

static void
tl_spans_init (TlSpans *self)
{
  for (guint i = 0; i < TL_N_SPAN_SOURCES; i++)
    tl_span_store_init (&self->stores[i], tl_span_sources[i]);
}

guint
tl_span_source_get_index (const TlSpanSource *self)
{
  for (guint i = 0; i < TL_N_SPAN_SOURCES; i++)
    if (tl_span_sources[i] == self)
      return i;

  g_return_val_if_reached (0);
}

static TlSpanStore *
get_store (TlModel *model, const TlSpanSource *source)
{
  TlSpans *self = tl_model_get_analysis (model, TL_TYPE_SPANS);

  return &self->stores[tl_span_source_get_index (source)];
}

GArray *
tl_spans_list_tracks (TlModel *model, const TlSpanSource *source)
{
  g_autoptr (TlModelLock) lock = tl_model_lock (model);

  return tl_record_table_to_array (&get_store (model, source)->tracks);
}

char *
tl_span_track_dup_name (const TlSpanTrack *self, const TlSpanSource *source,
                        const TlCatalog *catalog)
{
  if (source->name_track != NULL)
    return source->name_track (catalog, self);
  if (self->thread != TL_THREAD_NONE)
    return tl_catalog_dup_thread_name (catalog, self->thread);

  g_autofree char *tid = self->number != TL_ID_NONE
                             ? g_strdup_printf ("TID %" G_GINT64_FORMAT, self->number)
                             : g_strdup ("(unknown)");

  return tl_catalog_dup_name_on_host (catalog, tid, self->host);
}

gboolean
tl_spans_exist (TlModel *model, const TlSpanSource *source)
{
  g_autoptr (TlModelLock) lock = tl_model_lock (model);
  const TlSpanStore *store = get_store (model, source);

  return store->pages->len > 0 || store->last_bytes->len > 0;
}

void
tl_spans_foreach (TlModel *model, const TlSpanSource *source, TlSpanScope scope, TlRange range,
                  TlSpanFunc func, gpointer data)
{
  tl_span_store_foreach (get_store (model, source), model, scope, range, func, data);
}

gpointer
tl_spans_get_data (TlModel *model, const TlSpanSource *source)
{
  return get_store (model, source)->data;
}
