#include "app/storage/notes-format.h"

#include "views/timeline/rows/row-ref.h"

void
tl_notes_subject_clear (TlNotesSubject *self)
{
  g_free (self->location);
  g_free (self->place);
  g_strfreev (self->marks);
}

gboolean
tl_notes_format_get_subject (GKeyFile *file, TlNotesSubject *subject)
{
  subject->location = g_key_file_get_string (file, TL_NOTES_MAIN_GROUP, "Trace", NULL);
  subject->place = g_key_file_get_string (file, TL_NOTES_MAIN_GROUP, "Place", NULL);
  subject->marks = g_key_file_get_string_list (file, TL_NOTES_MAIN_GROUP, "Marks", NULL, NULL);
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

      if (!tl_notes_group_is_bookmark (*group) || !tl_notes_file_read_range (file, *group, &range))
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
  g_autofree char *filter = g_key_file_get_string (file, TL_NOTES_WORK_GROUP, "Filter", NULL);
  TlRange visible;
  TlTime t1, t2;

  if (filter != NULL)
    tl_document_set_filter (document, filter);

  /* The time offsets may be others by now. */
  if (tl_range_is_empty (bounds))
    bounds = TL_RANGE_ALL;
  if (tl_notes_file_read_range (file, TL_NOTES_WORK_GROUP, &visible) &&
      !tl_range_is_empty (tl_range_intersect (visible, bounds)))
    tl_axis_set_visible (axis, visible);
  if (tl_notes_file_read_time (file, TL_NOTES_WORK_GROUP, "T1", &t1) &&
      tl_notes_file_read_time (file, TL_NOTES_WORK_GROUP, "T2", &t2) &&
      tl_range_contains (bounds, MIN (t1, t2)))
    tl_axis_select (axis, t1, t2);
}

void
tl_notes_format_restore (GKeyFile *file, TlDocument *document)
{
  g_auto (GStrv) groups = g_key_file_get_groups (file, NULL);
  g_auto (GStrv) keys = g_key_file_get_keys (file, TL_NOTES_VIEWS_GROUP, NULL, NULL);

  restore_work (file, document);

  for (char **group = groups; *group != NULL; group++)
    {
      g_autofree char *note = g_key_file_get_string (file, *group, "Note", NULL);
      TlRange range;

      if (tl_notes_group_is_bookmark (*group) && tl_notes_file_read_range (file, *group, &range))
        tl_document_add_bookmark (document, range, note);
    }

  for (char **key = keys; key != NULL && *key != NULL; key++)
    {
      g_auto (GStrv) values =
          g_key_file_get_string_list (file, TL_NOTES_VIEWS_GROUP, *key, NULL, NULL);

      if (values != NULL)
        tl_document_set_state (document, *key, (const char *const *) values);
    }
}

static void
capture_work (GKeyFile *file, TlDocument *document)
{
  TlAxis *axis = tl_document_get_axis (document);

  g_key_file_set_string (file, TL_NOTES_WORK_GROUP, "Filter", tl_document_get_filter (document));
  if (!tl_axis_shows_all (axis))
    tl_notes_file_write_range (file, TL_NOTES_WORK_GROUP, tl_axis_get_visible (axis));
  if (tl_axis_get_t1 (axis) != TL_TIME_NONE)
    {
      g_key_file_set_int64 (file, TL_NOTES_WORK_GROUP, "T1", tl_axis_get_t1 (axis));
      g_key_file_set_int64 (file, TL_NOTES_WORK_GROUP, "T2", tl_axis_get_t2 (axis));
    }
}

static void
write_subject (GKeyFile *file, const TlNotesSubject *subject)
{
  g_key_file_set_string (file, TL_NOTES_MAIN_GROUP, "Trace", subject->location);
  g_key_file_set_string (file, TL_NOTES_MAIN_GROUP, "Place", subject->place);
  g_key_file_set_string_list (file, TL_NOTES_MAIN_GROUP, "Marks",
                              (const char *const *) subject->marks, g_strv_length (subject->marks));
}

GKeyFile *
tl_notes_format_capture (TlDocument *document, const TlNotesSubject *subject)
{
  GKeyFile *file = g_key_file_new ();
  g_autoptr (GList) keys = tl_document_list_state_keys (document);

  g_key_file_set_integer (file, TL_NOTES_MAIN_GROUP, "Version", TL_NOTES_VERSION);
  if (subject != NULL)
    write_subject (file, subject);
  capture_work (file, document);

  for (GList *key = keys; key != NULL; key = key->next)
    {
      const char *const *values = tl_document_get_state (document, key->data);

      g_key_file_set_string_list (file, TL_NOTES_VIEWS_GROUP, key->data, values,
                                  g_strv_length ((char **) values));
    }

  for (guint i = 0; i < tl_document_get_bookmarks (document)->len; i++)
    tl_notes_file_write_bookmark (file, tl_document_get_bookmark (document, i)->range,
                                  tl_document_get_bookmark (document, i)->note);
  return file;
}

void
tl_notes_format_list_bookmarks (GKeyFile *file, GHashTable *names)
{
  g_auto (GStrv) groups = g_key_file_get_groups (file, NULL);

  for (char **group = groups; *group != NULL; group++)
    if (tl_notes_group_is_bookmark (*group))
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

      if (tl_notes_group_is_bookmark (*group) && !g_strv_contains (known, *group) &&
          tl_notes_file_read_range (other, *group, &range))
        tl_notes_file_write_bookmark (file, range, note);
    }
}

void
tl_notes_format_forget_row_keys (GKeyFile *file)
{
  g_auto (GStrv) keys = g_key_file_get_keys (file, TL_NOTES_VIEWS_GROUP, NULL, NULL);

  for (char **key = keys; key != NULL && *key != NULL; key++)
    {
      g_auto (GStrv) lines =
          g_key_file_get_string_list (file, TL_NOTES_VIEWS_GROUP, *key, NULL, NULL);

      if (lines != NULL && tl_row_lines_are_under (*key))
        {
          g_auto (GStrv) named = tl_row_lines_dup_by_name ((const char *const *) lines);

          g_key_file_set_string_list (file, TL_NOTES_VIEWS_GROUP, *key, (const char *const *) named,
                                      g_strv_length (named));
        }
      else if (g_str_has_suffix (*key, ".pins")) /* As version 0.1.0 stored them, without names. */
        g_key_file_remove_key (file, TL_NOTES_VIEWS_GROUP, *key, NULL);
    }
}
