#include "state/analyses/spans/spans.h"
#include "support/catalog.h"
#include "support/models.h"
#include "support/paths.h"

#define RUNNING                                                                                    \
  "0 cpu0 sched_switch prev_tid=0 prev_state=0 next_tid=7\n"                                       \
  "0 cpu1 sched_switch prev_tid=0 prev_state=0 next_tid=8\n"                                       \
  "0 cpu2 sched_switch prev_tid=0 prev_state=0 next_tid=9 next_comm=kworker/2:1H\n"

typedef struct
{
  const char *name;
  const char *script;
  const char *requests; /* "BEGIN-END SECTORS by TID" for each; -1 for what is not known. */
} Story;

static const Story stories[] = {
  { "same-sectors",
    RUNNING "1 cpu0 block_rq_issue dev=1 sector=8 nr_sector=8 rwbs=R\n"
            "2 cpu1 block_rq_issue dev=1 sector=8 nr_sector=8 rwbs=R\n"
            "3 cpu1 block_rq_issue dev=1 sector=8 nr_sector=16 rwbs=R\n"
            "4 cpu0 block_rq_issue dev=1 sector=8 nr_sector=8 rwbs=W\n"
            "5 cpu2 block_rq_complete dev=1 sector=8 nr_sector=8 rwbs=W\n"
            "6 cpu2 block_rq_complete dev=1 sector=8 nr_sector=16 rwbs=R\n"
            "7 cpu2 block_rq_complete dev=1 sector=8 nr_sector=8 rwbs=R\n"
            "8 cpu2 block_rq_complete dev=1 sector=8 nr_sector=8 rwbs=R\n",
    "4-5 8 by 7; 3-6 16 by 8; 1-7 8 by 7; 2-8 8 by 8; " },
  { "in-parts",
    RUNNING "1 cpu0 block_rq_issue dev=1 sector=100 nr_sector=24 rwbs=R\n"
            "2 cpu0 block_rq_complete dev=1 sector=100 nr_sector=8 rwbs=R\n"
            "3 cpu2 block_rq_issue dev=1 sector=108 nr_sector=16 rwbs=R\n"
            "4 cpu0 block_rq_complete dev=1 sector=108 nr_sector=8 rwbs=R\n"
            "9 cpu0 block_rq_complete dev=1 sector=116 nr_sector=8 rwbs=R\n",
    "1-9 24 by 7; " },
  { "two-flushes",
    RUNNING "1 cpu0 block_rq_issue dev=1 sector=0 nr_sector=0 rwbs=FF\n"
            "2 cpu1 block_rq_issue dev=1 sector=0 nr_sector=0 rwbs=FF\n"
            "3 cpu1 block_rq_complete dev=1 sector=-1 nr_sector=0 rwbs=FF\n"
            "4 cpu1 block_rq_complete dev=1 sector=0 nr_sector=0 rwbs=WS\n"
            "5 cpu0 block_rq_complete dev=1 sector=-1 nr_sector=0 rwbs=FF\n",
    "2-3 0 by 8; 1-5 0 by 7; " },
  { "issued-by-others",
    RUNNING "1 cpu0 block_bio_queue dev=1 sector=16 nr_sector=8 rwbs=W\n"
            "2 cpu1 block_bio_queue dev=1 sector=8 nr_sector=8 rwbs=W\n"
            "3 cpu1 block_bio_queue dev=1 sector=0 nr_sector=0 rwbs=FWS\n"
            "4 cpu1 block_rq_issue dev=1 sector=8 nr_sector=16 rwbs=W\n"
            "5 cpu2 block_rq_issue dev=1 sector=0 nr_sector=0 rwbs=FF\n"
            "6 cpu0 block_rq_issue dev=1 sector=64 nr_sector=8 rwbs=W\n"
            "7 cpu0 block_rq_complete dev=1 sector=8 nr_sector=16 rwbs=W\n"
            "8 cpu0 block_rq_complete dev=1 sector=0 nr_sector=0 rwbs=FF\n"
            "9 cpu0 block_rq_complete dev=1 sector=64 nr_sector=8 rwbs=W\n",
    "4-7 16 by 7; 5-8 0 by 8; 6-9 8 by -1; " },
  { "flush-for-fua",
    RUNNING "1 cpu0 block_rq_insert dev=1 sector=8 nr_sector=8 rwbs=FWFS\n"
            "2 cpu2 block_rq_issue dev=1 sector=0 nr_sector=0 rwbs=FF\n"
            "3 cpu2 block_rq_complete dev=1 sector=0 nr_sector=0 rwbs=FF\n"
            "4 cpu2 block_rq_issue dev=1 sector=8 nr_sector=8 rwbs=WS\n"
            "5 cpu2 block_rq_complete dev=1 sector=8 nr_sector=8 rwbs=WS\n"
            "6 cpu2 block_rq_issue dev=1 sector=0 nr_sector=0 rwbs=FF\n"
            "7 cpu2 block_rq_complete dev=1 sector=0 nr_sector=0 rwbs=FF\n",
    "2-3 0 by 7; 4-5 8 by 7; 6-7 0 by 7; " },
  { "split",
    RUNNING "1 cpu0 block_bio_queue dev=1 sector=0 nr_sector=16 rwbs=R\n"
            "2 cpu2 block_rq_issue dev=1 sector=0 nr_sector=8 rwbs=R\n"
            "3 cpu2 block_rq_issue dev=1 sector=8 nr_sector=8 rwbs=R\n"
            "4 cpu0 block_rq_complete dev=1 sector=8 nr_sector=8 rwbs=R\n"
            "5 cpu0 block_rq_complete dev=1 sector=0 nr_sector=8 rwbs=R\n",
    "3-4 8 by 7; 2-5 8 by 7; " },
  { "submitter-not-recorded",
    RUNNING "1 cpu2 block_rq_issue dev=1 sector=8 nr_sector=8 rwbs=R\n"
            "2 cpu0 irq_softirq_entry vec=4\n"
            "3 cpu0 block_rq_complete dev=1 sector=8 nr_sector=8 rwbs=R\n"
            "4 cpu0 block_rq_issue dev=1 sector=16 nr_sector=8 rwbs=R\n"
            "5 cpu0 block_rq_complete dev=1 sector=16 nr_sector=8 rwbs=R\n",
    "1-3 8 by -1; 4-5 8 by -1; " },
  { "interrupt-flags",
    RUNNING "1 cpu0 block_rq_issue dev=1 sector=8 nr_sector=8 rwbs=R context.common_flags=0x11\n"
            "2 cpu0 block_rq_complete dev=1 sector=8 nr_sector=8 rwbs=R\n",
    "1-2 8 by -1; " },
  { "requeued",
    RUNNING "1 cpu0 block_rq_insert dev=1 sector=8 nr_sector=8 rwbs=R\n"
            "2 cpu0 block_rq_issue dev=1 sector=8 nr_sector=8 rwbs=R\n"
            "3 cpu0 block_rq_requeue dev=1 sector=8 nr_sector=8 rwbs=R\n"
            "4 cpu1 block_rq_insert dev=1 sector=8 nr_sector=8 rwbs=R\n"
            "5 cpu1 block_rq_issue dev=1 sector=8 nr_sector=8 rwbs=R\n"
            "6 cpu1 block_rq_complete dev=1 sector=8 nr_sector=8 rwbs=R\n",
    "5-6 8 by 7; " },
  { "requeue-not-recorded",
    RUNNING "1 cpu0 block_rq_issue dev=1 sector=8 nr_sector=8 rwbs=R\n"
            "2 cpu0 block_rq_issue dev=1 sector=8 nr_sector=8 rwbs=R\n"
            "3 cpu0 block_rq_complete dev=1 sector=8 nr_sector=8 rwbs=R\n"
            "500 cpu1 block_rq_issue dev=1 sector=8 nr_sector=8 rwbs=R\n"
            "501 cpu0 block_rq_complete dev=1 sector=8 nr_sector=8 rwbs=R\n",
    "1-3 8 by 7; 500-501 8 by 8; " },
  { "gap",
    RUNNING "1 cpu0 block_rq_issue dev=1 sector=8 nr_sector=8 rwbs=R\n"
            "2 cpu1 lost until=5 events=2\n"
            "3 cpu0 block_rq_issue dev=1 sector=16 nr_sector=8 rwbs=R\n"
            "6 cpu0 block_rq_issue dev=1 sector=24 nr_sector=8 rwbs=R\n"
            "7 cpu0 block_rq_complete dev=1 sector=8 nr_sector=8 rwbs=R\n"
            "8 cpu0 block_rq_complete dev=1 sector=16 nr_sector=8 rwbs=R\n"
            "9 cpu0 block_rq_complete dev=1 sector=24 nr_sector=8 rwbs=R\n",
    "-1-7 8 by -1; -1-8 8 by -1; 6-9 8 by 7; " },
  { "unrecorded-cpu",
    RUNNING "1 cpu0 block_rq_issue dev=1 sector=8 nr_sector=8 rwbs=R\n"
            "2 cpu0 sched_wakeup tid=20 target_cpu=3\n"
            "3 cpu0 sched_wakeup tid=20 target_cpu=3\n"
            "4 cpu0 sched_wakeup tid=20 target_cpu=3\n"
            "7 cpu0 block_rq_complete dev=1 sector=8 nr_sector=8 rwbs=R\n",
    "-1-7 8 by -1; " },
  { "gap-on-another-host",
    RUNNING "1 cpu0 block_rq_issue dev=1 sector=8 nr_sector=8 rwbs=R\n"
            "7 cpu0 block_rq_complete dev=1 sector=8 nr_sector=8 rwbs=R\n"
            "trace other\n"
            "env hostname=other\n" RUNNING
            "1 cpu0 block_rq_issue dev=1 sector=8 nr_sector=8 rwbs=R\n"
            "2 cpu0 lost until=5 events=2\n",
    "1-7 8 by 7; " },
};

typedef struct
{
  TlModel *model;
  GString *text;
} Telling;

static void
tell_request (const TlSpan *request, const TlSpanTrack *track, gpointer data)
{
  const Telling *telling = data;
  const TlThreadInfo *thread =
      tl_catalog_get_thread (tl_test_get_catalog (telling->model), request->thread);

  g_string_append_printf (telling->text, "%d-%d %d by %d; ",
                          request->range.begin == TL_TIME_NONE ? -1 : (int) request->range.begin,
                          (int) request->range.end, (int) (request->bytes / 512),
                          thread ? (int) thread->identity.tid : -1);
}

static void
test_story (gconstpointer data)
{
  const Story *story = data;
  g_autoptr (TlModel) model = tl_test_load_script (story->script);
  g_autoptr (GString) text = g_string_new (NULL);

  tl_spans_foreach (model, &tl_disk_spans, TL_SPANS_ENDING, TL_RANGE_ALL, tell_request,
                    &(Telling){ model, text }, NULL, NULL);
  g_assert_cmpstr (text->str, ==, story->requests);
}

int
main (int argc, char **argv)
{
  tl_test_init (&argc, &argv);
  for (guint i = 0; i < G_N_ELEMENTS (stories); i++)
    {
      g_autofree char *path = g_strconcat ("/disk/", stories[i].name, NULL);

      g_test_add_data_func (path, &stories[i], test_story);
    }
  return g_test_run ();
}
