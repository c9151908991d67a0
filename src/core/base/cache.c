#include "core/base/cache.h"

#include "core/base/errors.h"
#include "core/base/files.h"

#include <fcntl.h>
#include <fts.h>
#include <glib/gstdio.h>

#define SETTINGS_GROUP "Cache"
#define SETTINGS_VERSION 1
#define ARCHIVE_LIFETIME (14 * G_TIME_SPAN_DAY)

/* What is kept or removed as one: a cache file, or the folder of an archive. */
typedef struct
{
  char *path;
  guint64 size;
  gint64 last_use;
  gboolean is_stale; /* It goes even if there is room for it. */
} Item;

char *
tl_cache_get_folder (void)
{
  g_autofree char *folder = g_build_filename (g_get_user_cache_dir (), "tracelight", NULL);

  return g_canonicalize_filename (folder, NULL);
}

char *
tl_cache_get_archive_folder (void)
{
  g_autofree char *folder = tl_cache_get_folder ();

  return g_build_filename (folder, "archives", NULL);
}

int
tl_cache_open_scratch_file (void)
{
  g_autofree char *folder = tl_cache_get_folder ();
  g_autofree char *path = g_build_filename (folder, "scratch-XXXXXX", NULL);
  int fd = g_mkdir_with_parents (folder, 0700) == 0
               ? g_mkstemp_full (path, O_RDWR | O_CLOEXEC, 0600)
               : -1;

  if (fd >= 0)
    g_unlink (path);
  return fd;
}

static char *
get_settings_path (void)
{
  return g_build_filename (g_get_user_config_dir (), "tracelight", "cache.ini", NULL);
}

/* A file that is absent gives empty settings. */
static GKeyFile *
load_settings (const char *path, GError **error)
{
  g_autoptr (GKeyFile) settings = g_key_file_new ();

  if (!g_file_test (path, G_FILE_TEST_EXISTS) ||
      (g_key_file_load_from_file (settings, path, G_KEY_FILE_KEEP_COMMENTS, NULL) &&
       g_key_file_get_integer (settings, SETTINGS_GROUP, "version", NULL) == SETTINGS_VERSION))
    return g_steal_pointer (&settings);

  return tl_fail_null (error, TL_ERROR_UNSUPPORTED,
                       "%s is damaged or from a newer Tracelight. Remove it to start afresh.",
                       path);
}

guint64
tl_cache_get_limit (void)
{
  g_autofree char *path = get_settings_path ();
  g_autoptr (GKeyFile) settings = load_settings (path, NULL);
  g_autoptr (GError) error = NULL;
  guint64 limit =
      settings ? g_key_file_get_uint64 (settings, SETTINGS_GROUP, "limit-bytes", &error) : 0;

  return settings != NULL && error == NULL ? limit : TL_CACHE_DEFAULT_LIMIT;
}

gboolean
tl_cache_set_limit (guint64 bytes, GError **error)
{
  g_autofree char *path = get_settings_path ();
  g_autofree char *folder = g_path_get_dirname (path);
  g_autoptr (GKeyFile) settings = load_settings (path, error);

  if (settings == NULL)
    return FALSE;

  g_key_file_set_integer (settings, SETTINGS_GROUP, "version", SETTINGS_VERSION);
  g_key_file_set_uint64 (settings, SETTINGS_GROUP, "limit-bytes", bytes);
  g_mkdir_with_parents (folder, 0700);
  return g_key_file_save_to_file (settings, path, error);
}

/* Adds up the files at and under @path, without following links. */
static guint64
measure_tree (char *path)
{
  FTS *tree = fts_open ((char *[]){ path, NULL }, FTS_PHYSICAL | FTS_NOCHDIR, NULL);
  guint64 size = 0;

  if (tree == NULL)
    return 0;

  for (FTSENT *entry; (entry = fts_read (tree)) != NULL;)
    size += entry->fts_info == FTS_F ? entry->fts_statp->st_size : 0;

  fts_close (tree);
  return size;
}

static void
item_clear (gpointer data)
{
  g_free (((Item *) data)->path);
}

static void
list_folder (GArray *items, const char *folder, gboolean holds_archives)
{
  g_autoptr (GDir) dir = g_dir_open (folder, 0, NULL);
  gint64 expiry = (g_get_real_time () - ARCHIVE_LIFETIME) / G_USEC_PER_SEC;

  for (const char *name; dir != NULL && (name = g_dir_read_name (dir)) != NULL;)
    {
      g_autofree char *path = g_build_filename (folder, name, NULL);
      GStatBuf status;

      if (g_lstat (path, &status) == 0 && (holds_archives || !S_ISDIR (status.st_mode)))
        {
          gboolean is_stale = g_str_has_suffix (name, TL_CACHE_DRAFT_SUFFIX) ||
                              (holds_archives && status.st_mtime < expiry);
          Item item = { g_strdup (path), measure_tree (path), status.st_mtime, is_stale };

          g_array_append_val (items, item);
        }
    }
}

static int
compare_newest_first (gconstpointer a, gconstpointer b)
{
  gint64 left = ((const Item *) a)->last_use, right = ((const Item *) b)->last_use;

  return (left < right) - (left > right);
}

static GArray *
list_items (void)
{
  g_autofree char *folder = tl_cache_get_folder ();
  g_autofree char *archives = tl_cache_get_archive_folder ();
  GArray *items = g_array_new (FALSE, FALSE, sizeof (Item));

  g_array_set_clear_func (items, item_clear);
  list_folder (items, folder, FALSE);
  list_folder (items, archives, TRUE);
  g_array_sort (items, compare_newest_first);
  return items;
}

guint64
tl_cache_get_size (void)
{
  g_autofree char *folder = tl_cache_get_folder ();

  return measure_tree (folder);
}

static void
trim_to (guint64 limit, const char *spared)
{
  g_autoptr (GArray) items = list_items ();
  guint64 kept = 0;

  for (guint i = 0; i < items->len; i++)
    {
      const Item *item = &g_array_index (items, Item, i);
      gboolean fits = !item->is_stale && limit > 0 && kept + item->size <= limit;

      if (fits || g_strcmp0 (item->path, spared) == 0 || !tl_remove_unless_in_use (item->path))
        kept += item->size;
    }
}

void
tl_cache_trim (const char *spared)
{
  trim_to (tl_cache_get_limit (), spared);
}

void
tl_cache_clear (void)
{
  trim_to (0, NULL);
}
