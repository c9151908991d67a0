#include "state/analyses/findings/finder.h"

#include "core/text/text.h"
#include "state/analyses/timelines/names.h"
#include "state/analyses/waits/critical-path.h"

/* Returns: (nullable): the host of @finding, if there are several to tell apart. */
static char *
dup_host_name (TlFinder *self, const TlFinding *finding)
{
  const char *name = tl_catalog_find_host_name (self->catalog, finding->thread, finding->cpu);

  /* Losses are added up over all hosts. */
  if (name == NULL || !self->catalog->has_several_hosts ||
      g_str_equal (finding->rule, TL_LOST_EVENTS_RULE))
    return NULL;
  return tl_text_to_printable (name, -1);
}

void
tl_finder_add (TlFinder *self, TlFinding finding, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_autofree char *sentence = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  g_autofree char *host = dup_host_name (self, &finding);

  finding.sentence =
      host ? g_strdup_printf (_ ("On %s: %s"), host, sentence) : g_steal_pointer (&sentence);
  finding.mentions = g_steal_pointer (&self->mentions);
  g_array_append_val (self->findings, finding);
}

void
tl_finder_add_brief (TlFinder *self, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_array_index (self->findings, TlFinding, self->findings->len - 1).brief =
      g_strdup_vprintf (format, arguments);
  va_end (arguments);
  g_clear_pointer (&self->mentions, g_array_unref);
}

static void
clear_mention (gpointer mention)
{
  g_free (((TlMention *) mention)->text);
}

/* Takes the mention's text over. Returns: that text. */
static const char *
add_mention (TlFinder *self, TlMention mention)
{
  const char *text = tl_finder_keep (self, mention.text);

  if (self->mentions == NULL)
    {
      self->mentions = g_array_new (FALSE, FALSE, sizeof (TlMention));
      g_array_set_clear_func (self->mentions, clear_mention);
    }
  mention.text = g_strdup (text);
  g_array_append_val (self->mentions, mention);
  return text;
}

TlThreadInfo
tl_finder_get_thread (TlFinder *self, TlThreadId thread)
{
  const TlThreadInfo *info = tl_catalog_get_thread (self->catalog, thread);

  return info ? *info : (TlThreadInfo){ .identity.tid = TL_TID_NONE };
}

const char *
tl_finder_keep (TlFinder *self, char *text)
{
  g_ptr_array_add (self->texts, text);
  return text;
}

const char *
tl_finder_say_duration (TlFinder *self, TlTime duration)
{
  return tl_finder_keep (self, tl_duration_format (duration));
}

const char *
tl_finder_say_string (TlFinder *self, TlStringId string)
{
  return tl_finder_keep (
      self,
      tl_text_to_printable (tl_string_table_get (tl_model_get_strings (self->model), string), -1));
}

const char *
tl_finder_say_thread (TlFinder *self, TlThreadId thread)
{
  TlThreadIdentity identity = tl_finder_get_thread (self, thread).identity;
  g_autofree char *name = tl_text_to_printable (identity.name, -1);

  if (identity.id == TL_THREAD_NONE)
    return _ ("an unknown thread");
  if (identity.tid == 0)
    return _ ("the idle thread");
  return add_mention (
      self, (TlMention){ tl_thread_name_format (*name ? name : _ ("thread"), identity.tid), thread,
                         TL_CPU_ID_NONE });
}

const char *
tl_finder_say_thread_briefly (TlFinder *self, TlThreadId thread)
{
  TlThreadIdentity identity = tl_finder_get_thread (self, thread).identity;

  if (identity.id == TL_THREAD_NONE || identity.tid == 0)
    return tl_finder_say_thread (self, thread);

  g_autofree char *name = tl_thread_name_format_short (&identity);

  return tl_finder_keep (self, tl_text_to_printable (name, -1));
}

void
tl_finder_mention_thread (TlFinder *self, TlThreadId thread)
{
  if (tl_finder_get_thread (self, thread).row != TL_ROW_NONE)
    add_mention (self, (TlMention){ g_strdup (tl_finder_say_thread_briefly (self, thread)), thread,
                                    TL_CPU_ID_NONE });
}

const char *
tl_finder_say_function (TlFinder *self, const char *name, TlThreadId thread, TlRange range)
{
  return add_mention (
      self, (TlMention){ tl_text_to_printable (name, -1), thread, TL_CPU_ID_NONE, TRUE, range });
}

const char *
tl_finder_say_cpu (TlFinder *self, TlCpuId cpu)
{
  const TlCpuInfo *info = tl_catalog_get_cpu (self->catalog, cpu);

  return info ? add_mention (self, (TlMention){ tl_cpu_name_format (info->number), .cpu = cpu })
              : _ ("a CPU");
}

static const TlPathSegment *
find_longest_segment (GArray *path, TlThreadId thread, TlPathCause cause)
{
  const TlPathSegment *longest = NULL;

  for (guint i = 0; i < path->len; i++)
    {
      const TlPathSegment *segment = &g_array_index (path, TlPathSegment, i);

      if (segment->thread == thread && segment->cause == cause &&
          (longest == NULL || tl_range_length (segment->range) > tl_range_length (longest->range)))
        longest = segment;
    }

  return longest;
}

const char *
tl_finder_say_why (TlFinder *self, TlThreadId thread, TlRange range)
{
  static const char *const doings[] = {
    [TL_PATH_RUNNING] = N_ ("running"),
    [TL_PATH_WAIT_CPU] = N_ ("waiting for a CPU"),
    [TL_PATH_TIMER] = N_ ("asleep on a timer"),
    [TL_PATH_DISK] = N_ ("waiting for the disk"),
    [TL_PATH_NETWORK] = N_ ("waiting for the network"),
    [TL_PATH_INTERRUPT] = N_ ("waiting for an interrupt"),
  };
  g_autoptr (GArray) path =
      tl_critical_path_find (self->model, thread, range, self->cancellable, NULL);
  g_autoptr (GArray) shares = path ? tl_critical_path_summarize (path) : NULL;

  if (shares == NULL || shares->len == 0)
    return "";

  const TlPathShare *share = &g_array_index (shares, TlPathShare, 0);
  TlPathCause cause = TL_PATH_UNKNOWN;

  for (TlPathCause other = TL_PATH_RUNNING; other < TL_PATH_UNKNOWN; other++)
    if (share->time[other] > share->time[cause])
      cause = other;
  if (cause == TL_PATH_UNKNOWN)
    return "";

  const TlPathSegment *longest = find_longest_segment (path, share->thread, cause);
  const char *function = tl_path_segment_get_function (longest, self->model);
  g_autofree char *place =
      function
          ? g_strdup_printf (_ (" in %s"),
                             tl_finder_say_function (self, function, share->thread, longest->range))
          : g_strdup ("");

  /* Translators: a thread, perhaps " in FUNCTION", what it was doing, and for how long. */
  return tl_finder_keep (self, g_strdup_printf (_ (" The largest part was %s%s, %s for %s."),
                                                tl_finder_say_thread (self, share->thread), place,
                                                _ (doings[cause]),
                                                tl_finder_say_duration (self, share->time[cause])));
}
