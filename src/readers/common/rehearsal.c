#include "readers/common/rehearsal.h"

#include "core/base/errors.h"
#include "readers/common/child.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sys/resource.h>
#include <unistd.h>

/* How often to look for a stall or a cancellation. */
#define POLL_PERIOD (10 * G_TIME_SPAN_MILLISECOND)

typedef struct
{
  TlRehearsalFunc func;
  gconstpointer data;
  TlRehearsalLimits limits;
} Rehearsal;

typedef enum
{
  OUTCOME_RETURNED,
  OUTCOME_DIED,
  OUTCOME_STALLED,
  OUTCOME_NOT_STARTED, /* errno says why. */
} Outcome;

/* It reports success with a byte. An exit status would not do: a library can exit with 0, and there
 * is no status if this program was started with SIGCHLD ignored. */
static void
run_in_child (gconstpointer data, int output)
{
  const Rehearsal *self = data;

  setrlimit (RLIMIT_CPU, &(struct rlimit){ self->limits.cpu_seconds, self->limits.cpu_seconds });
  self->func (self->data);

  G_GNUC_UNUSED gssize written = write (output, "", 1);
}

/* A stall is told by CPU time, which a child in a loop does use, however busy the machine. */
static Outcome
attempt (const Rehearsal *self, GCancellable *cancellable)
{
  g_autoptr (GByteArray) report = g_byte_array_new ();
  g_autoptr (TlChild) child = tl_child_start (run_in_child, self);
  gint64 progressed_at = g_get_monotonic_time ();
  GTimeSpan used = 0;

  if (child == NULL)
    return OUTCOME_NOT_STARTED;

  while (!g_cancellable_is_cancelled (cancellable) &&
         tl_child_read (child, report, POLL_PERIOD, NULL))
    {
      GTimeSpan used_before = used;

      if (report->len > 0)
        return OUTCOME_RETURNED;

      used = tl_child_get_cpu_time (child);
      if (used != used_before)
        progressed_at = g_get_monotonic_time ();
      if (g_get_monotonic_time () - progressed_at > self->limits.stall_seconds * G_TIME_SPAN_SECOND)
        return OUTCOME_STALLED;
    }
  return OUTCOME_DIED;
}

gboolean
tl_rehearse (TlRehearsalFunc func, gconstpointer data, TlRehearsalLimits limits,
             GCancellable *cancellable, GError **error)
{
  const Rehearsal rehearsal = { func, data, limits };
  Outcome outcome = attempt (&rehearsal, cancellable);

  /* A lock that another thread held at the fork is never released in the child. That is bad luck,
   * and seldom happens twice. */
  if (outcome == OUTCOME_STALLED)
    outcome = attempt (&rehearsal, cancellable);

  int failure = errno;

  if (g_cancellable_set_error_if_cancelled (cancellable, error))
    return FALSE;

  if (outcome == OUTCOME_NOT_STARTED)
    tl_fail (error, TL_ERROR_FAILED,
             "it must be tried in a separate process first, and none can be started (%s). "
             "Close some programs, or raise the limit of “ulimit -u”",
             g_strerror (failure));
  else if (outcome == OUTCOME_STALLED)
    tl_fail (error, TL_ERROR_FAILED,
             "a trial reading stood still for the limit of %u s, twice. If it is on a slow "
             "drive, open a local copy",
             limits.stall_seconds);
  else if (outcome == OUTCOME_DIED)
    tl_fail (error, TL_ERROR_DAMAGED, "a trial reading failed");
  return outcome == OUTCOME_RETURNED;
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
