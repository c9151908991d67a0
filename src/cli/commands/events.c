/* The command that prints events. */
#include "cli/cli.h"
#include "state/event-writer.h"

static gint64 limit = G_MAXINT64;

typedef struct
{
  TlEventWriter *writer;
  gint64 n_left;
} Printer;

static TlHookResult
print_event (const TlEvent *event, gpointer data)
{
  Printer *printer = data;

  return tl_event_writer_add (printer->writer, event) && --printer->n_left > 0 ? TL_HOOK_CONTINUE
                                                                               : TL_HOOK_STOP;
}

static gboolean
run_events (TlCli *cli, GError **error)
{
  if (limit < 0)
    return tl_cli_usage_error (error, "--limit cannot be negative");

  TlModel *model = tl_cli_open_model (cli, error);

  if (model == NULL)
    return FALSE;

  g_autoptr (TlReplay) replay = tl_replay_new (model);
  g_autoptr (TlEventWriter) writer = tl_event_writer_new (
      tl_cli_get_output (cli), tl_cli_get_format (cli), tl_replay_get_state (replay));
  Printer printer = { writer, limit };

  tl_traceset_context_add_event_hook (tl_replay_get_context (replay), NULL,
                                      TL_PRIORITY_BEFORE_STATE, print_event, &printer, NULL);
  return limit == 0 || tl_cli_replay (cli, model, replay, error);
}

static const GOptionEntry options[] = {
  { "limit", 0, 0, G_OPTION_ARG_INT64, &limit, "Stop after N events", "N" },
  G_OPTION_ENTRY_NULL,
};

const TlCliCommand tl_events_command = {
  .name = "events",
  .summary = "Print the events, or those that match a filter",
  .details = "With --format json, each line is one object.",
  .options = options,
  .run = run_events,
};
