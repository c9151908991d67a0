#include "readers/common/folder.h"

#include "core/base/errors.h"

#include <dirent.h>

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
