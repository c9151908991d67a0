/* The command that runs plug-ins. */
#include "state/analyses/plugins/plugins.h"
#include "cli/common/table-command.h"
#include "state/analyses/plugins/plugin-pass.h"
#include "state/tables/registry.h"

static gboolean wants_rows;

/* Those of the folder, unless --plugin has named others. */
static gboolean
load_plugins (GError **error)
{
  if (tl_plugins_count () > 0)
    return TRUE;

  g_auto (GStrv) problems = tl_plugins_load (NULL, error);
  g_autofree char *folder = tl_plugins_dup_folder ();

  if (problems == NULL)
    return FALSE;

  for (char **problem = problems; *problem; problem++)
    tl_cli_warn ("%s", *problem);
  return tl_plugins_count () > 0 ||
         tl_usage_error (error, "No plug-in: name one with --plugin, or put it in %s", folder);
}

static gboolean
run_plugins (TlCli *cli, GError **error)
{
  if (!load_plugins (error))
    return FALSE;
  if (wants_rows)
    return tl_cli_run_table (cli, error);

  TlModel *model = tl_cli_load_model (cli, error);

  if (model == NULL)
    return FALSE;

  TlScan scan = {
    .range = tl_cli_get_range (cli, model),
    .cancellable = tl_cli_get_cancellable (cli),
    .output = tl_cli_get_output (cli),
  };
  g_autoptr (TlPluginRows) rows = tl_plugins_run (model, &scan, error);

  return rows != NULL;
}

static const GOptionEntry options[] = {
  { "rows", 0, 0, G_OPTION_ARG_NONE, &wants_rows, "Print the timeline rows that they publish" },
  G_OPTION_ENTRY_NULL,
};

const TlCliCommand tl_plugins_command = {
  .table = &tl_plugins_table,
  .options = options,
  .run = run_plugins,
};
