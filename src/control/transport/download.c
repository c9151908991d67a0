#include "control/transport/download.h"

#include "control/transport/errors.h"
#include "core/base/files.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <stdio.h>
#include <sys/socket.h>

#define KIB 1024

/* A trace can hold anything that its programs handled. */
#define FOLDER_MODE 0700

/* Runs the command from $3 on in the folder $1, with what the script $2 prints as its operands. */
#define MEMBERS_SCRIPT                                                                             \
  "cd \"$1\" && members=$(eval \"$2\") || exit; shift 2; IFS=$(printf '\\nx'); "                   \
  "IFS=${IFS%x}; set -f; exec \"$@\" $members"

typedef struct
{
  const TlDownload *download;
  int socket; /* To the tar that unpacks. */
  guint64 received, expected;
} Transfer;

G_GNUC_PRINTF (2, 3)
static gboolean
fail_with_errno (GError **error, const char *format, ...)
{
  int code = errno;
  va_list arguments;

  va_start (arguments, format);
  g_autofree char *what = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  g_set_error (error, G_IO_ERROR, g_io_error_from_errno (code), "%s: %s.", what, g_strerror (code));
  return FALSE;
}

static void
pass_on (const char *bytes, gsize size, gpointer data)
{
  Transfer *transfer = data;

  /* If tar has quit, its status will tell why. */
  for (gsize sent = 0; sent < size;)
    {
      gssize count = send (transfer->socket, bytes + sent, size - sent, MSG_NOSIGNAL);

      if (count < 0 && errno != EINTR)
        break;
      sent += MAX (count, 0);
    }

  transfer->received += size;
  if (transfer->download->progress != NULL)
    transfer->download->progress (MIN (1.0, (double) transfer->received / transfer->expected),
                                  transfer->download->data);
}

/* Its input is a socket because, unlike a pipe, that can be written without risking SIGPIPE. */
static GSubprocess *
start_unpacking (const char *folder, int *socket, GError **error)
{
  g_autoptr (GSubprocessLauncher) launcher =
      g_subprocess_launcher_new (G_SUBPROCESS_FLAGS_STDERR_SILENCE);
  int ends[2];

  if (socketpair (AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
    {
      fail_with_errno (error, _ ("Cannot unpack into %s"), folder);
      return NULL;
    }

  g_subprocess_launcher_take_stdin_fd (launcher, ends[0]);
  g_subprocess_launcher_set_cwd (launcher, folder);

  GSubprocess *tar = g_subprocess_launcher_spawnv (launcher, TL_ARGV ("tar", "-xof", "-"), error);

  if (tar == NULL)
    close (ends[1]);
  *socket = ends[1];
  return tar;
}

static gboolean
measure (TlShell *shell, Transfer *transfer, const char *members, GCancellable *cancellable,
         GError **error)
{
  g_autofree char *usage = tl_shell_run_script (
      shell, TL_RUN_QUERY, MEMBERS_SCRIPT, TL_ARGV (transfer->download->path, members, "du", "-sk"),
      cancellable, error);
  g_auto (GStrv) lines = g_strsplit (usage ?: "", "\n", -1);

  transfer->expected = KIB;
  for (char **line = lines; *line != NULL; line++)
    transfer->expected += g_ascii_strtoull (*line, NULL, 10) * KIB;
  return usage != NULL;
}

static gboolean
receive (TlShell *shell, const TlDownload *download, const char *folder, GCancellable *cancellable,
         GError **error)
{
  const char *members = download->members ?: "echo .";
  Transfer transfer = { download };
  g_autoptr (GSubprocess) tar = measure (shell, &transfer, members, cancellable, error)
                                    ? start_unpacking (folder, &transfer.socket, error)
                                    : NULL;

  if (tar == NULL)
    return FALSE;

  TlShellCommand command = {
    TL_ARGV ("sh", "-c", MEMBERS_SCRIPT, "sh", download->path, members, "tar", "-cf", "-"),
    TL_RUN_QUERY,
    .sink = pass_on,
    .data = &transfer,
  };
  g_autoptr (TlProcess) packer = tl_shell_run (shell, &command, cancellable, error);

  close (transfer.socket);
  gboolean unpacked = g_subprocess_wait_check (tar, NULL, NULL);

  return packer != NULL &&
         (unpacked || tl_control_fail (error, TL_CONTROL_ERROR_REFUSED,
                                       _ ("Cannot unpack the copy of %s. Check that the disk has "
                                          "room, and that the host's login script prints nothing."),
                                       download->path));
}

static gboolean
move_into_place (const char *staging, const TlDownload *download, GError **error)
{
  const char *destination = download->destination;

  return rename (staging, destination) == 0 ||
         (download->replaces &&
          renameat2 (AT_FDCWD, staging, AT_FDCWD, destination, RENAME_EXCHANGE) == 0) ||
         fail_with_errno (error, _ ("Cannot replace %s"), destination);
}

gboolean
tl_download (TlShell *shell, const TlDownload *download, GCancellable *cancellable, GError **error)
{
  g_autofree char *parent = g_path_get_dirname (download->destination);
  g_autofree char *staging = g_build_filename (parent, ".copying-XXXXXX", NULL);

  if (g_mkdir_with_parents (parent, FOLDER_MODE) != 0 ||
      g_mkdtemp_full (staging, FOLDER_MODE) == NULL)
    return fail_with_errno (error, _ ("Cannot create a folder in %s"), parent);

  gboolean ok = receive (shell, download, staging, cancellable, error);

  if (ok && download->complete != NULL)
    download->complete (shell, download, staging, cancellable);

  ok = ok && !g_cancellable_set_error_if_cancelled (cancellable, error) &&
       move_into_place (staging, download, error);
  tl_remove_tree (staging);
  return ok;
}
