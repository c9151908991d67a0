/* The command that writes traces in the formats of other tools. */
#include "export/ctf/export.h"
#include "cli/common/cli.h"
#include "core/text/text.h"
#include "core/text/time-format.h"
#include "export/chrome/parts.h"
#include "export/share.h"
#include "state/notes/notes-file.h"
#include "state/notes/trace-marks.h"

/* In folded stacks a sample is a microsecond, or as many tens of that as keep a trace within this
 * many. */
#define MAX_SAMPLES 1000000

static char *target_name;
static char *weight_name;
static char *sample_time;

/* Chrome JSON */

static TlTime
choose_origin (TlModel *model)
{
  TlTraceset *traceset = tl_model_get_traceset (model);

  for (guint i = 0; i < tl_traceset_get_n_traces (traceset); i++)
    if (tl_trace_get_clock (tl_traceset_get_trace (traceset, i)) == TL_CLOCK_EPOCH)
      return tl_model_get_range (model).begin;
  return 0;
}

static gboolean
export_chrome (TlCli *cli, GError **error)
{
  g_autoptr (TlCallScope) calls =
      tl_cli_open_output (cli, error) ? tl_cli_open_calls (cli, NULL, error) : NULL;

  if (calls == NULL || !tl_cli_load (cli, calls->model, error))
    return FALSE;

  TlChromeWriter writer = {
    .output = tl_cli_get_output (cli),
    .cancellable = tl_cli_get_cancellable (cli),
    .origin = choose_origin (calls->model),
  };

  tl_chrome_writer_begin (&writer);
  tl_chrome_write_kernel (&writer, calls->model, calls->query.range);
  tl_chrome_write_calls (&writer, calls->model, calls->query.range, calls->query.filter);
  tl_chrome_write_spans (&writer, calls->model, calls->query.range);
  tl_chrome_writer_end (&writer);

  if (writer.n_events == 0)
    tl_cli_warn (
        "The export is empty: there are no kernel states, function calls or spans to write");
  return !g_cancellable_set_error_if_cancelled (writer.cancellable, error);
}

/* CTF */

static gboolean
export_ctf (TlCli *cli, GError **error)
{
  const char *folder = tl_cli_get_output_path (cli);

  if (folder == NULL)
    return tl_usage_error (error, "export --to ctf needs --output, a folder to create");

  TlModel *model = tl_cli_open_model (cli, error);

  if (model == NULL)
    return FALSE;

  TlRange range = tl_cli_get_range (cli, model);

  /* A live session would load for ever, and is refused anyway. */
  if (tl_export_ctf_is_partial (model, range) &&
      !tl_traceset_is_growing (tl_model_get_traceset (model)) && !tl_cli_load (cli, model, error))
    return FALSE;
  return tl_export_ctf (model, range, folder, tl_cli_get_cancellable (cli), error);
}

/* A file to share */

/* Returns: (nullable): what the window would show of @traceset. */
static GKeyFile *
load_notes (TlTraceset *traceset)
{
  g_auto (GStrv) marks = tl_trace_marks_compute (traceset);
  g_autofree char *name = tl_notes_compute_name ((const char *const *) marks);
  g_autofree char *path = tl_notes_dup_path (name);
  g_autoptr (GError) error = NULL;
  GKeyFile *notes = tl_notes_file_load (path, &error);

  if (notes == NULL && error == NULL)
    notes = tl_notes_file_load_shared (traceset, &error);
  if (error != NULL)
    tl_cli_warn ("The bookmarks and the view are left out, as they cannot be read: %s",
                 error->message);
  return notes;
}

static gboolean
export_share (TlCli *cli, GError **error)
{
  const char *path = tl_cli_get_output_path (cli);

  if (path == NULL)
    return tl_usage_error (error, "export --to share needs --output, such as stall.tracelight");

  TlModel *model = tl_cli_open_model (cli, error);

  if (model == NULL)
    return FALSE;
  if (tl_traceset_is_growing (tl_model_get_traceset (model)))
    return tl_fail (error, TL_ERROR_FAILED,
                    "A live session has no end yet. Share the trace that it leaves");
  if (!tl_cli_load (cli, model, error))
    return FALSE;

  g_autoptr (GKeyFile) notes = load_notes (tl_model_get_traceset (model));

  return tl_export_share (model, tl_cli_get_range (cli, model), notes, path,
                          tl_cli_get_cancellable (cli), error);
}

/* Folded stacks, which flame graph tools read: a line "main;serve;brew 15" for each call path */

static TlTime
choose_sample_time (TlModel *model)
{
  TlTime length = tl_range_length (tl_model_get_range (model));
  TlTime sample_ns = TL_MICROSECOND;

  while (length / sample_ns > MAX_SAMPLES)
    sample_ns *= 10;
  return sample_ns;
}

/* What is left of each call after its whole samples counts for its caller, so little is lost. */
static gint64
count_own_samples (TlCallTree *tree, const TlCallNode *node, TlTime sample_ns)
{
  gint64 n_samples = node->stats.width_ns / sample_ns;

  for (TlCallNodeId id = node->first_child; id != 0 && n_samples > 0;
       id = tl_call_tree_get_node (tree, id)->next_sibling)
    n_samples -= (gint64) tl_call_tree_get_node (tree, id)->stats.n_samples;
  return n_samples;
}

/* Weighs paths by their calls if @sample_ns is 0. */
static void
write_paths (TlOutput *output, TlCallTree *tree, TlTime sample_ns)
{
  g_autoptr (GString) path = g_string_new (NULL);
  g_autofree gsize *lengths = g_new0 (gsize, tree->nodes->len);

  for (TlCallNodeId id = 0;
       (id = tl_call_tree_next (tree, id, TL_CALL_ROOT)) != 0 && tl_output_drain (output);)
    {
      const TlCallNode *node = tl_call_tree_get_node (tree, id);

      if (node->depth < 0)
        continue;

      g_autofree char *name = tl_text_to_printable (node->name, -1);
      gint64 weight = sample_ns > 0 ? count_own_samples (tree, node, sample_ns)
                                    : (gint64) node->stats.n_entries;

      g_string_truncate (path, lengths[node->parent]);
      g_string_append_printf (path, "%s%s", node->depth > 0 ? ";" : "",
                              g_strdelimit (name, ";", ':'));
      lengths[id] = path->len;
      if (weight > 0)
        g_string_append_printf (tl_output_get_buffer (output), "%s %" G_GINT64_FORMAT "\n",
                                path->str, weight);
    }
}

static gboolean
export_folded (TlCli *cli, GError **error)
{
  static const char *const weights[] = { "time", "calls", NULL };
  int by_calls = tl_choose ("--weight", weight_name, weights, error);
  TlTime sample_ns = 0;

  if (by_calls < 0 || (sample_time && !tl_duration_parse (sample_time, &sample_ns, error)))
    return FALSE;
  if (sample_time && (sample_ns <= 0 || by_calls))
    return tl_usage_error (error, "--sample-time must be above 0, and goes with --weight time");

  g_autoptr (TlCallScope) calls =
      tl_cli_open_output (cli, error) ? tl_cli_open_calls (cli, NULL, error) : NULL;
  gboolean needs_length = !by_calls && sample_ns == 0;

  if (calls == NULL || (needs_length && !tl_cli_load (cli, calls->model, error)))
    return FALSE;

  calls->query.sample_ns = needs_length ? choose_sample_time (calls->model) : sample_ns;
  if (!tl_cli_read_calls (cli, calls, error))
    return FALSE;

  g_autoptr (TlCallTree) tree = tl_call_tree_new (calls->profile, TL_GROUP_ALL);

  if (tree->nodes->len == 1)
    tl_cli_warn ("%s", tl_call_scope_explain_empty (calls));
  write_paths (tl_cli_get_output (cli), tree, calls->query.sample_ns);
  return TRUE;
}

static gboolean
run_export (TlCli *cli, GError **error)
{
  static const char *const names[] = { "chrome", "ctf", "folded", "share", NULL };
  static gboolean (*const targets[]) (TlCli *, GError **) = { export_chrome, export_ctf,
                                                              export_folded, export_share };

  if (target_name == NULL)
    return tl_usage_error (error, "export needs --to, with one of: chrome, ctf, folded, share");

  int index = tl_choose ("--to", target_name, names, error);

  return index >= 0 && targets[index](cli, error);
}

static const GOptionEntry options[] = {
  { "to", 0, 0, G_OPTION_ARG_STRING, &target_name, "The format to write", "TARGET" },
  { "weight", 0, 0, G_OPTION_ARG_STRING, &weight_name, "For folded: time (the default) or calls",
    "WHAT" },
  { "sample-time", 0, 0, G_OPTION_ARG_FILENAME, &sample_time,
    "For folded: the time that counts as 1", "DURATION" },
  G_OPTION_ENTRY_NULL,
};

const TlCliCommand tl_export_command = {
  .name = "export",
  .summary = "Write the traces, or a range of them, for another tool",
  .details =
      "Targets:\n"
      "  chrome  timelines as trace-event JSON, which Perfetto opens\n"
      "  ctf     the events as CTF 1.8, in the new folder that --output names\n"
      "  folded  a line for each call path, with its self time in samples: microseconds, or\n"
      "          tens or hundreds of them if the trace would have over a million\n"
      "  share   one file that opens elsewhere as it does here: the events, the state at their\n"
      "          start, the functions' names, and the window's bookmarks and view of the range\n"
      "\nThe filters choose among function calls, in chrome and folded.",
  .options = options,
  .flags = TL_CLI_OWNS_OUTPUT | TL_CLI_FILTERS_CALLS,
  .run = run_export,
};
