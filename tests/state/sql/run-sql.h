/* Runs SQL for tests. */
#pragma once

#include "state/sql/statement.h"

/* Asserts that it succeeds. Returns: (transfer full): a string for each row, with | between its
 * cells. */
GPtrArray *tl_test_sql_rows (TlModel *model, TlRange range, const char *text);

/* Asserts that the rows, with a space between them, are @expected. */
void tl_test_sql_check (TlModel *model, const char *text, const char *expected);
