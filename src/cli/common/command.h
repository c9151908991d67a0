/* A command of tracelight-cli. To add one, define `const TlCliCommand tl_NAME_command` in
 * commands/NAME.c, and name it in command-list.h. A registered table gets one by itself, unless a
 * command here has it as its table. */
#pragma once

#include "state/tables/definition.h"

typedef struct _TlCli TlCli;

typedef enum
{
  /* Its arguments are not traces, so it lacks the options for reading them, and --format. */
  TL_CLI_READS_NO_TRACE = 1 << 0,
  /* It gives --output a meaning of its own: see tl_cli_get_output_path(). */
  TL_CLI_OWNS_OUTPUT = 1 << 1,
  /* It also runs without arguments, which are then NULL. */
  TL_CLI_ARGUMENTS_OPTIONAL = 1 << 2,
  /* It has the options of tl_call_parameters. A table that reads calls implies this. */
  TL_CLI_FILTERS_CALLS = 1 << 3,
} TlCliFlags;

typedef struct
{
  const char *name;
  const char *summary;   /* One line, for the list of commands. */
  const char *arguments; /* For the usage line; "TRACE…" if NULL. */
  const char *details;   /* Nullable. It ends the command's --help. */

  /* Nullable. They fill static variables, whose strings are freed after the run. */
  const GOptionEntry *options;
  TlCliFlags flags;

  /* Optional. It gives the command its name, its summary, more options and, by default, its
   * details. */
  const TlTableDef *table;

  /* Failing with TL_ERROR_USAGE exits with 2, and with any other error with 1. */
  gboolean (*run) (TlCli *cli, GError **error);
} TlCliCommand;
