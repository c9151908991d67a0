#include "views/timeline/export.h"

#include "views/timeline/render.h"

#include <cairo-svg.h>
#include <math.h>

#define PNG_SCALE 2

static cairo_status_t
append_bytes (void *out, const unsigned char *bytes, unsigned int length)
{
  g_string_append_len (out, (const char *) bytes, length);
  return CAIRO_STATUS_SUCCESS;
}

static void
write_png (TlScene *scene, GString *out)
{
  cairo_surface_t *image = cairo_image_surface_create (CAIRO_FORMAT_RGB24, scene->width * PNG_SCALE,
                                                       scene->height * PNG_SCALE);

  cairo_surface_set_device_scale (image, PNG_SCALE, PNG_SCALE);
  tl_render_to_image (scene, image);
  cairo_surface_write_to_png_stream (image, append_bytes, out);
  cairo_surface_destroy (image);
}

static void
write_svg (TlScene *scene, GString *out)
{
  const PangoFontDescription *font = tl_font_get_description (scene->font);
  g_autofree char *opening = g_markup_printf_escaped (
      "<g font-family=\"%s, sans-serif\" font-size=\"%d\" xml:space=\"preserve\">\n",
      pango_font_description_get_family (font),
      PANGO_PIXELS (pango_font_description_get_size (font)));
  g_autoptr (GString) text = g_string_new (opening);
  cairo_surface_t *surface =
      cairo_svg_surface_create_for_stream (append_bytes, out, scene->width, scene->height);
  cairo_t *cr = cairo_create (surface);
  TlCanvas *canvas = tl_canvas_new_for_cairo (cr, scene->font, text);

  cairo_svg_surface_set_document_unit (surface, CAIRO_SVG_UNIT_PX);
  tl_render (scene, canvas);
  tl_canvas_free (canvas);
  cairo_destroy (cr);
  cairo_surface_destroy (surface);

  const char *end = g_strrstr (out->str, "</svg>");

  g_string_append (text, "</g>\n");
  g_string_insert (out, end ? end - out->str : -1, text->str);
}

GBytes *
tl_export_picture (TlScene *scene, TlPictureFormat format)
{
  GString *out = g_string_new (NULL);
  TlScene picture = *scene;
  int row_height = tl_scene_get_row_height (scene);
  int n_rows = tl_rows_get_count (scene->rows);
  int n_in_sight = ceil (tl_scene_get_time_area (scene).height / row_height);

  /* Whole rows only, and no blank below them. */
  picture.scroll -= scene->scroll % row_height;
  picture.height =
      tl_scene_get_ruler_height (scene) + MAX (1, MIN (n_in_sight, n_rows)) * row_height;
  picture.has_focus = FALSE;

  tl_highlight_set_patient (scene->highlight, TRUE);
  (format == TL_PICTURE_PNG ? write_png : write_svg) (&picture, out);
  tl_highlight_set_patient (scene->highlight, FALSE);
  return g_string_free_to_bytes (out);
}
