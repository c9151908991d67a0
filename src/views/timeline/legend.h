/* The key to a timeline's colours and marks. */
#pragma once

#include "views/timeline/canvas.h"
#include "views/timeline/row.h"

/* Something that a view draws over its rows. */
typedef struct
{
  const char *name; /* Marked with N_(). */
  void (*draw) (TlCanvas *canvas, const TlPalette *palette, TlBox box);
} TlLegendMark;

/* @styles ends with NULL, and only the first lists its quiet states. @marks ends with an empty
 * entry, or is NULL. Both must be static. */
GtkWidget *tl_legend_new (const TlRowStyle *const *styles, const TlLegendMark *marks);
