/* Which kinds of event a traceset has, and which it lacks. */
#pragma once

#include "state/model/model.h"

/* Returns: (transfer full): translated names for a list, such as "system calls". */
GStrv tl_recorded_list_topics (TlModel *model, gboolean are_recorded);

typedef struct
{
  const char *name; /* The traceset owns it. */
  guint64 count;
} TlEventCount;

/* Returns: (transfer full): a TlEventCount for each name that any event has, the most frequent
 * first. */
GArray *tl_recorded_count_events (TlModel *model);
