#include "control/recording/recorder.h"

#include "control/lttng/ledger.h"
#include "control/lttng/listing.h"
#include "control/lttng/operations.h"
#include "control/lttng/recording-name.h"
#include "control/lttng/recordings.h"
#include "control/recording/copies.h"
#include "control/recording/flight-trigger.h"
#include "control/recording/guard.h"
#include "control/recording/interrupted.h"
#include "control/recording/isolation.h"
#include "control/recording/program.h"
#include "control/transport/errors.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>

#define PERMILLE 1000

struct _TlRecorder
{
  GObject parent_instance;
  TlRecipe *recipe;
  TlProcessMode mode;
  GCancellable *stop;
  GPtrArray *warnings;
  int phase, permille, has_lost_session; /* Atomic. */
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
  TlGuard *guard;
  TlParams *session;
  gboolean has_started;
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

/* If we are killed, the ledger is all that leads to a remote trace. */
static void
note_remote_trace (Run *run)
{
  TlParams *host = tl_shell_get_host (run->shell);
  g_autoptr (TlParams) parts = tl_recorder_name_recording (run->recorder->recipe, host);
  char *earlier = tl_describe_interrupted (run->client, run->cancellable);

  if (earlier != NULL)
    g_ptr_array_add (run->recorder->warnings, earlier);

  tl_ledger_amend (host, tl_guard_get_folder (run->guard), NULL, "session",
                   tl_params_get (run->session, "session"), "machine",
                   tl_params_get (parts, "machine"), "subject", tl_params_get (parts, "subject"),
                   "unfetched", "true", NULL);
}

static gboolean
start_guard (Run *run, GError **error)
{
  const TlRecipe *recipe = run->recorder->recipe;
  g_autofree char *name = g_strdup_printf ("tracelight-%08x", g_random_int ());
  gboolean is_remote = tl_shell_is_remote (run->shell);

  run->guard = tl_guard_start (run->client, name, is_flight (recipe), error);
  if (run->guard == NULL)
    return FALSE;

  run->session = tl_params_new ("session", name, "folder",
                                is_remote ? tl_guard_get_folder (run->guard) : recipe->output,
                                "mode", is_flight (recipe) ? "snapshot" : "normal", "label",
                                "snapshot", "statedump", "true", NULL);
  if (is_remote)
    note_remote_trace (run);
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

  g_autofree char *pidfile =
      g_build_filename (tl_guard_get_folder (run->guard), TL_GUARDED_DAEMON_FILE, NULL);
  g_autoptr (TlParams) params = tl_params_new ("pidfile", pidfile, NULL);

  /* Here and below, what we would have to undo is not interrupted halfway. */
  return tl_start_daemon (run->client, params, NULL, error);
}

static gboolean
create_session (Run *run, GError **error)
{
  return tl_create_session (run->client, run->session, NULL, error) &&
         tl_recipe_apply (run->recorder->recipe, run->client,
                          tl_params_get (run->session, "session"), run->recorder->warnings,
                          run->cancellable, error);
}

/* FALSE also if the host does not say. */
static gboolean
is_session_gone (Run *run, GCancellable *cancellable)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (TlNode) sessions = tl_list_session_names (run->client, cancellable, &error);

  if (sessions == NULL)
    return g_error_matches (error, TL_CONTROL_ERROR, TL_CONTROL_ERROR_NO_DAEMON);

  return tl_node_find (sessions, TL_NODE_SESSION, tl_params_get (run->session, "session")) == NULL;
}

/* Asking whether the session is still there shows up in a kernel trace, so it is rare. */
static GTimeSpan
get_check_interval (Run *run)
{
  return tl_guard_get_patience (run->shell) * G_TIME_SPAN_SECOND / 2;
}

static gint64
get_deadline (GTimeSpan limit)
{
  return limit == TL_NO_TIMEOUT ? G_MAXINT64 : g_get_monotonic_time () + limit;
}

/* It ends early if the link or the session is gone. */
static void
wait_until_stopped (Run *run, GTimeSpan limit)
{
  GCancellable *stop = run->recorder->stop;
  gint64 deadline = get_deadline (limit);
  GTimeSpan interval = get_check_interval (run);

  for (GTimeSpan left; (left = deadline - g_get_monotonic_time ()) > 0;)
    if (!tl_guard_wait (run->guard, MIN (left, interval), stop) ||
        g_cancellable_is_cancelled (stop) || left <= interval || is_session_gone (run, stop))
      return;
}

static void
warn_of_status (Run *run)
{
  TlRecorder *self = run->recorder;
  int status = tl_process_get_status (run->program);
  g_autofree char *messages = tl_process_dup_messages (run->program);
  const char *last_break = strrchr (messages, '\n');

  /* Without a link, the status is that of ssh. */
  if (status != 0 && !g_cancellable_is_cancelled (self->stop) &&
      tl_shell_check_link (run->shell, run->cancellable, NULL))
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

/* A program is not ended just because its session is gone: that is for the user to decide.
 * Returns: whether it has exited. */
static gboolean
wait_for_program (Run *run, GTimeSpan limit)
{
  TlRecorder *self = run->recorder;
  gint64 deadline = get_deadline (limit);
  GTimeSpan interval = get_check_interval (run);

  for (GTimeSpan left; (left = deadline - g_get_monotonic_time ()) > 0;)
    {
      if (tl_process_wait (run->program, NULL, MIN (left, interval), self->stop, NULL))
        return TRUE;
      if (g_cancellable_is_cancelled (self->stop) || left <= interval)
        break;

      if (!tl_recorder_has_lost_session (self) && is_session_gone (run, self->stop))
        {
          g_atomic_int_set (&self->has_lost_session, TRUE);
          tell_news (_ ("The session or its daemon has ended, so the program runs on unrecorded."),
                     self);
        }
    }

  return FALSE;
}

static gboolean
trace (Run *run, GError **error)
{
  TlRecorder *self = run->recorder;
  GTimeSpan limit = (self->recipe->duration + TL_MICROSECOND - 1) / TL_MICROSECOND;

  if (!tl_start_session (run->client, run->session, run->cancellable, error))
    return FALSE;

  g_autoptr (TlFlightTrigger) trigger =
      self->recipe->trigger != NULL
          ? tl_flight_trigger_start (run->client, self->recipe, run->session, tell_news, self,
                                     run->cancellable, error)
          : NULL;

  if (self->recipe->trigger != NULL && trigger == NULL)
    return FALSE;

  run->has_started = TRUE;
  set_phase (self, TL_RECORDER_RECORDING);
  if (self->recipe->program == NULL)
    wait_until_stopped (run, limit);
  else if ((run->program = tl_program_start (run->client, self->recipe, self->mode, error)) == NULL)
    return FALSE;
  else if (wait_for_program (run, limit))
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
  if (!tl_download_recording (run->shell, download, run->cancellable, error))
    return FALSE;

  tl_ledger_amend (tl_shell_get_host (run->shell), folder, NULL, "unfetched", NULL, NULL);
  return TRUE;
}

static gboolean
end_session (Run *run, GError **error)
{
  TlOperation *end = is_flight (run->recorder->recipe) ? tl_record_snapshot : tl_stop_session;

  if (!end (run->client, run->session, run->cancellable, error))
    return FALSE;

  g_clear_pointer (&run->program, tl_process_free);
  return tl_destroy_session (run->client, run->session, NULL, error);
}

static gboolean
save (Run *run, GError **error)
{
  TlRecorder *self = run->recorder;
  const char *folder = tl_params_get (run->session, "folder");
  const char *cut_short = _ ("The session daemon ended during the recording, or someone destroyed "
                             "the session. The events from then on, and those that were still in "
                             "memory, are lost.");
  g_autoptr (GError) cause = NULL;

  set_phase (self, TL_RECORDER_SAVING);
  if (!end_session (run, &cause) && !is_session_gone (run, run->cancellable))
    {
      g_propagate_error (error, g_steal_pointer (&cause));
      return FALSE;
    }

  g_auto (GStrv) traces = tl_recordings_find (run->client, folder, run->cancellable, error);

  if (traces == NULL)
    return FALSE;
  if (*traces == NULL && cause != NULL)
    return tl_control_fail (error, TL_CONTROL_ERROR_NO_EVENTS, "%s", cut_short);
  if (*traces == NULL)
    return tl_control_fail (error, TL_CONTROL_ERROR_NO_EVENTS,
                            _ ("Nothing was recorded: no program used LTTng meanwhile. One that is "
                               "linked statically, or is set-user-ID, cannot report its calls."));

  if (cause != NULL)
    g_ptr_array_add (self->warnings, g_strdup (cut_short));
  return !tl_shell_is_remote (run->shell) || bring_home (run, folder, error);
}

/* @failure is nullable. */
static gboolean
strands_trace (Run *run, const GError *failure)
{
  return failure != NULL && run->has_started && tl_shell_is_remote (run->shell) &&
         !g_error_matches (failure, G_IO_ERROR, G_IO_ERROR_CANCELLED) &&
         !g_error_matches (failure, TL_CONTROL_ERROR, TL_CONTROL_ERROR_NO_EVENTS);
}

static void
destroy_unguarded_session (Run *run)
{
  if (!tl_shell_is_lost (run->shell) && !is_session_gone (run, NULL) &&
      !tl_destroy_session (run->client, run->session, NULL, NULL))
    g_ptr_array_add (run->recorder->warnings,
                     g_strdup_printf (_ ("If the session is still there, run “lttng destroy %s”."),
                                      tl_params_get (run->session, "session")));
}

static void
clean_up (Run *run, gboolean keeps_trace)
{
  g_clear_pointer (&run->program, tl_process_free);

  /* The guard destroys the session if it is still there. */
  if (run->guard != NULL)
    {
      g_autofree char *folder = g_strdup (tl_guard_get_folder (run->guard));

      if (tl_guard_finish (run->guard, keeps_trace))
        tl_ledger_forget (tl_shell_get_host (run->shell), folder, 0);
      else if (!keeps_trace)
        destroy_unguarded_session (run);
    }

  g_clear_object (&run->isolated);
  g_clear_pointer (&run->session, g_hash_table_unref);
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
  GError *failure = NULL;
  gboolean ok = check_recipe (self->recipe, &failure) &&
                tl_program_check (client, self->recipe, self->warnings, abort, &failure) &&
                isolate (&run, &failure) && start_guard (&run, &failure) &&
                find_daemon (&run, &failure) && create_session (&run, &failure) &&
                trace (&run, &failure) && save (&run, &failure);
  gboolean keeps_trace = strands_trace (&run, failure);

  if (keeps_trace)
    tl_explain_stranded_trace (run.client, tl_guard_get_folder (run.guard), &failure);
  if (!ok)
    g_propagate_error (error, failure);

  clean_up (&run, keeps_trace);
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

TlParams *
tl_recorder_name_recording (const TlRecipe *recipe, TlParams *host)
{
  g_autofree char *subject = g_path_get_basename (recipe->program  ? recipe->program[0]
                                                  : recipe->preset ? recipe->preset->name
                                                                   : "events");

  return tl_recording_name_new (host, subject);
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

gboolean
tl_recorder_has_lost_session (TlRecorder *self)
{
  return g_atomic_int_get (&self->has_lost_session);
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
