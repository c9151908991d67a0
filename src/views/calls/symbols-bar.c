#include "views/calls/symbols-bar.h"

#include "core/text/text.h"
#include "state/analyses/calls/symbols.h"
#include "views/calls/bar.h"
#include "widgets/file-dialog.h"

#include <glib/gi18n.h>

#define FOLDER_KEY "calls.symbols" /* A URI, since a path need not be UTF-8. */
#define BAR_KEY "tl-symbols-bar"
#define MAX_LISTED_PROBLEMS 12

/* Puts it before the other places. */
static void
use_folder (TlView *view, const char *folder)
{
  TlSymbols *symbols = tl_symbols_get (tl_view_get_model (view));
  g_auto (GStrv) before = tl_symbols_dup_search_paths (symbols);
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();

  g_strv_builder_add (builder, folder);
  for (char **path = before; *path != NULL; path++)
    if (!g_str_equal (*path, folder))
      g_strv_builder_add (builder, *path);

  g_auto (GStrv) paths = g_strv_builder_end (builder);

  tl_symbols_set_search_paths (symbols, (const char *const *) paths);
}

/* The paths of the command line, or of an earlier choice, take precedence. */
static void
restore_folder (TlView *view)
{
  const char *uri = tl_document_get_state (tl_view_get_document (view), FOLDER_KEY)[0];
  g_autofree char *folder = uri ? g_filename_from_uri (uri, NULL, NULL) : NULL;
  g_auto (GStrv) paths = tl_symbols_dup_search_paths (tl_symbols_get (tl_view_get_model (view)));

  if (folder != NULL && paths[0] == NULL)
    use_folder (view, folder);
}

static void
on_folder_chosen (GtkWidget *view, const char *folder)
{
  g_autofree char *uri = g_filename_to_uri (folder, NULL, NULL);

  tl_document_set_state (tl_view_get_document (TL_VIEW (view)), FOLDER_KEY,
                         (const char *[]){ uri, NULL });
  use_folder (TL_VIEW (view), folder);
}

void
tl_choose_symbols_folder (TlView *view)
{
  tl_choose_folder (GTK_WIDGET (view), _ ("Choose the Folder with the Traced Binaries"),
                    on_folder_chosen);
}

void
tl_symbols_bar_add (TlView *view)
{
  restore_folder (view);
  g_object_set_data (G_OBJECT (view), BAR_KEY,
                     tl_call_bar_new (view, "dialog-warning-symbolic", _ ("Choose Symbols Folder…"),
                                      "view.choose-symbols"));
}

void
tl_symbols_bar_update (TlView *view)
{
  g_auto (GStrv) problems = tl_symbols_dup_problems (tl_symbols_get (tl_view_get_model (view)));
  g_autoptr (GString) text = g_string_new (NULL);
  guint n_problems = g_strv_length (problems);

  for (guint i = 0; i < MIN (n_problems, MAX_LISTED_PROBLEMS); i++)
    {
      g_string_append (text, i > 0 ? "\n" : "");
      tl_text_append_printable (text, problems[i], -1);
    }
  if (n_problems > MAX_LISTED_PROBLEMS)
    g_string_append_printf (text, _ ("\nAnd %u more."), n_problems - MAX_LISTED_PROBLEMS);
  tl_call_bar_set_text (g_object_get_data (G_OBJECT (view), BAR_KEY), text->str);
}
