#include "control/recording/copies.h"

#include "control/lttng/ledger.h"
#include "control/lttng/recording-list.h"
#include "control/recording/binaries.h"
#include "control/transport/errors.h"
#include "control/transport/paths.h"
#include "state/analyses/symbols/binary-finder.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <stdlib.h>

/* Says which recording a copy is of. Names alone can repeat, as on a board without a clock. */
#define ORIGIN_FILE ".origin"

/* A folder without a trace of its own stands for its chunks or snapshots. */
#define MEMBERS_SCRIPT                                                                             \
  TL_RECORDING_FUNCTIONS                                                                           \
  "[ -z \"$(metadata $chunks)\" ] || folders=$chunks; "                                            \
  "[ -z \"$(metadata .)\" ] || folders=.; parts $folders; [ ! -f kallsyms ] || echo ./kallsyms; "

/* A remote host's are not taken, since new files would be written through any link in them. */
#define OWN_BINARIES_SCRIPT "[ ! -d " TL_OWN_SYSROOT " ] || echo ./" TL_OWN_SYSROOT

gboolean
tl_download_recording (TlShell *shell, TlDownload download, GCancellable *cancellable,
                       GError **error)
{
  download.members =
      tl_shell_is_remote (shell) ? MEMBERS_SCRIPT : MEMBERS_SCRIPT OWN_BINARIES_SCRIPT;
  download.complete = tl_fetch_binaries;
  return tl_download (shell, &download, cancellable, error);
}

static TlParams *
get_host (TlClient *client)
{
  return tl_shell_get_host (tl_client_get_shell (client));
}

static char *
dup_origin (TlClient *client, TlParams *recording)
{
  g_autofree char *key = tl_ledger_dup_key (get_host (client), tl_params_get (recording, "trace"));

  return g_strjoin (" ", key, tl_params_get (recording, "time"), NULL);
}

static char *
dup_folder_of_copies (void)
{
  return g_build_filename (g_get_user_data_dir (), "tracelight", "copies", NULL);
}

char *
tl_find_copy (TlClient *client, TlParams *recording)
{
  g_autofree char *wanted = dup_origin (client, recording);
  g_autofree char *folder = dup_folder_of_copies ();
  g_autoptr (GDir) copies = g_dir_open (folder, 0, NULL);

  for (const char *name; copies != NULL && (name = g_dir_read_name (copies)) != NULL;)
    {
      g_autofree char *path = g_build_filename (folder, name, ORIGIN_FILE, NULL);
      g_autofree char *origin = NULL;

      if (g_file_get_contents (path, &origin, NULL, NULL) && g_str_equal (origin, wanted))
        return g_path_get_dirname (path);
    }

  return NULL;
}

/* Returns: the path that a copy of @recording should have. It is free, or else it is @current. */
static char *
choose_path (TlParams *recording, const char *current)
{
  g_autofree char *folder = dup_folder_of_copies ();
  const char *name = tl_params_get (recording, "recording");
  char *path = g_build_filename (folder, name, NULL);

  for (guint number = 2; g_strcmp0 (path, current) != 0 && g_file_test (path, G_FILE_TEST_EXISTS);
       number++)
    {
      g_free (path);
      path = g_strdup_printf ("%s/%s (%u)", folder, name, number);
    }

  return path;
}

char *
tl_copy_recording (TlClient *client, const char *path, TlFractionFunc progress, gpointer data,
                   GCancellable *cancellable, GError **error)
{
  g_autoptr (TlParams) recording = tl_look_up_recording (client, path, cancellable, error);

  if (recording == NULL)
    return NULL;

  g_autofree char *earlier = tl_find_copy (client, recording);
  g_autofree char *copy = earlier != NULL ? g_strdup (earlier) : choose_path (recording, NULL);
  g_autofree char *origin_path = g_build_filename (copy, ORIGIN_FILE, NULL);
  g_autofree char *origin = dup_origin (client, recording);
  TlDownload download = { path, copy, earlier != NULL, progress, data };

  if (!tl_download_recording (tl_client_get_shell (client), download, cancellable, error) ||
      !g_file_set_contents (origin_path, origin, -1, error))
    return NULL;

  if (tl_params_has (recording, "whole"))
    tl_ledger_amend (get_host (client), path, NULL, "unfetched", NULL, NULL);
  return g_steal_pointer (&copy);
}

/* A copy in there would be opened as a part of the recording, and show each event twice. */
static gboolean
is_inside (const char *folder, const char *recording)
{
  g_autofree char *real_folder = realpath (folder, NULL);
  g_autofree char *real_recording = realpath (recording, NULL);
  g_autofree char *inner = g_strconcat (real_folder ?: folder, "/", NULL);
  g_autofree char *outer = g_strconcat (real_recording ?: recording, "/", NULL);

  return g_str_has_prefix (inner, outer);
}

gboolean
tl_save_recording (TlClient *client, TlParams *params, GCancellable *cancellable, GError **error)
{
  TlShell *shell = tl_client_get_shell (client);
  const char *path = tl_params_get (params, "trace");
  g_autofree char *folder =
      tl_path_resolve (tl_params_get (params, "copy_folder") ?: "~", g_get_home_dir ());
  g_autofree char *copy = g_build_filename (folder, tl_params_get (params, "recording"), NULL);

  if (!tl_shell_is_remote (shell) && is_inside (folder, path))
    return tl_control_fail (error, TL_CONTROL_ERROR_INVALID,
                            _ ("Choose a folder outside the recording."));
  if (g_file_test (copy, G_FILE_TEST_EXISTS))
    return tl_control_fail (error, TL_CONTROL_ERROR_INVALID,
                            _ ("%s exists already. Choose another folder."), copy);
  if (!tl_download_recording (shell, (TlDownload){ path, copy }, cancellable, error))
    return FALSE;

  if (tl_params_has (params, "unfetched"))
    tl_ledger_amend (get_host (client), path, NULL, "unfetched", NULL, NULL);
  tl_params_set (params, "subject", copy);
  return TRUE;
}

static gboolean
rename_copy (TlClient *client, TlParams *params, GCancellable *cancellable, GError **error)
{
  g_autofree char *copy = tl_find_copy (client, params);

  if (copy == NULL)
    return TRUE;

  g_autoptr (TlParams) renamed =
      tl_look_up_recording (client, tl_params_get (params, "trace"), cancellable, error);
  g_autofree char *target = renamed != NULL ? choose_path (renamed, copy) : NULL;

  if (target == NULL)
    return FALSE;
  if (g_rename (copy, target) != 0)
    return tl_control_fail (error, TL_CONTROL_ERROR_REFUSED, _ ("Cannot rename the copy %s: %s."),
                            copy, g_strerror (errno));

  tl_params_set (params, "was_at", copy);
  tl_params_set (params, "now_at", target);
  return TRUE;
}

gboolean
tl_rename_recording (TlClient *client, TlParams *params, GCancellable *cancellable, GError **error)
{
  const char *label = tl_params_get (params, "new_label");

  if (!tl_check_name (label, error) ||
      !tl_ledger_amend (get_host (client), tl_params_get (params, "root"), error,
                        tl_params_get (params, "label_key"), label, NULL))
    return FALSE;

  if (tl_shell_is_remote (tl_client_get_shell (client)))
    return rename_copy (client, params, cancellable, error);

  tl_params_set (params, "was_at", tl_params_get (params, "trace"));
  tl_params_set (params, "now_at", tl_params_get (params, "trace"));
  return TRUE;
}
