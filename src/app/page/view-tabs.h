/* A row of tabs for a list of views. The views of a group share a tab, which has a menu of them.
 *
 * Signal "chosen" (const TlViewInfo *): the user clicked that view's tab, or picked it in a menu.
 */
#pragma once

#include "views/base/view.h"

#define TL_TYPE_VIEW_TABS (tl_view_tabs_get_type ())
G_DECLARE_FINAL_TYPE (TlViewTabs, tl_view_tabs, TL, VIEW_TABS, GtkBox)

/* Appends a view. */
void tl_view_tabs_add (TlViewTabs *self, const TlViewInfo *info);

/* Marks @current, which is nullable, and shows the tabs with it or with a view that has data in
 * @model. */
void tl_view_tabs_update (TlViewTabs *self, TlModel *model, const TlViewInfo *current);

gboolean tl_view_info_has_data (const TlViewInfo *info, TlModel *model);
