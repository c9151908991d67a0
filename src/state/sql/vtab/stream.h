/* Runs a scan on a thread, a little ahead of SQLite. Tables push their rows and SQLite pulls them,
 * so this is what lets a table of any size be read in little memory, and LIMIT end a scan. */
#pragma once

#include "state/sql/scan/scan.h"

typedef struct _TlSqlStream TlSqlStream;

/* @scan must outlive it. It sets the scan's receiver, and gives it a cancellable of its own. */
TlSqlStream *tl_sql_stream_new (TlSqlScan *scan);
/* Stops the scan, and waits for that. */
void tl_sql_stream_free (TlSqlStream *self);

/* Waits for more rows. Returns: (transfer full): NULL at the end, and on an error. */
GBytes *tl_sql_stream_read (TlSqlStream *self, GError **error);
