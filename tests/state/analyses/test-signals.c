/* Signals, and through them the matcher and the store of spans. */
#include "state/analyses/spans/spans.h"
#include "support/models.h"
#include "support/paths.h"

#define RUNNING                                                                                    \
  "env machine=x86_64\n"                                                                           \
  "0 cpu0 sched_switch prev_tid=0 prev_state=0 next_tid=7\n"                                       \
  "0 cpu1 sched_switch prev_tid=0 prev_state=0 next_tid=8\n"                                       \
  "0 cpu2 sched_switch prev_tid=0 prev_state=0 next_tid=9\n"

#define ONE_PROCESS                                                                                \
  "0 cpu0 lttng_statedump_process_state tid=8 pid=8 status=5\n"                                    \
  "0 cpu0 lttng_statedump_process_state tid=9 pid=8 status=5\n"

#define SEND(time, signal, tid, group)                                                             \
#time " cpu0 signal_generate sig=" #signal " code=0 pid=" #tid " group=" #group " result=0\n"
#define TAKE(time, cpu, signal) #time " cpu" #cpu " signal_deliver sig=" #signal " code=0\n"

typedef struct
{
  const char *name;
  const char *script;
  const char *spans; /* "NAME BEGIN-END SENDER>RECEIVER; " for each; -1 for what is not known. */
} Story;

/* clang-format off */
static const Story stories[] = {
  { "unknown-machine",
    RUNNING "env machine=unknown\n"
    SEND (1, 10, 8, 0) TAKE (2, 1, 10) SEND (3, 15, 8, 0) TAKE (4, 1, 15),
    "signal 10 1-2 7>8; SIGTERM 3-4 7>8; " },
  { "to-threads",
    RUNNING SEND (1, 10, 8, 0) SEND (2, 10, 9, 0) SEND (3, 12, 8, 0)
    TAKE (4, 2, 10) TAKE (5, 1, 12) TAKE (6, 1, 10),
    "SIGUSR1 2-4 7>9; SIGUSR2 3-5 7>8; SIGUSR1 1-6 7>8; " },
  { "to-a-process",
    RUNNING ONE_PROCESS SEND (1, 15, 8, 1) SEND (2, 15, 9, 0) TAKE (3, 2, 15) TAKE (4, 2, 15),
    "SIGTERM 2-3 7>9; SIGTERM 1-4 7>9; " },
  { "process-unknown",
    RUNNING SEND (1, 15, 8, 1) TAKE (2, 2, 15) SEND (3, 15, 9, 1) TAKE (4, 1, 15),
    "SIGTERM -1-2 -1>9; SIGTERM -1-4 -1>8; " },
  { "not-queued",
    RUNNING "1 cpu0 signal_generate sig=17 code=0 pid=8 group=1 result=1\n" SEND (2, 17, 8, 1)
    "3 cpu0 signal_generate sig=17 code=0 pid=8 group=1 result=2\n" TAKE (4, 1, 17),
    "SIGCHLD 2-4 7>8; " },
  { "taken-by-sigwait",
    RUNNING SEND (1, 10, 8, 1) SEND (5, 10, 8, 1) TAKE (6, 1, 10),
    "SIGUSR1 5-6 7>8; " },
  { "sent-another-way",
    RUNNING "1 cpu0 signal_generate sig=10 code=-6 pid=8 group=0 result=0\n"
    SEND (5, 10, 8, 1) TAKE (6, 1, 10),
    "SIGUSR1 5-6 7>8; " },
  { "real-time",
    RUNNING SEND (1, 34, 8, 1) SEND (2, 34, 8, 1) TAKE (3, 1, 34) TAKE (5, 1, 34),
    "signal 34 -1-3 -1>8; signal 34 -1-5 -1>8; " },
  { "from-an-interrupt",
    RUNNING "1 cpu0 irq_handler_entry irq=3\n" SEND (2, 14, 8, 1) "3 cpu0 irq_handler_exit irq=3\n"
    TAKE (4, 1, 14),
    "SIGALRM 2-4 -1>8; " },
  { "tid-used-again",
    RUNNING SEND (1, 10, 20, 1) "2 cpu0 sched_process_fork parent_tid=7 child_tid=20\n"
    "3 cpu1 sched_switch prev_tid=8 prev_state=1 next_tid=20\n" TAKE (4, 1, 10)
    SEND (5, 10, 20, 1) TAKE (6, 1, 10),
    "SIGUSR1 -1-4 -1>20; SIGUSR1 5-6 7>20; " },
  { "gap",
    RUNNING SEND (1, 10, 8, 0) "2 cpu2 lost until=4 events=3\n" SEND (3, 12, 8, 0) SEND (5, 1, 8, 0)
    TAKE (6, 1, 1) TAKE (7, 1, 10) TAKE (8, 1, 12),
    "SIGHUP 5-6 7>8; SIGUSR1 -1-7 -1>8; SIGUSR2 -1-8 -1>8; " },
  { "two-hosts",
    RUNNING SEND (1, 10, 8, 0) TAKE (5, 1, 10)
    "trace other\nenv hostname=other\n" RUNNING TAKE (2, 1, 10) "3 cpu2 lost until=4 events=3\n",
    "SIGUSR1 -1-2 -1>8; SIGUSR1 1-5 7>8; " },
  { "mips",
    RUNNING "env machine=mips\n" SEND (1, 10, 8, 0) TAKE (2, 1, 10),
    "signal 10 1-2 7>8; " },
};
/* clang-format on */

typedef struct
{
  TlCatalog *catalog;
  GString *text;
} Telling;

static int
get_tid (const TlCatalog *catalog, TlThreadId id)
{
  return id != TL_THREAD_NONE ? tl_catalog_get_thread (catalog, id)->identity.tid : -1;
}

static void
tell_span (const TlSpan *span, const TlSpanTrack *track, gpointer data)
{
  const Telling *self = data;

  g_string_append_printf (
      self->text, "%s %d-%d %d>%d; ", tl_string_table_get (self->catalog->strings, span->name),
      span->range.begin == TL_TIME_NONE ? -1 : (int) span->range.begin, (int) span->range.end,
      get_tid (self->catalog, span->thread), get_tid (self->catalog, span->end_thread));
}

static void
assert_spans (TlModel *model, TlSpanScope scope, TlRange range, const char *expected)
{
  g_autoptr (TlCatalog) catalog = tl_model_ref_catalog (model);
  g_autoptr (GString) text = g_string_new (NULL);

  tl_spans_foreach (model, &tl_signal_spans, scope, range, tell_span, &(Telling){ catalog, text },
                    NULL, NULL);
  g_assert_cmpstr (text->str, ==, expected);
}

static void
test_story (gconstpointer data)
{
  const Story *story = data;
  g_autoptr (TlModel) model = tl_test_load_script (story->script);

  assert_spans (model, TL_SPANS_ENDING, TL_RANGE_ALL, story->spans);
}

/* A thousand are open at once, over several segments. */
static void
test_many_open (void)
{
  g_autoptr (GString) script = g_string_new (RUNNING);
  g_autoptr (GString) all = g_string_new (NULL);

  for (int i = 1; i <= 1000; i++)
    g_string_append_printf (
        script, "%d cpu0 signal_generate sig=10 code=0 pid=%d group=0 result=0\n", i, 100 + i);
  for (int i = 1; i <= 1000; i++)
    {
      g_string_append_printf (script,
                              "%d cpu1 sched_switch prev_tid=%d prev_state=1 next_tid=%d\n"
                              "%d cpu1 signal_deliver sig=10 code=0\n",
                              1000 + i, i == 1 ? 8 : 99 + i, 100 + i, 1000 + i);
      g_string_append_printf (all, "SIGUSR1 %d-%d 7>%d; ", i, 1000 + i, 100 + i);
    }

  g_autoptr (TlModel) model = tl_test_load_script (script->str);

  g_assert_cmpuint (tl_model_get_n_segments (model), >, 2);
  assert_spans (model, TL_SPANS_ENDING, TL_RANGE_ALL, all->str);
  assert_spans (model, TL_SPANS_ENDING, (TlRange){ 0, 1002 }, "SIGUSR1 1-1001 7>101; ");
  assert_spans (model, TL_SPANS_OVERLAPPING, (TlRange){ 0, 2 }, "SIGUSR1 1-1001 7>101; ");
  assert_spans (model, TL_SPANS_OVERLAPPING, (TlRange){ 2000, 2001 }, "SIGUSR1 1000-2000 7>1100; ");
}

int
main (int argc, char **argv)
{
  tl_test_init (&argc, &argv);
  for (guint i = 0; i < G_N_ELEMENTS (stories); i++)
    {
      g_autofree char *path = g_strconcat ("/signals/", stories[i].name, NULL);

      g_test_add_data_func (path, &stories[i], test_story);
    }
  g_test_add_func ("/signals/many-open", test_many_open);
  return g_test_run ();
}
