#include "views/timeline/painting/legend.h"

#include "views/timeline/painting/render.h"
#include "widgets/layout.h"
#include "widgets/widgets.h"

#include <glib/gi18n.h>
#include <math.h>

#define ENTRY_KEY "tl-entry"
#define SWATCH_WIDTH 36
#define SWATCH_HEIGHT 18
#define SPACING 6
#define SECTION_SPACING 18
#define N_PICKED_SAMPLES 3

typedef enum
{
  SWATCH_STATE,
  SWATCH_CROWD,
  SWATCH_DIMMED,
  SWATCH_MATCH,
  SWATCH_LOSS,
  SWATCH_UNCOVERED,
  SWATCH_MARK,
} SwatchKind;

typedef struct
{
  const char *name; /* Marked with N_(). */
  SwatchKind kind;
  const TlStateLook *look; /* For the first three kinds. */
  const TlLegendMark *mark;
} Entry;

static const Entry match_entry = { N_ ("Matches the search"), SWATCH_MATCH };
static const Entry loss_entry = { N_ ("Events were lost"), SWATCH_LOSS };
static const Entry uncovered_entry = { N_ ("Not covered by the recording"), SWATCH_UNCOVERED };

static void
draw_crowd (TlCanvas *canvas, TlColour colour, TlBox box)
{
  static const float shares[] = { 0.1, 0.1, 0.3, 0.7, 1, 0.9, 0.5, 0.2, 0.4, 0.6, 0.2, 0.1 };
  double step = box.width / G_N_ELEMENTS (shares);

  for (guint i = 0; i < G_N_ELEMENTS (shares); i++)
    {
      double height = round (shares[i] * box.height);

      tl_canvas_fill (
          canvas, (TlBox){ box.x + i * step, box.y + box.height - height, step, height }, colour);
    }
}

static void
draw_swatch (TlCanvas *canvas, const TlPalette *palette, const Entry *entry, TlBox box)
{
  const TlStateLook *look = entry->look;
  double sample_width = box.width / N_PICKED_SAMPLES;

  if (entry->kind == SWATCH_MARK)
    entry->mark->draw (canvas, palette, box);
  else if (entry->kind == SWATCH_MATCH)
    tl_render_match (canvas, palette->match,
                     (TlBox){ box.x, box.y + floor (box.height / 2), box.width });
  else if (look == NULL)
    tl_render_gap (canvas, palette, entry->kind == SWATCH_LOSS, box);
  else if (entry->kind == SWATCH_DIMMED)
    tl_canvas_fill (canvas, box, tl_render_dim (palette, tl_state_look_get_colour (look, palette)));
  else if (entry->kind == SWATCH_CROWD)
    draw_crowd (canvas, tl_state_look_get_colour (look, palette), box);
  else if (look->flags & TL_LOOK_PICKED)
    for (int i = 0; i < N_PICKED_SAMPLES; i++)
      tl_render_bar (canvas, palette, look, tl_palette_pick (palette, i + 1),
                     (TlBox){ box.x + i * sample_width, box.y, sample_width, box.height });
  else
    tl_render_bar (canvas, palette, look, tl_state_look_get_colour (look, palette), box);
}

/* In a popover */

static gboolean
on_draw_swatch (GtkWidget *swatch, cairo_t *cr)
{
  TlPalette palette = tl_palette_get_for_widget (swatch);
  g_autoptr (TlCanvas) canvas = tl_canvas_new_for_cairo (cr, NULL, NULL);
  TlBox box = { 0, 0, SWATCH_WIDTH, SWATCH_HEIGHT };

  tl_canvas_fill (canvas, box, palette.background);
  draw_swatch (canvas, &palette, g_object_get_data (G_OBJECT (swatch), ENTRY_KEY), box);
  return GDK_EVENT_STOP;
}

static void
add_entry (GtkGrid *grid, Entry entry)
{
  GtkWidget *swatch =
      g_object_new (GTK_TYPE_DRAWING_AREA, "width-request", SWATCH_WIDTH, "height-request",
                    SWATCH_HEIGHT, "valign", GTK_ALIGN_CENTER, NULL);

  g_object_set_data_full (G_OBJECT (swatch), ENTRY_KEY, g_memdup2 (&entry, sizeof entry), g_free);
  g_signal_connect (swatch, "draw", G_CALLBACK (on_draw_swatch), NULL);
  gtk_grid_attach_next_to (grid, swatch, NULL, GTK_POS_BOTTOM, 1, 1);
  gtk_grid_attach_next_to (grid, tl_label_new (_ (entry.name), NULL), swatch, GTK_POS_RIGHT, 1, 1);
}

static void
add_heading (GtkGrid *grid, const char *title)
{
  GtkWidget *label = tl_label_new (title, "dim-label");

  gtk_widget_set_margin_top (label, SECTION_SPACING / 2);
  gtk_grid_attach_next_to (grid, label, NULL, GTK_POS_BOTTOM, 2, 1);
}

static void
add_states (GtkGrid *grid, const TlRowStyle *style, gboolean has_quiet)
{
  add_heading (grid, _ (style->title));
  for (const TlStateLook *look = style->states; look < style->states + TL_N_STATES; look++)
    if (look->name != NULL && (has_quiet || !(look->flags & TL_LOOK_QUIET)))
      add_entry (grid, (Entry){ look->name, SWATCH_STATE, look });
}

static void
add_marks (GtkGrid *grid, const TlRowStyle *style, const TlLegendMark *marks)
{
  const TlStateLook *look = NULL;

  for (guint state = TL_N_STATES; state-- > 0;)
    if (style->states[state].height == 1 && !(style->states[state].flags & TL_LOOK_QUIET))
      look = &style->states[state];

  add_heading (grid, _ ("Marks"));
  if (look != NULL && style->kind == TL_ROW_STATES)
    {
      add_entry (grid, (Entry){ N_ ("Many intervals: the height is their share of the time"),
                                SWATCH_CROWD, look });
      add_entry (grid, (Entry){ N_ ("Does not match the filter"), SWATCH_DIMMED, look });
    }
  add_entry (grid, match_entry);
  add_entry (grid, loss_entry);
  add_entry (grid, uncovered_entry);
  for (const TlLegendMark *mark = marks; mark != NULL && mark->name != NULL; mark++)
    add_entry (grid, (Entry){ mark->name, SWATCH_MARK, NULL, mark });
}

GtkPopover *
tl_legend_new (GtkWidget *anchor, const TlRowStyle *const *styles, const TlLegendMark *marks)
{
  GtkGrid *first, *second;
  GtkPopover *popover =
      GTK_POPOVER (tl_layout_load (TL_LAYOUT ("legend"), "first", &first, "second", &second, NULL));

  add_states (first, styles[0], TRUE);
  for (guint i = 1; styles[i] != NULL; i++)
    add_states (second, styles[i], FALSE);
  add_marks (second, styles[0], marks);
  gtk_widget_show_all (gtk_bin_get_child (GTK_BIN (popover)));
  gtk_popover_set_relative_to (popover, anchor);
  return popover;
}

/* Beneath a picture */

typedef struct
{
  TlScene *scene;
  TlCanvas *canvas;
  TlBox swatch; /* Of the next entry. */
  int bottom;
} Strip;

static void
add_to_strip (Strip *self, Entry entry)
{
  const TlPalette *palette = &self->scene->palette;
  TlBox *box = &self->swatch;
  double width = box->width + SPACING + tl_font_measure (self->scene->font, _ (entry.name));

  if (box->x > SPACING && box->x + width > self->scene->width)
    *box = (TlBox){ SPACING, self->bottom, box->width, box->height };

  if (self->canvas != NULL)
    {
      TlBox text = { box->x + box->width + SPACING, box->y, width, box->height };

      draw_swatch (self->canvas, palette, &entry, *box);
      tl_canvas_text (self->canvas, text, 0, _ (entry.name), palette->text);
    }
  box->x += width + SECTION_SPACING;
  self->bottom = box->y + box->height + SPACING;
}

static gboolean
shows_gap (const TlScene *scene, gboolean is_loss)
{
  for (guint i = 0; scene->gaps != NULL && i < scene->gaps->len; i++)
    {
      const TlGap *gap = &g_array_index (scene->gaps, TlGap, i);

      if (tl_gap_is_loss (gap) == is_loss &&
          tl_gap_touches (gap, tl_axis_get_visible (scene->axis)))
        return TRUE;
    }
  return FALSE;
}

int
tl_legend_draw_beneath (TlScene *scene, TlCanvas *canvas, TlColourKey key)
{
  int side = tl_font_get_height (scene->font);
  Strip strip = { scene, canvas, { SPACING, scene->height + SPACING, side, side }, scene->height };

  for (guint i = 0; i < key.n_looks; i++)
    {
      TlStateLook look = key.looks[i];

      look.height = look.height > 0 ? look.height : 1; /* The layers of a chart have none. */
      if (look.name != NULL)
        add_to_strip (&strip, (Entry){ look.name, SWATCH_STATE, &look });
    }
  if (scene->matches != NULL || tl_highlight_has_filter (scene->highlight))
    add_to_strip (&strip, match_entry);
  if (shows_gap (scene, TRUE))
    add_to_strip (&strip, loss_entry);
  if (shows_gap (scene, FALSE))
    add_to_strip (&strip, uncovered_entry);
  return strip.bottom - scene->height;
}
