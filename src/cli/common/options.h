/* The options that commands share. */
#pragma once

#include "cli/common/command.h"
#include "core/table-writer.h"

typedef struct
{
  const TlCliCommand *command;
  GStrv arguments;
  TlFormat format;
  gboolean no_cache;

  /* Nullable. */
  char *format_name;
  char *begin;
  char *end;
  char *output;
  char *reader;
  GStrv sysroots;
} TlCliOptions;

/* Parses the command's own options too. For --help, it prints and exits. */
gboolean tl_cli_options_parse (TlCliOptions *self, const TlCliCommand *command, char **arguments,
                               GError **error);
void tl_cli_options_clear (TlCliOptions *self);

/* What --begin and --end mean in a traceset whose first event is at @origin. */
gboolean tl_cli_options_resolve_range (const TlCliOptions *self, TlTime origin, TlRange *range,
                                       GError **error);
