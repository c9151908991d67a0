/* Turns a view's tables of commands into actions, buttons, a menu and keys. */
#pragma once

#include "views/base/view.h"

/* Returns: (transfer container): the TlCommands of all the tables, in order. */
GPtrArray *tl_commands_list (const TlViewInfo *info);

GActionGroup *tl_commands_create_actions (GPtrArray *commands, TlView *view);

/* Both use the actions under the prefix "view". The menu has every command. */
void tl_commands_add_buttons (const TlViewInfo *info, GtkWidget *box);
GMenuModel *tl_commands_create_menu (GPtrArray *commands);

/* Returns: (nullable) */
const TlCommand *tl_commands_find_key (GPtrArray *commands, const GdkEventKey *event);

/* Shows the view's context menu at the pointer or, after a key, at @widget. It can be connected,
 * swapped, to "popup-menu". */
gboolean tl_commands_pop_up (TlView *view, GtkWidget *widget);
