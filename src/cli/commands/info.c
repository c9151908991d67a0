/* The commands that index a traceset and describe it. */
#include "cli/common/cli.h"
#include "core/text/digits.h"
#include "core/text/text.h"
#include "core/text/time-format.h"
#include "state/analyses/census/census.h"
#include "state/analyses/coverage/coverage.h"
#include "state/analyses/timelines/catalog.h"

#define LABEL_WIDTH 16
/* The text format lists no more; JSON has them all. */
#define MAX_LISTED_GAPS 10

/* Of the events within --begin and --end. */
typedef struct
{
  TlTraceset *traceset;
  TlCatalog *catalog;
  GPtrArray *warnings;
  guint64 n_events;
  guint64 *n_events_by_trace;
  guint64 n_lost_events;
  guint64 n_lost_packets;
  guint64 n_contradictions; /* In the whole traceset. */
  TlTime first, last;
  TlTime origin;  /* The first event of all. */
  GArray *gaps;   /* TlGap */
  TlRange common; /* What all CPUs cover. */
  TlTime reach;   /* Of a snapshot whose buffers have wrapped; else 0. */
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

      tl_traceset_context_add_event_hook (replay->context, NULL, TL_PRIORITY_DEFAULT, count_event,
                                          summary, NULL);
      return tl_cli_replay (cli, model, replay, error);
    }

  summary->n_events = tl_model_get_n_events (model);
  summary->first = tl_model_get_range (model).begin;
  summary->last = tl_model_get_range (model).end;
  for (guint i = 0; i < tl_traceset_get_n_traces (summary->traceset); i++)
    summary->n_events_by_trace[i] =
        tl_census_count_trace (model, tl_traceset_get_trace (summary->traceset, i));
  return TRUE;
}

/* Nobody knows when within a loss its events were, so one that touches the range counts whole. */
static void
count_losses (Summary *summary)
{
  for (guint i = 0; i < summary->gaps->len; i++)
    {
      summary->n_lost_events += g_array_index (summary->gaps, TlGap, i).loss.n_events;
      summary->n_lost_packets += g_array_index (summary->gaps, TlGap, i).loss.n_packets;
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
write_trace_text (GString *out, const Summary *summary, guint index)
{
  TlTrace *trace = tl_traceset_get_trace (summary->traceset, index);
  g_autofree char *path = tl_traceset_name_originals (summary->traceset, tl_trace_get_path (trace));

  g_string_append_c (out, '\n');
  add_line (out, "Trace", tl_trace_get_name (trace));
  add_line (out, "  Path", path);
  add_line (out, "  Format", tl_trace_get_format (trace));
  for (gsize i = 0; i < G_N_ELEMENTS (environment_lines); i++)
    add_line (out, environment_lines[i].label, tl_trace_get_env (trace, environment_lines[i].key));
  add_count_line (out, "  Streams", tl_trace_get_n_tracefiles (trace));
  add_count_line (out, "  Events", summary->n_events_by_trace[index]);
}

/* As --begin and --end take them: from the first event. */
static void
append_range (GString *text, TlRange range, TlTime origin)
{
  g_autofree char *length = tl_duration_format (tl_range_length (range));

  tl_string_append_seconds (g_string_append_c (text, '+'), MAX (range.begin - origin, 0));
  tl_string_append_seconds (g_string_append (text, "s to +"), MAX (range.end - origin, 0));
  g_string_append_printf (text, "s (%s)", length);
}

static gboolean
has_gap_within (GArray *gaps, TlRange range)
{
  for (guint i = 0; i < gaps->len; i++)
    if (tl_gap_touches (&g_array_index (gaps, TlGap, i), range))
      return TRUE;

  return FALSE;
}

static void
write_coverage_text (GString *out, const Summary *summary)
{
  g_autoptr (GString) text = g_string_new (NULL);

  if (summary->gaps->len == 0)
    {
      add_line (out, "Coverage", "no gaps");
      return;
    }

  if (summary->reach > 0)
    {
      g_autofree char *reach = tl_duration_format (summary->reach);

      add_line (out, "Reaches back", reach);
    }

  if (tl_range_is_empty (summary->common))
    g_string_append (text, "no time is covered on all CPUs");
  else
    append_range (text, summary->common, summary->origin);
  if (!tl_range_is_empty (summary->common) && has_gap_within (summary->gaps, summary->common))
    g_string_append (text, ", with gaps");
  add_line (out, "Coverage", text->str);

  for (guint i = 0; i < MIN (summary->gaps->len, MAX_LISTED_GAPS); i++)
    {
      const TlGap *gap = &g_array_index (summary->gaps, TlGap, i);
      g_autofree char *cause = tl_gap_describe (gap);

      append_range (g_string_truncate (text, 0), gap->loss.range, summary->origin);
      g_string_append_printf (text, ": %s", cause);
      if (tl_traceset_get_n_traces (summary->traceset) > 1)
        g_string_append_printf (
            text, ", in %s",
            tl_trace_get_name (tl_traceset_get_trace (summary->traceset, gap->trace)));
      add_line (out, "  Gap", text->str);
    }

  g_string_printf (text, "and %u more, which --format json lists",
                   summary->gaps->len - MAX_LISTED_GAPS);
  if (summary->gaps->len > MAX_LISTED_GAPS)
    add_line (out, "", text->str);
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
  if (summary->n_events > 0 || summary->gaps->len > 0)
    write_coverage_text (out, summary);

  for (guint i = 0; i < tl_traceset_get_n_traces (summary->traceset); i++)
    write_trace_text (out, summary, i);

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
add_int_member (GString *out, const char *before, const char *key, gint64 value, gboolean is_known)
{
  if (is_known)
    g_string_append_printf (out, "%s\"%s\":%" G_GINT64_FORMAT, before, key, value);
  else
    g_string_append_printf (out, "%s\"%s\":null", before, key);
}

static void
write_trace_json (GString *out, const Summary *summary, guint index)
{
  TlTrace *trace = tl_traceset_get_trace (summary->traceset, index);
  g_autofree char *path = tl_traceset_name_originals (summary->traceset, tl_trace_get_path (trace));
  GPtrArray *keys = tl_trace_get_env_keys (trace);

  add_string_member (out, "{", "name", tl_trace_get_name (trace));
  add_string_member (out, ",", "path", path);
  add_string_member (out, ",", "format", tl_trace_get_format (trace));
  g_string_append_printf (out, ",\"streams\":%u,\"events\":%" G_GUINT64_FORMAT ",\"environment\":{",
                          tl_trace_get_n_tracefiles (trace), summary->n_events_by_trace[index]);
  for (guint i = 0; i < keys->len; i++)
    add_string_member (out, i > 0 ? "," : "", g_ptr_array_index (keys, i),
                       tl_trace_get_env (trace, g_ptr_array_index (keys, i)));
  g_string_append (out, "}}");
}

static void
write_warning_json (GString *out, const TlWarning *warning)
{
  add_string_member (out, "{", "file", warning->file);
  add_int_member (out, ",", "offset", warning->offset, warning->offset != TL_OFFSET_NONE);
  add_string_member (out, ",", "cause", warning->cause);
  g_string_append_c (out, '}');
}

static void
write_gap_json (GString *out, const Summary *summary, const TlGap *gap)
{
  add_string_member (out, "{", "cause", tl_gap_cause_to_string (gap->loss.cause));
  add_int_member (out, ",", "start_ns", gap->loss.range.begin, TRUE);
  add_int_member (out, ",", "end_ns", gap->loss.range.end, TRUE);
  add_string_member (out, ",", "host", tl_catalog_get_host_name (summary->catalog, gap->host));
  add_string_member (out, ",", "trace",
                     tl_trace_get_name (tl_traceset_get_trace (summary->traceset, gap->trace)));
  if (gap->tracefile != TL_GAP_NO_TRACEFILE)
    add_string_member (out, ",", "stream", gap->stream);
  else
    g_string_append (out, ",\"stream\":null");
  add_int_member (out, ",", "cpu", gap->cpu_number, gap->cpu_number != TL_CPU_NONE);
  add_int_member (out, ",", "lost_events", gap->loss.n_events, gap->loss.n_events > 0);
  add_int_member (out, ",", "lost_packets", gap->loss.n_packets, gap->loss.n_packets > 0);
  g_string_append_c (out, '}');
}

static void
write_coverage_json (GString *out, const Summary *summary)
{
  gboolean has_common = summary->gaps->len == 0 || !tl_range_is_empty (summary->common);

  add_int_member (out, "\"coverage\":{", "start_ns", summary->common.begin, has_common);
  add_int_member (out, ",", "end_ns", summary->common.end, has_common);
  g_string_append (out, ",\"gaps\":[");
  for (guint i = 0; i < summary->gaps->len; i++)
    write_gap_json (g_string_append (out, i > 0 ? ",\n" : "\n"), summary,
                    &g_array_index (summary->gaps, TlGap, i));
  g_string_append (out, "]}");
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
      write_trace_json (out, summary, i);
    }

  write_coverage_json (g_string_append (out, "],\n"), summary);
  g_string_append (out, ",\n\"warnings\":[");
  for (guint i = 0; i < summary->warnings->len; i++)
    {
      g_string_append (out, i > 0 ? ",\n" : "\n");
      write_warning_json (out, g_ptr_array_index (summary->warnings, i));
    }
  g_string_append (out, "]}\n");
}

/* CSV has one row, and so only counts the traces, the warnings and the gaps. */
static void
write_csv (GString *out, const Summary *summary)
{
  g_string_append (
      out, "events,lost_events,start_ns,end_ns,traces,warnings,lost_packets,contradictions,gaps\n");
  g_string_append_printf (out,
                          "%" G_GUINT64_FORMAT ",%" G_GUINT64_FORMAT ",%" G_GINT64_FORMAT
                          ",%" G_GINT64_FORMAT ",%u,%u,%" G_GUINT64_FORMAT ",%" G_GUINT64_FORMAT
                          ",%u\n",
                          summary->n_events, summary->n_lost_events, summary->first, summary->last,
                          tl_traceset_get_n_traces (summary->traceset), summary->warnings->len,
                          summary->n_lost_packets, summary->n_contradictions, summary->gaps->len);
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
  g_autoptr (TlCatalog) catalog = tl_model_ref_catalog (model);
  TlRange range = tl_cli_get_range (cli, model);
  g_autoptr (GArray) gaps = tl_coverage_list_gaps (model, range);
  Summary summary = {
    .traceset = traceset,
    .catalog = catalog,
    .warnings = warnings,
    .n_events_by_trace = n_events_by_trace,
    .n_contradictions = catalog->n_contradictions,
    .origin = tl_model_get_range (model).begin,
    .gaps = gaps,
    .common = tl_range_intersect (tl_coverage_get_common_range (model), range),
    .reach = tl_coverage_get_reach (model),
  };

  if (!count_events (cli, model, &summary, error))
    return FALSE;

  count_losses (&summary);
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
  .summary = "Describe the traces: events, times, coverage and warnings",
  .run = run_info,
};
