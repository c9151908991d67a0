/* How the panel's dialogs guide the user and take failures: a real window on a real daemon. */
#include "control-driver.h"
#include "control/panel/forms/host-key-dialog.h"
#include "control/panel/tree/host-tree.h"

static void
assert_answer (const char *key, const char *expected)
{
  g_autofree char *value = tl_editor_dup_answer (find_editor (key));

  g_assert_cmpstr (value, ==, expected);
}

static gboolean
is_offered (TlWindow *window, const char *command)
{
  return g_action_group_get_action_enabled (
      gtk_widget_get_action_group (GTK_WIDGET (window), "control"), command);
}

static void
wait_for_dialog_to_close (void)
{
  TL_UI_WAIT (!GTK_IS_DIALOG (gtk_grab_get_current ()));
}

/* Each call adds a rule of the same name. */
static void
fill_in_rule (const char *filter)
{
  click_row ("session-1", GDK_BUTTON_PRIMARY);
  press ("Enable Events");
  answer ("which", "names");
  answer ("events", PROVIDER);
  unfold_options ();
  answer ("filter", filter);
  press ("Enable");
}

static void
correct_a_filter (TlWindow *window)
{
  fill_in_rule ("msg ==");

  GtkDialog *dialog = tl_ui_find_type (NULL, GTK_TYPE_DIALOG);

  TL_UI_WAIT (tl_ui_shows (dialog, "Cannot enable the events in “session-1”."));
  g_assert_cmpstr (
      gtk_header_bar_get_subtitle (GTK_HEADER_BAR (gtk_dialog_get_header_bar (dialog))), ==,
      "This computer · session-1");
  g_assert_false (tl_ui_shows (window, "Cannot enable"));
  assert_answer ("events", PROVIDER);
  assert_answer ("filter", "msg ==");

  answer ("filter", "msg == \"step 0\"");
  press ("Enable");
  wait_for_dialog_to_close ();
  g_assert_true (has_row (PROVIDER));
}

static int
locate_tree (TlWindow *window)
{
  int x, y;

  tl_ui_flush ();
  gtk_widget_translate_coordinates (tl_ui_find_type (window, TL_TYPE_HOST_TREE),
                                    GTK_WIDGET (window), 0, 0, &x, &y);
  return y;
}

static void
stop_and_open (TlWindow *window)
{
  int top = locate_tree (window);

  click_row ("session-1", GDK_BUTTON_PRIMARY);
  g_assert_true (is_offered (window, "add-channel"));
  press ("Start");
  TL_UI_WAIT (tl_ui_shows (window, "Active"));
  tl_test_emit (5);
  press ("Stop");
  press ("Open Latest Trace");
  g_assert_cmpuint (EVENT_COUNT (tl_ui_wait_for_document (window)), >=, 2);
  g_assert_false (is_offered (window, "add-channel"));
  g_assert_false (is_offered (window, "add-contexts"));

  g_autofree char *other = tl_test_fixture_path ("same-vtid");

  tl_window_open (window, TL_ARGV (other));
  tl_ui_wait_for_document (window);
  g_assert_cmpint (locate_tree (window), ==, top);
}

static void
test_session (void)
{
  TlWindow *window = open_connected ();

  press ("New Session");
  press ("Create");
  correct_a_filter (window);
  fill_in_rule ("msg == \"step 1\"");
  wait_for_dialog_to_close ();
  stop_and_open (window);

  click_row (PROVIDER, GDK_BUTTON_PRIMARY);
  press ("Disable");
  TL_UI_WAIT (tl_ui_shows (NULL, "• " PROVIDER ", where msg == \"step "));
  press ("Cancel");
  g_assert_true (tl_ui_shows (window, "Enabled"));
  press ("Disable");
  press ("Disable All");
  TL_UI_WAIT (tl_ui_shows (window, "Disabled"));
}

static void
test_new_host (void)
{
  g_autoptr (TlParams) host = tl_test_sshd_start ();

  if (host == NULL)
    return;

  TlWindow *window = tl_ui_new_window ();
  g_autofree char *config = tl_test_scratch_path ("ssh_config");
  g_autofree char *text = g_strdup_printf ("UserKnownHostsFile %s.known\nInclude %s\n", config,
                                           tl_params_get (host, "ssh_config"));

  tl_test_daemon_start ();
  g_assert_false (is_offered (window, "new-session"));
  press ("Add Host");
  unfold_options ();
  for (const char *const *key = TL_ARGV ("address", "port", "timeout"); *key != NULL; key++)
    answer (*key, tl_params_get (host, *key));
  answer ("ssh_config", config);
  press ("Save");
  TL_UI_WAIT (tl_ui_shows (NULL, "The host is saved. Cannot connect"));
  assert_answer ("ssh_config", config);

  g_assert_true (g_file_set_contents (config, text, -1, NULL));
  press ("Save");
  TL_UI_WAIT (tl_ui_shows (tl_ui_find_type (NULL, TL_TYPE_HOST_KEY_DIALOG), "SHA256:"));
  press ("Cancel");
  g_assert_false (has_row ("Sessions"));

  press ("Connect");
  press ("Accept");
  TL_UI_WAIT (has_row ("Sessions"));
}

static void
record_program (const char *count)
{
  g_autofree char *command = tl_quote_command (TL_ARGV (tl_test_traced_path (), count));

  answer ("until", "program");
  answer ("program", command);
  press ("Record");
}

static void
test_record_without_the_noisiest (void)
{
  TlWindow *window = open_connected ();

  tl_ui_key ("<Control>r");
  assert_answer ("preset", "tracepoints");
  answer ("preset", "kernel");
  g_assert_false (gtk_widget_is_sensitive (tl_ui_find ("Record")));
  answer ("preset", "tracepoints");
  record_program ("1000");

  TlDocument *noisy = tl_ui_wait_for_document (window);

  press ("What Fills the Buffers");
  TL_UI_WAIT (tl_ui_shows (NULL, "Without " TL_TEST_EVENT ", it holds about"));
  press ("Record Again…");
  TL_UI_WAIT (tl_ui_shows (NULL, "except " TL_TEST_EVENT));

  /* A failure keeps the choice of events. */
  g_autofree char *events = tl_editor_dup_answer (find_editor ("events"));

  answer ("program", "/no/such/program");
  press ("Record");
  press ("Try Again…");
  assert_answer ("events", events);
  assert_answer ("flight", "true");
  record_program ("1000");

  TL_UI_WAIT (tl_window_get_document (window) != noisy);

  TlTraceset *traceset =
      tl_model_get_traceset (tl_document_get_model (tl_ui_wait_for_document (window)));
  const char *path = tl_trace_get_path (tl_traceset_get_trace (traceset, 0));

  g_assert_cmpuint (tl_test_count_events (path, TL_TEST_EVENT), ==, 0);
  g_assert_cmpuint (tl_test_count_events (path, "lttng_ust_tracelog:*"), ==, 1);
}

int
main (int argc, char **argv)
{
  tl_test_lttng_isolate ();
  tl_ui_init (&argc, &argv);
  tl_ui_add ("/control-dialogs/session", test_session);
  tl_ui_add ("/control-dialogs/new-host", test_new_host);
  tl_ui_add ("/control-dialogs/record-without-the-noisiest", test_record_without_the_noisiest);
  return tl_test_lttng_run ();
}
