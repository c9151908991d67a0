/* Excuses what GTK 3.24 itself leaks: a path each time that an arrow key moves a tree's cursor, a
 * widget's list of windows when it is moved to another parent, and the accessibles of a notebook's
 * pages. The leak checker cannot see past GLib's allocator to suppress them by name, so these
 * functions stand in front of the ones that GTK calls. The endurance test watches our own objects.
 */
#include <atk/atk.h>

#ifdef __SANITIZE_ADDRESS__
#include <dlfcn.h>
#include <link.h>
#include <sanitizer/lsan_interface.h>
#include <string.h>

#define FIND_ORIGINAL(function)                                                                    \
  static __typeof__ (function) *_Atomic original;                                                  \
  if (original == NULL)                                                                            \
  original = (__typeof__ (function) *) dlsym (RTLD_NEXT, #function)

static gpointer
excuse_if_gtk (gpointer block, gpointer return_address)
{
  struct dl_find_object caller;

  if (_dl_find_object (return_address, &caller) == 0 &&
      strstr (caller.dlfo_link_map->l_name, "libgtk-3") != NULL)
    __lsan_ignore_object (block);
  return block;
}

gpointer
g_slice_alloc (gsize block_size)
{
  FIND_ORIGINAL (g_slice_alloc);
  return excuse_if_gtk (original (block_size), __builtin_return_address (0));
}

GList *
g_list_prepend (GList *list, gpointer data)
{
  FIND_ORIGINAL (g_list_prepend);
  return excuse_if_gtk (original (list, data), __builtin_return_address (0));
}

void
atk_object_initialize (AtkObject *accessible, gpointer data)
{
  FIND_ORIGINAL (atk_object_initialize);
  original (excuse_if_gtk (accessible, __builtin_return_address (0)), data);
}
#endif
