#include "app/window/recording.h"

#include "control/panel/alerts.h"
#include "control/panel/panel.h"
#include "control/panel/record-button.h"
#include "state/analyses/coverage/coverage.h"
#include "widgets/widgets.h"

static void
open_path (TlWindow *window, const char *path)
{
  TlTracePage *page = tl_window_open (window, (const char *[]){ path, NULL });
  TlDocument *document = tl_trace_page_get_document (page);

  /* It was open already, and its session may have recorded more since. */
  if (document != NULL && !tl_document_is_loading (document))
    g_action_group_activate_action (gtk_widget_get_action_group (GTK_WIDGET (window), "trace"),
                                    "reload", NULL);
}

/* An open trace follows its recording when that is renamed, and closes when it is deleted. */
static void
follow_recordings (TlWindow *window, TlConnection *connection, const TlHostJob *job)
{
  for (guint i = 0; i < job->requests->len; i++)
    {
      const char *now_at = tl_params_get (job->requests->pdata[i], "now_at");
      const char *was_at = tl_params_get (job->requests->pdata[i], "was_at");
      g_autoptr (TlSource) before = tl_source_new ((const char *[]){ was_at, NULL });
      g_autoptr (TlSource) after = tl_source_new ((const char *[]){ now_at, NULL });
      TlTracePage *page = was_at != NULL ? tl_window_find_page (window, before) : NULL;

      if (page != NULL && now_at != NULL)
        tl_trace_page_open (page, after);
      else if (page != NULL)
        gtk_widget_destroy (GTK_WIDGET (page));
    }
}

/* The model knows of the losses even if it came from the cache and no hook ran. */
static void
update_offers (TlRecordButton *button)
{
  GtkWidget *window = gtk_widget_get_ancestor (GTK_WIDGET (button), TL_TYPE_WINDOW);

  if (window == NULL)
    return;

  TlDocument *document = tl_window_get_document (TL_WINDOW (window));

  if (document == NULL)
    {
      tl_record_button_set_traceset (button, NULL, 0);
      return;
    }

  TlModel *model = tl_document_get_model (document);

  tl_record_button_set_traceset (button, tl_model_get_traceset (model),
                                 tl_coverage_count_lost_events (model));
}

static void
on_document_changed (TlRecordButton *button, TlWindow *window)
{
  TlDocument *document = tl_window_get_document (window);

  if (document != NULL)
    {
      g_signal_handlers_disconnect_by_func (document, update_offers, button);
      tl_connect_swapped (document, "loaded", update_offers, button);
    }

  update_offers (button);
}

/* A host that has a problem counts too, since the control tree is what shows that. */
static void
update_sidebar (TlSidebar *sidebar, TlHostList *hosts)
{
  gboolean is_in_use = FALSE;

  for (guint i = 0; i < tl_host_list_get_length (hosts); i++)
    {
      const TlNode *tree = tl_connection_get_tree (tl_host_list_get (hosts, i));

      is_in_use |= g_strcmp0 (tl_node_get (tree, "state"), "disconnected") != 0;
    }
  tl_sidebar_set_need (sidebar, TL_SIDEBAR_FOR_HOST, is_in_use);
}

static TlNotice *
add_notice (TlWindow *window)
{
  TlNotice *notice = tl_notice_new ();

  tl_window_add_bar (window, GTK_WIDGET (notice));
  return notice;
}

void
tl_recording_attach (TlWindow *window)
{
  g_autoptr (TlHostList) hosts = tl_host_list_new ();
  TlNotice *outcomes = add_notice (window);
  TlControlPanel *panel = tl_control_panel_new (hosts, outcomes);
  TlNotice *progress = add_notice (window);
  TlRecordButton *button =
      tl_record_button_new (hosts, progress, add_notice (window), G_ACTION_MAP (window));

  tl_alerts_attach (hosts, add_notice (window), outcomes);
  gtk_widget_insert_action_group (GTK_WIDGET (window), "control",
                                  tl_control_panel_get_actions (panel));
  tl_sidebar_add_panel (tl_window_get_sidebar (window), GTK_WIDGET (panel));
  tl_window_add_to_header (window, GTK_WIDGET (button), GTK_PACK_START);

  tl_connect_swapped (hosts, "changed", update_sidebar, tl_window_get_sidebar (window));
  tl_connect_swapped (hosts, "job-finished", follow_recordings, window);
  tl_connect_swapped (panel, "open", open_path, window);
  tl_connect_swapped (panel, "host-selected", tl_record_button_set_host, button);
  tl_connect_swapped (button, "open", open_path, window);
  tl_connect_swapped (window, "document-changed", on_document_changed, button);
}
