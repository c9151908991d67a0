/* The commands that index a traceset and describe it. */
#include "cli/common/cli.h"
#include "core/digits.h"
#include "core/text.h"
#include "core/time-format.h"
#include "state/events/census.h"
#include "state/timelines/timelines.h"

#define LABEL_WIDTH 16

/* Of the events within --begin and --end. */
typedef struct
{
  TlTraceset *traceset;
  GPtrArray *warnings;
  guint64 n_events;
  guint64 *n_events_by_trace;
  guint64 n_lost_events;
  guint64 n_lost_packets;
  guint64 n_contradictions; /* In the whole traceset. */
  TlTime first, last;
} Summary;

static TlHookResult
count_event (const TlEvent *event, gpointer data)
{
  Summary *summary = data;

  if (summary->n_events++ == 0)
    summary->first = event->time;
  summary->last = event->time;
  summary->n_events_by_trace[tl_trace_get_index (event->klass->trace)]++;
  return TL_HOOK_CONTINUE;
}

static gboolean
count_events (TlCli *cli, TlModel *model, Summary *summary, GError **error)
{
  if (tl_cli_has_range (cli))
    {
      g_autoptr (TlReplay) replay = tl_replay_new (model);

      tl_traceset_context_add_event_hook (tl_replay_get_context (replay), NULL, TL_PRIORITY_DEFAULT,
                                          count_event, summary, NULL);
      return tl_cli_replay (cli, model, replay, error);
    }

  summary->n_events = tl_model_get_n_events (model);
  summary->first = tl_model_get_range (model).begin;
  summary->last = tl_model_get_range (model).end;
  for (guint i = 0; i < tl_traceset_get_n_traces (summary->traceset); i++)
    summary->n_events_by_trace[i] =
        tl_census_count_trace (tl_model_get_analysis (model, TL_TYPE_CENSUS),
                               tl_traceset_get_trace (summary->traceset, i));
  return TRUE;
}

/* Nobody knows when within a loss its events were, so one that touches the range counts whole. */
static void
count_losses (TlCensus *census, TlRange range, Summary *summary)
{
  for (guint i = 0; i < tl_census_get_n_losses (census); i++)
    {
      const TlLoss *loss = &tl_census_get_loss (census, i)->loss;

      if (loss->range.begin < range.end && loss->range.end >= range.begin)
        {
          summary->n_lost_events += loss->n_events;
          summary->n_lost_packets += loss->n_packets;
        }
    }
}

/* Text */

static void
add_line (GString *out, const char *label, const char *text)
{
  if (text == NULL)
    return;

  g_string_append_printf (out, "%-*s", LABEL_WIDTH, label);
  tl_text_append_printable (out, text, -1);
  g_string_append_c (out, '\n');
}

static void
add_count_line (GString *out, const char *label, guint64 count)
{
  g_string_append_printf (out, "%-*s%" G_GUINT64_FORMAT "\n", LABEL_WIDTH, label, count);
}

static void
add_time_line (GString *out, const char *label, TlTime time, TlClockKind clock)
{
  g_autoptr (GString) text = g_string_new (NULL);

  tl_string_append_seconds (text, time);
  if (clock == TL_CLOCK_EPOCH)
    {
      g_autofree char *date = tl_time_format_date (time, TL_TIME_STYLE_LOCAL);
      g_autofree char *time_of_day = tl_time_format (time, TL_TIME_STYLE_LOCAL, 0);

      g_string_append_printf (text, " (%s %s)", date, time_of_day);
    }
  add_line (out, label, text->str);
}

/* What the text format shows of a trace's environment, where it has them. */
static const struct
{
  const char *label;
  const char *key;
} environment_lines[] = {
  { "  Tracer", "tracer_name" },
  { "  Host", "hostname" },
  { "  Kernel", "kernel_release" },
  { "  System", "distribution" },
  { "  Processor", "cpu" },
  { "  Memory", "memory" },
  { "  Recorded", "recorded_on" },
  { "  Command", "command_line" },
  { "  Program", "program" },
  { "  Outcome", "exit_status" },
  { "  User CPU, s", "user_seconds" },
  { "  System CPU, s", "system_seconds" },
  { "  Switches", "context_switches" },
  { "  Page faults", "page_faults" },
};

static void
write_trace_text (GString *out, TlTrace *trace, guint64 n_events)
{
  g_string_append_c (out, '\n');
  add_line (out, "Trace", tl_trace_get_name (trace));
  add_line (out, "  Path", tl_trace_get_path (trace));
  add_line (out, "  Format", tl_trace_get_format (trace));
  for (gsize i = 0; i < G_N_ELEMENTS (environment_lines); i++)
    add_line (out, environment_lines[i].label, tl_trace_get_env (trace, environment_lines[i].key));
  add_count_line (out, "  Streams", tl_trace_get_n_tracefiles (trace));
  add_count_line (out, "  Events", n_events);
}

static void
write_text (GString *out, const Summary *summary)
{
  add_count_line (out, "Events", summary->n_events);
  add_count_line (out, "Lost events", summary->n_lost_events);
  if (summary->n_lost_packets > 0)
    add_count_line (out, "Lost packets", summary->n_lost_packets);
  if (summary->n_contradictions > 0)
    add_count_line (out, "Contradictions", summary->n_contradictions);
  if (summary->n_events > 0)
    {
      TlClockKind clock = tl_trace_get_clock (tl_traceset_get_trace (summary->traceset, 0));
      g_autofree char *duration = tl_duration_format_exact (summary->last - summary->first);

      add_time_line (out, "Start", summary->first, clock);
      add_time_line (out, "End", summary->last, clock);
      add_line (out, "Duration", duration);
    }

  for (guint i = 0; i < tl_traceset_get_n_traces (summary->traceset); i++)
    write_trace_text (out, tl_traceset_get_trace (summary->traceset, i),
                      summary->n_events_by_trace[i]);

  for (guint i = 0; i < summary->warnings->len; i++)
    {
      g_autofree char *text = tl_warning_to_string (g_ptr_array_index (summary->warnings, i));

      g_string_append (out, i == 0 ? "\n" : "");
      add_line (out, "Warning", text);
    }
}

/* JSON */

static void
add_string_member (GString *out, const char *before, const char *key, const char *text)
{
  g_string_append (out, before);
  tl_text_append_json (out, key, -1);
  g_string_append_c (out, ':');
  tl_text_append_json (out, text, -1);
}

static void
write_trace_json (GString *out, TlTrace *trace, guint64 n_events)
{
  GPtrArray *keys = tl_trace_get_env_keys (trace);

  add_string_member (out, "{", "name", tl_trace_get_name (trace));
  add_string_member (out, ",", "path", tl_trace_get_path (trace));
  add_string_member (out, ",", "format", tl_trace_get_format (trace));
  g_string_append_printf (out, ",\"streams\":%u,\"events\":%" G_GUINT64_FORMAT ",\"environment\":{",
                          tl_trace_get_n_tracefiles (trace), n_events);
  for (guint i = 0; i < keys->len; i++)
    add_string_member (out, i > 0 ? "," : "", g_ptr_array_index (keys, i),
                       tl_trace_get_env (trace, g_ptr_array_index (keys, i)));
  g_string_append (out, "}}");
}

static void
write_warning_json (GString *out, const TlWarning *warning)
{
  add_string_member (out, "{", "file", warning->file);
  if (warning->offset == TL_OFFSET_NONE)
    g_string_append (out, ",\"offset\":null");
  else
    g_string_append_printf (out, ",\"offset\":%" G_GINT64_FORMAT, warning->offset);
  add_string_member (out, ",", "cause", warning->cause);
  g_string_append_c (out, '}');
}

static void
write_json (GString *out, const Summary *summary)
{
  g_string_append_printf (out,
                          "{\"events\":%" G_GUINT64_FORMAT ",\"lost_events\":%" G_GUINT64_FORMAT
                          ",\"lost_packets\":%" G_GUINT64_FORMAT
                          ",\"contradictions\":%" G_GUINT64_FORMAT ",\"start_ns\":%" G_GINT64_FORMAT
                          ",\"end_ns\":%" G_GINT64_FORMAT ",\n\"traces\":[",
                          summary->n_events, summary->n_lost_events, summary->n_lost_packets,
                          summary->n_contradictions, summary->first, summary->last);
  for (guint i = 0; i < tl_traceset_get_n_traces (summary->traceset); i++)
    {
      g_string_append (out, i > 0 ? ",\n" : "\n");
      write_trace_json (out, tl_traceset_get_trace (summary->traceset, i),
                        summary->n_events_by_trace[i]);
    }

  g_string_append (out, "],\n\"warnings\":[");
  for (guint i = 0; i < summary->warnings->len; i++)
    {
      g_string_append (out, i > 0 ? ",\n" : "\n");
      write_warning_json (out, g_ptr_array_index (summary->warnings, i));
    }
  g_string_append (out, "]}\n");
}

/* CSV has one row, and so only counts the traces and the warnings. */
static void
write_csv (GString *out, const Summary *summary)
{
  g_string_append (
      out, "events,lost_events,start_ns,end_ns,traces,warnings,lost_packets,contradictions\n");
  g_string_append_printf (out,
                          "%" G_GUINT64_FORMAT ",%" G_GUINT64_FORMAT ",%" G_GINT64_FORMAT
                          ",%" G_GINT64_FORMAT ",%u,%u,%" G_GUINT64_FORMAT ",%" G_GUINT64_FORMAT
                          "\n",
                          summary->n_events, summary->n_lost_events, summary->first, summary->last,
                          tl_traceset_get_n_traces (summary->traceset), summary->warnings->len,
                          summary->n_lost_packets, summary->n_contradictions);
}

static gboolean
run_info (TlCli *cli, GError **error)
{
  static void (*const writers[]) (GString *, const Summary *) = {
    [TL_FORMAT_TEXT] = write_text,
    [TL_FORMAT_CSV] = write_csv,
    [TL_FORMAT_JSON] = write_json,
  };
  TlModel *model = tl_cli_load_model (cli, error);

  if (model == NULL)
    return FALSE;

  TlTraceset *traceset = tl_model_get_traceset (model);
  g_autoptr (GPtrArray) warnings = tl_traceset_list_warnings (traceset);
  g_autofree guint64 *n_events_by_trace = g_new0 (guint64, tl_traceset_get_n_traces (traceset));
  Summary summary = {
    .traceset = traceset,
    .warnings = warnings,
    .n_events_by_trace = n_events_by_trace,
    .n_contradictions = tl_kernel_timelines_get_n_contradictions (
        tl_model_get_analysis (model, TL_TYPE_KERNEL_TIMELINES)),
  };

  if (!count_events (cli, model, &summary, error))
    return FALSE;

  count_losses (tl_model_get_analysis (model, TL_TYPE_CENSUS), tl_cli_get_range (cli, model),
                &summary);
  writers[tl_cli_get_format (cli)](tl_output_get_buffer (tl_cli_get_output (cli)), &summary);
  return TRUE;
}

const TlCliCommand tl_index_command = {
  .name = "index",
  .summary = "Build the cache, so that the traces open at once",
  .details = "It does all that the window does on opening, and then prints as “info” does.",
  .run = run_info,
};

const TlCliCommand tl_info_command = {
  .name = "info",
  .summary = "Describe the traces: events, losses, times and warnings",
  .run = run_info,
};
