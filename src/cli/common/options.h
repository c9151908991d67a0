/* The options that commands share. */
#pragma once

#include "cli/common/command.h"
#include "core/text/table-writer.h"

typedef struct
{
  const TlCliCommand *command;
  GStrv arguments;
  TlFormat format;
  gboolean no_cache;
  GPtrArray *parameters; /* Their names and values in turn, up to a NULL. */

  /* Nullable. */
  char *format_name;
  char *begin;
  char *end;
  char *output;
  char *reader;
  GStrv sysroots;
  GStrv plugins;
} TlCliOptions;

/* Parses the command's own options too. For --help, it prints and exits. */
gboolean tl_cli_options_parse (TlCliOptions *self, const TlCliCommand *command, char **arguments,
                               GError **error);
void tl_cli_options_clear (TlCliOptions *self);

/* What a pair of options such as --begin and --end mean in a traceset whose first event is at
 * @origin. @prefix comes before "begin" and "end" in their names, and either value can be NULL. */
gboolean tl_cli_parse_range (const char *prefix, const char *begin, const char *end, TlTime origin,
                             TlRange *range, GError **error);
