#include "app/storage/notes.h"

#include "app/storage/notes-store.h"
#include "state/notes/trace-marks.h"
#include "widgets/widgets.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>

#define SAVE_DELAY_MS 500
#define MIGRATED_SUFFIX ".migrated"
#define FOLDER_MODE 0700

struct _TlNotes
{
  GObject parent_instance;

  char *path;
  char *migrated_path; /* The file of version 1 that these notes come from, or NULL. */
  TlNotesSubject subject;
  GKeyFile *file;              /* As read, or as last saved. NULL while there are no notes. */
  char *saved_text;            /* The document at that time. */
  GHashTable *known_bookmarks; /* All that this document has had. */
  TlDocument *document;
  guint save_source;
};

typedef struct
{
  char *path;
  char *migrated_path;
  char *text;
  GStrv known_bookmarks;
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
  g_free (self->migrated_path);
  tl_notes_subject_clear (&self->subject);
  g_clear_pointer (&self->file, g_key_file_unref);
  g_free (self->saved_text);
  g_hash_table_unref (self->known_bookmarks);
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
  self->known_bookmarks = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
}

static gboolean
load (const char *path, GKeyFile **file, GError **error)
{
  g_autoptr (GError) cause = NULL;

  *file = tl_notes_file_load (path, &cause);
  if (cause != NULL)
    g_set_error (error, cause->domain, cause->code,
                 _ ("Cannot read this trace’s bookmarks from %s: %s. No new ones will be saved "
                    "until you move that file away and reload."),
                 path, cause->message);
  return cause == NULL;
}

/* Begins with a copy of @file, which is yet to be saved. */
static void
adopt (TlNotes *self, GKeyFile *file)
{
  g_key_file_ref (file);
  g_clear_pointer (&self->file, g_key_file_unref);
  self->file = file;
  g_free (self->saved_text);
  self->saved_text = g_strdup ("");
}

/* Version 1 had a file for each path that a trace was opened from. The bookmarks of all are kept.
 */
static gboolean
migrate (TlNotes *self, TlTraceset *traceset, GError **error)
{
  g_autofree char *path = tl_notes_store_dup_first_version_path (&self->subject);
  g_autoptr (GKeyFile) file = NULL;
  g_auto (TlNotesSubject) subject = { NULL };

  if (g_str_equal (path, self->path))
    return TRUE;
  if (!load (path, &file, error))
    return FALSE;
  if (file == NULL || tl_notes_format_get_subject (file, &subject) ||
      !tl_notes_format_fits (file, tl_traceset_get_bounds (traceset)))
    return TRUE;

  if (self->file != NULL)
    tl_notes_format_merge (self->file, file, (const char *[]){ NULL });
  adopt (self, self->file != NULL ? self->file : file);
  self->migrated_path = g_steal_pointer (&path);
  return TRUE;
}

/* A shared file begins with its sender's notes. */
static gboolean
adopt_shared (TlNotes *self, TlTraceset *traceset, GError **error)
{
  g_autoptr (GError) cause = NULL;
  g_autoptr (GKeyFile) file = tl_notes_file_load_shared (traceset, &cause);

  if (cause != NULL)
    g_set_error (error, cause->domain, cause->code,
                 _ ("Cannot read the bookmarks and the view that came with this file: %s."),
                 cause->message);
  if (file != NULL)
    {
      tl_notes_format_forget_row_keys (file);
      adopt (self, file);
    }
  return cause == NULL;
}

TlNotes *
tl_notes_read (const TlSource *source, TlTraceset *traceset, GError **error)
{
  g_autoptr (TlNotes) self = g_object_new (TL_TYPE_NOTES, NULL);

  tl_notes_store_identify (&self->subject, source, traceset);
  self->path = tl_notes_store_dup_path (&self->subject);
  tl_notes_wait_for_writes ();

  if (!load (self->path, &self->file, error) ||
      (self->file == NULL && !adopt_shared (self, traceset, error)))
    return NULL;

  g_autoptr (GKeyFile) earlier = self->file ? NULL : tl_notes_store_find_earlier (&self->subject);

  if (earlier != NULL)
    adopt (self, earlier);
  return migrate (self, traceset, error) ? g_steal_pointer (&self) : NULL;
}

void
tl_notes_inherit (TlNotes *self, TlNotes *other)
{
  const char *const *marks = (const char *const *) other->subject.marks;

  /* Without marks, as for a live session, nothing shows that it is another recording. */
  if (self->file == NULL && other->file != NULL &&
      (*marks == NULL || *self->subject.marks == NULL ||
       tl_trace_marks_are_related ((const char *const *) self->subject.marks, marks)))
    adopt (self, other->file);
}

static void
free_write (gpointer data)
{
  Write *write = data;

  g_free (write->path);
  g_free (write->migrated_path);
  g_free (write->text);
  g_strfreev (write->known_bookmarks);
  g_free (write);
}

/* Another window can have the same trace open: the bookmarks that it has added are kept. */
static gboolean
merge_and_write (const Write *write, GError **error)
{
  g_autofree char *folder = g_path_get_dirname (write->path);
  g_autoptr (GKeyFile) file = g_key_file_new ();
  GError *cause = NULL;
  g_autoptr (GKeyFile) current = tl_notes_file_load (write->path, &cause);

  if (cause != NULL)
    {
      g_propagate_prefixed_error (error, cause, "%s: ", write->path);
      return FALSE;
    }
  if (!g_key_file_load_from_data (file, write->text, -1, G_KEY_FILE_NONE, error))
    return FALSE;
  if (current != NULL)
    tl_notes_format_merge (file, current, (const char *const *) write->known_bookmarks);

  /* If this fails, so does the writing, which says why. */
  g_mkdir_with_parents (folder, FOLDER_MODE);
  return g_key_file_save_to_file (file, write->path, error);
}

/* It stays as a backup, where no later trace at that path takes it for its own. */
static void
retire_migrated_file (const Write *write)
{
  if (write->migrated_path == NULL)
    return;

  g_autofree char *backup = g_strconcat (write->migrated_path, MIGRATED_SUFFIX, NULL);

  g_rename (write->migrated_path, backup);
}

static void
write_in_thread (gpointer data, gpointer unused)
{
  GTask *task = data;
  GError *error = NULL;

  if (merge_and_write (g_task_get_task_data (task), &error))
    {
      retire_migrated_file (g_task_get_task_data (task));
      g_task_return_boolean (task, TRUE);
    }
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
  g_autofree gpointer known = g_hash_table_get_keys_as_array (self->known_bookmarks, NULL);
  Write write = { g_strdup (self->path), g_strdup (self->migrated_path),
                  g_strdup (self->saved_text), g_strdupv (known) };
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
  g_autoptr (GKeyFile) file = tl_notes_format_capture (self->document, &self->subject);
  g_autofree char *text = g_key_file_to_data (file, NULL, NULL);

  g_clear_handle_id (&self->save_source, g_source_remove);
  if (g_strcmp0 (text, self->saved_text) == 0)
    return;

  g_clear_pointer (&self->file, g_key_file_unref);
  self->file = g_steal_pointer (&file);
  g_free (self->saved_text);
  self->saved_text = g_steal_pointer (&text);
  tl_notes_format_list_bookmarks (self->file, self->known_bookmarks);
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
    {
      tl_notes_format_restore (self->file, document);
      tl_notes_format_list_bookmarks (self->file, self->known_bookmarks);
    }

  if (self->saved_text == NULL)
    {
      g_autoptr (GKeyFile) file = tl_notes_format_capture (self->document, &self->subject);

      self->saved_text = g_key_file_to_data (file, NULL, NULL);
    }
  else
    save_soon (self);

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
