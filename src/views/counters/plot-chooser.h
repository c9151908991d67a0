/* The dialog that chooses a field to plot. */
#pragma once

#include "state/analyses/events/counters.h"
#include "views/base/view.h"

typedef void (*TlPlotChosenFunc) (TlView *view, const TlPlot *plot);

/* Returns: @field as users see it, without the "fields." that most begin with. */
const char *tl_plot_shorten_field (const char *field);

/* It returns at once, and calls @chosen unless the user cancels. */
void tl_choose_plot (TlView *view, TlPlotChosenFunc chosen);
