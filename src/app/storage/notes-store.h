/* Finds the file that holds a traceset's notes.
 *
 * The file is named after the traceset's marks (trace-marks.h), so it is still found after the
 * trace has moved. A traceset without marks uses its paths for the name, as version 1 of the format
 * always did. */
#pragma once

#include "app/storage/notes-format.h"
#include "app/storage/source.h"

/* All of these can block. */

/* Fills @self. */
void tl_notes_store_identify (TlNotesSubject *self, const TlSource *source, TlTraceset *traceset);

char *tl_notes_store_dup_path (const TlNotesSubject *subject);
char *tl_notes_store_dup_first_version_path (const TlNotesSubject *subject);

/* Returns: the paths of all the files, the latest first. */
GPtrArray *tl_notes_store_list (void);

/* For a traceset that has no notes file: looks for the newest notes that were saved for the same
 * recording, at the same paths, before it grew. Returns: (nullable) */
GKeyFile *tl_notes_store_find_earlier (const TlNotesSubject *subject);
