/* Looking up the threads of a model that has finished loading. */
#pragma once

#include "state/analyses/timelines/catalog.h"

/* Returns: (transfer none): it lasts as long as @model, which keeps its latest snapshot. */
static inline TlCatalog *
tl_test_get_catalog (TlModel *model)
{
  TlCatalog *catalog = tl_model_ref_catalog (model);

  tl_catalog_unref (catalog);
  return catalog;
}

/* The thread that had @tid at @time, or else the first to have it later. */
static inline TlThreadId
tl_test_find_thread (const TlCatalog *catalog, guint host, gint32 tid, TlTime time)
{
  for (TlThreadId id = 1; id <= catalog->n_threads; id++)
    {
      const TlThreadInfo *info = &catalog->threads[id];

      if (info->identity.tid == tid && info->identity.host == host &&
          time < tl_thread_info_get_life (info).end)
        return id;
    }

  return TL_THREAD_NONE;
}
