/* The user's saved queries and history, in $XDG_CONFIG_HOME/tracelight/queries.ini:
 *
 *   [Tracelight]
 *   version=1
 *
 *   [Saved 1]
 *   name=Slow reads
 *   sql=SELECT *\nFROM syscalls
 *
 *   [History 1]
 *   sql=SELECT 1
 *
 * Each change reads the file first, so that windows do not undo each other's. A file that cannot be
 * read, or is of a later version, is an error, and is never overwritten. */
#pragma once

#include <glib.h>

typedef struct
{
  char *name; /* NULL in the history. */
  char *text;
} TlStoredQuery;

/* Returns: (transfer full) (nullable): TlStoredQuerys. The history's are newest first. */
GArray *tl_query_library_read (GError **error);

/* With a @name, it replaces the query of that name. Without one, it adds to the history. */
gboolean tl_query_library_add (const char *name, const char *text, GError **error);
/* With a @name, it removes that query. Without one, it clears the history. */
gboolean tl_query_library_remove (const char *name, GError **error);
