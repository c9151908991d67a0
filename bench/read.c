/* Times the readers alone: opening a trace, then taking every batch of it on one thread. */
#include "readers/open.h"

#include <stdio.h>
#include <time.h>

static double
get_cpu_seconds (void)
{
  return (double) clock () / CLOCKS_PER_SEC;
}

static guint64
count_events (TlTracefile *tracefile)
{
  g_autoptr (TlBatch) batch = tl_batch_new (tracefile);
  guint64 count = 0;

  for (TlMark mark = { 0 }; tl_tracefile_read (tracefile, mark, batch); mark = batch->next)
    for (guint i = 0; i < batch->n_records; i++)
      count += batch->records[i].klass != NULL;

  return count;
}

int
main (int argc, char **argv)
{
  if (argc < 2)
    {
      g_printerr ("usage: %s TRACE...\n", argv[0]);
      return 2;
    }

  g_autoptr (GError) error = NULL;
  double start = get_cpu_seconds ();
  g_autoptr (TlTraceset) traceset =
      tl_open_traceset ((const char *const *) argv + 1, NULL, NULL, &error);
  double opened = get_cpu_seconds ();
  guint64 n_events = 0;

  if (traceset == NULL)
    {
      g_printerr ("%s\n", error->message);
      return 1;
    }

  for (guint i = 0; i < tl_traceset_get_n_tracefiles (traceset); i++)
    n_events += count_events (tl_traceset_get_tracefile (traceset, i));

  printf ("opening, CPU time\t%.1f\tms\n", 1000 * (opened - start));
  printf ("reading alone, CPU time\t%.3f\ts\n", get_cpu_seconds () - opened);
  printf ("events read\t%" G_GUINT64_FORMAT "\tevents\n", n_events);
  return 0;
}
