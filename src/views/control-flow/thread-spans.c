#include "views/control-flow/thread-spans.h"

#include "views/timeline/rows/lanes.h"

#include <glib/gi18n.h>

struct _TlThreadSpans
{
  TlLanes *lanes; /* A set for each owner and listed source. */
  TlSpanLanes *user_lanes;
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

  if (tl_span_is_whole (span) && g_hash_table_contains (self->owners, &owner))
    tl_lanes_add_interval (self->lanes, get_set (owner, self->source), span->range,
                           tl_string_table_get (self->strings, span->name));
}

gpointer
tl_thread_spans_new (TlModel *model, gpointer owners, GCancellable *cancellable, GError **error)
{
  g_autoptr (TlThreadSpans) self = g_new (TlThreadSpans, 1);
  g_autoptr (TlCatalog) catalog = tl_model_ref_catalog (model);

  *self = (TlThreadSpans){ tl_lanes_new () };
  for (guint i = 0; i < TL_N_SPAN_SOURCES; i++)
    {
      Collector collector = { self->lanes, owners, catalog->strings, tl_span_sources[i] };

      if (tl_spans_exist (model, collector.source) &&
          !tl_spans_foreach (model, collector.source, TL_SPANS_ENDING, TL_RANGE_ALL, collect,
                             &collector, cancellable, error))
        return NULL;
    }
  tl_lanes_finish (self->lanes, tl_model_get_range (model).end);
  self->user_lanes = tl_span_lanes_new (model, owners, cancellable, error);
  return self->user_lanes ? g_steal_pointer (&self) : NULL;
}

void
tl_thread_spans_free (TlThreadSpans *self)
{
  tl_lanes_free (self->lanes);
  g_clear_pointer (&self->user_lanes, tl_span_lanes_unref);
  g_free (self);
}

TlSpanLanes *
tl_thread_spans_get_user_lanes (TlThreadSpans *self)
{
  return self->user_lanes;
}

void
tl_thread_spans_fill (TlThreadSpans *self, guint64 owner, TlRowTree *tree, TlRowNode node)
{
  TlThreadId thread = tl_row_tree_get_row (tree, node).thread;

  tl_span_lanes_fill (self->user_lanes, owner, tree, node);
  for (guint i = 0; i < TL_N_SPAN_SOURCES; i++)
    {
      const TlSpanSource *source = tl_span_sources[i];
      TlRow first = { get_set (owner, source), _ (source->plural), .flags = TL_ROW_IS_PART,
                      .thread = thread, .alias = source->id };

      tl_lanes_fill (self->lanes, first.key, tree, node, &first);
    }
}

gboolean
tl_thread_spans_are_outdated (TlThreadSpans *self, TlModel *model)
{
  return tl_span_lanes_get_source (self->user_lanes) != tl_user_spans_get (model, NULL);
}
