#include "state/sql/sources/cursor-rows.h"

/* Where the values of an SQL column come from. */
typedef struct
{
  const TlTableColumn *column;
  guint index; /* In the definition, and usually in a cursor. */
  gboolean is_thread_number;
} Origin;

static TlSqlColumn
convert_column (const TlTableColumn *column)
{
  gboolean is_text = tl_column_type_is_text (column->type);

  if (column->is_integer != NULL)
    return (TlSqlColumn){ column->key, TL_SQL_HOLDS_ANYTHING, TL_COLUMN_INTEGER, column->doc };

  return (TlSqlColumn){
    is_text && g_str_equal (column->key, "thread") ? "thread_name" : column->key,
    is_text                               ? TL_SQL_HOLDS_TEXT
    : column->storage == TL_STORED_STRING ? TL_SQL_HOLDS_ANYTHING
    : column->storage == TL_STORED_DOUBLE ? TL_SQL_HOLDS_REALS
                                          : TL_SQL_HOLDS_INTEGERS,
    column->type == TL_COLUMN_THREAD ? TL_COLUMN_ID : column->type,
    column->doc,
  };
}

GArray *
tl_sql_table_add_def_columns (TlSqlTable *self, const TlTableDef *def)
{
  GArray *origins = g_array_new (FALSE, FALSE, sizeof (Origin));

  for (guint i = 0; def->columns[i].key != NULL; i++)
    {
      const TlTableColumn *column = &def->columns[i];

      if (column->type == TL_COLUMN_THREAD && g_str_has_suffix (column->key, "tid"))
        {
          g_autofree char *name = g_strdup_printf (
              "%.*sthread", (int) (strlen (column->key) - strlen ("tid")), column->key);
          TlSqlColumn number = TL_SQL_THREAD_COLUMN;

          number.name = name;
          tl_sql_table_add_column (self, number, "");
          g_array_append_vals (origins, &(Origin){ column, i, TRUE }, 1);
        }
      tl_sql_table_add_column (self, convert_column (column), "");
      g_array_append_vals (origins, &(Origin){ column, i, FALSE }, 1);
    }
  return origins;
}

/* Some commands have always printed these in place of an empty cell. */
static gboolean
stands_for_unknown (const TlTableColumn *column, gint64 number)
{
  return (column->type == TL_COLUMN_ID && number == -1) ||
         (column->type == TL_COLUMN_TIME && number == 0 && g_str_equal (column->key, "birth_ns"));
}

static TlSqlValue
read_digits (const char *digits)
{
  gint64 integer;
  guint64 huge;

  if (g_ascii_string_to_signed (digits, 10, G_MININT64, G_MAXINT64, &integer, NULL))
    return tl_sql_integer (integer);
  if (g_ascii_string_to_unsigned (digits, 10, 0, G_MAXUINT64, &huge, NULL))
    return tl_sql_unsigned (huge);
  return tl_sql_real (g_ascii_strtod (digits, NULL));
}

TlSqlValue
tl_sql_cursor_get_cell (TlTableCursor *cursor, GArray *origins, guint index)
{
  const Origin *origin = &g_array_index (origins, Origin, index);
  const TlTableColumn *column = origin->column;
  gboolean is_in_place = origin->index < cursor->columns->len &&
                         tl_table_cursor_get_column (cursor, origin->index)->key == column->key;
  int place = is_in_place ? (int) origin->index : tl_table_cursor_find_column (cursor, column->key);

  if (place < 0 || !cursor->cells[place].is_known)
    return TL_SQL_UNKNOWN;

  const TlDatum *cell = &cursor->cells[place];

  if (origin->is_thread_number)
    return tl_sql_integer (G_STRUCT_MEMBER (TlThreadId, cursor->row, column->offset));
  if (column->is_integer != NULL && column->is_integer (cursor->row))
    return read_digits (cell->text);
  if (tl_column_type_is_text (column->type))
    return tl_sql_name (cell->text);
  if (column->storage == TL_STORED_STRING)
    return read_digits (cell->text);
  if (column->storage == TL_STORED_DOUBLE)
    return tl_sql_real (cell->real);
  return stands_for_unknown (column, cell->number) ? TL_SQL_UNKNOWN : tl_sql_integer (cell->number);
}
