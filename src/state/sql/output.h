/* Writes the cells of a result as text, CSV or JSON. */
#pragma once

#include "core/text/table-writer.h"
#include "state/sql/scan/value.h"

/* @format is the writer's, and @type that of its next column. Text must be terminated. */
void tl_sql_write_cell (TlTableWriter *writer, TlFormat format, TlColumnType type, TlSqlValue cell);
