/* A plug-in's rows, in the real window. */
#include "state/analyses/plugins/plugins.h"
#include "support/ui.h"
#include "views/timeline/widget/timeline-view.h"

static void
test_rows (void)
{
  g_autofree char *plugin = g_test_build_filename (G_TEST_BUILT, "views", "file-activity.so", NULL);
  TlWindow *window = tl_ui_open_sample ();

  TL_UI_WAIT (tl_ui_shows (tl_ui_show_view (window, "plugins"), "No plug-ins"));
  tl_ui_close (window);

  g_auto (GStrv) problems = tl_plugins_load ((const char *[]){ plugin, NULL }, NULL);

  g_assert_nonnull (problems);

  /* What the plug-in prints is no part of the test's report. */
  int report = dup (STDOUT_FILENO);

  dup2 (STDERR_FILENO, STDOUT_FILENO);
  window = tl_ui_open_sample ();

  TlTimelineView *view = TL_TIMELINE_VIEW (tl_ui_show_view (window, "plugins"));

  TL_UI_WAIT (tl_row_tree_get_n_nodes (tl_timeline_view_get_scene (view)->rows) == 3);
  dup2 (report, STDOUT_FILENO);
  close (report);

  tl_ui_flush ();
  gtk_widget_grab_focus (GTK_WIDGET (tl_timeline_view_get_timeline (view)));
  tl_ui_key ("Down Down Right");
  g_assert_cmpstr (tl_document_get_details (tl_window_get_document (window))->title, ==,
                   "Last opened");
}

int
main (int argc, char **argv)
{
  tl_ui_init (&argc, &argv);
  tl_ui_add ("/plugins-view/rows", test_rows);
  return tl_ui_run ();
}
