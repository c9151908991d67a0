#include "control/recording/recorder.h"
#include "control/recording/flight-trigger.h"

#include "control/lttng/listing.h"
#include "control/lttng/operations.h"
#include "control/lttng/recordings.h"
#include "control/recording/copies.h"
#include "control/recording/isolation.h"
#include "control/recording/program.h"
#include "control/transport/errors.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>

#define PERMILLE 1000

/* The daemon removes its PID file as the last thing that it does. */
#define STOP_DAEMON_SCRIPT                                                                         \
  "kill \"$(cat \"$1\")\" && while [ -e \"$1\" ]; do sleep 0.05 || sleep 1; done"

struct _TlRecorder
{
  GObject parent_instance;
  TlRecipe *recipe;
  TlProcessMode mode;
  GCancellable *stop;
  GPtrArray *warnings;
  int phase, permille; /* Atomic. */
};

G_DEFINE_FINAL_TYPE (TlRecorder, tl_recorder, G_TYPE_OBJECT)

/* What one run has made on the host, and so has to remove. */
typedef struct
{
  TlRecorder *recorder;
  TlClient *client;
  TlClient *isolated; /* Replaces the caller's as @client. */
  TlShell *shell;
  GCancellable *cancellable;
  char *scratch;
  char *pidfile; /* Of the daemon, if we started it. */
  TlParams *session;
  gboolean has_session;
  TlProcess *program;
} Run;

static guint phase_changed_signal, news_signal;

static void
tl_recorder_finalize (GObject *object)
{
  TlRecorder *self = TL_RECORDER (object);

  tl_recipe_free (self->recipe);
  g_object_unref (self->stop);
  g_ptr_array_unref (self->warnings);
  G_OBJECT_CLASS (tl_recorder_parent_class)->finalize (object);
}

static void
tl_recorder_class_init (TlRecorderClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = tl_recorder_finalize;
  phase_changed_signal = g_signal_new ("phase-changed", TL_TYPE_RECORDER, G_SIGNAL_RUN_LAST, 0,
                                       NULL, NULL, NULL, G_TYPE_NONE, 0);
  news_signal = g_signal_new ("news", TL_TYPE_RECORDER, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                              G_TYPE_NONE, 1, G_TYPE_STRING);
}

static void
tl_recorder_init (TlRecorder *self)
{
  self->stop = g_cancellable_new ();
  self->warnings = g_ptr_array_new_with_free_func (g_free);
}

TlRecorder *
tl_recorder_new (TlRecipe *recipe, TlProcessMode mode)
{
  TlRecorder *self = g_object_new (TL_TYPE_RECORDER, NULL);
  g_autofree char *output = recipe->output;

  recipe->output = g_canonicalize_filename (output, NULL);
  self->recipe = recipe;
  self->mode = mode;
  return self;
}

static void
set_phase (TlRecorder *self, TlRecorderPhase phase)
{
  g_atomic_int_set (&self->phase, phase);
  g_signal_emit (self, phase_changed_signal, 0);
}

static gboolean
is_flight (const TlRecipe *recipe)
{
  return recipe->preset != NULL && recipe->preset->flight;
}

static gboolean
check_recipe (const TlRecipe *recipe, GError **error)
{
  if (recipe->preset != NULL && recipe->preset->functions == TL_NEED_ALWAYS &&
      recipe->program == NULL)
    return tl_control_fail (error, TL_CONTROL_ERROR_INVALID,
                            _ ("Name the program whose functions are to be recorded."));

  if (g_mkdir_with_parents (recipe->output, 0700) != 0 || g_access (recipe->output, W_OK) != 0)
    return tl_control_fail (error, TL_CONTROL_ERROR_INVALID,
                            _ ("Cannot write to %s: %s. Choose another folder."), recipe->output,
                            g_strerror (errno));

  g_autoptr (GDir) folder = g_dir_open (recipe->output, 0, error);

  return folder != NULL &&
         (g_dir_read_name (folder) == NULL ||
          tl_control_fail (error, TL_CONTROL_ERROR_INVALID,
                           _ ("%s is not empty. Choose a new folder, so that traces do not mix."),
                           recipe->output));
}

static gboolean
make_scratch (Run *run, GError **error)
{
  g_autofree char *output =
      tl_shell_run_script (run->shell, TL_RUN_DEFAULT,
                           "mktemp -d \"${TMPDIR:-/tmp}/tracelight-XXXXXX\"", NULL, NULL, error);

  if (output == NULL)
    return FALSE;

  /* A login script may have printed something first. */
  const char *last_break = strrchr (g_strchomp (output), '\n');

  run->scratch = g_strdup (last_break != NULL ? last_break + 1 : output);
  return TRUE;
}

static gboolean
isolate (Run *run, GError **error)
{
  run->isolated = tl_isolate_program (run->client, run->recorder->recipe, run->recorder->warnings,
                                      run->cancellable, error);
  if (run->isolated == NULL)
    return FALSE;

  run->client = run->isolated;
  run->shell = tl_client_get_shell (run->client);
  return TRUE;
}

static gboolean
find_daemon (Run *run, GError **error)
{
  g_autoptr (GError) cause = NULL;

  if (tl_client_tell (run->client, TL_RUN_QUERY, "list", NULL, run->cancellable, &cause))
    return TRUE;

  if (!g_error_matches (cause, TL_CONTROL_ERROR, TL_CONTROL_ERROR_NO_DAEMON))
    {
      g_propagate_error (error, g_steal_pointer (&cause));
      return FALSE;
    }

  g_autofree char *pidfile = g_build_filename (run->scratch, "daemon.pid", NULL);
  g_autoptr (TlParams) params = tl_params_new ("pidfile", pidfile, NULL);

  /* Here and below, what we would have to undo is not interrupted halfway. */
  if (!tl_start_daemon (run->client, params, NULL, error))
    return FALSE;

  run->pidfile = g_steal_pointer (&pidfile);
  return TRUE;
}

static gboolean
create_session (Run *run, GError **error)
{
  const TlRecipe *recipe = run->recorder->recipe;
  g_autofree char *name = g_strdup_printf ("tracelight-%08x", g_random_int ());
  g_autofree char *folder = tl_shell_is_remote (run->shell)
                                ? g_build_filename (run->scratch, "trace", NULL)
                                : g_strdup (recipe->output);

  run->session = tl_params_new ("session", name, "folder", folder, "mode",
                                is_flight (recipe) ? "snapshot" : "normal", "label", "snapshot",
                                "statedump", "true", NULL);
  run->has_session = tl_create_session (run->client, run->session, NULL, error);

  return run->has_session && tl_recipe_apply (recipe, run->client, name, run->recorder->warnings,
                                              run->cancellable, error);
}

static void
sleep_until_stopped (GCancellable *stop, GTimeSpan limit)
{
  gint64 deadline = limit == TL_NO_TIMEOUT ? G_MAXINT64 : g_get_monotonic_time () + limit;
  GPollFD fd;
  GTimeSpan left;

  g_cancellable_make_pollfd (stop, &fd);
  while (!g_cancellable_is_cancelled (stop) && (left = deadline - g_get_monotonic_time ()) > 0)
    g_poll (&fd, 1, MIN (left / G_TIME_SPAN_MILLISECOND + 1, G_MAXINT));
  g_cancellable_release_fd (stop);
}

static void
warn_of_status (Run *run)
{
  TlRecorder *self = run->recorder;
  int status = tl_process_get_status (run->program);
  g_autofree char *messages = tl_process_dup_messages (run->program);
  const char *last_break = strrchr (messages, '\n');

  if (status != 0 && !g_cancellable_is_cancelled (self->stop))
    g_ptr_array_add (
        self->warnings,
        g_strchomp (g_strdup_printf (_ ("%s ended with status %d. %s"), self->recipe->program[0],
                                     status, last_break != NULL ? last_break + 1 : messages)));
}

static void
tell_news (const char *text, gpointer recorder)
{
  g_signal_emit (recorder, news_signal, 0, text);
}

static gboolean
trace (Run *run, GError **error)
{
  TlRecorder *self = run->recorder;
  GTimeSpan limit = (self->recipe->duration + TL_MICROSECOND - 1) / TL_MICROSECOND;

  if (!tl_start_session (run->client, run->session, run->cancellable, error))
    return FALSE;

  g_autoptr (TlFlightTrigger) trigger = NULL;

  if (self->recipe->trigger != NULL &&
      (trigger = tl_flight_trigger_start (run->client, self->recipe, run->session, tell_news, self,
                                          run->cancellable, error)) == NULL)
    return FALSE;

  set_phase (self, TL_RECORDER_RECORDING);
  if (self->recipe->program == NULL)
    sleep_until_stopped (self->stop, limit);
  else if ((run->program = tl_program_start (run->client, self->recipe, self->mode, error)) == NULL)
    return FALSE;
  else if (tl_process_wait (run->program, NULL, limit, self->stop, NULL))
    warn_of_status (run);

  return !g_cancellable_set_error_if_cancelled (run->cancellable, error);
}

static void
on_copied (double fraction, gpointer data)
{
  g_atomic_int_set (&TL_RECORDER (data)->permille, (int) (fraction * PERMILLE));
}

static gboolean
bring_home (Run *run, const char *folder, GError **error)
{
  TlRecorder *self = run->recorder;
  TlDownload download = { folder, self->recipe->output, .progress = on_copied, .data = self };

  set_phase (self, TL_RECORDER_COPYING);
  if (tl_download_recording (run->shell, download, run->cancellable, error))
    return TRUE;

  if (!g_cancellable_is_cancelled (run->cancellable))
    {
      g_prefix_error (error, _ ("The trace stays in %s on %s. "), folder,
                      tl_shell_get_name (run->shell));
      g_clear_pointer (&run->scratch, g_free);
    }
  return FALSE;
}

static gboolean
save (Run *run, GError **error)
{
  TlRecorder *self = run->recorder;
  const char *folder = tl_params_get (run->session, "folder");
  TlOperation *end = is_flight (self->recipe) ? tl_record_snapshot : tl_stop_session;

  set_phase (self, TL_RECORDER_SAVING);
  if (!end (run->client, run->session, run->cancellable, error))
    return FALSE;

  g_clear_pointer (&run->program, tl_process_free);
  if (!tl_destroy_session (run->client, run->session, NULL, error))
    return FALSE;
  run->has_session = FALSE;

  g_auto (GStrv) traces = tl_recordings_find (run->client, folder, run->cancellable, error);

  if (traces == NULL)
    return FALSE;
  if (*traces == NULL)
    return tl_control_fail (error, TL_CONTROL_ERROR_NO_EVENTS,
                            _ ("Nothing was recorded: no program used LTTng meanwhile. One that is "
                               "linked statically, or is set-user-ID, cannot report its calls."));

  return !tl_shell_is_remote (run->shell) || bring_home (run, folder, error);
}

static void
run_quietly (Run *run, const char *script, const char *argument)
{
  g_free (tl_shell_run_script (run->shell, TL_RUN_DEFAULT, script, TL_ARGV (argument), NULL, NULL));
}

static void
clean_up (Run *run)
{
  g_clear_pointer (&run->program, tl_process_free);
  if (run->has_session && !tl_destroy_session (run->client, run->session, NULL, NULL))
    g_ptr_array_add (run->recorder->warnings,
                     g_strdup_printf (_ ("If the session is still there, run “lttng destroy %s”."),
                                      tl_params_get (run->session, "session")));

  if (run->pidfile != NULL)
    {
      g_autoptr (TlNode) sessions = tl_list_session_names (run->client, NULL, NULL);

      /* Someone else may have come to rely on our daemon. */
      if (sessions != NULL && sessions->children->len == 0)
        run_quietly (run, STOP_DAEMON_SCRIPT, run->pidfile);
    }

  if (run->scratch != NULL)
    run_quietly (run, "rm -rf \"$1\"", run->scratch);

  g_clear_object (&run->isolated);
  g_clear_pointer (&run->session, g_hash_table_unref);
  g_free (run->pidfile);
  g_free (run->scratch);
}

static void
on_cancelled (GCancellable *cancellable, gpointer data)
{
  tl_recorder_stop (data);
}

gboolean
tl_recorder_run (TlRecorder *self, TlClient *client, GCancellable *cancellable, GError **error)
{
  g_autoptr (GCancellable) abort = cancellable ? g_object_ref (cancellable) : g_cancellable_new ();
  Run run = { self, client, NULL, tl_client_get_shell (client), abort };
  gboolean output_existed = g_file_test (self->recipe->output, G_FILE_TEST_EXISTS);
  gulong handler = g_cancellable_connect (abort, G_CALLBACK (on_cancelled), self, NULL);
  gboolean ok = check_recipe (self->recipe, error) &&
                tl_program_check (client, self->recipe, self->warnings, abort, error) &&
                make_scratch (&run, error) && isolate (&run, error) && find_daemon (&run, error) &&
                create_session (&run, error) && trace (&run, error) && save (&run, error);

  clean_up (&run);
  g_cancellable_disconnect (abort, handler);

  /* This leaves a folder that holds anything. */
  if (!ok && !output_existed)
    g_rmdir (self->recipe->output);
  return ok;
}

void
tl_recorder_stop (TlRecorder *self)
{
  g_cancellable_cancel (self->stop);
}

gboolean
tl_recorder_owns_session (const char *name)
{
  return g_regex_match_simple ("^tracelight-[0-9a-f]{8}$", name, G_REGEX_RAW, 0);
}

const TlRecipe *
tl_recorder_get_recipe (TlRecorder *self)
{
  return self->recipe;
}

TlRecorderPhase
tl_recorder_get_phase (TlRecorder *self)
{
  return g_atomic_int_get (&self->phase);
}

double
tl_recorder_get_fraction (TlRecorder *self)
{
  return (double) g_atomic_int_get (&self->permille) / PERMILLE;
}

GPtrArray *
tl_recorder_get_warnings (TlRecorder *self)
{
  return self->warnings;
}
