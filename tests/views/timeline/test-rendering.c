/* The pixels of a timeline, without a display. A column is a millisecond. */
#include "state/analyses/analyses.h"
#include "state/analyses/events/counters.h"
#include "support/paths.h"
#include "support/script.h"
#include "views/charts/area-chart.h"
#include "views/control-flow/cpu-strip.h"
#include "views/control-flow/thread-rows.h"
#include "views/resources/resource-rows.h"
#include "views/timeline/painting/render.h"
#include "views/timeline/rows/row-tree.h"

#define N_COLUMNS 1000
#define MS TL_MILLISECOND

typedef struct
{
  TlHistory *history;
  TlRowStyle style;
  TlRowId row;
  TlScene *scene;
  cairo_surface_t *image;
} Picture;

static void
set_up (Picture *self, gconstpointer data)
{
  g_autoptr (TlAxis) axis = tl_axis_new ();
  g_autoptr (TlRowTree) tree = tl_row_tree_new ();

  self->history = tl_history_new (NULL);
  self->row = tl_history_add_row (self->history, TL_ROW_STATES);
  self->style.losses = TL_LOSSES_WHERE_UNKNOWN;
  memcpy (self->style.states, tl_thread_style.states, sizeof self->style.states);
  tl_row_tree_add (tree, TL_ROW_ROOT, &(TlRow){ 1, "row", &self->style, self->history, self->row });
  tl_row_tree_commit (tree);
  tl_axis_set_bounds (axis, (TlRange){ 0, N_COLUMNS * MS });

  self->scene = tl_scene_new (axis, tree, NULL);
  self->scene->width = tl_axis_get_gutter (axis) + N_COLUMNS + TL_AXIS_END_MARGIN;
  self->scene->height = 100;
  self->image =
      cairo_image_surface_create (CAIRO_FORMAT_RGB24, self->scene->width, self->scene->height);
}

static void
tear_down (Picture *self, gconstpointer data)
{
  cairo_surface_destroy (self->image);
  tl_scene_free (self->scene);
  tl_history_free (self->history);
}

static void
set (Picture *self, TlTime time, TlThreadStatus state, TlCpuId cpu)
{
  tl_history_set (self->history, self->row, time, (TlPayload){ .state = state, .cpu = cpu });
}

static void
render (Picture *self)
{
  tl_history_publish (self->history, N_COLUMNS * MS);
  tl_history_sync (self->history);
  tl_render_to_image (self->scene, self->image);
  while (tl_highlight_is_busy (self->scene->highlight))
    g_main_context_iteration (NULL, TRUE);
  tl_render_to_image (self->scene, self->image);
}

/* The part of the row's height that has @colour in a column. */
static double
measure (const Picture *self, int column, TlColour colour)
{
  const guint32 *pixels = (const guint32 *) cairo_image_surface_get_data (self->image);
  TlBox box = tl_scene_get_row_box (self->scene, 0);
  int count = 0;

  for (int y = box.y; y < box.y + box.height; y++)
    count += pixels[y * self->scene->width + (int) box.x + column] == colour;
  return count / box.height;
}

#define GREEN (tl_thread_style.states[TL_THREAD_USER].light)
#define BLUE (tl_thread_style.states[TL_THREAD_SYSCALL].light)
#define WHITE 0xffffff

static void
test_brief_and_crowded (Picture *self, gconstpointer data)
{
  set (self, 0, TL_THREAD_BLOCKED, 0);
  set (self, 55 * MS + 10, TL_THREAD_USER, 0);
  set (self, 55 * MS + 11, TL_THREAD_BLOCKED, 0);
  for (TlTime time = 510 * MS; time < 590 * MS; time += MS / 10)
    {
      set (self, time, TL_THREAD_USER, 0);
      set (self, time + MS / 40, TL_THREAD_SYSCALL, 0);
    }
  render (self);

  g_assert_cmpfloat (measure (self, 50, WHITE), >, 0.5);
  g_assert_cmpfloat (measure (self, 55, WHITE), >, 0.8);
  g_assert_cmpfloat_with_epsilon (
      measure (self, 55, GREEN) * tl_scene_get_row_box (self->scene, 0).height, 2, 0.01);
  g_assert_cmpfloat_with_epsilon (measure (self, 550, GREEN), 0.25, 0.07);
  g_assert_cmpfloat_with_epsilon (measure (self, 550, BLUE), 0.75, 0.07);
}

static int
count_on_ruler (const Picture *self, TlColour colour)
{
  const guint32 *pixels = (const guint32 *) cairo_image_surface_get_data (self->image);
  const int above_text = 2;
  int count = 0;

  for (int x = 0; x < self->scene->width; x++)
    count += (pixels[above_text * self->scene->width + x] & WHITE) == colour;
  return count;
}

static void
test_note_beside_selection (Picture *self, gconstpointer data)
{
  static const TlRange ranges[] = { { 500 * MS, 500 * MS },
                                    { 500 * MS, 540 * MS },
                                    { 930 * MS, 990 * MS } };

  for (guint i = 0; i < G_N_ELEMENTS (ranges); i++)
    {
      TlBookmark bookmark = { .range = ranges[i], .note = (char *) "The worst wait" };

      g_array_set_size (self->scene->bookmarks, 0);
      g_array_append_val (self->scene->bookmarks, bookmark);
      tl_axis_select (self->scene->axis, ranges[i].begin, ranges[i].end);
      render (self);
      g_assert_cmpint (count_on_ruler (self, self->scene->palette.bookmark), >,
                       tl_font_measure (self->scene->font, bookmark.note));
    }
}

static void
test_scale_keeps_its_room (Picture *self, gconstpointer data)
{
  static const TlGutterColumn columns[] =
      TL_CHART_COLUMNS ("Name", "Cases", "00,000,000", "000 ms");

  self->scene->columns = columns;
  for (self->scene->width = 300; self->scene->width < 1000; self->scene->width += 20)
    {
      TlBox summary = tl_scene_get_column_box (self->scene, 1);
      TlBox scale = tl_scene_get_column_box (self->scene, 2);

      g_assert_cmpfloat (scale.width, >, 0);
      g_assert_cmpfloat (summary.x + summary.width, <=, scale.x);
    }
}

static void
test_stacked_areas (Picture *self, gconstpointer data)
{
  const TlStateLook layers[] = { tl_thread_style.states[TL_THREAD_USER],
                                 tl_thread_style.states[TL_THREAD_SYSCALL] };
  const TlAreaStyle style = { layers, G_N_ELEMENTS (layers) };
  TlAreaChart *area =
      tl_area_chart_new (1, "load", &style, tl_bins_new ((TlRange){ 0, N_COLUMNS * MS }, 1));
  TlCanvas *canvas = tl_canvas_new_for_image (self->image, self->scene->font);

  area->values[0] = 0.25;
  area->values[1] = 0.5;
  area->chart.style->decorate (&(TlRow){ .data = area }, self->scene, canvas,
                               tl_scene_get_row_box (self->scene, 0));
  tl_canvas_free (canvas);
  tl_chart_free (&area->chart);

  g_assert_cmpfloat_with_epsilon (measure (self, 500, GREEN), 0.25, 0.07);
  g_assert_cmpfloat_with_epsilon (measure (self, 500, BLUE), 0.5, 0.07);
}

static void
test_losses_and_loading (Picture *self, gconstpointer data)
{
  TlGap loss = { { { 0, 500 * MS } }, .cpu = 1, .hides_kernel_state = TRUE };

  set (self, 0, TL_THREAD_USER, 0);
  set (self, 250 * MS, TL_THREAD_UNKNOWN, 1);
  set (self, 500 * MS, TL_THREAD_USER, 1);
  g_array_append_val (self->scene->gaps, loss);
  self->scene->loaded_until = 800 * MS;
  self->scene->unloaded_note = "Loading";
  render (self);

  g_assert_cmpfloat (measure (self, 150, GREEN), ==, 1);
  g_assert_cmpfloat (measure (self, 350, GREEN), ==, 0);
  g_assert_cmpfloat (measure (self, 650, GREEN), ==, 1);
  g_assert_cmpfloat (measure (self, 850, GREEN), ==, 0);
}

static gboolean
always_applies (const TlRow *row, gpointer data)
{
  return TRUE;
}

static gboolean
describe_cpu (const TlRow *row, const TlInterval *interval, TlFilterInterval *subject,
              gpointer data)
{
  subject->cpu = interval->payload.cpu;
  return TRUE;
}

static void
test_one_match_in_a_crowd (Picture *self, gconstpointer data)
{
  static const TlMatcher matcher = { always_applies, describe_cpu, g_free };
  g_autoptr (TlFilter) filter = tl_filter_parse ("cpu == 7", TL_TIME_STYLE_UTC, 0, NULL, NULL);

  for (TlTime time = 0; time < N_COLUMNS * MS; time += MS / 50)
    set (self, time, TL_THREAD_USER, time == 333 * MS + MS / 2 ? 7 : 0);
  tl_highlight_set (self->scene->highlight, filter, &matcher, NULL);
  render (self);

  g_assert_cmpfloat (measure (self, 333, GREEN), >, 0.8);
  g_assert_cmpfloat (measure (self, 333, self->scene->palette.match), >, 0);
  g_assert_cmpfloat (measure (self, 336, self->scene->palette.match), ==, 0);
  g_assert_cmpfloat (measure (self, 330, GREEN), ==, 0);
  g_assert_cmpfloat (measure (self, 336, GREEN), ==, 0);
}

/* As a chain of forks and a damaged trace can make them. */
static void
test_deep_and_circular_trees (void)
{
  const int depth = 100000;
  g_autoptr (TlRowTree) tree = tl_row_tree_new ();
  TlRowTree *rows = tree;
  TlRowNode last = TL_ROW_ROOT;

  for (int i = 1; i <= depth; i++)
    last = tl_row_tree_add (tree, last, &(TlRow){ i, "link" });
  tl_row_tree_set_parent (tree, 1, last);
  tl_row_tree_commit (tree);
  g_assert_cmpint (tl_row_tree_get_count (rows), ==, depth);

  tl_row_tree_set_folded (rows, 10, TRUE);
  g_assert_cmpint (tl_row_tree_get_count (rows), ==, 10);
  tl_row_tree_expose (tree, depth);
  g_assert_cmpuint (tl_row_tree_get (rows, tl_row_tree_find (rows, depth)).depth, ==, depth - 1);
}

static void
test_counter_series (void)
{
  g_autoptr (TlTraceset) traceset = tl_test_script_open ("env domain=ust\n"
                                                         "10 cpu0 sensor id=10 celsius=-4\n"
                                                         "20 cpu0 sensor id=2 celsius=21\n"
                                                         "30 cpu0 sensor id=10 celsius=3\n");
  g_autoptr (TlModel) model = tl_model_new (traceset, TL_MODEL_NO_CACHE);
  g_autoptr (GPtrArray) plots = g_ptr_array_new_with_free_func ((GDestroyNotify) tl_plot_free);

  g_ptr_array_add (plots, tl_plot_parse ("sensor\tfields.celsius\tfields.id"));

  g_autoptr (TlCounters) counters = tl_counters_new (model, plots, NULL, NULL);
  const TlSeries *series = (const TlSeries *) counters->series->data;
  TlInterval value;

  g_assert_cmpuint (counters->series->len, ==, 2);
  g_assert_cmpstr (series[0].label, ==, "2");
  g_assert_true (tl_history_find (counters->history, series[1].row, 29, &value));
  g_assert_cmpfloat (value.payload.number, ==, -4);
  g_assert_true (tl_history_find (counters->history, series[1].row, 30, &value));
  g_assert_cmpfloat (value.payload.number, ==, 3);
}

static TlCatalog *
load_catalog (const char *script)
{
  g_autoptr (TlTraceset) traceset = tl_test_script_open (script);
  g_autoptr (TlModel) model = tl_model_new (traceset, TL_MODEL_NO_CACHE);

  g_assert_true (tl_model_load (model, NULL, NULL));
  return tl_model_ref_catalog (model);
}

/* A busy thread forks helpers that never run. Returns: how many rows are in sight, with the
 * process's heading. */
static int
count_rows_with_helpers (int n_helpers)
{
  g_autoptr (GString) script =
      g_string_new ("10 cpu0 sched_switch prev_tid=0 prev_state=0 next_tid=7 next_comm=make\n");

  for (int i = 100; i < 100 + n_helpers; i++)
    g_string_append_printf (
        script, "%d cpu0 sched_process_fork parent_tid=7 parent_pid=7 child_tid=%d child_pid=%d\n",
        i, i, i);
  g_string_append (script, "900 cpu0 sched_switch prev_tid=7 prev_state=1 next_tid=0\n");

  g_autoptr (TlCatalog) catalog = load_catalog (script->str);
  g_autoptr (TlThreadRows) rows = tl_thread_rows_new (catalog);
  g_autoptr (TlRowTree) tree = tl_row_tree_new ();

  tl_thread_rows_fill (rows, tree, &(TlThreadLayout){ TL_THREAD_COLUMN_BUSIEST });
  tl_row_tree_commit (tree);
  return tl_row_tree_get_count (tree);
}

static void
test_idle_crowd_is_folded (void)
{
  g_assert_cmpint (count_rows_with_helpers (19), ==, 21);
  g_assert_cmpint (count_rows_with_helpers (20), ==, 3);
}

/* Returns: the height of the rows that @fill adds for the CPUs. */
static int
measure_cpus (void (*fill) (TlCatalog *, TlRowTree *), int n_cpus)
{
  g_autoptr (GString) script = g_string_new (NULL);

  for (int cpu = 0; cpu < n_cpus; cpu++)
    g_string_append_printf (script, "%d cpu%d sched_switch prev_tid=0 prev_state=0 next_tid=%d\n",
                            10 + cpu, cpu, 100 + cpu);

  g_autoptr (TlCatalog) catalog = load_catalog (script->str);
  g_autoptr (TlAxis) axis = tl_axis_new ();
  g_autoptr (TlRowTree) tree = tl_row_tree_new ();
  g_autoptr (TlScene) scene = tl_scene_new (axis, tree, NULL);

  g_assert_cmpuint (catalog->n_cpus, ==, n_cpus);
  fill (catalog, tree);
  tl_row_tree_commit (tree);
  return tl_scene_measure_rows (scene, tl_row_tree_get_count (tree));
}

static void
test_many_cpus_fit (void)
{
  g_assert_cmpint (measure_cpus (tl_cpu_strip_fill, 16), <, 60);
  g_assert_cmpint (measure_cpus (tl_cpu_strip_fill, 256), <, 60);
  g_assert_cmpint (measure_cpus (tl_resource_rows_fill, 16), <, 1080 / 2);
}

/* init forks sshd and cron, sshd forks bash, and bash forks make, which runs the longest. Only the
 * threads with the 0-terminated TIDs @awake are so. Returns: a line for each row in sight. */
static char *
list_family (const int *awake)
{
  g_autoptr (TlCatalog) catalog =
      load_catalog ("1 cpu0 sched_process_fork parent_tid=1 parent_pid=1 parent_comm=init "
                    "child_tid=5 child_pid=5 child_comm=sshd\n"
                    "2 cpu0 sched_process_fork parent_tid=5 parent_pid=5 parent_comm=sshd "
                    "child_tid=6 child_pid=6 child_comm=bash\n"
                    "3 cpu0 sched_process_fork parent_tid=6 parent_pid=6 parent_comm=bash "
                    "child_tid=7 child_pid=7 child_comm=make\n"
                    "4 cpu0 sched_process_fork parent_tid=1 parent_pid=1 parent_comm=init "
                    "child_tid=8 child_pid=8 child_comm=cron\n"
                    "10 cpu0 sched_switch prev_tid=0 prev_state=0 next_tid=7 next_comm=make\n"
                    "900 cpu0 sched_switch prev_tid=7 prev_comm=make prev_state=1 next_tid=6 "
                    "next_comm=bash\n"
                    "950 cpu0 sched_switch prev_tid=6 prev_comm=bash prev_state=1 next_tid=8 "
                    "next_comm=cron\n"
                    "970 cpu0 sched_switch prev_tid=8 prev_comm=cron prev_state=1 next_tid=0\n");
  g_autoptr (TlThreadRows) rows = tl_thread_rows_new (catalog);
  g_autoptr (TlRowTree) tree = tl_row_tree_new ();
  guint8 *sleeps = memset (g_malloc (catalog->n_threads + 1), TRUE, catalog->n_threads + 1);
  g_autoptr (GBytes) asleep = g_bytes_new_take (sleeps, catalog->n_threads + 1);
  GString *text = g_string_new (NULL);

  for (TlThreadId id = 1; id <= catalog->n_threads; id++)
    for (const int *tid = awake; *tid != 0; tid++)
      sleeps[id] &= catalog->threads[id].identity.tid != *tid;
  tl_thread_rows_fill (rows, tree, &(TlThreadLayout){ TL_THREAD_COLUMN_BUSIEST, .asleep = asleep });
  tl_row_tree_commit (tree);
  for (int i = 0; i < tl_row_tree_get_count (tree); i++)
    {
      TlRow row = tl_row_tree_get (tree, i);

      g_string_append_printf (text, "%*s%s\n", (int) row.depth, "", row.name);
    }
  return g_string_free (text, FALSE);
}

static void
test_ancestors_share_a_row (void)
{
  g_autofree char *straight = list_family ((const int[]){ 7, 0 });
  g_autofree char *branched = list_family ((const int[]){ 6, 7, 8, 0 });

  g_assert_cmpstr (straight, ==, "Under init › sshd › bash\n make\n4 more processes\n");
  g_assert_cmpstr (branched, ==,
                   "Under init › sshd › bash\n make\nUnder init › sshd\n bash\n"
                   "Under init\n cron\n2 more processes\n");
}

int
main (int argc, char **argv)
{
  tl_test_init (&argc, &argv);
  g_test_add ("/rendering/brief-and-crowded", Picture, NULL, set_up, test_brief_and_crowded,
              tear_down);
  g_test_add ("/rendering/note-beside-selection", Picture, NULL, set_up, test_note_beside_selection,
              tear_down);
  g_test_add ("/rendering/scale-keeps-its-room", Picture, NULL, set_up, test_scale_keeps_its_room,
              tear_down);
  g_test_add ("/rendering/stacked-areas", Picture, NULL, set_up, test_stacked_areas, tear_down);
  g_test_add ("/rendering/losses-and-loading", Picture, NULL, set_up, test_losses_and_loading,
              tear_down);
  g_test_add ("/rendering/one-match-in-a-crowd", Picture, NULL, set_up, test_one_match_in_a_crowd,
              tear_down);
  g_test_add_func ("/rendering/deep-and-circular-trees", test_deep_and_circular_trees);
  g_test_add_func ("/rendering/counter-series", test_counter_series);
  g_test_add_func ("/rendering/idle-crowd-is-folded", test_idle_crowd_is_folded);
  g_test_add_func ("/rows/many-cpus-fit", test_many_cpus_fit);
  g_test_add_func ("/rows/ancestors-share-a-row", test_ancestors_share_a_row);
  return g_test_run ();
}
