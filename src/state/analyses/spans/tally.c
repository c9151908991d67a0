#include "state/analyses/spans/tally.h"

#include "state/analyses/spans/user-spans.h"

#include <glib/gi18n.h>

static void
count_span (const TlSpan *span, const TlSpanTrack *track, gpointer tallies)
{
  TlSpanTally *tally = &g_array_index ((GArray *) tallies, TlSpanTally, span->kind);

  if (tl_span_is_whole (span))
    {
      tally->count++;
      tally->total = tl_time_shift (tally->total, tl_range_length (span->range));
      return;
    }
  tally->lone_begins += span->range.end == TL_TIME_NONE;
  tally->lone_ends += span->range.begin == TL_TIME_NONE;
  tally->lacks_threads |= track->number == TL_ID_NONE;
}

GArray *
tl_span_tally_kinds (TlModel *model, const TlSpanSource *source, TlRange range,
                     GCancellable *cancellable, GError **error)
{
  g_autoptr (GArray) tallies = g_array_new (FALSE, FALSE, sizeof (TlSpanTally));

  for (guint i = 0; i < source->n_kinds; i++)
    {
      TlSpanTally tally = { source->kinds[i].name, tl_user_spans_get_definition (source, i)->key };

      g_array_append_val (tallies, tally);
    }
  if (!tl_spans_foreach (model, source, TL_SPANS_WITH_UNENDED, range, count_span, tallies,
                         cancellable, error))
    return NULL;
  return g_steal_pointer (&tallies);
}

gboolean
tl_span_tally_has_useless_key (const TlSpanTally *self)
{
  return self->key != NULL && self->count == 0 && self->lone_begins > 0 && self->lone_ends > 0;
}

char *
tl_span_tally_describe_unmatched (const TlSpanTally *self)
{
  gulong n_begins = self->lone_begins, n_ends = self->lone_ends;
  g_autofree char *begins = g_strdup_printf (
      ngettext ("%lu begin without an end", "%lu begins without an end", n_begins), n_begins);
  g_autofree char *ends = g_strdup_printf (
      ngettext ("%lu end without a begin", "%lu ends without a begin", n_ends), n_ends);

  if (n_begins > 0 && n_ends > 0)
    return g_strjoin (", ", begins, ends, NULL);
  return g_strdup (n_begins > 0 ? begins : n_ends > 0 ? ends : NULL);
}
