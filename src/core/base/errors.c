#include "core/base/errors.h"

#include <errno.h>

G_DEFINE_QUARK (tl - error - quark, tl_error)

gboolean
tl_fail (GError **error, TlError code, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_propagate_error (error, g_error_new_valist (TL_ERROR, code, format, arguments));
  va_end (arguments);
  return FALSE;
}

gboolean
tl_fail_with_errno (GError **error)
{
  int code = errno;

  g_set_error_literal (error, G_FILE_ERROR, g_file_error_from_errno (code), g_strerror (code));
  return FALSE;
}
