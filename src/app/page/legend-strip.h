/* The colours of a view's states in one line, as far as they fit. It is empty for a view in which
 * no colour has a fixed meaning. */
#pragma once

#include "views/base/view.h"

#define TL_TYPE_LEGEND_STRIP (tl_legend_strip_get_type ())
G_DECLARE_FINAL_TYPE (TlLegendStrip, tl_legend_strip, TL, LEGEND_STRIP, GtkBox)

/* @view is nullable. */
void tl_legend_strip_set_view (TlLegendStrip *self, TlView *view);
