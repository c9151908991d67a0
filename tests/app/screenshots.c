/* Takes the manual's pictures, into the folder that is its argument. See scripts/screenshots. */
#include "support/ui.h"

#define MARGIN (80 * TL_MILLISECOND)

static const char *folder;

static void
take (TlWindow *window, const char *name)
{
  g_autofree char *path = g_strdup_printf ("%s/%s.png", folder, name);

  tl_ui_move (window, 0, 0);
  tl_ui_settle ();
  tl_ui_screenshot (path);
}

/* From the home folder, so that the header bar shows nothing of this computer. It must be a copy:
 * GLib follows links when it removes a test's folders. */
static TlWindow *
open_sample_from_home (void)
{
  g_autofree char *sample = tl_test_sample_path ();
  g_autofree char *samples = g_path_get_dirname (sample);
  g_autofree char *copy = tl_test_scratch_path ("traces");
  g_autofree char *path = g_build_filename (copy, "server", NULL);

  const char *argv[] = { "cp", "-R", samples, copy, NULL };

  g_assert_true (g_spawn_sync (NULL, (char **) argv, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL,
                               NULL, NULL, NULL));
  return tl_ui_open (path);
}

static void
take_view (TlWindow *window, const char *id)
{
  tl_ui_show_view (window, id);
  take (window, id);
}

static void
take_views (void)
{
  TlWindow *window = open_sample_from_home ();
  TlAxis *axis = tl_document_get_axis (tl_window_get_document (window));

  tl_ui_find ("Lock convoy");
  take (window, "window");
  take_view (window, "statistics");
  take_view (window, "latency");
  take_view (window, "findings");

  /* The rest show the longest wait for the journal's lock. */
  tl_ui_show_view (window, "control-flow");
  tl_ui_click ("Lock convoy");
  tl_ui_find ("Show Critical Path");

  TlTime begin = tl_axis_get_t1 (axis), end = tl_axis_get_t2 (axis);

  tl_axis_set_visible (axis, (TlRange){ begin - MARGIN, end + MARGIN });
  take_view (window, "flame-chart");
  take_view (window, "resources");
  take_view (window, "control-flow");
  take_view (window, "critical-path");
}

int
main (int argc, char **argv)
{
  g_setenv ("TZ", "UTC", TRUE);
  tl_ui_init (&argc, &argv);
  g_assert_cmpint (argc, ==, 2);
  folder = argv[1];
  tl_ui_add ("/screenshots/views", take_views);
  return tl_ui_run ();
}
