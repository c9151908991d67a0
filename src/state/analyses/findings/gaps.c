/* The rules about gaps: lost events, and what a recording does not cover. */
#include "state/analyses/coverage/coverage.h"
#include "state/analyses/findings/finder.h"

static TlFinding
place_at (const char *rule, const TlFinder *finder, const TlGap *gap)
{
  TlRange range = tl_range_intersect (gap->loss.range, finder->range);

  return (TlFinding){ rule, NULL, tl_range_length (range), range, .cpu = gap->cpu };
}

void
tl_find_lost_events (TlFinder *finder)
{
  g_autoptr (GArray) all = tl_coverage_list_gaps (finder->model, finder->range);
  TlFinding finding = { 0 };
  guint64 n_events = 0, n_gaps = 0;

  for (guint i = 0; i < all->len; i++)
    {
      const TlGap *gap = &g_array_index (all, TlGap, i);
      TlFinding place = place_at (TL_LOST_EVENTS_RULE, finder, gap);

      if (!tl_gap_is_loss (gap))
        continue;

      n_events += gap->loss.n_events;
      if (n_gaps++ == 0 || place.cost > finding.cost)
        finding = place;
    }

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

  if (n_events > 0)
    tl_finder_add_brief (finder, _ ("The tracer lost %s events."),
                         tl_finder_keep (finder, tl_count_format (n_events)));
}

static void
report_uncovered (TlFinder *finder, const TlGap *gap, TlTime total)
{
  TlFinding finding = place_at (TL_NOT_COVERED_RULE, finder, gap);
  const char *place = tl_finder_keep (finder, tl_gap_name_place (gap));
  const char *length = tl_finder_say_duration (finder, finding.cost);
  const char *whole = tl_finder_say_duration (finder, total);

  if (gap->loss.cause == TL_GAP_OVERWRITTEN)
    tl_finder_add (finder, finding,
                   _ ("The trace lacks the first %s of %s for %s, as when a buffer wraps. Nothing "
                      "that could depend on that is measured. Larger buffers reach further back."),
                   length, whole, place);
  else if (gap->loss.cause == TL_GAP_ENDED)
    tl_finder_add (finder, finding,
                   _ ("The trace lacks the last %s of %s for %s. Nothing that could depend on that "
                      "is measured."),
                   length, whole, place);
  else if (gap->loss.cause == TL_GAP_MISSING_FILE)
    tl_finder_add (
        finder, finding,
        _ ("The trace lacks %s altogether. Nothing that could depend on it is measured."), place);
  else
    tl_finder_add (finder, finding, "%s",
                   _ ("Switches are missing throughout, as when only some threads are recorded. A "
                      "thread has states only if all its switches are there."));

  g_autofree char *brief = tl_gap_describe (gap);

  tl_finder_add_brief (finder, "%s.", brief);
}

/* The longest gap of each cause, among the kernel's or among the others. */
static void
report_longest_gaps (TlFinder *finder, GArray *all, gboolean of_kernel)
{
  TlTime total =
      tl_range_length (tl_range_intersect (finder->range, tl_model_get_range (finder->model)));
  const TlGap *longest[TL_N_GAP_CAUSES] = { NULL };
  TlTime lengths[TL_N_GAP_CAUSES] = { 0 };

  for (guint i = 0; i < all->len; i++)
    {
      const TlGap *gap = &g_array_index (all, TlGap, i);
      TlTime length = tl_range_length (tl_range_intersect (gap->loss.range, finder->range));

      if (!tl_gap_is_loss (gap) && gap->hides_kernel_state == of_kernel &&
          length > MAX (lengths[gap->loss.cause], total / TL_NOTABLE_GAP_FRACTION))
        {
          longest[gap->loss.cause] = gap;
          lengths[gap->loss.cause] = length;
        }
    }

  for (guint cause = 0; cause < TL_N_GAP_CAUSES; cause++)
    if (longest[cause] != NULL)
      report_uncovered (finder, longest[cause], total);
}

void
tl_find_uncovered_ranges (TlFinder *finder)
{
  g_autoptr (GArray) all = tl_coverage_list_gaps (finder->model, finder->range);

  report_longest_gaps (finder, all, TRUE);
  report_longest_gaps (finder, all, FALSE);
}
