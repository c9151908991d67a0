/* Pairs the begins and ends that a plug-in publishes, as if they were events. */
#pragma once

#include "state/analyses/plugins/plugin-pass.h"
#include "state/analyses/spans/source.h"

/* Those of one plug-in in one model. */
typedef struct
{
  TlPluginMarks *marks;
  guint next;
} TlPluginSpans;

/* Pairs the marks of @event. Call it for every event, before the kernel state changes. */
void tl_plugin_spans_pair (TlPluginSpans *self, const TlSpanBinding *binding, const TlEvent *event);
