/* The canvas that draws vectors through cairo. */
#include "views/timeline/canvas/canvas.h"

#include <math.h>

typedef struct
{
  TlCanvas canvas;
  cairo_t *cr;
  GString *svg_text;
} VectorCanvas;

static cairo_t *
get_cairo (TlCanvas *canvas)
{
  return ((VectorCanvas *) canvas)->cr;
}

static void
vector_clip (TlCanvas *canvas, TlBox box)
{
  cairo_t *cr = get_cairo (canvas);

  cairo_restore (cr);
  cairo_save (cr);
  cairo_rectangle (cr, box.x, box.y, box.width, box.height);
  cairo_clip (cr);
}

static void
vector_fill (TlCanvas *canvas, TlBox box, TlColour colour, double alpha)
{
  cairo_t *cr = get_cairo (canvas);

  tl_colour_set_source (cr, colour, alpha);
  cairo_rectangle (cr, box.x, box.y, MAX (box.width, 0), MAX (box.height, 0));
  cairo_fill (cr);
}

static void
stroke (cairo_t *cr, TlColour colour, double alpha)
{
  tl_colour_set_source (cr, colour, alpha);
  cairo_set_line_width (cr, 1);
  cairo_stroke (cr);
}

static void
trace_dots (cairo_t *cr, TlBox box)
{
  const double dashes[] = { 1, TL_DOT_SPACING - 1 };

  cairo_set_dash (cr, dashes, G_N_ELEMENTS (dashes), fmod (box.x, TL_DOT_SPACING));
  for (int i = ceil (box.y / TL_DOT_SPACING); i * TL_DOT_SPACING < box.y + box.height; i++)
    {
      cairo_move_to (cr, box.x, i * TL_DOT_SPACING + 0.5);
      cairo_rel_line_to (cr, box.width, 0);
    }
}

/* A stripe is where x + y is a multiple of the spacing. */
static void
trace_stripes (cairo_t *cr, TlBox box)
{
  double right = box.x + box.width, bottom = box.y + box.height;

  for (int i = ceil ((box.x + box.y) / TL_STRIPE_SPACING); i * TL_STRIPE_SPACING < right + bottom;
       i++)
    {
      double sum = i * TL_STRIPE_SPACING;
      double from = MAX (box.x, sum - bottom), to = MIN (right, sum - box.y);

      cairo_move_to (cr, from, sum - from);
      cairo_line_to (cr, to, sum - to);
    }
}

static void
vector_texture (TlCanvas *canvas, TlBox box, TlTexture texture, TlColour colour)
{
  cairo_t *cr = get_cairo (canvas);

  if (texture == TL_TEXTURE_DOTS)
    trace_dots (cr, box);
  else
    trace_stripes (cr, box);
  stroke (cr, colour, 1);
  cairo_set_dash (cr, NULL, 0, 0);
}

static void
vector_line (TlCanvas *canvas, TlPoint from, TlPoint to, TlColour colour, double alpha)
{
  cairo_t *cr = get_cairo (canvas);

  cairo_move_to (cr, from.x, from.y);
  cairo_line_to (cr, to.x, to.y);
  stroke (cr, colour, alpha);
}

static void
vector_triangle (TlCanvas *canvas, const TlPoint corners[3], TlColour colour, double alpha)
{
  cairo_t *cr = get_cairo (canvas);

  for (int i = 0; i < 3; i++)
    cairo_line_to (cr, corners[i].x, corners[i].y);
  tl_colour_set_source (cr, colour, alpha);
  cairo_fill (cr);
}

/* XML forbids U+FFFE and U+FFFF even as references, though they are valid UTF-8. */
static char *
escape_for_xml (const char *text)
{
  g_autoptr (GString) allowed = g_string_new (text);

  g_string_replace (allowed, "\xef\xbf\xbe", "\uFFFD", 0);
  g_string_replace (allowed, "\xef\xbf\xbf", "\uFFFD", 0);
  return g_markup_escape_text (allowed->str, -1);
}

static void
vector_text (TlCanvas *canvas, TlLabelShape *shape, TlPoint baseline, TlColour colour)
{
  VectorCanvas *self = (VectorCanvas *) canvas;

  if (self->svg_text != NULL)
    {
      g_autofree char *text = escape_for_xml (pango_layout_get_text (shape->layout));
      gboolean is_bold = pango_font_description_get_weight (
                             tl_font_get_description (canvas->font)) >= PANGO_WEIGHT_BOLD;

      g_string_append_printf (
          self->svg_text, "<text x=\"%d\" y=\"%d\" textLength=\"%d\" fill=\"#%06x\"%s>%s</text>\n",
          (int) baseline.x, (int) baseline.y, shape->width, colour,
          is_bold ? " font-weight=\"bold\"" : "", text);
      return;
    }

  tl_colour_set_source (self->cr, colour, 1);
  cairo_move_to (self->cr, baseline.x, baseline.y - shape->baseline);
  pango_cairo_show_layout (self->cr, shape->layout);
  cairo_new_path (self->cr);
}

static void
vector_finish (TlCanvas *canvas)
{
  cairo_restore (get_cairo (canvas));
}

TlCanvas *
tl_canvas_new_for_cairo (cairo_t *cr, TlFont *font, GString *svg_text)
{
  static const TlCanvasFuncs funcs = {
    vector_clip,     vector_fill, vector_texture, vector_line,
    vector_triangle, vector_text, vector_finish,
  };
  VectorCanvas *self = g_new0 (VectorCanvas, 1);

  *self = (VectorCanvas){ { &funcs, font, 1 }, cr, svg_text };
  cairo_save (cr);
  return &self->canvas;
}
