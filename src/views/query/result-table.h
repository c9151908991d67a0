/* Shows the rows of a result. A click on a time or a thread goes there, as does activating a row.
 */
#pragma once

#include "views/base/view.h"
#include "views/query/result.h"
#include "widgets/virtual-table.h"

/* @result must last until the table is destroyed. */
TlVirtualTable *tl_result_table_new (TlView *view, const TlSqlResult *result);
