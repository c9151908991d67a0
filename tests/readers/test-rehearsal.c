/* Trying a library in a child process. */
#include "readers/common/rehearsal.h"
#include "support/paths.h"

#include <signal.h>

#define CPU_SECONDS 1

static void
succeed (gconstpointer data)
{
}

static void
crash (gconstpointer data)
{
  raise (SIGKILL);
}

/* It gets the CPU only now and then, as on a busy machine. */
static void
loop_slowly (gconstpointer data)
{
  const gint64 turn = 10 * G_TIME_SPAN_MILLISECOND;

  for (;;)
    {
      for (gint64 end = g_get_monotonic_time () + turn; g_get_monotonic_time () < end;)
        ;
      g_usleep (3 * turn / 2);
    }
}

static void
test_outcomes (void)
{
  g_assert_true (tl_rehearse (succeed, NULL, CPU_SECONDS, NULL));
  g_assert_false (tl_rehearse (crash, NULL, CPU_SECONDS, NULL));
  g_assert_false (tl_rehearse (loop_slowly, NULL, CPU_SECONDS, NULL));
}

int
main (int argc, char **argv)
{
  tl_test_init (&argc, &argv);
  g_test_add_func ("/rehearsal/outcomes", test_outcomes);
  return g_test_run ();
}
