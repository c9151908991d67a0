#include "views/query/library.h"

#include "core/base/errors.h"

#include <glib/gi18n.h>

#define VERSION 1
#define HEADER "Tracelight"
#define MAX_HISTORY 50

static char *
dup_path (void)
{
  return g_build_filename (g_get_user_config_dir (), "tracelight", "queries.ini", NULL);
}

static void
clear_query (gpointer query)
{
  g_free (((TlStoredQuery *) query)->name);
  g_free (((TlStoredQuery *) query)->text);
}

static gboolean
read_queries (GKeyFile *file, GArray *queries, GError **error)
{
  g_auto (GStrv) groups = g_key_file_get_groups (file, NULL);

  if (g_key_file_get_integer (file, HEADER, "version", NULL) != VERSION)
    return tl_fail (error, TL_ERROR_UNSUPPORTED, _ ("It is not of version %d"), VERSION);

  for (char **group = groups; *group != NULL; group++)
    {
      if (g_str_equal (*group, HEADER))
        continue;

      TlStoredQuery query = { g_key_file_get_string (file, *group, "name", NULL),
                              g_key_file_get_string (file, *group, "sql", error) };

      g_array_append_val (queries, query);
      if (query.text == NULL)
        return FALSE;
    }
  return TRUE;
}

GArray *
tl_query_library_read (GError **error)
{
  g_autoptr (GArray) queries = g_array_new (FALSE, FALSE, sizeof (TlStoredQuery));
  g_autoptr (GKeyFile) file = g_key_file_new ();
  g_autofree char *path = dup_path ();
  g_autoptr (GError) cause = NULL;

  g_array_set_clear_func (queries, clear_query);
  if ((g_key_file_load_from_file (file, path, G_KEY_FILE_NONE, &cause) &&
       read_queries (file, queries, &cause)) ||
      g_error_matches (cause, G_FILE_ERROR, G_FILE_ERROR_NOENT))
    return g_steal_pointer (&queries);

  return tl_fail_null (error, TL_ERROR_FAILED,
                       _ ("Cannot read the saved queries in %s: %s. Repair it or move it away."),
                       path, cause->message);
}

static gboolean
write_queries (GArray *queries, GError **error)
{
  g_autoptr (GKeyFile) file = g_key_file_new ();
  g_autofree char *path = dup_path ();
  g_autofree char *folder = g_path_get_dirname (path);
  guint n_saved = 0, n_in_history = 0;

  g_key_file_set_integer (file, HEADER, "version", VERSION);
  for (guint i = 0; i < queries->len; i++)
    {
      const TlStoredQuery *query = &g_array_index (queries, TlStoredQuery, i);
      g_autofree char *group = query->name ? g_strdup_printf ("Saved %u", ++n_saved)
                                           : g_strdup_printf ("History %u", ++n_in_history);

      if (query->name != NULL)
        g_key_file_set_string (file, group, "name", query->name);
      if (query->name != NULL || n_in_history <= MAX_HISTORY)
        g_key_file_set_string (file, group, "sql", query->text);
    }

  g_mkdir_with_parents (folder, 0700);
  return g_key_file_save_to_file (file, path, error);
}

/* @text picks among the history's; NULL for all of them. */
static void
remove_queries (GArray *queries, const char *name, const char *text)
{
  for (guint i = queries->len; i-- > 0;)
    {
      const TlStoredQuery *query = &g_array_index (queries, TlStoredQuery, i);

      if (g_strcmp0 (query->name, name) == 0 && (name || !text || g_str_equal (query->text, text)))
        g_array_remove_index (queries, i);
    }
}

gboolean
tl_query_library_add (const char *name, const char *text, GError **error)
{
  g_autoptr (GArray) queries = tl_query_library_read (error);

  if (queries == NULL)
    return FALSE;

  remove_queries (queries, name, text);
  g_array_prepend_vals (queries, &(TlStoredQuery){ g_strdup (name), g_strdup (text) }, 1);
  return write_queries (queries, error);
}

gboolean
tl_query_library_remove (const char *name, GError **error)
{
  g_autoptr (GArray) queries = tl_query_library_read (error);

  if (queries == NULL)
    return FALSE;

  remove_queries (queries, name, NULL);
  return write_queries (queries, error);
}
