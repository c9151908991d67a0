/* The matches of the document's filter, grouped by a field, beside the event table. Selecting a
 * group narrows the filter to it. The other groups stay, until the filter is changed elsewhere. */
#pragma once

#include "views/base/view.h"

typedef struct _TlGroupsPane TlGroupsPane;

/* Returns: (transfer full): the paths of the fields to offer, or only of the numeric ones. */
typedef GStrv (*TlListFieldsFunc) (TlView *view, gboolean only_numbers);

/* Adds its buttons to the view's toolbar. Returns: (transfer none): one that @view owns. */
TlGroupsPane *tl_groups_pane_new (TlView *view, TlListFieldsFunc list_fields);
/* For the first half of a GtkPaned. It is hidden until a field is chosen. */
GtkWidget *tl_groups_pane_get_widget (TlGroupsPane *self);

/* Shows a menu of the fields to group by. @button is nullable. */
void tl_groups_pane_choose (TlGroupsPane *self, const char *const *offered, GtkWidget *button);
void tl_groups_pane_refresh (TlGroupsPane *self, TlChanges changes);

/* Copies all the groups as CSV. */
void tl_groups_pane_copy (TlGroupsPane *self);

/* Returns: (transfer full): a filter that needs both @filter, which can be empty, and @condition.
 */
char *tl_filter_text_narrow (const char *filter, const char *condition);
