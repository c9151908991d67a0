#include "state/cache/cache.h"

#include "core/errors.h"
#include "state/cache/cache-entry.h"

#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <glib/gstdio.h>
#include <sys/file.h>

#define SETTINGS_GROUP "Cache"
#define SETTINGS_VERSION 1

/* An unpacked archive may be open, so trimming spares one that was used lately. */
#define ARCHIVE_GRACE_SECONDS (24 * 60 * 60)

/* What is kept or removed as one: a cache file, or the folder of an archive. */
typedef struct
{
  char *path;
  guint64 size;
  gint64 last_use;
  gboolean is_archive;
} Item;

char *
tl_cache_get_folder (void)
{
  return g_build_filename (g_get_user_cache_dir (), "tracelight", NULL);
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

  g_set_error (error, TL_ERROR, TL_ERROR_UNSUPPORTED,
               "%s is damaged or from a newer Tracelight. Remove it to start afresh.", path);
  return NULL;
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

/* Adds up the files at and under @path, without following links, and optionally removes them. */
static guint64
walk_tree (char *path, gboolean removes)
{
  FTS *tree = fts_open ((char *[]){ path, NULL }, FTS_PHYSICAL | FTS_NOCHDIR, NULL);
  guint64 size = 0;

  if (tree == NULL)
    return 0;

  for (FTSENT *entry; (entry = fts_read (tree)) != NULL;)
    {
      size += entry->fts_info == FTS_F ? entry->fts_statp->st_size : 0;
      if (removes && entry->fts_info != FTS_D)
        g_remove (entry->fts_path);
    }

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

  for (const char *name; dir != NULL && (name = g_dir_read_name (dir)) != NULL;)
    {
      g_autofree char *path = g_build_filename (folder, name, NULL);
      GStatBuf status;

      if (g_lstat (path, &status) == 0 && (holds_archives || !S_ISDIR (status.st_mode)))
        {
          Item item = { g_strdup (path), walk_tree (path, FALSE), status.st_mtime, holds_archives };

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
  g_autofree char *archives = g_build_filename (folder, "archives", NULL);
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

  return walk_tree (folder, FALSE);
}

/* A draft is locked for as long as its writer lives. */
static gboolean
is_being_written (const char *path)
{
  int fd = open (path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  gboolean is_locked = fd >= 0 && flock (fd, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;

  if (fd >= 0)
    close (fd);
  return is_locked;
}

static void
trim_to (guint64 limit, gint64 archive_grace)
{
  g_autoptr (GArray) items = list_items ();
  gint64 now = g_get_real_time () / G_USEC_PER_SEC;
  guint64 kept = 0;

  for (guint i = 0; i < items->len; i++)
    {
      const Item *item = &g_array_index (items, Item, i);
      gboolean is_draft = g_str_has_suffix (item->path, TL_CACHE_DRAFT_SUFFIX);
      gboolean is_spared = item->is_archive ? now - item->last_use < archive_grace
                                            : is_draft && is_being_written (item->path);

      if (is_spared || (!is_draft && kept + item->size <= limit))
        kept += item->size;
      else
        walk_tree (item->path, TRUE);
    }
}

void
tl_cache_trim (void)
{
  trim_to (tl_cache_get_limit (), ARCHIVE_GRACE_SECONDS);
}

void
tl_cache_clear (void)
{
  trim_to (0, G_MININT64);
}
