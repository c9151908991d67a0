/* The table of threads. */
#include "state/analyses/timelines/thread-usage.h"
#include "state/tables/cursor.h"

typedef struct
{
  TlThreadIdentity identity;
  TlTime birth; /* 0 if unknown. */
  TlTime death;
  TlThreadUsage usage;
} Row;

static char *
format_birth (gconstpointer row)
{
  return ((const Row *) row)->identity.birth == TL_TIME_NONE ? g_strdup ("") : NULL;
}

static const TlTableColumn columns[] = {
  { "tid", N_ ("TID"), TL_COLUMN_THREAD, N_ ("The thread"), TL_MEMBER (Row, identity.id) },
  { "pid", N_ ("PID"), TL_COLUMN_ID, N_ ("Its process"), TL_MEMBER (Row, identity.pid) },
  { "ptid", N_ ("PTID"), TL_COLUMN_ID, N_ ("Its parent"), TL_MEMBER (Row, identity.ptid) },
  { "name", N_ ("Name"), TL_COLUMN_THREAD_NAME, N_ ("Its last name"),
    TL_MEMBER (Row, identity.id) },
  { "birth_ns", N_ ("Birth"), TL_COLUMN_TIME, N_ ("Its fork; 0 if the trace does not show that"),
    TL_MEMBER (Row, birth), .format = format_birth },
  { "switches", N_ ("Switches"), TL_COLUMN_INTEGER, N_ ("How often it was switched in"),
    TL_MEMBER (Row, usage.switches), .bars = TL_BARS_OF_SUM },
  { "cpu_ns", N_ ("CPU time"), TL_COLUMN_DURATION, N_ ("Its time on a CPU, from switch to switch"),
    TL_MEMBER (Row, usage.cpu_ns), .bars = TL_BARS_OF_SUM },
  { "death_ns", NULL, TL_COLUMN_TIME, "Its end, unless it outlives the trace",
    TL_MEMBER (Row, death) },
  TL_HOST_COLUMN,
  { NULL },
};

static gboolean
lives_in (const TlThreadInfo *thread, TlRange range)
{
  return thread->identity.birth < range.end &&
         (thread->death == TL_TIME_NONE || thread->death >= range.begin);
}

static GArray *
list_threads (TlTableCursor *cursor, GError **error)
{
  guint host;

  if (!tl_table_cursor_find_host (cursor, &host, error))
    return NULL;

  g_autofree TlThreadUsage *usages = tl_thread_usage_measure (cursor->model, cursor->range);
  GArray *rows = g_array_new (FALSE, FALSE, sizeof (Row));

  for (TlThreadId id = 1; id <= cursor->catalog->n_threads; id++)
    {
      const TlThreadInfo *thread = tl_catalog_get_thread (cursor->catalog, id);
      TlTime birth = thread->identity.birth;
      Row row = { thread->identity, birth == TL_TIME_NONE ? 0 : birth, thread->death, usages[id] };

      if (lives_in (thread, cursor->range) && tl_host_is_wanted (host, thread->identity.host))
        g_array_append_val (rows, row);
    }

  if (cursor->catalog->n_threads == 0)
    tl_table_cursor_warn (cursor, "no threads: they need kernel events, which “lttng enable-event "
                                  "--kernel 'sched_*'” records");
  return rows;
}

const TlTableDef tl_threads_table = {
  .name = "threads",
  .title = N_ ("Threads"),
  .summary = N_ ("List the threads, with their switches and CPU time"),
  .details = "A TID that the kernel used again has a row for each of its threads, and each CPU\n"
             "has an idle thread with TID 0.",
  .columns = columns,
  .parameters = (const TlTableParameter[]){ TL_HOST_PARAMETER, { NULL } },
  .list = list_threads,
};
