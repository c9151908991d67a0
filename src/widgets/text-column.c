#include "widgets/text-column.h"

#include <glib/gi18n.h>

#define FIT_KEY "tl-fit"
#define CELL_PADDING 4
#define CELL_MARGINS (2 * CELL_PADDING + 6)

typedef struct
{
  GtkTreeViewColumn *column;
  guint index;
  double max_share;
  int sample_width;
  int text_width;    /* Of the widest text that it has held. */
  gsize text_length; /* In bytes, of the longest. */
  int width;         /* The last that was set here. Any other is the user's. */
} Fit;

static int
measure (GtkWidget *tree, const char *text)
{
  g_autoptr (PangoLayout) layout = gtk_widget_create_pango_layout (tree, text);
  int width;

  pango_layout_get_pixel_size (layout, &width, NULL);
  return width + CELL_MARGINS;
}

static gboolean
apply_fit (GtkWidget *tree, GdkFrameClock *clock, gpointer data)
{
  Fit *fit = data;
  int room = gtk_widget_get_allocated_width (tree) * fit->max_share;
  int width = MAX (fit->sample_width, MIN (fit->text_width, room));

  if (width != fit->width && gtk_tree_view_column_get_fixed_width (fit->column) == fit->width)
    {
      fit->width = width;
      gtk_tree_view_column_set_fixed_width (fit->column, width);
    }
  return G_SOURCE_REMOVE;
}

/* GTK ignores what is resized while it lays out, so that waits for the next frame. */
static void
on_tree_allocated (GtkWidget *tree, GdkRectangle *allocation, Fit *fit)
{
  gtk_widget_add_tick_callback (tree, apply_fit, fit, NULL);
}

static void
on_row_changed (GtkTreeModel *model, GtkTreePath *path, GtkTreeIter *iter,
                GtkTreeViewColumn *column)
{
  Fit *fit = g_object_get_data (G_OBJECT (column), FIT_KEY);
  GtkWidget *tree = gtk_tree_view_column_get_tree_view (column);
  g_autofree char *text = NULL;

  gtk_tree_model_get (model, iter, fit->index, &text, -1);
  /* Measuring is slow, and a text much shorter than the longest is not the widest. */
  if (tree == NULL || text == NULL || strlen (text) < fit->text_length * 4 / 5)
    return;

  int width = measure (tree, text);

  fit->text_length = MAX (fit->text_length, strlen (text));
  if (width > fit->text_width)
    {
      fit->text_width = width;
      gtk_widget_add_tick_callback (tree, apply_fit, fit, NULL);
    }
}

void
tl_text_column_fit (GtkTreeView *tree, guint index, const char *sample)
{
  Fit *fit = g_object_get_data (G_OBJECT (gtk_tree_view_get_column (tree, index)), FIT_KEY);

  fit->sample_width = measure (GTK_WIDGET (tree), sample);
  apply_fit (GTK_WIDGET (tree), NULL, fit);
}

GtkCellRenderer *
tl_text_column_append (GtkTreeView *tree, const TlTextColumn *column, gboolean is_last)
{
  guint index = gtk_tree_view_get_n_columns (tree);
  GtkCellRenderer *cell =
      g_object_new (GTK_TYPE_CELL_RENDERER_TEXT, "xalign", column->alignment, "xpad", CELL_PADDING,
                    "ypad", 0, "ellipsize", column->ellipsize, NULL);
  GtkTreeViewColumn *added =
      gtk_tree_view_column_new_with_attributes (_ (column->title), cell, "text", index, NULL);
  Fit *fit = g_new (Fit, 1);

  *fit = (Fit){ added, index, column->max_share,
                .width = gtk_tree_view_column_get_fixed_width (added) };
  g_object_set_data_full (G_OBJECT (added), FIT_KEY, fit, g_free);
  g_object_set (added, "sizing", GTK_TREE_VIEW_COLUMN_FIXED, "resizable", !is_last, "expand",
                is_last, NULL);
  gtk_tree_view_append_column (tree, added);
  tl_text_column_fit (tree, index, column->sample);
  if (column->max_share > 0)
    {
      g_signal_connect (tree, "size-allocate", G_CALLBACK (on_tree_allocated), fit);
      g_signal_connect_object (gtk_tree_view_get_model (tree), "row-changed",
                               G_CALLBACK (on_row_changed), added, 0);
    }
  return cell;
}
