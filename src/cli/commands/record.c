/* The command that records a trace with LTTng. */
#include "cli/common/cli.h"
#include "control/recording/interrupted.h"
#include "control/recording/recorder.h"
#include "control/transport/hosts.h"
#include "core/text/text.h"
#include "core/text/time-format.h"

static char *preset_name, *duration_text, *event_list, *host_name;
static char *trigger_event, *trigger_filter, *trigger_rate;
static int buffer_mib;
static gboolean is_verbose, is_fetching;

static const GOptionEntry options[] = {
  { "preset", 0, 0, G_OPTION_ARG_STRING, &preset_name,
    "kernel, tracepoints, functions, all or flight", "NAME" },
  { "events", 0, 0, G_OPTION_ARG_STRING, &event_list,
    "Also record these: names or wildcards, with commas", "LIST" },
  { "duration", 0, 0, G_OPTION_ARG_STRING, &duration_text, "Stop after this long, such as 5s",
    "TIME" },
  { "buffer-size", 0, 0, G_OPTION_ARG_INT, &buffer_mib,
    "MiB of buffers for each CPU (default: " G_STRINGIFY (TL_DEFAULT_BUFFER_MIB) ")", "N" },
  { "trigger", 0, 0, G_OPTION_ARG_STRING, &trigger_event,
    "With --preset flight: also record a snapshot at this event, or at a “crash”", "EVENT" },
  { "trigger-filter", 0, 0, G_OPTION_ARG_STRING, &trigger_filter,
    "Only if the event matches this filter of LTTng's", "FILTER" },
  { "trigger-rate", 0, 0, G_OPTION_ARG_STRING, &trigger_rate,
    "once, once:N (at the Nth event) or every:N", "RATE" },
  { "host", 0, 0, G_OPTION_ARG_STRING, &host_name,
    "Record on a host of the window's list, or on any that ssh knows", "HOST" },
  { "fetch", 0, 0, G_OPTION_ARG_NONE, &is_fetching,
    "Do not record: fetch the trace that a broken link has left on --host" },
  { "verbose", 'v', 0, G_OPTION_ARG_NONE, &is_verbose, "Print each command that runs" },
  G_OPTION_ENTRY_NULL,
};

static gboolean
check_usage (TlCli *cli, const TlRecipe *recipe, GError **error)
{
  if (preset_name != NULL && recipe->preset == NULL)
    return tl_usage_error (
        error, "--preset is kernel, tracepoints, functions, all or flight, not “%s”", preset_name);
  if (recipe->output == NULL)
    return tl_usage_error (error, "record needs --output, a new folder for the trace");
  if (recipe->preset != NULL && recipe->preset->functions == TL_NEED_ALWAYS &&
      recipe->program == NULL)
    return tl_usage_error (error, "--preset %s needs a program to run, after --", preset_name);
  if (duration_text != NULL && recipe->duration < TL_MILLISECOND)
    return tl_usage_error (error, "--duration needs a unit, and at least 1ms");
  if (buffer_mib < 0 || buffer_mib > TL_MAX_BUFFER_MIB)
    return tl_usage_error (error, "--buffer-size is from 1 to %d", TL_MAX_BUFFER_MIB);
  if (trigger_event != NULL && (recipe->preset == NULL || !recipe->preset->flight))
    return tl_usage_error (error, "--trigger needs --preset flight");
  if (trigger_event != NULL && !g_regex_match_simple ("^[^, ]+$", trigger_event, G_REGEX_RAW, 0))
    return tl_usage_error (error, "--trigger is the name of one event, a wildcard, or crash");
  if (trigger_event == NULL && (trigger_filter != NULL || trigger_rate != NULL))
    return tl_usage_error (error, "--trigger-filter and --trigger-rate need --trigger");
  if (!g_regex_match_simple ("^(once|(once|every):[1-9]\\d{0,8})$", trigger_rate ?: "once",
                             G_REGEX_RAW, 0))
    return tl_usage_error (error, "--trigger-rate is once, once:N or every:N, not “%s”",
                           trigger_rate);

  return TRUE;
}

static void
add_events (TlRecipe *recipe, const char *events)
{
  if (g_strv_contains ((const char *const *) recipe->events, events))
    return;

  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();

  g_strv_builder_addv (builder, (const char **) recipe->events);
  g_strv_builder_add (builder, events);
  g_strfreev (recipe->events);
  recipe->events = g_strv_builder_end (builder);
}

/* A snapshot is to show what caused it: the event, or the calls of whichever program crashed. */
static void
add_trigger (TlRecipe *recipe)
{
  g_auto (GStrv) rate = g_strsplit (trigger_rate ?: "every", ":", 2);
  gboolean is_crash = g_str_equal (trigger_event, "crash");

  recipe->trigger = tl_params_new ("condition", is_crash ? "crash" : "event", "events",
                                   is_crash ? NULL : trigger_event, "filter", trigger_filter,
                                   "rate", rate[0], "count", rate[1], NULL);
  add_events (recipe, is_crash ? TL_FUNCTION_EVENTS : trigger_event);
}

static TlRecipe *
create_recipe (TlCli *cli, GError **error)
{
  g_autoptr (TlRecipe) recipe = g_new0 (TlRecipe, 1);
  g_autoptr (TlParams) lists = tl_params_new ("events", event_list, NULL);

  recipe->events = tl_params_split (lists, "events");
  recipe->preset = tl_preset_find (preset_name ?: *recipe->events == NULL ? "kernel" : NULL);
  recipe->program = g_strdupv ((GStrv) tl_cli_get_arguments (cli));
  recipe->output = g_strdup (tl_cli_get_output_path (cli));
  recipe->buffer_mib = buffer_mib;

  if (duration_text != NULL && !tl_duration_parse (duration_text, &recipe->duration, error))
    return NULL;

  if (!check_usage (cli, recipe, error))
    return NULL;

  if (trigger_event != NULL)
    add_trigger (recipe);
  return g_steal_pointer (&recipe);
}

static TlParams *
find_host (void)
{
  if (host_name == NULL)
    return tl_host_new_local ();

  g_autoptr (GError) warning = NULL;
  TlParams *host = tl_hosts_find (host_name, &warning);

  if (warning != NULL)
    tl_cli_warn ("%s", warning->message);
  return host;
}

static void
print_command (TlCommandLog *log, const TlLogEntry *entry)
{
  g_autofree char *command = tl_text_to_printable (entry->command, -1);

  g_printerr ("+ %s\n", command);
}

static void
announce_phase (TlRecorder *recorder)
{
  const TlRecipe *recipe = tl_recorder_get_recipe (recorder);
  TlRecorderPhase phase = tl_recorder_get_phase (recorder);

  if (phase == TL_RECORDER_RECORDING && recipe->program == NULL)
    g_printerr ("Recording. Press Ctrl+C to stop.\n");
  else if (phase == TL_RECORDER_COPYING)
    g_printerr ("Copying the trace to this computer.\n");
}

static void
print_news (TlRecorder *recorder, const char *text)
{
  g_autofree char *printable = tl_text_to_printable (text, -1);

  g_printerr ("%s\n", printable);
}

static void
stop_recorder (GCancellable *interruption, gpointer recorder)
{
  tl_recorder_stop (recorder);
}

/* Returns: (transfer full) (nullable) */
static TlClient *
connect_to_host (TlCli *cli, GError **error)
{
  g_autoptr (TlCommandLog) log = tl_command_log_new ();
  g_autoptr (TlParams) host = find_host ();

  if (is_verbose)
    g_signal_connect (log, "added", G_CALLBACK (print_command), NULL);
  return tl_client_connect (host, log, tl_cli_get_cancellable (cli), error);
}

static gboolean
fetch (TlCli *cli, GError **error)
{
  const char *output = tl_cli_get_output_path (cli);

  if (host_name == NULL || output == NULL)
    return tl_usage_error (error, "--fetch needs --host, and --output, a new folder for the trace");

  g_autoptr (TlClient) client = connect_to_host (cli, error);

  if (client == NULL || !tl_fetch_interrupted (client, output, tl_cli_get_cancellable (cli), error))
    return FALSE;

  g_printerr ("The trace is in %s\n", output);
  return TRUE;
}

static gboolean
run_record (TlCli *cli, GError **error)
{
  if (is_fetching)
    return fetch (cli, error);

  TlRecipe *recipe = create_recipe (cli, error);

  if (recipe == NULL)
    return FALSE;

  g_autoptr (TlRecorder) recorder = tl_recorder_new (recipe, TL_PROCESS_FOREGROUND);
  GCancellable *interruption = tl_cli_get_cancellable (cli);

  g_signal_connect (recorder, "phase-changed", G_CALLBACK (announce_phase), NULL);
  g_signal_connect (recorder, "news", G_CALLBACK (print_news), NULL);

  g_autoptr (TlClient) client = connect_to_host (cli, error);

  if (client == NULL)
    return FALSE;

  /* Ctrl+C ends the recording, but keeps it. */
  gulong handler = g_cancellable_connect (interruption, G_CALLBACK (stop_recorder), recorder, NULL);
  gboolean recorded = tl_recorder_run (recorder, client, NULL, error);
  GPtrArray *warnings = tl_recorder_get_warnings (recorder);

  g_cancellable_disconnect (interruption, handler);
  for (guint i = 0; i < warnings->len; i++)
    tl_cli_warn ("%s", (char *) warnings->pdata[i]);
  if (recorded)
    g_printerr ("The trace is in %s\n", recipe->output);
  return recorded;
}

const TlCliCommand tl_record_command = {
  .name = "record",
  .summary = "Record a trace with LTTng, for a while or during one run of a program",
  .arguments = "--output DIR [-- PROGRAM…]",
  .details = "Presets:\n"
             "  kernel       Scheduling, system calls, interrupts and disks (the default)\n"
             "  tracepoints  Those of applications: all, or the ones that --events names\n"
             "  functions    The calls of PROGRAM, built with -g -finstrument-functions\n"
             "  all          Kernel and functions\n"
             "  flight       What of both can be had, but only the moments before the end,\n"
             "               and before each --trigger\n\n"
             "It ends with PROGRAM, after --duration or on Ctrl+C, and keeps the trace.\n"
             "It uses a session of its own, and leaves none behind.",
  .options = options,
  .flags = TL_CLI_READS_NO_TRACE | TL_CLI_OWNS_OUTPUT | TL_CLI_ARGUMENTS_OPTIONAL,
  .run = run_record,
};
