#include "views/events/field-columns.h"

#include "views/events/field-menu.h"

#include <glib/gi18n.h>

GStrv
tl_field_columns_dup (TlDocument *document)
{
  const char *const *paths = tl_document_get_state (document, TL_FIELD_COLUMNS_KEY);
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();

  for (guint i = 0; i < TL_MAX_FIELD_COLUMNS && paths[i] != NULL; i++)
    g_strv_builder_add (builder, paths[i]);
  return g_strv_builder_end (builder);
}

static void
toggle_column (const char *path, gpointer document)
{
  g_auto (GStrv) old = tl_field_columns_dup (document);
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  gboolean is_new = !g_strv_contains ((const char *const *) old, path);

  if (is_new && g_strv_length (old) == TL_MAX_FIELD_COLUMNS)
    {
      tl_document_inform (document, _ ("Up to %d fields can be columns. Remove one first."),
                          TL_MAX_FIELD_COLUMNS);
      return;
    }

  for (char **each = old; *each != NULL; each++)
    if (!g_str_equal (*each, path))
      g_strv_builder_add (builder, *each);
  if (is_new)
    g_strv_builder_add (builder, path);

  g_auto (GStrv) paths = g_strv_builder_end (builder);

  tl_document_set_state (document, TL_FIELD_COLUMNS_KEY, (const char *const *) paths);
}

void
tl_field_columns_choose (TlView *view, const char *const *offered, GtkWidget *button)
{
  TlDocument *document = tl_view_get_document (view);
  g_auto (GStrv) shown = tl_field_columns_dup (document);
  TlFieldMenu menu = { _ ("Show as a Column"), offered, (const char *const *) shown, toggle_column,
                       document };

  tl_field_menu_pop_up (&menu, view, button);
}
