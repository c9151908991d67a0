/* The base of a view that is one timeline over a tree of rows.
 *
 * It brings the toolbar and its keys, the row search, pins and folds that the document keeps, the
 * legend, export, bookmarks, lost events, the selected thread, and the selected interval in
 * Details. A subtype sets the class's members, lists tl_axis_commands and tl_timeline_commands in
 * its TlViewInfo, and chains up if it has a refresh() of its own. */
#pragma once

#include "views/base/view.h"
#include "views/timeline/painting/legend.h"
#include "views/timeline/widget/axis-commands.h"
#include "views/timeline/widget/timeline.h"

#define TL_TYPE_TIMELINE_VIEW (tl_timeline_view_get_type ())
G_DECLARE_DERIVABLE_TYPE (TlTimelineView, tl_timeline_view, TL, TIMELINE_VIEW, TlView)

struct _TlTimelineViewClass
{
  TlViewClass parent_class;

  const TlGutterColumn *columns;   /* Up to an empty entry. NULL gives one, "Name". */
  const TlRowStyle *const *legend; /* Up to a NULL. */
  const TlLegendMark *marks;       /* Up to an empty entry; can be NULL. */
  TlColourKey key;                 /* For pictures, in a view without a @legend. */
  gboolean has_own_axis;           /* Of durations, whose bounds the subtype sets. */
  gboolean hides_search;           /* The row search shows only from its command until Escape. */

  /* Adds the rows to an empty tree, whenever the model has grown or a search begins or ends.
   * Without any, it calls tl_view_show_empty(). */
  void (*fill) (TlTimelineView *self, TlRowTree *tree);

  /* Optional. Returns: the view's content, with @timeline in it. Such a view has no row search. */
  GtkWidget *(*wrap) (TlTimelineView *self, GtkWidget *timeline);

  /* Optional. The user has selected the row; @interval is NULL if none is at the selected time. */
  void (*pick) (TlTimelineView *self, const TlRow *row, const TlInterval *interval);
  /* The same for a double click or Enter. By default, it zooms to the interval. */
  void (*activate) (TlTimelineView *self, const TlRow *row, const TlInterval *interval);
};

extern const TlCommand tl_timeline_commands[];
/* Those of them that suit rows which are charts, and have no states. */
extern const TlCommand tl_timeline_chart_commands[];

TlTimeline *tl_timeline_view_get_timeline (TlTimelineView *self);
TlScene *tl_timeline_view_get_scene (TlTimelineView *self);

/* It is the class's at first. Setting another, which must be static, emits "legend-changed". */
const TlRowStyle *const *tl_timeline_view_get_legend (TlTimelineView *self);
void tl_timeline_view_set_legend (TlTimelineView *self, const TlRowStyle *const *legend);

/* Makes the rows again, at once. */
void tl_timeline_view_refill (TlTimelineView *self);

/* Selects the row and scrolls to it, through folds and past the search.
 * Returns: FALSE if it is hidden or not there. */
gboolean tl_timeline_view_show_row (TlTimelineView *self, guint64 key);

/* Returns: (transfer none): the view that the row at @index comes from; another if it is a guest.
 */
TlTimelineView *tl_timeline_view_get_source (TlTimelineView *self, int index);

/* Gets the selected row, or else asks the user to select one. */
gboolean tl_timeline_view_require_row (TlTimelineView *self, TlRow *row);

/* Selects @time, brings it into sight, and shows the selected row's interval there in Details. */
void tl_timeline_view_go_to (TlTimelineView *self, TlTime time);

/* Where a step in @direction starts: at T2, or else at an edge of the visible range. */
TlTime tl_timeline_view_get_cursor (TlTimelineView *self, int direction);
