#include "state/sql/vtab/plan.h"

#include <math.h>

/* SQLite can hand over a whole IN list only for this many of the first constraints. */
#define MAX_CONSTRAINTS 32
/* A longer list is left to SQLite, since it is read again for each row of an outer table. */
#define MAX_LIST_LENGTH 256
#define N_USAGE_BITS 64
#define FORBIDDING_COST 1e30

/* Choosing the conditions */

static TlSqlOperator
get_operator (sqlite3_index_info *info, int index)
{
  if (index >= MAX_CONSTRAINTS || !info->aConstraint[index].usable ||
      info->aConstraint[index].iColumn < 0)
    return TL_SQL_ANYTHING;

  gboolean is_binary = sqlite3_stricmp (sqlite3_vtab_collation (info, index), "BINARY") == 0;

  switch (is_binary ? info->aConstraint[index].op : 0)
    {
    case SQLITE_INDEX_CONSTRAINT_EQ:
      return sqlite3_vtab_in (info, index, -1) ? TL_SQL_IN : TL_SQL_EQUAL;
    case SQLITE_INDEX_CONSTRAINT_LT:
      return TL_SQL_LESS;
    case SQLITE_INDEX_CONSTRAINT_LE:
      return TL_SQL_AT_MOST;
    case SQLITE_INDEX_CONSTRAINT_GT:
      return TL_SQL_GREATER;
    case SQLITE_INDEX_CONSTRAINT_GE:
      return TL_SQL_AT_LEAST;
    case SQLITE_INDEX_CONSTRAINT_LIKE:
      return TL_SQL_LIKE;
    case SQLITE_INDEX_CONSTRAINT_GLOB:
      return TL_SQL_GLOB;
    default:
      return TL_SQL_ANYTHING;
    }
}

static gboolean
is_literal (sqlite3_index_info *info, int index)
{
  sqlite3_value *value;

  return sqlite3_vtab_rhs_value (info, index, &value) == SQLITE_OK;
}

static void
want_column (TlSqlPlan *self, guint column)
{
  for (guint i = 0; i < self->columns->len; i++)
    if (g_array_index (self->columns, guint, i) == column)
      return;
  g_array_append_val (self->columns, column);
}

static gboolean
is_used (const sqlite3_index_info *info, guint column)
{
  return info->colUsed >> MIN (column, N_USAGE_BITS - 1) & 1;
}

static void
take_constraint (TlSqlPlan *self, sqlite3_index_info *info, int index, TlSqlOperator op)
{
  TlSqlTerm term = { info->aConstraint[index].iColumn, op };

  g_array_append_val (self->terms, term);
  want_column (self, term.column);
  info->aConstraintUsage[index].argvIndex = (int) self->terms->len;
  sqlite3_vtab_in (info, index, op == TL_SQL_IN);
}

/* They are an argument rather than a condition. Returns: FALSE if they are not known yet. */
static gboolean
take_options (TlSqlPlan *self, sqlite3_index_info *info)
{
  for (int i = 0; i < info->nConstraint; i++)
    if (info->aConstraint[i].iColumn >= 0 &&
        (guint) info->aConstraint[i].iColumn == self->table->options_column &&
        info->aConstraint[i].op == SQLITE_INDEX_CONSTRAINT_EQ)
      {
        if (info->aConstraint[i].usable)
          take_constraint (self, info, i, TL_SQL_EQUAL);
        return info->aConstraint[i].usable;
      }
  return TRUE;
}

static void
take_conditions (TlSqlPlan *self, sqlite3_index_info *info)
{
  for (int i = 0; i < info->nConstraint; i++)
    if (get_operator (info, i) != TL_SQL_ANYTHING &&
        (guint) info->aConstraint[i].iColumn != self->table->options_column)
      take_constraint (self, info, i, get_operator (info, i));
}

/* Estimating the cost, by which SQLite orders a join */

/* Of @n_rows, how many the conditions admit whose values come from another table. */
static double
estimate_matches (const TlSqlTable *table, double n_rows, guint n_threads, sqlite3_index_info *info)
{
  gboolean has_lower_bound = FALSE, has_upper_bound = FALSE;

  for (int i = 0; i < info->nConstraint; i++)
    {
      TlSqlOperator op = is_literal (info, i) ? TL_SQL_ANYTHING : get_operator (info, i);
      guint column = info->aConstraint[i].iColumn;

      has_lower_bound |= op == TL_SQL_GREATER || op == TL_SQL_AT_LEAST;
      has_upper_bound |= op == TL_SQL_LESS || op == TL_SQL_AT_MOST;
      if (op == TL_SQL_EQUAL && column != table->options_column)
        n_rows /= tl_sql_table_get_column (table, column)->meaning == TL_COLUMN_THREAD
                      ? n_threads + 2
                      : sqrt (n_rows) + 1;
    }
  if (has_lower_bound && has_upper_bound)
    return MIN (cbrt (n_rows), n_rows / 4);
  return has_lower_bound || has_upper_bound ? n_rows / 2 : n_rows;
}

static void
estimate_cost (const TlSqlPlan *self, guint n_threads, sqlite3_index_info *info)
{
  const TlSqlTable *table = self->table;
  double n_all = (double) table->n_rows + 1, n_rows = n_all;
  gboolean seeks = FALSE, has_options = FALSE;

  for (int i = 0; i < info->nConstraint; i++)
    {
      TlSqlOperator op = get_operator (info, i);
      guint column = info->aConstraint[i].iColumn;

      seeks |= op == TL_SQL_EQUAL && column == table->seek_column;
      has_options |= op == TL_SQL_EQUAL && column == table->options_column;
      if (op != TL_SQL_ANYTHING && (op > TL_SQL_AT_LEAST || is_literal (info, i)))
        n_rows /= op == TL_SQL_EQUAL ? 10 : 4;
    }

  double n_matches = estimate_matches (table, n_rows, n_threads, info);
  double of_scan = n_all + n_rows;
  /* Raised for a large table, so that SQLite streams that one and has the small one indexed. */
  double of_lookup = (n_matches + 1) * (2 + sqrt (n_all) / 10);

  info->estimatedRows = (sqlite3_int64) n_matches + 1;
  if (table->options_column != TL_SQL_NO_COLUMN && is_used (info, table->options_column) &&
      !has_options)
    info->estimatedCost = FORBIDDING_COST; /* One branch of an OR, which does not see them. */
  else if (seeks)
    info->estimatedCost = n_matches + 1;
  else if (n_matches < n_rows)
    info->estimatedCost = 1 / (1 / of_lookup + 2 / of_scan); /* Always less than a scan. */
  else
    info->estimatedCost = of_scan;
}

/* Choosing the order */

/* As in a search for the next or the previous event of each row of another table. */
static gboolean
has_varying_bound (sqlite3_index_info *info, int column)
{
  for (int i = 0; i < info->nConstraint; i++)
    if (info->aConstraint[i].iColumn == column && get_operator (info, i) >= TL_SQL_LESS &&
        get_operator (info, i) <= TL_SQL_AT_LEAST && !is_literal (info, i))
      return TRUE;
  return FALSE;
}

static gboolean
take_sort_key (TlSqlPlan *self, sqlite3_index_info *info)
{
  TlSqlSortKey key = { info->aOrderBy[0].iColumn, info->aOrderBy[0].desc };
  gboolean is_natural = key.column == self->table->sorted_column && !key.is_descending;

  if (info->nOrderBy > 1 ||
      tl_sql_table_get_column (self->table, key.column)->content != TL_SQL_HOLDS_INTEGERS ||
      (!is_natural && !has_varying_bound (info, info->aOrderBy[0].iColumn)))
    return FALSE;

  self->sort_key = key;
  self->needs_index = !is_natural;
  want_column (self, key.column);
  return TRUE;
}

/* SQLite presents `GROUP BY x ORDER BY x` as a plain ORDER BY, so this also takes those whose
 * columns have few values as a rule. */
static gboolean
take_group_keys (TlSqlPlan *self, sqlite3_index_info *info)
{
  int purpose = sqlite3_vtab_distinct (info);

  for (int i = 0; i < info->nOrderBy; i++)
    {
      const TlSqlColumn *column = tl_sql_table_get_column (self->table, info->aOrderBy[i].iColumn);
      gboolean has_few_values =
          column->content == TL_SQL_HOLDS_TEXT || tl_column_type_is_id (column->meaning);

      if (column->content == TL_SQL_HOLDS_REALS || column->content == TL_SQL_HOLDS_ANYTHING ||
          (purpose != 1 && !(purpose == 0 && has_few_values && self->columns->len <= 4)))
        return FALSE;
    }

  for (int i = 0; i < info->nOrderBy; i++)
    {
      TlSqlSortKey key = { info->aOrderBy[i].iColumn, info->aOrderBy[i].desc };

      g_array_append_val (self->group_keys, key);
      want_column (self, key.column);
    }
  return TRUE;
}

static gboolean
take_order (TlSqlPlan *self, sqlite3_index_info *info)
{
  for (int i = 0; i < info->nOrderBy; i++)
    if (info->aOrderBy[i].iColumn < 0)
      return FALSE;
  return info->nOrderBy > 0 && (take_sort_key (self, info) || take_group_keys (self, info));
}

TlSqlPlan *
tl_sql_plan_new (const TlSqlTable *table, guint n_threads, sqlite3_index_info *info)
{
  TlSqlPlan *self = g_new (TlSqlPlan, 1);

  *self = (TlSqlPlan){
    .table = table,
    .terms = g_array_new (FALSE, FALSE, sizeof (TlSqlTerm)),
    .columns = g_array_new (FALSE, FALSE, sizeof (guint)),
    .sort_key = { TL_SQL_NO_COLUMN },
    .group_keys = g_array_new (FALSE, FALSE, sizeof (TlSqlSortKey)),
  };
  if (!take_options (self, info))
    {
      tl_sql_plan_free (self);
      return NULL;
    }

  take_conditions (self, info);
  estimate_cost (self, n_threads, info);
  self->n_tested = self->columns->len;
  for (guint column = 0; column < table->columns->len; column++)
    if (is_used (info, column))
      want_column (self, column);
  info->orderByConsumed = take_order (self, info);
  return self;
}

void
tl_sql_plan_free (TlSqlPlan *self)
{
  g_clear_pointer (&self->index, tl_sql_index_unref);
  g_clear_pointer (&self->first_conditions, g_array_unref);
  g_array_unref (self->group_keys);
  g_array_unref (self->columns);
  g_array_unref (self->terms);
  g_free (self);
}

/* Running it */

TlSqlValue
tl_sql_value_from_sqlite (sqlite3_value *value)
{
  int type = sqlite3_value_type (value);

  if (type == SQLITE_NULL)
    return TL_SQL_UNKNOWN;
  if (type == SQLITE_INTEGER)
    return tl_sql_integer (sqlite3_value_int64 (value));
  if (type == SQLITE_FLOAT)
    return tl_sql_real (sqlite3_value_double (value));

  const char *text = sqlite3_value_blob (value);

  return tl_sql_text (text ? text : "", sqlite3_value_bytes (value));
}

static void
add_list (GArray *conditions, guint column, sqlite3_value *list)
{
  guint32 hashes[MAX_LIST_LENGTH];
  sqlite3_value *each;
  guint length = 0;
  int status = sqlite3_vtab_in_first (list, &each);

  for (; status == SQLITE_OK && length < MAX_LIST_LENGTH;
       status = sqlite3_vtab_in_next (list, &each))
    hashes[length++] = tl_sql_value_hash (tl_sql_value_from_sqlite (each));
  if (status == SQLITE_DONE)
    tl_sql_conditions_add (conditions, column, TL_SQL_IN,
                           tl_sql_text ((const char *) hashes, length * sizeof *hashes));
  else
    tl_sql_conditions_add (conditions, column, TL_SQL_ANYTHING, TL_SQL_UNKNOWN);
}

static void
add_condition (TlSqlPlan *self, GArray *conditions, const TlSqlTerm *term, sqlite3_value *argument)
{
  if (term->op == TL_SQL_IN)
    {
      add_list (conditions, term->column, argument);
      return;
    }

  gboolean is_blob = sqlite3_value_type (argument) == SQLITE_BLOB;
  TlSqlValue value = tl_sql_value_from_sqlite (argument);

  if (tl_sql_table_get_column (self->table, term->column)->content == TL_SQL_HOLDS_UNSIGNED)
    value = tl_sql_value_parse_huge (value);
  /* A blob equals no cell, but is greater than any. */
  tl_sql_conditions_add (conditions, term->column,
                         is_blob && term->op != TL_SQL_EQUAL ? TL_SQL_ANYTHING : term->op, value);
}

static void
note_variations (TlSqlPlan *self, GArray *conditions)
{
  for (guint i = 0; i < self->terms->len && self->first_conditions != NULL; i++)
    {
      TlSqlTerm *term = &g_array_index (self->terms, TlSqlTerm, i);
      const TlSqlCondition *now = &g_array_index (conditions, TlSqlCondition, i);
      const TlSqlCondition *first = &g_array_index (self->first_conditions, TlSqlCondition, i);

      if (term->has_varied ||
          (now->op == first->op && tl_sql_value_compare (now->value, first->value) == 0))
        continue;

      g_clear_pointer (&self->index, tl_sql_index_unref);
      term->has_varied = term->column != self->table->options_column;
      if (term->has_varied)
        continue;

      /* Other options make it another table. */
      g_clear_pointer (&self->first_conditions, g_array_unref);
      self->waste = 0;
    }
}

GArray *
tl_sql_plan_begin_run (TlSqlPlan *self, sqlite3_value **arguments)
{
  GArray *conditions = tl_sql_conditions_new ();

  for (guint i = 0; i < self->terms->len; i++)
    add_condition (self, conditions, &g_array_index (self->terms, TlSqlTerm, i), arguments[i]);
  note_variations (self, conditions);
  if (self->first_conditions == NULL)
    self->first_conditions = g_array_ref (conditions);
  return conditions;
}

gboolean
tl_sql_plan_consider_index (TlSqlPlan *self, const TlSqlScan *scan, GError **error)
{
  if (self->index != NULL ||
      (!self->needs_index && self->waste <= tl_model_get_n_events (scan->scope->model)))
    return TRUE;

  g_autoptr (GArray) fixed = tl_sql_conditions_new ();
  g_autoptr (GArray) lookup = tl_sql_conditions_new ();
  TlSqlScan whole = *scan;

  for (guint i = 0; i < self->terms->len; i++)
    {
      const TlSqlTerm *term = &g_array_index (self->terms, TlSqlTerm, i);
      const TlSqlCondition *now = &g_array_index (scan->conditions, TlSqlCondition, i);

      tl_sql_conditions_add (lookup, term->column, term->has_varied ? term->op : TL_SQL_ANYTHING,
                             TL_SQL_UNKNOWN);
      if (!term->has_varied)
        tl_sql_conditions_add (fixed, now->column, now->op, now->value);
    }

  whole.conditions = fixed;
  self->index = tl_sql_index_new (&whole, lookup, self->sort_key.column, error);
  return self->index != NULL;
}
