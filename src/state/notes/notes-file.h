/* The key file that holds a traceset's bookmarks and view, as far as both programs need it. */
#pragma once

#include "core/trace/traceset.h"

/* Version 2 added Place and Marks. */
#define TL_NOTES_VERSION 2

#define TL_NOTES_MAIN_GROUP "Tracelight"
#define TL_NOTES_WORK_GROUP "Work"
#define TL_NOTES_VIEWS_GROUP "Views"

#define TL_NOTES_SUFFIX ".ini"

char *tl_notes_dup_folder (void);
/* Returns: a digest of @parts, such as a traceset's marks, by which a file is named. */
char *tl_notes_compute_name (const char *const *parts);
char *tl_notes_dup_path (const char *name);

/* Both return NULL without an error if there is no such file. One that is damaged or newer than
 * this program is an error. */
GKeyFile *tl_notes_file_load (const char *path, GError **error);
/* The notes that came with a shared file, if @traceset is that file as it was sent. */
GKeyFile *tl_notes_file_load_shared (TlTraceset *traceset, GError **error);

gboolean tl_notes_file_read_time (GKeyFile *file, const char *group, const char *key, TlTime *time);
gboolean tl_notes_file_read_range (GKeyFile *file, const char *group, TlRange *range);
void tl_notes_file_write_range (GKeyFile *file, const char *group, TlRange range);

gboolean tl_notes_group_is_bookmark (const char *group);
void tl_notes_file_write_bookmark (GKeyFile *file, TlRange range, const char *note);
guint tl_notes_file_count_bookmarks (GKeyFile *file);

/* Returns: what @file, which can be NULL, has of @range, for someone else. That is without any
 * other time, and without any path of this machine. */
GKeyFile *tl_notes_file_cut (GKeyFile *file, TlRange range);
