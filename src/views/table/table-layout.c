#include "views/table/table-layout.h"

#include "core/text/text.h"
#include "state/analyses/timelines/names.h"

GArray *
tl_table_layout_list_columns (const TlTableLayout *layout)
{
  GArray *columns = g_array_new (FALSE, FALSE, sizeof (TlTableColumn));

  for (guint i = 0; i < TL_LAYOUT_MAX_COLUMNS && (i == 0 || layout->keys[i] != NULL); i++)
    for (const TlTableColumn *column = layout->def->columns; column->key != NULL; column++)
      if (layout->keys[i] ? g_str_equal (column->key, layout->keys[i]) : column->title != NULL)
        g_array_append_vals (columns, column, 1);

  for (guint i = 0; i < columns->len; i++)
    if (g_array_index (columns, TlTableColumn, i).short_title != NULL)
      g_array_index (columns, TlTableColumn, i).title =
          g_array_index (columns, TlTableColumn, i).short_title;
  if (layout->heading != NULL)
    g_array_index (columns, TlTableColumn, 0).title = layout->heading;
  return columns;
}

/* Without recursion, since a tree of calls can be as deep as a trace likes. */
void
tl_table_row_free (TlTableRow *root)
{
  g_autoptr (GPtrArray) pending = g_ptr_array_new ();

  for (g_ptr_array_add (pending, root); pending->len > 0;)
    {
      TlTableRow *row = g_ptr_array_steal_index_fast (pending, pending->len - 1);

      if (row->children != NULL)
        g_ptr_array_extend_and_steal (pending, row->children);
      for (guint i = 0; i < row->n_cells; i++)
        g_free (row->cells[i].text);
      g_free (row->data);
      g_free (row);
    }
}

typedef struct
{
  TlTableCursor *cursor;
  const TlTableColumn *columns;
  guint n_columns;
  int *sources; /* For each column, its index in the cursor; -1 if the cursor lacks it. */
  gboolean shows_hosts;
} Reader;

/* A hash of the cells that say what the row is about, so that it stays selected as figures change.
 */
static guint64
identify_row (const Reader *self)
{
  TlTableCursor *cursor = self->cursor;
  const guint64 factor = 1000003;
  TlRowPlace place = tl_table_def_locate (cursor->def, cursor->row);
  guint64 id = (guint64) place.range.begin * factor + place.thread;

  for (guint i = 0; i < cursor->columns->len; i++)
    {
      TlColumnType type = tl_table_cursor_get_column (cursor, i)->type;

      if (cursor->cells[i].text != NULL && type != TL_COLUMN_THREAD_NAME)
        id = id * factor + g_str_hash (cursor->cells[i].text);
      else if (tl_column_type_is_id (type))
        id = id * factor + cursor->cells[i].number;
    }
  return id;
}

/* Without a column of hosts, a thread's name says which host it is on. */
static char *
name_thread (const Reader *self, const TlTableColumn *column, const char *name)
{
  const TlCatalog *catalog = self->cursor->catalog;
  TlThreadId id = G_STRUCT_MEMBER (TlThreadId, self->cursor->row, column->offset);
  const TlThreadInfo *thread = tl_catalog_get_thread (catalog, id);

  /* Without one, the name is the column's stand-in. */
  return thread ? tl_catalog_dup_name_on_host (catalog, name, thread->identity.host) : NULL;
}

/* Returns: (nullable): the text that replaces the cell's usual one. */
static char *
dup_label (const Reader *self, const TlTableColumn *column, const TlDatum *cell)
{
  if (column->label != NULL)
    return column->label (self->cursor);
  if (column->format != NULL && !tl_column_type_is_text (column->type))
    return column->format (self->cursor->row);
  if (cell->is_known && column->type == TL_COLUMN_THREAD_NAME && !self->shows_hosts)
    return name_thread (self, column, cell->text);
  return NULL;
}

static void
set_share (TlCell *cell, const TlTableColumn *column, gint64 whole)
{
  if (cell->has_number && !(column->hides_zero && cell->number == 0))
    cell->share = whole > 0 ? (float) MAX ((double) cell->number / (double) whole, 0) : 0;
}

/* Large integers can share a double. What that rounds off then decides their order. */
static void
set_from_digits (TlCell *cell, const char *digits)
{
  cell->real = g_ascii_strtod (digits, NULL);
  cell->number = strpbrk (digits, ".e") ? 0 : (gint64) (strtold (digits, NULL) - cell->real);
}

static void
set_cell (const Reader *self, TlCell *cell, int source)
{
  const TlTableColumn *column = tl_table_cursor_get_column (self->cursor, source);
  const TlDatum *datum = &self->cursor->cells[source];
  g_autofree char *label = dup_label (self, column, datum);
  const char *text = label ? label : datum->text;

  *cell = (TlCell){ text ? tl_text_to_printable (text, -1) : NULL, .share = TL_NO_SHARE };
  if (!datum->is_known || tl_column_type_is_text (column->type))
    return;

  cell->has_number = TRUE;
  cell->number = datum->number;
  cell->real = datum->real;
  if (datum->text != NULL)
    set_from_digits (cell, datum->text);
  if (column->type == TL_COLUMN_PERCENT)
    cell->share = (float) (datum->real / 100);
  if (column->get_whole != NULL)
    set_share (cell, column, column->get_whole (self->cursor->row));
}

/* Gives bars to the children of @parent, once it has them all. */
static void
share_out (const Reader *self, TlTableRow *parent)
{
  for (guint i = 0; parent->children != NULL && i < self->n_columns; i++)
    {
      TlTableRow **rows = (TlTableRow **) parent->children->pdata;
      TlBars bars = self->columns[i].bars;
      gint64 whole = 0;

      for (guint j = 0; bars != TL_BARS_NONE && j < parent->children->len; j++)
        if (bars == TL_BARS_OF_LARGEST)
          whole = MAX (whole, rows[j]->cells[i].number);
        else if (!(rows[j]->flags & TL_TABLE_ROW_TOTAL))
          tl_duration_add (&whole, rows[j]->cells[i].number);
      for (guint j = 0; bars != TL_BARS_NONE && j < parent->children->len; j++)
        set_share (&rows[j]->cells[i], &self->columns[i], whole);
    }
}

static TlTableRow *
new_row (guint n_cells)
{
  TlTableRow *row = g_malloc0 (sizeof (TlTableRow) + n_cells * sizeof (TlCell));

  row->n_cells = n_cells;
  for (guint i = 0; i < n_cells; i++)
    row->cells[i].share = TL_NO_SHARE;
  return row;
}

/* Adds the cursor's row. @ancestors has the root, and the path from there to the previous row. */
static void
add_row (const Reader *self, GPtrArray *ancestors)
{
  TlTableCursor *cursor = self->cursor;
  TlNesting nesting = cursor->def->is_nested ? *(const TlNesting *) cursor->row
                                             : tl_nesting_below (NULL, identify_row (self), 0);
  TlTableRow *row = new_row (self->n_columns);

  while (ancestors->len > nesting.depth + 1)
    share_out (self, g_ptr_array_steal_index (ancestors, ancestors->len - 1));

  row->parent = ancestors->pdata[nesting.depth];
  row->key = nesting.key;
  row->flags = nesting.flags;
  row->data = g_memdup2 (cursor->row, tl_table_cursor_get_row_size (cursor));
  for (guint i = 0; i < (row->flags & TL_TABLE_ROW_HEADING ? 1 : self->n_columns); i++)
    if (self->sources[i] >= 0)
      set_cell (self, &row->cells[i], self->sources[i]);

  if (row->parent->children == NULL)
    row->parent->children = g_ptr_array_new ();
  g_ptr_array_add (row->parent->children, row);
  g_ptr_array_add (ancestors, row);
}

static TlTableReading *
new_reading (const Reader *self, const TlTableLayout *layout)
{
  GPtrArray *warnings = self->cursor->warnings;
  g_autofree char *warning = tl_text_to_printable (warnings->len > 0 ? warnings->pdata[0] : "", -1);
  TlTableReading *reading = g_malloc0 (sizeof *reading + strlen (warning) + 1);

  reading->layout = *layout;
  *warning = g_ascii_toupper (*warning);
  memcpy (reading->warning, warning, strlen (warning));
  for (guint i = 0; i < self->n_columns; i++)
    if (self->sources[i] < 0 ||
        (layout->keys[0] == NULL &&
         !tl_table_cursor_get_column (self->cursor, self->sources[i])->title))
      reading->absent_columns |= G_GUINT64_CONSTANT (1) << i;
  return reading;
}

TlTableRow *
tl_table_layout_read (const TlTableLayout *layout, TlTableCursor *cursor, GError **error)
{
  g_autoptr (GArray) columns = tl_table_layout_list_columns (layout);
  g_autofree int *sources = g_new (int, columns->len);
  g_autoptr (TlTableRow) root = new_row (columns->len);
  g_autoptr (GPtrArray) ancestors = g_ptr_array_new ();
  Reader reader = { cursor, (const TlTableColumn *) columns->data, columns->len, sources };
  GError *failure = NULL;

  for (guint i = 0; i < reader.n_columns; i++)
    {
      sources[i] = tl_table_cursor_find_column (cursor, reader.columns[i].key);
      reader.shows_hosts |= reader.columns[i].type == TL_COLUMN_HOST;
    }

  g_ptr_array_add (ancestors, root);
  for (guint n_rows = 0; tl_table_cursor_next (cursor, &failure); n_rows++)
    {
      if (layout->max_rows > 0 && n_rows == layout->max_rows)
        {
          g_ptr_array_insert (
              cursor->warnings, 0,
              g_strdup_printf (_ ("Only the first %u rows: choose a shorter range"), n_rows));
          break;
        }
      add_row (&reader, ancestors);
    }
  if (failure != NULL)
    {
      g_propagate_error (error, failure);
      return NULL;
    }

  for (guint i = 0; i < ancestors->len; i++)
    share_out (&reader, ancestors->pdata[i]);
  root->data = new_reading (&reader, layout);
  return g_steal_pointer (&root);
}

TlTableRow *
tl_table_layout_read_rows (const TlTableLayout *layout, TlModel *model, GArray *rows)
{
  g_autoptr (TlTableCursor) cursor = tl_table_cursor_new_for_rows (layout->def, model, rows);

  return tl_table_layout_read (layout, cursor, NULL);
}
