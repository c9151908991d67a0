/* The command that prints every call: indented for people, or as rows for programs. It streams the
 * lines, so the first appear at once. */
#include "cli/common/call-time.h"
#include "cli/common/table-command.h"
#include "core/text/digits.h"
#include "core/text/text.h"
#include "state/tables/calls/replay-table.h"
#include "state/tables/registry.h"

#define TID_WIDTH 6
#define TIME_WIDTH 20
#define ADDRESS_WIDTH 12
#define THREAD_WIDTH 15

typedef enum
{
  COLUMN_DURATION,
  COLUMN_TID,
  COLUMN_TIME,
  COLUMN_ELAPSED,
  COLUMN_DELTA,
  COLUMN_ADDRESS,
  COLUMN_THREAD,
} Column;

static const char *const column_words[] = {
  "duration", "tid", "time", "elapsed", "delta", "addr", "task", NULL,
};
static const char *const column_titles[] = {
  " DURATION ", "   TID  ",     "           TIMESTAMP", "   ELAPSED",
  "     DELTA", "     ADDRESS", "      TASK NAME",
};

static char *column_list;

typedef struct
{
  TlCallScope *calls;
  TlOutput *output;
  GString *out;
  TlRowWriter *rows; /* NULL for text. */
  GArray *columns;   /* Of the text. */
  TlTime first_time;
  TlCallLine previous; /* Its strings are gone. */
} Printer;

static void
print_heading (Printer *self)
{
  for (guint i = 0; i < self->columns->len; i++)
    g_string_append_printf (self->out, "%c%s", i == 0 ? '#' : ' ',
                            column_titles[g_array_index (self->columns, int, i)]);
  if (self->columns->len > 0)
    g_string_append (self->out, "   FUNCTION\n");
}

/* Moves what @out has from @start on to the right, until it is @width characters. */
static void
align_right (GString *out, gsize start, glong width)
{
  for (glong length = g_utf8_strlen (out->str + start, -1); length < width; length++)
    g_string_insert_c (out, start, ' ');
}

static void
append_column (Printer *self, Column column, const TlCallLine *line)
{
  GString *out = self->out;
  gsize start = out->len;

  switch (column)
    {
    case COLUMN_DURATION:
      if (line->kind == TL_LINE_BACKTRACE)
        tl_string_append (out, " backtrace");
      else
        tl_string_append_call_time (out, line->duration);
      break;
    case COLUMN_TID:
      g_string_append_c (out, '[');
      tl_string_append_int (out, tl_id_or_minus_one (line->tid));
      align_right (out, start + 1, TID_WIDTH);
      g_string_append_c (out, ']');
      break;
    case COLUMN_TIME:
      tl_string_append_seconds (out, line->time);
      align_right (out, start, TIME_WIDTH);
      break;
    case COLUMN_ELAPSED:
      tl_string_append_call_time (out, tl_time_shift (line->time, -self->first_time));
      break;
    case COLUMN_DELTA:
      tl_string_append_call_time (out, tl_time_shift (line->time, -self->previous.time));
      break;
    case COLUMN_ADDRESS:
      g_string_append_printf (out, "%*.0" G_GINT64_MODIFIER "x", ADDRESS_WIDTH, line->address);
      break;
    case COLUMN_THREAD:
      tl_text_append_printable (
          out, tl_string_table_get (tl_model_get_strings (self->calls->model), line->thread), -1);
      align_right (out, start, THREAD_WIDTH);
      break;
    }
}

static void
print_line (Printer *self, const TlCallLine *line)
{
  for (guint i = 0; i < self->columns->len; i++)
    {
      g_string_append_c (self->out, ' ');
      append_column (self, g_array_index (self->columns, int, i), line);
    }
  if (self->columns->len > 0)
    tl_string_append (self->out, " | ");

  tl_call_line_append_text (line, line->depth, self->calls->query.filter, self->out);
  g_string_append_c (self->out, '\n');
}

static void
print_unfinished (Printer *self, const TlCallLine *line)
{
  gboolean is_first = self->previous.kind != TL_LINE_UNFINISHED;

  if (is_first)
    g_string_append (self->out, "\nCalls that never returned\n=========================");
  if (is_first || self->previous.task != line->task)
    g_string_append_printf (self->out, "\ntask: %" G_GINT64_FORMAT "\n",
                            tl_id_or_minus_one (line->tid));

  g_string_append_printf (self->out, "[%u] ", line->depth);
  tl_text_append_printable (self->out, line->name, -1);
  g_string_append_c (self->out, '\n');
}

static gboolean
add_line (const TlCallLine *line, gpointer data)
{
  Printer *self = data;

  if (self->first_time == TL_TIME_NONE)
    self->first_time = self->previous.time = line->time;

  if (self->rows != NULL)
    {
      TlReplayRow row = tl_replay_row (line);

      tl_table_cursor_set_row (self->rows->cursor, &row);
      tl_row_writer_add (self->rows);
    }
  else if (line->kind == TL_LINE_UNFINISHED)
    print_unfinished (self, line);
  else
    print_line (self, line);

  self->previous = *line;
  return tl_output_drain (self->output);
}

static gboolean
run_replay (TlCli *cli, GError **error)
{
  g_autoptr (GArray) columns = tl_choose_several (
      "--columns", column_list ? column_list : "duration,tid", column_words, error);
  g_autoptr (TlTableCursor) cursor = columns ? tl_cli_new_cursor (cli, error) : NULL;
  g_autoptr (TlCallScope) calls = cursor ? tl_cli_open_calls (cli, NULL, error) : NULL;
  g_auto (TlRowWriter) rows = { NULL };
  TlOutput *output = tl_cli_get_output (cli);
  Printer self = { calls, output, tl_output_get_buffer (output), NULL, columns, TL_TIME_NONE };

  if (calls == NULL)
    return FALSE;

  if (tl_cli_get_format (cli) == TL_FORMAT_TEXT)
    print_heading (&self);
  else
    tl_row_writer_init (self.rows = &rows, cli, cursor);
  if (!tl_call_lines_foreach (calls->model, &calls->query, add_line, &self,
                              tl_cli_get_cancellable (cli), error))
    return FALSE;

  if (self.first_time == TL_TIME_NONE)
    tl_cli_warn ("%s", tl_call_scope_explain_empty (calls));
  return TRUE;
}

static const GOptionEntry options[] = {
  { "columns", 'f', 0, G_OPTION_ARG_STRING, &column_list,
    "The columns of the text format (duration,tid)", "LIST" },
  G_OPTION_ENTRY_NULL,
};

const TlCliCommand tl_replay_command = { .table = &tl_replay_table,
                                         .options = options,
                                         .run = run_replay };
