#include "views/details/sections.h"

#include "core/text/count-format.h"
#include "state/analyses/latency/latency.h"
#include "views/kernel/colours.h"
#include "views/kernel/links.h"

#include <glib/gi18n.h>

const TlSection tl_sections[] = {
  { TL_ASPECT_PATH, tl_section_path },
  { TL_ASPECT_CPU, tl_section_cpu },
  { TL_ASPECT_SYSCALL, tl_section_syscall },
  { 0, NULL },
  { TL_ASPECT_THREAD_RANGE, tl_section_thread_range },
  { TL_ASPECT_THREAD, tl_section_thread },
  { TL_ASPECT_RANGE, tl_section_range },
};

const guint tl_n_sections = G_N_ELEMENTS (tl_sections);

TlDetails *
tl_section_run (TlSectionFunc fill, TlModel *model, const TlSubject *subject,
                GCancellable *cancellable)
{
  g_autoptr (TlCatalog) catalog = tl_model_ref_catalog (model);
  TlDetails *details = tl_details_new (NULL);

  fill (&(TlInquiry){ model, catalog, *subject, cancellable }, details);
  return details;
}

void
tl_section_add_duration (TlDetails *details, double part, double whole, const TlStateLook *look)
{
  /* The times of many CPUs can add up to more than a TlTime holds. */
  char *figure = part < (double) TL_TIME_MAX ? tl_duration_format ((TlTime) part)
                                             : g_strdup_printf ("%.3g s", part / TL_SECOND);

  tl_details_add_share (details, figure, part / MAX (whole, 1),
                        look ? &(TlSwatch){ look->light, look->dark } : NULL);
}

void
tl_section_add_rest (TlDetails *details, TlTime rest, TlTime whole)
{
  if (rest == 0)
    return;
  tl_section_add_duration (details, rest, whole, &(TlStateLook){ NULL, TL_COLOURS_THREAD });
  tl_details_append (details, NULL, "%s", _ ("Other"));
}

static int
compare_longest_first (gconstpointer left, gconstpointer right, gpointer times)
{
  double a = ((const double *) times)[*(const guint *) left];
  double b = ((const double *) times)[*(const guint *) right];

  return (a < b) - (a > b);
}

void
tl_section_add_states (TlDetails *details, const TlRowStyle *style, const double times[TL_N_STATES])
{
  g_autoptr (GArray) states = g_array_new (FALSE, FALSE, sizeof (guint));
  double whole = 0;

  for (guint state = 0; state < TL_N_STATES; state++)
    if (times[state] > 0 && style->states[state].name != NULL)
      {
        g_array_append_val (states, state);
        whole += times[state];
      }

  g_array_sort_with_data (states, compare_longest_first, (gpointer) times);
  for (guint i = 0; i < states->len; i++)
    {
      guint state = g_array_index (states, guint, i);

      tl_section_add_duration (details, times[state], whole, &style->states[state]);
      tl_details_append (details, NULL, "%s", _ (style->states[state].name));
    }
}

void
tl_section_add_top_syscalls (const TlInquiry *inquiry, TlThreadId thread, TlRange range,
                             TlDetails *details)
{
  g_autoptr (TlLatencies) calls =
      tl_latencies_new (inquiry->model, TL_LATENCY_SYSCALL, range, inquiry->cancellable, NULL);
  g_autoptr (GArray) groups =
      calls ? tl_latencies_group (calls, &(TlLatencyFilter){ .thread = thread }, TL_LATENCY_BY_NAME,
                                  inquiry->cancellable, NULL)
            : NULL;

  if (groups == NULL || groups->len == 0)
    return;

  /* A call counts whole where it ends, so its time can be more than the range's. */
  tl_details_add_section (details, range.begin == TL_TIME_MIN ? _ ("Top system calls")
                                                              : _ ("System calls that end here"));
  for (guint i = 0; i < MIN (groups->len, TL_SECTION_MAX_SHARES); i++)
    {
      const TlLatencyGroup *group = &g_array_index (groups, TlLatencyGroup, i);
      TlTarget longest = tl_target_thread (group->longest.thread, group->longest.range);
      g_autofree char *count = tl_count_format (group->count);

      tl_section_add_duration (details, group->total,
                               g_array_index (groups, TlLatencyGroup, 0).total, NULL);
      tl_details_append (details, &longest, "%s",
                         tl_string_table_get (inquiry->catalog->strings, group->longest.name));
      tl_details_append (details, NULL, " × %s", count);
    }
}
