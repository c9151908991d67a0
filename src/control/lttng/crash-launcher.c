#include "control/lttng/crash-launcher.h"

#include "control/lttng/triggers.h"

/* A launcher that is running keeps reading the old file. */
#define INSTALL_SCRIPT                                                                             \
  "mkdir -p \"${1%/*}\" && printf %s \"$2\" >\"$1.$$\" && chmod 755 \"$1.$$\" && "                 \
  "mv -f \"$1.$$\" \"$1\""

static const char head[] =
    "#!/bin/sh\n"
    "# Written by Tracelight. Runs a program with its function calls traced. If the program\n"
    "# crashes, records a snapshot of each session whose trigger waits for that.\n";

static const char body[] =
    "[ $# -gt 0 ] || { echo \"Usage: $0 PROGRAM [ARGUMENT...]\" >&2; exit 2; }\n"
    "libraries=liblttng-ust-cyg-profile.so.1:liblttng-ust-dl.so.1:liblttng-ust-fork.so.1\n"
    "export ASAN_OPTIONS=\"verify_asan_link_order=0:$ASAN_OPTIONS\"\n"
    "trap : INT QUIT\n"
    "LD_PRELOAD=${LD_PRELOAD:+$LD_PRELOAD:}$libraries \"$@\"\n"
    "status=$?\n"
    "[ $status -gt 128 ] || exit $status\n"
    "case $(kill -l $status 2>/dev/null) in\n"
    "  ILL | TRAP | ABRT | BUS | FPE | SEGV | SYS) ;;\n"
    "  *) exit $status ;;\n"
    "esac\n"
    "control list-triggers |\n"
    "  sed -n 's/^- name: \\(" TL_TRIGGER_PREFIX TL_LAUNCHER_ID "\\)/\\1/p' |\n"
    "  while IFS= read -r trigger; do\n"
    "    session=${trigger#*:*:}\n"
    "    control snapshot record --session=\"$session\" --name=" TL_CRASH_LABEL
    " >/dev/null || continue\n"
    "    printf '%s crashed. A snapshot of %s was recorded.\\n' \"$1\" \"$session\" >&2\n"
    "    case $trigger in\n"
    "      " TL_TRIGGER_PREFIX TL_LAUNCHER_ID_ONCE
    ":*) control remove-trigger \"$trigger\" >/dev/null ;;\n"
    "    esac\n"
    "  done\n"
    "exit $status\n";

static const char *
get_home (TlClient *client)
{
  return tl_params_get (tl_client_get_facts (client), "home") ?: "/";
}

static char *
dup_path (TlClient *client)
{
  return g_build_filename (get_home (client), ".lttng", "tracelight-run", NULL);
}

gboolean
tl_crash_launcher_install (TlClient *client, GCancellable *cancellable, GError **error)
{
  g_auto (GStrv) argv = tl_client_dup_text_argv (client);
  g_autofree char *lttng = tl_quote_command ((const char *const *) argv);
  g_autofree char *home = g_shell_quote (get_home (client));
  g_autofree char *script = g_strdup_printf ("%sexport LTTNG_HOME=%s\ncontrol() { %s \"$@\"; }\n%s",
                                             head, home, lttng, body);
  g_autofree char *path = dup_path (client);
  g_autofree char *output =
      tl_shell_run_script (tl_client_get_shell (client), TL_RUN_DEFAULT, INSTALL_SCRIPT,
                           TL_ARGV (path, script), cancellable, error);

  return output != NULL;
}

char *
tl_crash_launcher_dup_command (TlClient *client)
{
  g_autofree char *path = dup_path (client);

  return tl_quote_command (TL_ARGV (path, "PROGRAM"));
}
