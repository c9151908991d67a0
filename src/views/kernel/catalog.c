#include "views/kernel/catalog.h"

TlCatalog *
tl_catalog_new (TlModel *model)
{
  g_autoptr (TlModelLock) lock = tl_model_lock (model);
  TlKernelTimelines *timelines = tl_model_get_analysis (model, TL_TYPE_KERNEL_TIMELINES);
  TlCatalog *self = g_atomic_rc_box_new0 (TlCatalog);
  guint n_hosts = tl_kernel_timelines_get_n_hosts (timelines);

  self->model = g_object_ref (model);
  self->is_complete = tl_model_is_loaded (model);
  self->history = tl_model_get_history (model);
  self->strings = tl_model_get_strings (model);

  self->n_threads = tl_kernel_timelines_get_n_threads (timelines);
  self->threads = g_new (TlThreadInfo, self->n_threads + 1);
  for (TlThreadId id = 1; id <= self->n_threads; id++)
    self->threads[id] = *tl_kernel_timelines_get_thread (timelines, id);

  self->n_cpus = tl_kernel_timelines_get_n_cpus (timelines);
  self->cpus = g_new (TlCpuInfo, self->n_cpus);
  for (guint id = 0; id < self->n_cpus; id++)
    {
      self->cpus[id] = *tl_kernel_timelines_get_cpu (timelines, id);
      self->has_several_hosts |= self->cpus[id].host != self->cpus[0].host;
    }

  self->n_handlers = tl_kernel_timelines_get_n_handlers (timelines);
  self->handlers = g_new (TlHandlerInfo, self->n_handlers);
  for (guint i = 0; i < self->n_handlers; i++)
    self->handlers[i] = *tl_kernel_timelines_get_handler (timelines, i);

  self->hosts = g_new0 (char *, n_hosts + 1);
  for (guint host = 0; host < n_hosts; host++)
    self->hosts[host] = g_strdup (tl_kernel_timelines_get_host_name (timelines, host));
  return self;
}

TlCatalog *
tl_catalog_ref (TlCatalog *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear_catalog (gpointer data)
{
  TlCatalog *self = data;

  g_free (self->threads);
  g_free (self->cpus);
  g_free (self->handlers);
  g_strfreev (self->hosts);
  g_object_unref (self->model);
}

void
tl_catalog_unref (TlCatalog *self)
{
  g_atomic_rc_box_release_full (self, clear_catalog);
}

const TlThreadInfo *
tl_catalog_find_occupant (const TlCatalog *self, TlCpuId cpu, TlTime time)
{
  const TlCpuInfo *info = tl_catalog_get_cpu (self, cpu);
  TlInterval stay;

  if (info == NULL || !tl_history_find (self->history, info->thread_row, time, &stay) ||
      stay.payload.state != TL_OCCUPANT_THREAD)
    return NULL;
  return tl_catalog_get_thread (self, stay.payload.detail);
}

gboolean
tl_model_has_cpus (TlModel *model)
{
  return tl_kernel_timelines_get_n_cpus (tl_model_get_analysis (model, TL_TYPE_KERNEL_TIMELINES)) >
         0;
}
