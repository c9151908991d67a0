#include "views/timeline/widget/axis-commands.h"

#include "views/timeline/widget/timeline-view.h"

#include <glib/gi18n.h>
#include <math.h>

#define BUTTON_ZOOM 1.5
#define KEY_ZOOM 1.25
#define KEY_PAN 0.1

static TlAxis *
get_axis (TlView *view)
{
  if (TL_IS_TIMELINE_VIEW (view))
    return tl_timeline_view_get_scene (TL_TIMELINE_VIEW (view))->axis;
  return tl_view_get_axis (view);
}

static void
show_all (TlView *view)
{
  tl_axis_show_all (get_axis (view));
}

/* A @direction of -1 zooms in, and 1 zooms out. */
static void
zoom (TlView *view, int direction)
{
  tl_axis_zoom_on_selection (get_axis (view), pow (BUTTON_ZOOM, direction));
}

static void
zoom_at_pointer (TlView *view, int direction)
{
  TlAxis *axis = get_axis (view);
  double factor = pow (KEY_ZOOM, direction);

  if (tl_axis_get_pointer (axis) != TL_TIME_NONE)
    tl_axis_zoom (axis, factor, tl_axis_get_pointer (axis));
  else
    tl_axis_zoom_on_selection (axis, factor);
}

/* The mouse stays where it is while time moves under it. */
static void
pan (TlView *view, int direction)
{
  TlAxis *axis = get_axis (view);
  TlTime begin = tl_axis_get_visible (axis).begin;

  tl_axis_pan (axis, direction * KEY_PAN);
  if (tl_axis_get_pointer (axis) != TL_TIME_NONE)
    tl_axis_set_pointer (
        axis, tl_time_shift (tl_axis_get_pointer (axis), tl_axis_get_visible (axis).begin - begin));
}

static void
fit_selection (TlView *view)
{
  tl_axis_fit_selection (get_axis (view));
}

static void
retrace (TlView *view, int direction)
{
  tl_axis_retrace (get_axis (view), direction);
}

#define BUTTON NULL, 0, N_ ("Zoom and Pan")
#define MENU NULL, TL_COMMAND_IN_MENU, N_ ("Zoom and Pan")

const TlCommand tl_axis_commands[] = {
  { "reset", "go-home-symbolic", N_ ("Reset Time Scale"), NULL, "0 Home", show_all, BUTTON },
  { "zoom-in", "list-add-symbolic", N_ ("Zoom In"), N_ ("Zoom In on the Selection"),
    "plus equal KP_Add", NULL, BUTTON, zoom, -1 },
  { "zoom-out", "list-remove-symbolic", N_ ("Zoom Out"), N_ ("Zoom Out from the Selection"),
    "minus KP_Subtract", NULL, BUTTON, zoom, 1 },
  { "fit-selection", NULL, N_ ("Zoom to Selection"), NULL, "z f", fit_selection, NULL,
    TL_COMMAND_IN_MENU | TL_COMMAND_IN_CONTEXT, N_ ("Zoom and Pan") },
  { "zoom-in-at-pointer", NULL, N_ ("Zoom In at Pointer"), NULL, "w", NULL, MENU, zoom_at_pointer,
    -1 },
  { "zoom-out-at-pointer", NULL, N_ ("Zoom Out at Pointer"), NULL, "s", NULL, MENU, zoom_at_pointer,
    1 },
  { "pan-left", NULL, N_ ("Pan Left"), NULL, "a", NULL, MENU, pan, -1 },
  { "pan-right", NULL, N_ ("Pan Right"), NULL, "d", NULL, MENU, pan, 1 },
  { "back", NULL, N_ ("Earlier Range"), NULL, "BackSpace", NULL, MENU, retrace, -1 },
  { "forward", NULL, N_ ("Later Range"), NULL, "<Shift>BackSpace", NULL, MENU, retrace, 1 },
  { NULL },
};
