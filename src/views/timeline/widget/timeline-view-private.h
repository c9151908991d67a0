/* What a timeline view's commands need of it, and its subtypes do not. */
#pragma once

#include "views/timeline/widget/timeline-view.h"

void tl_timeline_view_focus_search (TlView *view);
void tl_timeline_view_toggle_pin (TlView *view);

/* Activates the selected row's interval at @time. */
void tl_timeline_view_activate (TlTimelineView *self, TlTime time);
