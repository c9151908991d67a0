#include "views/control-flow/thread-spans.h"

#include "state/analyses/spans/user-spans.h"

#include <glib/gi18n.h>

struct _TlThreadSpans
{
  const TlSpanSource *sources[TL_N_SPAN_SOURCES + 1]; /* The last is the user's. */
  TlLanes *lanes;                                     /* A set for each owner and kind of span. */
};

typedef struct
{
  TlLanes *lanes;
  GHashTable *owners;
  TlStringTable *strings;
  const TlSpanSource *source;
} Collector;

static guint64
get_set (guint64 owner, const TlSpanSource *source, guint kind)
{
  guint64 set = tl_row_key_derive (owner, g_str_hash (source->id));

  return source->n_kinds > 0 ? tl_row_key_derive (set, g_str_hash (source->kinds[kind].name)) : set;
}

/* A span on a device's track belongs to the thread that began it. */
static void
collect (const TlSpan *span, const TlSpanTrack *track, gpointer data)
{
  Collector *self = data;
  guint64 owner = self->source->name_track != NULL && self->source->n_kinds == 0
                      ? span->thread
                      : tl_span_owner (track->thread, track->host, track->number);

  if (tl_span_is_whole (span) && g_hash_table_contains (self->owners, &owner))
    tl_lanes_add_interval (self->lanes, get_set (owner, self->source, span->kind), span->range,
                           tl_string_table_get (self->strings, span->name));
}

gpointer
tl_thread_spans_new (TlModel *model, gpointer owners, GCancellable *cancellable, GError **error)
{
  g_autoptr (TlThreadSpans) self = g_new (TlThreadSpans, 1);
  g_autoptr (TlCatalog) catalog = tl_model_ref_catalog (model);

  self->lanes = tl_lanes_new ();
  memcpy (self->sources, tl_span_sources, sizeof tl_span_sources);
  self->sources[TL_N_SPAN_SOURCES] = tl_user_spans_get (model, NULL);
  for (guint i = 0; i < G_N_ELEMENTS (self->sources); i++)
    {
      Collector collector = { self->lanes, owners, catalog->strings, self->sources[i] };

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
  tl_lanes_free (self->lanes);
  g_free (self);
}

void
tl_thread_spans_fill (TlThreadSpans *self, guint64 owner, TlRowTree *tree, TlRowNode node)
{
  TlThreadId thread = tl_row_tree_get_row (tree, node).thread;

  for (guint i = 0; i < G_N_ELEMENTS (self->sources); i++)
    for (guint kind = 0; kind < MAX (1, self->sources[i]->n_kinds); kind++)
      {
        const TlSpanSource *source = self->sources[i];
        const char *name = source->n_kinds > 0 ? source->kinds[kind].name : NULL;
        TlRow first = { get_set (owner, source, kind), name ? name : _ (source->plural),
                        .flags = TL_ROW_IS_PART, .thread = thread,
                        .alias = name ? name : source->id };

        tl_lanes_fill (self->lanes, first.key, tree, node, &first);
      }
}

gboolean
tl_thread_spans_are_outdated (TlThreadSpans *self, TlModel *model)
{
  return self->sources[TL_N_SPAN_SOURCES] != tl_user_spans_get (model, NULL);
}
