/* Reads and clicks a window's TlTables. A path is the names of rows, with " / " between them. */
#pragma once

#include "views/table/table.h"

TlTable *tl_ui_find_table (const char *name);
/* Returns: (nullable) */
const TlTableRow *tl_ui_find_row (TlTable *table, const char *path);
gint64 tl_ui_get_number (TlTable *table, const char *path, guint column);
void tl_ui_click_row (TlTable *table, const char *path);
