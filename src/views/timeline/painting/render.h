/* Draws a scene. */
#pragma once

#include "views/timeline/painting/scene.h"

void tl_render (TlScene *scene, TlCanvas *canvas);

/* @image is CAIRO_FORMAT_RGB24, of the scene's size times its device scale. */
void tl_render_to_image (TlScene *scene, cairo_surface_t *image);

/* These draw as the timeline does, for its legend and for charts that sit beside it. */

void tl_render_bar (TlCanvas *canvas, const TlPalette *palette, const TlStateLook *look,
                    TlColour colour, TlBox row_box);
/* Lost events stand out; what the recording does not cover is grey. */
void tl_render_gap (TlCanvas *canvas, const TlPalette *palette, gboolean is_loss, TlBox box);
/* What a search has found in the columns of @row_box. */
void tl_render_match (TlCanvas *canvas, TlColour colour, TlBox row_box);
TlColour tl_render_dim (const TlPalette *palette, TlColour colour);
