#include "state/sql/scan/table.h"

#include "core/text/text.h"

static void
clear_column (gpointer column)
{
  g_free ((char *) ((TlSqlColumn *) column)->name);
}

TlSqlTable *
tl_sql_table_new (const char *name, const char *doc, const TlSqlColumn *columns, TlSqlScanFunc scan)
{
  TlSqlTable *self = g_new (TlSqlTable, 1);

  *self = (TlSqlTable){
    .name = g_strdup (name),
    .doc = doc,
    .columns = g_array_new (FALSE, FALSE, sizeof (TlSqlColumn)),
    .scan = scan,
    .sorted_column = TL_SQL_NO_COLUMN,
    .seek_column = TL_SQL_NO_COLUMN,
    .options_column = TL_SQL_NO_COLUMN,
    .column_names = tl_sql_names_new (),
  };
  g_array_set_clear_func (self->columns, clear_column);
  for (; columns != NULL && columns->name != NULL; columns++)
    tl_sql_table_add_column (self, *columns, "");
  return self;
}

void
tl_sql_table_free (TlSqlTable *self)
{
  if (self->free_data != NULL)
    self->free_data (self->data);
  g_hash_table_unref (self->column_names);
  g_array_unref (self->columns);
  g_free (self->name);
  g_free (self);
}

guint
tl_sql_table_add_column (TlSqlTable *self, TlSqlColumn column, const char *prefix)
{
  column.name = tl_sql_claim_name (self->column_names, column.name, prefix);
  g_array_append_val (self->columns, column);
  return self->columns->len - 1;
}

guint
tl_sql_table_find_column (const TlSqlTable *self, const char *name)
{
  for (guint i = 0; i < self->columns->len; i++)
    if (g_str_equal (tl_sql_table_get_column (self, i)->name, name))
      return i;
  return TL_SQL_NO_COLUMN;
}

GHashTable *
tl_sql_names_new (void)
{
  GHashTable *names = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  g_hash_table_add (names, g_strdup (""));
  return names;
}

char *
tl_sql_claim_name (GHashTable *names, const char *name, const char *prefix)
{
  g_autofree char *printable = tl_text_to_printable (name, -1);
  GString *claimed = g_string_new (printable);

  for (guint n = 1; !g_hash_table_add (names, g_ascii_strdown (claimed->str, -1)); n++)
    {
      g_string_printf (claimed, "%s%s", prefix, printable);
      if (n > 1)
        g_string_append_printf (claimed, "_%u", n);
    }
  return g_string_free (claimed, FALSE);
}
