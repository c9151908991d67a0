#include "views/calls/describe.h"

#include "core/text/count-format.h"
#include "state/analyses/calls/symbols.h"

#include <glib/gi18n.h>

#define DECIMAL 10

static void
add_moments (TlDetails *details, const char *key, const TlMoments *moments)
{
  if (moments->count <= 1)
    {
      if (moments->count == 1)
        tl_details_take (details, key, tl_duration_format (moments->sum));
      return;
    }

  g_autofree char *total = tl_duration_format (moments->sum);
  g_autofree char *mean = tl_duration_format (tl_moments_get_mean (moments));
  g_autofree char *minimum = tl_duration_format (moments->minimum);
  g_autofree char *maximum = tl_duration_format (moments->maximum);
  g_autofree char *deviation = tl_duration_format (tl_moments_get_deviation (moments));

  tl_details_add (details, key, _ ("%s; mean %s, min %s, max %s, deviation %s"), total, mean,
                  minimum, maximum, deviation);
}

void
tl_describe_source (TlDetails *details, TlModel *model, const TlTask *task,
                    const TlFunction *function)
{
  TlSymbol symbol = tl_symbols_describe_function (tl_symbols_get (model), task, function);

  if (symbol.file != NULL)
    tl_details_add (details, _ ("Source"), "%s:%u", symbol.file, symbol.line);
  if (symbol.binary != NULL)
    tl_details_add (details, _ ("Binary"), "%s", symbol.binary);
}

char *
tl_call_target_init (TlTarget *target, TlTaskId task, const char *name, TlRange range)
{
  char *text = g_strdup_printf ("%u %s", task, name);

  *target = tl_target ("flame-chart");
  target->range = range;
  target->text = text;
  return text;
}

/* Returns: the target's text, which the caller frees. */
static char *
make_target (TlTarget *target, const char *name, const TlCallStats *stats, TlExtremeCall which)
{
  TlCallPlace place = which == TL_LONGEST_CALL ? stats->longest : stats->shortest;
  TlTime length = which == TL_LONGEST_CALL ? stats->duration.maximum : stats->duration.minimum;

  return tl_call_target_init (target, place.task, name,
                              (TlRange){ place.begin, tl_time_shift (place.begin, length) });
}

const char *
tl_call_target_parse (const TlTarget *target, TlTaskId *task)
{
  char *rest = NULL;

  if (target->text == NULL || !tl_target_has_range (target))
    return NULL;
  *task = g_ascii_strtoull (target->text, &rest, DECIMAL);
  return *rest == ' ' ? rest + 1 : NULL;
}

static void
add_link (TlDetails *details, const char *key, const char *name, const TlCallStats *stats,
          TlExtremeCall which)
{
  TlTarget target;
  g_autofree char *text G_GNUC_UNUSED = make_target (&target, name, stats, which);
  g_autofree char *length = tl_duration_format (tl_range_length (target.range));

  tl_details_add_link (details, key, length, &target);
}

void
tl_describe_calls (TlDetails *details, const char *name, const TlCallStats *stats)
{
  tl_details_take (details, _ ("Calls"), tl_count_format (stats->duration.count));
  if (stats->duration.count == 0)
    return;

  add_link (details, _ ("Longest call"), name, stats, TL_LONGEST_CALL);
  add_link (details, _ ("Shortest call"), name, stats, TL_SHORTEST_CALL);
  add_moments (details, _ ("Duration"), &stats->duration);
  if (tl_call_stats_is_whole (stats, &stats->self))
    add_moments (details, _ ("Self time"), &stats->self);
  if (tl_call_stats_is_whole (stats, &stats->cpu))
    add_moments (details, _ ("CPU time"), &stats->cpu);
}

void
tl_reveal_call (TlDocument *document, const char *name, const TlCallStats *stats,
                TlExtremeCall which)
{
  TlTarget target;
  g_autofree char *text G_GNUC_UNUSED = make_target (&target, name, stats, which);

  if (stats->duration.count > 0)
    tl_document_reveal (document, &target);
  else
    tl_document_inform (document, "%s", _ ("None of these calls returned"));
}
