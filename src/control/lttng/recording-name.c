#include "control/lttng/recording-name.h"

#include "control/lttng/ledger.h"
#include "control/transport/hosts.h"

#include <glob.h>
#include <stdio.h>

/* Three parts of this size, a number and a time fit in the 255 bytes of a file's name. */
#define MAX_PART_SIZE 64

/* The environment comes early in the metadata. */
#define METADATA_HEAD_SIZE 16384

#define SNAPSHOT_FOLDER "^(?<label>.*)-(?<date>\\d{8})-(?<clock>\\d{6})-(?<index>\\d+)$"
#define CHUNK_FOLDER "^(?<date>\\d{8})T(?<clock>\\d{6})[-+]\\d{4}(?:-.*)?-(?<index>\\d+)$"
#define CREATION_TIME "^(?<date>\\d{8})T(?<clock>\\d{6})"
#define DEFAULT_LABEL "^snapshot(-\\d+)?$"

/* What the metadata has instead of a name that LTTng chose. */
#define AUTOMATIC_SESSION "auto"

static const char *
name_host (TlParams *host)
{
  return tl_host_is_remote (host) ? tl_params_get (host, "host") : g_get_host_name ();
}

const char *
tl_recording_name_machine (TlClient *client)
{
  return name_host (tl_shell_get_host (tl_client_get_shell (client)));
}

/* Returns: (nullable): NULL unless @text matches. */
static GMatchInfo *
match (const char *pattern, const char *text)
{
  g_autoptr (GRegex) regex = g_regex_new (pattern, G_REGEX_RAW, 0, NULL);
  g_autoptr (GMatchInfo) info = NULL;

  return g_regex_match (regex, text, 0, &info) ? g_steal_pointer (&info) : NULL;
}

static void
take_time (TlParams *recording, GMatchInfo *info)
{
  g_autofree char *time = g_match_info_expand_references (info, "\\g<date>-\\g<clock>", NULL);

  tl_params_set (recording, "time", time);
}

static void
read_facts (TlParams *recording, const char *facts)
{
  g_autoptr (GMatchInfo) info = match (TL_SESSION_FACTS_PATTERN, facts);

  for (gboolean found = info != NULL; found; found = g_match_info_next (info, NULL))
    {
      g_autofree char *key = g_match_info_fetch (info, 1);
      g_autofree char *escaped = g_match_info_fetch (info, 2);
      g_autofree char *value = g_strcompress (escaped);
      gboolean is_name = g_str_equal (key, "name");
      g_autoptr (GMatchInfo) time = is_name ? NULL : match (CREATION_TIME, value);

      if (time != NULL)
        take_time (recording, time);
      else if (is_name && *value != '\0' && !g_str_equal (value, AUTOMATIC_SESSION))
        tl_params_set (recording, "recorded_by", value);
    }
}

/* Returns: FALSE if @folder is not named as LTTng names a snapshot or a chunk. */
static gboolean
read_folder_name (TlParams *recording, const char *folder)
{
  g_autoptr (GMatchInfo) snapshot = match (SNAPSHOT_FOLDER, folder);
  g_autoptr (GMatchInfo) chunk = match (CHUNK_FOLDER, folder);

  if (snapshot == NULL && chunk == NULL)
    return FALSE;

  g_autofree char *label = snapshot ? g_match_info_fetch_named (snapshot, "label") : NULL;
  g_autofree char *index = g_match_info_fetch_named (snapshot ?: chunk, "index");
  g_autofree char *number = g_strdup_printf ("%u", (guint) g_ascii_strtoull (index, NULL, 10) + 1);

  take_time (recording, snapshot ?: chunk);
  tl_params_set (recording, "recording_kind", snapshot != NULL ? "snapshot" : "chunk");
  tl_params_set (recording, "number", number);
  if (label != NULL && !g_regex_match_simple (DEFAULT_LABEL, label, G_REGEX_RAW, 0))
    tl_params_set (recording, "own_name", label);
  return TRUE;
}

static void
append_part (GString *name, const char *part)
{
  g_autofree char *valid = g_utf8_make_valid (part ?: "", -1);

  if (name->len > 0 && *valid != '\0')
    g_string_append_c (name, '-');

  for (const char *next = valid; *next != '\0' && next - valid < MAX_PART_SIZE;
       next = g_utf8_next_char (next))
    {
      gunichar character = g_utf8_get_char (next);
      gboolean is_unsafe =
          character == '/' || g_unichar_iscntrl (character) || (character == '.' && name->len == 0);

      g_string_append_unichar (name, is_unsafe ? '_' : character);
    }
}

static void
compose_name (TlParams *recording, const char *machine)
{
  g_autoptr (GString) name = g_string_new (NULL);
  const char *number = tl_params_get (recording, "number");
  const char *kind = number != NULL ? tl_params_get (recording, "recording_kind") : NULL;

  append_part (name, machine ?: "host");
  append_part (name, tl_params_get (recording, "recorded_by"));
  append_part (name, tl_params_get (recording, "own_name") ?: kind);
  append_part (name, number);
  append_part (name, tl_params_get (recording, "time"));
  tl_params_set (recording, "recording", name->str);
}

TlParams *
tl_recording_name_new (TlParams *host, const char *subject)
{
  g_autoptr (GDateTime) now = g_date_time_new_now_local ();
  g_autofree char *time = g_date_time_format (now, "%Y%m%d-%H%M%S");
  TlParams *parts = tl_params_new ("machine", name_host (host), "subject", subject, "recorded_by",
                                   subject, "time", time, NULL);

  compose_name (parts, name_host (host));
  return parts;
}

/* The time is a part of the key, because a later session can write to the same path. */
static void
apply_label (TlParams *recording, TlParams *entry)
{
  g_autofree char *place = tl_ledger_dup_key (NULL, tl_params_get (recording, "trace"));
  g_autofree char *key = g_strjoin ("-", "label", place, tl_params_get (recording, "time"), NULL);

  tl_params_set (recording, "label_key", key);
  if (tl_params_has (entry, key))
    tl_params_set (recording, "own_name", tl_params_get (entry, key));
}

TlParams *
tl_recording_describe (TlParams *entry, const char *path, const char *facts)
{
  const char *subject = tl_params_get (entry, "subject");
  g_autofree char *folder = g_path_get_basename (path);
  TlParams *recording =
      tl_params_new ("trace", path, "root", tl_params_get (entry, "root"), "recording_kind",
                     "trace", "recorded_by", subject ?: tl_params_get (entry, "session"), "time",
                     tl_params_get (entry, "time"), NULL);

  if (subject == NULL)
    read_facts (recording, facts);
  if (subject == NULL || !tl_params_is (entry, "root", path))
    read_folder_name (recording, folder);

  apply_label (recording, entry);
  compose_name (recording, tl_params_get (entry, "machine"));
  return recording;
}

TlParams *
tl_recording_find_entry (TlParams *host, const char *path)
{
  TlParams *entry = tl_ledger_find (host, path);
  g_autofree char *folder = g_path_get_basename (path);
  g_autoptr (TlParams) parts = tl_params_new (NULL);

  if (entry != NULL || !read_folder_name (parts, folder))
    return entry;

  g_autofree char *parent = g_path_get_dirname (path);
  g_autofree char *above_archives =
      g_str_has_suffix (parent, "/archives") ? g_path_get_dirname (parent) : NULL;

  return tl_ledger_find (host, parent)
             ?: (above_archives != NULL ? tl_ledger_find (host, above_archives) : NULL);
}

/* Returns: (nullable): the start of the metadata of one of the traces in @path, as text. */
static char *
read_local_metadata (const char *path)
{
  g_autoptr (GRegex) special = g_regex_new ("[][*?{},\\\\]", G_REGEX_RAW, 0, NULL);
  g_autofree char *escaped = g_regex_replace (special, path, -1, 0, "\\\\\\0", 0, NULL);
  g_autofree char *pattern =
      g_strconcat (escaped, "{,/archives/*}/{kernel,ust/*/*,ust/*/*/*}/metadata", NULL);
  glob_t found = { 0 };
  gboolean exists = glob (pattern, GLOB_BRACE, NULL, &found) == 0 &&
                    g_file_test (found.gl_pathv[0], G_FILE_TEST_IS_REGULAR);
  FILE *file = exists ? fopen (found.gl_pathv[0], "re") : NULL;

  globfree (&found);
  if (file == NULL)
    return NULL;

  char *text = g_malloc0 (METADATA_HEAD_SIZE + 1);

  /* The headers of its packets are binary. */
  for (gsize i = fread (text, 1, METADATA_HEAD_SIZE, file); i-- > 0;)
    text[i] = text[i] ?: ' ';
  fclose (file);
  return text;
}

char *
tl_recording_dup_local_name (const char *path)
{
  g_autoptr (TlParams) entry =
      g_path_is_absolute (path) ? tl_recording_find_entry (NULL, path) : NULL;
  g_autofree char *metadata = entry != NULL ? read_local_metadata (path) : NULL;

  if (entry == NULL || (metadata == NULL && !tl_params_has (entry, "subject")))
    return NULL;

  g_autoptr (TlParams) recording = tl_recording_describe (entry, path, metadata ?: "");

  return g_strdup (tl_params_get (recording, "recording"));
}
