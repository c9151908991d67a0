/* What a rule needs of a trace, so that "nothing found" and "not recorded" are different answers.
 */
#pragma once

#include "state/model/model.h"

typedef enum
{
  TL_NEEDS_SWITCHES = 1 << 0,
  TL_NEEDS_WAKEUPS = 1 << 1,
  TL_NEEDS_SYSCALLS = 1 << 2,
  TL_NEEDS_FUTEXES = 1 << 3,
  TL_NEEDS_HANDLERS = 1 << 4,
  TL_NEEDS_CALLS = 1 << 5,
  TL_NEEDS_ALL_CPUS = 1 << 6, /* At least for a while. */
  TL_NEEDS_SECONDS = 1 << 7,  /* For its thresholds. */
  TL_NEEDS_SPANS = 1 << 8,    /* Of the user's own events. */
} TlNeeds;

/* Returns: (nullable): a translated sentence on the first of @needs that @range does not meet. */
const char *tl_needs_explain_unmet (TlNeeds needs, TlModel *model, TlRange range);
