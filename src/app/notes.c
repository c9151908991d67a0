#include "app/notes.h"

#include "core/errors.h"
#include "views/widgets.h"

#include <glib/gi18n.h>
#include <stdlib.h>

#define FORMAT_VERSION 1
#define SAVE_DELAY_MS 500
#define NAME_LENGTH 32
#define FOLDER_MODE 0700

#define MAIN_GROUP "Tracelight"
#define WORK_GROUP "Work"
#define VIEWS_GROUP "Views"
#define BOOKMARK_GROUP "Bookmark "

struct _TlNotes
{
  GObject parent_instance;

  char *path;
  char *location;
  GKeyFile *file;   /* As read, or as last saved. NULL while there are no notes. */
  char *saved_text; /* The document at that time. */
  TlDocument *document;
  guint save_source;
};

typedef struct
{
  char *path;
  char *text;
} Write;

G_DEFINE_FINAL_TYPE (TlNotes, tl_notes, G_TYPE_OBJECT)

/* One thread writes, so that files are replaced in the order of their changes. */
static struct
{
  GThreadPool *thread;
  GMutex mutex;
  GCond finished;
  guint n_pending;
} writer;

static void
tl_notes_finalize (GObject *object)
{
  TlNotes *self = TL_NOTES (object);

  g_clear_handle_id (&self->save_source, g_source_remove);
  g_free (self->path);
  g_free (self->location);
  g_clear_pointer (&self->file, g_key_file_unref);
  g_free (self->saved_text);
  g_clear_object (&self->document);
  G_OBJECT_CLASS (tl_notes_parent_class)->finalize (object);
}

static void
tl_notes_class_init (TlNotesClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = tl_notes_finalize;
}

static void
tl_notes_init (TlNotes *self)
{
}

char *
tl_notes_dup_path (const TlSource *source)
{
  g_autoptr (GChecksum) checksum = g_checksum_new (G_CHECKSUM_SHA256);

  for (guint i = 0; i < source->paths->len; i++)
    {
      g_autofree char *resolved = realpath (source->paths->pdata[i], NULL);
      const char *path = resolved ? resolved : source->paths->pdata[i];

      g_checksum_update (checksum, (const guchar *) path, strlen (path) + 1);
    }

  g_autofree char *name =
      g_strdup_printf ("%.*s.ini", NAME_LENGTH, g_checksum_get_string (checksum));

  return g_build_filename (g_get_user_data_dir (), "tracelight", "notes", name, NULL);
}

/* Reading */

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

  if (version != FORMAT_VERSION)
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

TlNotes *
tl_notes_read (const TlSource *source, GError **error)
{
  g_autoptr (TlNotes) self = g_object_new (TL_TYPE_NOTES, NULL);
  g_autoptr (GKeyFile) file = g_key_file_new ();
  g_autoptr (GError) cause = NULL;

  self->path = tl_notes_dup_path (source);
  self->location = tl_source_dup_location (source);
  tl_notes_wait_for_writes ();

  if (!g_file_test (self->path, G_FILE_TEST_EXISTS))
    return g_steal_pointer (&self);

  if (!g_key_file_load_from_file (file, self->path, G_KEY_FILE_NONE, &cause) ||
      !check_file (file, &cause))
    {
      g_set_error (error, cause->domain, cause->code,
                   _ ("Cannot read this trace’s bookmarks from %s: %s. No new ones will be saved "
                      "until you move that file away and reload."),
                   self->path, cause->message);
      return NULL;
    }
  self->file = g_steal_pointer (&file);
  return g_steal_pointer (&self);
}

void
tl_notes_inherit (TlNotes *self, TlNotes *other)
{
  if (self->file != NULL || other->file == NULL)
    return;

  self->file = g_key_file_ref (other->file);
  self->saved_text = g_strdup ("");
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

  /* The folder may hold another recording by now. */
  if (tl_range_is_empty (bounds))
    bounds = TL_RANGE_ALL;
  if (read_range (file, WORK_GROUP, &visible) &&
      !tl_range_is_empty (tl_range_intersect (visible, bounds)))
    tl_axis_set_visible (axis, visible);
  if (read_time (file, WORK_GROUP, "T1", &t1) && read_time (file, WORK_GROUP, "T2", &t2) &&
      tl_range_contains (bounds, MIN (t1, t2)))
    tl_axis_select (axis, t1, t2);
}

static void
restore (GKeyFile *file, TlDocument *document)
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

/* Writing */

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

static GKeyFile *
capture (TlNotes *self)
{
  GKeyFile *file = g_key_file_new ();
  g_autoptr (GList) keys = tl_document_list_state_keys (self->document);

  g_key_file_set_integer (file, MAIN_GROUP, "Version", FORMAT_VERSION);
  g_key_file_set_string (file, MAIN_GROUP, "Trace", self->location);
  capture_work (file, self->document);

  for (GList *key = keys; key != NULL; key = key->next)
    {
      const char *const *values = tl_document_get_state (self->document, key->data);

      g_key_file_set_string_list (file, VIEWS_GROUP, key->data, values,
                                  g_strv_length ((char **) values));
    }

  for (guint i = 0; i < tl_document_get_n_bookmarks (self->document); i++)
    {
      const TlBookmark *bookmark = tl_document_get_bookmark (self->document, i);
      g_autofree char *group = g_strdup_printf (BOOKMARK_GROUP "%u", i + 1);

      write_range (file, group, bookmark->range);
      g_key_file_set_string (file, group, "Note", bookmark->note);
    }
  return file;
}

static void
free_write (gpointer data)
{
  Write *write = data;

  g_free (write->path);
  g_free (write->text);
  g_free (write);
}

static void
write_in_thread (gpointer data, gpointer unused)
{
  GTask *task = data;
  Write *write = g_task_get_task_data (task);
  g_autofree char *folder = g_path_get_dirname (write->path);
  GError *error = NULL;

  /* If this fails, so does the writing, which says why. */
  g_mkdir_with_parents (folder, FOLDER_MODE);
  if (g_file_set_contents (write->path, write->text, -1, &error))
    g_task_return_boolean (task, TRUE);
  else
    g_task_return_error (task, error);
  g_object_unref (task);

  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&writer.mutex);

  writer.n_pending--;
  g_cond_broadcast (&writer.finished);
}

static void
on_written (GObject *source, GAsyncResult *result, gpointer data)
{
  g_autoptr (TlNotes) self = data;
  g_autoptr (GError) error = NULL;

  if (g_task_propagate_boolean (G_TASK (result), &error))
    return;

  g_clear_pointer (&self->saved_text, g_free);
  g_prefix_error_literal (&error, _ ("Cannot save this trace’s bookmarks and state: "));
  tl_document_report_error (self->document, error);
}

static void
begin_write (TlNotes *self)
{
  GTask *task = g_task_new (NULL, NULL, on_written, g_object_ref (self));
  Write write = { g_strdup (self->path), g_strdup (self->saved_text) };
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&writer.mutex);

  if (writer.thread == NULL)
    writer.thread = g_thread_pool_new (write_in_thread, NULL, 1, FALSE, NULL);
  writer.n_pending++;
  g_task_set_task_data (task, g_memdup2 (&write, sizeof write), free_write);
  g_thread_pool_push (writer.thread, task, NULL);
}

void
tl_notes_save (TlNotes *self)
{
  g_autoptr (GKeyFile) file = capture (self);
  g_autofree char *text = g_key_file_to_data (file, NULL, NULL);

  g_clear_handle_id (&self->save_source, g_source_remove);
  if (g_strcmp0 (text, self->saved_text) == 0)
    return;

  g_clear_pointer (&self->file, g_key_file_unref);
  self->file = g_steal_pointer (&file);
  g_free (self->saved_text);
  self->saved_text = g_steal_pointer (&text);
  begin_write (self);
}

static void
save_soon (TlNotes *self)
{
  if (self->save_source == 0)
    self->save_source = g_timeout_add_once (SAVE_DELAY_MS, (GSourceOnceFunc) tl_notes_save, self);
}

void
tl_notes_attach (TlNotes *self, TlDocument *document)
{
  static const char *const signals[] = { "bookmarks-changed", "filter-changed", "state-changed" };

  self->document = g_object_ref (document);
  if (self->file != NULL)
    restore (self->file, document);

  if (self->saved_text == NULL)
    {
      g_autoptr (GKeyFile) file = capture (self);

      self->saved_text = g_key_file_to_data (file, NULL, NULL);
    }

  /* The range changes all the time, so it waits for one of these, or for the closing. */
  for (guint i = 0; i < G_N_ELEMENTS (signals); i++)
    tl_connect_swapped (document, signals[i], save_soon, self);
}

void
tl_notes_wait_for_writes (void)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&writer.mutex);

  while (writer.n_pending > 0)
    g_cond_wait (&writer.finished, &writer.mutex);
}
