#include "state/analyses/stacks/kallsyms.h"

#include "core/trace/excerpt.h"
#include "state/analyses/calls/symbols.h"

#define FILE_NAME "kallsyms"

static char *
read_regular_file (const char *path)
{
  char *text = NULL;

  if (g_file_test (path, G_FILE_TEST_IS_REGULAR))
    g_file_get_contents (path, &text, NULL, NULL);
  return text;
}

static char *
read_in (const char *folder, const char *beneath)
{
  g_autofree char *path = g_build_filename (folder, beneath, FILE_NAME, NULL);

  return read_regular_file (path);
}

TlSymbolTable *
tl_kallsyms_load (TlModel *model)
{
  g_auto (GStrv) places = tl_symbols_dup_search_paths (tl_symbols_get (model));
  TlTraceset *traceset = tl_model_get_traceset (model);
  TlSymbolTable *table = tl_symbol_table_new ();
  g_autofree char *text = NULL;

  for (char **place = places; *place != NULL && text == NULL; place++)
    {
      g_autofree char *name = g_path_get_basename (*place);

      text = strstr (name, FILE_NAME) ? read_regular_file (*place) : NULL;
      text = text ? text : read_in (*place, ".");
    }

  for (guint i = 0; i < 2 * tl_traceset_get_n_traces (traceset) && text == NULL; i++)
    text =
        read_in (tl_trace_get_path (tl_traceset_get_trace (traceset, i / 2)), i % 2 ? ".." : ".");

  for (guint i = 0; i < tl_traceset_get_n_traces (traceset) && text == NULL; i++)
    TL_FOREACH_RECORD (record, tl_traceset_get_trace (traceset, i), "kernel_symbol")
      tl_symbol_table_add (table, tl_record_get_int (*record, "address", 0), 1, 't',
                           tl_record_get_text (*record, "name"));

  tl_symbol_table_add_listing (table, text ? text : "");
  tl_symbol_table_sort (table);
  return table;
}

void
tl_kallsyms_write (TlModel *model, GArray *addresses, GString *out)
{
  g_autoptr (TlSymbolTable) table = tl_kallsyms_load (model);

  for (guint i = 0; i < addresses->len; i++)
    {
      guint64 address = g_array_index (addresses, guint64, i);
      const TlSymbolEntry *entry = tl_symbol_table_find (table, address);

      if (entry == NULL)
        continue;
      tl_record_begin (out, "kernel_symbol");
      tl_record_put_int (out, "address", address, 0);
      tl_record_put_text (out, "name", entry->symbol);
    }
}
