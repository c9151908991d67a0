/* A user's spans in a Chrome export. They are asynchronous events, since they need not nest. */
#include "export/chrome/parts.h"

#include "core/text/text.h"
#include "state/analyses/spans/user-spans.h"

typedef struct
{
  TlChromeWriter *writer;
  const TlSpanSource *source;
  TlCatalog *catalog;
  guint64 n_spans;
  gboolean has_failed;
} Export;

/* Both events have the process of the begin, within which viewers match their ids. */
static GString *
begin_event (Export *self, char phase, const TlSpan *span, const TlSpanTrack *track)
{
  gint64 pid = MAX (track->pid != TL_ID_NONE ? track->pid : track->number, 0) +
               (gint64) track->host * TL_CHROME_ID_SPACE;
  gint64 tid = phase == 'b' ? track->number : span->end_tid;
  GString *out = tl_chrome_writer_begin_event (
      self->writer, phase, phase == 'b' ? span->range.begin : span->range.end, pid,
      tid != TL_ID_NONE ? tid : pid, tl_string_table_get (self->catalog->strings, span->label));

  tl_text_append_json (g_string_append (out, ",\"cat\":"), self->source->kinds[span->kind].name,
                       -1);
  g_string_append_printf (out, ",\"id\":\"%" G_GUINT64_FORMAT "\"", self->n_spans);
  return out;
}

static void
write_span (const TlSpan *span, const TlSpanTrack *track, gpointer data)
{
  Export *self = data;

  if (self->has_failed || !tl_span_is_whole (span))
    return;

  g_autofree char *key = tl_span_dup_key (span);
  GString *out = begin_event (self, 'b', span, track);

  if (key != NULL)
    {
      tl_text_append_json (g_string_append (out, ",\"args\":{\"key\":"), key, -1);
      g_string_append_c (out, '}');
    }
  tl_chrome_writer_end_event (self->writer);
  begin_event (self, 'e', span, track);
  self->has_failed = !tl_chrome_writer_end_event (self->writer);
  self->n_spans++;
}

void
tl_chrome_write_spans (TlChromeWriter *writer, TlModel *model, TlRange range)
{
  g_autoptr (TlCatalog) catalog = tl_model_ref_catalog (model);
  Export export = { writer, tl_user_spans_get (model, NULL), catalog };

  tl_spans_foreach (model, export.source, TL_SPANS_ENDING, range, write_span, &export,
                    writer->cancellable, NULL);
}
