/* The command that compares the functions of two traces, or of two ranges. */
#include "cli/common/table-command.h"
#include "state/tables/calls/measures.h"
#include "state/tables/registry.h"

static char *base_begin;
static char *base_end;

static TlCallScope *
open_base (TlCli *cli, const char *path, GError **error)
{
  g_autoptr (TlCallScope) base = tl_cli_open_calls (cli, (const char *[]){ path, NULL }, error);

  if (base == NULL ||
      ((base_begin != NULL || base_end != NULL) &&
       !tl_cli_set_range (cli, base->model, "--base-", base_begin, base_end, error)))
    return NULL;

  base->query.range = tl_cli_get_range (cli, base->model);
  return g_steal_pointer (&base);
}

static gboolean
run_diff (TlCli *cli, GError **error)
{
  const char *const *paths = tl_cli_get_arguments (cli);
  guint n_paths = g_strv_length ((GStrv) paths);

  if (n_paths != 2 && !(n_paths == 1 && (base_begin || base_end)))
    return tl_usage_error (error, "diff needs two traces, or one with --base-begin or --base-end");

  g_autoptr (TlTableCursor) cursor = tl_cli_new_cursor (cli, error);
  g_autoptr (TlCallScope) base = cursor ? open_base (cli, paths[0], error) : NULL;

  if (base == NULL || (cursor->calls = tl_cli_open_calls (cli, paths + n_paths - 1, error)) == NULL)
    return FALSE;

  cursor->calls->base = g_steal_pointer (&base);
  return tl_cli_read_calls (cli, cursor->calls, error) && tl_cli_write_table (cli, cursor, error);
}

static const GOptionEntry options[] = {
  { "base-begin", 0, 0, G_OPTION_ARG_FILENAME, &base_begin, "As --begin, for the base alone", "T" },
  { "base-end", 0, 0, G_OPTION_ARG_FILENAME, &base_end, "As --end, for the base alone", "T" },
  G_OPTION_ENTRY_NULL,
};

const TlCliCommand tl_diff_command = {
  .table = &tl_diff_table,
  .arguments = "BASE [NEW]",
  .details = "A difference is NEW less BASE. To compare two ranges of one trace, give the first\n"
             "with --base-begin and --base-end, and the second with --begin and --end.\n"
             "\n" TL_MEASURES_HELP,
  .options = options,
  .run = run_diff,
};
