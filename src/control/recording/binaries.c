#include "control/recording/binaries.h"

#include "readers/open.h"
#include "state/analyses/symbols/binary-finder.h"

#include <glib/gstdio.h>
#include <stdio.h>

#define DEBUG_FOLDER "/usr/lib/debug"

/* Prints the file $1 if it is an ELF file. A trace can name any path, and reading a device can
 * have effects. With a folder as $2, the file must be older than something in it. */
#define READ_SCRIPT                                                                                \
  "[ -f \"$1\" ] && [ \"$(dd bs=1 skip=1 count=3 <\"$1\" 2>/dev/null)\" = ELF ] || exit 0; "       \
  "[ -z \"$2\" ] || [ -n \"$(find \"$2\"/. -type f -newer \"$1\" | sed 1q)\" ] || exit 0; "        \
  "cat <\"$1\""

typedef struct
{
  TlShell *shell;
  const char *original, *copy, *destination;
  GCancellable *cancellable;
} Fetch;

/* Returns: where the copy in @folder keeps the host's file @path. */
static char *
dup_mirror_path (const char *folder, const char *path)
{
  g_autofree char *canonical = g_canonicalize_filename (path, "/");

  return g_build_filename (folder, TL_OWN_SYSROOT, canonical, NULL);
}

static gboolean
fits (const char *path, const char *build_id)
{
  g_autoptr (TlBinary) binary = tl_binary_open (path);

  return binary != NULL && !tl_binary_is_listing (binary) &&
         g_str_equal (tl_binary_get_build_id (binary), build_id);
}

static gboolean
take_from (const char *folder, const char *path, const char *build_id, const char *target)
{
  g_autofree char *source = dup_mirror_path (folder, path);

  return fits (source, build_id) && link (source, target) == 0;
}

static gboolean
take_from_earlier_copy (const Fetch *fetch, const char *path, const char *build_id,
                        const char *target)
{
  if (take_from (fetch->destination, path, build_id, target))
    return TRUE;

  /* Without a build id, nothing shows that another trace's binary is the same. */
  g_autofree char *parent = g_path_get_dirname (fetch->destination);
  g_autoptr (GDir) neighbours = *build_id != '\0' ? g_dir_open (parent, 0, NULL) : NULL;

  for (const char *name; neighbours != NULL && (name = g_dir_read_name (neighbours)) != NULL;)
    {
      g_autofree char *folder = g_build_filename (parent, name, NULL);

      if (take_from (folder, path, build_id, target))
        return TRUE;
    }

  return FALSE;
}

static void
write_piece (const char *bytes, gsize size, gpointer file)
{
  fwrite (bytes, 1, size, file);
}

static gboolean
take_from_host (const Fetch *fetch, const char *path, const char *build_id, const char *target)
{
  FILE *file = fopen (target, "wxe");

  if (file == NULL)
    return FALSE;

  /* Without a build id, only its age shows that it has not been replaced since. */
  const char *newer = *build_id == '\0' ? fetch->original : "";
  TlShellCommand command = { TL_ARGV ("sh", "-c", READ_SCRIPT, "sh", path, newer), TL_RUN_QUERY,
                             .sink = write_piece, .data = file };
  g_autoptr (TlProcess) process = tl_shell_run (fetch->shell, &command, fetch->cancellable, NULL);
  gboolean is_complete = process != NULL && !ferror (file);

  if (fclose (file) == 0 && is_complete && fits (target, build_id))
    return TRUE;

  g_unlink (target);
  return FALSE;
}

static void
remove_empty_folders (char *folder, const char *top)
{
  while (strlen (folder) > strlen (top) && g_rmdir (folder) == 0)
    *strrchr (folder, '/') = '\0';
}

/* Returns: whether the copy has the host's file @path now, with that build id. */
static gboolean
obtain (const Fetch *fetch, const char *path, const char *build_id)
{
  g_autofree char *target = dup_mirror_path (fetch->copy, path);
  g_autofree char *folder = g_path_get_dirname (target);

  if (g_file_test (target, G_FILE_TEST_EXISTS))
    return fits (target, build_id);

  g_mkdir_with_parents (folder, 0777);
  if (take_from_earlier_copy (fetch, path, build_id, target) ||
      take_from_host (fetch, path, build_id, target))
    return TRUE;

  remove_empty_folders (folder, fetch->copy);
  return FALSE;
}

static void
follow_debug_link (const Fetch *fetch, const TlNeededBinary *needed)
{
  g_autofree char *mirror = dup_mirror_path (fetch->copy, needed->path);
  g_autofree char *folder = g_path_get_dirname (needed->path);
  g_autoptr (TlBinary) binary = tl_binary_open (mirror);
  guint32 crc;
  const char *name = binary != NULL ? tl_binary_get_debug_link (binary, &crc) : NULL;

  if (name == NULL)
    return;

  g_autofree char *beside = g_build_filename (folder, name, NULL);
  g_autofree char *hidden = g_build_filename (folder, ".debug", name, NULL);
  g_autofree char *system = g_build_filename (DEBUG_FOLDER, folder, name, NULL);
  const char *const places[] = { beside, hidden, system };

  for (gsize i = 0; i < G_N_ELEMENTS (places); i++)
    if (!g_str_equal (places[i], needed->path) && obtain (fetch, places[i], needed->build_id))
      return;
}

static void
fetch_one (const Fetch *fetch, const TlNeededBinary *needed)
{
  const char *build_id = needed->build_id;

  /* Such as "[vdso]". */
  if (!g_path_is_absolute (needed->path))
    return;

  gboolean has_binary = obtain (fetch, needed->path, build_id);

  if (strlen (build_id) <= 2)
    return;

  g_autofree char *by_id =
      g_strdup_printf (DEBUG_FOLDER "/.build-id/%.2s/%s.debug", build_id, build_id + 2);

  if (!obtain (fetch, by_id, build_id) && has_binary)
    follow_debug_link (fetch, needed);
}

static void
fetch_for (const Fetch *fetch, const char *trace, TlBinarySurvey *survey)
{
  g_autoptr (TlTraceset) traceset = tl_open_traceset (
      TL_ARGV (trace), &(TlOpenOptions){ .reader = "ctf" }, fetch->cancellable, NULL);

  if (traceset == NULL)
    return;

  g_autoptr (GPtrArray) needed = tl_binary_survey_add (survey, traceset, fetch->cancellable);

  for (guint i = 0; i < needed->len; i++)
    fetch_one (fetch, needed->pdata[i]);
}

void
tl_fetch_binaries (TlShell *shell, const TlDownload *download, const char *staging,
                   GCancellable *cancellable)
{
  g_autoptr (TlBinarySurvey) survey = tl_binary_survey_new ();

  fetch_for (&(Fetch){ shell, download->path, staging, download->destination, cancellable },
             staging, survey);
}

void
tl_fetch_binaries_of_chunk (TlShell *shell, const TlDownload *download, const char *root,
                            TlBinarySurvey *survey, GCancellable *cancellable)
{
  fetch_for (&(Fetch){ shell, download->path, root, root, cancellable }, download->destination,
             survey);
}
