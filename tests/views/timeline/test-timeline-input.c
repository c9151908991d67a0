/* What every timeline does, through the real window: moving, selecting, rows and export. */
#include "core/text/text.h"
#include "state/kernel/entities.h"
#include "views/timeline-ui.h"
#include "views/timeline/painting/ticks.h"

#include <libxml/parser.h>

#define NAME_X 90

static TlTimelineUi
open_workers (void)
{
  TlTimelineUi ui = tl_timeline_ui_show (tl_ui_open_sample (), "control-flow");

  tl_timeline_ui_search (&ui, "167, 168, 169");
  return ui;
}

static TlTime
get_length (const TlTimelineUi *ui)
{
  return tl_range_length (tl_axis_get_visible (ui->axis));
}

static TlTime
get_begin (const TlTimelineUi *ui)
{
  return tl_axis_get_visible (ui->axis).begin;
}

static void
test_zoom_select_tooltip (void)
{
  TlTimelineUi ui = open_workers ();
  int index = tl_timeline_ui_find (&ui, "worker-0");
  int y = tl_timeline_ui_get_y (&ui, index);
  TlTime whole = get_length (&ui);

  tl_ui_click ("Zoom In");
  g_assert_cmpint (ABS (get_length (&ui) - whole * 2 / 3), <=, 1);
  tl_ui_click ("Zoom Out");
  g_assert_cmpint (ABS (get_length (&ui) - whole), <=, 2);

  TlInterval call = tl_timeline_ui_zoom_to (&ui, index, TL_THREAD_SYSCALL);
  int x = tl_timeline_ui_get_x (&ui, call.range.begin + tl_range_length (call.range) / 2);
  g_autofree char *tooltip = tl_ui_read_tooltip (ui.widget, x, y);
  g_autofree char *start = tl_axis_format_time (ui.axis, call.range.begin);
  g_autofree char *duration = tl_duration_format_exact (tl_range_length (call.range));
  const char *parts[] = {
    "worker-0 (TID 167, PID 162)", "State: System call", "CPU: ", "System call: ", duration,
  };

  for (gsize i = 0; i < G_N_ELEMENTS (parts); i++)
    tl_assert_holds (tooltip, parts[i]);

  /* The times are left to Details. */
  g_assert_null (strstr (tooltip, start));

  tl_ui_click_at (ui.widget, x, y, GDK_BUTTON_PRIMARY);
  g_assert_true (tl_range_contains (call.range, tl_axis_get_t1 (ui.axis)));
  g_assert_cmpint (tl_axis_get_t2 (ui.axis), ==, tl_axis_get_t1 (ui.axis));
  g_assert_cmpuint (tl_document_get_thread (ui.document), ==,
                    tl_timeline_ui_get (&ui, index).thread);
  tl_ui_settle ();
  TL_UI_WAIT (tl_ui_shows (ui.window, duration));
  g_assert_true (tl_ui_shows (ui.window, start) && tl_ui_shows (ui.window, "Stop") &&
                 tl_ui_shows (ui.window, "Date"));

  tl_ui_key ("Left");
  g_assert_cmpint (tl_axis_get_t1 (ui.axis), ==, call.range.begin);
  tl_ui_key ("<Shift>Right");
  g_assert_cmpint (tl_axis_get_t1 (ui.axis), ==, call.range.begin);
  g_assert_cmpint (tl_axis_get_t2 (ui.axis), ==, call.range.end);
  tl_ui_key ("<Shift>Left");
  g_assert_cmpint (tl_axis_get_t2 (ui.axis), ==, call.range.begin);
  tl_ui_click ("Next State");
  g_assert_cmpint (tl_axis_get_t1 (ui.axis), ==, call.range.end);
  tl_ui_click ("Previous State");
  tl_ui_key ("Return");
  g_assert_cmpint (tl_axis_get_t2 (ui.axis), ==, call.range.end);
  g_assert_cmpint (get_length (&ui), <, 2 * tl_range_length (call.range));

  tl_ui_key ("Escape");
  g_assert_cmpint (tl_axis_get_t1 (ui.axis), ==, TL_TIME_NONE);
  tl_ui_click ("Reset Time Scale");
  g_assert_true (tl_axis_shows_all (ui.axis));
}

static void
test_mouse (void)
{
  TlTimelineUi ui = tl_timeline_ui_show (tl_ui_open_sample (), "control-flow");
  int left = tl_scene_get_time_area (ui.scene).x + 100, right = left + 200;
  int y = tl_timeline_ui_get_y (&ui, 1);
  TlRange dragged = { tl_scene_x_to_time (ui.scene, left), tl_scene_x_to_time (ui.scene, right) };

  tl_ui_drag (ui.widget, right, y, left, y, GDK_BUTTON_PRIMARY);
  g_assert_cmpint (tl_axis_get_t1 (ui.axis), ==, dragged.end);
  g_assert_cmpint (tl_axis_get_t2 (ui.axis), ==, dragged.begin);
  tl_ui_hold (GDK_SHIFT_MASK);
  tl_ui_click_at (ui.widget, right + 50, y, GDK_BUTTON_PRIMARY);
  tl_ui_hold (0);
  g_assert_cmpint (tl_axis_get_t1 (ui.axis), ==, dragged.end);
  g_assert_cmpint (tl_axis_get_t2 (ui.axis), ==, tl_scene_x_to_time (ui.scene, right + 50));

  tl_ui_drag (ui.widget, left, y, right, y, GDK_BUTTON_SECONDARY);
  g_assert_cmpint (get_begin (&ui), ==, dragged.begin);
  g_assert_cmpint (get_length (&ui), ==, tl_range_length (dragged));

  TlTime held = tl_scene_x_to_time (ui.scene, right);

  tl_ui_drag (ui.widget, right, y, left, y, GDK_BUTTON_MIDDLE);
  g_assert_cmpint (ABS (tl_timeline_ui_get_x (&ui, held) - left), <=, 1);
  tl_ui_hold (GDK_CONTROL_MASK);
  tl_ui_drag (ui.widget, left, y, right, y, GDK_BUTTON_PRIMARY);
  tl_ui_scroll (ui.widget, right, y, -3);
  g_assert_cmpint (get_length (&ui), <, tl_range_length (dragged));
  g_assert_cmpint (ABS (tl_timeline_ui_get_x (&ui, held) - right), <=, 2);
  tl_ui_hold (GDK_SHIFT_MASK);
  tl_ui_scroll (ui.widget, right, y, 2);
  g_assert_cmpint (tl_timeline_ui_get_x (&ui, held), <, right - 10);
  tl_ui_hold (0);

  tl_ui_scroll (ui.widget, right, y, 2);
  g_assert_cmpint (ui.scene->scroll, >, 0);
  tl_ui_double_click_at (ui.widget, left, 10);
  g_assert_true (tl_axis_shows_all (ui.axis));

  int gutter = tl_axis_get_gutter (ui.axis);

  tl_ui_drag (ui.widget, gutter - 2, y, gutter - 82, y, GDK_BUTTON_PRIMARY);
  g_assert_cmpint (tl_axis_get_gutter (ui.axis), <, gutter - 70);
  tl_ui_click_at (ui.widget, right, y, GDK_BUTTON_SECONDARY);
  tl_ui_click ("Legend");
  TL_UI_WAIT (tl_ui_shows (NULL, "Waiting for a CPU"));
}

static void
test_keys (void)
{
  TlTimelineUi ui = tl_timeline_ui_show (tl_ui_open_sample (), "control-flow");
  int x = tl_scene_get_time_area (ui.scene).x + 300;
  TlTime pointed = tl_scene_x_to_time (ui.scene, x);

  tl_ui_move (ui.widget, x, 10);
  tl_ui_key ("w w w w s");
  g_assert_false (tl_axis_shows_all (ui.axis));
  g_assert_cmpint (ABS (tl_timeline_ui_get_x (&ui, pointed) - x), <=, 1);

  TlTime begin = get_begin (&ui);

  tl_ui_key ("d d a");
  g_assert_cmpint (ABS (get_begin (&ui) - begin - get_length (&ui) / 10), <=, 2);
  tl_ui_key ("BackSpace");
  g_assert_cmpint (get_begin (&ui), ==, begin);
  tl_ui_key ("BackSpace");
  g_assert_true (tl_axis_shows_all (ui.axis));
  tl_ui_key ("<Shift>BackSpace");
  g_assert_cmpint (get_begin (&ui), ==, begin);

  tl_axis_select (ui.axis, pointed, pointed + 4);
  tl_ui_key ("z");
  g_assert_cmpint (get_length (&ui), ==, 4);
  tl_ui_key ("plus plus plus");
  g_assert_cmpint (get_length (&ui), ==, 1);
  tl_ui_key ("minus");
  g_assert_cmpint (get_length (&ui), ==, 2);
  tl_ui_key ("f");
  g_assert_cmpint (get_begin (&ui), ==, pointed);
}

static int
get_selected (const TlTimelineUi *ui)
{
  return tl_timeline_get_selected (ui->widget, NULL);
}

static void
test_rows (void)
{
  TlTimelineUi ui = tl_timeline_ui_show (tl_ui_open_sample (), "control-flow");
  int n_rows = tl_timeline_ui_count (&ui);

  tl_ui_key ("Down Down");
  tl_ui_click ("Next Row");
  tl_ui_click ("Previous Row");
  g_assert_cmpint (get_selected (&ui), ==, 1);
  tl_ui_key ("Page_Down");
  g_assert_cmpint (get_selected (&ui), >, 3);
  tl_ui_key ("Page_Up");
  g_assert_cmpint (get_selected (&ui), ==, 1);
  tl_ui_key ("<Control>End");
  g_assert_cmpint (get_selected (&ui), ==, n_rows - 1);
  tl_timeline_ui_get_y (&ui, n_rows - 1);

  tl_ui_key ("<Control>Home space");
  g_assert_cmpint (tl_timeline_ui_find (&ui, "CPU 0"), ==, TL_ROW_INDEX_NONE);
  tl_ui_click_at (ui.widget, 10, tl_timeline_ui_get_y (&ui, 0), GDK_BUTTON_PRIMARY);
  g_assert_cmpint (tl_timeline_ui_count (&ui), ==, n_rows);
  tl_timeline_ui_choose (&ui, "Rows", "Fold All");
  for (int i = 0; i < tl_timeline_ui_count (&ui); i++)
    g_assert_cmpuint (tl_timeline_ui_get (&ui, i).depth, ==, 0);
  tl_ui_key ("asterisk");
  g_assert_cmpint (tl_timeline_ui_count (&ui), ==, tl_row_tree_get_n_nodes (ui.scene->rows));

  /* The letters are shortcuts too, and must go to the entry. */
  tl_timeline_ui_search (&ui, "WORKER-2");
  g_assert_true (tl_axis_shows_all (ui.axis));
  g_assert_cmpint (tl_timeline_ui_find (&ui, "worker-2"), ==, tl_timeline_ui_count (&ui) - 1);
  g_assert_cmpint (tl_timeline_ui_count (&ui), <, 6);
}

static void
test_pins_are_kept (void)
{
  TlTimelineUi ui = open_workers ();

  tl_ui_click_at (ui.widget, NAME_X,
                  tl_timeline_ui_get_y (&ui, tl_timeline_ui_find (&ui, "worker-1")),
                  GDK_BUTTON_PRIMARY);
  tl_ui_key ("p");
  tl_timeline_ui_search (&ui, "");
  tl_ui_key ("<Control>End");
  g_assert_cmpint (tl_timeline_ui_find (&ui, "worker-1"), ==, 0);
  tl_timeline_ui_get_y (&ui, 0);
  tl_ui_close (ui.window);

  ui = tl_timeline_ui_show (tl_ui_open_sample (), "control-flow");
  g_assert_cmpint (tl_timeline_ui_find (&ui, "worker-1"), ==, 0);
  tl_ui_key ("<Control>Home p");
  g_assert_cmpint (tl_row_tree_get_n_pinned (ui.scene->rows), ==, 0);
}

static char *
export_to (const TlTimelineUi *ui, const char *entry, const char *name)
{
  char *path = tl_test_scratch_path (name);
  g_autofree char *remark = g_strconcat ("Saved ", path, NULL);

  tl_timeline_ui_choose (ui, NULL, entry);
  tl_ui_choose_file (path);
  TL_UI_WAIT (tl_ui_shows (ui->window, remark));
  return path;
}

static gboolean
is_odd (const char *name)
{
  return strpbrk (name, "<&\t") != NULL || *name == '=' || !g_utf8_validate (name, -1, NULL);
}

static void
test_odd_names_and_export (void)
{
  g_autofree char *trace = tl_test_fixture_path ("oddities");
  TlTimelineUi ui = tl_timeline_ui_show (tl_ui_open (trace), "control-flow");
  g_autoptr (GString) tids = g_string_new (NULL);
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);

  tl_ui_key ("asterisk");
  for (int index = 0; index < tl_timeline_ui_count (&ui); index++)
    if (is_odd (tl_timeline_ui_get (&ui, index).name))
      g_string_append_printf (tids, "%" G_GINT64_FORMAT ",",
                              tl_timeline_ui_get (&ui, index).number);
  tl_timeline_ui_search (&ui, tids->str);

  for (int index = 0; index < tl_timeline_ui_count (&ui); index++)
    if (is_odd (tl_timeline_ui_get (&ui, index).name))
      {
        char *name = tl_text_to_printable (tl_timeline_ui_get (&ui, index).name, -1);
        g_autofree char *tooltip =
            tl_ui_read_tooltip (ui.widget, NAME_X, tl_timeline_ui_get_y (&ui, index));

        tl_assert_holds (tooltip, name);
        g_ptr_array_add (names, name);
      }
  g_assert_cmpuint (names->len, >=, 3);

  /* A flat list leaves the names room to be written whole. */
  tl_view_set_toggle (ui.view, "flat", TRUE);

  g_autofree char *svg_path = export_to (&ui, "Export as SVG…", "rows.svg");
  xmlDoc *svg = xmlReadFile (svg_path, NULL, XML_PARSE_NONET);

  g_assert_nonnull (svg);

  g_autofree char *text = (char *) xmlNodeGetContent (xmlDocGetRootElement (svg));

  for (guint i = 0; i < names->len; i++)
    tl_assert_holds (text, (char *) names->pdata[i]);
  tl_assert_holds (text, "Waiting for a CPU");
  tl_assert_holds (text, "Control Flow of oddities, 20");
  xmlFreeDoc (svg);

  g_autofree char *png_path = export_to (&ui, "Export as PNG…", "rows.png");
  cairo_surface_t *png = cairo_image_surface_create_from_png (png_path);

  g_assert_cmpint (cairo_image_surface_get_width (png), ==, 2 * ui.scene->width);
  cairo_surface_destroy (png);
}

/* Types the label of a tick into Go to Time. */
static void
go_to_tick (const TlTimelineUi *ui, const char *expected_label)
{
  TlTicks ticks = tl_ticks_choose (ui->axis, 900, ui->scene->font);
  g_autofree char *label = tl_ticks_format_offset (&ticks, 0);

  g_assert_cmpstr (label, ==, expected_label);
  tl_ui_key ("<Control>t");
  gtk_entry_set_text (GTK_ENTRY (gtk_window_get_focus (GTK_WINDOW (ui->window))), label);
  tl_ui_key ("Return");
  g_assert_cmpint (tl_axis_get_t1 (ui->axis), ==, tl_ticks_get_time (&ticks, 0));
  g_assert_cmpfloat (900.0 * ticks.step / tl_range_length (tl_axis_get_visible (ui->axis)), >,
                     tl_font_measure (ui->scene->font, label));
}

static void
test_ruler_agrees_with_go_to_time (void)
{
  static const struct
  {
    TlTime begin, length;
    const char *label;
  } views[] = {
    { TL_SECOND, 2 * TL_SECOND, "+1.0 s" },
    { 2100 * TL_MILLISECOND, 100 * TL_MILLISECOND, "+2.10 s" },
    { 540 * TL_MICROSECOND, 10 * TL_MICROSECOND, "+540 µs" },
    { 3095737880, 60, "+3.095 737 88 s" },
  };
  TlTimelineUi ui = tl_timeline_ui_show (tl_ui_open_sample (), "control-flow");

  for (TlTimeStyle style = TL_TIME_STYLE_LOCAL; style <= TL_TIME_STYLE_RELATIVE; style++)
    for (gsize i = 0; i < G_N_ELEMENTS (views); i++)
      {
        TlTime begin = tl_axis_get_origin (ui.axis) + views[i].begin;

        tl_axis_set_time_style (ui.axis, style);
        tl_axis_set_visible (ui.axis, (TlRange){ begin, begin + views[i].length });
        go_to_tick (&ui, views[i].label);
      }
}

int
main (int argc, char **argv)
{
  tl_ui_init (&argc, &argv);
  tl_ui_add ("/timeline/zoom-select-tooltip", test_zoom_select_tooltip);
  tl_ui_add ("/timeline/mouse", test_mouse);
  tl_ui_add ("/timeline/keys", test_keys);
  tl_ui_add ("/timeline/ruler-agrees-with-go-to-time", test_ruler_agrees_with_go_to_time);
  tl_ui_add ("/timeline/rows", test_rows);
  tl_ui_add ("/timeline/pins-are-kept", test_pins_are_kept);
  tl_ui_add ("/timeline/odd-names-and-export", test_odd_names_and_export);
  return tl_ui_run ();
}
