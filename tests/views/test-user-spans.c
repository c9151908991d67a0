/* The Spans view and New Span…, in the real window. */
#include "core/base/cache.h"
#include "state/analyses/spans/definition-file.h"
#include "support/tables.h"
#include "support/ui.h"

#define COUNT_COLUMN 1

static void
test_define_and_remove (void)
{
  TlWindow *window = tl_ui_open_sample ();
  TlView *view = tl_ui_show_view (window, "spans");

  g_assert_true (tl_ui_shows (view, "No spans"));
  tl_ui_click ("New Span…");
  TL_UI_WAIT (tl_ui_shows (NULL, "Choose two of the trace’s events."));
  tl_ui_type ("syscall_entry_fsync");
  tl_ui_key ("<Alt>e");
  tl_ui_type ("syscall_exit_fsync");
  TL_UI_WAIT (tl_ui_shows (NULL, "15 spans of "));
  tl_ui_key ("<Alt>n");
  tl_ui_type ("sync");
  tl_ui_click ("Save");
  TL_UI_WAIT (!tl_ui_shows (NULL, "15 spans of "));
  tl_ui_settle ();
  g_assert_cmpint (tl_ui_get_number (tl_ui_find_table ("Spans"), "sync", COUNT_COLUMN), ==, 15);

  g_action_group_activate_action (gtk_widget_get_action_group (GTK_WIDGET (view), "view"),
                                  "edit-span", NULL);
  TL_UI_WAIT (tl_ui_shows (NULL, "15 spans of "));
  tl_ui_click ("Remove");
  TL_UI_WAIT (tl_ui_shows (view, "No spans"));

  g_autoptr (GPtrArray) saved = tl_span_file_read (NULL, NULL);

  g_assert_cmpuint (saved->len, ==, 0);
}

static void
test_useless_key (void)
{
  TlSpanDefinition sync = { "sync", "syscall_entry_fsync", "syscall_exit_fsync", "fd=ret" };

  g_assert_true (tl_span_file_save (&sync, NULL));

  TlView *view = tl_ui_show_view (tl_ui_open_sample (), "spans");

  TL_UI_WAIT (tl_ui_shows (view, "The key “fd=ret” pairs nothing"));
  g_action_group_activate_action (gtk_widget_get_action_group (GTK_WIDGET (view), "view"),
                                  "edit-span", NULL);
  TL_UI_WAIT (tl_ui_shows (NULL, "Clear it to nest the spans"));
  tl_ui_click ("Remove");
  TL_UI_WAIT (tl_ui_shows (view, "No spans"));
}

static guint
count_cache_files (void)
{
  g_autofree char *path = tl_cache_get_folder ();
  g_autoptr (GDir) folder = g_dir_open (path, 0, NULL);
  guint count = 0;

  for (const char *name; folder != NULL && (name = g_dir_read_name (folder)) != NULL;)
    count += g_str_has_suffix (name, ".cache");
  return count;
}

static void
test_from_an_event (void)
{
  TlWindow *window = tl_ui_open_sample ();

  tl_document_set_filter (tl_ui_wait_for_document (window), "name == \"irq_handler_exit\"");

  TlView *view = tl_ui_show_view (window, "events");

  TL_UI_WAIT (tl_ui_shows (view, "irq_handler_exit"));
  tl_ui_settle ();

  guint n_cached = count_cache_files ();

  tl_ui_click_at (tl_ui_find ("Event table"), 200, 60, GDK_BUTTON_SECONDARY);
  tl_ui_click ("New Span…");
  TL_UI_WAIT (tl_ui_shows (NULL, "485 spans of "));
  g_assert_true (tl_ui_shows (NULL, "irq_handler_entry"));
  tl_ui_click ("Cancel");
  g_assert_cmpuint (n_cached, >, 0);
  g_assert_cmpuint (count_cache_files (), ==, n_cached);
}

static void
test_ros_2_opens_on_its_callbacks (void)
{
  g_autofree char *path = tl_test_external_path ("public/ros2");

  if (path == NULL)
    return;

  tl_ui_open (path);
  tl_ui_settle ();
  g_assert_cmpint (tl_ui_get_number (tl_ui_find_table ("Spans"),
                                     "std::_Bind<void (SourceNode::*(SourceNode*))()>",
                                     COUNT_COLUMN),
                   ==, 2031);
}

int
main (int argc, char **argv)
{
  tl_ui_init (&argc, &argv);
  tl_ui_add ("/user-spans/define-and-remove", test_define_and_remove);
  tl_ui_add ("/user-spans/useless-key", test_useless_key);
  tl_ui_add ("/user-spans/from-an-event", test_from_an_event);
  tl_ui_add ("/user-spans/ros-2-opens-on-its-callbacks", test_ros_2_opens_on_its_callbacks);
  return tl_ui_run ();
}
