/* Decides, for each name, what duration is usual and from where on a case is an outlier. */
#pragma once

#include "state/analyses/latency/latency.h"

/* Fewer cases say nothing of what is usual. */
#define TL_MIN_CASES_FOR_A_NORM 20

/* For a population: the cases of one name, or those of a thread that is always slow at it. */
typedef struct
{
  TlRecordKey key; /* The name, and the thread or 0. */
  guint64 count;
  TlTime usual;
  TlTime fence; /* Cases that take at least this long are outliers. It can be TL_TIME_MAX. */
} TlNorm;

typedef struct
{
  TlRecordTable table; /* TlNorm */
  guint64 n_cases;
  guint64 n_too_rare;
  gboolean has_outliers;
} TlNorms;

/* It fails only by being cancelled. Clear @self either way. */
gboolean tl_norms_init (TlNorms *self, TlLatencies *latencies, const TlLatencyFilter *filter,
                        GCancellable *cancellable, GError **error);
void tl_norms_clear (TlNorms *self);

/* Returns: (nullable): the norm that @latency is held against. */
const TlNorm *tl_norms_find (const TlNorms *self, const TlLatencyCase *latency);

/* Returns: the place of @norm in the table. */
static inline guint
tl_norms_get_index (const TlNorms *self, const TlNorm *norm)
{
  return norm - (const TlNorm *) self->table.records;
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TlNorms, tl_norms_clear)
