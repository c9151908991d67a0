/* Results that the user has added to the timeline. The document's state keeps their statements, and
 * a view without a tab runs those and lends its rows to Control Flow as pins. Unpinning a
 * row removes it. */
#pragma once

#include "views/base/document.h"
#include "views/query/result.h"

/* Bars need a time and a duration or an end; a counter needs a time and a number. */
gboolean tl_sql_result_fits_timeline (const TlSqlResult *result, TlRowKind kind);

/* @name can be NULL. It shows the new row. */
void tl_result_rows_add (TlDocument *document, const TlSqlResult *result, TlRowKind kind,
                         const char *name);
