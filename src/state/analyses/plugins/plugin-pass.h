/* The pass over a traceset's events in which all plug-ins run. */
#pragma once

#include "state/analyses/plugins/plugin-rows.h"
#include "state/model/scan.h"

/* The hooks are called within the range of @scan, and print to its output, which it must have.
 * @model must be loaded, or functions go without names. It blocks, also while another pass runs,
 * and fails only by being cancelled. Returns: (nullable) */
TlPluginRows *tl_plugins_run (TlModel *model, TlScan *scan, GError **error);

/* A call of begin_span() or end_span(). */
typedef struct
{
  guint64 ordinal; /* Of its event. */
  TlStringId key, name;
  gboolean has_key;
  gboolean is_end;
} TlPluginMark;

typedef struct
{
  GArray *list; /* In the order of their events. */
  TlStringTable *strings;
} TlPluginMarks;

/* Runs one plug-in over the whole traceset for its spans, as tl_plugins_run() would.
 * Returns: (nullable) */
TlPluginMarks *tl_plugin_gather_marks (TlModel *model, guint plugin, GCancellable *cancellable,
                                       GError **error);
void tl_plugin_marks_free (TlPluginMarks *self);
