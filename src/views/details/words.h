/* The items of a TlDetails as markup, and as text to copy. */
#pragma once

#include "views/base/axis.h"
#include "views/base/details.h"

/* Appends the item's words if it has any, or else its text or time. Each link's target goes into
 * @links, and has its index there as its address. */
void tl_item_append_markup (const TlDetailsItem *item, TlAxis *axis, GString *markup,
                            GPtrArray *links);

/* Appends its title, its sentence and a line for each row. */
void tl_details_append_text (const TlDetails *details, TlAxis *axis, GString *text);
