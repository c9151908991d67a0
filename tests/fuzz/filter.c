/* The filter language: parsing, and then matching events and an interval. */
#include "core/filter/interval-match.h"
#include "fuzz/fuzz.h"
#include "readers/open.h"
#include "state/analyses/analyses.h"
#include "state/analyses/events/event-filter.h"

static TlHookResult
ignore_event (const TlEvent *event, gpointer data)
{
  return TL_HOOK_CONTINUE;
}

static void
match_events (TlFilter *filter)
{
  static TlModel *model;

  if (model == NULL)
    {
      g_autoptr (TlTraceset) traceset = tl_open_traceset (
          (const char *[]){ TL_SOURCE_ROOT "/" TL_FUZZ_TRACE_DAT, NULL }, NULL, NULL, NULL);

      model = tl_model_new (traceset, TL_MODEL_NO_CACHE);
    }

  g_autoptr (TlReplay) replay = tl_replay_new (model);

  tl_replay_add_filtered_hook (replay, filter, ignore_event, NULL, NULL);
  tl_traceset_context_middle (replay->context, TL_LIMIT_NONE);
}

static void
match_interval (TlFilter *filter)
{
  g_autoptr (TlIntervalMatcher) matcher = tl_interval_matcher_new (filter);
  TlFilterInterval interval = tl_filter_interval ((TlRange){ 0, TL_SECOND });

  interval.tid = 1;
  interval.comm = "worker-0";
  interval.status = "blocked";
  tl_interval_matcher_test (matcher, &interval);
}

static void
run (const guint8 *data, gsize size)
{
  g_autofree char *text = size > 0 ? g_strndup ((const char *) data, size) : g_strdup ("");
  g_autoptr (GError) error = NULL;
  TlFilterSpan mistake;
  g_autoptr (TlFilter) filter = tl_filter_parse (text, 0, TL_SECOND, &mistake, &error);

  if (filter == NULL)
    {
      g_assert_nonnull (error);
      g_assert_cmpuint (mistake.start + mistake.length, <=, strlen (text));
      g_free (tl_filter_point_at (text, mistake));
      return;
    }
  match_events (filter);
  match_interval (filter);
}

static void
add_seeds (GPtrArray *seeds)
{
  static const char *const texts[] = {
    "name == \"softirq_entry\" && fields.vec >= 0x1 || fields.vec == TIMER",
    "!(context.tid != tid || comm ~ '(?i)^worker-\\d') && cpu < 2",
    "time > 1.5s && time <= 11:43:29.5 && duration > 20us && status == blocked",
    "fields.args[0] == -11 || fields.a.b || fields.filename !~ \"\\xff\\n\" || futex",
    "mode == syscall && submode != read && pid == ppid && trace ~ page && channel == 0.5",
  };

  for (gsize i = 0; i < G_N_ELEMENTS (texts); i++)
    g_ptr_array_add (seeds, g_bytes_new_static (texts[i], strlen (texts[i])));
}

TL_FUZZ_TARGET ("filter", run, add_seeds)
