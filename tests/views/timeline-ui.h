/* Finds rows and times on a timeline view of the real window. */
#pragma once

#include "support/ui.h"
#include "views/timeline/widget/timeline-view.h"

typedef struct
{
  TlWindow *window;
  TlView *view;
  TlDocument *document;
  TlTimeline *widget;
  TlScene *scene;
  TlAxis *axis;
} TlTimelineUi;

TlTimelineUi tl_timeline_ui_show (TlWindow *window, const char *id);

int tl_timeline_ui_count (const TlTimelineUi *self);
TlRow tl_timeline_ui_get (const TlTimelineUi *self, int index);
TlRow tl_timeline_ui_get_selected (const TlTimelineUi *self);
/* The first row of that name, or TL_ROW_INDEX_NONE. */
int tl_timeline_ui_find (const TlTimelineUi *self, const char *name);
/* Among all the threads that are not hidden, even those that are folded away. */
TlRowNode tl_timeline_ui_find_thread (const TlTimelineUi *self, const char *name);
guint tl_timeline_ui_count_threads (const TlTimelineUi *self);

int tl_timeline_ui_get_x (const TlTimelineUi *self, TlTime time);
int tl_timeline_ui_get_y (const TlTimelineUi *self, int index);

/* Makes the row's longest interval in @state the middle third of the visible range. */
TlInterval tl_timeline_ui_zoom_to (const TlTimelineUi *self, int index, guint state);

/* Types into the row filter, and returns to the timeline. */
void tl_timeline_ui_search (const TlTimelineUi *self, const char *text);

/* Clicks an entry of the view's menu. @submenu is nullable. */
void tl_timeline_ui_choose (const TlTimelineUi *self, const char *submenu, const char *entry);

/* The colour that the timeline draws at a point, once it has finished dimming. */
TlColour tl_timeline_ui_get_colour (const TlTimelineUi *self, int x, int y);
/* Tells one picture from another. */
char *tl_timeline_ui_checksum (const TlTimelineUi *self);

#define tl_assert_holds(text, part)                                                                \
  G_STMT_START                                                                                     \
  {                                                                                                \
    if (strstr (text, part) == NULL)                                                               \
      g_error ("%s: “%s” is not in “%s”", G_STRLOC, part, text);                                   \
  }                                                                                                \
  G_STMT_END
