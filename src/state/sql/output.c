#include "state/sql/output.h"

#include "core/text/digits.h"

#include <math.h>

static void
write_real (TlTableWriter *writer, TlFormat format, TlColumnType type, double number)
{
  char digits[G_ASCII_DTOSTR_BUF_SIZE];

  if (format != TL_FORMAT_TEXT || type == TL_COLUMN_PERCENT)
    tl_table_writer_add_double (writer, number);
  else if ((type == TL_COLUMN_TIME || type == TL_COLUMN_DURATION) && fabs (number) < 0x1p63)
    tl_table_writer_add_int (writer, llround (number));
  else
    tl_table_writer_add_digits (writer, g_ascii_formatd (digits, sizeof digits, "%.10g", number));
}

void
tl_sql_write_cell (TlTableWriter *writer, TlFormat format, TlColumnType type, TlSqlValue cell)
{
  char digits[TL_UINT_ROOM + 1];

  if (cell.type == TL_SQL_NULL)
    tl_table_writer_add_none (writer);
  else if (cell.type == TL_SQL_INTEGER)
    tl_table_writer_add_int (writer, cell.integer);
  else if (cell.type == TL_SQL_TEXT)
    tl_table_writer_add_text (writer, cell.text);
  else if (cell.type == TL_SQL_REAL)
    write_real (writer, format, type, cell.real);
  else
    {
      *tl_put_uint (digits, cell.huge) = '\0';
      tl_table_writer_add_digits (writer, digits);
    }
}
