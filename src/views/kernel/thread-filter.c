#include "views/kernel/thread-filter.h"

#include "core/text/text.h"
#include "state/analyses/timelines/catalog.h"

/* Limits @filter to the turn of @thread, if its TID has had others. */
static void
append_turn (GString *filter, TlCatalog *catalog, const TlThreadIdentity *thread)
{
  g_autoptr (GPtrArray) holders =
      tl_catalog_list_holders (catalog, thread->host, thread->tid, TL_RANGE_ALL);

  for (guint i = 0; i < holders->len; i++)
    {
      const TlThreadInfo *holder = holders->pdata[i];
      const TlThreadInfo *previous = i > 0 ? holders->pdata[i - 1] : NULL;

      if (holder->identity.id != thread->id)
        continue;
      if (previous != NULL && previous->death != TL_TIME_NONE)
        g_string_append_printf (filter, " && time > %" G_GINT64_FORMAT, previous->death);
      if (i + 1 < holders->len && holder->death != TL_TIME_NONE)
        g_string_append_printf (filter, " && time <= %" G_GINT64_FORMAT, holder->death);
    }
}

static void
append_stranger (GString *filter, TlStrangerIds ids)
{
  if (ids.pid != TL_ID_NONE)
    g_string_append_printf (filter, " && pid == %" G_GINT64_FORMAT, ids.pid);
  if (ids.pid_ns != 0)
    g_string_append_printf (filter, " && context.pid_ns == %" G_GUINT64_FORMAT, ids.pid_ns);
}

char *
tl_thread_to_filter (TlModel *model, TlThreadId thread, guint host, TlStrangerIds ids)
{
  g_autoptr (TlCatalog) catalog = tl_model_ref_catalog (model);
  const TlThreadInfo *info = tl_catalog_get_thread (catalog, thread);

  if (ids.tid == TL_ID_NONE)
    return g_strdup ("!(tid >= 0 || tid < 0)");

  GString *filter = g_string_new (NULL);

  g_string_printf (filter, "tid == %" G_GINT64_FORMAT, ids.tid);
  if (catalog->n_hosts > 1)
    tl_text_append_quoted (g_string_append (filter, " && host == "),
                           tl_catalog_get_host_name (catalog, host), -1);

  if (info == NULL && ids.tid != 0)
    append_stranger (filter, ids);
  else if (info != NULL && ids.tid == 0)
    tl_text_append_quoted (g_string_append (filter, " && comm == "), info->identity.name, -1);
  else if (info != NULL)
    append_turn (filter, catalog, &info->identity);
  return g_string_free (filter, FALSE);
}
