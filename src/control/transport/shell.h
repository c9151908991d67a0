/* Runs commands on a host: directly on this computer, and elsewhere through one shared OpenSSH
 * connection. Every call blocks, and several threads can use one shell. */
#pragma once

#include "control/transport/command-log.h"
#include "control/transport/params.h"
#include "control/transport/process.h"

#define TL_TYPE_SHELL (tl_shell_get_type ())
G_DECLARE_FINAL_TYPE (TlShell, tl_shell, TL, SHELL, GObject)

/* The status of a command that does not exist. */
#define TL_STATUS_NOT_FOUND 127

typedef enum
{
  TL_RUN_DEFAULT = 0,
  TL_RUN_QUERY = 1 << 0, /* It changes nothing. */
  TL_RUN_SLOW = 1 << 1,  /* It waits for buffers to drain, so it gets more time. */
} TlRunFlags;

/* Decides whether a command that has exited has done its job. */
typedef gboolean (*TlVerdictFunc) (TlProcess *process, gpointer data, GError **error);

typedef struct
{
  const char *const *argv;
  TlRunFlags flags;
  TlVerdictFunc verdict; /* NULL to go by the exit status. */
  TlSink sink;           /* NULL to keep the output. */
  gpointer data;         /* For both. */
  const char *input;     /* Nullable: a file on this computer, for it to read. */
} TlShellCommand;

/* @host is described in hosts.h. Returns: (transfer full) (nullable) */
TlShell *tl_shell_open (TlParams *host, TlCommandLog *log, GCancellable *cancellable,
                        GError **error);

/* Returns: (transfer full): a shell on the same connection, with a copy of the host, that puts
 * @prefix before each command: "env" and some variables, say. @prefix can be NULL. */
TlShell *tl_shell_derive (TlShell *self, const char *const *prefix);

TlParams *tl_shell_get_host (TlShell *self);
/* For use inside a sentence: "this computer", or the host's name. */
const char *tl_shell_get_name (TlShell *self);
gboolean tl_shell_is_remote (TlShell *self);

/* Tries whether the host still answers. If not, this and all later calls fail at once with
 * TL_CONTROL_ERROR_UNREACHABLE, and the shell is lost. */
gboolean tl_shell_check_link (TlShell *self, GCancellable *cancellable, GError **error);
gboolean tl_shell_is_lost (TlShell *self);

/* Runs and logs @command. Returns: (transfer full) (nullable): the process, which has exited. */
TlProcess *tl_shell_run (TlShell *self, const TlShellCommand *command, GCancellable *cancellable,
                         GError **error);

/* Runs a POSIX shell script whose $1, $2... are @arguments. Returns: (nullable): its output. */
char *tl_shell_run_script (TlShell *self, TlRunFlags flags, const char *script,
                           const char *const *arguments, GCancellable *cancellable, GError **error);

/* Starts a program without a timeout. Freeing the process ends it, and what it has started. */
TlProcess *tl_shell_start (TlShell *self, const char *const *argv, TlProcessMode mode,
                           GError **error);

/* Ends the line in which a helper says that it is ready. */
#define TL_HELPER_READY " tracelight-is-ready"

/* Starts a script that keeps something up until its input closes, which happens when the process is
 * freed, when we crash, and when the link breaks. Unless @answer is NULL, this waits for the line
 * with TL_HELPER_READY, and sets @answer to the start of it. Returns: (transfer full) (nullable) */
TlProcess *tl_shell_start_helper (TlShell *self, const char *script, char **answer,
                                  GCancellable *cancellable, GError **error);

/* Returns: (nullable): "ADDRESS:PORT" at which this computer reaches what the host knows as
 * @address and @port; for a remote host, a tunnel that lasts as long as the shell. */
char *tl_shell_reach (TlShell *self, const char *address, guint port, GCancellable *cancellable,
                      GError **error);

#define TL_ARGV(...) ((const char *const[]){ __VA_ARGS__, NULL })

/* One line that a POSIX shell splits back into @argv. */
char *tl_quote_command (const char *const *argv);
