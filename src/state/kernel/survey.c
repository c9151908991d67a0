#include "state/kernel/survey.h"

#include "state/kernel/rules.h"
#include "state/rules/dialect.h"

#define SURVEY_KEY "tl-kernel-survey"

/* How many events, from the starts of all streams together, show what kind of recording it is. */
#define SAMPLE_EVENTS 131072

/* A break is a switch from another thread than the CPU's last switch went to. A whole trace has one
 * now and then, at an exec from a thread or when a CPU comes online. */
#define FEW_BREAKS 2
#define SWITCHES_PER_RARE_BREAK 100
#define SWITCHES_PER_COMMON_BREAK 3

/* The prev_state of a thread that stays runnable, where states are shifted. */
#define SHIFTED_RUNNING 1

/* What the events of a class tell before their stream's first switch. */
typedef struct
{
  int nesting_step;
  const TlField *tid, *procname; /* Contexts; both are nullable. */
} Clues;

/* A sched_wakeup is often recorded by the CPU that it is for, and so goes missing with that CPU.
 * A sched_waking is recorded by the waker, but not every trace has it. */
static const char *const wakeup_names[] = { "sched_wakeup", "sched_waking" };

#define N_WAKEUP_KINDS G_N_ELEMENTS (wakeup_names)

enum
{
  PREV_TID,
  NEXT_TID,
  PREV_COMM,
  PREV_STATE
};

enum
{
  WOKEN_TID,
  TARGET_CPU
};

static const TlRule rules[] = {
  { "sched_switch",
    .fields = { "prev_tid|prev_pid", "next_tid|next_pid", "?prev_comm", "?prev_state" } },
  { "sched_wakeup|sched_waking", .fields = { "tid|pid", "target_cpu" } },
  { NULL },
};

typedef struct
{
  TlBoundRule bound;  /* Its class is NULL if the trace has none. */
  GHashTable *counts; /* By a CPU and a TID, as one 64-bit key. */
} Wakeups;

typedef struct
{
  TlTrace *trace;
  GCancellable *cancellable;

  TlBoundRule switches;
  Wakeups wakeups[N_WAKEUP_KINDS];
  gboolean has_namesakes; /* Some of those have other classes of the same name. */

  gboolean has_binary_states; /* They are the kernel's numbers, and not from its letters. */
  TlStateShift state_shift;

  guint64 n_switches; /* Those that follow another with no loss between. */
  guint64 n_breaks;
  GHashTable *broken_tids;   /* On either side of a break. */
  GHashTable *pairs;         /* Nullable: each switch's two TIDs, as one 64-bit key. */
  GHashTable *recorded_cpus; /* Those with an event or a loss. */
  GHashTable *clues;         /* By event class. */
} Surveyor;

/* How far the reading of one stream has come. */
typedef struct
{
  TlStreamStart *start;
  guint64 n_events;
  gboolean follows_switches; /* It has those of one CPU. */
  gboolean seeks_first_switch;
  TlTime lost_until;
  gint64 running; /* A TID, or TL_TID_NONE. */
  int handler_depth;
  gboolean has_context_tid; /* An event has named its thread. */
} Progress;

static gint64 *
new_pair (gint32 high, gint32 low)
{
  gint64 pair = (gint64) ((guint64) (guint32) high << 32 | (guint32) low);

  return g_memdup2 (&pair, sizeof pair);
}

static gint32
get_high (const gint64 *pair)
{
  return (gint32) ((guint64) *pair >> 32);
}

static gint32
get_low (const gint64 *pair)
{
  return (gint32) *pair;
}

static void
take_loss (Progress *progress, const TlLoss *loss)
{
  progress->lost_until = MAX (progress->lost_until, loss->range.end);
  progress->running = TL_TID_NONE;
  if (progress->n_events == 0)
    progress->start->covered_from = progress->start->first_since = progress->lost_until;
  else
    progress->seeks_first_switch = FALSE;
}

static gboolean
is_namesake (const TlEventClass *klass, const TlEventClass *bound)
{
  return bound != NULL && klass != bound && klass->channel == bound->channel &&
         g_str_equal (klass->name, bound->name);
}

/* An export has a class for each shape of an event, such as each depth of its call stack. */
static void
follow_namesakes (Surveyor *self, const TlEventClass *klass)
{
  if (is_namesake (klass, self->switches.klass))
    tl_rules_match (rules, klass, &self->switches);
  for (gsize i = 0; i < N_WAKEUP_KINDS; i++)
    if (is_namesake (klass, self->wakeups[i].bound.klass))
      tl_rules_match (rules, klass, &self->wakeups[i].bound);
}

/* @name is nullable. */
static void
set_first_thread (TlStreamStart *start, const TlEvent *event, gint32 tid, const TlField *name)
{
  gsize length = 0;
  const char *text = name ? tl_event_get_text (event, name, &length) : "";

  start->first_tid = tid;
  memset (start->first_name, 0, sizeof start->first_name);
  memcpy (start->first_name, text, MIN (length, TL_COMM_SIZE));
}

/* The idle thread never sleeps, so it leaves as 1 only where states are shifted. A binary state
 * is never 0 there. */
static void
take_state (Surveyor *self, const TlEvent *event)
{
  if (self->state_shift != TL_SHIFT_UNKNOWN || self->switches.fields[PREV_STATE] == NULL)
    return;

  gboolean is_idle = tl_event_get_int (event, self->switches.fields[PREV_TID]) == 0;
  gint64 state = tl_event_get_int (event, self->switches.fields[PREV_STATE]);

  if (state == 0 && (is_idle || self->has_binary_states))
    self->state_shift = TL_SHIFT_ABSENT;
  else if (state == SHIFTED_RUNNING && is_idle)
    self->state_shift = TL_SHIFT_PRESENT;
}

static void
take_switch (Surveyor *self, Progress *progress, const TlEvent *event)
{
  gint32 prev = tl_event_get_int (event, self->switches.fields[PREV_TID]);
  gint32 next = tl_event_get_int (event, self->switches.fields[NEXT_TID]);
  gboolean is_covered = event->time >= progress->lost_until;

  if (progress->seeks_first_switch && is_covered)
    set_first_thread (progress->start, event, prev, self->switches.fields[PREV_COMM]);
  progress->seeks_first_switch = FALSE;

  self->n_switches += progress->running != TL_TID_NONE;
  if (progress->running != TL_TID_NONE && progress->running != prev)
    {
      self->n_breaks++;
      g_hash_table_add (self->broken_tids, GINT_TO_POINTER (progress->running));
      g_hash_table_add (self->broken_tids, GINT_TO_POINTER (prev));
    }
  if (self->pairs != NULL)
    g_hash_table_add (self->pairs, new_pair (prev, next));
  progress->running = is_covered ? next : TL_TID_NONE;
}

/* Returns: (nullable) */
static const Wakeups *
find_wakeups (const Surveyor *self, const TlEventClass *klass)
{
  for (gsize i = 0; i < N_WAKEUP_KINDS; i++)
    if (self->wakeups[i].bound.klass == klass)
      return &self->wakeups[i];
  return NULL;
}

static void
take_wakeup (Surveyor *self, const TlEvent *event)
{
  const Wakeups *wakeups = find_wakeups (self, event->klass);
  gint32 cpu = tl_event_get_int (event, wakeups->bound.fields[TARGET_CPU]);

  if (g_hash_table_contains (self->recorded_cpus, GINT_TO_POINTER (cpu)))
    return;

  gint64 *key = new_pair (cpu, tl_event_get_int (event, wakeups->bound.fields[WOKEN_TID]));
  guint count = GPOINTER_TO_UINT (g_hash_table_lookup (wakeups->counts, key));

  g_hash_table_insert (wakeups->counts, key, GUINT_TO_POINTER (count + 1));
}

static const Clues *
get_clues (Surveyor *self, const TlEventClass *klass)
{
  Clues *clues = g_hash_table_lookup (self->clues, klass);

  if (clues == NULL)
    {
      clues = g_new (Clues, 1);
      *clues = (Clues){ tl_rules_get_nesting_step (klass),
                        tl_event_class_find_field (klass, TL_SCOPE_CONTEXT, "tid"),
                        tl_event_class_find_field (klass, TL_SCOPE_CONTEXT, "procname") };
      g_hash_table_insert (self->clues, (gpointer) klass, clues);
    }
  return clues;
}

/* If no switch comes before the stream's first gap or its end, the contexts tell who runs, as long
 * as they all name one thread. */
static void
take_context (Progress *progress, const TlEvent *event, const Clues *clues)
{
  if (clues->tid == NULL || event->time < progress->lost_until)
    return;

  gint64 tid = tl_event_get_int (event, clues->tid);

  if (!progress->has_context_tid && (tid == 0 || tl_tid_is_valid (tid)))
    set_first_thread (progress->start, event, tid, clues->procname);
  else if (tid != progress->start->first_tid)
    progress->start->first_tid = TL_TID_NONE;
  progress->has_context_tid = TRUE;
}

static void
take_early_event (Surveyor *self, Progress *progress, const TlEvent *event)
{
  const Clues *clues = get_clues (self, event->klass);

  take_context (progress, event, clues);

  /* An exit without its entry shows that the stream began within a handler. */
  progress->handler_depth += clues->nesting_step;
  if (progress->handler_depth < 0)
    {
      progress->handler_depth = 0;
      progress->start->first_since = event->time;
    }
}

static void
take_event (Surveyor *self, Progress *progress, const TlEvent *event)
{
  if (self->has_namesakes)
    follow_namesakes (self, event->klass);

  if (event->klass == self->switches.klass)
    take_state (self, event);
  if (find_wakeups (self, event->klass) != NULL)
    take_wakeup (self, event);

  if (event->klass == self->switches.klass && progress->follows_switches)
    take_switch (self, progress, event);
  else if (progress->seeks_first_switch)
    take_early_event (self, progress, event);
  progress->n_events++;
}

/* Reads at least @n_events, and on to the first switch. */
static void
read_stream (Surveyor *self, TlTracefile *tracefile, guint64 n_events, TlStreamStart *start)
{
  gboolean has_switches = tracefile->channel == self->switches.klass->channel;
  gboolean follows_switches = has_switches && tracefile->cpu != TL_CPU_NONE;
  Progress progress = { start, 0, follows_switches, follows_switches, TL_TIME_MIN, TL_TID_NONE };
  g_autoptr (TlBatch) batch = tl_batch_new (tracefile);

  *start = (TlStreamStart){ TL_TIME_MIN, TL_TIME_MIN, TL_TID_NONE };
  n_events = has_switches ? n_events : 1;

  for (TlMark mark = { 0 }; (progress.n_events < n_events || progress.seeks_first_switch) &&
                            !g_cancellable_is_cancelled (self->cancellable) &&
                            tl_tracefile_read (tracefile, mark, batch);
       mark = batch->next)
    {
      g_hash_table_add (self->recorded_cpus, GINT_TO_POINTER (tracefile->cpu));
      for (const TlEvent *record = batch->records; record < batch->records + batch->n_records;
           record++)
        if (record->klass == NULL)
          take_loss (&progress, &batch->loss);
        else
          take_event (self, &progress, record);
    }
}

static void
read_streams (Surveyor *self, guint64 n_events, TlSurvey *survey)
{
  for (guint i = 0; i < tl_trace_get_n_tracefiles (self->trace); i++)
    read_stream (self, tl_trace_get_tracefile (self->trace, i), n_events, &survey->starts[i]);
}

/* A thread that is woken twice has run in between. Once could be the trace's last moment. */
static gint32
find_unrecorded_cpu (const Surveyor *self)
{
  gint32 lowest = TL_CPU_LIMIT;
  GHashTableIter iter;
  gpointer key, count;

  /* A stream without a CPU of its own can have the events of any. */
  if (g_hash_table_contains (self->recorded_cpus, GINT_TO_POINTER (TL_CPU_NONE)))
    return TL_CPU_NONE;

  for (gsize i = 0; i < N_WAKEUP_KINDS; i++)
    for (g_hash_table_iter_init (&iter, self->wakeups[i].counts);
         g_hash_table_iter_next (&iter, &key, &count);)
      if (GPOINTER_TO_UINT (count) > 1 && get_high (key) >= 0 &&
          !g_hash_table_contains (self->recorded_cpus, GINT_TO_POINTER (get_high (key))))
        lowest = MIN (lowest, get_high (key));

  return lowest < TL_CPU_LIMIT ? lowest : TL_CPU_NONE;
}

static gboolean
has_only_some_threads (const Surveyor *self)
{
  guint64 rate = self->n_breaks > FEW_BREAKS ? SWITCHES_PER_RARE_BREAK : SWITCHES_PER_COMMON_BREAK;

  return self->n_breaks > 1 && self->n_breaks * rate >= self->n_switches;
}

/* A thread at a break was not chosen, so its switch with one that is never at a break was recorded
 * for the sake of that other. */
static GHashTable *
find_followed_tids (const Surveyor *self)
{
  GHashTable *followed = g_hash_table_new (NULL, NULL);
  GHashTableIter iter;
  gpointer pair;

  for (g_hash_table_iter_init (&iter, self->pairs); g_hash_table_iter_next (&iter, &pair, NULL);)
    {
      gpointer prev = GINT_TO_POINTER (get_high (pair)), next = GINT_TO_POINTER (get_low (pair));
      gboolean is_prev_broken = g_hash_table_contains (self->broken_tids, prev);

      if (is_prev_broken != g_hash_table_contains (self->broken_tids, next))
        g_hash_table_add (followed, is_prev_broken ? next : prev);
    }
  return followed;
}

static void
survey_free (gpointer data)
{
  TlSurvey *survey = data;

  g_clear_pointer (&survey->followed_tids, g_hash_table_unref);
  g_free (survey->starts);
  g_free (survey);
}

static gboolean
has_namesake (const TlEventClass *klass)
{
  return klass != NULL && tl_trace_find_event_class (klass->trace, klass->name, klass) != NULL;
}

static gboolean
find_fields (Surveyor *self)
{
  const TlEventClass *switches = tl_dialect_find_class (self->trace, "sched_switch");

  if (switches != NULL)
    tl_rules_match (rules, switches, &self->switches);
  self->has_namesakes = has_namesake (switches);

  for (gsize i = 0; i < N_WAKEUP_KINDS; i++)
    {
      const TlEventClass *wakeups = tl_dialect_find_class (self->trace, wakeup_names[i]);

      if (wakeups != NULL)
        tl_rules_match (rules, wakeups, &self->wakeups[i].bound);
      self->has_namesakes |= has_namesake (wakeups);
    }
  self->has_binary_states = tl_dialect_get_kernel_version (self->trace) != TL_RELEASE_UNKNOWN;
  return self->switches.klass != NULL;
}

static void
survey_trace (TlTrace *trace, GCancellable *cancellable)
{
  guint n_tracefiles = tl_trace_get_n_tracefiles (trace);
  Surveyor self = { trace, cancellable };

  if (tl_survey_peek (trace) != NULL || tl_traceset_is_live (tl_trace_get_traceset (trace)) ||
      !tl_trace_is_from_kernel (trace) || !find_fields (&self))
    return;

  g_autoptr (GHashTable) broken_tids = self.broken_tids = g_hash_table_new (NULL, NULL);
  g_autoptr (GHashTable) recorded_cpus = self.recorded_cpus = g_hash_table_new (NULL, NULL);
  g_autoptr (GPtrArray) counts =
      g_ptr_array_new_with_free_func ((GDestroyNotify) g_hash_table_unref);
  g_autoptr (GHashTable) clues = self.clues = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  TlSurvey *survey = g_new0 (TlSurvey, 1);

  for (gsize i = 0; i < N_WAKEUP_KINDS; i++)
    {
      self.wakeups[i].counts = g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, NULL);
      g_ptr_array_add (counts, self.wakeups[i].counts);
    }

  survey->starts = g_new (TlStreamStart, n_tracefiles);
  read_streams (&self, 1 + SAMPLE_EVENTS / MAX (n_tracefiles, 1), survey);
  survey->state_shift = self.state_shift;
  survey->unrecorded_cpu = find_unrecorded_cpu (&self);

  if (has_only_some_threads (&self))
    {
      g_autoptr (GHashTable) pairs = self.pairs =
          g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, NULL);

      read_streams (&self, G_MAXUINT64, survey);
      survey->followed_tids = find_followed_tids (&self);
    }

  /* Another thread may have been faster. */
  if (g_cancellable_is_cancelled (cancellable) ||
      !g_object_replace_data (G_OBJECT (trace), SURVEY_KEY, NULL, survey, survey_free, NULL))
    survey_free (survey);
}

gboolean
tl_survey_prepare (TlTraceset *traceset, GCancellable *cancellable)
{
  for (guint i = 0; i < tl_traceset_get_n_traces (traceset); i++)
    survey_trace (tl_traceset_get_trace (traceset, i), cancellable);

  return !g_cancellable_is_cancelled (cancellable);
}

const TlSurvey *
tl_survey_get (TlTrace *trace)
{
  survey_trace (trace, NULL);
  return tl_survey_peek (trace);
}

const TlSurvey *
tl_survey_peek (TlTrace *trace)
{
  return g_object_get_data (G_OBJECT (trace), SURVEY_KEY);
}
