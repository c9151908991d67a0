/* The command line's writer of tables, and the steps of a command that has a table. */
#pragma once

#include "cli/common/cli.h"

/* The run() of the command that each registered table gets. */
gboolean tl_cli_run_table (TlCli *cli, GError **error);

/* Opens the traces, unless the cursor has its calls, and then the cursor. Prints its warnings. */
gboolean tl_cli_open_cursor (TlCli *cli, TlTableCursor *cursor, GError **error);
/* The same, and then prints the rows. */
gboolean tl_cli_write_table (TlCli *cli, TlTableCursor *cursor, GError **error);

/* Prints a cursor's rows one by one. */
typedef struct
{
  TlTableCursor *cursor;
  TlTableWriter *writer;
  TlColumn *columns;
  gboolean is_text;
} TlRowWriter;

void tl_row_writer_init (TlRowWriter *self, TlCli *cli, TlTableCursor *cursor);
/* Prints the cursor's current row. */
void tl_row_writer_add (TlRowWriter *self);
void tl_row_writer_clear (TlRowWriter *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TlRowWriter, tl_row_writer_clear)
