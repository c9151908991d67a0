/* Applies a filter to the events of a context.
 *
 * The filter is compiled for each event class. Conditions that depend only on the class, such as on
 * `name` or on a field that it lacks, are evaluated then, and a class that cannot match gets no
 * hook. Conditions on `duration` are for timelines, and are left out. */
#pragma once

#include "core/base/ids.h"
#include "core/context/traceset-context.h"
#include "core/filter/filter.h"

/* Supplies the variables from `host` to `status`, which src/core cannot compute. Each function is
 * called only for variables of its type, and returns TL_ID_NONE or NULL for an unknown value. */
typedef struct
{
  gint64 (*get_id) (gpointer data, const TlEvent *event, TlFilterVariable variable);
  const char *(*get_text) (gpointer data, const TlEvent *event, TlFilterVariable variable);
  gpointer data;
  /* For `span` and `span_key`. Returns: their values, up to a NULL. */
  const char *const *(*list_spans) (gpointer data, const TlEvent *event, TlFilterVariable variable);
  GDestroyNotify free_data; /* Nullable. */
} TlFilterState;

/* Calls @hook on the events that match, for as long as @context lasts. */
void tl_filter_add_hook (TlFilter *filter, TlTracesetContext *context, const TlFilterState *state,
                         int priority, TlEventHook hook, gpointer data);

/* FALSE if none of the filter's conditions applies to events, so that all events match. */
gboolean tl_filter_concerns_events (const TlFilter *filter);
