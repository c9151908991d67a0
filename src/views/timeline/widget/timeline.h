/* The widget that shows a scene, and lets the mouse move about in it and select.
 *
 * Signals:
 *   picked (TlTime)     A row was selected by the user, at that time or at TL_TIME_NONE.
 *   activated (TlTime)  The same, by a double click.
 *   clicked (TlPoint *) Follows "picked" after a click in the time area.
 *   sorted              A column's title was clicked.
 *   pin-moved (TlRowMove *)  A row was moved to among the pinned ones.
 *   popup-menu          Also after a right click. */
#pragma once

#include "views/timeline/painting/scene.h"

#define TL_TYPE_TIMELINE (tl_timeline_get_type ())
G_DECLARE_FINAL_TYPE (TlTimeline, tl_timeline, TL, TIMELINE, GtkOverlay)

/* @columns is nullable, and must be static. @name is for screen readers. */
GtkWidget *tl_timeline_new (TlAxis *axis, TlRowTree *rows, const TlGutterColumn *columns,
                            const char *name);

/* The scene is in the widget's coordinates. Redraw after changing it, or what an overlay shows. */
TlScene *tl_timeline_get_scene (TlTimeline *self);
void tl_timeline_redraw (TlTimeline *self);

/* Returns: its index, or TL_ROW_INDEX_NONE. @row is nullable. */
int tl_timeline_get_selected (TlTimeline *self, TlRow *row);
/* Also scrolls to it. It emits no signal. */
void tl_timeline_select (TlTimeline *self, int index);
/* The same, as the user does. */
void tl_timeline_pick (TlTimeline *self, int index, TlTime time);

/* Keeps the row where it is through the next change of rows. */
void tl_timeline_hold_row (TlTimeline *self, int index);
/* For a timeline that is out of sight, and whose rows another one shows. */
void tl_timeline_lend_width (TlTimeline *self, int width);

void tl_timeline_scroll_by (TlTimeline *self, double pixels);

/* Sorts by @column, or the other way if it already does. */
void tl_timeline_sort_by (TlTimeline *self, int column);
