/* Rows of events, held against a straight read. */
#include "core/text/content-format.h"
#include "core/text/value-format.h"
#include "readers/open.h"
#include "state/analyses/analyses.h"
#include "state/analyses/events/event-filter.h"
#include "state/analyses/events/event-list.h"
#include "support/paths.h"

#define N_PROBES 12

typedef struct
{
  TlReplay *replay;
  GArray *ordinals;
} Collector;

static TlModel *
load_oddities (void)
{
  g_autofree char *path = tl_test_fixture_path ("oddities");
  g_autoptr (TlTraceset) traceset =
      tl_open_traceset ((const char *[]){ path, NULL }, NULL, NULL, NULL);
  TlModel *model = tl_model_new (traceset, TL_MODEL_NO_CACHE);

  tl_model_set_segment_length (model, 3000);
  g_assert_true (tl_model_load (model, NULL, NULL));
  return model;
}

static TlHookResult
collect (const TlEvent *event, gpointer data)
{
  Collector *collector = data;
  guint64 ordinal = tl_traceset_context_get_ordinal (collector->replay->context);

  g_array_append_val (collector->ordinals, ordinal);
  return TL_HOOK_CONTINUE;
}

static GArray *
read_straight (TlModel *model, TlFilter *filter)
{
  g_autoptr (TlReplay) replay = tl_replay_new (model);
  Collector collector = { replay, g_array_new (FALSE, FALSE, sizeof (guint64)) };

  tl_replay_add_filtered_hook (replay, filter, collect, &collector, NULL);
  tl_traceset_context_middle (replay->context, TL_LIMIT_NONE);
  return collector.ordinals;
}

static void
assert_rows (TlModel *model, TlEventList *list, GArray *expected, guint first)
{
  g_autoptr (TlReplay) replay = tl_replay_new (model);
  g_autoptr (GArray) ordinals = g_array_new (FALSE, FALSE, sizeof (guint64));
  Collector collector = { replay, ordinals };
  const guint64 *wanted = &g_array_index (expected, guint64, first);
  guint n_rows = expected->len / 3;

  tl_event_list_walk (list, replay, first, n_rows, collect, &collector, NULL);
  g_assert_cmpmem (ordinals->data, ordinals->len * sizeof *wanted, wanted,
                   MIN (n_rows, expected->len - first) * sizeof *wanted);
  g_assert_cmpuint (tl_event_list_get_ordinal (list, first, NULL), ==, *wanted);
  g_assert_cmpuint (tl_event_list_count_before (list, *wanted, NULL), ==, first);
  g_assert_cmpuint (tl_event_list_count_before (list, *wanted + 1, NULL), ==, first + 1);
}

static void
test_rows (gconstpointer text)
{
  g_autoptr (TlModel) model = load_oddities ();
  g_autoptr (TlFilter) filter =
      text ? tl_filter_parse (text, TL_TIME_STYLE_UTC, 0, NULL, NULL) : NULL;
  g_autoptr (GArray) expected = read_straight (model, filter);
  g_autoptr (TlEventList) list = tl_event_list_new (model, filter);

  while (!tl_event_list_is_complete (list))
    tl_event_list_extend (list, NULL);

  g_assert_cmpuint (tl_event_list_get_n_rows (list), ==, expected->len);
  g_assert_cmpuint (tl_event_list_get_ordinal (list, expected->len, NULL), ==, TL_ORDINAL_UNKNOWN);
  for (guint i = 0; i <= N_PROBES; i++)
    assert_rows (model, list, expected, (expected->len - 1) * i / N_PROBES);
}

static TlHookResult
compare_contents (const TlEvent *event, gpointer formats)
{
  g_autoptr (GString) compiled = g_string_new (NULL);
  g_autoptr (GString) decoded = g_string_new (">");

  if (!g_hash_table_contains (formats, event->klass))
    g_hash_table_insert (formats, (gpointer) event->klass, tl_content_format_new (event, ">"));
  tl_content_format_append (g_hash_table_lookup (formats, event->klass), compiled, event);
  tl_event_append_content (decoded, event);
  g_assert_cmpstr (compiled->str, ==, decoded->str);
  return TL_HOOK_CONTINUE;
}

static void
test_compiled_content (void)
{
  g_autoptr (TlModel) model = load_oddities ();
  g_autoptr (TlReplay) replay = tl_replay_new (model);
  g_autoptr (GHashTable) formats =
      g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) tl_content_format_free);

  tl_replay_add_filtered_hook (replay, NULL, compare_contents, formats, NULL);
  tl_traceset_context_middle (replay->context, TL_LIMIT_NONE);
  g_assert_cmpuint (g_hash_table_size (formats), >, 10);
}

int
main (int argc, char **argv)
{
  tl_test_init (&argc, &argv);
  g_test_add_data_func ("/event-list/all", NULL, test_rows);
  g_test_add_data_func ("/event-list/dense", "cpu != 1 && tid > 0", test_rows);
  g_test_add_data_func ("/event-list/sparse", "name == sched_process_exec", test_rows);
  g_test_add_func ("/event-list/compiled-content", test_compiled_content);
  return g_test_run ();
}
