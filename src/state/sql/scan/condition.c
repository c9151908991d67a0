#include "state/sql/scan/condition.h"

#include <math.h>
#include <sqlite3.h>
#include <string.h>

static void
clear_condition (gpointer data)
{
  TlSqlCondition *self = data;

  if (self->value.type == TL_SQL_TEXT)
    g_free ((char *) self->value.text);
}

GArray *
tl_sql_conditions_new (void)
{
  GArray *conditions = g_array_new (FALSE, FALSE, sizeof (TlSqlCondition));

  g_array_set_clear_func (conditions, clear_condition);
  return conditions;
}

void
tl_sql_conditions_add (GArray *conditions, guint column, TlSqlOperator op, TlSqlValue value)
{
  if (value.type == TL_SQL_TEXT)
    value.text =
        memcpy (g_malloc0 (value.length + 1), value.length ? value.text : "", value.length);
  g_array_append_vals (conditions, &(TlSqlCondition){ column, op, value }, 1);
}

static gboolean
is_in_list (const TlSqlCondition *self, TlSqlValue cell)
{
  const guint32 *hashes = (const guint32 *) self->value.text;
  guint32 hash = tl_sql_value_hash (cell);

  for (guint i = 0; i < self->value.length / sizeof *hashes; i++)
    if (hashes[i] == hash)
      return TRUE;
  return FALSE;
}

static gboolean
fits_pattern (const TlSqlCondition *self, TlSqlValue cell)
{
  g_autofree char *text = g_strndup (cell.length ? cell.text : "", cell.length);

  return (self->op == TL_SQL_LIKE ? sqlite3_strlike (self->value.text, text, 0)
                                  : sqlite3_strglob (self->value.text, text)) == 0;
}

gboolean
tl_sql_condition_admits (const TlSqlCondition *self, TlSqlValue cell)
{
  if (self->op == TL_SQL_ANYTHING)
    return TRUE;
  if (cell.type == TL_SQL_NULL || self->value.type == TL_SQL_NULL)
    return FALSE;
  if (self->op == TL_SQL_IN)
    return is_in_list (self, cell);
  if (self->op == TL_SQL_LIKE || self->op == TL_SQL_GLOB)
    return cell.type != TL_SQL_TEXT || self->value.type != TL_SQL_TEXT || fits_pattern (self, cell);
  if (cell.type != self->value.type)
    return TRUE;

  int order = tl_sql_value_compare (cell, self->value);

  if (order == 0)
    return self->op != TL_SQL_LESS && self->op != TL_SQL_GREATER;
  return order < 0 ? self->op == TL_SQL_LESS || self->op == TL_SQL_AT_MOST
                   : self->op == TL_SQL_GREATER || self->op == TL_SQL_AT_LEAST;
}

gboolean
tl_sql_conditions_admit (GArray *conditions, guint column, TlSqlValue cell)
{
  for (guint i = 0; i < conditions->len; i++)
    {
      const TlSqlCondition *condition = &g_array_index (conditions, TlSqlCondition, i);

      if (condition->column == column && !tl_sql_condition_admits (condition, cell))
        return FALSE;
    }
  return TRUE;
}

gint64
tl_sql_value_rank (TlSqlValue value)
{
  if (value.type == TL_SQL_INTEGER)
    return value.integer;
  if (value.type == TL_SQL_NULL || (value.type == TL_SQL_REAL && value.real < -0x1p63))
    return G_MININT64;
  return value.type == TL_SQL_REAL && value.real < 0x1p63 ? (gint64) floor (value.real)
                                                          : G_MAXINT64;
}

TlSqlBounds
tl_sql_conditions_get_bounds (GArray *conditions, guint column)
{
  TlSqlBounds bounds = { G_MININT64, G_MAXINT64 };

  for (guint i = 0; i < conditions->len; i++)
    {
      const TlSqlCondition *each = &g_array_index (conditions, TlSqlCondition, i);
      gint64 rank = tl_sql_value_rank (each->value);

      if (each->column != column || each->op > TL_SQL_AT_LEAST || each->value.type == TL_SQL_TEXT)
        continue;
      if (each->value.type == TL_SQL_NULL)
        return (TlSqlBounds){ G_MAXINT64, G_MININT64 };

      if (each->op != TL_SQL_LESS && each->op != TL_SQL_AT_MOST)
        bounds.low = MAX (bounds.low, rank);
      if (each->op != TL_SQL_GREATER && each->op != TL_SQL_AT_LEAST)
        bounds.high = MIN (bounds.high, rank);
    }
  return bounds;
}

TlRange
tl_sql_bounds_to_range (TlSqlBounds bounds)
{
  return (TlRange){ bounds.low, bounds.high < G_MAXINT64 ? bounds.high + 1 : TL_TIME_MAX };
}
