#include "control/lttng/ledger.h"

#include "control/transport/errors.h"

#include <fcntl.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <sys/file.h>

#define FORMAT_GROUP "Tracelight Recordings"
#define FORMAT_VERSION 1
#define ENTRY_GROUP "Folder"
#define KEY_LENGTH 16
#define FOLDER_MODE 0700

/* Paths can hold any bytes, and a key file only UTF-8. */
#define UNESCAPED G_URI_RESERVED_CHARS_ALLOWED_IN_PATH " "

char *
tl_ledger_dup_key (TlParams *host, const char *path)
{
  const char *address = host != NULL ? tl_params_get (host, "address") : NULL;
  const char *port = address != NULL ? tl_params_get (host, "port") : NULL;
  g_autofree char *canonical = g_canonicalize_filename (path, "/");
  g_autofree char *place = g_strjoin (":", address ?: "", port ?: "", canonical, NULL);
  char *key = g_compute_checksum_for_string (G_CHECKSUM_SHA256, place, -1);

  key[KEY_LENGTH] = '\0';
  return key;
}

static char *
dup_folder (TlParams *host)
{
  g_autofree char *key = tl_ledger_dup_key (host, "/");

  return g_build_filename (g_get_user_data_dir (), "tracelight", "recordings", key, NULL);
}

static char *
dup_path (TlParams *host, const char *root)
{
  g_autofree char *folder = dup_folder (host);
  g_autofree char *key = tl_ledger_dup_key (host, root);

  return g_strconcat (folder, "/", key, ".ini", NULL);
}

static TlParams *
load (const char *path)
{
  g_autoptr (GKeyFile) file = g_key_file_new ();

  if (!g_key_file_load_from_file (file, path, G_KEY_FILE_NONE, NULL) ||
      g_key_file_get_integer (file, FORMAT_GROUP, "version", NULL) != FORMAT_VERSION)
    return NULL;

  g_auto (GStrv) keys = g_key_file_get_keys (file, ENTRY_GROUP, NULL, NULL);
  g_autoptr (TlParams) entry = tl_params_new (NULL);

  for (char **key = keys; key != NULL && *key != NULL; key++)
    {
      g_autofree char *escaped = g_key_file_get_string (file, ENTRY_GROUP, *key, NULL);
      g_autofree char *value = g_uri_unescape_string (escaped, NULL);

      tl_params_set (entry, g_intern_string (*key), value);
    }

  return g_path_is_absolute (tl_params_get (entry, "root") ?: "") ? g_steal_pointer (&entry) : NULL;
}

static gboolean
save (TlParams *entry, const char *path, GError **error)
{
  g_autoptr (GKeyFile) file = g_key_file_new ();
  GHashTableIter iter;
  gpointer key, value;

  g_key_file_set_integer (file, FORMAT_GROUP, "version", FORMAT_VERSION);
  g_hash_table_iter_init (&iter, entry);
  while (g_hash_table_iter_next (&iter, &key, &value))
    {
      g_autofree char *escaped = g_uri_escape_string (value, UNESCAPED, TRUE);

      g_key_file_set_string (file, ENTRY_GROUP, key, escaped);
    }

  return g_key_file_save_to_file (file, path, error);
}

TlParams *
tl_ledger_find (TlParams *host, const char *root)
{
  g_autofree char *path = dup_path (host, root);

  return load (path);
}

GPtrArray *
tl_ledger_list (TlParams *host)
{
  GPtrArray *entries = g_ptr_array_new_with_free_func ((GDestroyNotify) g_hash_table_unref);
  g_autofree char *folder = dup_folder (host);
  g_autoptr (GDir) dir = g_dir_open (folder, 0, NULL);

  for (const char *name; dir != NULL && (name = g_dir_read_name (dir)) != NULL;)
    {
      g_autofree char *path = g_build_filename (folder, name, NULL);
      TlParams *entry = g_str_has_suffix (name, ".ini") ? load (path) : NULL;

      if (entry != NULL)
        g_ptr_array_add (entries, entry);
    }

  return entries;
}

static gboolean
amend_file (const char *path, const char *root, va_list pairs, GError **error)
{
  g_autoptr (TlParams) entry = load (path);
  gboolean has_changed = entry == NULL;

  if (entry == NULL && g_file_test (path, G_FILE_TEST_EXISTS))
    return tl_control_fail (error, TL_CONTROL_ERROR_INVALID,
                            _ ("%s is damaged, or another version of Tracelight wrote it. Repair "
                               "or remove that file."),
                            path);

  if (entry == NULL)
    {
      g_autoptr (GDateTime) now = g_date_time_new_now_local ();
      g_autofree char *time = g_date_time_format (now, "%Y%m%d-%H%M%S");

      entry = tl_params_new ("root", root, "time", time, NULL);
    }

  for (const char *key; (key = va_arg (pairs, const char *)) != NULL;)
    {
      const char *value = va_arg (pairs, const char *);

      has_changed |= !tl_params_is (entry, key, value);
      tl_params_set (entry, key, value);
    }

  return !has_changed || save (entry, path, error);
}

gboolean
tl_ledger_amend (TlParams *host, const char *root, GError **error, ...)
{
  g_autofree char *folder = dup_folder (host);
  g_autofree char *path = dup_path (host, root);
  va_list pairs;

  /* If this fails, so does the writing, which says why. */
  g_mkdir_with_parents (folder, FOLDER_MODE);

  /* Other windows and the command line amend it too. */
  int lock = open (folder, O_RDONLY | O_CLOEXEC);

  if (lock >= 0)
    flock (lock, LOCK_EX);

  va_start (pairs, error);
  gboolean ok = amend_file (path, root, pairs, error);
  va_end (pairs);

  if (lock >= 0)
    close (lock);
  return ok;
}

void
tl_ledger_forget (TlParams *host, const char *root, GTimeSpan age)
{
  g_autofree char *path = dup_path (host, root);
  GStatBuf status;

  if (age == 0 || (g_stat (path, &status) == 0 &&
                   g_get_real_time () - status.st_mtime * G_TIME_SPAN_SECOND > age))
    g_unlink (path);
}
