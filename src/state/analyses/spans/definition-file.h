/* The file of saved span definitions. doc/spans.md describes its format. */
#pragma once

#include "state/analyses/spans/definition.h"

/* $XDG_CONFIG_HOME/tracelight/spans.ini */
char *tl_span_file_dup_default_path (void);

/* @path is NULL for the default file, which need not exist.
 * Returns: (transfer full) (nullable): its TlSpanDefinitions. */
GPtrArray *tl_span_file_read (const char *path, GError **error);

/* These two change the default file, and keep its comments. A
 * file that cannot be read is left as it is. */

/* Replaces any definition of the same kind. */
gboolean tl_span_file_save (const TlSpanDefinition *definition, GError **error);
gboolean tl_span_file_remove (const char *kind, GError **error);
