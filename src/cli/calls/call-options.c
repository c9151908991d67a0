#include "cli/calls/call-options.h"

#include "core/text/time-format.h"
#include "state/analyses/calls/calls.h"
#include "state/analyses/calls/shared-tids.h"
#include "state/analyses/calls/tracker/tracker.h"

TlCallOptions tl_call_options;

static gboolean
add_patterns (TlCallFilter *filter, TlCallActions action, GStrv patterns, GError **error)
{
  for (; patterns != NULL && *patterns != NULL; patterns++)
    if (!tl_call_filter_add (filter, action, *patterns, error))
      return FALSE;
  return TRUE;
}

static gboolean
add_each (TlCallFilter *filter, gboolean (*add) (TlCallFilter *, const char *, GError **),
          GStrv texts, GError **error)
{
  for (; texts != NULL && *texts != NULL; texts++)
    if (!add (filter, *texts, error))
      return FALSE;
  return TRUE;
}

TlCallFilter *
tl_call_options_new_filter (GError **error)
{
  const TlCallOptions *options = &tl_call_options;
  g_autoptr (TlCallFilter) filter = tl_call_filter_new ();
  guint64 depth = 0;

  if (options->depth && !g_ascii_string_to_unsigned (options->depth, 10, 1, G_MAXINT, &depth, NULL))
    {
      tl_usage_error (error, "--depth takes a number from 1 on, not “%s”", options->depth);
      return NULL;
    }

  filter->max_depth = depth;
  filter->starts_off = options->disable;
  filter->without_library_calls = options->no_libcall;
  filter->without_schedule = options->no_sched;

  if ((!options->time || tl_duration_parse (options->time, &filter->min_duration, error)) &&
      add_patterns (filter, TL_ACTION_FILTER, options->filters, error) &&
      add_patterns (filter, TL_ACTION_NOTRACE, options->notraces, error) &&
      add_patterns (filter, TL_ACTION_HIDE, options->hides, error) &&
      add_patterns (filter, TL_ACTION_CALLER, options->callers, error) &&
      add_each (filter, tl_call_filter_add_triggers, options->triggers, error) &&
      add_each (filter, tl_call_filter_add_tids, options->tids, error))
    return g_steal_pointer (&filter);
  return NULL;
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

gboolean
tl_call_options_choose_threads (TlCli *cli, TlModel *model, TlCallFilter *filter, GError **error)
{
  guint host;

  if (filter->tids->len == 0 && tl_cli_host_name == NULL)
    return TRUE;
  if (!tl_model_find_host (model, tl_cli_host_name, &host, error) ||
      !tl_cli_load (cli, model, error))
    return FALSE;

  tl_call_filter_choose_host (filter, model, host);
  for (guint i = 0; i < filter->tids->len; i++)
    warn_if_shared (model, filter, g_array_index (filter->tids, gint64, i));
  return TRUE;
}

gboolean
tl_call_subject_open (TlCallSubject *self, TlCli *cli, const char *const *paths, GError **error)
{
  self->query.filter = tl_call_options_new_filter (error);
  if (self->query.filter == NULL)
    return FALSE;

  self->model = tl_cli_open_calls (cli, paths ? paths : tl_cli_get_arguments (cli), error);
  if (self->model == NULL)
    return FALSE;

  self->query.range = tl_cli_get_range (cli, self->model);
  return tl_call_options_choose_threads (cli, self->model, self->query.filter, error);
}

void
tl_call_subject_clear (TlCallSubject *self)
{
  g_clear_pointer (&self->query.filter, tl_call_filter_unref);
}

void
tl_call_subject_warn_empty (const TlCallSubject *self, TlCli *cli)
{
  TlTraceset *traceset = tl_model_get_traceset (self->model);

  if (tl_calls_are_partly_hidden (self->model))
    tl_cli_warn ("no call that the trace’s gaps leave is within the range and passes the filters");
  else if (tl_traceset_has_calls (traceset) &&
           (tl_cli_has_range (cli) || !tl_call_filter_is_empty (self->query.filter, traceset)))
    tl_cli_warn ("no call is within the range and passes the filters");
  else
    tl_cli_warn ("no function calls: record them with uftrace, or build with "
                 "-finstrument-functions and use “" TL_CLI_PROGRAM " record --preset functions”");
}

TlCallTree *
tl_call_subject_new_tree (const TlCallSubject *self, TlCli *cli, TlCallGrouping grouping,
                          GError **error)
{
  g_autoptr (TlCallProfile) profile = tl_cli_new_profile (cli, self->model, &self->query, error);

  if (profile == NULL)
    return NULL;

  TlCallTree *tree = tl_call_tree_new (profile, grouping);

  if (tl_call_tree_get_node (tree, TL_CALL_ROOT)->first_child == 0)
    tl_call_subject_warn_empty (self, cli);
  return tree;
}

TlCallTree *
tl_cli_read_call_tree (TlCli *cli, const char *const *paths, TlCallGrouping grouping,
                       GError **error)
{
  g_auto (TlCallSubject) subject = { 0 };

  if (!tl_call_subject_open (&subject, cli, paths, error))
    return NULL;
  return tl_call_subject_new_tree (&subject, cli, grouping, error);
}

gboolean
tl_cli_choose_grouping (const char *value, TlCallGrouping *grouping, GError **error)
{
  static const char *const names[] = {
    [TL_GROUP_BY_THREAD] = "thread",
    [TL_GROUP_BY_PROCESS] = "process",
    [TL_GROUP_BY_PROGRAM] = "program",
    [TL_GROUP_ALL] = "all",
    NULL,
  };
  int index = value ? tl_choose ("--group", value, names, error) : (int) *grouping;

  if (index >= 0)
    *grouping = index;
  return index >= 0;
}

GArray *
tl_cli_choose_several (const char *option, const char *list, const char *const *choices,
                       GError **error)
{
  g_auto (GStrv) words = g_strsplit (list, ",", -1);
  g_autoptr (GArray) indexes = g_array_new (FALSE, FALSE, sizeof (int));

  for (char **word = words; *word != NULL; word++)
    {
      int index = tl_choose (option, *word, choices, error);

      if (index < 0)
        return NULL;
      g_array_append_val (indexes, index);
    }
  return g_steal_pointer (&indexes);
}
