/* The base of a view that has charts over time above a pane of figures.
 *
 * The charts are the rows of a timeline, so they have its ruler, its mouse and its keys. A subtype
 * lists tl_axis_commands and tl_timeline_chart_commands in its TlViewInfo, and chains up in
 * refresh(). */
#pragma once

#include "state/latency/case.h"
#include "views/charts/chart.h"
#include "views/timeline/axis-commands.h"
#include "views/timeline/timeline-view.h"

#define TL_TYPE_CHART_VIEW (tl_chart_view_get_type ())
G_DECLARE_DERIVABLE_TYPE (TlChartView, tl_chart_view, TL, CHART_VIEW, TlTimelineView)

struct _TlChartViewClass
{
  TlTimelineViewClass parent_class;

  double chart_fraction; /* Of the view's height, until the user moves the divider. */

  /* Makes what goes beneath the charts, while the view is constructed. */
  GtkWidget *(*create_pane) (TlChartView *self);
  /* The model, the visible range or the width has changed. */
  void (*update_charts) (TlChartView *self);
  /* Calls tl_view_show_empty(), when the TlViewInfo finds no data. */
  void (*show_empty) (TlChartView *self);
};

/* Takes over @charts, from tl_charts_new(). */
void tl_chart_view_set_charts (TlChartView *self, GPtrArray *charts);

/* How many pixels wide a chart is. */
guint tl_chart_view_get_width (TlChartView *self);

/* The visible range, with the last event in it when it reaches the end. */
TlRange tl_chart_view_get_range (TlChartView *self);

/* Adds a key to the colours, which must be static, to the toolbar. */
void tl_chart_view_add_legend (TlChartView *self, const TlStateLook *looks, guint n_looks);

/* Goes to a case on the timeline, which selects it. */
void tl_chart_view_reveal_case (TlChartView *self, const TlLatencyCase *latency);
/* Whether that is how the selection came about. */
gboolean tl_chart_view_has_selected_case (TlChartView *self);
