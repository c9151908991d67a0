#include "views/timeline/painting/export.h"

#include "views/timeline/painting/render.h"
#include "views/timeline/painting/ticks.h"

#include <cairo-svg.h>
#include <glib/gi18n.h>
#include <math.h>

#define PNG_SCALE 2

/* A frame that has been drawn, and refers to nothing of its scene. */
typedef struct
{
  TlPictureFormat format;
  TlColourKey key;
  const char *caption; /* Only while it is drawn. */
  int height;
  cairo_surface_t *surface;
  GString *text; /* The elements of an SVG's text. */
  GString *encoded;
} Picture;

static void
free_picture (gpointer data)
{
  Picture *self = data;

  cairo_surface_destroy (self->surface);
  g_string_free (self->text, TRUE);
  g_string_free (self->encoded, TRUE);
  g_free (self);
}

static cairo_status_t
append_bytes (void *out, const unsigned char *bytes, unsigned int length)
{
  g_string_append_len (out, (const char *) bytes, length);
  return CAIRO_STATUS_SUCCESS;
}

static int
get_caption_height (const TlScene *scene)
{
  return tl_font_get_height (scene->font) + TL_TEXT_PADDING;
}

static void
draw_origin (const TlScene *scene, TlCanvas *canvas, TlBox box)
{
  g_autofree char *origin = tl_ticks_format_origin (scene->axis);

  if (origin == NULL)
    return;

  g_autofree char *text = g_strdup_printf (_ ("The ruler counts from %s"), origin);

  tl_canvas_text (canvas, box, 1, text, scene->palette.dim_text);
}

static void
draw (Picture *self, TlScene *scene, TlCanvas *canvas)
{
  TlBox foot = { 0, scene->height, scene->width, self->height - scene->height };
  TlBox caption = { TL_TEXT_PADDING, self->height - get_caption_height (scene),
                    scene->width - 2 * TL_TEXT_PADDING, get_caption_height (scene) };

  tl_render (scene, canvas);
  tl_canvas_clip (canvas, foot);
  tl_canvas_fill (canvas, foot, scene->palette.header);
  tl_legend_draw_beneath (scene, canvas, self->key);
  caption.width -=
      tl_canvas_text (canvas, caption, 0, self->caption, scene->palette.dim_text) + TL_TEXT_PADDING;
  caption.x = scene->width - TL_TEXT_PADDING - caption.width;
  draw_origin (scene, canvas, caption);
}

static void
draw_png (Picture *self, TlScene *scene)
{
  self->surface = cairo_image_surface_create (CAIRO_FORMAT_RGB24, scene->width * PNG_SCALE,
                                              self->height * PNG_SCALE);
  cairo_surface_set_device_scale (self->surface, PNG_SCALE, PNG_SCALE);

  g_autoptr (TlCanvas) canvas = tl_canvas_new_for_image (self->surface, scene->font);

  draw (self, scene, canvas);
}

static void
draw_svg (Picture *self, TlScene *scene)
{
  const PangoFontDescription *font = tl_font_get_description (scene->font);
  g_autofree char *opening = g_markup_printf_escaped (
      "<g font-family=\"%s, sans-serif\" font-size=\"%d\" xml:space=\"preserve\">\n",
      pango_font_description_get_family (font),
      PANGO_PIXELS (pango_font_description_get_size (font)));

  self->surface =
      cairo_svg_surface_create_for_stream (append_bytes, self->encoded, scene->width, self->height);
  cairo_svg_surface_set_document_unit (self->surface, CAIRO_SVG_UNIT_PX);

  cairo_t *cr = cairo_create (self->surface);
  TlCanvas *canvas = tl_canvas_new_for_cairo (cr, scene->font, self->text);

  g_string_append (self->text, opening);
  draw (self, scene, canvas);
  tl_canvas_free (canvas);
  cairo_destroy (cr);
  g_string_append (self->text, "</g>\n");
}

static Picture *
draw_picture (TlScene *scene, TlColourKey key, const char *caption, TlPictureFormat format)
{
  Picture *self = g_new (Picture, 1);
  TlScene frame = *scene;
  int top = tl_scene_get_scrolling_area (scene).y;
  int first = tl_scene_get_row_at (scene, top);
  int last = tl_scene_get_row_at (scene, scene->height - 1);

  /* Whole rows only, and no blank below them. */
  if (first != TL_ROW_INDEX_NONE)
    frame.scroll += tl_scene_get_row_y (scene, first) - top;
  if (last == TL_ROW_INDEX_NONE)
    last = tl_row_tree_get_count (scene->rows) - 1;
  frame.height = MAX (tl_scene_get_row_y (&frame, last + 1), top + tl_scene_get_row_height (scene));
  /* Pinned rows stay in place only within half of the height. */
  frame.height = MAX (frame.height, 2 * top - tl_scene_get_ruler_height (scene));
  frame.has_focus = FALSE;

  *self = (Picture){ format,
                     key,
                     caption,
                     frame.height + tl_legend_draw_beneath (&frame, NULL, key) +
                         get_caption_height (scene),
                     NULL,
                     g_string_new (NULL),
                     g_string_new (NULL) };
  tl_highlight_set_patient (scene->highlight, TRUE);
  (format == TL_PICTURE_PNG ? draw_png : draw_svg) (self, &frame);
  tl_highlight_set_patient (scene->highlight, FALSE);
  return self;
}

static void
encode (Picture *self)
{
  if (self->format == TL_PICTURE_PNG)
    {
      cairo_surface_write_to_png_stream (self->surface, append_bytes, self->encoded);
      return;
    }

  cairo_surface_finish (self->surface);

  const char *end = g_strrstr (self->encoded->str, "</svg>");

  g_string_insert (self->encoded, end ? end - self->encoded->str : -1, self->text->str);
}

static void
save_in_thread (GTask *task, gpointer file, gpointer data, GCancellable *cancellable)
{
  Picture *self = data;
  GError *error = NULL;

  encode (self);
  if (g_file_replace_contents (file, self->encoded->str, self->encoded->len, NULL, FALSE,
                               G_FILE_CREATE_NONE, NULL, NULL, &error))
    g_task_return_boolean (task, TRUE);
  else
    g_task_return_error (task, error);
}

static void
on_saved (GObject *file, GAsyncResult *result, gpointer data)
{
  g_autoptr (TlDocument) document = data;
  g_autofree char *name = g_file_get_parse_name (G_FILE (file));
  g_autoptr (GError) error = NULL;

  if (g_task_propagate_boolean (G_TASK (result), &error))
    tl_document_inform (document, _ ("Saved %s"), name);
  else
    tl_document_report_error (document, error);
}

void
tl_export_picture (TlDocument *document, TlScene *scene, TlColourKey key, const char *caption,
                   TlPictureFormat format, const char *path)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (GTask) task = g_task_new (file, NULL, on_saved, g_object_ref (document));

  g_task_set_task_data (task, draw_picture (scene, key, caption, format), free_picture);
  g_task_run_in_thread (task, save_in_thread);
}
