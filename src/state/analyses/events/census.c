#include "state/analyses/events/census.h"

#include "state/model/model.h"

#include <fnmatch.h>

/* The density is averaged over runs of events. They lengthen with the trace, so that a small one is
 * exact and a large one costs little. */
#define EVENTS_PER_RUN_STEP 8192
#define MAX_RUN_LENGTH 128

typedef struct
{
  guint64 count; /* Once loading has ended. */
  guint trace;
  guint klass;
} Tally;

struct _TlCensus
{
  TlAnalysis parent_instance;

  GHashTable *tallies; /* From a class to its Tally. */
  TlRowId density_row;

  /* While loading. */
  TlTracesetContext *context;
  guint64 run_first;
  guint64 run_limit;
  TlTime run_begin;
};

G_DEFINE_FINAL_TYPE (TlCensus, tl_census, TL_TYPE_ANALYSIS)

static TlModel *
get_model (TlCensus *self)
{
  return tl_analysis_get_model (TL_ANALYSIS (self));
}

static void
end_run (TlCensus *self, TlTime end, guint64 ordinal)
{
  if (end == self->run_begin)
    return;

  if (self->run_begin != TL_TIME_NONE)
    tl_history_set_number (
        tl_model_get_history (get_model (self)), self->density_row, self->run_begin,
        (double) (ordinal - self->run_first) * TL_SECOND / (end - self->run_begin));

  self->run_begin = end;
  self->run_first = ordinal;
  self->run_limit = ordinal + MIN (1 + ordinal / EVENTS_PER_RUN_STEP, MAX_RUN_LENGTH);
}

static guint64
on_sample (const TlEvent *event, guint64 ordinal, gpointer data)
{
  TlCensus *self = data;

  if (ordinal >= self->run_limit)
    end_run (self, event->time, ordinal);
  return self->run_limit;
}

static void
add_tally (TlCensus *self, const TlEventClass *klass, guint64 count)
{
  Tally *tally = g_new (Tally, 1);

  *tally = (Tally){ count, tl_trace_get_index (klass->trace), klass->id };
  g_hash_table_insert (self->tallies, (gpointer) klass, tally);
}

static void
on_class (TlTracesetContext *context, const TlEventClass *klass, gpointer data)
{
  add_tally (data, klass, 0);
}

static void
tl_census_subscribe (TlAnalysis *analysis, TlTracesetContext *context, TlKernelState *state)
{
  TlCensus *self = TL_CENSUS (analysis);

  self->context = context;
  self->density_row = tl_history_add_row (tl_model_get_history (get_model (self)), TL_ROW_COUNTER);
  tl_traceset_context_add_class_hook (context, on_class, self, NULL);
  tl_traceset_context_add_sample_hook (context, on_sample, self, NULL);
}

static void
keep_count (gpointer klass, gpointer tally, gpointer context)
{
  ((Tally *) tally)->count = tl_traceset_context_count_events (context, klass);
}

static void
tl_census_finish (TlAnalysis *analysis, TlTime end)
{
  TlCensus *self = TL_CENSUS (analysis);

  end_run (self, end, tl_traceset_context_get_ordinal (self->context));
  g_hash_table_foreach (self->tallies, keep_count, g_steal_pointer (&self->context));
}

static void
tl_census_write (TlAnalysis *analysis, GByteArray *out)
{
  TlCensus *self = TL_CENSUS (analysis);
  GHashTableIter iter;
  Tally *tally;

  tl_bytes_put_uint (out, self->density_row);
  tl_bytes_put_uint (out, g_hash_table_size (self->tallies));

  for (g_hash_table_iter_init (&iter, self->tallies);
       g_hash_table_iter_next (&iter, NULL, (gpointer *) &tally);)
    {
      tl_bytes_put_uint (out, tally->trace);
      tl_bytes_put_uint (out, tally->klass);
      tl_bytes_put_uint (out, tally->count);
    }
}

static void
tl_census_read (TlAnalysis *analysis, TlByteReader *reader)
{
  TlCensus *self = TL_CENSUS (analysis);
  TlTraceset *traceset = tl_model_get_traceset (get_model (self));

  self->density_row = tl_bytes_take_uint (reader);

  for (guint n_tallies = tl_bytes_take_count (reader); n_tallies > 0 && !reader->failed;
       n_tallies--)
    {
      guint64 index = tl_bytes_take_uint (reader);
      guint64 id = tl_bytes_take_uint (reader);
      TlTrace *trace = index < tl_traceset_get_n_traces (traceset)
                           ? tl_traceset_get_trace (traceset, index)
                           : NULL;

      if (trace != NULL && id < tl_trace_get_n_event_classes (trace))
        add_tally (self, tl_trace_get_event_class (trace, id), tl_bytes_take_uint (reader));
      else
        reader->failed = TRUE;
    }
}

static void
tl_census_finalize (GObject *object)
{
  TlCensus *self = TL_CENSUS (object);

  g_hash_table_unref (self->tallies);
  G_OBJECT_CLASS (tl_census_parent_class)->finalize (object);
}

static void
tl_census_class_init (TlCensusClass *klass)
{
  TlAnalysisClass *analysis_class = TL_ANALYSIS_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = tl_census_finalize;
  analysis_class->subscribe = tl_census_subscribe;
  analysis_class->finish = tl_census_finish;
  analysis_class->write = tl_census_write;
  analysis_class->read = tl_census_read;
}

static void
tl_census_init (TlCensus *self)
{
  self->tallies = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  self->run_begin = TL_TIME_NONE;
}

guint64
tl_census_count_class (TlCensus *self, const TlEventClass *klass)
{
  g_autoptr (TlModelLock) lock = tl_model_lock (tl_analysis_get_model (TL_ANALYSIS (self)));

  if (self->context != NULL)
    return tl_traceset_context_count_events (self->context, klass);

  const Tally *tally = g_hash_table_lookup (self->tallies, klass);

  return tally ? tally->count : 0;
}

guint64
tl_census_count_trace (TlCensus *self, TlTrace *trace)
{
  g_autoptr (TlModelLock) lock = tl_model_lock (tl_analysis_get_model (TL_ANALYSIS (self)));
  guint64 count = 0;

  for (guint id = 0; id < tl_trace_get_n_event_classes (trace); id++)
    count += tl_census_count_class (self, tl_trace_get_event_class (trace, id));

  return count;
}

static gboolean
class_matches (gpointer klass, gpointer tally, gpointer pattern)
{
  return fnmatch (pattern, ((const TlEventClass *) klass)->name, 0) == 0;
}

gboolean
tl_census_has_events (TlCensus *self, const char *pattern)
{
  g_autoptr (TlModelLock) lock = tl_model_lock (tl_analysis_get_model (TL_ANALYSIS (self)));

  return g_hash_table_find (self->tallies, class_matches, (gpointer) pattern) != NULL;
}

TlRowId
tl_census_get_density_row (TlCensus *self)
{
  g_autoptr (TlModelLock) lock = tl_model_lock (tl_analysis_get_model (TL_ANALYSIS (self)));

  return self->density_row;
}
