/* The columns of the event table. */
#pragma once

#include "views/base/view.h"
#include "views/events/page.h"

GtkListStore *tl_event_columns_create_store (void);
/* A click on any heading calls @on_heading with @view and the heading's button. */
void tl_event_columns_add (GtkTreeView *tree, void (*on_heading) (TlView *, GtkWidget *),
                           TlView *view);

/* Shows a column for each of @paths, in the order of a row's cells. */
void tl_event_columns_show_fields (GtkTreeView *tree, GStrv paths);

/* Gives the columns the widths that the times and traces of @document need. */
void tl_event_columns_fit (GtkTreeView *tree, TlDocument *document);

/* @row is NULL for one that could not be read. */
void tl_event_columns_fill (GtkListStore *store, GtkTreeIter *iter, const TlEventRow *row,
                            TlDocument *document);
