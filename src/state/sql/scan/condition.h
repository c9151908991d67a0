/* A part of a WHERE or ON clause that SQLite hands to a table, such as `cpu = 3`.
 *
 * SQLite tests every row again. So a condition may admit too much, as it does wherever SQLite would
 * convert a value first, but it must never reject a row that SQLite would keep. */
#pragma once

#include "core/base/timestamp.h"
#include "state/sql/scan/value.h"

typedef enum
{
  TL_SQL_EQUAL,
  TL_SQL_LESS,
  TL_SQL_AT_MOST,
  TL_SQL_GREATER,
  TL_SQL_AT_LEAST,
  TL_SQL_LIKE,
  TL_SQL_GLOB,
  TL_SQL_IN,
  TL_SQL_ANYTHING, /* It admits every row. */
} TlSqlOperator;

typedef struct
{
  guint column;
  TlSqlOperator op;
  TlSqlValue value; /* It owns the text, and terminates it. For IN, that holds the hashes. */
} TlSqlCondition;

/* Returns: an empty array of them, which clears its elements. */
GArray *tl_sql_conditions_new (void);
/* Copies @value. */
void tl_sql_conditions_add (GArray *conditions, guint column, TlSqlOperator op, TlSqlValue value);

gboolean tl_sql_condition_admits (const TlSqlCondition *self, TlSqlValue cell);
/* Whether all those on @column do. */
gboolean tl_sql_conditions_admit (GArray *conditions, guint column, TlSqlValue cell);

/* A range of integers. Unlike a TlRange, it includes both ends. */
typedef struct
{
  gint64 low, high;
} TlSqlBounds;

/* The bounds on tl_sql_value_rank() of the cells in @column, which must not be declared as text. */
TlSqlBounds tl_sql_conditions_get_bounds (GArray *conditions, guint column);
/* An integer that never decreases with the value. An integer is its own rank. */
gint64 tl_sql_value_rank (TlSqlValue value);

/* The times that the bounds include. */
TlRange tl_sql_bounds_to_range (TlSqlBounds bounds);
