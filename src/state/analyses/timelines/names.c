#include "state/analyses/timelines/names.h"

#include <glib/gi18n.h>

char *
tl_thread_name_format (const char *name, gint64 tid)
{
  if (tid == TL_ID_NONE)
    return g_strdup (name);
  if (*name == '\0')
    return g_strdup_printf ("%" G_GINT64_FORMAT, tid);
  return g_strdup_printf ("%s (%" G_GINT64_FORMAT ")", name, tid);
}

char *
tl_thread_name_format_short (const TlThreadIdentity *thread)
{
  return *thread->name ? g_strdup (thread->name) : g_strdup_printf (_ ("thread %d"), thread->tid);
}

char *
tl_thread_name_format_long (const TlThreadIdentity *thread)
{
  if (thread->pid == TL_TID_NONE)
    return g_strdup_printf (_ ("%s (TID %d)"), thread->name, thread->tid);
  return g_strdup_printf (_ ("%s (TID %d, PID %d)"), thread->name, thread->tid, thread->pid);
}

char *
tl_cpu_name_format (gint32 number)
{
  return g_strdup_printf (_ ("CPU %d"), number);
}

static char *
append_host (const TlCatalog *self, const char *name, guint host)
{
  /* Translators: a thread, and its host. */
  return g_strdup_printf (_ ("%s on %s"), name, tl_catalog_get_host_name (self, host));
}

char *
tl_catalog_dup_name_on_host (const TlCatalog *self, const char *name, guint host)
{
  return self->has_several_hosts ? append_host (self, name, host) : g_strdup (name);
}

char *
tl_catalog_dup_name_in_trace (const TlCatalog *self, const char *name, guint trace)
{
  return self->n_hosts > 1 ? append_host (self, name, tl_catalog_get_trace_host (self, trace))
                           : g_strdup (name);
}

char *
tl_catalog_dup_thread_name (const TlCatalog *self, TlThreadId id)
{
  const TlThreadInfo *thread = tl_catalog_get_thread (self, id);

  if (thread == NULL)
    return g_strdup ("");

  g_autofree char *name = tl_thread_name_format (thread->identity.name, thread->identity.tid);

  return tl_catalog_dup_name_on_host (self, name, thread->identity.host);
}

char *
tl_catalog_dup_device_name (const TlCatalog *self, guint host, const char *name)
{
  return self->n_hosts > 1 ? g_strjoin (" ", tl_catalog_get_host_name (self, host), name, NULL)
                           : g_strdup (name);
}

char *
tl_catalog_dup_cpu_name (const TlCatalog *self, guint host, gint32 number)
{
  g_autofree char *name = tl_cpu_name_format (number);

  return tl_catalog_dup_device_name (self, host, name);
}
