#include "app/sharing/shared-view.h"

#include "app/storage/notes-format.h"
#include "state/analyses/timelines/catalog.h"

/* The host, the TID and the birth, since a part numbers its threads anew. */
#define THREAD_KEY "shared.thread"
/* The view's id, and then each toggle's name after a + or a -. */
#define TOGGLES_KEY "shared.toggles"

static GStrv
identify (const TlCatalog *catalog, const TlThreadIdentity *thread)
{
  GStrv parts = g_new0 (char *, 4);

  parts[0] = g_utf8_make_valid (tl_catalog_get_host_name (catalog, thread->host), -1);
  parts[1] = g_strdup_printf ("%d", thread->tid);
  parts[2] = g_strdup_printf ("%" G_GINT64_FORMAT, thread->birth);
  return parts;
}

static void
set_list (GKeyFile *notes, const char *key, GStrv values)
{
  g_key_file_set_string_list (notes, TL_NOTES_VIEWS_GROUP, key, (const char *const *) values,
                              g_strv_length (values));
}

static GActionGroup *
get_actions (TlView *view)
{
  return gtk_widget_get_action_group (GTK_WIDGET (view), "view");
}

static gboolean
is_toggle (TlView *view, const char *name)
{
  return g_action_group_has_action (get_actions (view), name) &&
         g_action_group_get_action_state_type (get_actions (view), name) != NULL;
}

static GStrv
list_toggles (TlView *view)
{
  g_auto (GStrv) names = g_action_group_list_actions (get_actions (view));
  g_autoptr (GStrvBuilder) toggles = g_strv_builder_new ();

  g_strv_builder_add (toggles, tl_view_get_info (view)->id);
  for (char **name = names; *name != NULL; name++)
    if (is_toggle (view, *name))
      {
        g_autofree char *item =
            g_strconcat (tl_view_get_toggle (view, *name) ? "+" : "-", *name, NULL);

        g_strv_builder_add (toggles, item);
      }
  return g_strv_builder_end (toggles);
}

GKeyFile *
tl_shared_view_capture (TlTracePage *page)
{
  TlDocument *document = tl_trace_page_get_document (page);
  TlView *view = tl_workspace_get_view (tl_trace_page_get_workspace (page));
  g_autoptr (TlCatalog) catalog = tl_model_ref_catalog (tl_document_get_model (document));
  const TlThreadInfo *thread = tl_catalog_get_thread (catalog, tl_document_get_thread (document));
  GKeyFile *notes = tl_notes_format_capture (document, NULL);

  if (thread != NULL && thread->identity.tid != 0)
    {
      g_auto (GStrv) parts = identify (catalog, &thread->identity);

      set_list (notes, THREAD_KEY, parts);
    }
  if (view != NULL)
    {
      g_auto (GStrv) toggles = list_toggles (view);

      set_list (notes, TOGGLES_KEY, toggles);
    }
  return notes;
}

static void
restore_toggles (TlWorkspace *workspace, const char *const *toggles)
{
  TlView *view = *toggles ? tl_workspace_show_view (workspace, *toggles) : NULL;

  while (view != NULL && *++toggles != NULL)
    if (**toggles != '\0' && is_toggle (view, *toggles + 1))
      tl_view_set_toggle (view, *toggles + 1, **toggles == '+');
}

static void
restore_thread (TlDocument *document, TlWorkspace *workspace, const char *const *wanted)
{
  g_autoptr (TlCatalog) catalog = tl_model_ref_catalog (tl_document_get_model (document));
  TlView *view = tl_workspace_get_view (workspace);
  TlTarget target = tl_target (view ? tl_view_get_info (view)->id : NULL);

  for (TlThreadId id = 1; *wanted != NULL && id <= catalog->n_threads; id++)
    {
      g_auto (GStrv) parts = identify (catalog, &tl_catalog_get_thread (catalog, id)->identity);

      if (g_strv_equal ((const char *const *) parts, wanted))
        {
          target.thread = id;
          tl_document_reveal (document, &target);
          return;
        }
    }
}

void
tl_shared_view_restore (TlTracePage *page)
{
  static const char *const none[] = { NULL };
  TlDocument *document = tl_trace_page_get_document (page);
  TlWorkspace *workspace = tl_trace_page_get_workspace (page);

  restore_toggles (workspace, tl_document_get_state (document, TOGGLES_KEY));
  /* The command line may have chosen another. */
  if (tl_document_get_thread (document) == TL_THREAD_NONE)
    restore_thread (document, workspace, tl_document_get_state (document, THREAD_KEY));

  tl_document_set_state (document, TOGGLES_KEY, none);
  tl_document_set_state (document, THREAD_KEY, none);
}
