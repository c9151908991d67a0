/* What is kept from one opening to the next, and working with several traces. */
#include "app/storage/installation.h"
#include "app/storage/notes-store.h"
#include "app/storage/settings.h"
#include "core/base/cache.h"
#include "readers/open.h"
#include "state/analyses/calls/symbols.h"
#include "support/ui.h"
#include "views/timeline/widget/timeline-view.h"
#include "widgets/widgets.h"

#include <glib/gstdio.h>

typedef char *(*PathFunc) (const TlNotesSubject *subject);

static char *
dup_notes_path (const char *trace, PathFunc dup_path)
{
  const char *paths[] = { trace, NULL };
  g_autoptr (TlSource) source = tl_source_new (paths);
  g_autoptr (TlTraceset) traceset = tl_open_traceset (paths, NULL, NULL, NULL);
  g_auto (TlNotesSubject) subject = { NULL };

  tl_notes_store_identify (&subject, source, traceset);
  return dup_path (&subject);
}

static char *
dup_sample_notes_path (void)
{
  g_autofree char *sample = tl_test_sample_path ();

  return dup_notes_path (sample, tl_notes_store_dup_path);
}

static char *
read_file (const char *path)
{
  char *text;

  g_assert_true (g_file_get_contents (path, &text, NULL, NULL));
  return text;
}

static void
write_file (const char *path, const char *text)
{
  g_autofree char *folder = g_path_get_dirname (path);

  g_assert_no_errno (g_mkdir_with_parents (folder, 0700));
  g_assert_true (g_file_set_contents (path, text, -1, NULL));
}

static void
add_bookmark (TlAxis *axis, TlTime begin, TlTime end, const char *note)
{
  tl_axis_select (axis, begin, end);
  tl_ui_key ("<Control>b");
  tl_ui_type (note);
  tl_ui_key ("Return");
}

static void
test_bookmarks (void)
{
  TlWindow *window = tl_ui_open_sample ();
  TlDocument *document = tl_window_get_document (window);
  TlAxis *axis = tl_document_get_axis (document);
  TlTime early = tl_axis_get_origin (axis) + TL_MILLISECOND;
  TlTime late = early + 100 * TL_MILLISECOND;

  TL_UI_WAIT (tl_ui_shows (tl_ui_show_view (window, "bookmarks"), "No bookmarks"));
  add_bookmark (axis, late, late + TL_MILLISECOND, "<b>slow?");
  add_bookmark (axis, early, early, "start");

  TlView *view = tl_ui_show_view (window, "bookmarks");

  TL_UI_WAIT (tl_ui_shows (view, "\t1.00 ms\t<b>slow?\n"));
  tl_ui_key ("<Control>bracketright");
  g_assert_cmpint (tl_axis_get_t1 (axis), ==, late);
  tl_ui_key ("<Control>bracketright");
  TL_UI_WAIT (tl_ui_shows (window, "No later bookmark"));
  tl_ui_key ("<Control>bracketleft");
  g_assert_cmpint (tl_axis_get_t1 (axis), ==, early);

  tl_ui_key ("End Return F2");
  g_assert_cmpint (tl_axis_get_t1 (axis), ==, late);
  tl_ui_type ("fine");
  tl_ui_key ("Return");
  g_assert_cmpstr (tl_document_get_bookmark (document, 1)->note, ==, "fine");

  tl_ui_key ("Home Delete");
  g_assert_cmpuint (tl_document_get_bookmarks (document)->len, ==, 1);
  g_assert_false (tl_ui_shows (view, "start"));

  /* It is saved without waiting for the trace to be closed. */
  g_autofree char *path = dup_sample_notes_path ();

  TL_UI_WAIT (g_file_test (path, G_FILE_TEST_EXISTS));
}

static void
test_reopening (void)
{
  const char *const pins[] = { "a;b", " c\n", NULL };
  TlWindow *window = tl_ui_open_sample ();
  TlDocument *document = tl_window_get_document (window);
  TlTime origin = tl_axis_get_origin (tl_document_get_axis (document));
  TlRange range = { origin + 123456789, origin + 123456999 };

  tl_axis_set_visible (tl_document_get_axis (document), range);
  tl_document_add_bookmark (document, range, "=é\t[x]");
  tl_document_set_filter (document, "duration > 10ms");
  tl_document_set_state (document, "some.pins", pins);
  tl_ui_close (window);

  document = tl_window_get_document (tl_ui_open_sample ());
  g_assert_cmpint (tl_axis_get_visible (tl_document_get_axis (document)).begin, ==, range.begin);
  g_assert_cmpint (tl_axis_get_visible (tl_document_get_axis (document)).end, ==, range.end);
  g_assert_cmpstr (tl_document_get_bookmark (document, 0)->note, ==, "=é\t[x]");
  g_assert_cmpstr (tl_document_get_filter (document), ==, "duration > 10ms");
  g_assert_cmpstrv (tl_document_get_state (document, "some.pins"), pins);
}

static void
test_two_windows (void)
{
  TlWindow *first = tl_ui_open_sample ();
  TlWindow *second = tl_ui_open_sample ();

  tl_document_add_bookmark (tl_window_get_document (first), (TlRange){ 1, 1 }, "first");
  tl_document_add_bookmark (tl_window_get_document (second), (TlRange){ 2, 2 }, "second");
  tl_ui_close (first);
  tl_ui_close (second);

  TlWindow *window = tl_ui_open_sample ();

  g_assert_cmpuint (tl_document_get_bookmarks (tl_window_get_document (window))->len, ==, 2);
  tl_document_remove_bookmark (tl_window_get_document (window), 0);
  tl_ui_key ("F5");
  g_assert_cmpuint (tl_document_get_bookmarks (tl_ui_wait_for_document (window))->len, ==, 1);
}

static TlRow
get_first_row (TlWindow *window, const char *id)
{
  TlTimelineView *view = TL_TIMELINE_VIEW (tl_ui_show_view (window, id));

  return tl_row_tree_get (tl_timeline_view_get_scene (view)->rows, 0);
}

static void
install_notes (const char *name, const char *path)
{
  g_autofree char *fixture = tl_test_fixture_path (name);
  g_autofree char *text = read_file (fixture);

  write_file (path, text);
}

/* Both fixtures hold the same work on the sample. */
static void
assert_fixture_is_restored (void)
{
  TlWindow *window = tl_ui_open_sample ();
  TlDocument *document = tl_window_get_document (window);
  TlAxis *axis = tl_document_get_axis (document);

  g_assert_cmpint (tl_range_length (tl_axis_get_visible (axis)), ==, 100 * TL_MILLISECOND);
  g_assert_cmpint (tl_axis_get_t2 (axis) - tl_axis_get_t1 (axis), ==, 10 * TL_MILLISECOND);
  g_assert_cmpstr (tl_document_get_filter (document), ==, "duration > 1ms");
  g_assert_cmpuint (tl_document_get_bookmarks (document)->len, ==, 2);
  TL_UI_WAIT (tl_ui_shows (tl_ui_find ("List of Bookmarks"), "10.0 ms\tThe slow request"));

  g_assert_cmpstr (get_first_row (window, "control-flow").name, ==, "worker-1");
  g_assert_cmpstr (get_first_row (window, "resources").name, ==, "CPU 1: State");
  g_assert_cmpstr (get_first_row (window, "counters").name, ==, "syscall_exit_write: ret");

  TL_UI_WAIT (tl_ui_shows (tl_ui_show_view (window, "functions"), "-D 4"));

  g_auto (GStrv) folders =
      tl_symbols_dup_search_paths (tl_symbols_get (tl_document_get_model (document)));

  g_assert_cmpstr (folders[0], ==, "/opt/board root");
}

static void
test_first_format (void)
{
  g_autofree char *sample = tl_test_sample_path ();
  g_autofree char *path = dup_notes_path (sample, tl_notes_store_dup_first_version_path);

  install_notes ("notes/version-1.ini", path);
  assert_fixture_is_restored ();
}

/* The sample would lose its notes if its marks, and so this name, changed. */
static void
test_second_format (void)
{
  g_autofree char *path = g_build_filename (g_get_user_data_dir (), "tracelight", "notes",
                                            "3e1ecc8356054d3a91c1b36885745ec7.ini", NULL);

  install_notes ("notes/version-2.ini", path);
  assert_fixture_is_restored ();
}

/* Notes of version 1 would not be found if this name changed. */
static void
test_first_notes_name (void)
{
  g_autoptr (TlSource) source = tl_source_new ((const char *[]){ "/traces/a", "/traces/b", NULL });
  g_autoptr (TlTraceset) traceset = tl_traceset_new ();
  g_auto (TlNotesSubject) subject = { NULL };

  tl_notes_store_identify (&subject, source, traceset);

  g_autofree char *path = tl_notes_store_dup_first_version_path (&subject);

  g_assert_true (g_str_has_suffix (path, "/tracelight/notes/505e2be1cc9264158ec95217d7f83ef8.ini"));
}

static void
copy_tree (const char *from, const char *to)
{
  g_assert_true (g_spawn_sync (NULL, (char *[]){ "cp", "-r", (char *) from, (char *) to, NULL },
                               NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, NULL, NULL, NULL));
}

static guint
count_bookmarks (const char *path)
{
  TlWindow *window = tl_ui_open (path);
  guint n_bookmarks = tl_document_get_bookmarks (tl_window_get_document (window))->len;

  tl_ui_close (window);
  return n_bookmarks;
}

static void
test_migration (void)
{
  g_autofree char *sample = tl_test_sample_path ();
  g_autofree char *other = tl_test_fixture_path ("oddities");
  g_autofree char *place = tl_test_scratch_path ("trace");
  g_autofree char *aside = tl_test_scratch_path ("other");
  g_autofree char *moved = tl_test_scratch_path ("moved");

  copy_tree (other, place);

  g_autofree char *path = dup_notes_path (place, tl_notes_store_dup_first_version_path);

  /* The bookmarks are at times that this other trace does not have. */
  install_notes ("notes/version-1.ini", path);
  g_assert_cmpuint (count_bookmarks (place), ==, 0);

  g_assert_no_errno (g_rename (place, aside));
  copy_tree (sample, place);
  g_assert_cmpuint (count_bookmarks (place), ==, 2);
  g_assert_no_errno (g_rename (place, moved));
  g_assert_cmpuint (count_bookmarks (moved), ==, 2);

  g_autofree char *backup = g_strconcat (path, ".migrated", NULL);

  g_assert_false (g_file_test (path, G_FILE_TEST_EXISTS));
  g_assert_true (g_file_test (backup, G_FILE_TEST_EXISTS));

  /* The same recording had other bookmarks at another path. */
  g_autofree char *second = dup_notes_path (sample, tl_notes_store_dup_first_version_path);

  write_file (second, "[Tracelight]\nVersion=1\n[Bookmark 1]\nNote=more\n"
                      "Begin=1798199011050000000\nEnd=1798199011050000000\n");
  g_assert_cmpuint (count_bookmarks (sample), ==, 3);
  g_assert_cmpuint (count_bookmarks (moved), ==, 3);
}

/* Two runs of a program, whose times both begin at 0. */
static void
test_moved_and_replaced (void)
{
  g_autofree char *place = tl_test_scratch_path ("trace.json");
  g_autofree char *moved = tl_test_scratch_path ("moved.json");

  write_file (place, "[{\"ph\":\"X\",\"name\":\"main\",\"ts\":0,\"dur\":50}]");

  TlWindow *window = tl_ui_open (place);

  tl_document_add_bookmark (tl_window_get_document (window), (TlRange){ 10, 20 }, "slow");
  g_assert_no_errno (g_rename (place, moved));
  write_file (place, "[{\"ph\":\"X\",\"name\":\"main\",\"ts\":0,\"dur\":60}]");
  tl_ui_key ("F5");
  g_assert_cmpuint (tl_document_get_bookmarks (tl_ui_wait_for_document (window))->len, ==, 0);
  tl_ui_close (window);

  g_assert_cmpuint (count_bookmarks (place), ==, 0);
  g_assert_cmpuint (count_bookmarks (moved), ==, 1);
}

static void
test_saving_onto_the_trace (void)
{
  g_autofree char *sample = tl_test_sample_path ();
  g_autofree char *place = tl_test_scratch_path ("session");
  g_autofree char *path = tl_test_scratch_path ("session/kernel/table.csv");

  copy_tree (sample, place);

  TlWindow *window = tl_ui_open (place);

  tl_ui_show_view (window, "statistics");
  tl_ui_click ("Export as CSV…");
  tl_ui_choose_file (path);
  TL_UI_WAIT (tl_ui_shows (window, "Nothing was written"));
  g_assert_false (g_file_test (path, G_FILE_TEST_EXISTS));
}

static void
test_grown_trace (void)
{
  g_autofree char *sample = tl_test_sample_path ();
  g_autofree char *kernel = g_build_filename (sample, "kernel", NULL);
  g_autofree char *user_space = g_build_filename (sample, "ust", NULL);
  g_autofree char *place = tl_test_scratch_path ("session");

  g_assert_no_errno (g_mkdir (place, 0700));
  copy_tree (kernel, place);

  TlWindow *window = tl_ui_open (place);

  tl_document_add_bookmark (tl_window_get_document (window), (TlRange){ 10, 20 }, "early");
  tl_ui_close (window);
  copy_tree (user_space, place);
  g_assert_cmpuint (count_bookmarks (place), ==, 1);
}

/* GSettings checks each value against the schema, so no key can change its name or its type. */
static void
test_first_settings (void)
{
  g_autofree char *fixture = tl_test_fixture_path ("settings-v1.ini");
  GSettings *settings = tl_application_get_settings (tl_ui_get_application ());
  g_autoptr (GKeyFile) file = g_key_file_new ();

  g_assert_true (g_key_file_load_from_file (file, fixture, G_KEY_FILE_NONE, NULL));

  g_autofree char *path = NULL;

  g_object_get (settings, "path", &path, NULL);

  g_auto (GStrv) keys = g_key_file_get_keys (file, path, NULL, NULL);

  for (char **key = keys; *key != NULL; key++)
    {
      g_autofree char *text = g_key_file_get_value (file, path, *key, NULL);

      g_assert_true (g_settings_set_value (settings, *key, g_variant_new_parsed (text)));
    }

  g_assert_true (tl_settings_claim (settings, NULL));

  TlWindow *window = tl_ui_new_window ();

  TL_UI_WAIT (tl_widget_is_dark (GTK_WIDGET (window)));
  TL_UI_WAIT (tl_ui_shows (window, "client + server"));
  tl_ui_click ("Try the Sample");
  tl_ui_wait_for_document (window);
  g_assert_null (tl_ui_lookup ("Open Traces"));
  g_assert_null (tl_ui_lookup ("Events Commands"));
}

static void
test_newer_settings (void)
{
  g_autoptr (GSettings) stored = tl_installation_open_settings ();
  g_autoptr (GSettings) settings = tl_installation_open_settings ();
  g_autoptr (GError) error = NULL;

  g_assert_true (tl_settings_claim (settings, NULL));
  g_assert_cmpuint (g_settings_get_uint (stored, "format-version"), ==, 1);

  g_settings_set_uint (stored, "format-version", 2);
  g_assert_false (tl_settings_claim (settings, &error));
  g_assert_nonnull (strstr (error->message, "A newer Tracelight"));

  g_settings_set_boolean (settings, "show-details", FALSE);
  g_assert_false (g_settings_get_boolean (settings, "show-details"));
  g_assert_true (g_settings_get_boolean (stored, "show-details"));
  g_assert_cmpuint (g_settings_get_uint (stored, "format-version"), ==, 2);
}

static void
test_unreadable_notes (void)
{
  static const char *const cases[][2] = {
    { "[Tracelight]\nVersion=3\n", "a newer Tracelight wrote it" },
    { "[Tracelight]\nVersion=1\n[Bookmark 1]\nBegin=x\n", "“Bookmark 1” is damaged" },
    { "\x01 nonsense", "Cannot read this trace’s bookmarks" },
  };
  g_autofree char *path = dup_sample_notes_path ();

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      write_file (path, cases[i][0]);

      TlWindow *window = tl_ui_open_sample ();

      TL_UI_WAIT (tl_ui_shows (window, cases[i][1]));
      TL_UI_WAIT (tl_ui_shows (window, path));
      tl_document_set_filter (tl_window_get_document (window), "tid == 1");
      tl_ui_close (window);

      g_autofree char *text = read_file (path);

      g_assert_cmpstr (text, ==, cases[i][0]);
    }
}

static void
test_side_by_side (void)
{
  g_autofree char *other = tl_test_fixture_path ("oddities");
  TlWindow *window = tl_ui_open_sample ();
  GtkWidget *first = GTK_WIDGET (tl_window_get_page (window));
  GtkWidget *second = GTK_WIDGET (tl_window_open (window, (const char *[]){ other, NULL }));

  tl_ui_wait_for_document (window);
  g_assert_false (gtk_widget_get_mapped (first));

  tl_ui_key ("F9");

  GtkWidget *details = GTK_WIDGET (tl_ui_show_view (window, "details"));
  int details_width = gtk_widget_get_allocated_width (details);

  tl_ui_click ("Show Two Traces Side by Side");
  tl_ui_click ("Show Two Traces Side by Side");
  g_assert_cmpint (gtk_widget_get_allocated_width (details), ==, details_width);

  tl_ui_click ("Show Two Traces Side by Side");
  g_assert_true (gtk_widget_get_mapped (first) && gtk_widget_get_mapped (second));
  g_assert_cmpint (gtk_widget_get_allocated_width (GTK_WIDGET (window)), <=, 1280);

  tl_ui_click_at (tl_ui_find_type (first, GTK_TYPE_DRAWING_AREA), 5, 5, GDK_BUTTON_PRIMARY);
  g_assert_cmpstr (gtk_window_get_title (GTK_WINDOW (window)), ==, "server");
  tl_ui_key ("<Alt>Page_Down");
  g_assert_cmpstr (gtk_window_get_title (GTK_WINDOW (window)), ==, "oddities");

  tl_ui_key ("<Control>w");
  g_assert_true (GTK_WIDGET (tl_window_get_page (window)) == first);
}

static void
test_joining (void)
{
  g_autofree char *other = tl_test_fixture_path ("oddities");
  TlWindow *window = tl_ui_open_sample ();
  TlDocument *document = tl_window_get_document (window);

  tl_document_add_bookmark (document, tl_axis_get_bounds (tl_document_get_axis (document)), "kept");
  tl_ui_key ("<Control>j");
  tl_ui_click ("Add Folder…");
  tl_ui_choose_file (other);
  tl_ui_click ("Time Offset of oddities");
  tl_ui_type ("-2 days");
  tl_ui_key ("Return");
  TL_UI_WAIT (tl_ui_shows (NULL, "is not a duration"));
  tl_ui_type ("-1.5ms");
  tl_ui_key ("Return");

  document = tl_ui_wait_for_document (window);

  TlTraceset *traceset = tl_model_get_traceset (tl_document_get_model (document));
  TlTrace *last = tl_traceset_get_trace (traceset, tl_traceset_get_n_traces (traceset) - 1);

  g_assert_cmpstr (tl_document_get_title (document), ==, "server + oddities");
  g_assert_cmpint (tl_trace_get_time_offset (tl_traceset_get_trace (traceset, 0)), ==, 0);
  g_assert_cmpint (tl_trace_get_time_offset (last), ==, -1500 * TL_MICROSECOND);
  g_assert_cmpstr (tl_document_get_bookmark (document, 0)->note, ==, "kept");

  /* The offset is shown as it can be read back. */
  tl_ui_key ("<Control>j");
  tl_ui_click ("Apply");
  g_assert_null (tl_ui_lookup ("Apply"));
  g_assert_true (tl_window_get_document (window) == document);
}

static void
test_cache_preferences (void)
{
  tl_ui_open_sample ();
  g_assert_cmpuint (tl_cache_get_size (), >, 0);

  tl_ui_key ("<Control>comma");
  tl_ui_click ("Clear the Cache");
  tl_ui_find ("0 bytes");
  g_assert_cmpuint (tl_cache_get_size (), ==, 0);

  gtk_widget_grab_focus (tl_ui_find ("Largest Size of the Cache, in GiB"));
  tl_ui_type ("1.5");
  tl_ui_key ("Escape");
  TL_UI_WAIT (tl_cache_get_limit () == G_GUINT64_CONSTANT (3) << 29);
}

int
main (int argc, char **argv)
{
  tl_ui_init (&argc, &argv);
  tl_ui_add ("/keeping/bookmarks", test_bookmarks);
  tl_ui_add ("/keeping/reopening", test_reopening);
  tl_ui_add ("/keeping/two-windows", test_two_windows);
  tl_ui_add ("/keeping/first-format", test_first_format);
  tl_ui_add ("/keeping/second-format", test_second_format);
  tl_ui_add ("/keeping/migration", test_migration);
  tl_ui_add ("/keeping/moved-and-replaced", test_moved_and_replaced);
  tl_ui_add ("/keeping/saving-onto-the-trace", test_saving_onto_the_trace);
  tl_ui_add ("/keeping/grown-trace", test_grown_trace);
  tl_ui_add ("/keeping/first-notes-name", test_first_notes_name);
  tl_ui_add ("/keeping/first-settings", test_first_settings);
  tl_ui_add ("/keeping/newer-settings", test_newer_settings);
  tl_ui_add ("/keeping/unreadable-notes", test_unreadable_notes);
  tl_ui_add ("/keeping/side-by-side", test_side_by_side);
  tl_ui_add ("/keeping/joining", test_joining);
  tl_ui_add ("/keeping/cache-preferences", test_cache_preferences);
  return tl_ui_run ();
}
