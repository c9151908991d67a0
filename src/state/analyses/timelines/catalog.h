/* A snapshot of the model's threads, CPUs, interrupt handlers and hosts. It never changes, so any
 * thread can use it without a lock. names.h formats their names.
 *
 * While the model loads, each new snapshot costs a copy: take one for a whole query or frame, after
 * choosing the range of time, and it has everything that appears in that range. */
#pragma once

#include "state/analyses/timelines/timelines.h"
#include "state/model/model.h"

#define TL_HOST_ANY G_MAXUINT

typedef struct
{
  TlModel *model;
  TlHistory *history;
  TlStringTable *strings;

  guint n_threads, n_cpus, n_handlers, n_hosts, n_traces;
  TlThreadInfo *threads;   /* By id, from 1 to n_threads. */
  TlCpuInfo *cpus;         /* By id, from 0. */
  TlHandlerInfo *handlers; /* In the order that they first appear. */
  const char **hosts;      /* Their names. */
  guint *trace_hosts;      /* By the index of a trace. */
  guint64 n_contradictions;
  gboolean is_complete;       /* The model was loaded. */
  gboolean has_several_hosts; /* Several have CPUs, so a TID or a CPU's number is ambiguous. */
} TlCatalog;

/* Returns: (transfer full): the current snapshot, which is shared until the model changes. It keeps
 * the model alive. */
TlCatalog *tl_model_ref_catalog (TlModel *model);
TlCatalog *tl_catalog_ref (TlCatalog *self);
void tl_catalog_unref (TlCatalog *self);

/* These two return NULL for "none", and for an id that is newer than the snapshot. */

static inline const TlThreadInfo *
tl_catalog_get_thread (const TlCatalog *self, TlThreadId id)
{
  return id != TL_THREAD_NONE && id <= self->n_threads ? &self->threads[id] : NULL;
}

static inline const TlCpuInfo *
tl_catalog_get_cpu (const TlCatalog *self, TlCpuId id)
{
  return id < self->n_cpus ? &self->cpus[id] : NULL;
}

/* Before loading has begun there are no hosts, and these two return "" and 0. */

static inline const char *
tl_catalog_get_host_name (const TlCatalog *self, guint host)
{
  return host < self->n_hosts ? self->hosts[host] : "";
}

static inline guint
tl_catalog_get_trace_host (const TlCatalog *self, guint trace)
{
  return trace < self->n_traces ? self->trace_hosts[trace] : 0;
}

static inline gboolean
tl_host_is_wanted (guint wanted, guint host)
{
  return wanted == TL_HOST_ANY || wanted == host;
}

/* From its birth to its death. An end that the trace does not show is as in TL_RANGE_ALL. */
static inline TlRange
tl_thread_info_get_life (const TlThreadInfo *self)
{
  return (TlRange){ self->identity.birth == TL_TIME_NONE ? TL_TIME_MIN : self->identity.birth,
                    self->death == TL_TIME_NONE ? TL_TIME_MAX : self->death };
}

/* Returns: (transfer container): the TlThreadInfos that had @tid on @host at some time in @range.
 * Those of one host are in the order of time. */
GPtrArray *tl_catalog_list_holders (const TlCatalog *self, guint host, gint64 tid, TlRange range);

/* Returns: (nullable): the thread on @cpu at @time, unless it is idle. */
const TlThreadInfo *tl_catalog_find_occupant (const TlCatalog *self, TlCpuId cpu, TlTime time);

/* Returns: (nullable): the name of the host of @thread, or else of @cpu. Either can be none. */
const char *tl_catalog_find_host_name (const TlCatalog *self, TlThreadId thread, TlCpuId cpu);

/* Returns: (transfer full): by TlThreadId, the first thread of its process; TL_THREAD_NONE if it is
 * that itself, or if the trace does not show one. */
TlThreadId *tl_catalog_find_leaders (const TlCatalog *self);

/* Whether a kernel trace has shown any CPU. It makes no snapshot. */
gboolean tl_model_has_cpus (TlModel *model);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlCatalog, tl_catalog_unref)
