#include "app/storage/notes-format.h"

#include "core/base/errors.h"

#include <glib/gi18n.h>

/* Version 2 added Place and Marks. */
#define FORMAT_VERSION 2

#define MAIN_GROUP "Tracelight"
#define WORK_GROUP "Work"
#define VIEWS_GROUP "Views"
#define BOOKMARK_GROUP "Bookmark "

void
tl_notes_subject_clear (TlNotesSubject *self)
{
  g_free (self->location);
  g_free (self->place);
  g_strfreev (self->marks);
}

static gboolean
read_time (GKeyFile *file, const char *group, const char *key, TlTime *time)
{
  g_autofree char *text = g_key_file_get_value (file, group, key, NULL);

  /* Half the range of the type, so that no difference of two times overflows. */
  return text != NULL &&
         g_ascii_string_to_signed (text, 10, TL_TIME_MIN / 2, TL_TIME_MAX / 2, time, NULL);
}

static gboolean
read_range (GKeyFile *file, const char *group, TlRange *range)
{
  return read_time (file, group, "Begin", &range->begin) &&
         read_time (file, group, "End", &range->end) && range->begin <= range->end;
}

static gboolean
check_file (GKeyFile *file, GError **error)
{
  int version = g_key_file_get_integer (file, MAIN_GROUP, "Version", NULL);
  g_auto (GStrv) groups = g_key_file_get_groups (file, NULL);

  if (version < 1 || version > FORMAT_VERSION)
    {
      g_set_error_literal (error, TL_ERROR, TL_ERROR_UNSUPPORTED,
                           version > FORMAT_VERSION ? _ ("a newer Tracelight wrote it")
                                                    : _ ("it has no version"));
      return FALSE;
    }

  for (char **group = groups; *group != NULL; group++)
    {
      g_autofree char *note = g_key_file_get_string (file, *group, "Note", NULL);
      TlRange range;

      if (g_str_has_prefix (*group, BOOKMARK_GROUP) && !(note && read_range (file, *group, &range)))
        {
          g_set_error (error, TL_ERROR, TL_ERROR_DAMAGED, _ ("“%s” is damaged"), *group);
          return FALSE;
        }
    }
  return TRUE;
}

GKeyFile *
tl_notes_format_load (const char *path, GError **error)
{
  g_autoptr (GKeyFile) file = g_key_file_new ();

  if (!g_file_test (path, G_FILE_TEST_EXISTS) ||
      !g_key_file_load_from_file (file, path, G_KEY_FILE_NONE, error) || !check_file (file, error))
    return NULL;
  return g_steal_pointer (&file);
}

gboolean
tl_notes_format_get_subject (GKeyFile *file, TlNotesSubject *subject)
{
  subject->location = g_key_file_get_string (file, MAIN_GROUP, "Trace", NULL);
  subject->place = g_key_file_get_string (file, MAIN_GROUP, "Place", NULL);
  subject->marks = g_key_file_get_string_list (file, MAIN_GROUP, "Marks", NULL, NULL);
  return subject->place != NULL && subject->marks != NULL;
}

gboolean
tl_notes_format_fits (GKeyFile *file, TlRange bounds)
{
  g_auto (GStrv) groups = g_key_file_get_groups (file, NULL);
  gboolean has_bookmarks = FALSE;

  for (char **group = groups; *group != NULL; group++)
    {
      TlRange range;

      if (!g_str_has_prefix (*group, BOOKMARK_GROUP) || !read_range (file, *group, &range))
        continue;
      if (range.begin <= bounds.end && range.end >= bounds.begin)
        return TRUE;
      has_bookmarks = TRUE;
    }
  return !has_bookmarks || tl_range_is_empty (bounds);
}

static void
restore_work (GKeyFile *file, TlDocument *document)
{
  TlAxis *axis = tl_document_get_axis (document);
  TlRange bounds =
      tl_traceset_get_bounds (tl_model_get_traceset (tl_document_get_model (document)));
  g_autofree char *filter = g_key_file_get_string (file, WORK_GROUP, "Filter", NULL);
  TlRange visible;
  TlTime t1, t2;

  if (filter != NULL)
    tl_document_set_filter (document, filter);

  /* The time offsets may be others by now. */
  if (tl_range_is_empty (bounds))
    bounds = TL_RANGE_ALL;
  if (read_range (file, WORK_GROUP, &visible) &&
      !tl_range_is_empty (tl_range_intersect (visible, bounds)))
    tl_axis_set_visible (axis, visible);
  if (read_time (file, WORK_GROUP, "T1", &t1) && read_time (file, WORK_GROUP, "T2", &t2) &&
      tl_range_contains (bounds, MIN (t1, t2)))
    tl_axis_select (axis, t1, t2);
}

void
tl_notes_format_restore (GKeyFile *file, TlDocument *document)
{
  g_auto (GStrv) groups = g_key_file_get_groups (file, NULL);
  g_auto (GStrv) keys = g_key_file_get_keys (file, VIEWS_GROUP, NULL, NULL);

  restore_work (file, document);

  for (char **group = groups; *group != NULL; group++)
    {
      g_autofree char *note = g_key_file_get_string (file, *group, "Note", NULL);
      TlRange range;

      if (g_str_has_prefix (*group, BOOKMARK_GROUP) && read_range (file, *group, &range))
        tl_document_add_bookmark (document, range, note);
    }

  for (char **key = keys; key != NULL && *key != NULL; key++)
    {
      g_auto (GStrv) values = g_key_file_get_string_list (file, VIEWS_GROUP, *key, NULL, NULL);

      if (values != NULL)
        tl_document_set_state (document, *key, (const char *const *) values);
    }
}

static void
write_range (GKeyFile *file, const char *group, TlRange range)
{
  g_key_file_set_int64 (file, group, "Begin", range.begin);
  g_key_file_set_int64 (file, group, "End", range.end);
}

static void
capture_work (GKeyFile *file, TlDocument *document)
{
  TlAxis *axis = tl_document_get_axis (document);

  g_key_file_set_string (file, WORK_GROUP, "Filter", tl_document_get_filter (document));
  if (!tl_axis_shows_all (axis))
    write_range (file, WORK_GROUP, tl_axis_get_visible (axis));
  if (tl_axis_get_t1 (axis) != TL_TIME_NONE)
    {
      g_key_file_set_int64 (file, WORK_GROUP, "T1", tl_axis_get_t1 (axis));
      g_key_file_set_int64 (file, WORK_GROUP, "T2", tl_axis_get_t2 (axis));
    }
}

/* It is named after its range, so that it keeps its name when others come and go. */
static void
write_bookmark (GKeyFile *file, const TlBookmark *bookmark)
{
  g_autofree char *group =
      g_strdup_printf (BOOKMARK_GROUP "%" G_GINT64_FORMAT "+%" G_GINT64_FORMAT,
                       bookmark->range.begin, tl_range_length (bookmark->range));

  write_range (file, group, bookmark->range);
  g_key_file_set_string (file, group, "Note", bookmark->note);
}

GKeyFile *
tl_notes_format_capture (TlDocument *document, const TlNotesSubject *subject)
{
  GKeyFile *file = g_key_file_new ();
  g_autoptr (GList) keys = tl_document_list_state_keys (document);

  g_key_file_set_integer (file, MAIN_GROUP, "Version", FORMAT_VERSION);
  g_key_file_set_string (file, MAIN_GROUP, "Trace", subject->location);
  g_key_file_set_string (file, MAIN_GROUP, "Place", subject->place);
  g_key_file_set_string_list (file, MAIN_GROUP, "Marks", (const char *const *) subject->marks,
                              g_strv_length (subject->marks));
  capture_work (file, document);

  for (GList *key = keys; key != NULL; key = key->next)
    {
      const char *const *values = tl_document_get_state (document, key->data);

      g_key_file_set_string_list (file, VIEWS_GROUP, key->data, values,
                                  g_strv_length ((char **) values));
    }

  for (guint i = 0; i < tl_document_get_bookmarks (document)->len; i++)
    write_bookmark (file, tl_document_get_bookmark (document, i));
  return file;
}

void
tl_notes_format_list_bookmarks (GKeyFile *file, GHashTable *names)
{
  g_auto (GStrv) groups = g_key_file_get_groups (file, NULL);

  for (char **group = groups; *group != NULL; group++)
    if (g_str_has_prefix (*group, BOOKMARK_GROUP))
      g_hash_table_add (names, g_strdup (*group));
}

void
tl_notes_format_merge (GKeyFile *file, GKeyFile *other, const char *const *known)
{
  g_auto (GStrv) groups = g_key_file_get_groups (other, NULL);

  for (char **group = groups; *group != NULL; group++)
    {
      g_autofree char *note = g_key_file_get_string (other, *group, "Note", NULL);
      TlRange range;

      if (g_str_has_prefix (*group, BOOKMARK_GROUP) && !g_strv_contains (known, *group) &&
          read_range (other, *group, &range))
        write_bookmark (file, &(TlBookmark){ range, note });
    }
}
