/* The names of a traced machine's error numbers, which need not be those of this machine. */
#pragma once

#include <glib.h>

typedef enum
{
  TL_ERRORS_GENERIC, /* All architectures but these. */
  TL_ERRORS_ALPHA,
  TL_ERRORS_MIPS,
  TL_ERRORS_PARISC,
  TL_ERRORS_SPARC,
  TL_ERRORS_UNKNOWN,         /* Only the numbers that all agree on have names. */
  TL_ERRORS_GENERIC_OR_MIPS, /* Only the numbers that have one meaning between these two. */
} TlErrorNumbering;

/* Returns: (nullable): such as "EAGAIN" for 11. */
const char *tl_error_get_name (TlErrorNumbering numbering, guint number);
