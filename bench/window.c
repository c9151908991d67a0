/* Launches the window on a trace, with an empty cache and then a full one, and times how soon it
 * draws its first rows and how long its main loop is ever busy while the trace loads. */
#include "app/window/window.h"
#include "app/launcher.h"
#include "core/base/files.h"
#include "support/x-server.h"
#include "views/timeline/widget/timeline.h"

#include <stdio.h>

/* Set for the launched copy of this program: when it was launched, and with which cache. */
#define LAUNCH_TIME "TL_BENCH_LAUNCH_TIME"
#define CACHE_STATE "TL_BENCH_CACHE_STATE"

/* The views go on catching up for a moment after the loading has ended. */
#define AFTERMATH_MS 500

static struct
{
  gint64 launched;
  gint64 first_rows;
  gint64 loaded;
  gint64 last_poll; /* 0 until the window has first been drawn. */
  gint64 longest_stall;
} times;

static int
poll_and_time (GPollFD *descriptors, guint n_descriptors, int timeout)
{
  if (times.last_poll == 0)
    return g_poll (descriptors, n_descriptors, timeout);

  times.longest_stall = MAX (times.longest_stall, g_get_monotonic_time () - times.last_poll);

  int result = g_poll (descriptors, n_descriptors, timeout);

  times.last_poll = g_get_monotonic_time ();
  return result;
}

static void
find_rows (GtkWidget *widget, gpointer found)
{
  if (!gtk_widget_get_mapped (widget))
    return;

  if (TL_IS_TIMELINE (widget))
    *(gboolean *) found |=
        tl_row_tree_get_count (tl_timeline_get_scene (TL_TIMELINE (widget))->rows) > 0;
  else if (GTK_IS_CONTAINER (widget))
    gtk_container_foreach (GTK_CONTAINER (widget), find_rows, found);
}

static void
on_frame_drawn (GdkFrameClock *clock, GtkWidget *window)
{
  gboolean has_rows = FALSE;

  if (times.last_poll == 0)
    times.last_poll = g_get_monotonic_time ();
  if (times.first_rows == 0)
    find_rows (window, &has_rows);
  if (has_rows)
    {
      gdk_display_sync (gtk_widget_get_display (window));
      times.first_rows = g_get_monotonic_time ();
    }
}

static void
print_time (const char *label, gint64 microseconds)
{
  printf ("Window, %s: %s\t%.0f\tms\n", g_getenv (CACHE_STATE), label, microseconds / 1000.0);
}

static void
finish (gpointer window)
{
  if (times.first_rows != 0)
    print_time ("first rows after launch", times.first_rows - times.launched);
  print_time ("loaded after launch", times.loaded - times.launched);
  print_time ("longest stall of the main loop", times.longest_stall);
  gtk_widget_destroy (window);
}

static void
on_loaded (TlDocument *document, TlWindow *window)
{
  times.loaded = g_get_monotonic_time ();
  g_timeout_add_once (AFTERMATH_MS, finish, window);
}

static void
on_page_changed (TlTracePage *page, TlWindow *window)
{
  if (tl_trace_page_get_document (page) == NULL)
    g_error ("The trace cannot be opened: try tracelight-cli info on it");
  g_signal_connect (tl_trace_page_get_document (page), "loaded", G_CALLBACK (on_loaded), window);
}

static void
on_activated (GtkApplication *application)
{
  GtkWidget *window = GTK_WIDGET (gtk_application_get_active_window (application));

  g_signal_connect (tl_window_get_page (TL_WINDOW (window)), "changed",
                    G_CALLBACK (on_page_changed), window);
  g_signal_connect_after (gtk_widget_get_frame_clock (window), "after-paint",
                          G_CALLBACK (on_frame_drawn), window);
}

static int
run_window (int argc, char **argv)
{
  g_autoptr (TlApplication) application = tl_launcher_new (NULL);

  times.launched = g_ascii_strtoll (g_getenv (LAUNCH_TIME), NULL, 10);
  g_settings_set (tl_application_get_settings (application), "window-size", "(ii)", 1920, 1080);
  g_main_context_set_poll_func (NULL, poll_and_time);
  g_signal_connect_after (application, "activate", G_CALLBACK (on_activated), NULL);
  return g_application_run (G_APPLICATION (application), argc, argv);
}

static gboolean
launch (char **argv, const char *cache_state)
{
  g_autofree char *now = g_strdup_printf ("%" G_GINT64_FORMAT, g_get_monotonic_time ());
  int status;

  g_setenv (LAUNCH_TIME, now, TRUE);
  g_setenv (CACHE_STATE, cache_state, TRUE);
  return g_spawn_sync (NULL, argv, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, NULL, &status,
                       NULL) &&
         status == 0;
}

int
main (int argc, char **argv)
{
  if (g_getenv (LAUNCH_TIME) != NULL)
    return run_window (argc, argv);

  if (argc != 2)
    {
      fprintf (stderr, "usage: %s TRACE\n", argv[0]);
      return 2;
    }

  g_autofree char *scratch = g_dir_make_tmp ("tracelight-bench-XXXXXX", NULL);

  g_setenv ("XDG_CACHE_HOME", scratch, TRUE);
  g_setenv ("XDG_CONFIG_HOME", scratch, TRUE);
  g_setenv ("XDG_DATA_HOME", scratch, TRUE);
  tl_x_server_start ("1920x1080x24");

  /* The first GTK program on a display probes its graphics for all the others, as on a desktop. */
  gtk_init (NULL, NULL);

  gboolean has_worked = launch (argv, "empty cache") && launch (argv, "from the cache");

  tl_remove_tree (scratch);
  return has_worked ? EXIT_SUCCESS : EXIT_FAILURE;
}
