#include "cli/common/cli.h"

#include "cli/common/monitor.h"
#include "cli/common/options.h"
#include "control/recording/watched-session.h"
#include "core/base/time-unit.h"
#include "core/text/text.h"
#include "core/text/time-format.h"
#include "core/trace/output-guard.h"
#include "readers/open.h"
#include "state/analyses/analyses.h"
#include "state/analyses/calls/shared-tids.h"
#include "state/analyses/calls/symbols.h"
#include "state/analyses/calls/tracker/tracker.h"
#include "state/model/scan.h"
#include "state/tables/calls/call-arguments.h"

#include <stdio.h>
#include <unistd.h>

#define MAX_PRINTED_WARNINGS 20

typedef struct
{
  TlModel *model;
  TlRange range;

  /* The options that gave the range, as tl_cli_set_range() takes them. */
  const char *prefix;
  const char *begin;
  const char *end;
} Subject;

struct _TlCli
{
  TlCliOptions options;
  GCancellable *cancellable;
  TlMonitor *monitor;
  TlOutput *output;
  GArray *subjects;
};

/* Messages */

void
tl_cli_warn (const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_autofree char *message = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  g_autofree char *printable = tl_text_to_printable (message, -1);

  fprintf (stderr, TL_CLI_PROGRAM ": warning: %s\n", printable);
}

static void
print_warnings (TlModel *model)
{
  g_autoptr (GPtrArray) warnings = tl_traceset_list_warnings (tl_model_get_traceset (model));
  g_auto (GStrv) problems = tl_symbols_dup_problems (tl_symbols_get (model));

  for (char **problem = problems; *problem != NULL; problem++)
    tl_cli_warn ("%s", *problem);
  for (guint i = 0; i < MIN (warnings->len, MAX_PRINTED_WARNINGS); i++)
    {
      g_autofree char *text = tl_warning_to_string (g_ptr_array_index (warnings, i));

      tl_cli_warn ("%s", text);
    }
  if (warnings->len > MAX_PRINTED_WARNINGS)
    tl_cli_warn ("%u more; “" TL_CLI_PROGRAM " info” lists them all",
                 warnings->len - MAX_PRINTED_WARNINGS);
}

/* A time outside the trace gives an empty or too wide an answer, which would look normal. */
static void
warn_of_times_outside (const Subject *subject)
{
  if (subject->begin == NULL && subject->end == NULL)
    return;

  TlRange events = tl_scan_find_extent (subject->model);

  if (subject->range.begin > events.end || (subject->end && subject->range.end > events.end))
    events = tl_scan_confirm_extent (subject->model);

  g_autofree char *of_begin =
      subject->begin ? tl_time_explain_outside (subject->range.begin, events) : NULL;
  g_autofree char *of_end =
      subject->end ? tl_time_explain_outside (subject->range.end, events) : NULL;

  if (of_begin != NULL)
    tl_cli_warn ("%sbegin %s %s", subject->prefix, subject->begin, of_begin);
  if (of_end != NULL)
    tl_cli_warn ("%send %s %s", subject->prefix, subject->end, of_end);
}

/* Options and output */

const char *const *
tl_cli_get_arguments (TlCli *self)
{
  return (const char *const *) self->options.arguments;
}

TlFormat
tl_cli_get_format (TlCli *self)
{
  return self->options.format;
}

GCancellable *
tl_cli_get_cancellable (TlCli *self)
{
  return self->cancellable;
}

TlOutput *
tl_cli_get_output (TlCli *self)
{
  if (self->output == NULL)
    self->output = tl_output_new_for_stdout ();
  return self->output;
}

const char *
tl_cli_get_output_path (TlCli *self)
{
  return self->options.output;
}

static gboolean
writes_to_stdout (TlCli *self)
{
  const char *path = self->options.output;

  return path == NULL || g_str_equal (path, "-") || g_str_equal (path, "/dev/stdout");
}

gboolean
tl_cli_open_output (TlCli *self, GError **error)
{
  g_return_val_if_fail (self->output == NULL, FALSE);

  self->output = writes_to_stdout (self) ? tl_output_new_for_stdout ()
                                         : tl_output_new_for_file (self->options.output, error);
  return self->output != NULL;
}

/* Traces */

gboolean
tl_cli_has_range (TlCli *self)
{
  return self->options.begin || self->options.end;
}

static Subject *
find_subject (TlCli *self, TlModel *model)
{
  Subject *subject = &g_array_index (self->subjects, Subject, self->subjects->len - 1);

  while (subject->model != model)
    subject--;
  return subject;
}

TlRange
tl_cli_get_range (TlCli *self, TlModel *model)
{
  return find_subject (self, model)->range;
}

gboolean
tl_cli_set_range (TlCli *self, TlModel *model, const char *prefix, const char *begin,
                  const char *end, GError **error)
{
  TlRange range = TL_RANGE_ALL;

  if ((begin != NULL || end != NULL) &&
      !tl_cli_parse_range (prefix, begin, end, tl_scan_find_origin (model), &range, error))
    return FALSE;

  *find_subject (self, model) = (Subject){ model, range, prefix, begin, end };
  return TRUE;
}

/* From here on a signal kills at once, unless there is an unfinished file to remove. */
static void
begin_printing (TlCli *self)
{
  tl_monitor_set_printing (self->monitor, writes_to_stdout (self));
}

static gboolean
check_output (TlCli *self, TlTraceset *traceset, GError **error)
{
  if (writes_to_stdout (self))
    return TRUE;

  for (char **sysroot = self->options.sysroots; sysroot != NULL && *sysroot != NULL; sysroot++)
    if (tl_paths_are_one_file (self->options.output, *sysroot))
      return tl_usage_error (error,
                             "Nothing was written: %s holds the trace's symbols, as --sysroot "
                             "says. Choose another place.",
                             self->options.output);

  return tl_traceset_check_output (traceset, self->options.output, error);
}

static TlModel *
open_paths (TlCli *self, const char *const *paths, GError **error)
{
  TlOpenOptions options = { .reader = self->options.reader,
                            .no_cache = self->options.no_cache,
                            .open_session = tl_watched_session_open };
  Subject subject = { .range = TL_RANGE_ALL };

  tl_monitor_set_printing (self->monitor, FALSE);
  tl_monitor_begin (self->monitor, "Opening", NULL, NULL);
  g_autoptr (TlTraceset) traceset = tl_open_traceset (paths, &options, self->cancellable, error);
  tl_monitor_end (self->monitor);
  if (traceset == NULL || !check_output (self, traceset, error))
    return NULL;

  if (!tl_time_unit_hold (tl_traceset_counts_ticks (traceset)))
    {
      g_set_error (error, TL_ERROR, TL_ERROR_USAGE,
                   "Cannot compare with %s: one trace has times, and the other ticks of an unknown "
                   "length",
                   *paths);
      return NULL;
    }

  subject.model =
      tl_model_new (traceset, self->options.no_cache ? TL_MODEL_NO_CACHE : TL_MODEL_DEFAULT);
  tl_symbols_set_search_paths (tl_symbols_get (subject.model),
                               (const char *const *) self->options.sysroots);

  g_array_append_val (self->subjects, subject);
  if (!tl_cli_set_range (self, subject.model, "--", self->options.begin, self->options.end, error))
    return NULL;
  return subject.model;
}

TlModel *
tl_cli_open_paths (TlCli *self, const char *const *paths, GError **error)
{
  TlModel *model = open_paths (self, paths, error);

  begin_printing (self);
  return model;
}

TlModel *
tl_cli_open_model (TlCli *self, GError **error)
{
  return tl_cli_open_paths (self, tl_cli_get_arguments (self), error);
}

void
tl_cli_close_models (TlCli *self)
{
  for (guint i = 0; i < self->subjects->len; i++)
    {
      warn_of_times_outside (&g_array_index (self->subjects, Subject, i));
      print_warnings (g_array_index (self->subjects, Subject, i).model);
    }
  g_array_set_size (self->subjects, 0);
}

static double
get_load_progress (gpointer model)
{
  return tl_model_get_progress (model);
}

gboolean
tl_cli_load (TlCli *self, TlModel *model, GError **error)
{
  tl_monitor_begin (self->monitor, "Indexing", get_load_progress, model);
  gboolean is_loaded =
      tl_model_is_loaded (model) || tl_model_load (model, self->cancellable, error);
  tl_monitor_end (self->monitor);
  begin_printing (self);
  return is_loaded;
}

TlModel *
tl_cli_load_model (TlCli *self, GError **error)
{
  TlModel *model = open_paths (self, tl_cli_get_arguments (self), error);

  return model != NULL && tl_cli_load (self, model, error) ? model : NULL;
}

static const char *const *
get_parameters (TlCli *self)
{
  return (const char *const *) self->options.parameters->pdata;
}

TlTableCursor *
tl_cli_new_cursor (TlCli *self, GError **error)
{
  return tl_table_cursor_new (self->options.command->table, get_parameters (self), error);
}

static void
warn_if_shared (TlModel *model, const TlCallFilter *filter, gint64 tid)
{
  gboolean spans_hosts;
  guint n_threads = tl_call_filter_count_holders (filter, model, tid, &spans_hosts);

  if (n_threads > 1)
    tl_cli_warn ("%u threads have the TID %" G_GINT64_FORMAT ", and all are included. %s",
                 n_threads, tid,
                 spans_hosts ? "Choose a host with --host"
                             : "They are of different processes, recordings or times");
}

TlCallScope *
tl_cli_open_calls (TlCli *self, const char *const *paths, GError **error)
{
  const char *host_name = tl_arguments_find (get_parameters (self), "host");
  g_autoptr (TlCallFilter) filter = tl_call_filter_parse (get_parameters (self), NULL, error);
  TlModel *model =
      filter ? open_paths (self, paths ? paths : tl_cli_get_arguments (self), error) : NULL;
  guint host;

  if (model == NULL || !tl_model_find_host (model, host_name, &host, error))
    return NULL;
  if ((filter->tids->len > 0 || host_name != NULL ||
       tl_traceset_has_unnamed_calls (tl_model_get_traceset (model))) &&
      !tl_cli_load (self, model, error))
    return NULL;

  begin_printing (self);
  if (host_name != NULL)
    tl_call_filter_choose_host (filter, model, host);
  for (guint i = 0; i < filter->tids->len; i++)
    warn_if_shared (model, filter, g_array_index (filter->tids, gint64, i));
  return tl_call_scope_new (model, tl_cli_get_range (self, model), g_steal_pointer (&filter));
}

static double
get_scan_progress (gpointer cancellable)
{
  return tl_scan_get_progress (cancellable);
}

void
tl_cli_show_progress (TlCli *self, const char *label)
{
  if (label != NULL)
    tl_monitor_begin (self->monitor, label, get_scan_progress, self->cancellable);
  else
    tl_monitor_end (self->monitor);
}

gboolean
tl_cli_read_calls (TlCli *self, TlCallScope *calls, GError **error)
{
  tl_monitor_begin (self->monitor, "Reading calls", get_scan_progress, self->cancellable);
  gboolean is_read = tl_call_scope_read (calls, self->cancellable, error);
  tl_monitor_end (self->monitor);
  return is_read;
}

gboolean
tl_cli_replay (TlCli *self, TlModel *model, TlReplay *replay, GError **error)
{
  gboolean fills_terminal = writes_to_stdout (self) && isatty (STDOUT_FILENO);
  TlScan scan = {
    .range = tl_cli_get_range (self, model),
    .output = tl_cli_get_output (self),
    .cancellable = self->cancellable,
    .follows = TRUE,
  };

  if (!fills_terminal)
    tl_monitor_begin (self->monitor, "Reading", get_scan_progress, self->cancellable);
  gboolean is_done = tl_scan_run (&scan, replay, error);
  tl_monitor_end (self->monitor);
  return is_done;
}

/* The run */

static gboolean
run_parsed (TlCli *self, GError **error)
{
  const TlCliCommand *command = self->options.command;

  if (!(command->flags & TL_CLI_OWNS_OUTPUT) && !tl_cli_open_output (self, error))
    return FALSE;

  gboolean is_done =
      command->run (self, error) && (!self->output || tl_output_close (self->output, error));

  tl_cli_close_models (self);
  return is_done;
}

static void
clear_subject (gpointer subject)
{
  g_object_unref (((Subject *) subject)->model);
}

gboolean
tl_cli_run (const TlCliCommand *command, char **arguments, GError **error)
{
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (GArray) subjects = g_array_new (FALSE, FALSE, sizeof (Subject));
  TlCli cli = { .cancellable = cancellable, .subjects = subjects };
  gboolean is_done = FALSE;

  g_array_set_clear_func (subjects, clear_subject);
  if (tl_cli_options_parse (&cli.options, command, arguments, error))
    {
      cli.monitor = tl_monitor_new (cancellable);
      is_done = run_parsed (&cli, error);
      g_clear_pointer (&cli.output, tl_output_free);
      tl_monitor_free (cli.monitor);
    }
  tl_cli_options_clear (&cli.options);
  return is_done;
}
