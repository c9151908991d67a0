/* Finds the name and the fields of an event in the body of its line. */
#pragma once

#include "core/value.h"

/* Sets @name and appends to @values, which point into @body. That is changed on the way. */
void tl_ftrace_parse_body (char *body, GString *name, TlValueList *values);
