/* A histogram of durations, logarithmic on both scales so that a lone slow case shows.
 *
 * The signal "bar-activated" (const TlRange *) gives the durations of a bar that was clicked, or
 * chosen with Left, Right and Enter. */
#pragma once

#include "state/analyses/latency/latency.h"

#include <gtk/gtk.h>

#define TL_TYPE_HISTOGRAM_CHART (tl_histogram_chart_get_type ())
G_DECLARE_FINAL_TYPE (TlHistogramChart, tl_histogram_chart, TL, HISTOGRAM_CHART, GtkDrawingArea)

/* Copies what it needs of @group, which is NULL if there is no case. */
void tl_histogram_chart_set (TlHistogramChart *self, const TlLatencyGroup *group);
