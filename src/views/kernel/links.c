#include "views/kernel/links.h"

#include "state/analyses/timelines/names.h"

#include <glib/gi18n.h>

TlTarget
tl_target_thread (TlThreadId thread, TlRange range)
{
  return (TlTarget){ "control-flow", thread, TL_CPU_ID_NONE, range };
}

TlTarget
tl_target_cpu (TlCpuId cpu, TlRange range)
{
  return (TlTarget){ "resources", TL_THREAD_NONE, cpu, range };
}

TlTarget
tl_target_calls (TlThreadId thread, TlRange range)
{
  return (TlTarget){ "flame-chart", thread, TL_CPU_ID_NONE, range };
}

void
tl_details_add_thread (TlDetails *details, const char *key, const TlCatalog *catalog,
                       TlThreadId thread, TlRange range)
{
  const TlThreadInfo *info = tl_catalog_get_thread (catalog, thread);

  if (info == NULL)
    return;

  g_autofree char *name = tl_catalog_dup_thread_name (catalog, thread);
  TlTarget link = tl_target_thread (thread, range);

  tl_details_add_link (details, key, name, info->row != TL_ROW_NONE ? &link : NULL);
}

void
tl_details_add_cpu (TlDetails *details, const char *key, const TlCatalog *catalog, TlCpuId cpu,
                    TlRange range)
{
  const TlCpuInfo *info = tl_catalog_get_cpu (catalog, cpu);

  if (info == NULL)
    return;

  g_autofree char *number = g_strdup_printf ("%d", info->number);
  TlTarget link = tl_target_cpu (cpu, range);

  tl_details_add_link (details, key, number, &link);
}

void
tl_details_append_thread (TlDetails *details, const TlCatalog *catalog, TlThreadId thread,
                          TlRange range)
{
  const TlThreadInfo *info = tl_catalog_get_thread (catalog, thread);

  if (info == NULL || info->identity.tid == 0)
    {
      tl_details_append (details, NULL, "%s",
                         info ? _ ("The idle thread") : _ ("An unknown thread"));
      return;
    }

  g_autofree char *name = tl_thread_name_format_short (&info->identity);
  TlTarget link = tl_target_thread (thread, range);

  tl_details_append (details, &link, "%s", name);
}
