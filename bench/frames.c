/* Times 1920×1080 frames of the timelines that a trace has, at many zooms and places, with and
 * without a filter. Times are the drawing thread's CPU time, so that other work does not show in
 * them. */
#include "core/filter/event-match.h"
#include "model.h"
#include "views/control-flow/cpu-strip.h"
#include "views/control-flow/switches.h"
#include "views/flame-chart/stack-rows.h"
#include "views/flame-graph/graph-rows.h"
#include "views/kernel/dimming.h"
#include "views/resources/resource-rows.h"
#include "views/timeline/painting/render.h"

#include <time.h>

#define WIDTH 1920
#define HEIGHT 1080
#define ZOOM_STEP 2
#define N_PLACES 6
#define N_SCROLLS 3

static const char *const filters[] = { "", "duration > 10ms", "submode == \"read\"" };

static double
get_cpu_ms (void)
{
  struct timespec now;

  clock_gettime (CLOCK_THREAD_CPUTIME_ID, &now);
  return now.tv_sec * 1e3 + now.tv_nsec / 1e6;
}

static int
compare_times (gconstpointer a, gconstpointer b)
{
  return (*(const double *) a > *(const double *) b) - (*(const double *) a < *(const double *) b);
}

static void
time_frame (TlScene *scene, cairo_surface_t *image, GArray *times)
{
  double start = get_cpu_ms ();

  tl_render_to_image (scene, image);

  double taken = get_cpu_ms () - start;

  g_array_append_val (times, taken);
  g_main_context_iteration (NULL, FALSE);
}

/* Zooms in from the whole trace to a nanosecond, at each place and each scroll position. */
static void
time_frames (TlScene *scene, const char *view, const char *filter)
{
  cairo_surface_t *image = cairo_image_surface_create (CAIRO_FORMAT_RGB24, WIDTH, HEIGHT);
  g_autoptr (GArray) times = g_array_new (FALSE, FALSE, sizeof (double));
  TlRange bounds = tl_axis_get_bounds (scene->axis);
  int n_rows = tl_row_tree_get_count (scene->rows);

  scene->width = WIDTH;
  scene->height = HEIGHT;

  /* The first frame also loads the font. */
  tl_render_to_image (scene, image);
  for (int place = 0; place < N_PLACES; place++)
    for (TlTime length = tl_range_length (bounds); length > 0; length /= ZOOM_STEP)
      {
        TlTime begin = bounds.begin + (tl_range_length (bounds) - length) / N_PLACES * place;

        tl_axis_set_visible (scene->axis, (TlRange){ begin, begin + length });
        for (int scroll = 0; scroll < N_SCROLLS; scroll++)
          {
            scene->scroll = n_rows * scroll / N_SCROLLS * tl_scene_get_row_height (scene);
            time_frame (scene, image, times);
          }
      }

  const char *with = *filter ? " with " : "";

  g_array_sort (times, compare_times);
  printf ("%s frame%s%s, median\t%.1f\tms\n", view, with, filter,
          g_array_index (times, double, times->len / 2));
  printf ("%s frame%s%s, worst\t%.1f\tms\n", view, with, filter,
          g_array_index (times, double, times->len - 1));
  cairo_surface_destroy (image);
}

static void
search (TlScene *scene, TlModel *model, TlFilter *filter)
{
  g_clear_pointer (&scene->matches, tl_event_list_unref);
  if (!tl_filter_concerns_events (filter))
    return;

  scene->matches = tl_event_list_new (model, filter);
  while (!tl_event_list_is_complete (scene->matches))
    tl_event_list_extend (scene->matches, NULL);
}

static void
time_view (TlScene *scene, TlCatalog *catalog, const char *view)
{
  g_array_unref (scene->gaps);
  scene->gaps = tl_coverage_list_gaps (catalog->model, TL_RANGE_ALL);
  for (gsize i = 0; i < G_N_ELEMENTS (filters); i++)
    {
      g_autoptr (TlFilter) filter = tl_filter_parse (filters[i], TL_TIME_STYLE_UTC, 0, NULL, NULL);

      search (scene, catalog->model, filter);
      tl_dim_kernel_rows (scene->highlight, catalog, filter, TL_THREAD_NONE);
      time_frames (scene, view, filters[i]);
    }

  tl_highlight_clear (scene->highlight);
  while (tl_highlight_is_busy (scene->highlight))
    g_main_context_iteration (NULL, TRUE);
}

static void
draw_overlay (TlScene *scene, TlCanvas *canvas, gpointer rows)
{
  tl_draw_migrations (scene, canvas, tl_thread_rows_get_catalog (rows));
  tl_draw_switches (scene, canvas, rows);
}

static void
time_control_flow (TlCatalog *catalog, TlAxis *axis)
{
  double start = get_cpu_ms ();
  g_autoptr (TlRowTree) tree = tl_row_tree_new ();
  g_autoptr (TlThreadRows) rows = tl_thread_rows_new (catalog);

  tl_cpu_strip_fill (catalog, tree);
  tl_thread_rows_fill (rows, tree, &(TlThreadLayout){ TL_THREAD_COLUMN_BUSIEST });
  tl_row_tree_commit (tree);
  printf ("Arrange %u threads\t%.1f\tms\n", catalog->n_threads, get_cpu_ms () - start);

  start = get_cpu_ms ();
  tl_row_tree_search (tree, "work");
  printf ("Filter their rows by name\t%.1f\tms\n", get_cpu_ms () - start);
  tl_row_tree_search (tree, "");
  tl_row_tree_fold_all (tree, FALSE);

  g_autoptr (TlScene) scene = tl_scene_new (axis, tree, tl_thread_columns);

  scene->overlay = draw_overlay;
  scene->overlay_data = rows;
  time_view (scene, catalog, "Control Flow");
}

static void
time_resources (TlCatalog *catalog, TlAxis *axis)
{
  g_autoptr (TlRowTree) tree = tl_row_tree_new ();
  g_autoptr (TlScene) scene = tl_scene_new (axis, tree, NULL);

  tl_resource_rows_fill (catalog, tree);
  tl_row_tree_commit (tree);
  tl_row_tree_fold_all (tree, FALSE);
  time_view (scene, catalog, "Resources");
}

static void
time_flame_chart (TlStacks *stacks, TlAxis *axis)
{
  g_autoptr (TlRowTree) tree = tl_row_tree_new ();
  g_autoptr (TlScene) scene = tl_scene_new (axis, tree, tl_stack_columns);

  tl_stack_rows_fill (stacks, tree);
  tl_row_tree_commit (tree);
  time_frames (scene, "Flame Chart", "");
}

static void
time_flame_graph (TlModel *model)
{
  g_autoptr (TlCallScope) scope = tl_call_scope_new (model, TL_RANGE_ALL, tl_call_filter_new ());
  TlGraphRequest request = { tl_flame_sources, scope, TL_GROUP_ALL };
  g_autoptr (TlGraph) graph = tl_graph_new (&request, NULL, NULL);
  g_autoptr (TlAxis) axis = tl_axis_new_for_durations ();
  g_autoptr (TlRowTree) tree = tl_row_tree_new ();
  g_autoptr (TlScene) scene = tl_scene_new (axis, tree, tl_graph_columns);

  tl_axis_set_bounds (axis, (TlRange){ 0, graph->total_ns });
  tl_graph_rows_fill (graph, tree);
  tl_row_tree_commit (tree);
  time_frames (scene, "Flame Graph", "");
}

int
main (int argc, char **argv)
{
  g_autoptr (TlModel) model = tl_bench_load (argv);
  g_autoptr (TlStacks) stacks = tl_stacks_new (model);
  g_autoptr (TlAxis) axis = tl_axis_new ();

  tl_axis_set_bounds (axis, tl_model_get_range (model));
  if (stacks->kernel->n_cpus > 0)
    {
      time_control_flow (stacks->kernel, axis);
      time_resources (stacks->kernel, axis);
    }
  if (!tl_range_is_empty (tl_stacks_get_extent (stacks)))
    {
      time_flame_chart (stacks, axis);
      time_flame_graph (model);
    }

  return EXIT_SUCCESS;
}
