#include "readers/rehearsal.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define POLL_MICROSECONDS 1000

G_NORETURN static void
run_child (TlRehearsalFunc func, gconstpointer data, guint cpu_seconds)
{
  int null = open ("/dev/null", O_WRONLY);

  dup2 (null, STDOUT_FILENO);
  dup2 (null, STDERR_FILENO);
  prctl (PR_SET_DUMPABLE, 0);
  prctl (PR_SET_PDEATHSIG, SIGKILL);
  setrlimit (RLIMIT_CPU, &(struct rlimit){ cpu_seconds, cpu_seconds });

  /* A lock that another thread held at the fork is never released here. The alarm ends that wait,
   * which says nothing about the input. */
  signal (SIGALRM, SIG_DFL);
  alarm (2 * cpu_seconds);

  func (data);
  _exit (EXIT_SUCCESS);
}

gboolean
tl_rehearse (TlRehearsalFunc func, gconstpointer data, guint cpu_seconds, GCancellable *cancellable)
{
  pid_t child = fork ();
  pid_t ended;
  int status = 0;

  if (child < 0)
    return TRUE;
  if (child == 0)
    run_child (func, data, cpu_seconds);

  while ((ended = waitpid (child, &status, WNOHANG)) == 0)
    {
      if (g_cancellable_is_cancelled (cancellable))
        kill (child, SIGKILL);
      g_usleep (POLL_MICROSECONDS);
    }

  return ended < 0 || status == 0 || (WIFSIGNALED (status) && WTERMSIG (status) == SIGALRM);
}
