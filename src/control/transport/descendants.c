#include "control/transport/descendants.h"

#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

#define POLL_PERIOD (20 * G_TIME_SPAN_MILLISECOND)

/* The fields of /proc/PID/stat after the name. */
enum
{
  STAT_STATE,
  STAT_PARENT,
  STAT_GROUP,
  STAT_SESSION,
  STAT_REST,
};

void
tl_descendants_adopt (void)
{
  prctl (PR_SET_CHILD_SUBREAPER, 1);
}

/* Returns: the parent of the process @name, or 0 unless it runs in our session. */
static GPid
read_parent (const char *name)
{
  g_autofree char *path = g_build_filename ("/proc", name, "stat", NULL);
  g_autofree char *text = NULL;

  if (!g_ascii_isdigit (*name) || !g_file_get_contents (path, &text, NULL, NULL))
    return 0;

  const char *name_end = strrchr (text, ')');
  g_auto (GStrv) fields = g_strsplit (name_end != NULL ? name_end + 2 : "", " ", STAT_REST + 1);

  if (g_strv_length (fields) <= STAT_REST || *fields[STAT_STATE] == 'Z' ||
      g_ascii_strtoll (fields[STAT_SESSION], NULL, 10) != getsid (0))
    return 0;

  return (GPid) g_ascii_strtoll (fields[STAT_PARENT], NULL, 10);
}

/* Returns: how many there are. */
static guint
signal_descendants (int signal_number)
{
  g_autoptr (GDir) processes = g_dir_open ("/proc", 0, NULL);
  g_autoptr (GHashTable) parents = g_hash_table_new (NULL, NULL);
  gpointer self = GINT_TO_POINTER (getpid ()), process;
  const char *name;
  GHashTableIter iter;
  guint count = 0;

  while (processes != NULL && (name = g_dir_read_name (processes)) != NULL)
    {
      GPid parent = read_parent (name);

      if (parent != 0)
        g_hash_table_insert (parents, GINT_TO_POINTER (g_ascii_strtoll (name, NULL, 10)),
                             GINT_TO_POINTER (parent));
    }

  for (g_hash_table_iter_init (&iter, parents); g_hash_table_iter_next (&iter, &process, NULL);)
    {
      gpointer ancestor = g_hash_table_lookup (parents, process);

      for (guint left = g_hash_table_size (parents); ancestor && ancestor != self && left; left--)
        ancestor = g_hash_table_lookup (parents, ancestor);

      if (ancestor == self)
        count += kill (GPOINTER_TO_INT (process), signal_number) == 0;
    }

  return count;
}

void
tl_descendants_end (GTimeSpan grace_period)
{
  gint64 start = g_get_monotonic_time ();
  int signal_number = SIGTERM;

  /* One that waits for a disk cannot even be killed, so this gives up in the end. */
  for (GTimeSpan waited = 0; waited < 2 * grace_period && signal_descendants (signal_number) > 0;
       waited = g_get_monotonic_time () - start)
    {
      g_usleep (POLL_PERIOD);
      signal_number = waited < grace_period ? 0 : SIGKILL;
    }
}
