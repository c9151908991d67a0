#include "readers/common/rehearsal.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define POLL_MICROSECONDS 1000
#define STALL_TIME (10 * G_TIME_SPAN_SECOND)

G_NORETURN static void
run_child (TlRehearsalFunc func, gconstpointer data, guint cpu_seconds)
{
  int null = open ("/dev/null", O_WRONLY);

  dup2 (null, STDOUT_FILENO);
  dup2 (null, STDERR_FILENO);
  prctl (PR_SET_DUMPABLE, 0);
  prctl (PR_SET_PDEATHSIG, SIGKILL);
  setrlimit (RLIMIT_CPU, &(struct rlimit){ cpu_seconds, cpu_seconds });

  func (data);
  _exit (EXIT_SUCCESS);
}

static gint64
get_cpu_microseconds (pid_t process)
{
  struct timespec used = { 0 };
  clockid_t clock;

  if (clock_getcpuclockid (process, &clock) == 0)
    clock_gettime (clock, &used);
  return used.tv_sec * G_USEC_PER_SEC + used.tv_nsec / 1000;
}

gboolean
tl_rehearse (TlRehearsalFunc func, gconstpointer data, guint cpu_seconds, GCancellable *cancellable)
{
  pid_t child = fork ();
  pid_t ended;
  int status = 0;
  gint64 used = 0;
  gint64 progressed_at = g_get_monotonic_time ();
  gboolean has_stalled = FALSE;

  if (child < 0)
    return TRUE;
  if (child == 0)
    run_child (func, data, cpu_seconds);

  while ((ended = waitpid (child, &status, WNOHANG)) == 0)
    {
      gint64 used_before = used;

      used = get_cpu_microseconds (child);
      if (used != used_before)
        progressed_at = g_get_monotonic_time ();

      /* A lock that another thread held at the fork is never released in the child, which says
       * nothing about the input. A loop does use the CPU, however busy the machine is. */
      has_stalled |= g_get_monotonic_time () - progressed_at > STALL_TIME;
      if (has_stalled || g_cancellable_is_cancelled (cancellable))
        kill (child, SIGKILL);
      g_usleep (POLL_MICROSECONDS);
    }

  return ended < 0 || status == 0 || has_stalled;
}

void
tl_rehearsal_limit_memory (gsize size)
{
  const guint data_column = 5;
  char line[LINE_MAX] = "";
  int file = open ("/proc/self/statm", O_RDONLY | O_CLOEXEC);
  gboolean is_known = read (file, line, sizeof line - 1) > 0;
  char *next = line;
  rlim_t n_pages = 0;

  close (file);
  for (guint i = 0; i <= data_column; i++)
    n_pages = strtoull (next, &next, 10);

  rlim_t limit = n_pages * getpagesize () + size;

  if (is_known)
    setrlimit (RLIMIT_DATA, &(struct rlimit){ limit, limit });
}
