#include "views/timeline/canvas/font.h"

#include "core/text/text.h"

#define MAX_SHAPES 4096
#define MIN_KEPT_CHARACTERS 3
/* More than the widest screen holds. */
#define MAX_TEXT_BYTES 1024

struct _TlFont
{
  PangoContext *context;
  GHashTable *shapes; /* Text → TlLabelShape */
  GQueue texts;       /* Its keys, the oldest first. */
  int height;
  int baseline;
};

static void
free_shape (gpointer data)
{
  TlLabelShape *shape = data;

  g_object_unref (shape->layout);
  g_clear_pointer (&shape->mask, cairo_surface_destroy);
  g_free (shape);
}

static TlLabelShape *
get_shape (TlFont *self, const char *text)
{
  TlLabelShape *shape = g_hash_table_lookup (self->shapes, text);

  if (shape != NULL)
    return shape;
  /* Freeing them all at once would make one frame late. */
  if (self->texts.length == MAX_SHAPES)
    g_hash_table_remove (self->shapes, g_queue_pop_head (&self->texts));

  g_autofree char *printable = tl_text_to_printable (text, strnlen (text, MAX_TEXT_BYTES));

  shape = g_new0 (TlLabelShape, 1);
  shape->layout = pango_layout_new (self->context);
  pango_layout_set_single_paragraph_mode (shape->layout, TRUE);
  pango_layout_set_text (shape->layout, printable, -1);
  pango_layout_get_pixel_size (shape->layout, &shape->width, NULL);
  shape->baseline = PANGO_PIXELS (pango_layout_get_baseline (shape->layout));
  g_queue_push_tail (&self->texts, g_strdup (text));
  g_hash_table_insert (self->shapes, g_queue_peek_tail (&self->texts), shape);
  return shape;
}

TlFont *
tl_font_new (const PangoFontDescription *description)
{
  TlFont *self = g_new0 (TlFont, 1);
  cairo_font_options_t *options = cairo_font_options_create ();

  self->context = pango_font_map_create_context (pango_cairo_font_map_get_default ());
  self->shapes = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, free_shape);
  cairo_font_options_set_antialias (options, CAIRO_ANTIALIAS_GRAY);
  cairo_font_options_set_hint_style (options, CAIRO_HINT_STYLE_SLIGHT);
  pango_cairo_context_set_font_options (self->context, options);
  cairo_font_options_destroy (options);
  pango_context_set_font_description (self->context, description);

  TlLabelShape *sample = get_shape (self, "Ag");

  pango_layout_get_pixel_size (sample->layout, NULL, &self->height);
  self->baseline = sample->baseline;
  return self;
}

void
tl_font_free (TlFont *self)
{
  g_queue_clear (&self->texts);
  g_hash_table_unref (self->shapes);
  g_object_unref (self->context);
  g_free (self);
}

const PangoFontDescription *
tl_font_get_description (TlFont *self)
{
  return pango_context_get_font_description (self->context);
}

int
tl_font_get_height (TlFont *self)
{
  return self->height;
}

int
tl_font_get_baseline (TlFont *self)
{
  return self->baseline;
}

int
tl_font_measure (TlFont *self, const char *text)
{
  return get_shape (self, text)->width;
}

TlLabelShape *
tl_font_shape (TlFont *self, const char *text, double max_width)
{
  if (max_width <= 0 || *text == '\0')
    return NULL;

  TlLabelShape *shape = get_shape (self, text);

  if (shape->width <= max_width)
    return shape;

  g_autoptr (GString) shorter = g_string_new (pango_layout_get_text (shape->layout));
  glong length = g_utf8_strlen (shorter->str, -1);

  while (shape->width > max_width)
    {
      length = MIN (length - 1, (glong) (length * max_width / shape->width));
      if (length < MIN_KEPT_CHARACTERS)
        return NULL;
      g_string_truncate (shorter, g_utf8_offset_to_pointer (shorter->str, length) - shorter->str);
      g_string_append (shorter, "…");
      shape = get_shape (self, shorter->str);
    }
  return shape;
}

cairo_surface_t *
tl_label_shape_get_mask (TlLabelShape *shape, int scale)
{
  if (shape->mask_scale == scale)
    return shape->mask;

  int height;

  pango_layout_get_pixel_size (shape->layout, NULL, &height);
  g_clear_pointer (&shape->mask, cairo_surface_destroy);
  shape->mask =
      cairo_image_surface_create (CAIRO_FORMAT_A8, (shape->width + 1) * scale, height * scale);
  shape->mask_scale = scale;

  cairo_t *cr = cairo_create (shape->mask);

  cairo_scale (cr, scale, scale);
  pango_cairo_show_layout (cr, shape->layout);
  cairo_destroy (cr);
  cairo_surface_flush (shape->mask);
  return shape->mask;
}
