/* The key to a timeline's colours and marks. */
#pragma once

#include "views/timeline/row.h"

/* @styles ends with NULL, and must be static. Only the first lists its quiet states. */
GtkWidget *tl_legend_new (const TlRowStyle *const *styles);
