/* Holds the critical path of a slow case against that of the usual one, and names what differs.
 *
 * Time that the trace does not explain could belong to any state or thread. So a state, a thread or
 * a place is named only if it would still lead with all of that time given to its rival. */
#pragma once

#include "state/analyses/timelines/catalog.h"
#include "state/analyses/waits/critical-path.h"

typedef struct
{
  TlTime time[TL_N_STATES]; /* By TlPathCause. */
} TlPathProfile;

/* How the case came to depend on the thread that lost the time. */
typedef enum
{
  TL_DEPENDS_ON_ITSELF, /* That thread began or ended it. */
  TL_DEPENDS_ON_THREAD,
  TL_DEPENDS_ON_LOCK,
} TlDependence;

typedef struct
{
  TlPathProfile profile;
  TlPathCause state; /* The one with the most time beyond the usual. */
  TlTime extra;      /* That time. */

  /* The rest is 0 or none where it is unknown, or where no single one stands out. */
  TlThreadId thread; /* Who was in that state. */
  TlRange longest;   /* Its longest stay in it. */
  TlDependence dependence;
  TlStringId syscall;
  TlStringId function;
  TlStringId handler; /* With TL_PATH_RUNNING: what interrupted it for most of that time. */

  /* With TL_PATH_WAIT_CPU. */
  TlCpuId cpu;
  TlThreadId occupant; /* It can be the CPU's idle thread. */
} TlCause;

/* Returns: who had the CPU that was waited for, or else who lost the time; perhaps none. */
TlThreadId tl_cause_get_culprit (const TlCause *self, const TlCatalog *catalog);

typedef struct _TlExplainer TlExplainer;

/* It explains cases that lie within @range. Once cancelled, it finds only unknown causes. */
TlExplainer *tl_explainer_new (TlModel *model, TlRange range, GCancellable *cancellable);
void tl_explainer_free (TlExplainer *self);

/* @thread ended the case. It can be TL_THREAD_NONE, as can @first_thread, which began it. */
TlPathProfile tl_explainer_measure (TlExplainer *self, TlThreadId thread, TlRange range);
TlCause tl_explainer_explain (TlExplainer *self, TlThreadId first_thread, TlThreadId thread,
                              TlRange range, const TlPathProfile *usual);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlExplainer, tl_explainer_free)
