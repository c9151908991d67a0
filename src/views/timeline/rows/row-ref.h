/* A stored reference to a row, which finds it again in the same trace or in another recording.
 *
 * In the same trace it goes by the row's key. Without a key it goes by the row's stable name, which
 * has no TID or time in it: "nginx/worker-0/Depth 2". Among rows of one name, it prefers the one
 * with its number.
 *
 * The notes hold lists of lines: pins under TL_PINS_KEY, and each timeline's folds, sizes and order
 * under "VIEW.rows". A list's first line is its version. Every other is a reference and then
 * values, with tabs between them. */
#pragma once

#include "views/timeline/rows/row.h"

#define TL_PINS_KEY "timeline.pins"
#define TL_ROWS_KEY_SUFFIX ".rows"

typedef struct
{
  guint64 key; /* Or TL_ROW_KEY_NONE. */
  gint64 number;
  char *name;
} TlRowRef;

void tl_row_ref_clear (TlRowRef *self);

/* Returns: (transfer full) (nullable): the values after the reference, if there are @n_values. */
GStrv tl_row_ref_parse (TlRowRef *self, const char *line, guint n_values);

/* Returns: the stable name in a line; empty if it has none. */
char *tl_row_line_dup_name (const char *line);

/* Returns: a list with only its version, which ends in NULL and owns its lines. */
GPtrArray *tl_row_lines_new (void);
/* Appends a line. @values have tabs between them. */
void tl_row_lines_add (GPtrArray *lines, const TlRowRef *ref, const char *values);
/* Returns: (transfer none): the lines after the version; none if that is not ours. */
const char *const *tl_row_lines_open (const char *const *lines);

/* Whether a key of a document's state holds such a list. */
gboolean tl_row_lines_are_under (const char *state_key);
/* The same list without keys, for another recording. Open views follow when it is set as a
 * document's state. */
GStrv tl_row_lines_dup_by_name (const char *const *lines);
