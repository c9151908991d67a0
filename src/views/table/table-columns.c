/* How a TlTable's headers and cells look. */
#include "core/base/time-unit.h"
#include "core/text/count-format.h"
#include "core/text/time-format.h"
#include "views/table/bar-renderer.h"
#include "views/table/table-private.h"
#include "widgets/widgets.h"

#include <glib/gi18n.h>
#include <math.h>

#define INDEX_KEY "tl-column-index"
#define HEADER_MARGINS 16
#define SORT_ARROW_WIDTH 20
#define HEADING_ALPHA 0.65

static guint
get_index (GtkTreeViewColumn *column)
{
  return GPOINTER_TO_UINT (g_object_get_data (G_OBJECT (column), INDEX_KEY));
}

int
tl_table_measure_text (TlTable *self, const char *text)
{
  g_autoptr (PangoLayout) layout = gtk_widget_create_pango_layout (GTK_WIDGET (self), text);
  int width;

  pango_layout_get_pixel_size (layout, &width, NULL);
  return width;
}

static char *
format_number (TlTable *self, const TlTableColumn *column, const TlCell *cell)
{
  switch (column->type)
    {
    case TL_COLUMN_TIME:
      return tl_axis_format_time (tl_view_get_axis (self->view), cell->number);
    case TL_COLUMN_DURATION:
      return tl_duration_format (cell->number);
    case TL_COLUMN_PERCENT:
      return g_strdup_printf ("%.1f%%", cell->real);
    case TL_COLUMN_BYTES:
      return cell->number > 0 ? g_format_size (cell->number) : g_strdup ("");
    case TL_COLUMN_RATE:
      return cell->number > 0 ? tl_rate_format ((double) cell->number) : g_strdup ("");
    case TL_COLUMN_NUMBER:
      return g_strdup_printf ("%.2f", cell->real);
    default:
      return tl_column_type_is_id (column->type)
                 ? g_strdup_printf ("%" G_GINT64_FORMAT, cell->number)
                 : tl_count_format (cell->number);
    }
}

static char *
format_cell (TlTable *self, const TlTableColumn *column, const TlCell *cell)
{
  if (cell->text != NULL || !cell->has_number)
    return g_strdup (cell->text);
  if (cell->number == 0 && cell->real == 0)
    return column->hides_zero ? g_strdup ("") : format_number (self, column, cell);
  if (!column->is_change)
    return format_number (self, column, cell);

  g_autofree char *size =
      format_number (self, column, &(TlCell){ NULL, ABS (cell->number), fabs (cell->real) });

  return g_strconcat (cell->number > 0 || cell->real > 0 ? "+" : "−", size, NULL);
}

/* A placeholder row stands for children that are not there yet, or ends a list that is cut short.
 */
static const char *
describe_placeholder (GtkTreeModel *model, GtkTreeIter iter)
{
  return gtk_tree_model_iter_previous (model, &iter)
             ? _ ("More rows: sort, filter or export to see them")
             : "…";
}

static void
fill_cell (GtkTreeViewColumn *column, GtkCellRenderer *renderer, GtkTreeModel *model,
           GtkTreeIter *iter, gpointer data)
{
  TlTable *self = data;
  guint index = get_index (column);
  const TlTableRow *row;
  g_autofree char *text = NULL;
  g_autoptr (PangoAttrList) attributes = pango_attr_list_new ();

  gtk_tree_model_get (model, iter, 0, &row, -1);
  if (row != NULL)
    text = format_cell (self, &self->columns[index], &row->cells[index]);
  else if (index == 0)
    text = g_strdup (describe_placeholder (model, *iter));

  pango_attr_list_insert (attributes, pango_attr_font_features_new ("tnum"));
  if (row == NULL || (row->flags & TL_TABLE_ROW_HEADING))
    pango_attr_list_insert (attributes,
                            pango_attr_foreground_alpha_new (HEADING_ALPHA * G_MAXUINT16));

  if (row != NULL && (row->flags & TL_TABLE_ROW_TOTAL) && index == 0)
    pango_attr_list_insert (attributes, pango_attr_weight_new (PANGO_WEIGHT_BOLD));

  g_object_set (renderer, "text", text, "attributes", attributes, NULL);
  tl_bar_renderer_set_share (TL_BAR_RENDERER (renderer),
                             row ? row->cells[index].share : TL_NO_SHARE);
}

/* The whole text of a cell, with every digit and its share. */
static char *
describe_cell (TlTable *self, const TlTableColumn *column, const TlCell *cell)
{
  gboolean is_duration =
      column->type == TL_COLUMN_DURATION && cell->has_number && !cell->text && !column->is_change;
  g_autofree char *text =
      is_duration ? tl_duration_format_exact (cell->number) : format_cell (self, column, cell);

  if (cell->share >= 0 && column->type != TL_COLUMN_PERCENT)
    return g_strdup_printf ("%s (%.1f%%)", text, 100.0 * cell->share);
  return g_steal_pointer (&text);
}

static gboolean
on_query_tooltip (GtkTreeView *tree, int x, int y, gboolean by_keyboard, GtkTooltip *tooltip,
                  TlTable *self)
{
  g_autoptr (GtkTreePath) path = NULL;
  GtkTreeViewColumn *column;

  gtk_tree_view_convert_widget_to_bin_window_coords (tree, x, y, &x, &y);
  if (by_keyboard || !gtk_tree_view_get_path_at_pos (tree, x, y, &path, &column, NULL, NULL))
    return FALSE;

  const TlTableRow *row = tl_table_get_row_at (self, path);
  guint index = get_index (column);
  g_autofree char *text =
      row ? describe_cell (self, &self->columns[index], &row->cells[index]) : NULL;
  g_autofree char *shown =
      row ? format_cell (self, &self->columns[index], &row->cells[index]) : NULL;
  GdkRectangle area;

  gtk_tree_view_get_cell_area (tree, path, column, &area);
  if (shown == NULL || shown[0] == '\0' ||
      (g_str_equal (text, shown) &&
       tl_table_measure_text (self, shown) + 2 * TL_TABLE_CELL_PADDING <= area.width))
    return FALSE;

  gtk_tooltip_set_text (tooltip, text);
  gtk_tree_view_set_tooltip_cell (tree, tooltip, path, column, NULL);
  return TRUE;
}

/* Figures descend, and names and times ascend. */
static GtkSortType
get_first_order (const TlTableColumn *column)
{
  gboolean is_figure = !tl_column_type_is_text (column->type) && column->type != TL_COLUMN_TIME &&
                       !tl_column_type_is_id (column->type);

  return is_figure ? GTK_SORT_DESCENDING : GTK_SORT_ASCENDING;
}

static void
on_header_clicked (GtkTreeViewColumn *column, TlTable *self)
{
  guint index = get_index (column);
  GtkSortType order = get_first_order (&self->columns[index]);

  if (index == self->sort_column)
    order = self->sort_order == GTK_SORT_ASCENDING ? GTK_SORT_DESCENDING : GTK_SORT_ASCENDING;

  tl_table_sort (self, index, order);
  g_signal_emit_by_name (self, "sorted", NULL);
}

static const char *
get_sample (const TlTableColumn *column, guint index)
{
  if (column->sample != NULL)
    return column->sample;

  switch (column->type)
    {
    case TL_COLUMN_TEXT:
    case TL_COLUMN_THREAD_NAME:
    case TL_COLUMN_HOST:
      return index == 0 ? "kworker/u8:0-events" : "kworker/u8:0";
    case TL_COLUMN_TIME:
      return "00:00:00.000 000 000";
    case TL_COLUMN_DURATION:
    case TL_COLUMN_PERCENT:
      return tl_time_unit_get_sample ();
    default:
      return tl_column_type_is_id (column->type) ? "000000" : "00,000,000";
    }
}

static GtkWidget *
create_header (const TlTableColumn *column)
{
  GtkWidget *label = g_object_new (
      GTK_TYPE_LABEL, "visible", TRUE, "justify",
      tl_column_type_is_text (column->type) ? GTK_JUSTIFY_LEFT : GTK_JUSTIFY_RIGHT, NULL);
  g_autofree char *markup =
      column->group ? g_markup_printf_escaped ("<span size='small' weight='normal'>%s</span>\n%s",
                                               _ (column->group), _ (column->title))
                    : g_markup_escape_text (_ (column->title), -1);

  gtk_label_set_markup (GTK_LABEL (label), markup);
  return label;
}

static void
add_column (TlTable *self, guint index)
{
  const TlTableColumn *info = &self->columns[index];
  gboolean is_text = tl_column_type_is_text (info->type);
  GtkCellRenderer *renderer = g_object_new (TL_TYPE_BAR_RENDERER, NULL);
  GtkTreeViewColumn *column = gtk_tree_view_column_new ();
  int width = MAX (tl_table_measure_text (self, get_sample (info, index)) + TL_TABLE_CELL_MARGINS,
                   tl_table_measure_text (self, _ (info->title)) + HEADER_MARGINS);

  g_object_set (renderer, "xalign", is_text ? 0.0 : 1.0, "xpad", TL_TABLE_CELL_PADDING, "ellipsize",
                is_text || info->type == TL_COLUMN_INTEGER ? PANGO_ELLIPSIZE_END
                                                           : PANGO_ELLIPSIZE_START,
                NULL);
  g_object_set (column, "title", _ (info->title), "widget", create_header (info), "sizing",
                GTK_TREE_VIEW_COLUMN_FIXED, "fixed-width", width, "expand",
                !tl_column_type_is_id (info->type), "resizable", TRUE, "clickable", TRUE,
                "alignment", is_text ? 0.0 : 1.0, NULL);
  g_object_set_data (G_OBJECT (column), INDEX_KEY, GUINT_TO_POINTER (index));
  gtk_tree_view_column_pack_start (column, renderer, TRUE);
  gtk_tree_view_column_set_cell_data_func (column, renderer, fill_cell, self, NULL);
  gtk_tree_view_append_column (self->tree, column);
  g_signal_connect (column, "clicked", G_CALLBACK (on_header_clicked), self);

  if (info->doc != NULL)
    gtk_widget_set_tooltip_text (gtk_tree_view_column_get_button (column), _ (info->doc));
}

void
tl_table_set_layout (TlTable *self, const TlTableLayout *layout)
{
  GArray *columns = tl_table_layout_list_columns (layout);

  for (; self->n_columns > 0; self->n_columns--)
    gtk_tree_view_remove_column (self->tree, gtk_tree_view_get_column (self->tree, 0));
  g_free (self->columns);
  self->layout = *layout;
  self->n_columns = columns->len;
  self->columns = (TlTableColumn *) g_array_free (columns, FALSE);
  self->hidden_columns = self->sort_column = 0;
  self->sort_order = GTK_SORT_ASCENDING;
  for (guint i = 0; i < self->n_columns; i++)
    {
      add_column (self, i);
      if (g_strcmp0 (self->columns[i].key, layout->sort_key) == 0)
        {
          self->sort_column = i;
          self->sort_order = get_first_order (&self->columns[i]);
        }
    }
  gtk_tree_view_set_show_expanders (self->tree, FALSE);
  tl_widget_set_accessible_name (GTK_WIDGET (self->tree), _ (layout->name));
}

void
tl_table_set_up_columns (TlTable *self)
{
  g_object_set (self->tree, "fixed-height-mode", TRUE, "has-tooltip", TRUE, NULL);
  g_signal_connect (self->tree, "query-tooltip", G_CALLBACK (on_query_tooltip), self);
  tl_connect_swapped (tl_view_get_axis (self->view), "style-changed", gtk_widget_queue_draw,
                      self->tree);
}

void
tl_table_mark_sort_column (TlTable *self)
{
  for (guint i = 0; i < self->n_columns; i++)
    g_object_set (gtk_tree_view_get_column (self->tree, i), "sort-indicator",
                  i == self->sort_column, "sort-order", self->sort_order, NULL);

  GtkTreeViewColumn *column = gtk_tree_view_get_column (self->tree, self->sort_column);

  if (column == NULL)
    return;

  int width = tl_table_measure_text (self, gtk_tree_view_column_get_title (column)) +
              HEADER_MARGINS + SORT_ARROW_WIDTH;

  if (gtk_tree_view_column_get_fixed_width (column) < width)
    gtk_tree_view_column_set_fixed_width (column, width);
}
