#include "run-sql.h"

static void
append_cell (GString *out, TlSqlValue cell)
{
  if (cell.type == TL_SQL_INTEGER)
    g_string_append_printf (out, "%" G_GINT64_FORMAT, cell.integer);
  else if (cell.type == TL_SQL_HUGE)
    g_string_append_printf (out, "%" G_GUINT64_FORMAT, cell.huge);
  else if (cell.type == TL_SQL_REAL)
    g_string_append_printf (out, "%g", cell.real);
  else
    g_string_append (out, cell.type == TL_SQL_TEXT ? cell.text : "NULL");
}

GPtrArray *
tl_test_sql_rows (TlModel *model, TlRange range, const char *text)
{
  g_autoptr (TlSqlStatement) statement = tl_sql_statement_new (model, range, NULL);
  GPtrArray *rows = g_ptr_array_new_null_terminated (1, g_free, TRUE);
  g_autoptr (GError) error = NULL;

  if (tl_sql_statement_prepare (statement, text, &error))
    while (tl_sql_statement_next (statement, &error))
      {
        GString *row = g_string_new (NULL);

        for (guint i = 0; i < tl_sql_statement_get_columns (statement)->len; i++)
          append_cell (g_string_append (row, i > 0 ? "|" : ""),
                       tl_sql_statement_get_cell (statement, i));
        g_ptr_array_add (rows, g_string_free (row, FALSE));
      }
  if (error != NULL)
    g_error ("%s: %s", text, error->message);
  return rows;
}

void
tl_test_sql_check (TlModel *model, const char *text, const char *expected)
{
  g_autoptr (GPtrArray) rows = tl_test_sql_rows (model, TL_RANGE_ALL, text);
  g_autofree char *joined = g_strjoinv (" ", (GStrv) rows->pdata);

  if (!g_str_equal (joined, expected))
    g_test_fail_printf ("%s gives %s instead of %s", text, joined, expected);
}
