/* The rule about lost events. */
#include "state/events/census.h"
#include "state/findings/finder.h"

void
tl_find_lost_events (TlFinder *finder)
{
  TlFinding finding = { TL_LOST_EVENTS_RULE, .cpu = TL_CPU_ID_NONE };
  TlModelLock *lock = tl_model_lock (finder->model);
  TlCensus *census = tl_model_get_analysis (finder->model, TL_TYPE_CENSUS);
  guint64 n_events = 0, n_gaps = 0;

  for (guint i = 0; i < tl_census_get_n_losses (census); i++)
    {
      const TlLossInfo *info = tl_census_get_loss (census, i);

      if (info->loss.range.end < finder->range.begin || info->loss.range.begin >= finder->range.end)
        continue;

      n_events += info->loss.n_events;
      if (n_gaps++ == 0 || tl_range_length (info->loss.range) > finding.cost)
        finding = (TlFinding){ TL_LOST_EVENTS_RULE, NULL, tl_range_length (info->loss.range),
                               info->loss.range, .cpu = info->cpu };
    }
  tl_model_unlock (lock);

  const char *gaps = tl_finder_keep (finder, tl_count_format (n_gaps));
  const char *longest = tl_finder_say_duration (finder, finding.cost);

  if (n_events > 0)
    tl_finder_add (finder, finding,
                   _ ("The tracer lost %s events, in gaps of up to %s (%s in all). Record again "
                      "with larger buffers or fewer events."),
                   tl_finder_keep (finder, tl_count_format (n_events)), longest, gaps);
  else if (n_gaps > 0)
    tl_finder_add (finder, finding,
                   _ ("The recording has gaps of up to %s (%s in all), where nothing is known."),
                   longest, gaps);
}
