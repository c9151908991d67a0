/* The GActions of the control tree: one for each command, which acts on the selected nodes, and a
 * few for the buttons of banners, which name their host. */
#pragma once

#include "control/panel/tree/host-tree.h"

typedef struct _TlTreeActions TlTreeActions;

/* Opens the trace at @path on this computer. */
typedef void (*TlOpenPathFunc) (gpointer data, const char *path);

/* @hosts and @tree have to outlive it. */
TlTreeActions *tl_tree_actions_new (TlHostList *hosts, TlHostTree *tree, TlOpenPathFunc open,
                                    gpointer data);
void tl_tree_actions_free (TlTreeActions *self);

GActionGroup *tl_tree_actions_get_group (TlTreeActions *self);

/* Returns: (transfer full): the selected TlHostNodes or, if there are none, the first host. */
GArray *tl_tree_actions_list_selected (TlTreeActions *self);

/* Enables the actions that apply to those, and disables the others. */
void tl_tree_actions_update (TlTreeActions *self);

/* Runs the first of the commands @names that applies to the selection. Returns: whether any did. */
gboolean tl_tree_actions_run_first (TlTreeActions *self, const char *const *names);
