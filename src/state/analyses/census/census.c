#include "state/analyses/census/census.h"

#include "state/store/cache/record-table.h"

#include <fnmatch.h>

/* The density is averaged over runs of events. They lengthen with the trace, so that a small one is
 * exact and a large one costs little. */
#define EVENTS_PER_RUN_STEP 8192
#define MAX_RUN_LENGTH 128

typedef struct
{
  TlRecordKey key; /* The index of a trace, and the id of a class. */
  guint64 count;   /* Once loading has ended. */
} Tally;

typedef struct
{
  TlAnalysis analysis;

  TlRecordTable tallies; /* For the classes that had an event. */
  TlRowId density_row;

  /* While loading. */
  TlTracesetContext *context;
  guint64 run_first;
  guint64 run_limit;
  TlTime run_begin;
} Census;

static void
end_run (Census *self, TlTime end, guint64 ordinal)
{
  if (end == self->run_begin)
    return;

  if (self->run_begin != TL_TIME_NONE)
    tl_history_set_number (
        tl_model_get_history (self->analysis.model), self->density_row, self->run_begin,
        (double) (ordinal - self->run_first) * TL_SECOND / (end - self->run_begin));

  self->run_begin = end;
  self->run_first = ordinal;
  self->run_limit = ordinal + MIN (1 + ordinal / EVENTS_PER_RUN_STEP, MAX_RUN_LENGTH);
}

static guint64
on_sample (const TlEvent *event, guint64 ordinal, gpointer data)
{
  Census *self = data;

  if (ordinal >= self->run_limit)
    end_run (self, event->time, ordinal);
  return self->run_limit;
}

static TlRecordKey
get_key (const TlEventClass *klass)
{
  return (TlRecordKey){ tl_trace_get_index (klass->trace), klass->id };
}

static void
on_class (TlTracesetContext *context, const TlEventClass *klass, gpointer data)
{
  tl_record_table_obtain (&((Census *) data)->tallies, get_key (klass));
}

static void
subscribe (gpointer data, TlTracesetContext *context, TlKernelState *state)
{
  Census *self = data;

  self->context = context;
  self->density_row =
      tl_history_add_row (tl_model_get_history (self->analysis.model), TL_ROW_COUNTER);
  tl_traceset_context_add_class_hook (context, on_class, self, NULL);
  tl_traceset_context_add_sample_hook (context, on_sample, self, NULL);
}

static void
finish (gpointer data, TlTime end)
{
  Census *self = data;

  end_run (self, end, tl_traceset_context_get_ordinal (self->context));
  for (guint i = 0; i < self->tallies.n_records; i++)
    {
      Tally *tally = tl_record_table_get (&self->tallies, i);
      TlTrace *trace =
          tl_traceset_get_trace (tl_model_get_traceset (self->analysis.model), tally->key.high);

      tally->count = tl_traceset_context_count_events (
          self->context, tl_trace_get_event_class (trace, tally->key.low));
    }
  self->context = NULL;
}

static void
init (gpointer data, TlKeeper *keeper)
{
  Census *self = data;

  tl_record_table_init_kept (&self->tallies, sizeof (Tally), keeper);
  tl_keeper_add_value (keeper, &self->density_row, sizeof self->density_row);
  self->run_begin = TL_TIME_NONE;
}

const TlAnalysisType tl_census_analysis = { sizeof (Census), init, NULL, subscribe,
                                            .finish = finish };

guint64
tl_census_count_class (TlModel *model, const TlEventClass *klass)
{
  g_autoptr (TlModelLock) lock = tl_model_lock (model);
  const Census *self = tl_model_get_analysis (model, &tl_census_analysis);
  const Tally *tally = tl_record_table_find (&self->tallies, get_key (klass));

  if (self->context != NULL)
    return tl_traceset_context_count_events (self->context, klass);
  return tally ? tally->count : 0;
}

guint64
tl_census_count_trace (TlModel *model, TlTrace *trace)
{
  g_autoptr (TlModelLock) lock = tl_model_lock (model);
  guint64 count = 0;

  for (guint id = 0; id < tl_trace_get_n_event_classes (trace); id++)
    count += tl_census_count_class (model, tl_trace_get_event_class (trace, id));

  return count;
}

static gboolean
has_class (TlModel *model, gboolean (*matches) (const TlEventClass *, gconstpointer),
           gconstpointer data)
{
  g_autoptr (TlModelLock) lock = tl_model_lock (model);
  const Census *self = tl_model_get_analysis (model, &tl_census_analysis);
  TlTraceset *traceset = tl_model_get_traceset (model);

  for (guint i = 0; i < tl_traceset_get_n_traces (traceset); i++)
    {
      TlTrace *trace = tl_traceset_get_trace (traceset, i);

      for (guint id = 0, n_classes = tl_trace_get_n_event_classes (trace); id < n_classes; id++)
        if (tl_record_table_find (&self->tallies, (TlRecordKey){ i, id }) != NULL &&
            matches (tl_trace_get_event_class (trace, id), data))
          return TRUE;
    }

  return FALSE;
}

static gboolean
has_name (const TlEventClass *klass, gconstpointer pattern)
{
  return fnmatch (pattern, klass->name, 0) == 0;
}

gboolean
tl_census_has_events (TlModel *model, const char *pattern)
{
  return has_class (model, has_name, pattern);
}

static gboolean
is_essential (const TlEventClass *klass, gconstpointer rules)
{
  TlBoundRule bound;

  return tl_rules_match (rules, klass, &bound) && bound.rule->is_essential;
}

gboolean
tl_census_has_essential_events (TlModel *model, const TlRule *rules)
{
  return has_class (model, is_essential, rules);
}

TlRowId
tl_census_get_density_row (TlModel *model)
{
  g_autoptr (TlModelLock) lock = tl_model_lock (model);

  return ((const Census *) tl_model_get_analysis (model, &tl_census_analysis))->density_row;
}
