/* Taking packets out of a kernel trace may turn an answer into "unknown", but never into another
 * answer. */
#include "state/analyses/analyses.h"
#include "state/analyses/findings/findings.h"
#include "state/analyses/latency/latency.h"
#include "state/analyses/outliers/outliers.h"
#include "state/analyses/waits/critical-path.h"
#include "support/catalog.h"
#include "support/crop.h"
#include "support/listing.h"
#include "support/models.h"
#include "support/paths.h"

#define N_CROPS 8
#define N_THOROUGH_CROPS 200
#define N_PATHS 6

typedef struct
{
  TlModel *whole;
  TlModel *cropped;
  guint64 n_compared;
} Pair;

static gint32
get_tid (TlModel *model, TlThreadId id)
{
  const TlThreadInfo *thread = tl_catalog_get_thread (tl_test_get_catalog (model), id);

  return thread ? thread->identity.tid : TL_TID_NONE;
}

static const char *
get_string (TlModel *model, TlStringId id)
{
  return id != 0 ? tl_string_table_get (tl_model_get_strings (model), id) : "";
}

/* Returns: (nullable): the thread of the whole trace that a cropped one is at @time. */
static const TlThreadInfo *
find_twin (const Pair *self, TlThreadId id, TlTime time)
{
  TlCatalog *catalog = tl_test_get_catalog (self->whole);

  return tl_catalog_get_thread (
      catalog, tl_test_find_thread (catalog, 0, get_tid (self->cropped, id), time));
}

/* States */

static gboolean
collect_interval (const TlInterval *interval, gpointer intervals)
{
  g_array_append_vals (intervals, interval, 1);
  return TRUE;
}

static GArray *
list_intervals (TlModel *model, TlRowId row, TlRange range)
{
  GArray *intervals = g_array_new (FALSE, FALSE, sizeof (TlInterval));

  tl_history_foreach (tl_model_get_history (model), row, range, 0, collect_interval, intervals);
  return intervals;
}

typedef gboolean (*AgreeFunc) (const Pair *self, TlPayload claim, TlPayload truth);

/* "Running" leaves open whether in user mode or in a system call. */
static gboolean
is_vague_about_thread (TlThreadStatus vague, TlThreadStatus exact)
{
  return vague == TL_THREAD_RUNNING && (exact == TL_THREAD_USER || exact == TL_THREAD_SYSCALL);
}

static gboolean
is_vague_about_cpu (TlCpuStatus vague, TlCpuStatus exact)
{
  return vague == TL_CPU_RUNNING && (exact == TL_CPU_USER || exact == TL_CPU_SYSCALL);
}

static gboolean
wakers_agree (const Pair *self, TlWaker claim, TlWaker truth)
{
  return claim == TL_WAKE_UNKNOWN || truth == TL_WAKE_UNKNOWN ||
         (TL_WAKER_CAUSE (claim) == TL_WAKER_CAUSE (truth) &&
          (TL_WAKER_THREAD (claim) == TL_THREAD_NONE ||
           get_tid (self->cropped, TL_WAKER_THREAD (claim)) ==
               get_tid (self->whole, TL_WAKER_THREAD (truth))));
}

static gboolean
thread_states_agree (const Pair *self, TlPayload claim, TlPayload truth)
{
  if (claim.state <= TL_THREAD_UNKNOWN || truth.state == TL_THREAD_UNKNOWN ||
      is_vague_about_thread (claim.state, truth.state) ||
      is_vague_about_thread (truth.state, claim.state))
    return TRUE;

  return claim.state == truth.state &&
         (claim.state != TL_THREAD_WAIT_CPU || wakers_agree (self, claim.link, truth.link)) &&
         (claim.detail == 0 || truth.detail == 0 ||
          g_str_equal (get_string (self->cropped, claim.detail),
                       get_string (self->whole, truth.detail)));
}

static gboolean
cpu_states_agree (const Pair *self, TlPayload claim, TlPayload truth)
{
  return claim.state <= TL_CPU_UNKNOWN || truth.state == TL_CPU_UNKNOWN ||
         claim.state == truth.state || is_vague_about_cpu (claim.state, truth.state) ||
         is_vague_about_cpu (truth.state, claim.state);
}

static gboolean
occupants_agree (const Pair *self, TlPayload claim, TlPayload truth)
{
  return claim.state <= TL_OCCUPANT_UNKNOWN || truth.state == TL_OCCUPANT_UNKNOWN ||
         get_tid (self->cropped, claim.detail) == get_tid (self->whole, truth.detail);
}

static void
check_interval (Pair *self, const TlInterval *claim, TlRowId true_row, AgreeFunc agree,
                const char *subject)
{
  g_autoptr (GArray) truths = list_intervals (self->whole, true_row, claim->range);

  for (guint i = 0; i < truths->len; i++)
    {
      const TlInterval *truth = &g_array_index (truths, TlInterval, i);

      self->n_compared++;
      if (!agree (self, claim->payload, truth->payload))
        g_test_fail_printf ("%s has state %u from %" G_GINT64_FORMAT " to %" G_GINT64_FORMAT
                            ", but %u from %" G_GINT64_FORMAT " in the whole trace",
                            subject, claim->payload.state, claim->range.begin, claim->range.end,
                            truth->payload.state, truth->range.begin);
    }
}

static void
check_threads (Pair *self)
{
  TlCatalog *catalog = tl_test_get_catalog (self->cropped);

  for (TlThreadId id = 1; id <= catalog->n_threads; id++)
    {
      const TlThreadInfo *thread = tl_catalog_get_thread (catalog, id);
      g_autoptr (GArray) claims = list_intervals (self->cropped, thread->row, TL_RANGE_ALL);
      g_autofree char *subject = g_strdup_printf ("thread %d", thread->identity.tid);

      for (guint i = 0; i < claims->len; i++)
        {
          const TlInterval *claim = &g_array_index (claims, TlInterval, i);

          if (claim->payload.state <= TL_THREAD_UNKNOWN)
            continue;

          const TlThreadInfo *twin = find_twin (self, id, claim->range.begin);

          g_assert_nonnull (twin);
          check_interval (self, claim, twin->row, thread_states_agree, subject);
        }
    }
}

static void
check_row (Pair *self, TlRowId row, TlRowId true_row, AgreeFunc agree, const char *subject)
{
  g_autoptr (GArray) claims = list_intervals (self->cropped, row, TL_RANGE_ALL);

  for (guint i = 0; i < claims->len; i++)
    check_interval (self, &g_array_index (claims, TlInterval, i), true_row, agree, subject);
}

static void
check_cpus (Pair *self)
{
  for (TlCpuId id = 0; id < tl_test_get_catalog (self->cropped)->n_cpus; id++)
    {
      const TlCpuInfo *cpu = tl_catalog_get_cpu (tl_test_get_catalog (self->cropped), id);
      const TlCpuInfo *twin = tl_catalog_get_cpu (tl_test_get_catalog (self->whole), id);
      g_autofree char *subject = g_strdup_printf ("CPU %d", cpu->number);

      g_assert_cmpint (cpu->number, ==, twin->number);
      check_row (self, cpu->row, twin->row, cpu_states_agree, subject);
      check_row (self, cpu->thread_row, twin->thread_row, occupants_agree, subject);
    }
}

/* Latencies */

typedef struct
{
  TlModel *model;
  TlModel *whole;
  GHashTable *tids; /* By a description of the case. */
} Cases;

/* A trace with losses of its own can know less than its crop, where that begins after one. */
static gboolean
is_unknown_in_whole (const Cases *cases, const TlLatencyCase *latency)
{
  const TlCpuInfo *cpu = tl_catalog_get_cpu (tl_test_get_catalog (cases->whole), latency->cpu);
  TlInterval occupant;

  return cases->model != cases->whole && cpu != NULL &&
         tl_history_find (tl_model_get_history (cases->whole), cpu->thread_row,
                          latency->range.begin, &occupant) &&
         occupant.payload.state == TL_OCCUPANT_UNKNOWN;
}

static void
collect_case (const TlLatencyCase *latency, gpointer data)
{
  const Cases *cases = data;
  /* A wait has its thread's name, and a rename can be among what is cropped. */
  const char *name = latency->kind == TL_LATENCY_SYSCALL || latency->kind == TL_LATENCY_SOFTIRQ
                         ? get_string (cases->model, latency->name)
                         : "";

  if (is_unknown_in_whole (cases, latency))
    return;

  g_hash_table_insert (cases->tids,
                       g_strdup_printf ("%s %s on CPU %u from %" G_GINT64_FORMAT
                                        " to %" G_GINT64_FORMAT,
                                        tl_latency_kind_to_string (latency->kind), name,
                                        latency->cpu, latency->range.begin, latency->range.end),
                       GINT_TO_POINTER (get_tid (cases->model, latency->thread)));
}

static GHashTable *
list_cases (TlModel *model, TlModel *whole)
{
  const TlLatencyKind kinds[] = { TL_LATENCY_SYSCALL | TL_LATENCY_SCHED | TL_LATENCY_HANDLERS,
                                  tl_latency_kind_of_spans (&tl_disk_spans),
                                  tl_latency_kind_of_spans (&tl_signal_spans) };
  Cases cases = { model, whole, g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL) };

  for (guint i = 0; i < G_N_ELEMENTS (kinds); i++)
    {
      g_autoptr (TlLatencies) all = tl_latencies_new (model, kinds[i], TL_RANGE_ALL, NULL, NULL);

      g_assert_true (tl_latencies_foreach (all, NULL, collect_case, &cases, NULL, NULL));
    }
  return cases.tids;
}

static void
check_latencies (Pair *self, GHashTable *truths)
{
  g_autoptr (GHashTable) claims = list_cases (self->cropped, self->whole);
  GHashTableIter iter;
  gpointer text, tid, true_tid;

  for (g_hash_table_iter_init (&iter, claims); g_hash_table_iter_next (&iter, &text, &tid);)
    {
      self->n_compared++;
      if (!g_hash_table_lookup_extended (truths, text, NULL, &true_tid))
        g_test_fail_printf ("the whole trace has no %s", (char *) text);
      else if (tid != true_tid && GPOINTER_TO_INT (tid) != TL_TID_NONE &&
               GPOINTER_TO_INT (true_tid) != TL_TID_NONE)
        g_test_fail_printf ("%s is thread %d's, not %d's", (char *) text,
                            GPOINTER_TO_INT (true_tid), GPOINTER_TO_INT (tid));
    }
}

/* Paths and findings */

static void
check_segment (Pair *self, TlThreadId subject, const TlPathSegment *claim)
{
  const TlThreadInfo *twin = find_twin (self, subject, claim->range.begin);
  g_autoptr (GArray) path =
      tl_critical_path_find (self->whole, twin->identity.id, claim->range, NULL, NULL);

  for (guint i = 0; i < path->len; i++)
    {
      const TlPathSegment *truth = &g_array_index (path, TlPathSegment, i);
      gint32 tid = get_tid (self->cropped, claim->thread);

      self->n_compared++;
      if (truth->cause != TL_PATH_UNKNOWN &&
          (truth->cause != claim->cause || get_tid (self->whole, truth->thread) != tid))
        g_test_fail_printf (
            "at %" G_GINT64_FORMAT " the path of %d has %s of %d, not %s of %d", truth->range.begin,
            twin->identity.tid, tl_path_cause_to_string (truth->cause),
            get_tid (self->whole, truth->thread), tl_path_cause_to_string (claim->cause), tid);
    }
}

static void
check_paths (Pair *self)
{
  TlCatalog *catalog = tl_test_get_catalog (self->cropped);
  guint n_threads = catalog->n_threads, n_checked = 0;
  guint first = g_test_rand_int_range (0, n_threads);

  for (guint i = 0; i < n_threads && n_checked < N_PATHS; i++)
    {
      const TlThreadInfo *thread = tl_catalog_get_thread (catalog, 1 + (first + i) % n_threads);

      if (thread->switches < 2 || thread->identity.tid == 0)
        continue;

      g_autoptr (GArray) path = tl_critical_path_find (
          self->cropped, thread->identity.id, tl_thread_info_get_life (thread), NULL, NULL);

      n_checked++;
      for (guint j = 0; j < path->len; j++)
        if (g_array_index (path, TlPathSegment, j).cause != TL_PATH_UNKNOWN)
          check_segment (self, thread->identity.id, &g_array_index (path, TlPathSegment, j));
    }
}

/* Whichever cases are outliers in the crop, the whole trace gives each the same cause. */
static void
check_outliers (Pair *self)
{
  g_autoptr (TlExplainer) explainer = tl_explainer_new (self->whole, TL_RANGE_ALL, NULL);
  g_autoptr (TlOutliers) outliers = tl_outliers_find (
      self->cropped, &(TlOutlierQuery){ TL_LATENCY_SYSCALL, .range = TL_RANGE_ALL }, NULL, NULL);

  for (guint i = 0; i < outliers->cases->len; i++)
    {
      const TlOutlier *claim = &g_array_index (outliers->cases, TlOutlier, i);
      TlRange range = claim->latency.range;

      if (claim->cause.state == TL_PATH_UNKNOWN)
        continue;

      TlThreadId twin = find_twin (self, claim->end_thread, range.begin)->identity.id;
      TlCause truth = tl_explainer_explain (explainer, twin, twin, range, &claim->usual_profile);
      TlThreadId culprit =
          tl_cause_get_culprit (&claim->cause, tl_test_get_catalog (self->cropped));
      TlThreadId true_culprit = tl_cause_get_culprit (&truth, tl_test_get_catalog (self->whole));

      self->n_compared++;
      if (truth.state != claim->cause.state ||
          (culprit != TL_THREAD_NONE &&
           get_tid (self->cropped, culprit) != get_tid (self->whole, true_culprit)))
        g_test_fail_printf (
            "the call at %" G_GINT64_FORMAT " has the cause %s of %d, not %s of %d", range.begin,
            tl_path_cause_to_string (truth.state), get_tid (self->whole, true_culprit),
            tl_path_cause_to_string (claim->cause.state), get_tid (self->cropped, culprit));
    }
}

/* Each rule lists only its worst, so the whole trace is asked about the same stretch. */
static gboolean
has_finding (const Pair *self, const TlFinding *claim)
{
  const TlRange ranges[] = { TL_RANGE_ALL, { claim->range.begin, claim->range.end + 1 } };

  for (guint i = 0; i < G_N_ELEMENTS (ranges); i++)
    {
      g_autoptr (GArray) truths = tl_findings_find (self->whole, ranges[i], NULL, NULL);

      for (guint j = 0; j < truths->len; j++)
        if (g_str_equal (g_array_index (truths, TlFinding, j).rule, claim->rule) &&
            g_array_index (truths, TlFinding, j).cost >= claim->cost)
          return TRUE;
    }
  return FALSE;
}

static void
check_findings (Pair *self)
{
  /* A system call or a span is slow against the median of those that remain. The case itself is
   * checked with the latencies, and its cause with the outliers. */
  static const char *const of_the_crop[] = { "lost_events", "not_covered", "slow_syscall",
                                             TL_SLOW_SPANS_RULE, NULL };
  g_autoptr (GArray) claims = tl_findings_find (self->cropped, TL_RANGE_ALL, NULL, NULL);

  for (guint i = 0; i < claims->len; i++)
    {
      const TlFinding *claim = &g_array_index (claims, TlFinding, i);

      if (!g_strv_contains (of_the_crop, claim->rule) && !has_finding (self, claim))
        g_test_fail_printf ("the whole trace lacks this finding: %s", claim->sentence);
    }
}

static TlModel *
load_crop (TlModel *whole)
{
  g_autofree char *path = tl_test_crop_packets (tl_model_get_traceset (whole), "cropped");
  g_autoptr (TlTraceset) traceset = tl_test_open_with (path, NULL);
  TlModel *model = tl_model_new (traceset, TL_MODEL_NO_CACHE);

  g_assert_true (tl_model_load (model, NULL, NULL));
  return model;
}

static void
test_crops (gconstpointer name)
{
  g_autoptr (TlModel) whole = tl_test_load_trace (name, TL_TEST_ONE_SEGMENT);
  Pair pair = { whole };

  if (whole == NULL)
    return;

  g_autoptr (GHashTable) true_cases = list_cases (whole, whole);

  for (guint i = 0; i < (g_test_thorough () ? N_THOROUGH_CROPS : N_CROPS) && !g_test_failed (); i++)
    {
      g_autoptr (TlModel) cropped = pair.cropped = load_crop (whole);

      check_threads (&pair);
      check_cpus (&pair);
      check_latencies (&pair, true_cases);
      check_paths (&pair);
      check_outliers (&pair);
      check_findings (&pair);
    }

  /* A viewer that knows nothing would pass all the rest. */
  g_assert_cmpuint (pair.n_compared, >, g_hash_table_size (true_cases));
}

int
main (int argc, char **argv)
{
  static const char *const names[] = { "sample", "oddities", "lost-events",
                                       "recorded/oddities-ctf2", "public/bug446190" };

  tl_test_init (&argc, &argv);
  for (guint i = 0; i < G_N_ELEMENTS (names); i++)
    {
      g_autofree char *path = g_strconcat ("/crops/", names[i], NULL);

      g_test_add_data_func (path, names[i], test_crops);
    }
  return g_test_run ();
}
