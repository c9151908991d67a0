#include "control/transport/hosts.h"

#include "control/transport/errors.h"

#include <glib/gi18n.h>

#define FORMAT_GROUP "Tracelight Hosts"
#define FORMAT_VERSION 1
#define HOST_GROUP_PREFIX "Host "

static const char *const keys[] = {
  "host", "address", "port", "ssh_config", "tracing_group", "timeout", "connected",
};

TlParams *
tl_host_new_local (void)
{
  return tl_params_new ("host", _ ("This computer"), NULL);
}

gboolean
tl_host_is_remote (TlParams *host)
{
  return tl_params_has (host, "address");
}

char *
tl_hosts_dup_path (void)
{
  return g_build_filename (g_get_user_config_dir (), "tracelight", "hosts.ini", NULL);
}

static TlParams *
read_host (GKeyFile *file, const char *group)
{
  TlParams *host = tl_params_new ("host", group, NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (keys); i++)
    {
      g_autofree char *value = g_key_file_get_string (file, group, keys[i], NULL);

      if (value != NULL && *value != '\0')
        tl_params_set (host, keys[i], value);
    }

  return host;
}

GPtrArray *
tl_hosts_load (const char *path, GError **error)
{
  g_autoptr (GPtrArray) hosts =
      g_ptr_array_new_with_free_func ((GDestroyNotify) g_hash_table_unref);
  g_autoptr (GKeyFile) file = g_key_file_new ();
  g_autoptr (GError) cause = NULL;
  int version = 0;

  if (g_key_file_load_from_file (file, path, G_KEY_FILE_NONE, &cause))
    version = g_key_file_get_integer (file, FORMAT_GROUP, "version", &cause);

  if (g_error_matches (cause, G_FILE_ERROR, G_FILE_ERROR_NOENT))
    {
      g_ptr_array_add (hosts, tl_host_new_local ());
      return g_steal_pointer (&hosts);
    }

  if (version != FORMAT_VERSION)
    {
      tl_control_fail (
          error, TL_CONTROL_ERROR_INVALID,
          _ ("Cannot read the list of hosts in %s: %s. Changes to hosts will not be "
             "remembered until you repair or remove that file."),
          path, cause != NULL ? cause->message : _ ("another version of Tracelight wrote it"));
      return NULL;
    }

  g_auto (GStrv) groups = g_key_file_get_groups (file, NULL);

  for (char **group = groups; *group != NULL; group++)
    if (g_str_has_prefix (*group, HOST_GROUP_PREFIX))
      g_ptr_array_add (hosts, read_host (file, *group));

  return g_steal_pointer (&hosts);
}

TlParams *
tl_hosts_find (const char *name, GError **warning)
{
  g_autofree char *path = tl_hosts_dup_path ();
  g_autoptr (GPtrArray) hosts = tl_hosts_load (path, warning);

  for (guint i = 0; hosts != NULL && i < hosts->len; i++)
    if (*name != '\0' ? tl_params_is (hosts->pdata[i], "host", name)
                      : !tl_host_is_remote (hosts->pdata[i]))
      return tl_params_copy (hosts->pdata[i]);

  return *name != '\0' ? tl_params_new ("host", name, "address", name, NULL) : tl_host_new_local ();
}

gboolean
tl_hosts_save (GPtrArray *hosts, const char *path, GError **error)
{
  g_autoptr (GPtrArray) previous = tl_hosts_load (path, error);
  g_autoptr (GKeyFile) file = g_key_file_new ();
  g_autofree char *folder = g_path_get_dirname (path);

  if (previous == NULL)
    return FALSE;

  g_key_file_set_integer (file, FORMAT_GROUP, "version", FORMAT_VERSION);
  for (guint i = 0; i < hosts->len; i++)
    {
      g_autofree char *group = g_strdup_printf (HOST_GROUP_PREFIX "%u", i + 1);

      for (gsize k = 0; k < G_N_ELEMENTS (keys); k++)
        if (tl_params_has (hosts->pdata[i], keys[k]))
          g_key_file_set_string (file, group, keys[k], tl_params_get (hosts->pdata[i], keys[k]));
    }

  g_mkdir_with_parents (folder, 0700);
  return g_key_file_save_to_file (file, path, error);
}
