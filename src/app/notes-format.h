/* The key file that holds a traceset's notes. */
#pragma once

#include "views/document.h"

/* Returns: (nullable): NULL without an error if there is no such file. A file that is damaged or
 * newer than this program is an error. */
GKeyFile *tl_notes_format_load (const char *path, GError **error);

void tl_notes_format_restore (GKeyFile *file, TlDocument *document);

/* @location tells a person who reads the file which trace it is about. */
GKeyFile *tl_notes_format_capture (TlDocument *document, const char *location);

/* Adds the names of the file's bookmarks to a set of owned strings. */
void tl_notes_format_list_bookmarks (GKeyFile *file, GHashTable *names);

/* Adds to @file the bookmarks of @other whose names are not @known. */
void tl_notes_format_merge (GKeyFile *file, GKeyFile *other, const char *const *known);
