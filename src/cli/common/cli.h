/* One run of a command: its common options, its traces and its output.
 *
 * When the command returns, the warnings of its traces are printed and the output is closed, or
 * discarded if the command failed. */
#pragma once

#include "cli/common/command.h"
#include "core/base/errors.h"
#include "core/text/table-writer.h"
#include "state/model/replay.h"
#include "state/tables/arguments.h"
#include "state/tables/cursor.h"

#define TL_CLI_PROGRAM "tracelight-cli"

/* Parses the arguments that follow the command's name, which is the first, and runs it. */
gboolean tl_cli_run (const TlCliCommand *command, char **arguments, GError **error);

/* For commands */

/* What is left after the options: at least one. */
const char *const *tl_cli_get_arguments (TlCli *self);
TlFormat tl_cli_get_format (TlCli *self);
/* Ctrl+C cancels it. A command that then fails with G_IO_ERROR_CANCELLED ends without a message. */
GCancellable *tl_cli_get_cancellable (TlCli *self);

/* Standard output, or the file of --output. */
TlOutput *tl_cli_get_output (TlCli *self);

/* With TL_CLI_OWNS_OUTPUT: the nullable value of --output, and a way to send the output there. */
const char *tl_cli_get_output_path (TlCli *self);
gboolean tl_cli_open_output (TlCli *self, GError **error);

/* These return a model that the run owns, or NULL. */

/* Opens the arguments as one traceset and loads it, showing progress. */
TlModel *tl_cli_load_model (TlCli *self, GError **error);
/* Opens the arguments without loading, for a command that only replays. */
TlModel *tl_cli_open_model (TlCli *self, GError **error);
/* The same for @paths instead of the arguments. */
TlModel *tl_cli_open_paths (TlCli *self, const char *const *paths, GError **error);

/* Prints the warnings of those models and frees them, before the end of the run. */
void tl_cli_close_models (TlCli *self);

/* Loads one of those models, unless it is loaded. */
gboolean tl_cli_load (TlCli *self, TlModel *model, GError **error);

/* What --begin and --end select in one of those models. A missing one leaves its end as in
 * TL_RANGE_ALL. */
TlRange tl_cli_get_range (TlCli *self, TlModel *model);
gboolean tl_cli_has_range (TlCli *self);
/* Takes that range from another pair of options, whose names have @prefix before "begin" and "end".
 * Either value can be NULL, and the strings must last for the run. */
gboolean tl_cli_set_range (TlCli *self, TlModel *model, const char *prefix, const char *begin,
                           const char *end, GError **error);

/* Runs the hooks of a new @replay of @model over that range, showing progress. It ends early when a
 * hook stops it or the output fails, and fails on Ctrl+C. */
gboolean tl_cli_replay (TlCli *self, TlModel *model, TlReplay *replay, GError **error);

/* Opens @paths, or the arguments if that is NULL, and loads them only if the filters or the
 * functions' names depend on it. Returns: (transfer full) (nullable): the calls that pass. */
TlCallScope *tl_cli_open_calls (TlCli *self, const char *const *paths, GError **error);
/* tl_call_scope_read(), showing progress. */
gboolean tl_cli_read_calls (TlCli *self, TlCallScope *calls, GError **error);

/* Returns: (nullable): a cursor over the command's table, with the options as its arguments. */
TlTableCursor *tl_cli_new_cursor (TlCli *self, GError **error);

/* Shows the progress of the scans that use the run's cancellable, until @label is NULL. */
void tl_cli_show_progress (TlCli *self, const char *label);

/* Prints a line on standard error. */
void tl_cli_warn (const char *format, ...) G_GNUC_PRINTF (1, 2);
