/* The errors that Tracelight reports. A message names the file, the cause and what to do. */
#pragma once

#include <glib.h>

#define TL_ERROR (tl_error_quark ())

typedef enum
{
  TL_ERROR_NO_TRACE,    /* The path holds nothing that we can read. */
  TL_ERROR_DAMAGED,     /* The input breaks its own format. */
  TL_ERROR_UNSUPPORTED, /* The input is valid, but uses something that we cannot read. */
  TL_ERROR_LIMIT,       /* The input is past one of the documented limits. */
  TL_ERROR_USAGE,       /* The user mistyped an option, a time or a filter. */
  TL_ERROR_FAILED,
} TlError;

GQuark tl_error_quark (void);

/* Each sets @error in the domain TL_ERROR, and returns FALSE or NULL for its caller to return. */
gboolean tl_fail (GError **error, TlError code, const char *format, ...) G_GNUC_PRINTF (3, 4);
#define tl_fail_null(...) (tl_fail (__VA_ARGS__), NULL)

/* Sets @error to errno's G_FILE_ERROR. The message is only the cause. Returns: FALSE. */
gboolean tl_fail_with_errno (GError **error);
