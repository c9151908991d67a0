/* Lets the user choose the trace whose pins and folds are applied to the current one. */
#pragma once

#include "app/page/trace-page.h"

/* It takes a reference to @candidates, which are TlEarlierRows. */
GtkWidget *tl_rows_dialog_new (TlTracePage *page, GPtrArray *candidates);
