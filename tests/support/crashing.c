/* A program to trace, built with -finstrument-functions. It makes as many calls as its first
 * argument says, and ends as its second says: segv, abort, or with that exit status. */
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

static __attribute__ ((noinline)) void
serve_request (void)
{
}

static __attribute__ ((noinline)) int
parse_last_request (const char *ending)
{
  if (strcmp (ending, "segv") == 0)
    raise (SIGSEGV);
  if (strcmp (ending, "abort") == 0)
    abort ();

  return (int) strtol (ending, NULL, 10);
}

int
main (int argc, char **argv)
{
  cpu_set_t cpus = { 0 };

  /* Each CPU has buffers of its own, and one CPU's have to wrap. */
  CPU_SET (sched_getcpu (), &cpus);
  sched_setaffinity (0, sizeof cpus, &cpus);

  if (argc != 3 || setrlimit (RLIMIT_CORE, &(struct rlimit){ 0 }) != 0)
    return EXIT_FAILURE;

  for (long left = strtol (argv[1], NULL, 10); left > 0; left--)
    serve_request ();

  return parse_last_request (argv[2]);
}
