/* The tables that table-list.h names, and then one for each source of spans. */
#pragma once

#include "state/tables/definition.h"

#define TL_TABLE_ENTRY(name) extern const TlTableDef tl_##name##_table;
#include "state/tables/table-list.h"
#undef TL_TABLE_ENTRY

/* All of them, up to a NULL. */
const TlTableDef *const *tl_table_def_list (void);
/* Returns: (nullable) */
const TlTableDef *tl_table_def_find (const char *name);
