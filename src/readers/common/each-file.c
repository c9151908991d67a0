#include "readers/common/each-file.h"

gboolean
tl_read_each_file (TlReadFileFunc read_file, TlTraceset *traceset, const char *const *paths,
                   GCancellable *cancellable, GError **error)
{
  gboolean has_read = FALSE;

  for (; *paths != NULL; paths++)
    {
      g_autoptr (GError) failure = NULL;

      if (read_file (traceset, *paths, cancellable, &failure))
        has_read = TRUE;
      else if (g_cancellable_is_cancelled (cancellable) || (!has_read && paths[1] == NULL))
        {
          g_propagate_error (error, g_steal_pointer (&failure));
          return FALSE;
        }
      else
        tl_traceset_warn (traceset, *paths, TL_OFFSET_NONE, "%s", failure->message);
    }
  return TRUE;
}
