#include "app/window/sharing.h"

#include "app/sharing/earlier-rows.h"
#include "app/sharing/rows-dialog.h"
#include "app/sharing/share-dialog.h"
#include "app/sharing/shared-view.h"
#include "widgets/notice.h"
#include "widgets/widgets.h"

#include <glib/gi18n.h>

/* In a document's state: the offer is made only once for a trace. */
#define OFFERED_KEY "window.rows-offered"

/* The bar that makes the offer. */
#define TL_TYPE_SHARING (tl_sharing_get_type ())
G_DECLARE_FINAL_TYPE (TlSharing, tl_sharing, TL, SHARING, GtkBox)

struct _TlSharing
{
  GtkBox parent_instance;

  TlWindow *window;
  TlNotice *notice;
  GSignalGroup *document_signals;
  GCancellable *search;  /* For the current document. */
  GPtrArray *candidates; /* TlEarlierRows. NULL before a search. */
  const TlEarlierRows *offered;
};

G_DEFINE_FINAL_TYPE (TlSharing, tl_sharing, GTK_TYPE_BOX)

static TlApplication *
get_application (void)
{
  return TL_APPLICATION (g_application_get_default ());
}

static void
share (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  TlSharing *self = data;
  TlDocument *document = tl_window_get_document (self->window);
  TlModel *model = tl_document_get_model (document);

  if (tl_model_is_loaded (model))
    gtk_widget_show (tl_share_dialog_new (tl_window_get_page (self->window)));
  else
    tl_window_show_message (
        self->window, GTK_MESSAGE_INFO,
        tl_traceset_is_live (tl_model_get_traceset (model))
            ? _ ("A live session cannot be shared. Stop it, and open the trace that it leaves.")
            : _ ("A trace can be shared once all of it has been read."));
}

/* Earlier pins and folds */

static void
forget_search (TlSharing *self)
{
  g_cancellable_cancel (self->search);
  g_clear_object (&self->search);
  g_clear_pointer (&self->candidates, g_ptr_array_unref);
  self->offered = NULL;
}

static void
search (TlSharing *self, GAsyncReadyCallback callback)
{
  forget_search (self);
  tl_notice_hide (self->notice);
  self->search = g_cancellable_new ();
  tl_application_begin_work (get_application ());
  tl_earlier_rows_find_async (tl_document_get_model (tl_window_get_document (self->window)),
                              self->search, callback, self);
}

/* Returns: FALSE if the search was cancelled, in which case @self may be gone. */
static gboolean
finish_search (TlSharing *self, GAsyncResult *result)
{
  GPtrArray *found = tl_earlier_rows_find_finish (result);

  tl_application_end_work (get_application ());
  if (found != NULL)
    self->candidates = found;
  return found != NULL;
}

static void
show_candidates (GObject *model, GAsyncResult *result, gpointer data)
{
  TlSharing *self = data;

  if (finish_search (self, result))
    gtk_widget_show (tl_rows_dialog_new (tl_window_get_page (self->window), self->candidates));
}

static void
choose_rows (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  search (self, show_candidates);
}

static void
offer_rows (GObject *model, GAsyncResult *result, gpointer data)
{
  TlSharing *self = data;

  if (!finish_search (self, result))
    return;

  for (guint i = 0; i < self->candidates->len && self->offered == NULL; i++)
    if (((const TlEarlierRows *) self->candidates->pdata[i])->is_same_program)
      self->offered = self->candidates->pdata[i];
  if (self->offered == NULL)
    return;

  g_autofree char *counts = tl_earlier_rows_describe (self->offered);
  g_autofree char *text = g_strdup_printf (_ ("You had %s in %s, a recording of the same program."),
                                           counts, self->offered->location);

  tl_notice_show (self->notice, GTK_MESSAGE_INFO, text);
  tl_notice_offer (self->notice, _ ("Apply Here"), "win.apply-rows", NULL);
  tl_document_set_state (tl_window_get_document (self->window), OFFERED_KEY,
                         (const char *[]){ "1", NULL });
}

static void
apply_rows (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  TlSharing *self = data;

  if (self->offered != NULL)
    tl_earlier_rows_apply (self->offered, tl_window_get_document (self->window));
}

/* Following the window */

static void
on_loaded (TlSharing *self)
{
  TlDocument *document = tl_window_get_document (self->window);

  /* A page that is closing or reloading has let go of its document already. */
  if (document != tl_trace_page_get_document (tl_window_get_page (self->window)) ||
      !tl_model_is_loaded (tl_document_get_model (document)))
    return;

  tl_shared_view_restore (tl_window_get_page (self->window));
  if (!tl_document_has_row_choices (document) &&
      *tl_document_get_state (document, OFFERED_KEY) == NULL)
    search (self, offer_rows);
}

static void
on_document_changed (TlSharing *self)
{
  TlDocument *document = tl_window_get_document (self->window);

  forget_search (self);
  tl_notice_hide (self->notice);
  tl_action_set_enabled (self->window, "share", document != NULL);
  tl_action_set_enabled (self->window, "choose-rows", document != NULL);
  g_signal_group_set_target (self->document_signals, document);
  if (document != NULL && !tl_document_is_loading (document))
    on_loaded (self);
}

static void
tl_sharing_destroy (GtkWidget *widget)
{
  TlSharing *self = TL_SHARING (widget);

  forget_search (self);
  g_signal_handlers_disconnect_by_data (self->window, self);
  g_clear_object (&self->document_signals);
  GTK_WIDGET_CLASS (tl_sharing_parent_class)->destroy (widget);
}

static void
tl_sharing_class_init (TlSharingClass *klass)
{
  GTK_WIDGET_CLASS (klass)->destroy = tl_sharing_destroy;
}

static void
tl_sharing_init (TlSharing *self)
{
  self->notice = tl_notice_new ();
  self->document_signals = g_signal_group_new (TL_TYPE_DOCUMENT);
  g_signal_group_connect_swapped (self->document_signals, "loaded", G_CALLBACK (on_loaded), self);
  gtk_box_pack_start (GTK_BOX (self), GTK_WIDGET (self->notice), TRUE, TRUE, 0);
}

void
tl_sharing_attach (TlWindow *window)
{
  static const GActionEntry entries[] = {
    { "share", share },
    { "choose-rows", choose_rows },
    { "apply-rows", apply_rows },
  };
  TlSharing *self = g_object_new (TL_TYPE_SHARING, "visible", TRUE, NULL);

  self->window = window;
  g_action_map_add_action_entries (G_ACTION_MAP (window), entries, G_N_ELEMENTS (entries), self);
  tl_window_add_bar (window, GTK_WIDGET (self));
  g_signal_connect_swapped (window, "document-changed", G_CALLBACK (on_document_changed), self);
  on_document_changed (self);
}
