/* What `export --to` can write. Each target is a line in commands/export.c. */
#pragma once

#include "cli/common/cli.h"

gboolean tl_cli_export_chrome (TlCli *cli, GError **error);
gboolean tl_cli_export_ctf (TlCli *cli, GError **error);
gboolean tl_cli_export_folded (TlCli *cli, GError **error);

/* The values of --weight and --sample-time. */
extern char *tl_cli_folded_weight;
extern char *tl_cli_folded_sample_time;
