#include "views/control-flow/thread-spans.h"

#include "state/analyses/spans/spans.h"

#include <glib/gi18n.h>

struct _TlThreadSpans
{
  GPtrArray *sources; /* TlSpanSource */
  TlLanes *lanes;     /* A set for each owner and source. */
};

typedef struct
{
  TlLanes *lanes;
  GHashTable *owners;
  TlStringTable *strings;
  const TlSpanSource *source;
} Collector;

static guint64
get_set (guint64 owner, const TlSpanSource *source)
{
  return tl_row_key_derive (owner, g_str_hash (source->id));
}

/* A span on a device's track belongs to the thread that began it. */
static void
collect (const TlSpan *span, const TlSpanTrack *track, gpointer data)
{
  Collector *self = data;
  guint64 owner = self->source->name_track != NULL
                      ? span->thread
                      : tl_span_owner (track->thread, track->host, track->number);

  if (span->range.begin != TL_TIME_NONE && g_hash_table_contains (self->owners, &owner))
    tl_lanes_add_interval (self->lanes, get_set (owner, self->source), span->range,
                           tl_string_table_get (self->strings, span->name));
}

static GPtrArray *
list_sources (TlModel *model)
{
  GPtrArray *sources = g_ptr_array_new ();

  for (guint i = 0; i < TL_N_SPAN_SOURCES; i++)
    g_ptr_array_add (sources, (gpointer) tl_span_sources[i]);
  return sources;
}

gpointer
tl_thread_spans_new (TlModel *model, gpointer owners, GCancellable *cancellable, GError **error)
{
  g_autoptr (TlThreadSpans) self = g_new (TlThreadSpans, 1);
  g_autoptr (TlCatalog) catalog = tl_model_ref_catalog (model);

  *self = (TlThreadSpans){ list_sources (model), tl_lanes_new () };
  for (guint i = 0; i < self->sources->len; i++)
    {
      Collector collector = { self->lanes, owners, catalog->strings, self->sources->pdata[i] };

      if (tl_spans_exist (model, collector.source) &&
          !tl_spans_foreach (model, collector.source, TL_SPANS_ENDING, TL_RANGE_ALL, collect,
                             &collector, cancellable, error))
        return NULL;
    }
  tl_lanes_finish (self->lanes, tl_model_get_range (model).end);
  return g_steal_pointer (&self);
}

void
tl_thread_spans_free (TlThreadSpans *self)
{
  g_ptr_array_unref (self->sources);
  tl_lanes_free (self->lanes);
  g_free (self);
}

void
tl_thread_spans_fill (TlThreadSpans *self, guint64 owner, TlRowTree *tree, TlRowNode node)
{
  TlThreadId thread = tl_row_tree_get_row (tree, node).thread;

  for (guint i = 0; i < self->sources->len; i++)
    {
      const TlSpanSource *source = self->sources->pdata[i];
      TlRow first = { get_set (owner, source), _ (source->plural), .flags = TL_ROW_IS_PART,
                      .thread = thread, .alias = source->id };

      tl_lanes_fill (self->lanes, first.key, tree, node, &first);
    }
}
