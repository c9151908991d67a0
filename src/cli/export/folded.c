/* Folded stacks, which flame graph tools read: a line "main;serve;brew 15" for each call path. */
#include "cli/calls/call-options.h"
#include "cli/export/targets.h"
#include "core/text/text.h"
#include "core/text/time-format.h"

/* A sample is a microsecond, or as many tens of that as keep a trace within this many. */
#define MAX_SAMPLES 1000000

char *tl_cli_folded_weight;
char *tl_cli_folded_sample_time;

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

gboolean
tl_cli_export_folded (TlCli *cli, GError **error)
{
  static const char *const weights[] = { "time", "calls", NULL };
  int by_calls = tl_choose ("--weight", tl_cli_folded_weight, weights, error);
  g_auto (TlCallSubject) subject = { 0 };
  TlTime sample_ns = 0;

  if (by_calls < 0 || (tl_cli_folded_sample_time &&
                       !tl_duration_parse (tl_cli_folded_sample_time, &sample_ns, error)))
    return FALSE;
  if (tl_cli_folded_sample_time && (sample_ns <= 0 || by_calls))
    return tl_usage_error (error, "--sample-time must be above 0, and goes with --weight time");
  if (!tl_cli_open_output (cli, error) || !tl_call_subject_open (&subject, cli, NULL, error))
    return FALSE;

  if (!by_calls && sample_ns == 0)
    {
      if (!tl_model_is_loaded (subject.model) &&
          !tl_model_load (subject.model, tl_cli_get_cancellable (cli), error))
        return FALSE;
      sample_ns = choose_sample_time (subject.model);
    }
  subject.query.sample_ns = sample_ns;

  g_autoptr (TlCallTree) tree = tl_call_subject_new_tree (&subject, cli, TL_GROUP_ALL, error);

  if (tree != NULL)
    write_paths (tl_cli_get_output (cli), tree, sample_ns);
  return tree != NULL;
}
