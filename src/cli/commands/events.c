/* The command that prints events. */
#include "cli/common/cli.h"
#include "state/analyses/events/event-filter.h"
#include "state/analyses/events/event-writer.h"
#include "state/tables/filter-argument.h"

static char *filter_text;
static char *host_name;
static gint64 limit = G_MAXINT64;

typedef struct
{
  TlEventWriter *writer;
  gint64 n_left;
  TlKernelState *state;
} Printer;

static TlHookResult
print_event (const TlEvent *event, gpointer data)
{
  Printer *printer = data;

  if (host_name != NULL &&
      !g_str_equal (host_name, tl_kernel_state_get_event_host_name (printer->state, event)))
    return TL_HOOK_CONTINUE;

  return tl_event_writer_add (printer->writer, event) && --printer->n_left > 0 ? TL_HOOK_CONTINUE
                                                                               : TL_HOOK_STOP;
}

static gboolean
run_events (TlCli *cli, GError **error)
{
  if (limit < 0)
    return tl_usage_error (error, "--limit cannot be negative");

  TlModel *model =
      tl_filter_argument_check (filter_text, error) ? tl_cli_open_model (cli, error) : NULL;
  g_autofree char *warning = NULL;
  g_autoptr (TlFilter) filter =
      model ? tl_filter_argument_bind (filter_text, model, &warning, error) : NULL;
  TlFilterSpan span;
  guint host;

  if (warning != NULL)
    tl_cli_warn ("%s", warning);
  if (filter == NULL)
    return FALSE;
  if (tl_filter_uses (filter, TL_FILTER_DURATION, &span))
    return tl_filter_argument_reject (filter_text, span, "Events have no duration; intervals do",
                                      error);

  if (tl_filter_uses_spans (filter) && tl_traceset_is_live (tl_model_get_traceset (model)))
    return tl_usage_error (error, "--filter: spans are known only once they have ended, so a live "
                                  "session cannot be filtered by them");
  if (tl_filter_uses_spans (filter) && !tl_cli_load (cli, model, error))
    return FALSE;

  /* The hosts of a live session are yet to come. */
  if (!tl_traceset_is_live (tl_model_get_traceset (model)) &&
      !tl_model_find_host (model, host_name, &host, error))
    return FALSE;

  g_autoptr (TlReplay) replay = tl_replay_new (model);
  g_autoptr (TlEventWriter) writer =
      tl_event_writer_new (tl_cli_get_output (cli), tl_cli_get_format (cli), replay->state, NULL);
  Printer printer = { writer, limit, replay->state };

  tl_replay_add_filtered_hook (replay, filter_text ? filter : NULL, print_event, &printer,
                               tl_cli_get_cancellable (cli));
  return limit == 0 || tl_cli_replay (cli, model, replay, error);
}

static const GOptionEntry options[] = {
  { "filter", 0, 0, G_OPTION_ARG_FILENAME, &filter_text, "Print only the events that match",
    "EXPR" },
  { "host", 0, 0, G_OPTION_ARG_FILENAME, &host_name, "Only on this host, as “threads” names it",
    "NAME" },
  { "limit", 0, 0, G_OPTION_ARG_INT64, &limit, "Stop after N events", "N" },
  G_OPTION_ENTRY_NULL,
};

const TlCliCommand tl_events_command = {
  .name = "events",
  .summary = "Print the events, or those that match a filter",
  .details =
      "With --format json, each line is one object. A filter is plain words, or conditions:\n"
      "  name == \"sched_switch\" && fields.next_comm ~ \"^worker-\"\n"
      "on name, time, cpu, trace, channel, host, tid, pid, ppid, comm, mode, submode, status,\n"
      "span, span_key, fields.X and context.X, with == != < <= > >= ~ !~ && || ! and brackets.",
  .options = options,
  .run = run_events,
};
