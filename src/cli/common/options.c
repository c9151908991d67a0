#include "cli/common/options.h"

#include "cli/common/cli.h"
#include "core/text/time-format.h"
#include "state/analyses/plugins/plugins.h"
#include "state/tables/calls/call-arguments.h"

static const char *const format_names[] = {
  [TL_FORMAT_TEXT] = "text",
  [TL_FORMAT_CSV] = "csv",
  [TL_FORMAT_JSON] = "json",
  NULL,
};

static const char time_help[] =
    "A TRACE is a folder at any level above the traces, a file or an archive.\n"
    "A time T is nanoseconds, seconds with a point, a time of day such as 11:43:29.5,\n"
    "or a time from the first event such as 1.5s or +1.5s.\n";

static void
add_common_entries (TlCliOptions *self, GOptionContext *context)
{
  const GOptionEntry reading[] = {
    { "format", 0, 0, G_OPTION_ARG_STRING, &self->format_name, "text (the default), csv or json",
      "FORMAT" },
    { "begin", 0, 0, G_OPTION_ARG_FILENAME, &self->begin, "Leave out what comes before T", "T" },
    { "end", 0, 0, G_OPTION_ARG_FILENAME, &self->end, "Leave out T and what comes after it", "T" },
    { "no-cache", 0, 0, G_OPTION_ARG_NONE, &self->no_cache, "Neither use nor write the cache" },
    { "reader", 0, 0, G_OPTION_ARG_STRING, &self->reader,
      "Read with this reader, such as babeltrace", "NAME" },
    { "sysroot", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &self->sysroots,
      "Take symbols from a folder, a binary or an nm listing; repeatable", "PATH" },
    { "plugin", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &self->plugins,
      "Load this file, or this plug-in of the folder; repeatable", "PLUGIN" },
    G_OPTION_ENTRY_NULL,
  };
  gboolean is_own = self->command->flags & TL_CLI_OWNS_OUTPUT;
  const GOptionEntry general[] = {
    { "output", 'o', 0, G_OPTION_ARG_FILENAME, &self->output,
      is_own ? "Where to write the result" : "Write to FILE instead of standard output",
      is_own ? "PATH" : "FILE" },
    { G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &self->arguments },
    G_OPTION_ENTRY_NULL,
  };

  g_option_context_add_main_entries (context, general, NULL);
  if (!(self->command->flags & TL_CLI_READS_NO_TRACE))
    g_option_context_add_main_entries (context, reading, NULL);
}

static const char *
describe_arguments (const TlCliCommand *command)
{
  return command->arguments ? command->arguments : "TRACE…";
}

/* The parameters of the command's table, and the filters of calls. Either can be NULL. */
static void
list_parameters (const TlCliCommand *command, const TlTableParameter *lists[2])
{
  gboolean filters_calls =
      command->flags & TL_CLI_FILTERS_CALLS || (command->table && command->table->reads_calls);

  lists[0] = command->table ? command->table->parameters : NULL;
  lists[1] = filters_calls ? tl_call_parameters : NULL;
}

/* @option is as the user wrote it: "--depth" or "-D". */
static gboolean
take_parameter (const char *option, const char *value, gpointer data, GError **error)
{
  TlCliOptions *self = data;
  const TlTableParameter *lists[2];

  list_parameters (self->command, lists);
  for (guint i = 0; i < G_N_ELEMENTS (lists); i++)
    for (const TlTableParameter *each = lists[i]; each != NULL && each->name != NULL; each++)
      if (option[1] == each->letter || g_str_equal (option + 2, each->name))
        {
          g_ptr_array_add (self->parameters, g_strdup (each->name));
          g_ptr_array_add (self->parameters, g_strdup (value ? value : "1"));
        }
  return TRUE;
}

static void
add_parameters (GOptionContext *context, const TlTableParameter *each)
{
  for (; each != NULL && each->name != NULL; each++)
    {
      int flags = each->type == TL_PARAMETER_FLAG ? G_OPTION_FLAG_NO_ARG : G_OPTION_FLAG_FILENAME;
      const GOptionEntry entries[] = {
        { each->name, each->letter, flags, G_OPTION_ARG_CALLBACK, take_parameter, each->doc,
          each->placeholder },
        G_OPTION_ENTRY_NULL,
      };

      if (each->doc != NULL)
        g_option_context_add_main_entries (context, entries, NULL);
    }
}

/* @option is what chooses the table, or NULL. */
static void
describe_table (GString *out, const TlTableDef *table, const char *option)
{
  if (option == NULL && table->details != NULL)
    g_string_append_printf (out, "%s\n\n", table->details);
  g_string_append_printf (out, "Columns%s%s:\n", option ? " with --" : "", option ? option : "");
  for (const TlTableColumn *column = table->columns; column->key != NULL; column++)
    g_string_append_printf (out, "  %-16s  %s\n", column->key, column->doc);
  g_string_append_c (out, '\n');
}

static GOptionContext *
create_context (TlCliOptions *self)
{
  const TlCliCommand *command = self->command;
  GOptionContext *context = g_option_context_new (describe_arguments (command));
  g_autoptr (GString) description = g_string_new (NULL);
  const TlTableParameter *lists[2];

  list_parameters (command, lists);
  if (command->details)
    g_string_append_printf (description, "%s\n\n", command->details);
  else if (command->table)
    describe_table (description, command->table, NULL);
  for (const TlTableParameter *each = lists[0]; each != NULL && each->name != NULL; each++)
    if (each->variant != NULL)
      describe_table (description, each->variant, each->name);
  if (lists[1] != NULL)
    g_string_append (description, TL_CALL_PARAMETERS_HELP "\n\n");
  if (!(command->flags & TL_CLI_READS_NO_TRACE))
    g_string_append (description, time_help);

  g_option_context_set_summary (context, command->summary);
  g_option_context_set_description (context, g_strchomp (description->str));
  g_option_context_set_main_group (context, g_option_group_new (NULL, NULL, NULL, self, NULL));
  add_parameters (context, lists[0]);
  if (command->options)
    g_option_context_add_main_entries (context, command->options, NULL);
  add_parameters (context, lists[1]);
  add_common_entries (self, context);
  return context;
}

static gboolean
parse_bound (const char *prefix, const char *name, const char *text, TlTime origin, TlTime *time,
             GError **error)
{
  if (text == NULL || tl_time_parse (text, TL_TIME_STYLE_LOCAL, origin, time, error))
    return TRUE;

  g_prefix_error (error, "%s%s: ", prefix, name);
  return FALSE;
}

static gboolean
parse_bounds (const char *prefix, const char *begin, const char *end, TlTime origin, TlRange *range,
              GError **error)
{
  *range = TL_RANGE_ALL;
  return parse_bound (prefix, "begin", begin, origin, &range->begin, error) &&
         parse_bound (prefix, "end", end, origin, &range->end, error);
}

gboolean
tl_cli_parse_range (const char *prefix, const char *begin, const char *end, TlTime origin,
                    TlRange *range, GError **error)
{
  if (!parse_bounds (prefix, begin, end, origin, range, error))
    return FALSE;
  if (range->end < range->begin)
    return tl_usage_error (error, "%send %s is before %sbegin %s", prefix, end, prefix, begin);
  return TRUE;
}

gboolean
tl_cli_options_parse (TlCliOptions *self, const TlCliCommand *command, char **arguments,
                      GError **error)
{
  self->command = command;
  self->parameters = g_ptr_array_new_null_terminated (1, g_free, TRUE);

  g_autoptr (GOptionContext) context = create_context (self);
  g_auto (GStrv) copy = g_strdupv (arguments);
  g_autoptr (GError) parse_error = NULL;
  TlRange range;

  if (!g_option_context_parse_strv (context, &copy, &parse_error))
    return tl_usage_error (error, "%s", parse_error->message);
  if (self->arguments == NULL && !(command->flags & TL_CLI_ARGUMENTS_OPTIONAL))
    return tl_usage_error (error, "%s needs %s", command->name,
                           command->arguments ? command->arguments : "a trace");

  for (char **path = self->sysroots; path != NULL && *path != NULL; path++)
    if (!g_file_test (*path, G_FILE_TEST_EXISTS))
      return tl_usage_error (error, "--sysroot %s does not exist", *path);

  g_auto (GStrv) passed_over =
      self->plugins ? tl_plugins_load ((const char *const *) self->plugins, error) : NULL;

  if (self->plugins != NULL && passed_over == NULL)
    return FALSE;

  int format = tl_choose ("--format", self->format_name, format_names, error);

  self->format = MAX (format, 0);
  /* A mistyped time is reported now, not after a long load. */
  return format >= 0 && parse_bounds ("--", self->begin, self->end, 0, &range, error);
}

static void
clear_command_options (const GOptionEntry *entry)
{
  for (; entry && entry->long_name; entry++)
    if (entry->arg == G_OPTION_ARG_STRING || entry->arg == G_OPTION_ARG_FILENAME)
      g_clear_pointer ((char **) entry->arg_data, g_free);
    else if (entry->arg == G_OPTION_ARG_STRING_ARRAY || entry->arg == G_OPTION_ARG_FILENAME_ARRAY)
      g_clear_pointer ((GStrv *) entry->arg_data, g_strfreev);
}

void
tl_cli_options_clear (TlCliOptions *self)
{
  clear_command_options (self->command->options);
  g_strfreev (self->arguments);
  g_ptr_array_unref (self->parameters);
  g_free (self->format_name);
  g_free (self->begin);
  g_free (self->end);
  g_free (self->output);
  g_free (self->reader);
  g_strfreev (self->sysroots);
  g_strfreev (self->plugins);
}
