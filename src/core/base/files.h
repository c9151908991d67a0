/* File operations that GLib lacks. */
#pragma once

#include <glib.h>

/* Removes @path and all beneath it, as far as it can. It does not follow symbolic links. */
void tl_remove_tree (const char *path);

/* Marks a file or folder as in use, for all programs. Returns: a descriptor that holds the mark
 * until it is closed; or -1 if there is nothing at @path. */
int tl_hold_in_use (const char *path);

/* tl_remove_tree(), unless @path is in use. Returns: FALSE if it is. */
gboolean tl_remove_unless_in_use (const char *path);

/* Returns: the absolute path that @path leads to, through any links. If nothing is there, it is
 * @path made absolute, without slashes at its end. */
char *tl_resolve_path (const char *path);

/* Returns: (nullable): the paths of the entries that are not hidden, with "cpu2" before "cpu10" on
 * any file system and in any locale. An error gives the cause but not the folder's name. */
GPtrArray *tl_folder_list (const char *path, GError **error);
