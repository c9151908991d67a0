/* The plug-ins of this process. They are loaded at its start, and stay until its end.
 *
 * Code comes only from a file that the user names or from the user's plug-in folder: nothing in a
 * trace, and no search path, leads to it. */
#pragma once

#include "state/analyses/plugins/tracelight-plugin.h"

#include <glib.h>

/* $XDG_DATA_HOME/tracelight/plugins */
char *tl_plugins_dup_folder (void);

/* Loads @names, each a file or one of the folder without its ".so", and fails if one cannot be. If
 * @names is NULL, it loads all that it can from the folder instead.
 * Returns: (transfer full) (nullable): a message for each file of the folder that it passed over.
 */
GStrv tl_plugins_load (const char *const *names, GError **error);

guint tl_plugins_count (void);
const TracelightPlugin *tl_plugins_get (guint index);

/* Returns: (nullable): the kind of the spans that it publishes. */
static inline const char *
tl_plugin_get_span_kind (const TracelightPlugin *plugin)
{
  return plugin->version >= 2 ? plugin->span_kind : NULL;
}
