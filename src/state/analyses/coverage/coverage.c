#include "state/analyses/coverage/coverage.h"

#include "core/text/count-format.h"
#include "core/text/text.h"
#include "state/analyses/timelines/names.h"
#include "state/kernel/survey.h"
#include "state/store/cache/record-table.h"

#include <glib/gi18n.h>

typedef struct
{
  TlRange recording; /* Within the model's range. */
  gboolean has_cpus;
} Host;

typedef struct
{
  TlAnalysis analysis;

  GArray *reported;     /* TlGap, without @cpu and @stream. */
  TlKernelState *state; /* While loading. */

  /* Derived from those, at the model's @revision. */
  GArray *gaps; /* Complete, cut to their host's recording, and sorted. */
  Host *hosts;  /* As many as there are traces, which hosts never outnumber. */
  guint n_hosts;
  guint64 revision;
} Coverage;

/* Recording */

static void
add_gap (Coverage *self, TlTrace *trace, TlGap gap)
{
  gap.trace = tl_trace_get_index (trace);
  gap.host = tl_kernel_state_get_trace_host (self->state, trace);
  gap.cpu = TL_CPU_ID_NONE;
  g_array_append_val (self->reported, gap);
}

static void
on_loss (TlTracefile *tracefile, const TlLoss *loss, gpointer data)
{
  add_gap (data, tracefile->trace,
           (TlGap){ *loss, .tracefile = tracefile->index, .cpu_number = tracefile->cpu,
                    .hides_kernel_state = tl_kernel_state_is_driven_by (tracefile) });
}

static void
add_gap_of_whole_trace (Coverage *self, TlTrace *trace, TlGapCause cause, gint32 cpu)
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
subscribe (gpointer self, TlTracesetContext *context, TlKernelState *state)
{
  ((Coverage *) self)->state = state;
  tl_traceset_context_add_trace_hook (context, TL_STAGE_BEFORE, TL_PRIORITY_AFTER_STATE,
                                      add_surveyed_gaps, self, NULL);
  tl_traceset_context_add_loss_hook (context, TL_PRIORITY_AFTER_STATE, on_loss, self, NULL);
}

static void
check_cached_gaps (gpointer data, TlByteReader *reader)
{
  Coverage *self = data;
  TlTraceset *traceset = tl_model_get_traceset (self->analysis.model);

  for (guint i = 0; i < self->reported->len; i++)
    {
      const TlGap *gap = &g_array_index (self->reported, TlGap, i);

      reader->failed |= gap->loss.cause >= TL_N_GAP_CAUSES ||
                        gap->trace >= tl_traceset_get_n_traces (traceset) ||
                        gap->host >= tl_traceset_get_n_traces (traceset) ||
                        (gap->tracefile >= tl_traceset_get_n_tracefiles (traceset) &&
                         gap->tracefile != TL_GAP_NO_TRACEFILE);
    }
}

static void
init (gpointer data, TlKeeper *keeper)
{
  Coverage *self = data;

  self->reported = tl_keeper_add_array (keeper, sizeof (TlGap));
  self->gaps = g_array_new (FALSE, FALSE, sizeof (TlGap));
  self->revision = G_MAXUINT64;
  tl_keeper_add (keeper, self, NULL, check_cached_gaps, NULL);
}

static void
clear (gpointer self)
{
  g_array_unref (((Coverage *) self)->gaps);
  g_free (((Coverage *) self)->hosts);
}

const TlAnalysisType tl_coverage_analysis = { sizeof (Coverage), init, clear, subscribe };

/* Questions */

static void
describe_hosts (Coverage *self, const TlCatalog *catalog)
{
  TlTraceset *traceset = tl_model_get_traceset (catalog->model);

  self->n_hosts = tl_traceset_get_n_traces (traceset);
  self->hosts = g_renew (Host, self->hosts, self->n_hosts);
  for (guint host = 0; host < self->n_hosts; host++)
    self->hosts[host] = (Host){ TL_RANGE_NONE };
  for (TlCpuId id = 0; id < catalog->n_cpus; id++)
    self->hosts[catalog->cpus[id].host].has_cpus = TRUE;

  for (guint i = 0; i < tl_traceset_get_n_tracefiles (traceset); i++)
    {
      TlTracefile *tracefile = tl_traceset_get_tracefile (traceset, i);
      guint host = tl_catalog_get_trace_host (catalog, tl_trace_get_index (tracefile->trace));

      if (host < self->n_hosts)
        self->hosts[host].recording =
            tl_range_union (self->hosts[host].recording, tl_tracefile_get_bounds (tracefile));
    }

  for (Host *host = self->hosts; host < self->hosts + self->n_hosts; host++)
    host->recording =
        tl_range_intersect (tl_range_is_empty (host->recording) ? TL_RANGE_ALL : host->recording,
                            tl_model_get_range (catalog->model));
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

static int
compare_beginnings (gconstpointer left, gconstpointer right)
{
  TlTime a = ((const TlGap *) left)->loss.range.begin;
  TlTime b = ((const TlGap *) right)->loss.range.begin;

  return (a > b) - (a < b);
}

static void
derive_gaps (Coverage *self)
{
  g_autoptr (TlCatalog) catalog = tl_model_ref_catalog (self->analysis.model);
  TlTraceset *traceset = tl_model_get_traceset (catalog->model);
  g_auto (TlRecordTable) cpus; /* Record N is the host and the number of the CPU with id N. */

  tl_record_table_init (&cpus, sizeof (TlRecordKey));
  for (TlCpuId id = 0; id < catalog->n_cpus; id++)
    tl_record_table_obtain (&cpus,
                            (TlRecordKey){ catalog->cpus[id].host, catalog->cpus[id].number });
  describe_hosts (self, catalog);

  g_array_set_size (self->gaps, 0);
  for (guint i = 0; i < self->reported->len; i++)
    {
      TlGap gap = g_array_index (self->reported, TlGap, i);
      guint id = tl_record_table_obtain (&cpus, (TlRecordKey){ gap.host, gap.cpu_number });

      if (gap.hides_kernel_state && id < catalog->n_cpus)
        gap.cpu = id;
      gap.stream = gap.tracefile != TL_GAP_NO_TRACEFILE
                       ? tl_traceset_get_tracefile (traceset, gap.tracefile)->name
                       : tl_trace_get_name (tl_traceset_get_trace (traceset, gap.trace));
      if (fit_to_recording (&gap, self->hosts[gap.host].recording))
        g_array_append_val (self->gaps, gap);
    }

  g_array_sort (self->gaps, compare_beginnings);
}

/* The caller holds the model's lock. Without gaps, it has no hosts either. */
static const Coverage *
get_up_to_date (TlModel *model)
{
  static GMutex mutex; /* Readers share the model's lock. */
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&mutex);
  Coverage *self = tl_model_get_analysis (model, &tl_coverage_analysis);

  if (self->revision != tl_model_get_revision (model) && self->reported->len > 0)
    derive_gaps (self);
  self->revision = tl_model_get_revision (model);
  return self;
}

GArray *
tl_coverage_list_gaps (TlModel *model, TlRange range)
{
  g_autoptr (TlModelLock) lock = tl_model_lock (model);
  GArray *all = get_up_to_date (model)->gaps;
  GArray *gaps = g_array_new (FALSE, FALSE, sizeof (TlGap));

  for (guint i = 0; i < all->len; i++)
    if (tl_gap_touches (&g_array_index (all, TlGap, i), range))
      g_array_append_val (gaps, g_array_index (all, TlGap, i));
  return gaps;
}

guint64
tl_coverage_count_lost_events (TlModel *model)
{
  g_autoptr (TlModelLock) lock = tl_model_lock (model);
  GArray *gaps = get_up_to_date (model)->gaps;
  guint64 count = 0;

  for (guint i = 0; i < gaps->len; i++)
    count += g_array_index (gaps, TlGap, i).loss.n_events;
  return count;
}

TlRange
tl_coverage_get_common_range (TlModel *model)
{
  g_autoptr (TlModelLock) lock = tl_model_lock (model);
  const Coverage *self = get_up_to_date (model);
  g_autofree Host *common = g_memdup2 (self->hosts, self->n_hosts * sizeof (Host));
  g_autoptr (TlCatalog) catalog = tl_model_ref_catalog (model);
  TlRange hull = TL_RANGE_NONE;

  if (self->gaps->len == 0)
    return tl_model_get_range (model);

  for (guint i = 0; i < self->gaps->len; i++)
    {
      const TlGap *gap = &g_array_index (self->gaps, TlGap, i);
      TlRange *range = &common[gap->host].recording;

      if (common[gap->host].has_cpus && !gap->hides_kernel_state)
        continue;
      if (gap->loss.cause == TL_GAP_OVERWRITTEN)
        range->begin = MAX (range->begin, gap->loss.range.end);
      else if (gap->loss.cause == TL_GAP_ENDED)
        range->end = MIN (range->end, gap->loss.range.begin);
      else if (gap->loss.cause == TL_GAP_MISSING_FILE && gap->cpu_number != TL_CPU_NONE)
        range->end = TL_TIME_MIN;
    }

  for (guint host = 0; host < catalog->n_hosts; host++)
    hull = tl_range_union (hull, common[host].recording);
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
  const Coverage *self = get_up_to_date (model);
  g_autofree Host *shown = g_memdup2 (self->hosts, self->n_hosts * sizeof (Host));
  gboolean hides_any = FALSE;

  /* The gaps come in order, so each can only move the start of what is shown. */
  for (guint i = 0; i < self->gaps->len; i++)
    {
      const TlGap *gap = &g_array_index (self->gaps, TlGap, i);
      TlTime *begin = &shown[gap->host].recording.begin;

      if (tl_gap_touches (gap, range) && hides_waits (model, gap) &&
          gap->loss.range.begin <= MAX (*begin, range.begin))
        {
          *begin = MAX (*begin, gap->loss.range.end);
          hides_any = TRUE;
        }
    }

  for (guint host = 0; host < self->n_hosts; host++)
    if (shown[host].has_cpus &&
        !tl_range_is_empty (tl_range_intersect (shown[host].recording, range)))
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
