/* Finds the unusually slow cases of a kind, and groups them by what made them slow.
 * doc/outliers.md gives the rules. It blocks, and works on any thread. */
#pragma once

#include "state/analyses/latency/case-thread.h"
#include "state/analyses/outliers/cause.h"
#include "state/analyses/spans/spans.h"

/* Each costs a critical path, so only the ones that lost the most time are kept. */
#define TL_MAX_OUTLIERS 10000

typedef struct
{
  TlLatencyKind kind;
  const TlSpanSource *source; /* For any kind of spans. */
  TlStringId name;            /* 0 for all. */
  TlRange range;              /* The cases end in it. */
} TlOutlierQuery;

typedef struct
{
  TlLatencyCase latency;
  TlCaseThread thread;   /* Who began it. */
  TlThreadId end_thread; /* Whose critical path explains it, or TL_THREAD_NONE. */
  const char *span_kind; /* Of a user's span; or else NULL. */
  TlStringId label;      /* Its name, without the kind that tells namesakes apart. */
  char *key;             /* Nullable. */
  gboolean has_text_key;

  /* The cases that it is held against. */
  guint population;
  guint64 n_peers;
  gboolean has_own_peers; /* They are only those of its thread. */
  TlTime usual;
  TlRange usual_range; /* One of them that took about that long. */
  TlThreadId usual_thread;
  TlPathProfile usual_profile;

  TlCause cause;
  gboolean is_inner; /* It is part of another outlier, which has the same cause. */
} TlOutlier;

static inline TlTime
tl_outlier_get_excess (const TlOutlier *self)
{
  return tl_range_length (self->latency.range) - self->usual;
}

/* The outliers of one name that have one cause. */
typedef struct
{
  const TlOutlier *members; /* The longest first. */
  guint n_members;
  TlTime excess;     /* How much longer than usual they took, in all. */
  gboolean is_inner; /* All its members are. */
} TlOutlierGroup;

/* It never changes. */
typedef struct
{
  GArray *cases;  /* TlOutlier, group after group. */
  GArray *groups; /* TlOutlierGroup: by falling excess, with the inner ones last. */

  gboolean has_keys;
  guint64 n_examined;
  guint64 n_too_rare; /* Of those, the cases of names that have too few to tell what is usual. */
  guint64 n_left_out; /* The outliers past TL_MAX_OUTLIERS. */
} TlOutliers;

/* It fails only by being cancelled. */
TlOutliers *tl_outliers_find (TlModel *model, const TlOutlierQuery *query,
                              GCancellable *cancellable, GError **error);
void tl_outliers_free (TlOutliers *self);

/* Returns: the first kind that the trace has among a user's spans, functions and system calls. */
TlLatencyKind tl_outliers_choose_kind (TlModel *model);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlOutliers, tl_outliers_free)
