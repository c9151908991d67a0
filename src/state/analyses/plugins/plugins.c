#include "state/analyses/plugins/plugins.h"

#include "core/base/errors.h"

#include <gmodule.h>

#define SUFFIX ".so"

static GSList *plugins;

char *
tl_plugins_dup_folder (void)
{
  return g_build_filename (g_get_user_data_dir (), "tracelight", "plugins", NULL);
}

static gboolean
reject (const char *path, const char *cause, GError **error)
{
  g_autofree char *name = g_filename_display_name (path);

  return tl_fail (error, TL_ERROR_FAILED, "Cannot load the plug-in %s: %s", name, cause);
}

/* Returns: (nullable): why @plugin cannot be used. */
static const char *
find_fault (const TracelightPlugin *plugin)
{
  if (plugin == NULL)
    return "it is not one. Its source must end with TRACELIGHT_PLUGIN().";
  if (plugin->version > TRACELIGHT_PLUGIN_VERSION)
    return "it is for a newer Tracelight. Upgrade, or build it against this one's header.";
  if (plugin->name == NULL || plugin->begin == NULL)
    return "it lacks a name or a begin function. Give both to TRACELIGHT_PLUGIN().";
  return NULL;
}

/* @path is absolute, so the system does not search for it. */
static gboolean
load_file (const char *path, GError **error)
{
  GModule *module = g_module_open (path, G_MODULE_BIND_LOCAL);
  gpointer plugin = NULL;

  if (module == NULL)
    return reject (path, g_module_error (), error);

  g_module_symbol (module, "tracelight_plugin", &plugin);

  const char *fault = find_fault (plugin);

  if (fault)
    {
      g_module_close (module);
      return reject (path, fault, error);
    }

  if (!g_slist_find (plugins, plugin))
    plugins = g_slist_append (plugins, plugin);
  return TRUE;
}

static gboolean
load_named (const char *name, GError **error)
{
  g_autofree char *folder = tl_plugins_dup_folder ();
  gboolean is_path = strchr (name, '/') || g_str_has_suffix (name, SUFFIX);
  g_autofree char *path = is_path ? g_canonicalize_filename (name, NULL)
                                  : g_strconcat (folder, "/", name, SUFFIX, NULL);

  if (!g_file_test (path, G_FILE_TEST_IS_REGULAR))
    return reject (path, "there is no such file. Check the path.", error);
  return load_file (path, error);
}

static GStrv
load_folder (void)
{
  g_autofree char *folder = tl_plugins_dup_folder ();
  g_autoptr (GDir) listing = g_path_is_absolute (folder) ? g_dir_open (folder, 0, NULL) : NULL;
  g_autoptr (GStrvBuilder) problems = g_strv_builder_new ();
  GList *paths = NULL;

  for (const char *name; listing && (name = g_dir_read_name (listing));)
    if (g_str_has_suffix (name, SUFFIX))
      paths = g_list_insert_sorted (paths, g_build_filename (folder, name, NULL),
                                    (GCompareFunc) strcmp);

  for (GList *path = paths; path; path = path->next)
    {
      g_autoptr (GError) error = NULL;

      if (!load_named (path->data, &error))
        g_strv_builder_add (problems, error->message);
    }
  g_list_free_full (paths, g_free);
  return g_strv_builder_end (problems);
}

GStrv
tl_plugins_load (const char *const *names, GError **error)
{
  if (names == NULL)
    return load_folder ();

  for (; *names; names++)
    if (!load_named (*names, error))
      return NULL;
  return g_new0 (char *, 1);
}

guint
tl_plugins_count (void)
{
  return g_slist_length (plugins);
}

const TracelightPlugin *
tl_plugins_get (guint index)
{
  return g_slist_nth_data (plugins, index);
}
