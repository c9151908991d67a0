/* The ways in which controlling a tracer fails. A message gives the cause and what to do. */
#pragma once

#include <glib.h>

#define TL_CONTROL_ERROR (tl_control_error_quark ())

typedef enum
{
  TL_CONTROL_ERROR_UNREACHABLE,
  TL_CONTROL_ERROR_UNKNOWN_KEY, /* ssh has no key for the host. A changed key is UNREACHABLE. */
  TL_CONTROL_ERROR_NOT_INSTALLED,
  TL_CONTROL_ERROR_NO_DAEMON,
  TL_CONTROL_ERROR_NO_PERMISSION,
  TL_CONTROL_ERROR_NO_KERNEL_TRACER,
  TL_CONTROL_ERROR_TIMED_OUT,
  TL_CONTROL_ERROR_BAD_REPLY,
  TL_CONTROL_ERROR_REFUSED,   /* A command ran, and reported failure. */
  TL_CONTROL_ERROR_INVALID,   /* The request makes no sense, and nothing ran. */
  TL_CONTROL_ERROR_NO_EVENTS, /* Recording worked, but left no trace. */
  TL_CONTROL_ERROR_STRANDED,  /* A trace is left on its remote host, and can be fetched later. */
} TlControlError;

GQuark tl_control_error_quark (void);

/* Sets @error. Returns: FALSE, for the caller to return in turn. */
gboolean tl_control_fail (GError **error, TlControlError code, const char *format, ...)
    G_GNUC_PRINTF (3, 4);
