/* A program to trace, built with -finstrument-functions. It emits as many events as its argument
 * says; without one, it does that for each line of its input, and answers when done. */
#include <lttng/tracef.h>
#include <lttng/tracelog.h>
#include <stdio.h>
#include <stdlib.h>

static __attribute__ ((noinline)) void
emit (long count)
{
  for (long i = 0; i < count; i++)
    lttng_ust_tracef ("step %ld", i);
  lttng_ust_tracelog (LTTNG_UST_TRACEPOINT_LOGLEVEL_WARNING, "emitted %ld", count);
}

int
main (int argc, char **argv)
{
  char line[BUFSIZ];

  if (argc > 1)
    emit (strtol (argv[1], NULL, 10));

  while (argc == 1 && fgets (line, sizeof line, stdin) != NULL)
    {
      emit (strtol (line, NULL, 10));
      puts ("done");
      fflush (stdout);
    }

  return EXIT_SUCCESS;
}
