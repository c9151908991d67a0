/* A small function trace for the tests of the views of calls, and ways to work those views. */
#pragma once

#include "views/timeline-ui.h"

#define US 1000

TlWindow *tl_story_open (void);
TlAxis *tl_story_get_axis (TlWindow *window);
void tl_story_press (const char *keys);
void tl_story_select_range (TlWindow *window, TlTime begin_us, TlTime end_us);
TlScene *tl_story_get_scene (TlView *view);
/* Returns: TL_ROW_INDEX_NONE if no row's name begins so. */
int tl_story_find_row (TlView *view, const char *name);
/* @expected has each interval as "NAME:MICROSECONDS ". */
void tl_story_assert_row (TlView *view, const char *name, const char *expected);
GdkPoint tl_story_locate (TlView *view, const char *row, TlTime time);
char *tl_story_read_tooltip (TlView *view, const char *row, TlTime time);
void tl_story_choose (const char *name, int index);
