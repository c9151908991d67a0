/* The key to a timeline's colours and marks. */
#pragma once

#include "views/timeline/painting/scene.h"

/* Something that a view draws over its rows. */
typedef struct
{
  const char *name; /* Marked with N_(). */
  void (*draw) (TlCanvas *canvas, const TlPalette *palette, TlBox box);
} TlLegendMark;

/* @styles ends with NULL, and only the first lists its quiet states. @marks ends with an empty
 * entry, or is NULL. Both must be static. @anchor owns the popover. */
GtkPopover *tl_legend_new (GtkWidget *anchor, const TlRowStyle *const *styles,
                           const TlLegendMark *marks);

typedef struct
{
  const TlStateLook *looks;
  guint n_looks;
} TlColourKey;

/* Draws @key in as few lines as fit, beneath the picture of @scene; without a @canvas, it only
 * measures. Returns: its height, which is 0 if no colour has a fixed meaning. */
int tl_legend_draw_beneath (TlScene *scene, TlCanvas *canvas, TlColourKey key);
