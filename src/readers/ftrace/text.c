#include "readers/ftrace/text.h"

#include "readers/archive/input.h"
#include "readers/ftrace/builder.h"
#include "readers/ftrace/text-fields.h"
#include "readers/ftrace/text-line.h"

#define MAX_LINE_LENGTH (16 * 1024)

typedef struct
{
  TlFtraceBuilder *builder;
  const char *path;
  GString *name;

  GString *line; /* So far, and cut at just past the limit. */
  gint64 line_offset;
  gint64 offset;

  guint64 n_skipped;
  gint64 first_skipped;
} Parser;

static char *
trim (char *line)
{
  return g_strchomp (line) +
         (g_str_has_prefix (line, TL_BYTE_ORDER_MARK) ? strlen (TL_BYTE_ORDER_MARK) : 0);
}

gboolean
tl_ftrace_text_recognizes (const GString *head)
{
  g_auto (GStrv) lines = g_strsplit (head->str, "\n", -1);
  TlFtraceLine line;

  /* JSON can quote such lines. */
  if (head->str[0] == '{')
    return FALSE;

  for (char **text = lines; *text != NULL; text++)
    if (tl_ftrace_line_parse (trim (*text), &line) == TL_FTRACE_LINE_EVENT)
      return TRUE;
  return g_str_has_prefix (head->str, "# tracer: ");
}

static gboolean
add_event (Parser *self, const TlFtraceLine *line, char *body)
{
  TlFtraceBuilder *builder = self->builder;

  builder->offset = self->line_offset;
  tl_ftrace_builder_begin_event (builder, line->tid, line->comm, line->comm_length);
  tl_ftrace_parse_body (body, self->name, &builder->values);

  const TlEventClass *klass = tl_spool_infer_class (builder->spool, builder->trace, self->name->str,
                                                    &builder->values, TL_FTRACE_N_CONTEXTS);

  if (klass != NULL)
    tl_ftrace_builder_end_event (builder, klass, line->time, line->cpu);
  return klass != NULL;
}

static gboolean
parse_line (Parser *self, char *text)
{
  TlFtraceLine line;

  switch (tl_ftrace_line_parse (text, &line))
    {
    case TL_FTRACE_LINE_EVENT:
      return add_event (self, &line, text + line.body);

    case TL_FTRACE_LINE_LOSS:
      tl_ftrace_builder_lose_events (self->builder, line.cpu, line.n_lost);
      return TRUE;

    case TL_FTRACE_LINE_COMMENT:
      return TRUE;

    default:
      return FALSE;
    }
}

static void
end_line (Parser *self)
{
  gboolean is_understood =
      self->line->len <= MAX_LINE_LENGTH && parse_line (self, trim (self->line->str));

  if (!is_understood && self->n_skipped++ == 0)
    self->first_skipped = self->line_offset;
  g_string_truncate (self->line, 0);
  self->line_offset = self->offset;
}

static void
feed (Parser *self, const char *bytes, gsize size)
{
  while (size > 0)
    {
      const char *newline = memchr (bytes, '\n', size);
      gsize length = newline ? (gsize) (newline - bytes) + 1 : size;

      if (self->line->len <= MAX_LINE_LENGTH)
        g_string_append_len (self->line, bytes, length);
      self->offset += length;
      bytes += length;
      size -= length;
      if (newline != NULL)
        end_line (self);
    }
}

static void
finish (Parser *self)
{
  TlTrace *trace = self->builder->trace;

  if (self->line->len > 0)
    {
      tl_trace_warn (trace, self->path, self->line_offset,
                     "the last line has no end, so it may be cut short");
      end_line (self);
    }

  if (self->n_skipped > 0)
    tl_trace_warn (trace, self->path, self->first_skipped,
                   "lines that are not ftrace events were skipped, from here on: %" G_GUINT64_FORMAT
                   ". If they matter, open the trace.dat instead",
                   self->n_skipped);
}

gboolean
tl_ftrace_text_read (TlTraceset *traceset, const char *path, GCancellable *cancellable,
                     GError **error)
{
  g_autoptr (TlInput) input = tl_input_open (path, traceset, error);

  if (input == NULL)
    return FALSE;

  g_autoptr (TlFtraceBuilder) builder = tl_ftrace_builder_new (traceset, path, "ftrace text");
  g_autoptr (GString) name = g_string_new (NULL);
  g_autoptr (GString) line = g_string_new (NULL);
  g_autoptr (GError) damage = NULL;
  Parser self = { .builder = builder, .path = path, .name = name, .line = line };
  char block[TL_INPUT_BLOCK_SIZE];
  gssize size;

  while ((size = tl_input_read (input, block, sizeof block, &damage)) > 0)
    {
      if (g_cancellable_set_error_if_cancelled (cancellable, error))
        return FALSE;
      feed (&self, block, size);
    }

  if (damage != NULL)
    tl_traceset_warn (traceset, path, self.offset, "%s", damage->message);
  finish (&self);
  return TRUE;
}
