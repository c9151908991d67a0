/* Takes a newly opened trace to a range and a thread, which are given as text. */
#pragma once

#include "app/window/window.h"

/* Each member is nullable. */
typedef struct
{
  char *begin, *end; /* As tl_time_parse() reads them. */
  char *thread;      /* A TID or a name. */
  char *host;
} TlLaunchPlace;

void tl_launch_place_clear (TlLaunchPlace *self);
gboolean tl_launch_place_is_empty (const TlLaunchPlace *self);

/* Finds the mistakes that show without the trace. */
gboolean tl_launch_place_check (const TlLaunchPlace *self, GError **error);

/* Goes there as soon as @page has read that far. If there is no such place, the window says so. */
void tl_launch_place_go (const TlLaunchPlace *self, TlWindow *window, TlTracePage *page);
