/* Which rows a TlTable shows, and in what order. */
#include "views/table/table-private.h"

/* @folded is from g_utf8_casefold(). */
static gboolean
cell_contains (const TlCell *cell, const char *folded)
{
  g_autofree char *text = cell->text ? g_utf8_casefold (cell->text, -1) : NULL;

  return text != NULL && strstr (text, folded) != NULL;
}

static int
compare_cells (const TlCell *a, const TlCell *b)
{
  if (a->has_number != b->has_number)
    return a->has_number - b->has_number;
  if (a->real != b->real)
    return a->real > b->real ? 1 : -1;
  if (a->has_number)
    return (a->number > b->number) - (a->number < b->number);
  return g_ascii_strcasecmp (a->text ? a->text : "", b->text ? b->text : "");
}

static gboolean
matches (TlTable *self, const TlTableRow *row)
{
  if (row->flags & TL_TABLE_ROW_HEADING)
    return FALSE;

  for (guint i = 0; i < self->n_columns; i++)
    {
      const TlCell *cell = &row->cells[i];
      char digits[G_ASCII_DTOSTR_BUF_SIZE] = "";

      if (tl_column_type_is_id (self->columns[i].type) && cell->has_number)
        g_snprintf (digits, sizeof digits, "%" G_GINT64_FORMAT, cell->number);
      if (g_str_equal (digits, self->filter) ||
          (tl_column_type_is_text (self->columns[i].type) && cell_contains (cell, self->filter)))
        return TRUE;
    }

  return FALSE;
}

void
tl_table_find_leads (TlTable *self)
{
  g_autoptr (GPtrArray) pending = g_ptr_array_new ();

  g_hash_table_remove_all (self->leads);
  for (g_ptr_array_add (pending, self->root); self->filter != NULL && pending->len > 0;)
    {
      TlTableRow *row = g_ptr_array_steal_index (pending, pending->len - 1);

      if (matches (self, row))
        while (row->parent != NULL && g_hash_table_add (self->leads, row->parent))
          row = row->parent;
      else if (row->children != NULL)
        g_ptr_array_extend (pending, row->children, NULL, NULL);
    }
}

static int
compare_rows (gconstpointer a, gconstpointer b, gpointer data)
{
  TlTable *self = data;
  const TlTableRow *first = *(const TlTableRow *const *) a;
  const TlTableRow *second = *(const TlTableRow *const *) b;

  if ((first->flags ^ second->flags) & TL_TABLE_ROW_TOTAL)
    return first->flags & TL_TABLE_ROW_TOTAL ? -1 : 1;
  if ((first->flags | second->flags) & TL_TABLE_ROW_HEADING)
    return !!(first->flags & TL_TABLE_ROW_HEADING) - !!(second->flags & TL_TABLE_ROW_HEADING);

  int order = compare_cells (&first->cells[self->sort_column], &second->cells[self->sort_column]);

  if (order != 0)
    return self->sort_order == GTK_SORT_ASCENDING ? order : -order;

  /* Ties go by the other bars, the largest first. */
  for (guint i = 0; i < self->n_columns && order == 0; i++)
    if (first->cells[i].share >= 0 || second->cells[i].share >= 0)
      order = compare_cells (&second->cells[i], &first->cells[i]);
  return order;
}

GPtrArray *
tl_table_list_children (TlTable *self, const TlTableRow *parent)
{
  GPtrArray *children = g_ptr_array_new ();
  gboolean is_filtered =
      self->filter != NULL && (parent == self->root || g_hash_table_contains (self->leads, parent));

  for (guint i = 0; i < tl_table_row_count_children (parent); i++)
    {
      TlTableRow *child = parent->children->pdata[i];

      if (!is_filtered || g_hash_table_contains (self->leads, child) || matches (self, child))
        g_ptr_array_add (children, child);
    }

  g_ptr_array_sort_with_data (children, compare_rows, self);
  return children;
}
