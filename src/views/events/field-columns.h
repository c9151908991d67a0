/* Which fields the event table shows as columns. The document keeps them, and so do its notes. */
#pragma once

#include "views/base/view.h"

#define TL_MAX_FIELD_COLUMNS 12
#define TL_FIELD_COLUMNS_KEY "events.columns"

/* Returns: (transfer full): up to TL_MAX_FIELD_COLUMNS paths, as in field-path.h. */
GStrv tl_field_columns_dup (TlDocument *document);

/* Shows a menu that adds any of @offered and removes those that are shown. @button is nullable. */
void tl_field_columns_choose (TlView *view, const char *const *offered, GtkWidget *button);
