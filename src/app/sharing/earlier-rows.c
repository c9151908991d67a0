#include "app/sharing/earlier-rows.h"

#include "app/storage/notes-format.h"
#include "app/storage/notes-store.h"
#include "app/storage/notes.h"
#include "state/analyses/calls/calls.h"
#include "state/analyses/timelines/catalog.h"
#include "state/notes/trace-marks.h"
#include "views/timeline/rows/row-ref.h"

#include <glib/gi18n.h>

#define MAX_FILES_READ 200
#define MAX_RESULTS 12

static void
earlier_rows_free (TlEarlierRows *self)
{
  g_key_file_unref (self->notes);
  g_free (self->location);
  g_free (self);
}

/* Returns: the set of the names of its programs. The kernel's threads are in every recording. */
static GHashTable *
list_programs (TlModel *model)
{
  g_autoptr (TlCatalog) catalog = tl_model_ref_catalog (model);
  g_autoptr (TlCallCatalog) calls = tl_calls_dup_catalog (model);
  GHashTable *names = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (TlThreadId id = 1; id <= catalog->n_threads; id++)
    {
      const TlThreadInfo *thread = tl_catalog_get_thread (catalog, id);

      if (thread->switches > 0 && !thread->identity.is_kernel_thread)
        g_hash_table_add (names, g_strdup (thread->identity.name));
    }

  for (TlProgramId id = 0; id < calls->programs->len; id++)
    g_hash_table_add (names, g_strdup (tl_string_table_get (
                                 catalog->strings, tl_call_catalog_get_program (calls, id)->name)));
  g_hash_table_remove (names, "");
  return names;
}

/* A row's stable name begins with its process's. */
static gboolean
is_of_program (const char *line, GHashTable *programs)
{
  g_autofree char *name = tl_row_line_dup_name (line);

  name[strcspn (name, "/")] = '\0';
  return g_hash_table_contains (programs, name);
}

static void
survey (TlEarlierRows *self, GHashTable *programs)
{
  g_auto (GStrv) keys = g_key_file_get_keys (self->notes, TL_NOTES_VIEWS_GROUP, NULL, NULL);

  for (char **key = keys; key != NULL && *key != NULL; key++)
    {
      g_auto (GStrv) lines =
          g_key_file_get_string_list (self->notes, TL_NOTES_VIEWS_GROUP, *key, NULL, NULL);

      if (lines == NULL || !tl_row_lines_are_under (*key))
        continue;

      for (const char *const *line = tl_row_lines_open ((const char *const *) lines); *line != NULL;
           line++)
        {
          *(g_str_equal (*key, TL_PINS_KEY) ? &self->n_pins : &self->n_choices) += 1;
          self->is_same_program |= is_of_program (*line, programs);
        }
    }
}

/* Returns: (nullable): NULL if the notes at @path have none. */
static TlEarlierRows *
read_rows (const char *path, GHashTable *programs)
{
  g_autoptr (GKeyFile) notes = tl_notes_file_load (path, NULL);
  g_auto (TlNotesSubject) subject = { NULL };
  TlEarlierRows rows = { notes };

  if (notes == NULL || !tl_notes_format_get_subject (notes, &subject) || subject.location == NULL)
    return NULL;

  tl_notes_format_forget_row_keys (notes);
  survey (&rows, programs);
  if (rows.n_pins + rows.n_choices == 0)
    return NULL;

  g_key_file_ref (notes);
  rows.location = g_steal_pointer (&subject.location);
  return g_memdup2 (&rows, sizeof rows);
}

static void
find_in_thread (GTask *task, gpointer model, gpointer data, GCancellable *cancellable)
{
  g_auto (GStrv) marks = tl_trace_marks_compute (tl_model_get_traceset (model));
  g_autofree char *own_name = tl_notes_compute_name ((const char *const *) marks);
  g_autofree char *own_path = tl_notes_dup_path (own_name);
  g_autoptr (GHashTable) programs = list_programs (model);
  GPtrArray *found = g_ptr_array_new_with_free_func ((GDestroyNotify) earlier_rows_free);

  tl_notes_wait_for_writes ();

  g_autoptr (GPtrArray) paths = tl_notes_store_list ();

  for (guint i = 0; i < MIN (paths->len, MAX_FILES_READ) && found->len < MAX_RESULTS; i++)
    {
      TlEarlierRows *rows =
          g_str_equal (paths->pdata[i], own_path) ? NULL : read_rows (paths->pdata[i], programs);

      if (rows != NULL)
        g_ptr_array_add (found, rows);
    }
  g_task_return_pointer (task, found, (GDestroyNotify) g_ptr_array_unref);
}

void
tl_earlier_rows_find_async (TlModel *model, GCancellable *cancellable, GAsyncReadyCallback callback,
                            gpointer data)
{
  g_autoptr (GTask) task = g_task_new (model, cancellable, callback, data);

  g_task_run_in_thread (task, find_in_thread);
}

GPtrArray *
tl_earlier_rows_find_finish (GAsyncResult *result)
{
  return g_task_propagate_pointer (G_TASK (result), NULL);
}

char *
tl_earlier_rows_describe (const TlEarlierRows *self)
{
  g_autofree char *pins =
      g_strdup_printf (ngettext ("%u pin", "%u pins", self->n_pins), self->n_pins);
  g_autofree char *folds =
      g_strdup_printf (ngettext ("%u fold", "%u folds", self->n_choices), self->n_choices);

  if (self->n_pins > 0 && self->n_choices > 0)
    return g_strdup_printf (_ ("%s and %s"), pins, folds);
  return g_strdup (self->n_pins > 0 ? pins : folds);
}

/* The document's own lines come first, and stay. */
static void
add_lines (TlDocument *document, const char *key, const char *const *lines)
{
  const char *const *own = tl_document_get_state (document, key);
  g_auto (GStrv) own_by_name = tl_row_lines_dup_by_name (own);
  g_autoptr (GPtrArray) all = tl_row_lines_new ();

  for (own = tl_row_lines_open (own); *own != NULL; own++)
    g_ptr_array_add (all, g_strdup (*own));
  for (lines = tl_row_lines_open (lines); *lines != NULL; lines++)
    if (!g_strv_contains ((const char *const *) own_by_name, *lines))
      g_ptr_array_add (all, g_strdup (*lines));
  tl_document_set_state (document, key, (const char *const *) all->pdata);
}

void
tl_earlier_rows_apply (const TlEarlierRows *self, TlDocument *document)
{
  g_auto (GStrv) keys = g_key_file_get_keys (self->notes, TL_NOTES_VIEWS_GROUP, NULL, NULL);

  for (char **key = keys; *key != NULL; key++)
    {
      g_auto (GStrv) lines =
          g_key_file_get_string_list (self->notes, TL_NOTES_VIEWS_GROUP, *key, NULL, NULL);

      if (lines != NULL && tl_row_lines_are_under (*key))
        add_lines (document, *key, (const char *const *) lines);
    }
}

gboolean
tl_document_has_row_choices (TlDocument *document)
{
  g_autoptr (GList) keys = tl_document_list_state_keys (document);

  for (GList *key = keys; key != NULL; key = key->next)
    if (tl_row_lines_are_under (key->data) &&
        *tl_row_lines_open (tl_document_get_state (document, key->data)) != NULL)
      return TRUE;
  return FALSE;
}
