/* What GLib lacks for files. */
#pragma once

/* Removes @path and all beneath it, as far as it can. It does not follow symbolic links. */
void tl_remove_tree (const char *path);
