#include "state/sql/schema.h"

#include "state/sql/sources/sources.h"

#include <sqlite3.h>

static GPtrArray *
list_common_tables (guint64 n_events, guint n_threads)
{
  GPtrArray *tables = g_ptr_array_new_with_free_func ((GDestroyNotify) tl_sql_table_free);

  tl_sql_add_events_table (tables, n_events);
  tl_sql_add_state_tables (tables, n_events);
  tl_sql_add_syscalls_table (tables, n_events);
  tl_sql_add_calls_table (tables, n_events);
  tl_sql_add_registered_tables (tables, n_threads);
  return tables;
}

GPtrArray *
tl_sql_list_common_tables (void)
{
  return list_common_tables (0, 0);
}

GPtrArray *
tl_sql_list_tables (TlModel *model)
{
  return tl_sql_list_tables_for (model, NULL);
}

GPtrArray *
tl_sql_list_tables_for (TlModel *model, const char *statement)
{
  g_autoptr (TlCatalog) catalog = tl_model_ref_catalog (model);
  GPtrArray *tables = list_common_tables (tl_model_get_n_events (model), catalog->n_threads);
  g_autoptr (GHashTable) names = tl_sql_names_new ();

  tl_sql_add_event_tables (tables, model, statement);
  g_hash_table_add (names, g_strdup ("json_each"));
  g_hash_table_add (names, g_strdup ("json_tree"));
  for (guint i = 0; i < tables->len; i++)
    {
      TlSqlTable *table = tables->pdata[i];
      g_autofree char *name = table->name;

      /* SQLite keeps these for itself. */
      if (g_ascii_strncasecmp (name, "sqlite_", strlen ("sqlite_")) == 0)
        g_hash_table_add (names, g_ascii_strdown (name, -1));
      table->name = tl_sql_claim_name (names, name, "event_");
    }
  return tables;
}

char *
tl_sql_quote_name (const char *name)
{
  GString *quoted = g_string_new (name);
  gsize n_plain = strspn (name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_");

  if (n_plain < quoted->len || g_ascii_isdigit (*name) ||
      sqlite3_keyword_check (name, (int) n_plain))
    {
      g_string_replace (quoted, "\"", "\"\"", 0);
      g_string_append_c (g_string_prepend_c (quoted, '"'), '"');
    }
  return g_string_free (quoted, FALSE);
}

const char *
tl_sql_content_to_string (TlSqlContent content)
{
  static const char *const words[] = { "integer", "integer", "real", "text", "any" };

  return words[content];
}
