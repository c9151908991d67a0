#include "control/panel/jobs/recording-job.h"

#include "control/lttng/ledger.h"
#include "control/transport/hosts.h"
#include "control/transport/paths.h"
#include "core/base/files.h"

#include <glib-unix.h>
#include <glib/gi18n.h>

#define PERCENT 100

static const int fatal_signals[] = { SIGINT, SIGTERM, SIGHUP };

typedef struct
{
  TlRecordingJob *recording;
  int number;
  guint source;
} SignalWatch;

struct _TlRecordingJob
{
  TlParams *host;
  TlCommandLog *log;
  TlClient *client;
  TlRecorder *recorder;
  TlParams *name; /* The recording's, and its parts. */
  TlWorker *worker;
  GError *error;
  gint64 recording_since; /* As far as the main loop has seen. */
  SignalWatch watches[G_N_ELEMENTS (fatal_signals)];
  TlWorkDoneFunc done;
  gpointer data;
};

static char *
choose_output (TlParams *answers, const char *name)
{
  g_autofree char *parent =
      tl_path_resolve (tl_params_get (answers, "folder") ?: "~/lttng-traces", g_get_home_dir ());
  char *output = g_build_filename (parent, name, NULL);

  for (guint number = 2; g_file_test (output, G_FILE_TEST_EXISTS); number++)
    {
      g_free (output);
      output = g_strdup_printf ("%s/%s (%u)", parent, name, number);
    }

  return output;
}

static TlRecipe *
create_recipe (TlParams *answers, gboolean is_remote)
{
  TlRecipe *recipe = g_new0 (TlRecipe, 1);

  recipe->preset = tl_params_has (answers, "flight")
                       ? &tl_bare_flight_preset
                       : tl_preset_find (tl_params_get (answers, "preset"));
  recipe->events = tl_params_split (answers, "events");
  recipe->duration = tl_params_get_number (answers, "seconds") * TL_SECOND;
  recipe->buffer_mib = tl_params_get_number (answers, "buffer_mib");

  if (tl_params_has (answers, "program") &&
      g_shell_parse_argv (tl_params_get (answers, "program"), NULL, &recipe->program, NULL) &&
      !is_remote && g_str_has_prefix (recipe->program[0], "~/"))
    {
      g_autofree char *typed = recipe->program[0];

      recipe->program[0] = tl_path_resolve (typed, g_get_home_dir ());
    }

  return recipe;
}

static void
work (gpointer data, GCancellable *cancellable)
{
  TlRecordingJob *self = data;

  if (self->client == NULL)
    self->client = tl_client_connect (self->host, self->log, cancellable, &self->error);
  if (self->client != NULL)
    tl_recorder_run (self->recorder, self->client, cancellable, &self->error);

  const char *output = tl_recorder_get_recipe (self->recorder)->output;

  /* The folder was made for this recording. */
  if (g_error_matches (self->error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    tl_remove_tree (output);
  else if (g_file_test (output, G_FILE_TEST_IS_DIR))
    tl_ledger_amend (NULL, output, NULL, "machine", tl_params_get (self->name, "machine"),
                     "subject", tl_params_get (self->name, "subject"), "time",
                     tl_params_get (self->name, "time"), NULL);
  g_clear_object (&self->client);
}

static void
on_work_done (gpointer data)
{
  TlRecordingJob *self = data;

  self->done (self->data);
}

/* Discards the recording, as closing the window does. */
static gboolean
on_fatal_signal (gpointer data)
{
  SignalWatch *watch = data;

  g_clear_pointer (&watch->recording->worker, tl_worker_free);
  signal (watch->number, SIG_DFL);
  raise (watch->number);
  return G_SOURCE_CONTINUE;
}

TlRecordingJob *
tl_recording_job_start (TlHostList *hosts, TlParams *answers, TlWorkDoneFunc done, gpointer data)
{
  TlConnection *connection =
      tl_host_list_find (hosts, tl_params_get (answers, "host")) ?: tl_host_list_get (hosts, 0);
  TlRecordingJob *self = g_new0 (TlRecordingJob, 1);

  self->host = tl_params_copy (tl_connection_get_host (connection));
  self->log = g_object_ref (tl_host_list_get_log (hosts));
  g_set_object (&self->client, tl_connection_get_client (connection));

  TlRecipe *recipe = create_recipe (answers, tl_host_is_remote (self->host));

  self->name = tl_recorder_name_recording (recipe, self->host);
  recipe->output = choose_output (answers, tl_params_get (self->name, "recording"));
  self->recorder = tl_recorder_new (recipe, TL_PROCESS_DETACHED);
  self->done = done;
  self->data = data;

  for (gsize i = 0; i < G_N_ELEMENTS (fatal_signals); i++)
    self->watches[i] =
        (SignalWatch){ self, fatal_signals[i],
                       g_unix_signal_add (fatal_signals[i], on_fatal_signal, &self->watches[i]) };

  self->worker = tl_worker_start (work, on_work_done, self);
  return self;
}

void
tl_recording_job_free (TlRecordingJob *self)
{
  tl_worker_free (self->worker);
  for (gsize i = 0; i < G_N_ELEMENTS (fatal_signals); i++)
    g_source_remove (self->watches[i].source);

  g_clear_error (&self->error);
  g_object_unref (self->recorder);
  g_hash_table_unref (self->name);
  g_object_unref (self->log);
  g_hash_table_unref (self->host);
  g_free (self);
}

TlRecorder *
tl_recording_job_get_recorder (TlRecordingJob *self)
{
  return self->recorder;
}

const char *
tl_recording_job_get_host_name (TlRecordingJob *self)
{
  return tl_params_get (self->host, "host");
}

void
tl_recording_job_discard (TlRecordingJob *self)
{
  tl_worker_cancel (self->worker);
}

const GError *
tl_recording_job_get_error (TlRecordingJob *self)
{
  return self->error;
}

static char *
describe_recording (TlRecordingJob *self)
{
  const TlRecipe *recipe = tl_recorder_get_recipe (self->recorder);

  if (self->recording_since == 0)
    self->recording_since = g_get_monotonic_time ();

  int seconds = (g_get_monotonic_time () - self->recording_since) / G_TIME_SPAN_SECOND;

  if (tl_recorder_has_lost_session (self->recorder))
    return g_strdup_printf (_ ("The session or its daemon has ended, so %s runs on unrecorded. "
                               "Press Stop to end it and see what was saved."),
                            recipe->program[0]);
  if (recipe->duration != 0)
    return g_strdup_printf (_ ("Recording: %d s left."),
                            MAX ((int) (recipe->duration / TL_SECOND) - seconds, 0));
  if (recipe->program != NULL)
    return g_strdup_printf (_ ("Recording until %s ends: %d s so far."), recipe->program[0],
                            seconds);

  return g_strdup_printf (_ ("Recording: %d s so far. Press Stop to see the trace."), seconds);
}

char *
tl_recording_job_describe (TlRecordingJob *self)
{
  switch (tl_recorder_get_phase (self->recorder))
    {
    case TL_RECORDER_PREPARING:
      return g_strdup (_ ("Preparing to record…"));
    case TL_RECORDER_RECORDING:
      return describe_recording (self);
    case TL_RECORDER_SAVING:
      return g_strdup (_ ("Saving the trace…"));
    default:
      return g_strdup_printf (_ ("Copying the trace to this computer: %.0f%%"),
                              tl_recorder_get_fraction (self->recorder) * PERCENT);
    }
}
