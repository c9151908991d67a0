#include "state/notes/notes-file.h"

#include "core/base/errors.h"
#include "core/trace/excerpt.h"

#include <glib/gi18n.h>

#define BOOKMARK_GROUP "Bookmark "
#define NAME_LENGTH 32

/* Where */

char *
tl_notes_dup_folder (void)
{
  return g_build_filename (g_get_user_data_dir (), "tracelight", "notes", NULL);
}

char *
tl_notes_compute_name (const char *const *parts)
{
  g_autoptr (GChecksum) checksum = g_checksum_new (G_CHECKSUM_SHA256);

  for (; *parts != NULL; parts++)
    g_checksum_update (checksum, (const guchar *) *parts, strlen (*parts) + 1);
  return g_strndup (g_checksum_get_string (checksum), NAME_LENGTH);
}

char *
tl_notes_dup_path (const char *name)
{
  g_autofree char *folder = tl_notes_dup_folder ();

  return g_strconcat (folder, "/", name, TL_NOTES_SUFFIX, NULL);
}

/* Values */

gboolean
tl_notes_file_read_time (GKeyFile *file, const char *group, const char *key, TlTime *time)
{
  g_autofree char *text = g_key_file_get_value (file, group, key, NULL);

  /* Half the range of the type, so that no difference of two times overflows. */
  return text != NULL &&
         g_ascii_string_to_signed (text, 10, TL_TIME_MIN / 2, TL_TIME_MAX / 2, time, NULL);
}

gboolean
tl_notes_file_read_range (GKeyFile *file, const char *group, TlRange *range)
{
  return tl_notes_file_read_time (file, group, "Begin", &range->begin) &&
         tl_notes_file_read_time (file, group, "End", &range->end) && range->begin <= range->end;
}

void
tl_notes_file_write_range (GKeyFile *file, const char *group, TlRange range)
{
  g_key_file_set_int64 (file, group, "Begin", range.begin);
  g_key_file_set_int64 (file, group, "End", range.end);
}

gboolean
tl_notes_group_is_bookmark (const char *group)
{
  return g_str_has_prefix (group, BOOKMARK_GROUP);
}

/* It is named after its range, so that it keeps its name when others come and go. */
void
tl_notes_file_write_bookmark (GKeyFile *file, TlRange range, const char *note)
{
  g_autofree char *group = g_strdup_printf (BOOKMARK_GROUP "%" G_GINT64_FORMAT "+%" G_GINT64_FORMAT,
                                            range.begin, tl_range_length (range));

  tl_notes_file_write_range (file, group, range);
  g_key_file_set_string (file, group, "Note", note);
}

guint
tl_notes_file_count_bookmarks (GKeyFile *file)
{
  g_auto (GStrv) groups = g_key_file_get_groups (file, NULL);
  guint count = 0;

  for (char **group = groups; *group != NULL; group++)
    count += tl_notes_group_is_bookmark (*group);
  return count;
}

/* Loading */

static gboolean
check_file (GKeyFile *file, GError **error)
{
  int version = g_key_file_get_integer (file, TL_NOTES_MAIN_GROUP, "Version", NULL);
  g_auto (GStrv) groups = g_key_file_get_groups (file, NULL);

  if (version < 1 || version > TL_NOTES_VERSION)
    return tl_fail (error, TL_ERROR_UNSUPPORTED, "%s",
                    version > TL_NOTES_VERSION ? _ ("a newer Tracelight wrote it")
                                               : _ ("it has no version"));

  for (char **group = groups; *group != NULL; group++)
    {
      g_autofree char *note = g_key_file_get_string (file, *group, "Note", NULL);
      TlRange range;

      if (tl_notes_group_is_bookmark (*group) &&
          !(note && tl_notes_file_read_range (file, *group, &range)))
        return tl_fail (error, TL_ERROR_DAMAGED, _ ("“%s” is damaged"), *group);
    }
  return TRUE;
}

GKeyFile *
tl_notes_file_load (const char *path, GError **error)
{
  g_autoptr (GKeyFile) file = g_key_file_new ();

  if (!g_file_test (path, G_FILE_TEST_EXISTS) ||
      !g_key_file_load_from_file (file, path, G_KEY_FILE_NONE, error) || !check_file (file, error))
    return NULL;
  return g_steal_pointer (&file);
}

GKeyFile *
tl_notes_file_load_shared (TlTraceset *traceset, GError **error)
{
  const char *text = tl_traceset_get_shared_notes (traceset);
  g_autoptr (GKeyFile) file = g_key_file_new ();

  if (text == NULL || !tl_traceset_is_one_excerpt (traceset) ||
      tl_trace_get_time_offset (tl_traceset_get_trace (traceset, 0)) != 0 ||
      !g_key_file_load_from_data (file, text, -1, G_KEY_FILE_NONE, error) ||
      !check_file (file, error))
    return NULL;

  /* Cut again, so that no file from someone else can point a view at a path. */
  return tl_notes_file_cut (file, tl_traceset_get_excerpt_extent (traceset));
}

/* Cutting */

static void
cut_work (GKeyFile *file, TlRange range, GKeyFile *copy)
{
  g_autofree char *filter = g_key_file_get_string (file, TL_NOTES_WORK_GROUP, "Filter", NULL);
  TlRange visible;
  TlTime t1, t2;

  if (filter != NULL)
    g_key_file_set_string (copy, TL_NOTES_WORK_GROUP, "Filter", filter);
  if (tl_notes_file_read_range (file, TL_NOTES_WORK_GROUP, &visible) &&
      !tl_range_is_empty (tl_range_intersect (visible, range)))
    tl_notes_file_write_range (copy, TL_NOTES_WORK_GROUP, tl_range_intersect (visible, range));

  if (tl_notes_file_read_time (file, TL_NOTES_WORK_GROUP, "T1", &t1) &&
      tl_notes_file_read_time (file, TL_NOTES_WORK_GROUP, "T2", &t2) && MIN (t1, t2) < range.end &&
      MAX (t1, t2) >= range.begin)
    {
      g_key_file_set_int64 (copy, TL_NOTES_WORK_GROUP, "T1", CLAMP (t1, range.begin, range.end));
      g_key_file_set_int64 (copy, TL_NOTES_WORK_GROUP, "T2", CLAMP (t2, range.begin, range.end));
    }
}

/* A view stores a place, such as the folder of symbols, as a URI. */
static gboolean
names_a_place (const char *const *values)
{
  for (; *values != NULL; values++)
    if (g_uri_peek_scheme (*values) != NULL && g_str_has_prefix (strchr (*values, ':'), "://"))
      return TRUE;
  return FALSE;
}

static void
cut_views (GKeyFile *file, GKeyFile *copy)
{
  g_auto (GStrv) keys = g_key_file_get_keys (file, TL_NOTES_VIEWS_GROUP, NULL, NULL);

  for (char **key = keys; key != NULL && *key != NULL; key++)
    {
      gsize length;
      g_auto (GStrv) values =
          g_key_file_get_string_list (file, TL_NOTES_VIEWS_GROUP, *key, &length, NULL);

      if (values != NULL && !names_a_place ((const char *const *) values))
        g_key_file_set_string_list (copy, TL_NOTES_VIEWS_GROUP, *key, (const char *const *) values,
                                    length);
    }
}

/* A bookmark of an instant has an empty range. */
static gboolean
touches (TlRange bookmark, TlRange range)
{
  return tl_range_contains (range, bookmark.begin) ||
         !tl_range_is_empty (tl_range_intersect (bookmark, range));
}

static void
cut_bookmarks (GKeyFile *file, TlRange range, GKeyFile *copy)
{
  g_auto (GStrv) groups = g_key_file_get_groups (file, NULL);

  for (char **group = groups; *group != NULL; group++)
    {
      g_autofree char *note = g_key_file_get_string (file, *group, "Note", NULL);
      TlRange bookmark;

      if (tl_notes_group_is_bookmark (*group) &&
          tl_notes_file_read_range (file, *group, &bookmark) && touches (bookmark, range))
        tl_notes_file_write_bookmark (copy, tl_range_intersect (bookmark, range), note);
    }
}

GKeyFile *
tl_notes_file_cut (GKeyFile *file, TlRange range)
{
  GKeyFile *copy = g_key_file_new ();

  g_key_file_set_integer (copy, TL_NOTES_MAIN_GROUP, "Version", TL_NOTES_VERSION);
  if (file != NULL)
    {
      cut_work (file, range, copy);
      cut_views (file, copy);
      cut_bookmarks (file, range, copy);
    }
  return copy;
}
