/* After any seek, the state is that of a straight read. */
#include "readers/open.h"
#include "state/analyses/analyses.h"
#include "state/model/replay.h"
#include "support/paths.h"

/* Above every TID in these traces. */
#define MAX_TID 1100

static void
describe_thread (GString *text, const TlThread *thread)
{
  TlThread plain;

  /* Where it is filed is no part of its state. */
  memcpy (&plain, thread, sizeof plain);
  plain.slot = plain.epoch = 0;

  g_autofree char *digest =
      g_compute_checksum_for_data (G_CHECKSUM_MD5, (const guchar *) &plain, sizeof plain);

  g_string_append_printf (text, "%d %s %.8s\n", thread->identity.tid,
                          tl_thread_status_to_string (thread->status), digest);
}

static char *
describe (TlReplay *replay)
{
  TlKernelState *state = replay->state;
  TlTracesetContext *context = replay->context;
  GString *text = g_string_new (NULL);

  g_string_printf (
      text,
      "event %" G_GUINT64_FORMAT " at %" G_GINT64_FORMAT ", %" G_GUINT64_FORMAT " contradictions\n",
      tl_traceset_context_get_ordinal (context), tl_traceset_context_get_next_time (context),
      tl_kernel_state_get_n_contradictions (state));

  for (TlCpuId id = 0; id < tl_kernel_state_get_n_cpus (state); id++)
    {
      const TlCpu *cpu = tl_kernel_state_get_cpu (state, id);

      g_string_append_printf (text, "cpu%d %s thread %u in %u, %u waiting, raised %x\n",
                              cpu->number, tl_cpu_status_to_string (cpu->status),
                              cpu->current ? cpu->current->identity.id : 0, cpu->submode,
                              cpu->n_waiting, cpu->raised);
      describe_thread (text, cpu->idle);
    }

  for (gint32 tid = 1; tid < MAX_TID; tid++)
    if (tl_kernel_state_find_thread (state, 0, tid) != NULL)
      describe_thread (text, tl_kernel_state_find_thread (state, 0, tid));

  return g_string_free (text, FALSE);
}

static TlModel *
open_model (const char *path)
{
  g_autoptr (TlTraceset) traceset =
      tl_open_traceset ((const char *[]){ path, NULL }, NULL, NULL, NULL);
  TlModel *model = tl_model_new (traceset, TL_MODEL_DEFAULT);

  tl_model_set_segment_length (model, 150);
  return model;
}

static gpointer
load (gpointer model)
{
  g_assert_true (tl_model_load (model, NULL, NULL));
  return NULL;
}

typedef struct
{
  TlTime time;
  guint64 ordinal;
  char *state;
} Stop;

enum
{
  N_STOPS = 40,
};

/* Stops alternate between a time and an ordinal, from the very start to past the end. */
static void
read_straight (TlModel *model, Stop *stops)
{
  g_autoptr (TlReplay) replay = tl_replay_new (model);
  TlTracesetContext *context = replay->context;

  for (guint i = 0; i < N_STOPS; i++)
    {
      guint64 n_events = i == N_STOPS - 1 ? G_MAXUINT64 : i < 4 ? i : 463;

      tl_traceset_context_middle (context, TL_LIMIT_COUNT (n_events));
      stops[i].time =
          i % 2 ? tl_time_shift (tl_traceset_context_get_next_time (context), 1) : TL_TIME_NONE;
      if (stops[i].time != TL_TIME_NONE)
        tl_traceset_context_middle (context, TL_LIMIT_TIME (stops[i].time));
      stops[i].ordinal = tl_traceset_context_get_ordinal (context);
      stops[i].state = describe (replay);
    }
}

static void
seek_about (TlModel *model, const Stop *stops, guint n_seeks)
{
  g_autoptr (TlReplay) replay = tl_replay_new (model);
  g_autoptr (GRand) random = g_rand_new_with_seed (n_seeks);

  for (guint i = 0; i < n_seeks; i++)
    {
      const Stop *stop = &stops[g_rand_int_range (random, 0, N_STOPS)];

      if (stop->time != TL_TIME_NONE)
        tl_replay_seek_time (replay, stop->time);
      else
        tl_replay_seek_ordinal (replay, stop->ordinal);

      g_autofree char *state = describe (replay);

      g_assert_cmpstr (state, ==, stop->state);
    }
}

static void
test_seeks (gconstpointer fixture)
{
  g_autofree char *path = fixture ? tl_test_fixture_path (fixture) : tl_test_sample_path ();
  g_autoptr (TlModel) model = open_model (path);
  Stop stops[N_STOPS];

  read_straight (model, stops);

  GThread *loader = g_thread_new ("load", load, model);

  seek_about (model, stops, 10);
  g_thread_join (loader);
  g_assert_cmpuint (tl_model_get_n_segments (model), >, 20);
  seek_about (model, stops, 100);

  g_autoptr (TlModel) cached = open_model (path);

  g_assert_true (tl_model_is_from_cache (cached));
  seek_about (cached, stops, 50);

  for (guint i = 0; i < N_STOPS; i++)
    g_free (stops[i].state);
}

int
main (int argc, char **argv)
{
  tl_test_init (&argc, &argv);
  g_test_add_data_func ("/replay/sample", NULL, test_seeks);
  g_test_add_data_func ("/replay/oddities", "oddities", test_seeks);
  g_test_add_data_func ("/replay/lost-events", "lost-events", test_seeks);
  g_test_add_data_func ("/replay/snapshots", "snapshots", test_seeks);
  return g_test_run ();
}
