/* A row as a scan packs it, spread out by column. */
#pragma once

#include "state/sql/scan/value.h"

typedef struct
{
  GArray *columns;   /* Those that the scan wants. */
  TlSqlValue *cells; /* One for each column of the table. */
  guint64 id;
} TlSqlRow;

/* Returns: the next packed row. */
static inline const guint8 *
tl_sql_row_unpack (TlSqlRow *self, const guint8 *packed)
{
  self->id = tl_sql_value_unpack (&packed).integer;
  for (guint i = 0; i < self->columns->len; i++)
    self->cells[g_array_index (self->columns, guint, i)] = tl_sql_value_unpack (&packed);
  return packed;
}
