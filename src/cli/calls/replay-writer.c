#include "cli/calls/replay-writer.h"

#include "cli/calls/measures.h"
#include "core/digits.h"
#include "core/text.h"

#define INDENT 2
/* Beyond this, a line says its depth instead: the indents of a runaway recursion would fill a disk.
 */
#define MAX_INDENTED_DEPTH 1024

#define TID_WIDTH 6
#define TIME_WIDTH 20
#define ADDRESS_WIDTH 12
#define THREAD_WIDTH 15

#define SCHEDULE "linux:schedule"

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
static const char *const kind_words[] = {
  "entry", "exit", "call", "note", "backtrace", "unfinished",
};

static const TlColumn table_columns[] = {
  { "time_ns", NULL, TL_COLUMN_TIME },  { "tid", NULL, TL_COLUMN_INTEGER },
  { "kind", NULL, TL_COLUMN_TEXT },     { "depth", NULL, TL_COLUMN_INTEGER },
  { "function", NULL, TL_COLUMN_TEXT }, { "duration_ns", NULL, TL_COLUMN_DURATION },
  { "args", NULL, TL_COLUMN_TEXT },     { "retval", NULL, TL_COLUMN_TEXT },
};

struct _TlReplayWriter
{
  TlCli *cli;
  GString *out;
  TlTableWriter *table; /* NULL for text. */
  GArray *columns;
  gboolean with_comments;
  TlTime first_time;
  TlReplayLine previous; /* Its strings are gone. */
};

TlReplayWriter *
tl_replay_writer_new (TlCli *cli, const char *columns, gboolean with_comments, GError **error)
{
  GArray *chosen =
      tl_cli_choose_several ("--columns", columns ? columns : "duration,tid", column_words, error);

  if (chosen == NULL)
    return NULL;

  TlReplayWriter *self = g_new0 (TlReplayWriter, 1);

  self->cli = cli;
  self->out = tl_output_get_buffer (tl_cli_get_output (cli));
  self->columns = chosen;
  self->with_comments = with_comments;
  self->first_time = TL_TIME_NONE;
  return self;
}

void
tl_replay_writer_free (TlReplayWriter *self)
{
  g_clear_pointer (&self->table, tl_table_writer_finish);
  g_array_unref (self->columns);
  g_free (self);
}

void
tl_replay_writer_begin (TlReplayWriter *self)
{
  if (tl_cli_get_format (self->cli) != TL_FORMAT_TEXT)
    self->table = tl_cli_new_table (self->cli, table_columns, G_N_ELEMENTS (table_columns));
  else if (self->columns->len > 0)
    {
      for (guint i = 0; i < self->columns->len; i++)
        g_string_append_printf (self->out, "%c%s", i == 0 ? '#' : ' ',
                                column_titles[g_array_index (self->columns, int, i)]);
      g_string_append (self->out, "   FUNCTION\n");
    }
}

static void
add_row (TlTableWriter *table, const TlReplayLine *line)
{
  tl_table_writer_add_int (table, line->time);
  tl_table_writer_add_int (table, line->tid);
  tl_table_writer_add_text (table, kind_words[line->kind]);
  tl_table_writer_add_int (table, line->depth);
  tl_table_writer_add_text (table, line->name);
  if (line->kind == TL_LINE_EXIT || line->kind == TL_LINE_CALL || line->kind == TL_LINE_UNFINISHED)
    tl_table_writer_add_int (table, line->duration);
  else
    tl_table_writer_add_none (table);
  tl_table_writer_add_text (table, line->arguments);
  tl_table_writer_add_text (table, line->result);
}

/* Moves what @out has from @start on to the right, until it is @width characters. */
static void
align_right (GString *out, gsize start, glong width)
{
  for (glong length = g_utf8_strlen (out->str + start, -1); length < width; length++)
    g_string_insert_c (out, start, ' ');
}

static void
append_column (TlReplayWriter *self, Column column, const TlReplayLine *line)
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
      tl_string_append_int (out, line->tid);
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
      tl_text_append_printable (out, line->thread, -1);
      align_right (out, start, THREAD_WIDTH);
      break;
    }
}

static void
append_around (GString *out, const char *before, const char *text, const char *after)
{
  tl_string_append (out, before);
  tl_text_append_printable (out, text, -1);
  tl_string_append (out, after);
}

static void
append_schedule (GString *out, const TlReplayLine *line)
{
  if (line->kind == TL_LINE_ENTRY)
    append_around (out, "/* linux:sched-out", line->name + strlen (SCHEDULE), " */");
  else
    append_around (out, "/* ", line->kind == TL_LINE_EXIT ? "linux:sched-in" : line->name, " */");
}

static void
append_call (TlReplayWriter *self, const TlReplayLine *line)
{
  GString *out = self->out;

  if (line->kind == TL_LINE_EXIT)
    g_string_append_c (out, '}');
  else
    {
      append_around (out, "", line->name, "");
      if (line->arguments != NULL || !g_str_has_suffix (line->name, "()"))
        append_around (out, "(", line->arguments ? line->arguments : "", ")");
    }

  if (line->result != NULL)
    append_around (out, " = ", line->result, ";");
  else if (line->kind != TL_LINE_EXIT)
    tl_string_append (out, line->kind == TL_LINE_CALL ? ";" : " {");

  if (line->kind == TL_LINE_EXIT && self->with_comments)
    append_around (out, " /* ", line->name, " */");
}

static void
append_text (TlReplayWriter *self, const TlReplayLine *line)
{
  GString *out = self->out;

  if (line->kind == TL_LINE_BACKTRACE)
    {
      g_string_append_printf (out, "/* [%2u] ", line->depth);
      append_around (out, "", line->name, " */");
      return;
    }

  if (line->depth > MAX_INDENTED_DEPTH)
    g_string_append_printf (out, "[%u] ", line->depth);
  else
    tl_string_append_spaces (out, INDENT * line->depth);

  if (line->is_schedule)
    append_schedule (out, line);
  else if (line->kind != TL_LINE_NOTE)
    append_call (self, line);
  else
    {
      append_around (out, "/* ", line->name, "");
      if (line->arguments != NULL)
        append_around (out, " (", line->arguments, ")");
      tl_string_append (out, " */");
    }
}

static void
print_line (TlReplayWriter *self, const TlReplayLine *line)
{
  for (guint i = 0; i < self->columns->len; i++)
    {
      g_string_append_c (self->out, ' ');
      append_column (self, g_array_index (self->columns, int, i), line);
    }
  if (self->columns->len > 0)
    tl_string_append (self->out, " | ");

  append_text (self, line);
  g_string_append_c (self->out, '\n');
}

static void
print_unfinished (TlReplayWriter *self, const TlReplayLine *line)
{
  gboolean is_first = self->previous.kind != TL_LINE_UNFINISHED;

  if (is_first)
    g_string_append (self->out, "\nCalls that never returned\n=========================");
  if (is_first || self->previous.tid != line->tid)
    g_string_append_printf (self->out, "\ntask: %" G_GINT64_FORMAT "\n", line->tid);

  g_string_append_printf (self->out, "[%u] ", line->depth);
  append_around (self->out, "", line->name, "\n");
}

gboolean
tl_replay_writer_add (TlReplayWriter *self, const TlReplayLine *line)
{
  if (self->first_time == TL_TIME_NONE)
    self->first_time = self->previous.time = line->time;

  if (self->table != NULL)
    add_row (self->table, line);
  else if (line->kind == TL_LINE_UNFINISHED)
    print_unfinished (self, line);
  else
    print_line (self, line);

  self->previous = *line;
  return tl_output_drain (tl_cli_get_output (self->cli));
}
