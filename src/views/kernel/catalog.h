/* A copy of the model's lists of threads, CPUs and interrupt handlers.
 *
 * It never changes, so frames and threads use it without waiting for the model's lock. */
#pragma once

#include "state/model/model.h"
#include "state/timelines/timelines.h"

typedef struct
{
  TlModel *model;
  TlHistory *history;
  TlStringTable *strings;

  guint n_threads, n_cpus, n_handlers;
  TlThreadInfo *threads; /* By id, from 1. */
  TlCpuInfo *cpus;
  TlHandlerInfo *handlers;
  GStrv hosts;
  gboolean is_complete;       /* The model was loaded. */
  gboolean has_several_hosts; /* With CPUs. */
} TlCatalog;

TlCatalog *tl_catalog_new (TlModel *model);
TlCatalog *tl_catalog_ref (TlCatalog *self);
void tl_catalog_unref (TlCatalog *self);

/* The history can be ahead of the catalog, so both are nullable for any id. */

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

/* Returns: (nullable): the thread on @cpu at @time, unless it is idle. */
const TlThreadInfo *tl_catalog_find_occupant (const TlCatalog *self, TlCpuId cpu, TlTime time);

/* For TlViewInfo: whether a kernel trace has shown any CPU. */
gboolean tl_model_has_cpus (TlModel *model);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlCatalog, tl_catalog_unref)
