#include "views/events/row-actions.h"

#include "core/text/text.h"
#include "views/events/groups-pane.h"
#include "views/kernel/thread-filter.h"

#include <glib/gi18n.h>

static void
narrow (TlDocument *document, const char *condition)
{
  g_autofree char *narrower = tl_filter_text_narrow (tl_document_get_filter (document), condition);

  tl_document_set_filter (document, narrower);
}

void
tl_event_row_narrow_by_type (const TlEventRow *row, TlDocument *document, gboolean keeps)
{
  g_autoptr (GString) condition = g_string_new (keeps ? "name == " : "name != ");

  tl_text_append_quoted (condition, row->klass->name, -1);
  narrow (document, condition->str);
}

void
tl_event_row_keep_thread (const TlEventRow *row, TlDocument *document)
{
  if (row->ids.tid == TL_ID_NONE)
    {
      tl_document_inform (document, "%s", _ ("The event's thread is unknown"));
      return;
    }

  g_autofree char *condition =
      tl_thread_to_filter (tl_document_get_model (document), row->thread_id, row->host, row->ids);

  narrow (document, condition);
}

void
tl_event_row_show_thread (const TlEventRow *row, TlDocument *document)
{
  TlTarget target = tl_target ("control-flow");

  target.thread = row->thread_id;
  if (target.thread != TL_THREAD_NONE)
    tl_document_reveal (document, &target);
  else
    tl_document_inform (document, "%s", _ ("The event's thread has no row"));
}
