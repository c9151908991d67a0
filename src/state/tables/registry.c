#include "state/tables/registry.h"

#include "state/tables/span-tables.h"

static const TlTableDef *const listed[] = {
#define TL_TABLE_ENTRY(name) &tl_##name##_table,
#include "state/tables/table-list.h"
#undef TL_TABLE_ENTRY
};

const TlTableDef *const *
tl_table_def_list (void)
{
  static const TlTableDef *tables[G_N_ELEMENTS (listed) + TL_N_SPAN_SOURCES + 1];
  static gsize is_made;

  if (g_once_init_enter (&is_made))
    {
      memcpy (tables, listed, sizeof listed);
      for (guint i = 0; i < TL_N_SPAN_SOURCES; i++)
        tables[G_N_ELEMENTS (listed) + i] = tl_span_table_get (tl_span_sources[i]);
      g_once_init_leave (&is_made, TRUE);
    }
  return tables;
}

const TlTableDef *
tl_table_def_find (const char *name)
{
  const TlTableDef *const *def = tl_table_def_list ();

  while (*def != NULL && !g_str_equal ((*def)->name, name))
    def++;
  return *def;
}
