/* Changes to a statement's text before it runs. Each returns a new string, or NULL for no change.
 */
#pragma once

#include "state/sql/scan/table.h"

/* SQLite reads a literal from 2^63 to 2^64 as a float, or in hexadecimal as a negative number. This
 * writes each as the text that tables have for it, unless it is next to a bit operator. */
char *tl_sql_quote_huge_numbers (const char *text);

/* Replaces each `fields ->> 'NAME'` with a column that it adds to @events. It goes by the words
 * alone, so the caller must check that each `fields` was that table's. */
char *tl_sql_name_fields (const char *text, TlSqlTable *events, TlModel *model);
