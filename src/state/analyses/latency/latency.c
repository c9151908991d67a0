#include "state/analyses/latency/latency.h"

#include "state/analyses/latency/cases.h"
#include "state/analyses/latency/function-cases.h"
#include "state/analyses/latency/latency-private.h"
#include "state/analyses/spans/user-spans.h"
#include "state/analyses/timelines/catalog.h"
#include "state/model/scan.h"

G_STATIC_ASSERT (TL_LATENCY_FIRST_SPAN << (TL_N_SPAN_SOURCES - 1) <= G_MAXUINT16);

TlLatencyKind
tl_latency_kind_of_spans (const TlSpanSource *source)
{
  guint index = tl_span_source_get_index (source);

  return index < TL_N_SPAN_SOURCES ? TL_LATENCY_FIRST_SPAN << index : TL_LATENCY_SPAN;
}

const TlSpanSource *
tl_latency_kind_get_source (TlLatencyKind kind)
{
  int index = g_bit_nth_lsf (kind / TL_LATENCY_FIRST_SPAN, -1);

  return index >= 0 ? tl_span_sources[index] : NULL;
}

gboolean
tl_latency_kind_can_fail (TlLatencyKind kind)
{
  const TlSpanSource *source = tl_latency_kind_get_source (kind);

  return source ? source->can_fail : (kind & TL_LATENCY_SYSCALL) != 0;
}

const char *
tl_latency_kind_to_string (TlLatencyKind kind)
{
  static const char *const words[] = { "syscall", "sched", "irq", "softirq", "span", "function" };
  const TlSpanSource *source = tl_latency_kind_get_source (kind);

  return source ? source->id : words[g_bit_nth_lsf (kind, -1)];
}

static void
list_thread_names (TlLatencies *self)
{
  g_autoptr (TlCatalog) catalog = tl_model_ref_catalog (self->model);

  g_array_set_size (self->thread_names, catalog->n_threads + 1);
  for (TlThreadId id = 1; id < self->thread_names->len; id++)
    {
      const char *name = catalog->threads[id].identity.name;

      g_array_index (self->thread_names, TlStringId, id) = tl_string_table_intern (
          tl_model_get_strings (self->model), name[0] != '\0' ? name : "(unnamed)", -1);
    }
}

static TlLatencies *
latencies_alloc (TlModel *model, TlLatencyKind kinds)
{
  TlLatencies *self = g_atomic_rc_box_new0 (TlLatencies);

  self->model = g_object_ref (model);
  self->kinds = kinds;
  self->thread_names = g_array_new (FALSE, TRUE, sizeof (TlStringId));
  return self;
}

typedef struct
{
  TlLatencies *latencies;
  guint track;
} SpanList;

TlLatencyCase
tl_latency_case_of_span (const TlSpan *span, const TlSpanTrack *track, TlLatencyKind kind)
{
  return (TlLatencyCase){
    span->range,
    span->error,
    span->name,
    track->thread ? track->thread : span->thread,
    span->cpu,
    kind,
    track->error_numbering,
  };
}

static void
append_span (const TlSpan *span, const TlSpanTrack *track, gpointer data)
{
  const SpanList *list = data;
  TlLatencyCase latency = tl_latency_case_of_span (span, track, list->latencies->kinds);

  if (span->range.begin != TL_TIME_NONE &&
      (list->track == TL_TRACK_ANY || list->track == span->track))
    g_array_append_val (list->latencies->span_cases, latency);
}

TlLatencies *
tl_latencies_new_for_spans (TlModel *model, const TlSpanSource *source, guint track, TlRange range,
                            GCancellable *cancellable, GError **error)
{
  g_autoptr (TlLatencies) self = latencies_alloc (model, tl_latency_kind_of_spans (source));

  self->span_cases = g_array_new (FALSE, FALSE, sizeof (TlLatencyCase));
  self->digests = tl_digests_new ();
  if (!tl_spans_foreach (model, source, TL_SPANS_ENDING, range, append_span,
                         &(SpanList){ self, track }, cancellable, error))
    return NULL;

  TlDigest digest = { range, tl_latency_cells_from_cases (self->span_cases) };

  g_array_append_val (self->digests, digest);
  return g_steal_pointer (&self);
}

TlLatencies *
tl_latencies_new (TlModel *model, TlLatencyKind kinds, TlRange range, GCancellable *cancellable,
                  GError **error)
{
  const TlSpanSource *source = tl_latency_kind_get_source (kinds);

  g_return_val_if_fail (source == NULL || kinds == tl_latency_kind_of_spans (source), NULL);

  if (kinds == TL_LATENCY_SPAN)
    source = tl_user_spans_get (model, NULL);
  if (source != NULL)
    return tl_latencies_new_for_spans (model, source, TL_TRACK_ANY, range, cancellable, error);

  g_autoptr (TlLatencies) self = latencies_alloc (model, kinds);

  self->digests = kinds == TL_LATENCY_FUNCTION
                      ? tl_function_cases_summarize (model, range, cancellable, error)
                      : tl_summarizer_cover (model, &tl_cell_collector, range, cancellable, error);
  if (self->digests == NULL)
    return NULL;

  if (kinds & TL_LATENCY_SCHED)
    list_thread_names (self);
  return g_steal_pointer (&self);
}

TlLatencies *
tl_latencies_ref (TlLatencies *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear_latencies (gpointer data)
{
  TlLatencies *self = data;

  g_clear_pointer (&self->digests, g_array_unref);
  g_clear_pointer (&self->span_cases, g_array_unref);
  g_array_unref (self->thread_names);
  g_object_unref (self->model);
}

void
tl_latencies_unref (TlLatencies *self)
{
  g_atomic_rc_box_release_full (self, clear_latencies);
}

guint
tl_latencies_get_n_stretches (TlLatencies *self)
{
  return self->digests->len;
}

/* Walking through cells and cases */

/* Gives a wait its thread's name. Returns: whether the query wants the case. */
static gboolean
admit (TlLatencies *self, const TlLatencyFilter *filter, TlLatencyCase *latency)
{
  if (!(latency->kind & self->kinds))
    return FALSE;

  if (latency->kind == TL_LATENCY_SCHED && latency->thread < self->thread_names->len)
    latency->name = g_array_index (self->thread_names, TlStringId, latency->thread);

  TlThreadId thread =
      latency->thread != TL_THREAD_NONE ? latency->thread : TL_LATENCY_UNKNOWN_THREAD;

  return filter == NULL || ((filter->kinds == 0 || (filter->kinds & latency->kind)) &&
                            (filter->name == 0 || filter->name == latency->name) &&
                            (filter->thread == 0 || filter->thread == thread));
}

gboolean
tl_cell_iter_next (TlCellIter *iter)
{
  while (tl_latency_cell_take (&iter->reader, &iter->cell, &iter->histogram))
    if (admit (iter->latencies, iter->filter, &iter->cell.longest))
      return TRUE;

  return FALSE;
}

static void
visit_if_admitted (const TlLatencyCase *latency, gpointer data)
{
  const TlCaseScan *scan = data;
  TlLatencyCase named = *latency;

  if (admit (scan->latencies, scan->filter, &named))
    scan->func (&named, scan->data);
}

static void
visit_admitted (gconstpointer cases, gsize n_cases, gpointer scan)
{
  for (gsize i = 0; i < n_cases; i++)
    visit_if_admitted ((const TlLatencyCase *) cases + i, scan);
}

gboolean
tl_case_scan_run (TlCaseScan *scan, guint first, guint last, GCancellable *cancellable,
                  GError **error)
{
  TlLatencies *self = scan->latencies;

  if (self->span_cases != NULL)
    {
      visit_admitted (self->span_cases->data, self->span_cases->len, scan);
      return TRUE;
    }

  TlRange range = { tl_latencies_get_digest (self, first)->range.begin,
                    tl_latencies_get_digest (self, last)->range.end };

  if (self->kinds == TL_LATENCY_FUNCTION)
    return tl_function_cases_foreach (self->model, range, visit_if_admitted, scan, cancellable,
                                      error);

  g_auto (TlDeferred) cases;
  g_autoptr (TlReplay) replay = tl_replay_new (self->model);

  tl_deferred_init (&cases, TL_DEFER_TO_CALLER, sizeof (TlLatencyCase), visit_admitted, scan);
  tl_latency_watch_cases (replay->state, &cases);
  if (!tl_scan_run (&(TlScan){ range, cancellable }, replay, error))
    return FALSE;

  tl_deferred_catch_up (&cases);
  return TRUE;
}

gboolean
tl_latencies_foreach (TlLatencies *self, const TlLatencyFilter *filter, TlLatencyFunc func,
                      gpointer data, GCancellable *cancellable, GError **error)
{
  TlCaseScan scan = { self, filter, func, data };

  /* Runs of digests that have cases; a rare call then costs only the stretches where it is. */
  for (guint first = 0, end = 0; first < self->digests->len; first = ++end)
    {
      for (; end < self->digests->len; end++)
        {
          TlCellIter iter = tl_latencies_iterate (self, filter, end);

          if (!tl_cell_iter_next (&iter))
            break;
        }

      if (end > first && !tl_case_scan_run (&scan, first, end - 1, cancellable, error))
        return FALSE;
    }

  return TRUE;
}

void
tl_latencies_foreach_peak (TlLatencies *self, const TlLatencyFilter *filter, TlLatencyFunc func,
                           gpointer data)
{
  for (guint i = 0; i < self->digests->len; i++)
    for (TlCellIter iter = tl_latencies_iterate (self, filter, i); tl_cell_iter_next (&iter);)
      func (&iter.cell.longest, data);
}
