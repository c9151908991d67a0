/* Each host has a name of its own, for tables and for --host.
 *
 * That is its machine's name where that is enough. Two recordings of one machine add as much of
 * their paths as tells them apart, as in "web:monday". A recording that names no machine has only
 * that part, as in "client.txt", unless it is alone. An excerpt keeps its original's names. */
#include "core/trace/excerpt.h"
#include "state/kernel/machine.h"

const char *
tl_trace_get_machine_name (TlTrace *trace)
{
  const char *name = tl_trace_get_env (trace, "hostname");

  name = name ? name : tl_trace_get_env (trace, "host"); /* perf */
  return name ? name : "";
}

/* Returns: the last @n_parts of the path of the host's recording. */
static char *
dup_path_end (const TlHost *host, guint n_parts)
{
  g_autofree char *path = g_strdup (tl_trace_get_path (host->first_trace));

  /* Every LTTng session has a folder of this name. */
  if (g_str_has_suffix (path, "/kernel"))
    *strrchr (path, '/') = '\0';

  const char *start = path + strlen (path);

  while (start > path && (start[-1] != '/' || --n_parts > 0))
    start--;
  return g_strdup (start);
}

static gboolean
is_namesake (const TlHost *host, const TlHost *other)
{
  return other != host && g_str_equal (tl_trace_get_machine_name (host->first_trace),
                                       tl_trace_get_machine_name (other->first_trace));
}

/* Returns: (nullable): the shortest end of the host's path that no namesake has. */
static char *
find_own_path_end (TlKernelState *state, const TlHost *host)
{
  g_autofree char *whole = dup_path_end (host, G_MAXUINT);

  for (guint n_parts = 1;; n_parts++)
    {
      g_autofree char *own = dup_path_end (host, n_parts);
      gboolean is_shared = FALSE;

      for (guint i = 0; i < state->hosts->len && !is_shared; i++)
        {
          const TlHost *other = tl_machine_get_host (state, i);
          g_autofree char *end = is_namesake (host, other) ? dup_path_end (other, n_parts) : NULL;

          is_shared = g_strcmp0 (own, end) == 0;
        }

      if (!is_shared)
        return g_steal_pointer (&own);
      if (g_str_equal (own, whole))
        return NULL;
    }
}

static gboolean
is_taken (TlKernelState *state, const TlHost *host, const char *name)
{
  for (guint i = 0; i < host->index; i++)
    if (g_str_equal (tl_machine_get_host (state, i)->name, name))
      return TRUE;
  return FALSE;
}

static char *
choose_name (TlKernelState *state, const TlHost *host)
{
  const char *machine = tl_trace_get_machine_name (host->first_trace);
  const TlExcerpt *excerpt = tl_trace_get_excerpt (host->first_trace);

  if (excerpt != NULL && tl_traceset_is_one_excerpt (tl_trace_get_traceset (host->first_trace)) &&
      !is_taken (state, host, excerpt->host_name))
    return g_strdup (excerpt->host_name);

  /* Live traces come one by one, and a replay must name them as the first reading did. */
  gboolean is_live = tl_traceset_is_live (tl_trace_get_traceset (host->first_trace));
  guint n_rivals = is_live ? host->index : state->hosts->len;
  gboolean is_enough = *machine != '\0' || state->hosts->len == 1 || is_live;

  for (guint i = 0; i < n_rivals; i++)
    is_enough = is_enough && !is_namesake (host, tl_machine_get_host (state, i));
  if (is_enough)
    return g_strdup (machine);

  g_autofree char *end = is_live ? NULL : find_own_path_end (state, host);
  g_autofree char *number = g_strdup_printf ("%u", host->index + 1);

  return g_strconcat (machine, *machine != '\0' ? ":" : "", end ? end : number, NULL);
}

void
tl_machine_name_hosts (TlKernelState *state, guint first)
{
  for (guint i = first; i < state->hosts->len; i++)
    tl_machine_get_host (state, i)->name = choose_name (state, tl_machine_get_host (state, i));
}
