#include "views/why/finding-link.h"

#include "state/analyses/waits/wait.h"
#include "views/kernel/links.h"

#include <glib/gi18n.h>

static TlTarget
get_link (const TlFinding *finding, const TlMention *mention)
{
  if (mention->is_function)
    return tl_target_calls (mention->thread, mention->range);
  return mention->thread != TL_THREAD_NONE ? tl_target_thread (mention->thread, finding->range)
                                           : tl_target_cpu (mention->cpu, finding->range);
}

static gboolean
is_in_a_name (char character)
{
  return g_ascii_isalnum (character) || character == '_';
}

/* Returns: (nullable): the mention that begins at @place in the sentence, as a whole word. */
static const TlMention *
find_mention (const TlFinding *finding, const char *place)
{
  if (finding->mentions == NULL || (place > finding->sentence && is_in_a_name (place[-1])))
    return NULL;

  const TlMention *longest = NULL;

  for (guint i = 0; i < finding->mentions->len; i++)
    {
      const TlMention *mention = &g_array_index (finding->mentions, TlMention, i);
      gsize length = strlen (mention->text);

      if (length > (longest ? strlen (longest->text) : 0) &&
          g_str_has_prefix (place, mention->text) && !is_in_a_name (place[length]))
        longest = mention;
    }
  return longest;
}

static void
say_with_links (const TlFinding *finding, TlDetails *details)
{
  const char *unsaid = finding->sentence;

  for (const char *place = unsaid; *place != '\0';)
    {
      const TlMention *mention = find_mention (finding, place);

      if (mention == NULL)
        {
          place++;
          continue;
        }

      g_autofree char *words = g_strndup (unsaid, place - unsaid);
      TlTarget link = get_link (finding, mention);

      tl_details_say (details, words, NULL);
      tl_details_say (details, mention->text, &link);
      unsaid = place += strlen (mention->text);
    }
  tl_details_say (details, unsaid, NULL);
}

/* Returns: the CPU that the finding is about: its own, or the one that its thread only waited for.
 * @range is set to when. */
static TlCpuId
find_cpu (const TlFinding *finding, TlModel *model, TlRange *range)
{
  TlWait wait;

  *range = finding->range;
  if (finding->thread == TL_THREAD_NONE)
    return finding->cpu;
  if (!tl_wait_find (model, finding->thread, range->begin, &wait) ||
      wait.runnable.begin > range->begin || wait.runnable.end < range->end)
    return TL_CPU_ID_NONE;

  *range = wait.queued;
  return wait.cpu;
}

/* Returns: the view for a finding that has neither a thread of the kernel nor a CPU. */
static const char *
choose_other_view (const TlFinding *finding, TlModel *model)
{
  if (g_str_equal (finding->rule, "slow_function"))
    return "flame-chart";
  if (g_str_equal (finding->rule, TL_SLOW_SPANS_RULE))
    return "control-flow";
  return tl_model_has_cpus (model) ? "resources" : "events";
}

static void
add_way_to_outliers (const TlFinding *finding, TlDetails *details)
{
  static const struct
  {
    const char *rule, *kind;
  } kinds[] = {
    { TL_SLOW_SPANS_RULE, "span" },
    { "slow_function", "function" },
    { "slow_syscall", "syscall" },
  };
  TlTarget outliers = tl_target ("outliers");

  for (guint i = 0; i < G_N_ELEMENTS (kinds); i++)
    if (g_str_equal (finding->rule, kinds[i].rule))
      outliers.text = kinds[i].kind;
  if (outliers.text != NULL)
    tl_details_add_button (details, _ ("Show All Outliers"), &outliers);
}

/* Unfolds the threads whose functions the sentence names, so that those calls are in sight. */
static void
unfold_calls (const TlFinding *finding, TlDocument *document)
{
  for (guint i = 0; finding->mentions != NULL && i < finding->mentions->len; i++)
    {
      const TlMention *mention = &g_array_index (finding->mentions, TlMention, i);
      TlTarget calls = tl_target_thread (mention->thread, TL_KEEP_SELECTION);

      calls.text = mention->text;
      if (mention->is_function && mention->thread != TL_THREAD_NONE)
        tl_document_reveal (document, &calls);
    }
}

void
tl_finding_reveal (const TlFinding *self, TlDocument *document)
{
  TlModel *model = tl_document_get_model (document);
  TlDetails *details = tl_details_new (tl_findings_get_title (self->rule));
  TlRange cpu_range;
  TlCpuId cpu = find_cpu (self, model, &cpu_range);
  TlTarget target = tl_target (choose_other_view (self, model));

  say_with_links (self, details);
  target.range = details->range = self->range;
  if (cpu != TL_CPU_ID_NONE)
    {
      target = tl_target_cpu (cpu, self->range);
      details->subject = (TlSubject){ TL_ASPECT_CPU, self->thread, self->range, cpu, cpu_range };
    }
  else if (self->thread != TL_THREAD_NONE)
    {
      gboolean is_call = g_str_equal (self->rule, "slow_syscall");

      unfold_calls (self, document);
      target = tl_target_thread (self->thread, self->range);
      details->subject = (TlSubject){ TL_ASPECT_PATH | (is_call ? TL_ASPECT_SYSCALL : 0),
                                      self->thread, self->range };
    }
  else
    {
      tl_details_add_range (details, self->range);
    }

  add_way_to_outliers (self, details);

  /* Resources fades every thread but the selected one, which would hide who had the CPU. */
  tl_document_select_thread (document, target.thread);
  tl_document_reveal (document, &target);
  tl_document_set_details (document, details);
}
