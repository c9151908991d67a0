#include "state/analyses/outliers/sentences.h"

#include "core/text/count-format.h"
#include "core/text/text.h"
#include "core/text/time-format.h"
#include "state/analyses/outliers/norms.h"
#include "state/analyses/timelines/names.h"

#include <glib/gi18n.h>

/* A C++ symbol can fill a page. */
#define MAX_NAME_CHARS 60

/* Durations within this fraction of each other are told as one. */
#define ALIKE_FRACTION 5

/* A cause that accounts for less of the extra time says how much. */
#define WHOLE_CAUSE_PERCENT 67

typedef struct
{
  const TlCatalog *catalog;
  const TlOutlier *members;
  guint n_members;
  GPtrArray *texts; /* Frees the words that are kept. */
} Speaker;

static void
speaker_clear (Speaker *self)
{
  g_ptr_array_unref (self->texts);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Speaker, speaker_clear)

static Speaker
speaker_new (const TlCatalog *catalog, const TlOutlier *members, guint n_members)
{
  return (Speaker){ catalog, members, n_members, g_ptr_array_new_with_free_func (g_free) };
}

static const char *
keep (Speaker *self, char *text)
{
  g_ptr_array_add (self->texts, text);
  return text;
}

#define say(self, ...) keep (self, g_strdup_printf (__VA_ARGS__))

static const char *
say_name (Speaker *self, const char *name)
{
  const char *text = keep (self, tl_text_to_printable (name, -1));

  if (g_utf8_strlen (text, -1) <= MAX_NAME_CHARS)
    return text;
  return say (self, "%s…", keep (self, g_utf8_substring (text, 0, MAX_NAME_CHARS)));
}

static const char *
say_string (Speaker *self, TlStringId string)
{
  return say_name (self, tl_string_table_get (self->catalog->strings, string));
}

/* Who and where */

/* Names the thread at @offset in the members' TlCauses. */
static const char *
say_threads (Speaker *self, gsize offset)
{
  g_autoptr (GHashTable) names = g_hash_table_new (g_str_hash, g_str_equal);
  const char *first = NULL;

  for (guint i = 0; i < self->n_members; i++)
    {
      const TlThreadInfo *thread = tl_catalog_get_thread (
          self->catalog, G_STRUCT_MEMBER (TlThreadId, &self->members[i].cause, offset));

      if (thread != NULL && g_hash_table_add (names, (gpointer) thread->identity.name) && !first)
        first = say_name (self, keep (self, tl_thread_name_format_short (&thread->identity)));
    }

  if (first == NULL)
    return _ ("one thread or another");
  return g_hash_table_size (names) > 1 ? say (self, _ ("%s or one like it"), first) : first;
}

static const char *
say_cpu (Speaker *self)
{
  const TlCpuInfo *cpu = tl_catalog_get_cpu (self->catalog, self->members->cause.cpu);

  for (guint i = 1; cpu != NULL && i < self->n_members; i++)
    if (self->members[i].cause.cpu != cpu->id)
      cpu = NULL;
  return cpu ? keep (self, tl_cpu_name_format (cpu->number)) : _ ("a CPU");
}

/* "CPU 1 behind hog" */
static const char *
say_queue (Speaker *self)
{
  const TlCause *cause = &self->members->cause;

  if (cause->occupant == TL_THREAD_NONE)
    return say_cpu (self);
  if (tl_cause_get_culprit (cause, self->catalog) == TL_THREAD_NONE)
    return say (self, _ ("%s, though no other thread had it"), say_cpu (self));
  return say (self, _ ("%s behind %s"), say_cpu (self),
              say_threads (self, G_STRUCT_OFFSET (TlCause, occupant)));
}

/* Returns: (nullable): "fsync (called by flush)", without what the case's own name tells. */
static const char *
say_place (Speaker *self)
{
  const TlOutlier *first = self->members;
  TlStringId own = first->cause.dependence == TL_DEPENDS_ON_ITSELF ? first->latency.name : 0;
  TlStringId syscall = first->cause.syscall != own ? first->cause.syscall : 0;
  TlStringId function = first->cause.function != own ? first->cause.function : 0;

  if (syscall != 0 && function != 0 && syscall != function)
    return say (self, _ ("%s (called by %s)"), say_string (self, syscall),
                say_string (self, function));
  return syscall || function ? say_string (self, syscall ? syscall : function) : NULL;
}

/* What happened */

static const char *
say_own_doing (Speaker *self)
{
  static const char *const doings[] = {
    [TL_PATH_RUNNING] = N_ ("ran for longer"),
    [TL_PATH_TIMER] = N_ ("slept on a timer"),
    [TL_PATH_DISK] = N_ ("waited for the disk"),
    [TL_PATH_NETWORK] = N_ ("waited for the network"),
    [TL_PATH_INTERRUPT] = N_ ("waited for an interrupt"),
  };
  const TlCause *cause = &self->members->cause;
  const char *place = say_place (self);

  if (cause->state == TL_PATH_WAIT_CPU)
    return say (self, _ ("waited for %s"), say_queue (self));
  if (cause->handler != 0)
    return say (self, _ ("lost the CPU to the interrupt handler %s"),
                say_string (self, cause->handler));
  /* Translators: what they did, and a function or a system call. */
  return place ? say (self, _ ("%s in %s"), _ (doings[cause->state]), place)
               : _ (doings[cause->state]);
}

/* What follows "flusher was". */
static const char *
say_others_doing (Speaker *self)
{
  static const char *const doings[] = {
    [TL_PATH_RUNNING] = N_ ("running"),
    [TL_PATH_TIMER] = N_ ("asleep on a timer"),
    [TL_PATH_DISK] = N_ ("waiting for the disk"),
    [TL_PATH_NETWORK] = N_ ("waiting for the network"),
    [TL_PATH_INTERRUPT] = N_ ("waiting for an interrupt"),
  };
  const TlCause *cause = &self->members->cause;
  const char *place = say_place (self);

  if (cause->state == TL_PATH_WAIT_CPU)
    return say (self, _ ("waiting for %s"), say_queue (self));
  if (cause->handler != 0)
    return say (self, _ ("interrupted by %s"), say_string (self, cause->handler));
  /* Translators: a function or a system call, and what the thread was doing there. */
  return place ? say (self, _ ("in %s, %s"), place, _ (doings[cause->state]))
               : _ (doings[cause->state]);
}

static const char *
say_doing (Speaker *self)
{
  const TlCause *cause = &self->members->cause;
  const char *who = say_threads (self, G_STRUCT_OFFSET (TlCause, thread));

  if (cause->dependence == TL_DEPENDS_ON_ITSELF)
    return say_own_doing (self);
  if (cause->dependence == TL_DEPENDS_ON_LOCK)
    return say (self, _ ("waited for a lock while %s was %s"), who, say_others_doing (self));
  return say (self, _ ("waited while %s was %s"), who, say_others_doing (self));
}

/* "waited for CPU 1 behind hog". The cause must be known. */
static const char *
say_cause (Speaker *self)
{
  double extra = 0, excess = 0;

  for (guint i = 0; i < self->n_members; i++)
    {
      extra += (double) self->members[i].cause.extra;
      excess += (double) tl_outlier_get_excess (&self->members[i]);
    }

  int percent = (int) (100 * extra / excess);

  if (percent >= WHOLE_CAUSE_PERCENT)
    return say_doing (self);
  return say (self, _ ("%s, for %d%% of the extra time"), say_doing (self), percent);
}

/* Which cases */

/* Returns: (nullable): "requests" for "app:request"; NULL unless its last part is one plain word.
 */
static const char *
say_kind_in_plural (Speaker *self, const char *kind)
{
  const char *colon = strrchr (kind, ':');
  const char *word = colon ? colon + 1 : kind;

  if (!g_regex_match_simple ("^[a-z]{3,}(?<![sxyzh])$", word, G_REGEX_DOLLAR_ENDONLY, 0))
    return NULL;
  /* Translators: the plural of a word from the trace, such as "request". */
  return say (self, C_ ("plural", "%ss"), word);
}

/* "put requests" */
static const char *
say_population (Speaker *self)
{
  const TlOutlier *first = self->members;
  const char *name = say_string (self, first->label);

  if (first->latency.kind & (TL_LATENCY_SYSCALL | TL_LATENCY_FUNCTION))
    return say (self, _ ("calls of %s"), name);
  if (first->latency.kind == TL_LATENCY_SCHED)
    return say (self, _ ("wake-ups of %s"), name);
  if (first->span_kind == NULL)
    return say (self, _ ("cases of %s"), name);

  const char *plural = say_kind_in_plural (self, first->span_kind);

  if (plural == NULL ||
      g_str_equal (first->span_kind, tl_string_table_get (self->catalog->strings, first->label)))
    return say (self, _ ("%s spans"), say_string (self, first->latency.name));
  return say (self, "%s %s", name, plural);
}

/* "3 of 100 put requests" */
static const char *
say_subject (Speaker *self)
{
  const TlOutlier *first = self->members;
  const char *subject =
      say (self, _ ("%s of %s %s"), keep (self, tl_count_format (self->n_members)),
           keep (self, tl_count_format ((gint64) first->n_peers)), say_population (self));

  if (!first->has_own_peers)
    return subject;
  return say (self, _ ("%s in %s"), subject,
              say_name (self, keep (self, tl_thread_name_format (
                                              first->thread.name ? first->thread.name : "",
                                              first->thread.tid))));
}

static const char *
say_length (Speaker *self, guint member)
{
  return keep (self, tl_duration_format (tl_range_length (self->members[member].latency.range)));
}

static const char *
say_durations (Speaker *self)
{
  TlTime longest = tl_range_length (self->members[0].latency.range);
  TlTime shortest = tl_range_length (self->members[self->n_members - 1].latency.range);

  if (g_str_equal (say_length (self, 0), say_length (self, self->n_members - 1)))
    return say_length (self, 0);
  if (longest - shortest <= longest / ALIKE_FRACTION)
    return say (self, _ ("about %s"), say_length (self, self->n_members / 2));
  return say (self, _ ("%s to %s"), say_length (self, self->n_members - 1), say_length (self, 0));
}

/* Adds the cause to @fact. */
static char *
conclude (Speaker *self, const char *fact)
{
  if (self->members->cause.state != TL_PATH_UNKNOWN)
    return g_strdup_printf (ngettext ("%s: it %s.", "%s: they %s.", self->n_members), fact,
                            say_cause (self));
  return g_strdup_printf (self->catalog->n_cpus == 0
                              ? _ ("%s. The cause is unknown without a kernel trace.")
                              : _ ("%s. The cause is unknown: the kernel’s events do not show it."),
                          fact);
}

static const char *
say_usual (Speaker *self)
{
  return keep (self, tl_duration_format (self->members->usual));
}

char *
tl_outlier_group_describe (const TlOutlierGroup *self, const TlCatalog *catalog)
{
  g_auto (Speaker) speaker = speaker_new (catalog, self->members, self->n_members);

  return conclude (&speaker,
                   say (&speaker, _ ("%s took %s, where %s is usual"), say_subject (&speaker),
                        say_durations (&speaker), say_usual (&speaker)));
}

char *
tl_outlier_group_describe_briefly (const TlOutlierGroup *self, const TlCatalog *catalog)
{
  g_auto (Speaker) speaker = speaker_new (catalog, self->members, self->n_members);

  if (self->members->cause.state != TL_PATH_UNKNOWN)
    return g_strdup_printf ("%s %s.", say_subject (&speaker), say_cause (&speaker));
  return g_strdup_printf (_ ("%s took %s, usually %s."), say_subject (&speaker),
                          say_durations (&speaker), say_usual (&speaker));
}

char *
tl_outlier_describe_alone (const TlOutlier *self, const TlCatalog *catalog)
{
  g_auto (Speaker) speaker = speaker_new (catalog, self, 1);

  return conclude (&speaker, say (&speaker, _ ("This one took %s, where %s is usual"),
                                  say_length (&speaker, 0), say_usual (&speaker)));
}

char *
tl_outlier_describe_cause (const TlOutlier *self, const TlCatalog *catalog)
{
  g_auto (Speaker) speaker = speaker_new (catalog, self, 1);

  return g_strdup (self->cause.state != TL_PATH_UNKNOWN ? say_cause (&speaker)
                                                        : _ ("cause unknown"));
}

char *
tl_outliers_describe_limits (const TlOutliers *self)
{
  g_autofree char *n_left_out = tl_count_format ((gint64) self->n_left_out);
  g_autofree char *n_kept = tl_count_format (self->cases->len);
  g_autofree char *n_judged = tl_count_format ((gint64) (self->n_examined - self->n_too_rare));

  if (self->n_left_out > 0)
    return g_strdup_printf (_ ("Only the %s that lost the most time are explained and counted, and "
                               "%s are left out. Choose a shorter range."),
                            n_kept, n_left_out);
  if (self->cases->len > 0)
    return NULL;
  if (self->n_examined == 0)
    return g_strdup (_ ("The trace shows no such case from its start to its end in this range."));
  if (self->n_examined == self->n_too_rare)
    return g_strdup_printf (_ ("No name has the %d cases that it takes to tell what is usual."),
                            TL_MIN_CASES_FOR_A_NORM);
  return g_strdup_printf (_ ("None of %s cases is unusually slow."), n_judged);
}
