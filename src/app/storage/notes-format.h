/* Copies between a document and the key file of its notes. */
#pragma once

#include "state/notes/notes-file.h"
#include "views/base/document.h"

/* Which traceset the notes are about. */
typedef struct
{
  char *location; /* For a person who reads the file. */
  char *place;    /* A digest of its paths. */
  GStrv marks;    /* See trace-marks.h. */
} TlNotesSubject;

void tl_notes_subject_clear (TlNotesSubject *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TlNotesSubject, tl_notes_subject_clear)

void tl_notes_format_restore (GKeyFile *file, TlDocument *document);

/* @subject is NULL for notes that go to someone else. */
GKeyFile *tl_notes_format_capture (TlDocument *document, const TlNotesSubject *subject);

/* Makes its pins and folds go by the names of their rows, for a trace that has other keys for them.
 */
void tl_notes_format_forget_row_keys (GKeyFile *file);

/* Returns: FALSE for a file of version 1, which does not record its subject. */
gboolean tl_notes_format_get_subject (GKeyFile *file, TlNotesSubject *subject);

/* Whether the times in a file of version 1 fit a trace with these @bounds. */
gboolean tl_notes_format_fits (GKeyFile *file, TlRange bounds);

/* Adds the names of the file's bookmarks to a set of owned strings. */
void tl_notes_format_list_bookmarks (GKeyFile *file, GHashTable *names);

/* Adds to @file the bookmarks of @other whose names are not @known. */
void tl_notes_format_merge (GKeyFile *file, GKeyFile *other, const char *const *known);
