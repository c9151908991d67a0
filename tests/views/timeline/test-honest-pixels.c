/* What is painted against what the intervals and the events say, without a display. */
#include "state/analyses/analyses.h"
#include "support/paths.h"
#include "support/script.h"
#include "views/calls/looks.h"
#include "views/kernel/dimming.h"
#include "views/kernel/styles.h"
#include "views/timeline/painting/render.h"

#include <glib/gi18n.h>

/* Whole crowded columns, of three pixels each. A pixel is a millisecond. */
#define WIDTH 900
#define MS TL_MILLISECOND
#define END (WIDTH * MS)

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
  tl_axis_set_bounds (axis, (TlRange){ 0, END });
  self->scene = tl_scene_new (axis, tree, NULL);
  self->scene->width = tl_axis_get_gutter (axis) + WIDTH + TL_AXIS_END_MARGIN;
  self->scene->height = 300;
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
render (Picture *self)
{
  tl_highlight_set_patient (self->scene->highlight, TRUE);
  tl_render_to_image (self->scene, self->image);
}

static TlColour
pick (const TlRow *row, const TlPayload *payload, const TlPalette *palette)
{
  return tl_palette_pick (palette, payload->detail);
}

static void
render_row (Picture *self, const TlRowStyle *like)
{
  memcpy (self->style.states, like->states, sizeof like->states);
  self->style.pick_colour = pick;
  tl_history_publish (self->history, END);
  tl_history_sync (self->history);
  tl_row_tree_add (self->scene->rows, TL_ROW_ROOT,
                   &(TlRow){ 1, "row", &self->style, self->history, self->row });
  tl_row_tree_commit (self->scene->rows);
  render (self);
}

static void
set (Picture *self, TlTime time, guint state, guint32 detail)
{
  tl_history_set (self->history, self->row, time, tl_payload_of_state (state, detail, 0));
}

static TlColour
get_pixel (cairo_surface_t *image, int x, int y)
{
  const guint32 *pixels = (const guint32 *) cairo_image_surface_get_data (image);

  return pixels[y * cairo_image_surface_get_width (image) + x] & 0xffffff;
}

/* How many pixels of a column of the row at @index have @colour. */
static int
count (const Picture *self, int index, int column, TlColour colour)
{
  TlBox box = tl_scene_get_row_box (self->scene, index);
  int n = 0;

  for (int y = box.y; y < box.y + box.height; y++)
    n += get_pixel (self->image, box.x + column, y) == colour;
  return n;
}

/* The share rises from 1% to 100% along the row, with four intervals in each pixel. */
static void
set_ramp (Picture *self, guint busy, guint quiet)
{
  for (TlTime time = 0; time < END; time += MS / 2)
    {
      set (self, time, busy, 7);
      set (self, time + (time * 100 / END + 1) * MS / 200 - 1, quiet, 0);
    }
}

static void
assert_ramp (const Picture *self, TlColour colour)
{
  TlBox box = tl_scene_get_row_box (self->scene, 0);

  for (int column = 0; column < WIDTH; column++)
    {
      int percent = column * 100 / WIDTH + 1;
      int height = count (self, 0, column, colour);

      g_assert_cmpfloat_with_epsilon (height, MAX (2, percent * box.height / 100), 0.8);
      g_assert_cmphex (get_pixel (self->image, box.x + column, box.y + box.height - height), ==,
                       colour);
    }
}

static void
test_share_of_a_cpu (Picture *self, gconstpointer data)
{
  set_ramp (self, TL_CPU_USER, TL_CPU_IDLE);
  render_row (self, &tl_cpu_style);
  assert_ramp (self, tl_cpu_style.states[TL_CPU_USER].light);
}

static void
test_share_of_waiting (Picture *self, gconstpointer data)
{
  set_ramp (self, TL_THREAD_WAIT_CPU, TL_THREAD_BLOCKED);
  render_row (self, &tl_thread_style);
  assert_ramp (self, tl_thread_style.states[TL_THREAD_WAIT_CPU].light);
}

/* The thread gives the colour, even where idle is the longest interval. */
static void
test_share_by_thread (Picture *self, gconstpointer data)
{
  for (TlTime time = 0; time < END; time += 3 * MS)
    {
      set (self, time, TL_OCCUPANT_THREAD, time < END / 2 ? 7 : 8);
      set (self, time + MS, TL_OCCUPANT_IDLE, 0);
    }
  render_row (self, &tl_occupant_style);

  double third = tl_scene_get_row_box (self->scene, 0).height / 3;

  for (int column = 0; column < WIDTH; column++)
    g_assert_cmpfloat_with_epsilon (
        count (self, 0, column,
               tl_palette_pick (&self->scene->palette, column < WIDTH / 2 ? 7 : 8)),
        third, 0.8);
}

static void
test_share_of_calls (Picture *self, gconstpointer data)
{
  set_ramp (self, TL_FUNCTION_USER, TL_STATE_NONE);
  render_row (self, &(TlRowStyle){ .states = TL_CALL_LOOKS });
  assert_ramp (self, tl_palette_pick (&self->scene->palette, 7));
}

static void
test_sleep_and_bars (Picture *self, gconstpointer data)
{
  const TlStateLook *looks = tl_thread_style.states;

  set (self, 0, TL_THREAD_BLOCKED, 0);
  set (self, 50 * MS + 10, TL_THREAD_USER, 0);
  set (self, 50 * MS + 11, TL_THREAD_BLOCKED, 0);
  set (self, 100 * MS + MS / 4, TL_THREAD_WAIT_CPU, 0);
  set (self, 200 * MS, TL_THREAD_USER, 0);
  set (self, 300 * MS + MS / 4, TL_THREAD_BLOCKED, 0);
  render_row (self, &tl_thread_style);

  int height = tl_scene_get_row_box (self->scene, 0).height;

  g_assert_cmpint (count (self, 0, 20, looks[TL_THREAD_BLOCKED].light), ==, 2);
  g_assert_cmpint (count (self, 0, 50, looks[TL_THREAD_USER].light), ==, 2);
  g_assert_cmpint (count (self, 0, 51, looks[TL_THREAD_USER].light), ==, 2);
  g_assert_cmpint (count (self, 0, 52, looks[TL_THREAD_USER].light), ==, 0);
  g_assert_cmpint (count (self, 0, 100, looks[TL_THREAD_WAIT_CPU].light), ==, (height + 1) / 2);
  g_assert_cmpint (count (self, 0, 299, looks[TL_THREAD_USER].light), ==, height);
  g_assert_cmpint (count (self, 0, 300, looks[TL_THREAD_USER].light), ==, 0);
}

static void
test_unknown_is_not_idle (Picture *self, gconstpointer data)
{
  for (TlTime time = 0; time < END; time += MS)
    {
      set (self, time, TL_CPU_IDLE, 0);
      set (self, time + MS * 4 / 5, TL_CPU_UNKNOWN, 0);
    }
  render_row (self, &tl_cpu_style);

  int n_dots = 0;

  for (int column = 0; column < TL_DOT_SPACING; column++)
    n_dots += count (self, 0, 30 + column, tl_cpu_style.states[TL_CPU_UNKNOWN].light);
  g_assert_cmpint (n_dots, >, 0);
}

/* An SVG is drawn through cairo, and a PNG straight into pixels. */
static void
test_vectors_match_pixels (Picture *self, gconstpointer data)
{
  set_ramp (self, TL_THREAD_SYSCALL, TL_THREAD_BLOCKED);
  render_row (self, &tl_thread_style);

  TlBox box = tl_scene_get_row_box (self->scene, 0);
  cairo_surface_t *other =
      cairo_image_surface_create (CAIRO_FORMAT_RGB24, self->scene->width, self->scene->height);
  cairo_t *cr = cairo_create (other);
  TlCanvas *canvas = tl_canvas_new_for_cairo (cr, self->scene->font, NULL);

  tl_render (self->scene, canvas);
  tl_canvas_free (canvas);
  cairo_destroy (cr);
  cairo_surface_flush (other);
  for (int y = box.y; y < box.y + box.height; y++)
    for (int x = box.x; x < box.x + box.width; x++)
      g_assert_cmphex (get_pixel (other, x, y), ==, get_pixel (self->image, x, y));
  cairo_surface_destroy (other);
}

/* Searching */

/* Thread 7 runs for the first third and thread 8 for the second. */
static const char two_threads[] =
    "0 cpu0 sched_switch prev_tid=0 prev_state=0 next_tid=7 next_comm=first\n"
    "100500000 cpu0 knock loudness=1\n"
    "300000000 cpu0 sched_switch prev_tid=7 prev_state=1 next_tid=8 next_comm=second\n"
    "400500000 cpu0 knock loudness=2\n"
    "600000000 cpu0 sched_switch prev_tid=8 prev_state=1 next_tid=0\n"
    "899999999 cpu0 end\n";

enum
{
  FIRST,
  SECOND,
  CPU,
};

static TlCatalog *
show_two_threads (Picture *self)
{
  g_autoptr (TlTraceset) traceset = tl_test_script_open (two_threads);
  g_autoptr (TlModel) model = tl_model_new (traceset, TL_MODEL_NO_CACHE);

  g_assert_true (tl_model_load (model, NULL, NULL));

  TlCatalog *catalog = tl_model_ref_catalog (model);

  for (TlTime time = 100 * MS; time < 600 * MS; time += 300 * MS)
    {
      const TlThreadInfo *thread = tl_catalog_find_occupant (catalog, 0, time);

      tl_row_tree_add (self->scene->rows, TL_ROW_ROOT,
                       &(TlRow){ time, "thread", &tl_thread_style, catalog->history, thread->row,
                                 .thread = thread->identity.id, .data = catalog });
    }
  tl_row_tree_add (self->scene->rows, TL_ROW_ROOT,
                   &(TlRow){ 1, "CPU", &tl_occupant_style, catalog->history,
                             catalog->cpus[0].thread_row, .data = catalog });
  tl_row_tree_commit (self->scene->rows);
  return catalog;
}

static void
search (Picture *self, TlCatalog *catalog, const char *text)
{
  g_autoptr (TlFilter) filter = tl_filter_parse (text, TL_TIME_STYLE_UTC, 0, NULL, NULL);

  g_clear_pointer (&self->scene->matches, tl_event_list_unref);
  self->scene->matches = tl_event_list_new (catalog->model, filter);
  while (!tl_event_list_is_complete (self->scene->matches))
    tl_event_list_extend (self->scene->matches, NULL);
  tl_dim_kernel_rows (self->scene->highlight, catalog, filter, TL_THREAD_NONE);
  render (self);
}

static gboolean
is_marked (const Picture *self, int index, int column)
{
  return count (self, index, column, self->scene->palette.match) > 0;
}

static gboolean
is_dimmed (const Picture *self, int index, int column)
{
  return count (self, index, column, tl_thread_style.states[TL_THREAD_RUNNING].light) == 0;
}

static void
test_matching_events (Picture *self, gconstpointer data)
{
  static const char *const searches[] = { "knock", "name == \"knock\"", "fields.loudness > 0" };
  g_autoptr (TlCatalog) catalog = show_two_threads (self);

  for (guint i = 0; i < G_N_ELEMENTS (searches); i++)
    {
      search (self, catalog, searches[i]);
      g_assert_true (is_marked (self, FIRST, 100) && !is_marked (self, FIRST, 400));
      g_assert_true (is_marked (self, SECOND, 400) && !is_marked (self, SECOND, 100));
      g_assert_true (is_marked (self, CPU, 100) && is_marked (self, CPU, 400));
      g_assert_false (is_marked (self, FIRST, 200) || is_marked (self, CPU, 200));
      g_assert_false (is_dimmed (self, FIRST, 200) || is_dimmed (self, SECOND, 500));
    }
}

static void
test_matching_intervals (Picture *self, gconstpointer data)
{
  g_autoptr (TlCatalog) catalog = show_two_threads (self);

  search (self, catalog, "second");
  g_assert_true (is_marked (self, SECOND, 500) && is_marked (self, CPU, 500));
  g_assert_false (is_marked (self, FIRST, 200) || is_dimmed (self, FIRST, 200));

  search (self, catalog, "tid == 8");
  g_assert_true (is_marked (self, SECOND, 500) && is_dimmed (self, FIRST, 200));

  /* The thread's intervals pass, but only one of its events matches. */
  search (self, catalog, "tid == 8 && name == \"knock\"");
  g_assert_true (is_marked (self, SECOND, 400));
  g_assert_false (is_marked (self, SECOND, 500) || is_marked (self, FIRST, 100));
}

static void
test_matches_in_a_fold (Picture *self, gconstpointer data)
{
  g_autoptr (TlCatalog) catalog = show_two_threads (self);
  TlRowTree *tree = self->scene->rows;
  TlRow second = tl_row_tree_get (tree, SECOND);
  TlRow heading = { 1, "process", &self->style, .flags = TL_ROW_STARTS_FOLDED };

  second.name = "second";
  tl_row_tree_clear (tree);
  tl_row_tree_add (tree, tl_row_tree_add (tree, TL_ROW_ROOT, &heading), &second);
  tl_row_tree_commit (tree);
  search (self, catalog, "knock");
  g_assert_cmpint (tl_row_tree_get_count (tree), ==, 1);
  g_assert_true (is_marked (self, 0, 400) && !is_marked (self, 0, 100));
}

/* It keeps few stretches, but never claims a match where there is none, nor hides one. */
static void
test_full_match_map (void)
{
  const TlPlace place = tl_place (TL_PLACE_CPU, 3);
  g_autoptr (TlMatchMap) map = tl_match_map_new (8);
  guint8 near[200] = { 0 }, far[4] = { 0 };

  for (TlTime time = 100; time < 2000; time += 10)
    tl_match_map_add (map, time, &place, 1);
  tl_match_map_add (map, 3500, &place, 1);

  g_assert_true (tl_match_map_mark (map, place, (TlRange){ 0, 200 }, near, sizeof near));
  for (guint time = 0; time < sizeof near; time++)
    g_assert_cmpint (near[time], ==,
                     time < 100    ? TL_MATCHES_NONE
                     : time == 100 ? TL_MATCHES_HERE
                                   : TL_MATCHES_AROUND);

  const guint8 expected[] = { TL_MATCHES_HERE, TL_MATCHES_HERE, TL_MATCHES_NONE, TL_MATCHES_HERE };

  g_assert_true (tl_match_map_mark (map, place, (TlRange){ 0, 4000 }, far, sizeof far));
  g_assert_cmpmem (far, sizeof far, expected, sizeof expected);
  g_assert_false (tl_match_map_mark (map, place, (TlRange){ 2000, 3500 }, far, sizeof far));
  g_assert_false (
      tl_match_map_mark (map, TL_PLACE_ANYWHERE, (TlRange){ 0, 4000 }, far, sizeof far));
}

static void
add (const char *path, void (*test) (Picture *, gconstpointer))
{
  g_test_add (path, Picture, NULL, set_up, test, tear_down);
}

static void
test_counter_has_no_holes (Picture *self, gconstpointer data)
{
  self->style.kind = TL_ROW_COUNTER;
  self->row = tl_history_add_row (self->history, TL_ROW_COUNTER);
  tl_history_set (self->history, self->row, 0,
                  (TlPayload){ .number = 10, .state = TL_STATE_COUNTING });
  tl_history_set (self->history, self->row, 100 * MS + MS / 2,
                  (TlPayload){ .number = 20, .state = TL_STATE_COUNTING });
  render_row (self, &tl_priority_style);

  TlBox box = tl_scene_get_row_box (self->scene, 0);
  int y = box.y + box.height * 3 / 4;
  TlColour area = get_pixel (self->image, box.x + 80, y);

  g_assert_cmphex (area, !=, self->scene->palette.background);
  g_assert_cmphex (get_pixel (self->image, box.x + 100, y), ==, area);
}

int
main (int argc, char **argv)
{
  tl_test_init (&argc, &argv);
  add ("/honest-pixels/share/cpu", test_share_of_a_cpu);
  add ("/honest-pixels/share/waiting", test_share_of_waiting);
  add ("/honest-pixels/share/by-thread", test_share_by_thread);
  add ("/honest-pixels/share/calls", test_share_of_calls);
  add ("/honest-pixels/sleep-and-bars", test_sleep_and_bars);
  add ("/honest-pixels/unknown-is-not-idle", test_unknown_is_not_idle);
  add ("/honest-pixels/counter-has-no-holes", test_counter_has_no_holes);
  add ("/honest-pixels/vectors-match-pixels", test_vectors_match_pixels);
  add ("/honest-pixels/search/events", test_matching_events);
  add ("/honest-pixels/search/intervals", test_matching_intervals);
  add ("/honest-pixels/search/in-a-fold", test_matches_in_a_fold);
  g_test_add_func ("/honest-pixels/search/full-map", test_full_match_map);
  return g_test_run ();
}
