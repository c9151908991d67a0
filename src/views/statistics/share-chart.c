#include "views/statistics/share-chart.h"

#include "state/analyses/timelines/names.h"
#include "state/tables/stat-tree-table.h"
#include "widgets/widgets.h"

#include <glib/gi18n.h>
#include <math.h>

#define MARGIN 8
#define GAP 4
#define SWATCH 10
#define LEGEND_SPACING 14
#define MAX_LEGEND_WIDTH 280
#define MAX_PARTS 7

struct _TlShareChart
{
  GtkDrawingArea parent_instance;

  TlTable *table;
  TlRowColourFunc recolour;
  char *title;
  const TlTableRow *parts[MAX_PARTS];
  guint n_parts;
  TlShareBar bars[TL_SHARE_CHART_MAX_BARS];
  guint n_bars;
};

G_DEFINE_FINAL_TYPE (TlShareChart, tl_share_chart, GTK_TYPE_DRAWING_AREA)

static GtkBorder
measure_text (TlShareChart *self, const char *text)
{
  g_autoptr (PangoLayout) layout = gtk_widget_create_pango_layout (GTK_WIDGET (self), text);
  int width, height;

  pango_layout_get_pixel_size (layout, &width, &height);
  return (GtkBorder){ .right = width, .bottom = height };
}

static int
get_line_height (TlShareChart *self)
{
  return measure_text (self, "X").bottom + GAP;
}

/* Line 0 has the title and the legend, and each bar a line below it. */
static GdkRectangle
get_bar_box (TlShareChart *self, guint bar)
{
  int height = get_line_height (self);
  int left = 0;

  for (guint i = 0; i < self->n_bars; i++)
    left = MAX (left, measure_text (self, self->bars[i].label).right);
  left += 2 * MARGIN;

  return (GdkRectangle){ left, GAP + (bar + 1) * (height + GAP),
                         gtk_widget_get_allocated_width (GTK_WIDGET (self)) - left - MARGIN,
                         height };
}

static double
get_share (const TlTableRow *row, const TlShareBar *bar)
{
  return MAX (row->cells[bar->column].share, 0);
}

static GdkRectangle
get_part_box (TlShareChart *self, guint bar, guint part)
{
  GdkRectangle box = get_bar_box (self, bar);
  double before = 0;

  for (guint i = 0; i < part; i++)
    before += get_share (self->parts[i], &self->bars[bar]);

  int left = lround (before * box.width);
  int right = lround ((before + get_share (self->parts[part], &self->bars[bar])) * box.width);

  return (GdkRectangle){ box.x + left, box.y, right - left, box.height };
}

/* Threads of one name are told apart by their TIDs. */
static char *
name_part (TlShareChart *self, guint part)
{
  const char *name = self->parts[part]->cells[TL_STAT_COLUMN_NAME].text;
  const TlCell *tid = &self->parts[part]->cells[TL_STAT_COLUMN_TID];

  for (guint i = 0; i < self->n_parts && tid->has_number; i++)
    if (i != part && g_strcmp0 (name, self->parts[i]->cells[TL_STAT_COLUMN_NAME].text) == 0)
      return tl_thread_name_format (name, tid->number);
  return g_strdup (name);
}

static char *
describe_part (TlShareChart *self, guint bar, guint part)
{
  g_autofree char *name = name_part (self, part);

  return g_strdup_printf ("%s  %.1f%%", name,
                          100 * get_share (self->parts[part], &self->bars[bar]));
}

/* Returns: the width that it took. */
static int
draw_text (TlShareChart *self, cairo_t *cr, GdkRectangle box, const char *text, TlColour colour)
{
  g_autoptr (PangoLayout) layout = gtk_widget_create_pango_layout (GTK_WIDGET (self), text);
  int width, height;

  pango_layout_set_width (layout, box.width * PANGO_SCALE);
  pango_layout_set_ellipsize (layout, PANGO_ELLIPSIZE_END);
  pango_layout_get_pixel_size (layout, &width, &height);
  tl_colour_set_source (cr, colour, 1);
  cairo_move_to (cr, box.x, box.y + floor ((box.height - height) / 2.0));
  pango_cairo_show_layout (cr, layout);
  return width;
}

static void
fill_box (cairo_t *cr, GdkRectangle box, TlColour colour)
{
  tl_colour_set_source (cr, colour, 1);
  gdk_cairo_rectangle (cr, &box);
  cairo_fill (cr);
}

/* A thread or a function has the colour that the timelines give it. */
static TlColour
get_colour (TlShareChart *self, const TlPalette *palette, guint part)
{
  const TlCell *cells = self->parts[part]->cells;
  const char *name = cells[TL_STAT_COLUMN_NAME].text;
  TlColour colour = cells[TL_STAT_COLUMN_TID].has_number
                        ? tl_palette_pick (palette, cells[TL_STAT_COLUMN_TID].number)
                        : tl_palette_pick_for_name (palette, name ? name : "");

  self->recolour (self->parts[part], palette, &colour);
  return colour;
}

static void
draw_legend (TlShareChart *self, cairo_t *cr, const TlPalette *palette)
{
  int right = gtk_widget_get_allocated_width (GTK_WIDGET (self)) - MARGIN;
  GdkRectangle box = { MARGIN, GAP, right - MARGIN, get_line_height (self) };

  box.x += draw_text (self, cr, box, self->title, palette->text) + 2 * LEGEND_SPACING;
  box.width = MAX_LEGEND_WIDTH;

  for (guint i = 0; i < self->n_parts; i++)
    {
      g_autofree char *name = name_part (self, i);

      if (box.x + SWATCH + GAP + MIN (measure_text (self, name).right, box.width) > right)
        break;

      fill_box (cr, (GdkRectangle){ box.x, box.y + (box.height - SWATCH) / 2, SWATCH, SWATCH },
                get_colour (self, palette, i));
      box.x += SWATCH + GAP;
      box.x += draw_text (self, cr, box, name, palette->dim_text) + LEGEND_SPACING;
    }
}

static void
draw_bar (TlShareChart *self, cairo_t *cr, const TlPalette *palette, guint bar)
{
  GdkRectangle whole = get_bar_box (self, bar);

  draw_text (self, cr, (GdkRectangle){ MARGIN, whole.y, whole.x, whole.height },
             self->bars[bar].label, palette->dim_text);
  fill_box (cr, whole, palette->faint_line);

  for (guint part = 0; part < self->n_parts; part++)
    {
      GdkRectangle box = get_part_box (self, bar, part);
      GdkRectangle inside = { box.x + GAP, box.y, box.width - 2 * GAP, box.height };
      g_autofree char *label = describe_part (self, bar, part);
      const char *percent = strrchr (label, ' ') + 1;
      const char *text = measure_text (self, label).right <= inside.width ? label : percent;

      box.width -= box.width > 1;
      fill_box (cr, box, get_colour (self, palette, part));
      if (measure_text (self, text).right <= inside.width)
        draw_text (self, cr, inside, text, tl_colour_get_ink (get_colour (self, palette, part)));
    }
}

static gboolean
tl_share_chart_draw (GtkWidget *widget, cairo_t *cr)
{
  TlShareChart *self = TL_SHARE_CHART (widget);
  TlPalette palette = tl_palette_get_for_widget (widget);

  tl_colour_set_source (cr, palette.background, 1);
  cairo_paint (cr);
  draw_legend (self, cr, &palette);
  for (guint bar = 0; bar < self->n_bars; bar++)
    draw_bar (self, cr, &palette, bar);
  return GDK_EVENT_PROPAGATE;
}

static gboolean
find_part (TlShareChart *self, int x, int y, guint *bar, guint *part)
{
  for (*bar = 0; *bar < self->n_bars; ++*bar)
    for (*part = 0; *part < self->n_parts; ++*part)
      {
        GdkRectangle box = get_part_box (self, *bar, *part);

        if (gdk_rectangle_intersect (&box, &(GdkRectangle){ x, y, 1, 1 }, NULL))
          return TRUE;
      }

  return FALSE;
}

static gboolean
tl_share_chart_query_tooltip (GtkWidget *widget, int x, int y, gboolean by_keyboard,
                              GtkTooltip *tooltip)
{
  guint bar, part;

  if (!find_part (TL_SHARE_CHART (widget), x, y, &bar, &part))
    return FALSE;

  g_autofree char *text = describe_part (TL_SHARE_CHART (widget), bar, part);

  gtk_tooltip_set_text (tooltip, text);
  return TRUE;
}

static gboolean
tl_share_chart_button_press_event (GtkWidget *widget, GdkEventButton *event)
{
  TlShareChart *self = TL_SHARE_CHART (widget);
  guint bar, part;

  if (event->button != GDK_BUTTON_PRIMARY || !find_part (self, event->x, event->y, &bar, &part))
    return GDK_EVENT_PROPAGATE;

  const TlTableRow *row = self->parts[part];

  tl_table_select (self->table, row);
  g_signal_emit_by_name (self->table, "row-selected", row);
  return GDK_EVENT_STOP;
}

static void
tl_share_chart_get_preferred_height (GtkWidget *widget, int *minimum, int *natural)
{
  GdkRectangle last =
      get_bar_box (TL_SHARE_CHART (widget), MAX (TL_SHARE_CHART (widget)->n_bars, 1) - 1);

  *minimum = *natural = last.y + last.height + MARGIN;
}

static void
tl_share_chart_finalize (GObject *object)
{
  g_free (TL_SHARE_CHART (object)->title);
  G_OBJECT_CLASS (tl_share_chart_parent_class)->finalize (object);
}

static void
tl_share_chart_class_init (TlShareChartClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = tl_share_chart_finalize;
  widget_class->draw = tl_share_chart_draw;
  widget_class->query_tooltip = tl_share_chart_query_tooltip;
  widget_class->button_press_event = tl_share_chart_button_press_event;
  widget_class->get_preferred_height = tl_share_chart_get_preferred_height;
}

static void
tl_share_chart_init (TlShareChart *self)
{
  gtk_widget_add_events (GTK_WIDGET (self), GDK_BUTTON_PRESS_MASK);
  gtk_widget_set_has_tooltip (GTK_WIDGET (self), TRUE);
  tl_widget_set_accessible_name (GTK_WIDGET (self), _ ("Largest shares"));
}

TlShareChart *
tl_share_chart_new (TlTable *table, TlRowColourFunc recolour)
{
  TlShareChart *self = g_object_new (TL_TYPE_SHARE_CHART, NULL);

  self->table = table;
  self->recolour = recolour;
  return self;
}

static double
get_weight (TlShareChart *self, const TlTableRow *row)
{
  double weight = 0;

  for (guint i = 0; i < self->n_bars; i++)
    weight = MAX (weight, get_share (row, &self->bars[i]));
  return weight;
}

static int
compare_weights (gconstpointer a, gconstpointer b, gpointer self)
{
  double first = get_weight (self, *(const TlTableRow *const *) a);
  double second = get_weight (self, *(const TlTableRow *const *) b);

  return (first < second) - (first > second);
}

void
tl_share_chart_show (TlShareChart *self, const char *title, const TlTableRow *list,
                     const TlShareBar *bars, guint n_bars)
{
  g_autoptr (GPtrArray) rows =
      list->children ? g_ptr_array_copy (list->children, NULL, NULL) : g_ptr_array_new ();

  g_free (self->title);
  self->title = g_strdup (title);
  self->n_bars = n_bars;
  memcpy (self->bars, bars, n_bars * sizeof *bars);

  g_ptr_array_sort_with_data (rows, compare_weights, self);
  self->n_parts = 0;
  for (guint i = 0; i < MIN (rows->len, MAX_PARTS) && get_weight (self, rows->pdata[i]) > 0; i++)
    self->parts[self->n_parts++] = rows->pdata[i];

  gtk_widget_queue_resize (GTK_WIDGET (self));
}
