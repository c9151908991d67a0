/* Which of a TlTable's columns are shown, and how wide they are. */
#include "views/table/table-private.h"

#define TEXT_WIDTH_KEY "tl-text-width"
#define INDENT_WIDTH 18 /* For each level of a tree. */

static gboolean
is_needed (TlTable *self, guint index)
{
  return tl_table_wants_column (self, index) && (self->empty_columns >> index & 1) == 0;
}

static void
update_column (TlTable *self, guint index)
{
  GtkTreeViewColumn *column = gtk_tree_view_get_column (self->tree, (int) index);

  /* tl_table_fit_columns() decides for one that gives way. */
  if (!self->columns[index].gives_way)
    gtk_tree_view_column_set_visible (column, is_needed (self, index));
  gtk_widget_queue_resize (GTK_WIDGET (self));
}

static gboolean
is_empty (const TlTableRow *row, guint index)
{
  for (guint i = 0; i < tl_table_row_count_children (row); i++)
    if (!is_empty (row->children->pdata[i], index))
      return FALSE;
  return row->cells[index].number == 0;
}

void
tl_table_find_empty_columns (TlTable *self)
{
  self->absent_columns = ((const TlTableReading *) self->root->data)->absent_columns;
  self->empty_columns = 0;
  for (guint i = 0; i < self->n_columns; i++)
    {
      if (self->columns[i].is_optional && is_empty (self->root, i))
        self->empty_columns |= G_GUINT64_CONSTANT (1) << i;
      update_column (self, i);
    }
}

static int
get_wanted_width (TlTable *self, guint index)
{
  GtkTreeViewColumn *column = gtk_tree_view_get_column (self->tree, index);

  return is_needed (self, index) ? gtk_tree_view_column_get_fixed_width (column) : 0;
}

int
tl_table_get_least_width (TlTable *self)
{
  int width = 0;

  for (guint i = 0; i < self->n_columns; i++)
    if (!self->columns[i].gives_way)
      width += get_wanted_width (self, i);
  return width;
}

typedef struct
{
  const char *text;
  guint depth;
  gsize length; /* In characters, with the indentation. */
} Longest;

static void
find_longest (const TlTableRow *parent, guint index, guint depth, Longest *longest)
{
  for (guint i = 0; i < tl_table_row_count_children (parent); i++)
    {
      const TlTableRow *row = parent->children->pdata[i];
      const char *text = row->cells[index].text;
      guint own_depth = index == 0 && (depth > 0 || row->children != NULL) ? depth + 1 : 0;
      gsize length = text ? strlen (text) + 2 * own_depth : 0;

      if (length > longest->length)
        *longest = (Longest){ text, own_depth, length };
      find_longest (row, index, depth + 1, longest);
    }
}

/* A number that comes as digits can have any length, and must not be cut. */
static void
widen_for_digits (TlTable *self, guint index)
{
  GtkTreeViewColumn *column = gtk_tree_view_get_column (self->tree, index);
  Longest longest = { "" };

  find_longest (self->root, index, 0, &longest);

  int width = tl_table_measure_text (self, longest.text) + TL_TABLE_CELL_MARGINS;

  if (width > gtk_tree_view_column_get_fixed_width (column))
    gtk_tree_view_column_set_fixed_width (column, width);
}

void
tl_table_find_text_widths (TlTable *self)
{
  for (guint i = 0; i < self->n_columns; i++)
    if (tl_column_type_is_text (self->columns[i].type))
      {
        Longest longest = { "" };

        find_longest (self->root, i, 0, &longest);

        /* A shorter text can have wider letters. */
        int width = tl_table_measure_text (self, longest.text) * 11 / 10 +
                    longest.depth * INDENT_WIDTH + TL_TABLE_CELL_MARGINS;

        g_object_set_data (G_OBJECT (gtk_tree_view_get_column (self->tree, i)), TEXT_WIDTH_KEY,
                           GINT_TO_POINTER (width));
      }
    else if (self->columns[i].storage == TL_STORED_STRING)
      widen_for_digits (self, i);
}

/* Text that would be cut gets the @spare width before the columns share out the rest. */
static void
widen_texts (TlTable *self, int spare)
{
  for (guint i = 0; i < self->n_columns; i++)
    {
      GtkTreeViewColumn *column = gtk_tree_view_get_column (self->tree, i);
      int text_width = GPOINTER_TO_INT (g_object_get_data (G_OBJECT (column), TEXT_WIDTH_KEY));
      int width = gtk_tree_view_column_get_fixed_width (column);
      int extra = gtk_tree_view_column_get_visible (column) ? MIN (text_width - width, spare) : 0;

      gtk_tree_view_column_set_min_width (column, extra > 0 ? width + extra : -1);
      spare -= MAX (extra, 0);
    }
}

void
tl_table_fit_columns (TlTable *self, int width)
{
  width -= tl_table_get_least_width (self);

  int spare = width;

  for (guint i = 0; i < self->n_columns; i++)
    if (self->columns[i].gives_way)
      {
        width -= get_wanted_width (self, i);
        gtk_tree_view_column_set_visible (gtk_tree_view_get_column (self->tree, i),
                                          width >= 0 && is_needed (self, i));
        if (width >= 0)
          spare = width;
      }
  widen_texts (self, spare);
}

void
tl_table_show_column (TlTable *self, guint column, gboolean is_shown)
{
  guint64 bit = G_GUINT64_CONSTANT (1) << column;

  self->hidden_columns = is_shown ? self->hidden_columns & ~bit : self->hidden_columns | bit;
  update_column (self, column);
}
