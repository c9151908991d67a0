#include "state/statistics/statistics.h"

#include "state/kernel/timelines.h"
#include "state/statistics/functions.h"
#include "state/statistics/leaves.h"
#include "state/summaries/record-table.h"

struct _TlStatistics
{
  TlSummarizer parent_instance;
};

G_DEFINE_FINAL_TYPE (TlStatistics, tl_statistics, TL_TYPE_SUMMARIZER)

static void
tl_statistics_class_init (TlStatisticsClass *klass)
{
  TL_SUMMARIZER_CLASS (klass)->collector = &tl_stat_leaf_collector;
}

static void
tl_statistics_init (TlStatistics *self)
{
}

struct _TlTally
{
  TlModel *model;
  TlRange range;
  TlCallProfile *profile; /* Made when it is first needed. */
  GArray *digests;
  GArray *host_traces;     /* By host: the index of the trace that its time belongs to. */
  TlRecordTable cpus;      /* CpuGap, for the CPUs of kernel traces. */
  TlRecordTable strangers; /* Stranger */
};

typedef struct
{
  TlRecordKey key; /* Its host and its number. */
  TlTime unknown_ns;
} CpuGap;

/* A thread that no kernel trace explains. */
typedef struct
{
  TlRecordKey key; /* Its value, and 0. */
  TlStringId name;
} Stranger;

static TlRecordKey
get_cpu_key (guint host, gint32 number)
{
  return (TlRecordKey){ host, (guint32) number };
}

static TlKernelTimelines *
get_timelines (TlTally *self)
{
  return tl_model_get_analysis (self->model, TL_TYPE_KERNEL_TIMELINES);
}

static guint
find_host_trace (TlTally *self, guint host)
{
  TlTraceset *traceset = tl_model_get_traceset (self->model);
  guint found = 0;
  gboolean found_kernel = FALSE;

  for (guint i = tl_traceset_get_n_traces (traceset); i-- > 0;)
    {
      TlTrace *trace = tl_traceset_get_trace (traceset, i);
      gboolean is_kernel = g_strcmp0 (tl_trace_get_env (trace, "domain"), "kernel") == 0;

      if (tl_kernel_timelines_get_trace_host (get_timelines (self), trace) == host &&
          (is_kernel || !found_kernel))
        {
          found = i;
          found_kernel = is_kernel;
        }
    }

  return found;
}

static void
list_hosts_and_cpus (TlTally *self, TlTime length)
{
  g_autoptr (TlModelLock) lock = tl_model_lock (self->model);
  TlKernelTimelines *timelines = get_timelines (self);

  for (guint host = 0; host < tl_kernel_timelines_get_n_hosts (timelines); host++)
    {
      guint trace = find_host_trace (self, host);

      g_array_append_val (self->host_traces, trace);
    }

  for (guint id = 0; id < tl_kernel_timelines_get_n_cpus (timelines); id++)
    {
      const TlCpuInfo *cpu = tl_kernel_timelines_get_cpu (timelines, id);
      CpuGap *gap = tl_record_table_lookup (&self->cpus, get_cpu_key (cpu->host, cpu->number));

      gap->unknown_ns = length;
    }
}

/* Leaves each CPU with the time that no leaf accounts for, and learns the names of strangers. */
static void
survey_digest (TlTally *self, const TlDigest *digest)
{
  TlByteReader reader = tl_digest_read (digest);
  TlStatLeaf leaf;

  while (tl_stat_leaf_take (&reader, &leaf))
    {
      if (leaf.times.cpu_ns != 0)
        {
          CpuGap *gap = tl_record_table_lookup (&self->cpus, get_cpu_key (leaf.host, leaf.cpu));

          gap->unknown_ns -= leaf.times.cpu_ns;
        }

      if (leaf.process_name != 0)
        {
          Stranger *stranger =
              tl_record_table_lookup (&self->strangers, (TlRecordKey){ leaf.process });

          stranger->name = leaf.process_name;
        }

      for (guint i = 0; i < leaf.n_counts; i++)
        tl_stat_leaf_take_count (&reader);
    }
}

TlTally *
tl_tally_new (TlModel *model, TlRange range, GCancellable *cancellable, GError **error)
{
  TlSummarizer *statistics = tl_model_get_analysis (model, TL_TYPE_STATISTICS);
  GArray *digests = tl_summarizer_cover (statistics, range, cancellable, error);

  if (digests == NULL)
    return NULL;

  TlTally *self = g_atomic_rc_box_new0 (TlTally);
  TlRange covered = { 0 };

  if (digests->len > 0)
    covered = (TlRange){ g_array_index (digests, TlDigest, 0).range.begin,
                         g_array_index (digests, TlDigest, digests->len - 1).range.end };

  self->model = g_object_ref (model);
  self->range = range;
  self->digests = digests;
  self->host_traces = g_array_new (FALSE, FALSE, sizeof (guint));
  tl_record_table_init (&self->cpus, sizeof (CpuGap));
  tl_record_table_init (&self->strangers, sizeof (Stranger));

  list_hosts_and_cpus (self,
                       tl_range_length (tl_range_intersect (covered, tl_model_get_range (model))));
  for (guint i = 0; i < digests->len; i++)
    survey_digest (self, &g_array_index (digests, TlDigest, i));

  return self;
}

TlTally *
tl_tally_ref (TlTally *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear_tally (gpointer data)
{
  TlTally *self = data;

  g_clear_pointer (&self->profile, tl_call_profile_unref);
  tl_record_table_clear (&self->cpus);
  tl_record_table_clear (&self->strangers);
  g_array_unref (self->host_traces);
  g_array_unref (self->digests);
  g_object_unref (self->model);
}

void
tl_tally_unref (TlTally *self)
{
  g_atomic_rc_box_release_full (self, clear_tally);
}

/* Grouping */

typedef struct
{
  TlTally *tally;
  TlStatPath scope;
  const TlStatLevel *levels;
  guint n_levels;
  GArray *nodes;
  TlRecordTable index; /* Record N is the parent and the value of node N + 1. */
} Grouping;

void
tl_measures_add (TlMeasures *sum, const TlMeasures *part)
{
  sum->events += part->events;
  sum->cpu_ns += part->cpu_ns;
  sum->cumulative_ns += part->cumulative_ns;
  sum->elapsed_ns += part->elapsed_ns;
  sum->idle_ns += part->idle_ns;
  sum->unknown_ns += part->unknown_ns;
}

static gboolean
is_within (const TlStatPath *path, const TlStatPath *scope)
{
  for (guint level = 0; scope->levels >> level != 0; level++)
    if (tl_stat_path_has (scope, level) &&
        (!tl_stat_path_has (path, level) || path->values[level] != scope->values[level]))
      return FALSE;

  return TRUE;
}

/* Adds @measures once to each node from the root down, as far as @path has the levels. */
static void
contribute (const TlStatPath *path, const TlMeasures *measures, gpointer grouping)
{
  Grouping *self = grouping;
  guint node = 0;

  if (!is_within (path, &self->scope))
    return;

  for (guint depth = 0;; depth++)
    {
      tl_measures_add (&g_array_index (self->nodes, TlStatNode, node).measures, measures);
      if (depth == self->n_levels || !tl_stat_path_has (path, self->levels[depth]))
        return;

      TlStatLevel level = self->levels[depth];
      TlStatNode child = { node, depth + 1, level, path->values[level] };

      node = tl_record_table_obtain (&self->index, (TlRecordKey){ node, child.value }) + 1;
      if (node == self->nodes->len)
        g_array_append_val (self->nodes, child);
    }
}

static TlStatPath
get_leaf_path (TlTally *self, const TlStatLeaf *leaf)
{
  TlStatPath path = { 0 };
  gboolean has_trace = leaf->host < self->host_traces->len;

  tl_stat_path_set (&path, TL_STAT_TRACE,
                    has_trace ? g_array_index (self->host_traces, guint, leaf->host) : 0);
  tl_stat_path_set (&path, TL_STAT_CPU, TL_STAT_ON_HOST (leaf->host, leaf->cpu));
  tl_stat_path_set (&path, TL_STAT_PROCESS, leaf->process);
  tl_stat_path_set (&path, TL_STAT_MODE, leaf->mode);
  tl_stat_path_set (&path, TL_STAT_SUBMODE, TL_STAT_IN_MODE (leaf->mode, leaf->submode));
  return path;
}

static void
group_digest (Grouping *self, const TlDigest *digest)
{
  TlByteReader reader = tl_digest_read (digest);
  TlStatLeaf leaf;

  while (tl_stat_leaf_take (&reader, &leaf))
    {
      TlStatPath path = get_leaf_path (self->tally, &leaf);

      if (leaf.times.cpu_ns != 0 || leaf.times.elapsed_ns != 0)
        contribute (&path, &leaf.times, self);

      for (guint i = 0; i < leaf.n_counts; i++)
        {
          TlStatLeafCount count = tl_stat_leaf_take_count (&reader);

          tl_stat_path_set (&path, TL_STAT_TRACE, count.trace);
          tl_stat_path_set (&path, TL_STAT_EVENT, count.name);
          contribute (&path, &(TlMeasures){ .events = count.n_events }, self);
        }
    }
}

static void
group_gaps (Grouping *self)
{
  for (guint i = 0; i < self->tally->cpus.n_records; i++)
    {
      const CpuGap *gap = tl_record_table_get (&self->tally->cpus, i);
      TlStatLeaf leaf = { .host = gap->key.high, .cpu = gap->key.low, .mode = TL_MODE_UNKNOWN };
      TlStatPath path = get_leaf_path (self->tally, &leaf);

      if (gap->unknown_ns > 0)
        contribute (&path, &(TlMeasures){ .unknown_ns = gap->unknown_ns }, self);
    }
}

static void
group_leaves (Grouping *self, GCancellable *cancellable)
{
  GArray *digests = self->tally->digests;

  for (guint i = 0; i < digests->len && !g_cancellable_is_cancelled (cancellable); i++)
    group_digest (self, &g_array_index (digests, TlDigest, i));
  group_gaps (self);
}

static void
group_functions (Grouping *self, GCancellable *cancellable)
{
  TlTally *tally = self->tally;

  if (g_atomic_pointer_get (&tally->profile) == NULL)
    {
      TlCallProfile *profile =
          tl_call_profile_new (tally->model, &(TlCallQuery){ tally->range }, cancellable, NULL);

      if (profile == NULL)
        return;
      if (!g_atomic_pointer_compare_and_exchange (&tally->profile, NULL, profile))
        tl_call_profile_unref (profile);
    }

  tl_stat_foreach_function (tally->profile, contribute, self);
}

static gboolean
has_function_level (const Grouping *self)
{
  for (guint i = 0; i < self->n_levels; i++)
    if (self->levels[i] == TL_STAT_FUNCTION)
      return TRUE;

  return tl_stat_path_has (&self->scope, TL_STAT_FUNCTION);
}

GArray *
tl_tally_group (TlTally *self, const TlStatPath *scope, const TlStatLevel *levels, guint n_levels,
                GCancellable *cancellable, GError **error)
{
  g_autoptr (GArray) nodes = g_array_new (FALSE, TRUE, sizeof (TlStatNode));
  Grouping grouping = { self, scope ? *scope : (TlStatPath){ 0 }, levels, n_levels, nodes };

  g_array_set_size (nodes, 1);
  tl_record_table_init (&grouping.index, sizeof (TlRecordKey));

  if (has_function_level (&grouping))
    group_functions (&grouping, cancellable);
  else
    group_leaves (&grouping, cancellable);

  tl_record_table_clear (&grouping.index);
  return g_cancellable_set_error_if_cancelled (cancellable, error) ? NULL
                                                                   : g_steal_pointer (&nodes);
}

/* Names */

static const char *
get_string (TlTally *self, TlStringId id)
{
  return tl_string_table_get (tl_model_get_strings (self->model), id);
}

static guint
get_host (guint64 value)
{
  return (value >> 32) - 1;
}

void
tl_tally_identify (TlTally *self, guint64 process, TlThreadIdentity *identity)
{
  *identity = (TlThreadIdentity){
    .birth = TL_TIME_NONE, .tid = TL_TID_NONE, .pid = TL_TID_NONE, .ptid = TL_TID_NONE
  };

  if (process > G_MAXUINT32)
    {
      const Stranger *stranger = tl_record_table_find (&self->strangers, (TlRecordKey){ process });

      identity->host = get_host (process);
      identity->tid = (gint32) process;
      g_strlcpy (identity->name, get_string (self, stranger ? stranger->name : 0),
                 sizeof identity->name);
    }
  else if (process != TL_THREAD_NONE)
    {
      g_autoptr (TlModelLock) lock = tl_model_lock (self->model);

      *identity = tl_kernel_timelines_get_thread (get_timelines (self), process)->identity;
    }
}

static char *
dup_process_name (TlTally *self, guint64 process)
{
  TlThreadIdentity identity;

  tl_tally_identify (self, process, &identity);
  if (identity.name[0] != '\0')
    return g_strdup (identity.name);
  return g_strdup (identity.tid == TL_TID_NONE ? "(unknown)" : "(unnamed)");
}

static char *
dup_cpu_name (TlTally *self, guint64 cpu)
{
  g_autoptr (TlModelLock) lock = tl_model_lock (self->model);
  g_autofree char *name = (gint32) cpu == TL_CPU_NONE ? g_strdup ("(no CPU)")
                                                      : g_strdup_printf ("CPU %d", (gint32) cpu);

  if (self->host_traces->len <= 1)
    return g_steal_pointer (&name);
  return g_strdup_printf (
      "%s %s", tl_kernel_timelines_get_host_name (get_timelines (self), get_host (cpu)), name);
}

static const char *
get_mode_name (guint mode)
{
  return mode == TL_STAT_MODE_IDLE ? "idle" : tl_mode_to_string (mode);
}

char *
tl_tally_dup_name (TlTally *self, TlStatLevel level, guint64 value)
{
  switch (level)
    {
    case TL_STAT_TRACE:
      return g_strdup (
          tl_trace_get_name (tl_traceset_get_trace (tl_model_get_traceset (self->model), value)));
    case TL_STAT_CPU:
      return dup_cpu_name (self, value);
    case TL_STAT_PROCESS:
      return dup_process_name (self, value);
    case TL_STAT_MODE:
      return g_strdup (get_mode_name (value));
    case TL_STAT_SUBMODE:
      if ((TlStringId) value == 0)
        return g_strdup_printf ("(%s)", get_mode_name (value >> 32));
      G_GNUC_FALLTHROUGH;
    default:
      return g_strdup (get_string (self, (TlStringId) value));
    }
}

const char *
tl_stat_level_to_string (TlStatLevel level)
{
  static const char *const words[TL_STAT_N_LEVELS] = {
    "trace", "cpu", "process", "function", "mode", "submode", "event",
  };

  return words[level];
}
