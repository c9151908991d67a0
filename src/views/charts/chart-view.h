/* The base of a view that has charts, spans or counters over time, above any pane of figures.
 *
 * The charts are the rows of a timeline, so they have its ruler, its mouse and its keys. A subtype
 * describes itself with a TlChartSetup, and lists TL_CHART_COMMANDS in its TlViewInfo. */
#pragma once

#include "state/kernel/latency-case.h"
#include "views/base/query.h"
#include "views/charts/chart.h"
#include "views/table/table.h"
#include "views/timeline/widget/axis-commands.h"
#include "views/timeline/widget/timeline-view.h"

#define TL_TYPE_CHART_VIEW (tl_chart_view_get_type ())
G_DECLARE_DERIVABLE_TYPE (TlChartView, tl_chart_view, TL, CHART_VIEW, TlTimelineView)

#define TL_CHART_COMMANDS                                                                          \
  {                                                                                                \
    tl_axis_commands, tl_timeline_chart_commands, tl_table_commands                                \
  }

typedef struct
{
  TlGutterColumn columns[4]; /* TL_CHART_COLUMNS() */
  double fraction;           /* Of the view's height, until the user moves the divider. */
  TlColourKey key;           /* For the toolbar, and for pictures. */
  /* For rows of a history, which need no update after a zoom: their height in lines of text. Other
   * charts share the view's height. */
  double row_lines;

  /* Makes the charts, and ends in tl_chart_view_take_charts(). */
  TlQueryFuncs query;
  /* Calls tl_chart_view_request(): the model, the visible range or the width has changed. */
  void (*update) (TlChartView *self);
  /* Optional: makes what goes beneath the charts, while the view is constructed. */
  GtkWidget *(*create_pane) (TlChartView *self);
  /* Optional: updates that pane for @changes. */
  void (*refresh_pane) (TlView *self, TlChanges changes);

  /* Optional: replaces the TlViewInfo's has_data(), which then only decides if there is a tab. */
  gboolean (*has_data) (TlChartView *self);
  /* For tl_view_show_empty(), when there is no data. Mark the first two with N_(). */
  struct
  {
    const char *title, *explanation, *command;
  } empty;
} TlChartSetup;

struct _TlChartViewClass
{
  TlTimelineViewClass parent_class;

  const TlChartSetup *setup;
};

/* @setup must be static. */
void tl_chart_view_class_set_up (TlChartViewClass *klass, const TlChartSetup *setup);

/* Starts the setup's query, which takes @request over. */
void tl_chart_view_request (TlChartView *self, gpointer request);

/* Takes over @charts, from tl_charts_new(). It can be the done() of a query. */
void tl_chart_view_take_charts (TlView *self, gpointer charts);

/* How many pixels wide a chart is. */
guint tl_chart_view_get_width (TlChartView *self);

/* The visible range, with the last event in it when it reaches the end. */
TlRange tl_chart_view_get_range (TlChartView *self);

/* Acts on a click on one of its charts, which @scene shows. */
void tl_chart_view_click (TlChartView *self, TlScene *scene, TlPoint point);

/* Goes to a case on the timeline, which selects it. */
void tl_chart_view_reveal_case (TlChartView *self, const TlLatencyCase *latency);
/* Whether the current selection was made by tl_chart_view_reveal_case(). */
gboolean tl_chart_view_has_selected_case (TlChartView *self);
