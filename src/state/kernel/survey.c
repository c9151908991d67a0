#include "state/kernel/survey.h"

#include "state/kernel/excerpt.h"
#include "state/kernel/rules.h"
#include "state/rules/dialect.h"
#include "state/store/cache/record-table.h"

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
/* That of "R+". */
#define PREEMPTED 256

/* The variants of the rules. A sched_wakeup is often recorded by the CPU that it is for, and so
 * goes missing with that CPU. A sched_waking is recorded by the waker, but not every trace has it.
 */
enum
{
  OTHER,
  SWITCH,
  WAKEUP,
  WAKING
};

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
    .fields = { "prev_tid|prev_pid", "next_tid|next_pid", "?prev_comm", "?prev_state" },
    .variant = SWITCH },
  { "sched_wakeup", .fields = { "tid|pid", "target_cpu" }, .variant = WAKEUP },
  { "sched_waking", .fields = { "tid|pid", "target_cpu" }, .variant = WAKING },
  { "*", .variant = OTHER },
  { NULL },
};

/* How the events of a class are read. */
typedef struct
{
  TlBoundRule bound; /* Its rule is NULL until the class has an event. */
  int nesting_step;
  const TlField *tid, *procname; /* Contexts; both are nullable. */
} Clues;

typedef struct
{
  TlTrace *trace;
  GCancellable *cancellable;
  guint switch_channel;
  Clues *clues; /* By the id of a class. */

  gboolean has_binary_states; /* They are the kernel's numbers, and not from its letters. */
  TlStateShift state_shift;
  gboolean has_running, has_preempted; /* The letters R and R+. */

  guint64 n_switches; /* Those that follow another with no loss between. */
  guint64 n_breaks;
  GHashTable *broken_tids; /* On either side of a break. */
  gboolean wants_pairs;
  TlRecordTable pairs;       /* Each is the two TIDs of a switch. */
  GHashTable *recorded_cpus; /* Those with an event or a loss. */
  TlRecordTable wakeups;     /* Each is a CPU and a TID, and the channel and kind of the event. */
  GHashTable *twice_woken_cpus;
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
 * is never 0 there, and text has either R, from trace-cmd, or R+, from the kernel. */
static void
take_state (Surveyor *self, const TlEvent *event, const TlField *const *fields)
{
  if (self->state_shift != TL_SHIFT_UNKNOWN || fields[PREV_STATE] == NULL)
    return;

  gboolean is_idle = tl_event_get_int (event, fields[PREV_TID]) == 0;
  gint64 state = tl_event_get_int (event, fields[PREV_STATE]);

  self->has_running |= state == 0;
  self->has_preempted |= state == PREEMPTED;
  if ((state == 0 && (is_idle || self->has_binary_states)) ||
      (self->has_running && self->has_preempted))
    self->state_shift = TL_SHIFT_ABSENT;
  else if (state == SHIFTED_RUNNING && is_idle)
    self->state_shift = TL_SHIFT_PRESENT;
}

static void
take_switch (Surveyor *self, Progress *progress, const TlEvent *event, const TlField *const *fields)
{
  gint32 prev = tl_event_get_int (event, fields[PREV_TID]);
  gint32 next = tl_event_get_int (event, fields[NEXT_TID]);
  gboolean is_covered = event->time >= progress->lost_until;

  if (progress->seeks_first_switch && is_covered)
    set_first_thread (progress->start, event, prev, fields[PREV_COMM]);
  progress->seeks_first_switch = FALSE;

  self->n_switches += progress->running != TL_TID_NONE;
  if (progress->running != TL_TID_NONE && progress->running != prev)
    {
      self->n_breaks++;
      g_hash_table_add (self->broken_tids, GINT_TO_POINTER (progress->running));
      g_hash_table_add (self->broken_tids, GINT_TO_POINTER (prev));
    }
  if (self->wants_pairs)
    tl_record_table_obtain (&self->pairs, (TlRecordKey){ prev, next });
  progress->running = is_covered ? next : TL_TID_NONE;
}

/* A thread that is woken twice has run in between. Once could be the trace's last moment. */
static void
take_wakeup (Surveyor *self, const TlEvent *event, const TlBoundRule *bound)
{
  gint32 cpu = tl_event_get_int (event, bound->fields[TARGET_CPU]);
  guint32 tid = tl_event_get_int (event, bound->fields[WOKEN_TID]);
  TlRecordKey key = { (guint64) cpu << 32 | tid,
                      (guint64) event->klass->channel << 32 | bound->rule->variant };
  guint n_before = self->wakeups.n_records;

  if (!g_hash_table_contains (self->recorded_cpus, GINT_TO_POINTER (cpu)) &&
      tl_record_table_obtain (&self->wakeups, key) < n_before)
    g_hash_table_add (self->twice_woken_cpus, GINT_TO_POINTER (cpu));
}

static const Clues *
get_clues (Surveyor *self, const TlEventClass *klass)
{
  Clues *clues = &self->clues[klass->id];

  if (clues->bound.rule == NULL)
    {
      tl_rules_match (rules, klass, &clues->bound);
      clues->nesting_step = tl_rules_get_nesting_step (klass);
      clues->tid = tl_event_class_find_field (klass, TL_SCOPE_CONTEXT, "tid");
      clues->procname = tl_event_class_find_field (klass, TL_SCOPE_CONTEXT, "procname");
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
take_early_event (Progress *progress, const TlEvent *event, const Clues *clues)
{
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
  const Clues *clues = get_clues (self, event->klass);
  int kind = clues->bound.rule->variant;

  if (kind == SWITCH)
    take_state (self, event, clues->bound.fields);
  else if (kind != OTHER)
    take_wakeup (self, event, &clues->bound);

  if (kind == SWITCH && progress->follows_switches)
    take_switch (self, progress, event, clues->bound.fields);
  else if (progress->seeks_first_switch)
    take_early_event (progress, event, clues);
  progress->n_events++;
}

/* Reads at least @n_events, and on to the first switch. */
static void
read_stream (Surveyor *self, TlTracefile *tracefile, guint64 n_events, TlStreamStart *start)
{
  gboolean has_switches = tracefile->channel == self->switch_channel;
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

static gint32
find_unrecorded_cpu (const Surveyor *self)
{
  /* A stream without a CPU of its own can have the events of any. */
  if (g_hash_table_contains (self->recorded_cpus, GINT_TO_POINTER (TL_CPU_NONE)))
    return TL_CPU_NONE;

  for (gint32 cpu = 0; cpu < TL_CPU_LIMIT; cpu++)
    if (g_hash_table_contains (self->twice_woken_cpus, GINT_TO_POINTER (cpu)) &&
        !g_hash_table_contains (self->recorded_cpus, GINT_TO_POINTER (cpu)))
      return cpu;
  return TL_CPU_NONE;
}

static gboolean
is_shift_possible (const Surveyor *self)
{
  return self->state_shift == TL_SHIFT_UNKNOWN && !self->has_binary_states;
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

  for (guint i = 0; i < self->pairs.n_records; i++)
    {
      const TlRecordKey *pair = tl_record_table_get (&self->pairs, i);
      gpointer prev = GINT_TO_POINTER ((gint32) pair->high),
               next = GINT_TO_POINTER ((gint32) pair->low);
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

/* Takes @survey over. Another thread may have been faster. */
static void
attach (TlTrace *trace, TlSurvey *survey, gboolean is_whole)
{
  if (!is_whole ||
      !g_object_replace_data (G_OBJECT (trace), SURVEY_KEY, NULL, survey, survey_free, NULL))
    survey_free (survey);
}

static void
survey_trace (TlTrace *trace, GCancellable *cancellable)
{
  if (tl_survey_peek (trace) != NULL || tl_traceset_is_live (tl_trace_get_traceset (trace)) ||
      !tl_trace_is_from_kernel (trace))
    return;

  TlSurvey *inherited = tl_survey_read_from_excerpt (trace);

  if (inherited != NULL)
    {
      attach (trace, inherited, TRUE);
      return;
    }

  const TlEventClass *switches = tl_dialect_find_class (trace, "sched_switch");
  g_autofree Clues *clues = g_new0 (Clues, tl_trace_get_n_event_classes (trace));
  Surveyor self = { trace, cancellable, switches ? switches->channel : 0, clues,
                    tl_dialect_get_kernel_version (trace) != TL_RELEASE_UNKNOWN ||
                        tl_dialect_is_lttng (trace) };

  if (switches == NULL || get_clues (&self, switches)->bound.rule->variant != SWITCH)
    return;

  g_autoptr (GHashTable) broken_tids = self.broken_tids = g_hash_table_new (NULL, NULL);
  g_autoptr (GHashTable) recorded_cpus = self.recorded_cpus = g_hash_table_new (NULL, NULL);
  g_autoptr (GHashTable) woken_cpus = self.twice_woken_cpus = g_hash_table_new (NULL, NULL);
  guint n_tracefiles = tl_trace_get_n_tracefiles (trace);
  TlSurvey *survey = g_new0 (TlSurvey, 1);

  tl_record_table_init (&self.pairs, sizeof (TlRecordKey));
  tl_record_table_init (&self.wakeups, sizeof (TlRecordKey));
  survey->starts = g_new0 (TlStreamStart, n_tracefiles);
  read_streams (&self, 1 + SAMPLE_EVENTS / MAX (n_tracefiles, 1), survey);
  survey->unrecorded_cpu = find_unrecorded_cpu (&self);

  self.wants_pairs = has_only_some_threads (&self);
  if (self.wants_pairs || is_shift_possible (&self))
    read_streams (&self, G_MAXUINT64, survey);
  survey->followed_tids = self.wants_pairs ? find_followed_tids (&self) : NULL;
  survey->state_shift = is_shift_possible (&self) ? TL_SHIFT_POSSIBLE : self.state_shift;

  tl_record_table_clear (&self.pairs);
  tl_record_table_clear (&self.wakeups);
  attach (trace, survey, !g_cancellable_is_cancelled (cancellable));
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

static void
write_tid (gpointer tid, gpointer value, gpointer out)
{
  tl_bytes_put_int (out, GPOINTER_TO_INT (tid));
}

void
tl_surveys_write (TlTraceset *traceset, GByteArray *out)
{
  for (guint i = 0; i < tl_traceset_get_n_traces (traceset); i++)
    {
      TlTrace *trace = tl_traceset_get_trace (traceset, i);
      const TlSurvey *survey = tl_survey_peek (trace);

      tl_bytes_put_uint (out, survey != NULL);
      if (survey == NULL)
        continue;

      tl_bytes_put_blob (out, survey->starts,
                         tl_trace_get_n_tracefiles (trace) * sizeof (TlStreamStart));
      tl_bytes_put_uint (out, survey->state_shift);
      tl_bytes_put_int (out, survey->unrecorded_cpu);
      tl_bytes_put_int (
          out, survey->followed_tids ? (gint64) g_hash_table_size (survey->followed_tids) : -1);
      if (survey->followed_tids != NULL)
        g_hash_table_foreach (survey->followed_tids, write_tid, out);
    }
}

void
tl_surveys_read (TlTraceset *traceset, TlByteReader *reader)
{
  for (guint i = 0; i < tl_traceset_get_n_traces (traceset); i++)
    {
      if (tl_bytes_take_uint (reader) == 0)
        continue;

      TlTrace *trace = tl_traceset_get_trace (traceset, i);
      gsize size = tl_trace_get_n_tracefiles (trace) * sizeof (TlStreamStart);
      TlSurvey *survey = g_new0 (TlSurvey, 1);

      survey->starts = g_malloc (size);
      reader->failed |= tl_bytes_take_into (reader, survey->starts, size) != size;
      survey->state_shift = tl_bytes_take_uint (reader);
      survey->unrecorded_cpu = tl_bytes_take_int (reader);

      gint64 n_tids = tl_bytes_take_int (reader);

      survey->followed_tids = n_tids >= 0 ? g_hash_table_new (NULL, NULL) : NULL;
      for (; n_tids > 0 && !reader->failed; n_tids--)
        g_hash_table_add (survey->followed_tids, GINT_TO_POINTER (tl_bytes_take_int (reader)));
      attach (trace, survey, !reader->failed);
    }
}
