/* Call stacks, trees and flame graphs. */
#include "core/base/name-pattern.h"
#include "readers/open.h"
#include "state/analyses/analyses.h"
#include "state/analyses/calls/calls.h"
#include "state/analyses/calls/listing/call-listing.h"
#include "state/analyses/calls/listing/call-values.h"
#include "state/analyses/calls/profile/call-report.h"
#include "state/analyses/calls/profile/flame.h"
#include "support/paths.h"
#include "support/script.h"

#define DEEP 100000

static TlModel *
load (TlTraceset *taken)
{
  g_autoptr (TlTraceset) traceset = taken;
  TlModel *model = tl_model_new (traceset, TL_MODEL_NO_CACHE);

  g_assert_true (tl_model_load (model, NULL, NULL));
  return model;
}

/* From words such as "10+a", which enters a at 10, and "20-a" or "20-", which leave it. */
static TlModel *
load_calls (const char *calls)
{
  g_autoptr (GString) script = g_string_new (NULL);
  g_auto (GStrv) words = g_strsplit (calls, " ", -1);

  for (char **word = words; *word != NULL; word++)
    {
      int n_digits = strcspn (*word, "+-");

      g_string_append_printf (script, "%.*s - function:%s name='%s' context.pid=1 context.tid=1\n",
                              n_digits, *word, (*word)[n_digits] == '+' ? "entry" : "exit",
                              *word + n_digits + 1);
    }
  return load (tl_test_script_open (script->str));
}

static TlCallTree *
new_tree (TlModel *model, TlRange range)
{
  g_autoptr (TlCallProfile) profile =
      tl_call_profile_new (model, &(TlCallQuery){ range }, NULL, NULL);

  return tl_call_tree_new (profile, TL_GROUP_BY_THREAD);
}

/* Each interval as its name, or the letter of its state, and its width. */
static void
draw_row (GString *out, TlCallTree *tree, TlFlame *flame, TlRowId row, TlTime width,
          gboolean is_status)
{
  TlInterval box;

  g_assert_cmpint (tl_history_get_extent (flame->history, row).end, ==, width);
  for (TlTime at = 0; at < width; at = box.range.end)
    {
      g_assert_true (tl_history_find (flame->history, row, at, &box));
      if (box.payload.state == TL_FLAME_GAP)
        g_string_append_c (out, '_');
      else if (is_status)
        g_string_append_c (out, " RSW"[box.payload.state]);
      else
        g_string_append (out, tl_call_tree_get_node (tree, box.payload.detail)->name);
      g_string_append_printf (out, ":%d ", (int) tl_range_length (box.range));
    }
  g_string_append (out, "| ");
}

static void
assert_flame (TlCallTree *tree, const char *expected)
{
  g_autoptr (TlFlame) flame = tl_flame_new (tree);
  g_autoptr (GString) out = g_string_new (NULL);
  const TlFlameGroup *group = tl_flame_get_group (flame, 0);

  for (guint depth = 0; depth < group->n_rows; depth++)
    draw_row (out, tree, flame, group->rows[depth], group->width, FALSE);
  if (group->status_row != TL_ROW_NONE)
    draw_row (out, tree, flame, group->status_row, group->width, TRUE);
  g_assert_cmpstr (g_strchomp (out->str), ==, expected);
}

static void
test_layout (void)
{
  g_autoptr (TlModel) model =
      load_calls ("10+c 11+y 12+z 13- 16- 17+x 22- 30- 40+b 45- 50+a 51+x 53- 55-");
  g_autoptr (TlCallTree) tree = new_tree (model, TL_RANGE_ALL);

  /* The gaps reach both edges, and run on from one parent to the next. */
  assert_flame (tree, "a:5 b:5 c:20 | x:2 _:8 x:5 y:5 _:10 | _:15 z:1 _:14 |");
}

static void
test_selection (void)
{
  g_autoptr (TlModel) model = load_calls ("10+a 11+x 12+y 14- 15- 16+x 20- 25+z 28- 30-");
  g_autoptr (TlCallTree) tree = new_tree (model, (TlRange){ 14, 25 });

  assert_flame (tree, "a:11 | x:5 _:6 |");
}

static gboolean
is_x (const char *name, gpointer data)
{
  return g_str_equal (name, "x");
}

static void
test_inverted_and_share (void)
{
  g_autoptr (TlModel) model = load_calls ("10+a 11+x 12+x 13- 14- 20- 20+b 20+x 27- 30-");
  g_autoptr (TlCallTree) tree = new_tree (model, TL_RANGE_ALL);
  g_autoptr (TlCallTree) inverted = tl_call_tree_new_inverted (tree);
  g_autoptr (TlFlame) flame = tl_flame_new (tree);

  assert_flame (inverted, "b:3 a:7 x:10 | _:10 x:1 a:2 b:7 | _:10 a:1 _:9 |");
  g_assert_cmpfloat (tl_flame_get_share (flame, is_x, NULL), ==, 0.5);
}

static void
test_more_callers (void)
{
  g_autoptr (GString) calls = g_string_new ("1+a");

  for (guint i = 0; i < TL_MAX_INVERTED_DEPTH; i++)
    g_string_append (calls, " 1+x");
  g_string_append (calls, " 9-");

  g_autoptr (TlModel) model = load_calls (calls->str);
  g_autoptr (TlCallTree) tree = new_tree (model, TL_RANGE_ALL);
  g_autoptr (TlCallTree) inverted = tl_call_tree_new_inverted (tree);
  g_autoptr (GArray) found = tl_call_tree_find_outermost (inverted, TL_CALL_ROOT, TL_MORE_CALLERS);

  g_assert_cmpuint (found->len, ==, 1);

  const TlCallNode *rest = tl_call_tree_get_node (inverted, g_array_index (found, TlCallNodeId, 0));

  g_assert_cmpint (rest->depth, ==, TL_MAX_INVERTED_DEPTH);
  g_assert_cmpint (rest->stats.width_ns, ==, 8);
}

static char *
describe_line (const TlCallLine *line)
{
  GString *text = g_string_new (NULL);

  g_string_printf (text, "%" G_GINT64_FORMAT " %" G_GINT64_FORMAT " %" G_GINT64_FORMAT " %u %u ",
                   line->time, line->duration, line->tid, line->task, line->thread);
  tl_call_line_append_text (line, line->depth, NULL, text);
  return g_string_free (text, FALSE);
}

static gboolean
collect_line (const TlCallLine *line, gpointer texts)
{
  g_ptr_array_add (texts, describe_line (line));
  return TRUE;
}

/* The sample's lines fill several blocks. */
static void
assert_listing (const char *path)
{
  g_autoptr (TlModel) model =
      load (tl_open_traceset ((const char *[]){ path, NULL }, NULL, NULL, NULL));
  g_autoptr (TlCallListing) listing = tl_call_listing_new (model, TL_CALL_QUERY_ALL);
  g_autoptr (GPtrArray) texts = g_ptr_array_new_with_free_func (g_free);
  TlTime latest = TL_TIME_MIN;
  guint64 found;

  g_assert_true (tl_call_lines_foreach (model, TL_CALL_QUERY_ALL, collect_line, texts, NULL, NULL));
  g_assert_true (tl_call_listing_fill (listing, NULL, NULL));
  g_assert_cmpuint (tl_call_listing_get_n_lines (listing), ==, texts->len);

  g_autoptr (GArray) lines = tl_call_listing_dup_lines (listing, 0, G_MAXUINT);

  g_assert_cmpuint (lines->len, ==, texts->len);
  for (guint i = 0; i < lines->len; i++)
    {
      const TlCallLine *line = &g_array_index (lines, TlCallLine, i);
      g_autoptr (GArray) alone = tl_call_listing_dup_lines (listing, i, 1);
      g_autofree char *text = describe_line (line);

      g_assert_cmpstr (text, ==, texts->pdata[i]);
      g_assert_cmpint (g_array_index (alone, TlCallLine, 0).time, ==, line->time);
      g_assert_true (tl_call_listing_find (listing, line->time, &found));
      g_assert_cmpint (found == i, ==, line->time > latest);
      latest = MAX (latest, line->time);
    }
  g_assert_false (tl_call_listing_find (listing, latest + 1, &found));
}

static void
test_listing (void)
{
  g_autofree char *sample = tl_test_sample_path ();
  g_autofree char *values = tl_test_fixture_path ("uftrace/args-explicit/data");
  g_autofree char *threads = tl_test_fixture_path ("uftrace/threads/data");

  assert_listing (sample);
  assert_listing (values);
  assert_listing (threads);
}

static void
test_quoted_names (void)
{
  static const char *const names[] = { "plain", "a::b", "f(int)", "x;y@z", " ^odd\xff$ ", "a.b" };

  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    {
      g_autoptr (TlCallFilter) filter = tl_call_filter_new ();
      g_autofree char *pattern = tl_name_pattern_quote (names[i]);
      g_autofree char *trigger = g_strconcat (pattern, "@backtrace", NULL);
      g_autofree char *longer = g_strconcat (names[i], "2", NULL);

      g_assert_true (tl_call_filter_add_triggers (filter, trigger, NULL));
      g_assert_cmpint (tl_call_filter_match (filter, names[i]).actions, ==, TL_ACTION_BACKTRACE);
      g_assert_cmpint (tl_call_filter_match (filter, longer).actions, ==, 0);
    }
}

static void
test_figures (void)
{
  g_autoptr (TlModel) model = load_calls ("10+a 30- 40+a 45+a 55- 70-");
  g_autoptr (TlCallTree) tree = new_tree (model, TL_RANGE_ALL);
  g_autoptr (GArray) report = tl_call_report_new (tree, TL_CALL_ROOT);
  const TlCallStats *stats = &g_array_index (report, TlReportRow, 0).stats;
  const gint64 expected[TL_N_MEASURES] = { 50, 20, 10, 30, 10, 50, 16, 10, 20, 6, 0, 3 };

  for (TlMeasure measure = 0; measure < TL_N_MEASURES; measure++)
    g_assert_cmpint (tl_call_stats_measure (stats, measure), ==, expected[measure]);
  g_assert_cmpint (stats->shortest.begin, ==, 45);
  g_assert_cmpint (stats->longest.begin, ==, 40);
}

static void
test_unbalanced (void)
{
  g_autoptr (TlModel) model = load_calls ("5-early 10+a 11+b 12+c 13-stray 15-b 16+d 20-stray");
  g_autoptr (TlCallTree) tree = new_tree (model, TL_RANGE_ALL);

  assert_flame (tree, "a:10 | b:4 d:4 _:2 | c:3 _:7 |");
}

static void
test_match (void)
{
  g_autoptr (TlModel) base_model = load_calls ("10+z 11- 11+a 12+x 15- 20-");
  g_autoptr (TlModel) model = load_calls ("10+a 11+y 12- 12+x 19- 20-");
  g_autoptr (TlCallTree) base = new_tree (base_model, TL_RANGE_ALL);
  g_autoptr (TlCallTree) tree = new_tree (model, TL_RANGE_ALL);
  g_autoptr (GArray) matches = tl_call_tree_match (tree, base);
  const TlCallNodeId expected[] = { 0, 1, 3, 0, 4 };

  g_assert_cmpmem (matches->data, matches->len * sizeof (TlCallNodeId), expected, sizeof expected);
}

/* The calls do not say whose they are, so the kernel trace must. */
static void
test_kernel_thread (void)
{
  g_autoptr (TlModel) model = load (
      tl_test_script_open ("5 cpu0 sched_switch prev_tid=0 prev_state=0 next_tid=7 next_comm=cat\n"
                           "6 cpu0 syscall_entry_read\n"
                           "7 cpu0 syscall_exit_read ret=0\n"
                           "14 cpu0 syscall_entry_read\n"
                           "15 cpu0 sched_switch prev_tid=7 prev_comm=cat prev_state=1 next_tid=0\n"
                           "25 cpu0 sched_switch prev_tid=0 prev_state=0 next_tid=7 next_comm=cat\n"
                           "26 cpu0 syscall_exit_read ret=0\n"
                           "40 cpu0 syscall_entry_read\n"
                           "trace ust\n"
                           "env domain=ust\n"
                           "10 cpu0 lttng_ust_cyg_profile_fast:func_entry addr=16\n"
                           "11 cpu0 lttng_ust_cyg_profile_fast:func_entry addr=32\n"
                           "27 cpu0 lttng_ust_cyg_profile_fast:func_exit\n"
                           "30 cpu0 lttng_ust_cyg_profile_fast:func_exit\n"));
  g_autoptr (TlCallTree) tree = new_tree (model, TL_RANGE_ALL);
  g_autoptr (TlCallTree) part = new_tree (model, (TlRange){ 20, 28 });
  TlTask task = tl_calls_get_task (model, 0), found;
  g_autoptr (GArray) stack = tl_calls_dup_stack (model, task.id, 20);

  g_assert_cmpint (task.tid, ==, 7);
  g_assert_true (tl_calls_find_thread (model, task.thread, &found));
  g_assert_cmpuint (found.id, ==, task.id);
  g_assert_cmpuint (stack->len, ==, 2);
  g_assert_cmpint (g_array_index (stack, TlInterval, 1).range.end, ==, 27);
  g_assert_cmpint (tl_call_tree_get_node (tree, TL_CALL_ROOT)->stats.cpu.sum, ==, 10);
  assert_flame (tree, "0x10:20 | 0x20:16 _:4 | S:2 R:8 W:10 |");
  assert_flame (part, "0x10:8 | 0x20:7 _:1 | S:1 R:2 W:5 |");
}

static void
test_deep (void)
{
  g_autoptr (GString) json = g_string_new ("[");
  g_autofree char *path = tl_test_scratch_path ("deep.json");

  for (guint i = 0; i <= DEEP; i++)
    g_string_append_printf (json, "{\"ph\":\"%c\",\"ts\":%u,\"pid\":1,\"name\":\"f\"}%c",
                            i < DEEP ? 'B' : 'E', i, i < DEEP ? ',' : ']');
  g_assert_true (g_file_set_contents (path, json->str, json->len, NULL));

  g_autoptr (TlModel) model =
      load (tl_open_traceset ((const char *[]){ path, NULL }, NULL, NULL, NULL));
  g_autoptr (TlCallTree) tree = new_tree (model, TL_RANGE_ALL);
  g_autoptr (GArray) report = tl_call_report_new (tree, TL_CALL_ROOT);
  g_autoptr (TlFlame) flame = tl_flame_new (tree);

  g_assert_cmpuint (tl_flame_get_group (flame, 0)->n_rows, ==, DEEP);
  g_assert_cmpint (g_array_index (report, TlReportRow, 0).stats.total_ns, ==,
                   DEEP * TL_MICROSECOND);
}

static void
test_values (void)
{
  const TlTime in_add = G_GINT64_CONSTANT (1458810107000);
  g_autofree char *path = tl_test_fixture_path ("uftrace/args-explicit/data");
  g_autoptr (TlModel) model =
      load (tl_open_traceset ((const char *[]){ path, NULL }, NULL, NULL, NULL));
  g_autoptr (TlCallCatalog) catalog = tl_calls_dup_catalog (model);
  g_autoptr (GArray) stack = tl_calls_dup_stack (model, 0, in_add);
  const TlInterval *call = &g_array_index (stack, TlInterval, 1);
  g_autofree char *arguments = NULL;
  g_autofree char *result = NULL;

  tl_call_read_values (model, tl_call_catalog_get_task (catalog, 0),
                       tl_call_catalog_get_function (catalog, call->payload.detail), call->range,
                       &arguments, &result);
  g_assert_cmpstr (arguments, ==, "0xfa0, -7");
  g_assert_cmpstr (result, ==, "3993");
}

int
main (int argc, char **argv)
{
  tl_test_init (&argc, &argv);
  g_test_add_func ("/calls/layout", test_layout);
  g_test_add_func ("/calls/selection", test_selection);
  g_test_add_func ("/calls/inverted-and-share", test_inverted_and_share);
  g_test_add_func ("/calls/figures", test_figures);
  g_test_add_func ("/calls/unbalanced", test_unbalanced);
  g_test_add_func ("/calls/match", test_match);
  g_test_add_func ("/calls/kernel-thread", test_kernel_thread);
  g_test_add_func ("/calls/deep", test_deep);
  g_test_add_func ("/calls/values", test_values);
  g_test_add_func ("/calls/more-callers", test_more_callers);
  g_test_add_func ("/calls/listing", test_listing);
  g_test_add_func ("/calls/quoted-names", test_quoted_names);
  return g_test_run ();
}
