/* The command that lists the boxes of a flame graph, and can compare them with another trace's. */
#include "cli/common/table-command.h"
#include "state/tables/calls/call-arguments.h"
#include "state/tables/registry.h"

static char *base_path;

static gboolean
run_flame (TlCli *cli, GError **error)
{
  g_autoptr (TlTableCursor) cursor = tl_cli_new_cursor (cli, error);

  if (cursor == NULL)
    return FALSE;

  gboolean is_of_calls = tl_table_cursor_get_number (cursor, "source") == 0;

  if (base_path != NULL && tl_table_cursor_get_grouping (cursor, TL_GROUP_ALL) != TL_GROUP_ALL)
    return tl_usage_error (error, "--base goes only with --group all");
  if (base_path != NULL && !is_of_calls)
    return tl_usage_error (error, "--base goes only with --source calls");

  TlCallScope *calls = cursor->calls = tl_cli_open_calls (cli, NULL, error);

  if (calls == NULL ||
      (base_path != NULL &&
       (calls->base = tl_cli_open_calls (cli, (const char *[]){ base_path, NULL }, error)) == NULL))
    return FALSE;
  return (is_of_calls ? tl_cli_read_calls (cli, calls, error)
                      : tl_cli_load (cli, calls->model, error)) &&
         tl_cli_write_table (cli, cursor, error);
}

static const GOptionEntry options[] = {
  { "base", 0, 0, G_OPTION_ARG_FILENAME, &base_path, "Add each box's width in another trace",
    "TRACE" },
  G_OPTION_ENTRY_NULL,
};

const TlCliCommand tl_flame_command = { .table = &tl_flame_table,
                                        .options = options,
                                        .run = run_flame };
