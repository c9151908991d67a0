/* tracelight-cli: finds the command, and turns its outcome into a message and an exit status. */
#include "cli/common/cli.h"
#include "cli/common/monitor.h"
#include "cli/common/table-command.h"
#include "core/text/text.h"
#include "readers/babeltrace/live-worker.h"
#include "state/tables/registry.h"

#include <langinfo.h>
#include <locale.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

#define EXIT_USAGE 2

#define TL_CLI_COMMAND(name) extern const TlCliCommand tl_##name##_command;
#include "cli/command-list.h"
#undef TL_CLI_COMMAND

static const TlCliCommand *const commands[] = {
#define TL_CLI_COMMAND(name) &tl_##name##_command,
#include "cli/command-list.h"
#undef TL_CLI_COMMAND
};

/* Returns: a command whose run() is NULL if there is none of that name. */
static TlCliCommand
find_command (const char *name)
{
  const TlTableDef *table = tl_table_def_find (name);
  TlCliCommand found = { .table = table, .run = table ? tl_cli_run_table : NULL };

  for (gsize i = 0; i < G_N_ELEMENTS (commands); i++)
    if (table ? commands[i]->table == table : g_strcmp0 (name, commands[i]->name) == 0)
      found = *commands[i];
  if (table != NULL)
    {
      found.name = table->name;
      found.summary = table->summary;
    }
  return found;
}

static void
print_help (FILE *stream)
{
  fputs ("Usage:\n  " TL_CLI_PROGRAM " COMMAND [OPTION…] TRACE…\n\n"
         "Answers questions about Linux traces, as the Tracelight window does.\n\n"
         "Commands:\n",
         stream);
  for (gsize i = 0; i < G_N_ELEMENTS (commands); i++)
    if (commands[i]->table == NULL)
      fprintf (stream, "  %-11s %s\n", commands[i]->name, commands[i]->summary);
  fputs ("\nTables:\n", stream);
  for (const TlTableDef *const *table = tl_table_def_list (); *table != NULL; table++)
    fprintf (stream, "  %-11s %s\n", (*table)->name, (*table)->summary);
  fputs ("\nRun “" TL_CLI_PROGRAM " COMMAND --help” for a command's options,\n"
         "and “" TL_CLI_PROGRAM " --version” for the version.\n"
         "The exit status is 0, or 1 if a trace cannot be read, or 2 for wrong usage.\n",
         stream);
}

/* A message can quote a file's name or a trace, which must not drive the terminal. */
static void
print_error (const char *message)
{
  g_auto (GStrv) lines = g_strsplit (message, "\n", -1);

  fputs (TL_CLI_PROGRAM ": ", stderr);
  for (char **line = lines; *line; line++)
    {
      g_autofree char *printable = tl_text_to_printable (*line, -1);

      fprintf (stderr, "%s\n", printable);
    }
}

static int
report_usage (const char *message)
{
  print_error (message);
  fprintf (stderr, "Try “%s --help”.\n", g_get_prgname ());
  return EXIT_USAGE;
}

static int
run_command (const char *name, char **arguments)
{
  TlCliCommand command = find_command (name);
  g_autoptr (GError) error = NULL;

  if (command.run == NULL)
    {
      g_autofree char *message = g_strdup_printf ("“%s” is not a command", name);

      return report_usage (message);
    }

  g_autofree char *program = g_strconcat (TL_CLI_PROGRAM " ", name, NULL);

  g_set_prgname (program);
  /* A reader that leaves early, as head does, has all that it wants. */
  if (tl_cli_run (&command, arguments, &error) ||
      g_error_matches (error, G_IO_ERROR, G_IO_ERROR_BROKEN_PIPE))
    return EXIT_SUCCESS;
  if (g_error_matches (error, TL_ERROR, TL_ERROR_USAGE))
    return report_usage (error->message);

  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    tl_monitor_raise_signal ();
  print_error (error->message);
  return EXIT_FAILURE;
}

/* Programs read our output, so it is the same in every locale. Text is UTF-8, which GLib would
 * refuse in options under the C locale. */
static void
set_up_locale (void)
{
  if (!setlocale (LC_CTYPE, "") || !g_str_equal (nl_langinfo (CODESET), "UTF-8"))
    setlocale (LC_CTYPE, "C.UTF-8");
}

int
main (int argc, char **argv)
{
  tl_live_worker_main (argc, argv);
  set_up_locale ();
  signal (SIGPIPE, SIG_IGN);
  signal (SIGXFSZ, SIG_IGN); /* A write past "ulimit -f" then fails like any other. */
  g_set_prgname (TL_CLI_PROGRAM);

  if (argc < 2)
    {
      print_help (stderr);
      return EXIT_USAGE;
    }

  if (g_str_equal (argv[1], "help") && argc > 2)
    return run_command (argv[2], (char *[]){ argv[2], "--help", NULL });

  if (g_strv_contains ((const char *[]){ "--help", "-h", "help", NULL }, argv[1]))
    print_help (stdout);
  else if (g_str_equal (argv[1], "--version"))
    puts (TL_CLI_PROGRAM " " TL_VERSION);
  else
    return run_command (argv[1], argv + 1);
  return fflush (stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
