/* Writes the filter that matches the events in which a field has a certain value. */
#pragma once

#include "core/trace/value.h"

/* Whether a filter can name @path. It cannot if a field's name has a space or an operator in it. */
gboolean tl_field_condition_can_name (const char *path);

/* Appends `fields.fd == 3`, or `!fields.fd` if @value is NULL. Equal values give the same text,
 * whatever their size, sign or base. Returns: FALSE if a filter cannot name one of the members. */
gboolean tl_field_condition_append (GString *out, const char *path, const TlValue *value);
