#include "views/spans/span-preview.h"

#include "core/text/text.h"
#include "core/text/time-format.h"
#include "state/analyses/spans/discovery.h"

#include <glib/gi18n.h>

#define MAX_ROWS 100

TlSpanPreview *
tl_span_preview_new (TlModel *model, const TlSpanDefinition *definition)
{
  g_autoptr (GPtrArray) classes = tl_span_list_classes (model);
  g_autoptr (TlSpanDefinition) checked = tl_span_add_checks (classes, definition);
  TlSpanPreview *self = g_new (TlSpanPreview, 1);

  *self = (TlSpanPreview){ g_object_ref (model), tl_user_spans_for_draft (checked),
                           .rows = g_ptr_array_new_with_free_func ((GDestroyNotify) g_strfreev) };
  return self;
}

void
tl_span_preview_free (TlSpanPreview *self)
{
  g_object_unref (self->model);
  g_ptr_array_unref (self->rows);
  g_free (self);
}

static void
add_row (const TlSpan *span, const TlSpanTrack *track, gpointer data)
{
  TlSpanPreview *self = data;

  if (self->rows->len == MAX_ROWS)
    return;

  g_autoptr (TlCatalog) catalog = tl_model_ref_catalog (self->model);
  g_autofree char *key = tl_span_dup_key (span);
  g_autofree char *thread = tl_span_track_dup_name (track, self->source, catalog);
  GStrv cells = g_new0 (char *, TL_PREVIEW_N_COLUMNS + 1);

  cells[TL_PREVIEW_NAME] =
      tl_text_to_printable (tl_string_table_get (catalog->strings, span->label), -1);
  cells[TL_PREVIEW_KEY] = tl_text_to_printable (key ? key : "", -1);
  cells[TL_PREVIEW_THREAD] = tl_text_to_printable (thread, -1);
  cells[TL_PREVIEW_DURATION] =
      tl_span_is_whole (span)
          ? tl_duration_format (tl_range_length (span->range))
          : g_strdup (span->range.end == TL_TIME_NONE ? _ ("no end") : _ ("no begin"));
  g_ptr_array_add (self->rows, cells);
}

void
tl_span_preview_run (gpointer preview, GCancellable *cancellable)
{
  TlSpanPreview *self = preview;
  g_autoptr (GArray) tallies =
      tl_span_tally_kinds (self->model, self->source, TL_RANGE_ALL, cancellable, NULL);

  if (tallies == NULL)
    return;

  self->tally = g_array_index (tallies, TlSpanTally, 0);
  tl_spans_foreach (self->model, self->source, TL_SPANS_WITH_UNENDED, TL_RANGE_ALL, add_row, self,
                    cancellable, NULL);
}

char *
tl_span_preview_describe (const TlSpanPreview *self)
{
  gulong count = self->tally.count;
  g_autofree char *mean = tl_duration_format (self->tally.total / (TlTime) MAX (count, 1));
  g_autofree char *spans =
      count == 0
          ? g_strdup (_ ("No spans"))
          : g_strdup_printf (ngettext ("%lu span of %s", "%lu spans of %s on average", count),
                             count, mean);
  g_autofree char *unmatched = tl_span_tally_describe_unmatched (&self->tally);

  if (tl_span_tally_has_useless_key (&self->tally))
    return g_strdup_printf (_ ("The key “%s” pairs nothing. Clear it to nest the spans on their "
                               "threads."),
                            self->tally.key);
  return g_strdup_printf ("%s; %s.", spans, unmatched ? unmatched : _ ("nothing is unmatched"));
}
