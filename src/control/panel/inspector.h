/* Shows what is wrong with a node, the obvious next step, and its properties. */
#pragma once

#include "control/node.h"

#include <gtk/gtk.h>

#define TL_TYPE_INSPECTOR (tl_inspector_get_type ())
G_DECLARE_FINAL_TYPE (TlInspector, tl_inspector, TL, INSPECTOR, GtkScrolledWindow)

GtkWidget *tl_inspector_new (void);

/* @node is nullable, and not kept. */
void tl_inspector_show (TlInspector *self, const TlNode *node);
