/* Names a value anywhere in an event as filters do: "fields.stats.sizes[2]" or "context.vtid". */
#pragma once

#include "core/trace/event.h"

/* A path, resolved for one class. */
typedef struct
{
  const TlField *field;
  const char *members; /* The rest of the path, which it points into. */
} TlFieldPath;

/* Returns: (transfer full): the path of a top-level field. */
char *tl_field_path_of (const TlField *field);
/* Whether @path begins with "fields." or "context.", and goes on. */
gboolean tl_field_path_has_scope (const char *path);

gboolean tl_field_path_resolve (TlFieldPath *self, const TlEventClass *klass, const char *path);

/* Returns: (nullable): NULL if this event lacks it, as in another option of a variant. */
const TlValue *tl_field_path_get_value (const TlFieldPath *self, const TlEvent *event);
/* Resolves @path at each call. Returns: NULL if the event lacks it, or has no value in it. */
const TlValue *tl_field_path_find_value (const char *path, const TlEvent *event);
gboolean tl_field_path_get_number (const TlFieldPath *self, const TlEvent *event, double *number);

/* Appends the paths of the event's numbers to @numbers, and of its strings to @strings, with the
 * payload's first. Only the first few elements of an array are listed. */
void tl_field_path_list (const TlEvent *event, GPtrArray *numbers, GPtrArray *strings);
