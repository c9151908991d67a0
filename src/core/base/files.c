#include "core/base/files.h"

#include "core/base/errors.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <sys/file.h>
#include <unistd.h>

#define WALK_DESCRIPTORS 16

static int
remove_one (const char *path, const struct stat *status, int type, struct FTW *walk)
{
  remove (path);
  return 0;
}

void
tl_remove_tree (const char *path)
{
  nftw (path, remove_one, WALK_DESCRIPTORS, FTW_DEPTH | FTW_PHYS);
}

static int
open_for_locking (const char *path)
{
  return open (path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
}

int
tl_hold_in_use (const char *path)
{
  int fd = open_for_locking (path);
  struct stat held, named;

  if (fd < 0)
    return -1;

  /* It waits for a removal that has begun, and then finds that the name is gone. */
  while (flock (fd, LOCK_SH) != 0 && errno == EINTR)
    ;
  if (fstat (fd, &held) == 0 && stat (path, &named) == 0 && held.st_ino == named.st_ino)
    return fd;

  close (fd);
  return -1;
}

gboolean
tl_remove_unless_in_use (const char *path)
{
  int fd = open_for_locking (path);
  gboolean is_in_use = fd >= 0 && flock (fd, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;

  if (!is_in_use)
    tl_remove_tree (path);
  if (fd >= 0)
    close (fd);
  return !is_in_use;
}

char *
tl_resolve_path (const char *path)
{
  g_autofree char *name = g_strdup (path);

  for (gsize length = strlen (name); length > 1 && name[length - 1] == '/'; length--)
    name[length - 1] = '\0';

  char *resolved = realpath (name, NULL);
  g_autofree char *current = g_get_current_dir ();

  if (resolved != NULL)
    return resolved;
  return g_path_is_absolute (name) ? g_strdup (name) : g_build_filename (current, name, NULL);
}

static int
is_visible (const struct dirent *entry)
{
  return entry->d_name[0] != '.';
}

GPtrArray *
tl_folder_list (const char *path, GError **error)
{
  struct dirent **entries;
  int count = scandir (path, &entries, is_visible, versionsort);

  if (count < 0)
    {
      tl_fail_with_errno (error);
      return NULL;
    }

  GPtrArray *paths = g_ptr_array_new_full (count, g_free);

  for (int i = 0; i < count; i++)
    {
      g_ptr_array_add (paths, g_build_filename (path, entries[i]->d_name, NULL));
      free (entries[i]);
    }
  free (entries);
  return paths;
}
