/* Groups the events that match a filter by the value of a field, in a pass. */
#pragma once

#include "core/filter/filter.h"
#include "state/model/model.h"

#define TL_MAX_EVENT_GROUPS 100000

/* Its strings are printable. */
typedef struct
{
  char *value;     /* As events show it. NULL for the events that lack the field. */
  double number;   /* The value, to sort by; NAN if it is no number. */
  char *condition; /* A filter for the value. NULL if filters cannot name the field. */
  guint64 n_events;
  guint64 n_summed;      /* The events with a number in the summed field. */
  char *sum, *min, *max; /* As tl_field_totals_format_sum() gives them. */
} TlEventGroup;

typedef struct
{
  TlFilter *filter;   /* Nullable. */
  const char *by;     /* A path, as in field-path.h. */
  const char *summed; /* Another, or NULL. */
} TlEventGrouping;

/* It blocks, and fails if it is cancelled or finds more than TL_MAX_EVENT_GROUPS.
 * Returns: (transfer full): TlEventGroups, the largest first. */
GArray *tl_event_groups_compute (TlModel *model, const TlEventGrouping *grouping, TlRange range,
                                 GCancellable *cancellable, GError **error);
