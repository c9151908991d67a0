#include "core/text/table-writer.h"

#include "core/base/time-unit.h"
#include "core/text/digits.h"
#include "core/text/text.h"
#include "core/text/time-format.h"

#include <glib/gi18n.h>
#include <math.h>

/* Aligned text is held back to be measured, but no more than this much at a time. */
#define MAX_HELD_BYTES (4 * 1024 * 1024)
#define COLUMN_GAP 2
#define INDENT 2

struct _TlTableWriter
{
  TlOutput *output;
  TlFormat format;
  const TlColumn *columns;
  guint n_columns;

  guint column; /* Of the next cell. */
  guint n_cells_in_row;
  guint64 n_rows;

  GString *held; /* Text cells, each terminated. */
  gsize cell_start;
  guint *widths;
};

char *
tl_rate_format (double bytes_per_second)
{
  g_autofree char *size = g_format_size ((guint64) bytes_per_second);

  return g_strdup_printf (tl_time_unit_is_tick () ? _ ("%s/Gtick") : _ ("%s/s"), size);
}

static gboolean
is_shown (TlTableWriter *self, guint column)
{
  const TlColumn *spec = &self->columns[column];

  return (self->format == TL_FORMAT_TEXT ? spec->title : spec->key) != NULL;
}

/* Returns: the cell after the row. */
static const char *
write_aligned_row (TlTableWriter *self, const char *cell)
{
  GString *out = tl_output_get_buffer (self->output);
  gsize pending_spaces = 0;

  for (guint i = 0; i < self->n_columns; i++)
    {
      if (!is_shown (self, i))
        continue;

      guint padding = self->widths[i] - tl_text_get_width (cell, -1);
      guint before = tl_column_type_is_text (self->columns[i].type) ? 0 : padding;

      pending_spaces += before;
      if (*cell)
        {
          tl_string_append_spaces (out, pending_spaces);
          tl_string_append (out, cell);
          pending_spaces = 0;
        }
      pending_spaces += padding - before + COLUMN_GAP;
      cell += strlen (cell) + 1;
    }
  g_string_append_c (out, '\n');
  tl_output_drain (self->output);
  return cell;
}

static void
release_held_rows (TlTableWriter *self)
{
  for (const char *cell = self->held->str; cell < self->held->str + self->held->len;)
    cell = write_aligned_row (self, cell);
  g_string_truncate (self->held, 0);
}

static void
end_row (TlTableWriter *self)
{
  GString *out = tl_output_get_buffer (self->output);

  if (self->format != TL_FORMAT_TEXT)
    g_string_append_c (out, self->format == TL_FORMAT_JSON ? '}' : '\n');
  else if (self->held->len > MAX_HELD_BYTES)
    release_held_rows (self);

  tl_output_drain (self->output);
  self->column = 0;
  self->n_cells_in_row = 0;
  self->n_rows++;
}

/* Returns: (nullable): where to append the cell's content, if its column is shown. */
static GString *
begin_cell (TlTableWriter *self)
{
  GString *out = tl_output_get_buffer (self->output);

  if (!is_shown (self, self->column))
    return NULL;

  if (self->format == TL_FORMAT_TEXT)
    {
      self->cell_start = self->held->len;
      return self->held;
    }

  if (self->n_cells_in_row++ > 0)
    g_string_append_c (out, ',');
  else if (self->format == TL_FORMAT_JSON)
    tl_string_append (out, self->n_rows > 0 ? ",\n{" : "\n{");

  if (self->format == TL_FORMAT_JSON)
    {
      tl_text_append_json (out, self->columns[self->column].key, -1);
      g_string_append_c (out, ':');
    }
  return out;
}

static void
end_cell (TlTableWriter *self)
{
  if (self->format == TL_FORMAT_TEXT && is_shown (self, self->column))
    {
      guint width = tl_text_get_width (self->held->str + self->cell_start, -1);

      self->widths[self->column] = MAX (self->widths[self->column], width);
      g_string_append_c (self->held, '\0');
    }
  if (++self->column == self->n_columns)
    end_row (self);
}

TlTableWriter *
tl_table_writer_new (TlOutput *output, TlFormat format, const TlColumn *columns, guint n_columns)
{
  TlTableWriter *self = g_new (TlTableWriter, 1);

  *self = (TlTableWriter){
    .output = output,
    .format = format,
    .columns = columns,
    .n_columns = n_columns,
    .held = g_string_new (NULL),
    .widths = g_new0 (guint, n_columns),
  };

  if (format == TL_FORMAT_JSON)
    g_string_append_c (tl_output_get_buffer (output), '[');
  else
    for (guint i = 0; i < n_columns; i++)
      tl_table_writer_add_text (self, format == TL_FORMAT_CSV ? columns[i].key : columns[i].title);
  return self;
}

void
tl_table_writer_finish (TlTableWriter *self)
{
  g_assert (self->column == 0);

  release_held_rows (self);
  if (self->format == TL_FORMAT_JSON)
    g_string_append (tl_output_get_buffer (self->output), self->n_rows > 0 ? "\n]\n" : "]\n");

  g_string_free (self->held, TRUE);
  g_free (self->widths);
  g_free (self);
}

void
tl_table_writer_add_none (TlTableWriter *self)
{
  GString *out = begin_cell (self);

  if (out && self->format == TL_FORMAT_JSON)
    tl_string_append (out, "null");
  end_cell (self);
}

void
tl_table_writer_add_indented (TlTableWriter *self, const char *text, guint depth)
{
  if (text == NULL)
    {
      tl_table_writer_add_none (self);
      return;
    }

  GString *out = begin_cell (self);

  if (out && self->format == TL_FORMAT_JSON)
    tl_text_append_json (out, text, -1);
  else if (out && self->format == TL_FORMAT_CSV)
    tl_text_append_csv (out, text, -1);
  else if (out)
    {
      tl_string_append_spaces (out, depth * INDENT);
      tl_text_append_printable (out, text, -1);
    }
  end_cell (self);
}

void
tl_table_writer_add_text (TlTableWriter *self, const char *text)
{
  tl_table_writer_add_indented (self, text, 0);
}

void
tl_table_writer_add_int (TlTableWriter *self, gint64 number)
{
  TlColumnType type =
      self->format == TL_FORMAT_TEXT ? self->columns[self->column].type : TL_COLUMN_INTEGER;
  GString *out = begin_cell (self);

  if (out && (type == TL_COLUMN_DURATION || type == TL_COLUMN_BYTES || type == TL_COLUMN_RATE))
    {
      g_autofree char *text = type == TL_COLUMN_DURATION ? tl_duration_format (number)
                              : type == TL_COLUMN_BYTES  ? g_format_size (number)
                                                         : tl_rate_format ((double) number);

      tl_string_append (out, text);
    }
  else if (out && type == TL_COLUMN_TIME)
    tl_string_append_seconds (out, number);
  else if (out)
    tl_string_append_int (out, number);
  end_cell (self);
}

void
tl_table_writer_add_double (TlTableWriter *self, double number)
{
  if (!isfinite (number))
    {
      tl_table_writer_add_none (self);
      return;
    }

  gboolean is_percent = self->columns[self->column].type == TL_COLUMN_PERCENT;
  GString *out = begin_cell (self);

  if (out && self->format == TL_FORMAT_TEXT)
    g_string_append_printf (out, is_percent ? "%.1f%%" : "%.2f", number);
  else if (out)
    tl_string_append_double (out, number);
  end_cell (self);
}

void
tl_table_writer_add_digits (TlTableWriter *self, const char *digits)
{
  GString *out = begin_cell (self);

  if (out)
    tl_string_append (out, digits);
  end_cell (self);
}
