/* Queries to start from, for a kernel trace with function calls such as the sample. */
#pragma once

#include <glib.h>

typedef struct
{
  const char *title; /* Marked with N_(). */
  const char *text;
} TlSqlExample;

/* Up to an empty one. The first suits any trace. */
extern const TlSqlExample tl_sql_examples[];
