/* Counts one kind of damage in a file, for a single warning about all of it. */
#pragma once

#include "core/trace/trace.h"

typedef struct
{
  guint64 count;
  gint64 offset; /* Of the first in the file. */
} TlDamageCount;

static inline void
tl_damage_count_add (TlDamageCount *self, gint64 offset)
{
  if (self->count++ == 0 || offset < self->offset)
    self->offset = offset;
}

/* Does nothing if the count is 0. @advice follows the count, and can be empty. */
static inline void
tl_damage_count_warn (const TlDamageCount *self, TlTrace *trace, const char *what,
                      const char *advice)
{
  if (self->count > 0)
    tl_trace_warn (trace, NULL, self->offset, "%s, from here on: %" G_GUINT64_FORMAT "%s", what,
                   self->count, advice);
}
