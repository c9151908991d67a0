#include "app/storage/notes-store.h"

#include "state/notes/trace-marks.h"

#include <glib/gstdio.h>
#include <stdlib.h>

static char *
compute_place (const TlSource *source)
{
  g_autoptr (GPtrArray) paths = g_ptr_array_new_null_terminated (1, g_free, TRUE);

  for (guint i = 0; i < source->paths->len; i++)
    {
      char *resolved = realpath (source->paths->pdata[i], NULL);

      g_ptr_array_add (paths, resolved ? resolved : g_strdup (source->paths->pdata[i]));
    }
  return tl_notes_compute_name ((const char *const *) paths->pdata);
}

void
tl_notes_store_identify (TlNotesSubject *self, const TlSource *source, TlTraceset *traceset)
{
  self->location = tl_source_dup_location (source);
  self->place = compute_place (source);
  self->marks = tl_trace_marks_compute (traceset);
}

char *
tl_notes_store_dup_path (const TlNotesSubject *subject)
{
  g_autofree char *name = tl_notes_compute_name ((const char *const *) subject->marks);

  return tl_notes_dup_path (*subject->marks != NULL ? name : subject->place);
}

char *
tl_notes_store_dup_first_version_path (const TlNotesSubject *subject)
{
  return tl_notes_dup_path (subject->place);
}

static gboolean
is_earlier (GKeyFile *file, const TlNotesSubject *subject)
{
  g_auto (TlNotesSubject) other = { NULL };

  return tl_notes_format_get_subject (file, &other) && g_str_equal (other.place, subject->place) &&
         tl_trace_marks_are_related ((const char *const *) other.marks,
                                     (const char *const *) subject->marks);
}

static int
compare_ages (gconstpointer a, gconstpointer b, gpointer times)
{
  TlTime first = *(TlTime *) g_hash_table_lookup (times, *(char *const *) a);
  TlTime second = *(TlTime *) g_hash_table_lookup (times, *(char *const *) b);

  return (first < second) - (first > second);
}

GPtrArray *
tl_notes_store_list (void)
{
  g_autofree char *folder = tl_notes_dup_folder ();
  g_autoptr (GDir) dir = g_dir_open (folder, 0, NULL);
  g_autoptr (GHashTable) times = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  GPtrArray *paths = g_ptr_array_new_with_free_func (g_free);

  for (const char *name; dir != NULL && (name = g_dir_read_name (dir)) != NULL;)
    {
      g_autofree char *path = g_build_filename (folder, name, NULL);
      GStatBuf status;

      if (!g_str_has_suffix (name, TL_NOTES_SUFFIX) || g_stat (path, &status) != 0)
        continue;

      TlTime time = status.st_mtim.tv_sec * TL_SECOND + status.st_mtim.tv_nsec;

      g_hash_table_insert (times, path, g_memdup2 (&time, sizeof time));
      g_ptr_array_add (paths, g_steal_pointer (&path));
    }

  g_ptr_array_sort_with_data (paths, compare_ages, times);
  return paths;
}

GKeyFile *
tl_notes_store_find_earlier (const TlNotesSubject *subject)
{
  g_autoptr (GPtrArray) paths = tl_notes_store_list ();

  for (guint i = 0; i < paths->len; i++)
    {
      g_autoptr (GKeyFile) file = tl_notes_file_load (paths->pdata[i], NULL);

      if (file != NULL && is_earlier (file, subject))
        return g_steal_pointer (&file);
    }
  return NULL;
}
