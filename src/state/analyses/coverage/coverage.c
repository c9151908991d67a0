#include "state/analyses/coverage/coverage.h"

#include "core/text/count-format.h"
#include "core/text/text.h"
#include "state/analyses/timelines/names.h"
#include "state/kernel/survey.h"

#include <glib/gi18n.h>

struct _TlCoverage
{
  TlAnalysis parent_instance;

  GArray *gaps; /* TlGap, as they were reported, and without @cpu and @stream. */
  guint64 n_lost_events;

  TlKernelState *state; /* While loading. */
};

G_DEFINE_FINAL_TYPE (TlCoverage, tl_coverage, TL_TYPE_ANALYSIS)

/* Recording */

static void
add_gap (TlCoverage *self, TlTrace *trace, TlGap gap)
{
  gap.trace = tl_trace_get_index (trace);
  gap.host = tl_kernel_state_get_trace_host (self->state, trace);
  gap.cpu = TL_CPU_ID_NONE;
  g_array_append_val (self->gaps, gap);
  self->n_lost_events += gap.loss.n_events;
}

static void
on_loss (TlTracefile *tracefile, const TlLoss *loss, gpointer data)
{
  add_gap (data, tracefile->trace,
           (TlGap){ *loss, .tracefile = tracefile->index, .cpu_number = tracefile->cpu,
                    .hides_kernel_state = tl_kernel_state_is_driven_by (tracefile) });
}

static void
add_gap_of_whole_trace (TlCoverage *self, TlTrace *trace, TlGapCause cause, gint32 cpu)
{
  add_gap (self, trace,
           (TlGap){ { TL_RANGE_ALL, .cause = cause },
                    .tracefile = TL_GAP_NO_TRACEFILE,
                    .cpu_number = cpu,
                    .hides_kernel_state = TRUE });
}

/* No reader can tell of these: they show only in what the scheduler's events say. */
static TlHookResult
add_surveyed_gaps (TlTraceContext *context, gpointer data)
{
  TlTrace *trace = tl_trace_context_get_trace (context);
  const TlSurvey *survey = tl_survey_peek (trace);

  if (survey != NULL && survey->followed_tids != NULL)
    add_gap_of_whole_trace (data, trace, TL_GAP_SOME_THREADS, TL_CPU_NONE);
  if (survey != NULL && survey->unrecorded_cpu != TL_CPU_NONE)
    add_gap_of_whole_trace (data, trace, TL_GAP_MISSING_FILE, survey->unrecorded_cpu);
  return TL_HOOK_CONTINUE;
}

static void
tl_coverage_subscribe (TlAnalysis *analysis, TlTracesetContext *context, TlKernelState *state)
{
  TL_COVERAGE (analysis)->state = state;
  tl_traceset_context_add_trace_hook (context, TL_STAGE_BEFORE, TL_PRIORITY_AFTER_STATE,
                                      add_surveyed_gaps, analysis, NULL);
  tl_traceset_context_add_loss_hook (context, TL_PRIORITY_AFTER_STATE, on_loss, analysis, NULL);
}

static void
tl_coverage_write (TlAnalysis *analysis, GByteArray *out)
{
  tl_bytes_put_array (out, TL_COVERAGE (analysis)->gaps);
  tl_bytes_put_uint (out, TL_COVERAGE (analysis)->n_lost_events);
}

static void
tl_coverage_read (TlAnalysis *analysis, TlByteReader *reader)
{
  TlCoverage *self = TL_COVERAGE (analysis);
  TlTraceset *traceset = tl_model_get_traceset (tl_analysis_get_model (analysis));

  tl_bytes_take_array (reader, self->gaps);
  self->n_lost_events = tl_bytes_take_uint (reader);

  for (guint i = 0; i < self->gaps->len; i++)
    {
      const TlGap *gap = &g_array_index (self->gaps, TlGap, i);

      reader->failed |= gap->loss.cause >= TL_N_GAP_CAUSES ||
                        gap->trace >= tl_traceset_get_n_traces (traceset) ||
                        gap->host >= tl_traceset_get_n_traces (traceset) ||
                        (gap->tracefile >= tl_traceset_get_n_tracefiles (traceset) &&
                         gap->tracefile != TL_GAP_NO_TRACEFILE);
    }
}

static void
tl_coverage_finalize (GObject *object)
{
  g_array_unref (TL_COVERAGE (object)->gaps);
  G_OBJECT_CLASS (tl_coverage_parent_class)->finalize (object);
}

static void
tl_coverage_class_init (TlCoverageClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = tl_coverage_finalize;
  TL_ANALYSIS_CLASS (klass)->subscribe = tl_coverage_subscribe;
  TL_ANALYSIS_CLASS (klass)->write = tl_coverage_write;
  TL_ANALYSIS_CLASS (klass)->read = tl_coverage_read;
}

static void
tl_coverage_init (TlCoverage *self)
{
  self->gaps = g_array_new (FALSE, FALSE, sizeof (TlGap));
}

/* Questions */

/* The kernel state gives a trace of its own to each host, so hosts never outnumber traces.
 * Returns: for each host, when it was recording, within the model's range. */
static TlRange *
find_host_ranges (TlModel *model)
{
  g_autoptr (TlCatalog) catalog = tl_catalog_new (model);
  TlTraceset *traceset = tl_model_get_traceset (model);
  guint n_traces = tl_traceset_get_n_traces (traceset);
  TlRange *ranges = g_new0 (TlRange, n_traces);

  for (guint host = 0; host < n_traces; host++)
    ranges[host] = (TlRange){ TL_TIME_MAX, TL_TIME_MIN };

  for (guint i = 0; i < tl_traceset_get_n_tracefiles (traceset); i++)
    {
      TlTracefile *tracefile = tl_traceset_get_tracefile (traceset, i);
      TlTime offset = tl_trace_get_time_offset (tracefile->trace);
      guint host = tl_catalog_get_trace_host (catalog, tl_trace_get_index (tracefile->trace));

      if (host < n_traces && !tl_range_is_empty (tracefile->bounds))
        ranges[host] =
            (TlRange){ MIN (ranges[host].begin, tl_time_shift (tracefile->bounds.begin, offset)),
                       MAX (ranges[host].end, tl_time_shift (tracefile->bounds.end, offset)) };
    }

  for (guint host = 0; host < n_traces; host++)
    ranges[host] = tl_range_intersect (
        tl_range_is_empty (ranges[host]) ? TL_RANGE_ALL : ranges[host], tl_model_get_range (model));
  return ranges;
}

/* Returns: FALSE if nothing is left of it within the recording. */
static gboolean
fit_to_recording (TlGap *gap, TlRange recording)
{
  TlLoss *loss = &gap->loss;

  if (tl_gap_is_loss (gap))
    return loss->n_events > 0 || loss->n_packets > 0 || loss->range.begin < recording.end;

  if (loss->cause != TL_GAP_ENDED)
    loss->range.begin = TL_TIME_MIN;
  if (loss->cause != TL_GAP_OVERWRITTEN)
    loss->range.end = TL_TIME_MAX;
  loss->range = tl_range_intersect (loss->range, recording);
  if (!tl_range_is_empty (loss->range))
    return TRUE;

  loss->range.end = loss->range.begin;
  return loss->n_events > 0;
}

static GHashTable *
map_cpu_ids (TlModel *model)
{
  g_autoptr (TlCatalog) catalog = tl_catalog_new (model);
  GHashTable *ids = g_hash_table_new (NULL, NULL);

  for (TlCpuId id = 0; id < catalog->n_cpus; id++)
    {
      const TlCpuInfo *cpu = tl_catalog_get_cpu (catalog, id);

      g_hash_table_insert (ids, GUINT_TO_POINTER ((guint) cpu->host << 16 | cpu->number),
                           GUINT_TO_POINTER (id));
    }
  return ids;
}

static int
compare_beginnings (gconstpointer left, gconstpointer right)
{
  TlTime a = ((const TlGap *) left)->loss.range.begin;
  TlTime b = ((const TlGap *) right)->loss.range.begin;

  return (a > b) - (a < b);
}

GArray *
tl_coverage_list_gaps (TlModel *model, TlRange range)
{
  g_autoptr (TlModelLock) lock = tl_model_lock (model);
  TlCoverage *self = tl_model_get_analysis (model, TL_TYPE_COVERAGE);
  TlTraceset *traceset = tl_model_get_traceset (model);
  GArray *gaps = g_array_new (FALSE, FALSE, sizeof (TlGap));

  if (self->gaps->len == 0)
    return gaps;

  g_autofree TlRange *recordings = find_host_ranges (model);
  g_autoptr (GHashTable) cpu_ids = map_cpu_ids (model);

  for (guint i = 0; i < self->gaps->len; i++)
    {
      TlGap gap = g_array_index (self->gaps, TlGap, i);
      gpointer id;

      if (!fit_to_recording (&gap, recordings[gap.host]) || !tl_gap_touches (&gap, range))
        continue;

      if (gap.hides_kernel_state && gap.cpu_number != TL_CPU_NONE &&
          g_hash_table_lookup_extended (
              cpu_ids, GUINT_TO_POINTER ((guint) gap.host << 16 | gap.cpu_number), NULL, &id))
        gap.cpu = GPOINTER_TO_UINT (id);
      gap.stream = gap.tracefile != TL_GAP_NO_TRACEFILE
                       ? tl_traceset_get_tracefile (traceset, gap.tracefile)->name
                       : tl_trace_get_name (tl_traceset_get_trace (traceset, gap.trace));
      g_array_append_val (gaps, gap);
    }

  g_array_sort (gaps, compare_beginnings);
  return gaps;
}

guint64
tl_coverage_count_lost_events (TlModel *model)
{
  g_autoptr (TlModelLock) lock = tl_model_lock (model);

  return TL_COVERAGE (tl_model_get_analysis (model, TL_TYPE_COVERAGE))->n_lost_events;
}

/* Returns: for each host, whether it has a kernel trace. */
static gboolean *
find_hosts_with_cpus (TlModel *model)
{
  g_autoptr (TlCatalog) catalog = tl_catalog_new (model);
  gboolean *has_cpus = g_new0 (gboolean, tl_traceset_get_n_traces (tl_model_get_traceset (model)));

  for (TlCpuId id = 0; id < catalog->n_cpus; id++)
    has_cpus[tl_catalog_get_cpu (catalog, id)->host] = TRUE;
  return has_cpus;
}

TlRange
tl_coverage_get_common_range (TlModel *model)
{
  g_autoptr (TlModelLock) lock = tl_model_lock (model);
  g_autoptr (GArray) gaps = tl_coverage_list_gaps (model, TL_RANGE_ALL);
  g_autofree TlRange *common = find_host_ranges (model);
  g_autofree gboolean *has_cpus = find_hosts_with_cpus (model);
  g_autoptr (TlCatalog) catalog = tl_catalog_new (model);
  TlRange hull = { TL_TIME_MAX, TL_TIME_MIN };

  if (gaps->len == 0)
    return tl_model_get_range (model);

  for (guint i = 0; i < gaps->len; i++)
    {
      const TlGap *gap = &g_array_index (gaps, TlGap, i);
      TlRange *range = &common[gap->host];

      if (has_cpus[gap->host] && !gap->hides_kernel_state)
        continue;
      if (gap->loss.cause == TL_GAP_OVERWRITTEN)
        range->begin = MAX (range->begin, gap->loss.range.end);
      else if (gap->loss.cause == TL_GAP_ENDED)
        range->end = MIN (range->end, gap->loss.range.begin);
      else if (gap->loss.cause == TL_GAP_MISSING_FILE && gap->cpu_number != TL_CPU_NONE)
        range->end = TL_TIME_MIN;
    }

  for (guint host = 0; host < catalog->n_hosts; host++)
    if (!tl_range_is_empty (common[host]))
      hull = (TlRange){ MIN (hull.begin, common[host].begin), MAX (hull.end, common[host].end) };
  return tl_range_is_empty (hull) ? (TlRange){ 0, 0 } : hull;
}

TlRange
tl_coverage_get_opening_range (TlModel *model)
{
  g_autoptr (TlModelLock) lock = tl_model_lock (model);
  TlRange common = tl_coverage_get_common_range (model);
  TlTime whole = tl_range_length (tl_model_get_range (model));

  return whole - tl_range_length (common) > whole / TL_NOTABLE_GAP_FRACTION ? common
                                                                            : (TlRange){ 0, 0 };
}

static gboolean
hides_waits (TlModel *model, const TlGap *gap)
{
  if (gap->loss.cause != TL_GAP_SOME_THREADS)
    return gap->hides_kernel_state;

  const TlSurvey *survey =
      tl_survey_peek (tl_traceset_get_trace (tl_model_get_traceset (model), gap->trace));

  return survey != NULL && g_hash_table_size (survey->followed_tids) == 0;
}

gboolean
tl_coverage_hides_all_waits (TlModel *model, TlRange range)
{
  g_autoptr (TlModelLock) lock = tl_model_lock (model);
  g_autoptr (GArray) gaps = tl_coverage_list_gaps (model, range);
  g_autofree TlRange *shown = find_host_ranges (model);
  g_autofree gboolean *has_cpus = find_hosts_with_cpus (model);
  gboolean hides_any = FALSE;

  /* The gaps come in order, so each can only move the start of what is shown. */
  for (guint i = 0; i < gaps->len; i++)
    {
      const TlGap *gap = &g_array_index (gaps, TlGap, i);
      TlTime *begin = &shown[gap->host].begin;

      if (hides_waits (model, gap) && gap->loss.range.begin <= MAX (*begin, range.begin))
        {
          *begin = MAX (*begin, gap->loss.range.end);
          hides_any = TRUE;
        }
    }

  for (guint host = 0; host < tl_traceset_get_n_traces (tl_model_get_traceset (model)); host++)
    if (has_cpus[host] && !tl_range_is_empty (tl_range_intersect (shown[host], range)))
      return FALSE;
  return hides_any;
}

char *
tl_gap_name_place (const TlGap *gap)
{
  if (gap->hides_kernel_state && gap->cpu_number != TL_CPU_NONE)
    return tl_cpu_name_format (gap->cpu_number);

  g_autofree char *name = tl_text_to_printable (gap->stream, -1);

  return g_strdup_printf (_ ("stream %s"), name);
}

char *
tl_gap_describe (const TlGap *gap)
{
  g_autofree char *place = tl_gap_name_place (gap);
  g_autofree char *count = tl_count_format (gap->loss.n_events);

  switch (gap->loss.cause)
    {
    case TL_GAP_OVERWRITTEN:
      return g_strdup_printf (_ ("%s does not reach back this far"), place);
    case TL_GAP_ENDED:
      return g_strdup_printf (_ ("%s ends early"), place);
    case TL_GAP_DAMAGED:
      return g_strdup_printf (_ ("%s is damaged"), place);
    case TL_GAP_MISSING_FILE:
      return g_strdup_printf (_ ("%s is not in the trace"), place);
    case TL_GAP_SOME_THREADS:
      return g_strdup (_ ("only some threads were recorded"));
    default:
      return gap->loss.n_events == 0
                 ? g_strdup_printf (_ ("%s lacks events"), place)
                 : g_strdup_printf (
                       ngettext ("%s lost %s event", "%s lost %s events", gap->loss.n_events),
                       place, count);
    }
}
