#include "state/analyses/outliers/outliers.h"

#include "state/analyses/calls/calls.h"
#include "state/analyses/outliers/groups.h"
#include "state/analyses/outliers/norms.h"
#include "state/analyses/spans/user-spans.h"
#include "state/model/scan.h"

/* The usual path is the mean of the paths of this many cases, those nearest to the median. */
#define N_SAMPLES 5

typedef struct
{
  TlRange range;
  TlThreadId thread;
  TlTime distance; /* From the median. */
} Sample;

typedef struct
{
  Sample samples[N_SAMPLES]; /* The nearest first. */
  guint n_samples;
  gboolean is_measured;
  TlPathProfile profile;
} Population;

typedef struct
{
  const TlOutlierQuery *query;
  TlCatalog *catalog;
  const TlNorms *norms;
  Population *populations; /* By the index of their norms. */
  TlOutliers *result;
} Search;

/* Picking the cases */

static void
offer_sample (Population *self, Sample sample)
{
  guint place = self->n_samples;

  while (place > 0 && sample.distance < self->samples[place - 1].distance)
    place--;
  if (place == N_SAMPLES)
    return;

  self->n_samples = MIN (self->n_samples + 1, N_SAMPLES);
  memmove (&self->samples[place + 1], &self->samples[place],
           (self->n_samples - 1 - place) * sizeof (Sample));
  self->samples[place] = sample;
}

static int
compare_excesses (gconstpointer left, gconstpointer right)
{
  TlTime a = tl_outlier_get_excess (left), b = tl_outlier_get_excess (right);

  return (a < b) - (a > b);
}

static void
keep_the_worst (TlOutliers *self)
{
  if (self->cases->len <= TL_MAX_OUTLIERS)
    return;

  g_array_sort (self->cases, compare_excesses);
  self->n_left_out += self->cases->len - TL_MAX_OUTLIERS;
  g_array_set_size (self->cases, TL_MAX_OUTLIERS);
}

/* Returns: (nullable): the new outlier, if @latency is one. */
static TlOutlier *
consider (Search *self, const TlLatencyCase *latency, TlThreadId end_thread)
{
  const TlNorm *norm = tl_norms_find (self->norms, latency);
  TlTime duration = tl_range_length (latency->range);
  GArray *cases = self->result->cases;

  if (norm == NULL)
    return NULL;

  guint population = tl_norms_get_index (self->norms, norm);

  if (duration < norm->fence)
    {
      offer_sample (&self->populations[population],
                    (Sample){ latency->range, end_thread, ABS (duration - norm->usual) });
      return NULL;
    }

  TlOutlier outlier = {
    .latency = *latency,
    .thread = tl_latency_case_describe_thread (latency, self->catalog),
    .end_thread = end_thread,
    .label = latency->name,
    .population = population,
    .n_peers = norm->count,
    .has_own_peers = norm->key.low != 0,
    .usual = norm->usual,
  };

  if (cases->len >= 2 * TL_MAX_OUTLIERS)
    keep_the_worst (self->result);
  g_array_append_val (cases, outlier);
  return &g_array_index (cases, TlOutlier, cases->len - 1);
}

static void
consider_case (const TlLatencyCase *latency, gpointer search)
{
  consider (search, latency, tl_latency_case_get_kernel_thread (latency));
}

static void
consider_span (const TlSpan *span, const TlSpanTrack *track, gpointer data)
{
  Search *self = data;
  const TlSpanSource *source = self->query->source;
  TlLatencyCase latency = tl_latency_case_of_span (span, track, self->query->kind);

  /* A listed source's span is a wait of its track's thread. A device's track has none. */
  TlOutlier *outlier =
      tl_span_is_whole (span)
          ? consider (self, &latency, source->n_kinds > 0 ? span->end_thread : track->thread)
          : NULL;

  if (outlier == NULL || source->n_kinds == 0)
    return;

  outlier->span_kind = source->kinds[span->kind].name;
  outlier->label = span->label;
  outlier->key = tl_span_dup_key (span);
  outlier->has_text_key = span->key_type == TL_SPAN_KEY_TEXT;
  self->result->has_keys |= outlier->key != NULL;
  outlier->thread.host = track->host;
  if (outlier->thread.id == TL_THREAD_NONE)
    {
      outlier->thread.tid = track->number;
      outlier->thread.name =
          track->label != 0 ? tl_string_table_get (self->catalog->strings, track->label) : NULL;
    }
}

/* Explaining them */

static const TlPathProfile *
get_usual_profile (Population *self, TlExplainer *explainer)
{
  for (guint i = 0; !self->is_measured && i < self->n_samples; i++)
    {
      TlPathProfile one =
          tl_explainer_measure (explainer, self->samples[i].thread, self->samples[i].range);

      for (guint state = 0; state < TL_N_STATES; state++)
        self->profile.time[state] += one.time[state] / self->n_samples;
    }
  self->is_measured = TRUE;
  return &self->profile;
}

/* A disk request is all the device's time, whatever its submitter does meanwhile. */
static void
blame_device (TlOutlier *self)
{
  self->usual_profile = (TlPathProfile){ .time[TL_PATH_DISK] = self->usual };
  self->cause = (TlCause){ .profile.time[TL_PATH_DISK] = tl_range_length (self->latency.range),
                           .state = TL_PATH_DISK,
                           .extra = tl_outlier_get_excess (self),
                           .cpu = TL_CPU_ID_NONE };
}

static TlRange
get_extent (GArray *cases)
{
  TlRange extent = { TL_TIME_MAX, TL_TIME_MIN };

  for (guint i = 0; i < cases->len; i++)
    {
      TlRange range = g_array_index (cases, TlOutlier, i).latency.range;

      extent = (TlRange){ MIN (extent.begin, range.begin), MAX (extent.end, range.end) };
    }
  return extent;
}

static gboolean
explain_all (Search *self, GCancellable *cancellable, GError **error)
{
  GArray *cases = self->result->cases;
  g_autoptr (TlExplainer) explainer =
      tl_explainer_new (self->catalog->model, get_extent (cases), cancellable);

  for (guint i = 0; i < cases->len && !g_cancellable_is_cancelled (cancellable); i++)
    {
      TlOutlier *outlier = &g_array_index (cases, TlOutlier, i);
      Population *population = &self->populations[outlier->population];

      outlier->usual_range = population->samples[0].range;
      outlier->usual_thread = population->samples[0].thread;
      outlier->usual_profile = *get_usual_profile (population, explainer);
      if (self->query->source == &tl_disk_spans)
        blame_device (outlier);
      else
        outlier->cause = tl_explainer_explain (explainer, outlier->thread.id, outlier->end_thread,
                                               outlier->latency.range, &outlier->usual_profile);
      tl_scan_set_progress (cancellable, (double) i / cases->len);
    }
  return !g_cancellable_set_error_if_cancelled (cancellable, error);
}

static void
clear_outlier (gpointer outlier)
{
  g_free (((TlOutlier *) outlier)->key);
}

TlOutliers *
tl_outliers_find (TlModel *model, const TlOutlierQuery *query, GCancellable *cancellable,
                  GError **error)
{
  TlLatencyFilter filter = { .name = query->name };
  g_autoptr (TlLatencies) latencies =
      query->source ? tl_latencies_new_for_spans (model, query->source, TL_TRACK_ANY, query->range,
                                                  cancellable, error)
                    : tl_latencies_new (model, query->kind, query->range, cancellable, error);

  if (latencies == NULL)
    return NULL;

  g_auto (TlNorms) norms;

  if (!tl_norms_init (&norms, latencies, &filter, cancellable, error))
    return NULL;

  g_autoptr (TlOutliers) self = g_new0 (TlOutliers, 1);
  g_autoptr (TlCatalog) catalog = tl_model_ref_catalog (model);
  g_autofree Population *populations = g_new0 (Population, norms.table.n_records);
  Search search = { query, catalog, &norms, populations, self };

  self->cases = g_array_new (FALSE, FALSE, sizeof (TlOutlier));
  g_array_set_clear_func (self->cases, clear_outlier);
  self->n_examined = norms.n_cases;
  self->n_too_rare = norms.n_too_rare;

  if (norms.has_outliers &&
      !(query->source ? tl_spans_foreach (model, query->source, TL_SPANS_ENDING, query->range,
                                          consider_span, &search, cancellable, error)
                      : tl_latencies_foreach (latencies, &filter, consider_case, &search,
                                              cancellable, error)))
    return NULL;

  keep_the_worst (self);
  if (!explain_all (&search, cancellable, error))
    return NULL;

  self->groups = tl_outliers_group (self->cases, catalog);
  return g_steal_pointer (&self);
}

void
tl_outliers_free (TlOutliers *self)
{
  g_clear_pointer (&self->groups, g_array_unref);
  g_array_unref (self->cases);
  g_free (self);
}

TlLatencyKind
tl_outliers_choose_kind (TlModel *model)
{
  if (tl_model_has_user_spans (model))
    return TL_LATENCY_SPAN;
  return tl_calls_get_n_functions (model) > 0 ? TL_LATENCY_FUNCTION : TL_LATENCY_SYSCALL;
}
