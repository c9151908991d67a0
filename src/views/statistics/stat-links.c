#include "views/statistics/stat-links.h"

#include "core/filter/filter.h"
#include "state/analyses/timelines/catalog.h"
#include "views/kernel/thread-filter.h"

TlThreadId
tl_stat_path_get_thread (const TlStatPath *path, TlTally *tally)
{
  TlThreadIdentity identity;

  if (!tl_stat_path_has (path, TL_STAT_PROCESS))
    return TL_THREAD_NONE;

  tl_tally_identify (tally, path->values[TL_STAT_PROCESS], &identity);
  return identity.tid != 0 ? identity.id : TL_THREAD_NONE;
}

TlCpuId
tl_stat_path_get_cpu (const TlStatPath *path, TlModel *model)
{
  g_autoptr (TlCatalog) catalog = tl_model_ref_catalog (model);

  for (guint id = 0; tl_stat_path_has (path, TL_STAT_CPU) && id < catalog->n_cpus; id++)
    {
      const TlCpuInfo *cpu = tl_catalog_get_cpu (catalog, id);

      if (TL_STAT_ON_HOST (cpu->host, cpu->number) == path->values[TL_STAT_CPU])
        return id;
    }

  return TL_CPU_ID_NONE;
}

static void
require_name (GPtrArray *terms, const char *variable, TlTally *tally, const TlStatPath *path,
              TlStatLevel level)
{
  g_autofree char *name = tl_tally_dup_name (tally, level, path->values[level]);
  g_ptr_array_add (terms, tl_filter_format_equality (variable, name));
}

static void
require_process (GPtrArray *terms, TlTally *tally, TlModel *model, guint64 process)
{
  TlThreadIdentity identity;

  tl_tally_identify (tally, process, &identity);
  g_ptr_array_add (terms, tl_thread_to_filter (model, identity.id, identity.host,
                                               tl_tally_get_ids (tally, process)));
}

static void
require_mode (GPtrArray *terms, guint mode)
{
  g_ptr_array_add (
      terms,
      g_strdup_printf ("mode == \"%s\"",
                       tl_mode_to_string (mode == TL_STAT_MODE_IDLE ? TL_MODE_UNKNOWN : mode)));
  if (mode == TL_STAT_MODE_IDLE || mode == TL_MODE_UNKNOWN)
    g_ptr_array_add (terms, g_strdup (mode == TL_STAT_MODE_IDLE ? "tid == 0" : "!(tid == 0)"));
}

char *
tl_stat_path_to_filter (const TlStatPath *path, TlTally *tally, TlModel *model)
{
  g_autoptr (GPtrArray) terms = g_ptr_array_new_null_terminated (1, g_free, TRUE);

  if (tl_stat_path_has (path, TL_STAT_TRACE) &&
      tl_traceset_get_n_traces (tl_model_get_traceset (model)) > 1)
    require_name (terms, "trace", tally, path, TL_STAT_TRACE);
  if (tl_stat_path_has (path, TL_STAT_CPU) && (gint32) path->values[TL_STAT_CPU] != TL_CPU_NONE)
    g_ptr_array_add (terms, g_strdup_printf ("cpu == %d", (gint32) path->values[TL_STAT_CPU]));
  if (tl_stat_path_has (path, TL_STAT_PROCESS))
    require_process (terms, tally, model, path->values[TL_STAT_PROCESS]);
  if (tl_stat_path_has (path, TL_STAT_MODE))
    require_mode (terms, path->values[TL_STAT_MODE]);
  if (tl_stat_path_has (path, TL_STAT_SUBMODE) && (TlStringId) path->values[TL_STAT_SUBMODE] != 0)
    require_name (terms, "submode", tally, path, TL_STAT_SUBMODE);
  if (tl_stat_path_has (path, TL_STAT_EVENT))
    require_name (terms, "name", tally, path, TL_STAT_EVENT);

  return g_strjoinv (" && ", (char **) terms->pdata);
}
