#include "views/control-flow/processes.h"

static void
assign_threads (TlProcesses *self, const TlCatalog *catalog)
{
  g_autofree TlThreadId *leaders = tl_catalog_find_leaders (catalog);

  for (TlThreadId id = 1; id <= catalog->n_threads; id++)
    {
      const TlThreadInfo *thread = &catalog->threads[id];
      TlProcessId process = id;

      if (thread->row == TL_ROW_NONE)
        continue;
      if (thread->identity.is_kernel_thread)
        process = tl_process_id_for_kernel (catalog, thread->identity.host);
      else if (leaders[id] != TL_THREAD_NONE && catalog->threads[leaders[id]].row != TL_ROW_NONE &&
               !catalog->threads[leaders[id]].identity.is_kernel_thread)
        process = leaders[id];

      self->of_thread[id] = process;
      self->list[process].cpu_ns = tl_time_shift (self->list[process].cpu_ns, thread->cpu_ns);
      self->cpu_ns = tl_time_shift (self->cpu_ns, thread->cpu_ns);
    }
}

/* A process that the kernel started stays out of the kernel's threads. */
static void
find_parents (TlProcesses *self, const TlCatalog *catalog)
{
  for (TlProcessId id = 1; id <= catalog->n_threads; id++)
    {
      TlThreadId forker = catalog->threads[id].identity.parent;
      TlProcessId parent = forker <= catalog->n_threads ? self->of_thread[forker] : 0;

      if (self->of_thread[id] != id || parent == 0 || parent == id || parent > catalog->n_threads)
        continue;
      self->list[id].parent = parent;
      self->list[parent].n_children++;
    }
}

/* From the leaves up: a process passes its sum on when its last child has. */
static void
sum_families (TlProcesses *self)
{
  g_autofree int *n_awaited = g_new0 (int, self->n_ids);

  for (TlProcessId id = 1; id < self->n_ids; id++)
    {
      self->list[id].family_cpu_ns = self->list[id].cpu_ns;
      n_awaited[id] = self->list[id].n_children;
    }
  for (TlProcessId start = 1; start < self->n_ids; start++)
    for (TlProcessId id = start; id != 0 && n_awaited[id] == 0; id = self->list[id].parent)
      {
        TlTime *sum = &self->list[self->list[id].parent].family_cpu_ns;

        *sum = tl_time_shift (*sum, self->list[id].family_cpu_ns);
        n_awaited[self->list[id].parent]--;
        n_awaited[id] = -1;
      }

  /* Those still waiting are their own ancestors, which only a damaged trace can claim. */
  for (TlProcessId id = 1; id < self->n_ids; id++)
    if (n_awaited[id] > 0)
      self->list[id].parent = 0;
}

TlProcesses *
tl_processes_new (const TlCatalog *catalog, gboolean is_flat)
{
  TlProcesses *self = g_new0 (TlProcesses, 1);

  self->n_ids = tl_process_id_for_kernel (catalog, catalog->n_hosts);
  self->list = g_new0 (TlProcessNode, self->n_ids);
  self->of_thread = g_new0 (TlProcessId, catalog->n_threads + 1);
  assign_threads (self, catalog);
  if (!is_flat)
    find_parents (self, catalog);
  sum_families (self);
  return self;
}

void
tl_processes_free (TlProcesses *self)
{
  g_free (self->list);
  g_free (self->of_thread);
  g_free (self);
}
