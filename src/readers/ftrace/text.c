#include "readers/ftrace/text.h"

#include "readers/archive/input.h"
#include "readers/common/damage-count.h"
#include "readers/ftrace/builder.h"
#include "readers/ftrace/text-fields.h"
#include "readers/ftrace/text-line.h"
#include "readers/ftrace/text-order.h"
#include "readers/spool/values.h"

#define MAX_LINE_KIB 16
#define MAX_LINE_LENGTH (MAX_LINE_KIB * 1024)

#define TICKS_ADVICE "For times, record with another trace_clock, such as mono"

/* What became of a line. */
typedef enum
{
  LINE_READ,
  LINE_UNKNOWN,
  LINE_TOO_LONG,
  LINE_PAST_CPUS,
  LINE_PAST_BUFFERS,
  LINE_PAST_CLASSES,
  N_OUTCOMES,
} Outcome;

static const char *const skipped_lines[N_OUTCOMES] = {
  [LINE_UNKNOWN] = "that are not ftrace events",
  [LINE_TOO_LONG] = "longer than the limit of " G_STRINGIFY (MAX_LINE_KIB) " KiB",
  [LINE_PAST_CPUS] = "past the limit of " G_STRINGIFY (TL_FTRACE_MAX_CPUS) " CPUs",
  [LINE_PAST_BUFFERS] = "past the limit of " G_STRINGIFY (TL_FTRACE_MAX_BUFFERS) " instances",
  [LINE_PAST_CLASSES] =
      "past the limit of " G_STRINGIFY (TL_SPOOL_MAX_INFERRED_CLASSES) " kinds of event",
};

typedef struct
{
  TlFtraceBuilder *builder;
  TlFtraceOrder order;
  GString *name;

  char line_end; /* 0 before the first block. */
  GString *line; /* So far, and cut at just past the limit. */
  gint64 line_offset;
  gint64 offset;
  gboolean follows_note; /* trace-cmd prints the instance before a note, not before its event. */
  gboolean mixes_files;

  TlDamageCount outcomes[N_OUTCOMES];
} Parser;

static char *
trim (char *line)
{
  return g_strchomp (line) +
         (g_str_has_prefix (line, TL_BYTE_ORDER_MARK) ? strlen (TL_BYTE_ORDER_MARK) : 0);
}

/* A serial console's log can end its lines with CR alone. In other files a CR may be in a message.
 */
static char
find_line_end (const char *head, gsize size)
{
  /* An editor may have added an LF at the very end. */
  gsize length = size > 0 ? size - 1 : 0;

  return memchr (head, '\n', length) == NULL && memchr (head, '\r', length) != NULL ? '\r' : '\n';
}

gboolean
tl_ftrace_text_recognizes (const GString *head)
{
  const char line_end[] = { find_line_end (head->str, head->len), '\0' };
  g_auto (GStrv) lines = g_strsplit (head->str, line_end, -1);
  TlFtraceLine line;

  /* JSON can quote such lines. */
  if (head->str[0] == '{')
    return FALSE;

  for (char **text = lines; *text != NULL; text++)
    if (tl_ftrace_line_parse (trim (*text), &line) == TL_FTRACE_LINE_EVENT)
      return TRUE;
  return g_str_has_prefix (head->str, "# tracer: ");
}

static Outcome
add_event (Parser *self, const TlFtraceLine *line, char *body)
{
  TlFtraceBuilder *builder = self->builder;
  TlValueList *values = &builder->values;
  char *text = tl_ftrace_parse_name (body, self->name);

  tl_ftrace_builder_begin_event (builder, line->tid, line->comm, line->comm_length);
  if (line->has_pid)
    tl_values_add_int (values, "pid", line->pid);
  if (line->has_flags && tl_ftrace_event_has_flags (self->name->str))
    tl_values_add_hex (values, "common_flags", line->flags);

  guint n_contexts = values->length;

  tl_ftrace_parse_fields (self->name->str, text, values);

  const TlEventClass *klass =
      tl_spool_infer_class (builder->spool, builder->trace, self->name->str, values, n_contexts);

  if (klass == NULL)
    return LINE_PAST_CLASSES;

  if (line->counts_ticks && tl_trace_get_clock (builder->trace) != TL_CLOCK_TICKS)
    tl_trace_count_ticks (builder->trace, TICKS_ADVICE);
  builder->offset = self->line_offset;
  tl_ftrace_builder_end_event (builder, klass,
                               tl_ftrace_order_place (&self->order, builder, line->cpu, line->time),
                               line->cpu);
  return LINE_READ;
}

static gboolean
select_buffer (Parser *self, const TlFtraceLine *line, TlFtraceLineKind kind)
{
  gboolean keeps_buffer =
      self->follows_note && kind == TL_FTRACE_LINE_EVENT && line->instance_length == 0;

  self->follows_note = kind != TL_FTRACE_LINE_EVENT;
  self->mixes_files |= g_strstr_len (line->instance, line->instance_length, ".dat") != NULL;
  return keeps_buffer ||
         tl_ftrace_builder_select_buffer (self->builder, line->instance, line->instance_length);
}

static Outcome
parse_line (Parser *self)
{
  gboolean is_too_long = self->line->len > MAX_LINE_LENGTH;
  char *text = trim (self->line->str);
  TlFtraceLine line;
  TlFtraceLineKind kind = tl_ftrace_line_parse (text, &line);
  Outcome outcome = LINE_READ;

  if (kind == TL_FTRACE_LINE_UNKNOWN)
    return LINE_UNKNOWN;
  if (kind == TL_FTRACE_LINE_COMMENT)
    return LINE_READ;
  if (line.cpu >= TL_FTRACE_MAX_CPUS)
    return LINE_PAST_CPUS;
  if (!select_buffer (self, &line, kind))
    return LINE_PAST_BUFFERS;

  if (kind == TL_FTRACE_LINE_OVERRUN)
    tl_ftrace_builder_overwrite_buffer (self->builder, line.n_lost);
  else if (kind == TL_FTRACE_LINE_LOSS)
    tl_ftrace_builder_lose_events (self->builder, line.cpu, line.n_lost, TL_GAP_LOST);
  else if (kind == TL_FTRACE_LINE_EVENT)
    outcome = is_too_long ? LINE_TOO_LONG : add_event (self, &line, text + line.body);

  if (outcome != LINE_READ)
    tl_ftrace_builder_lose_events (self->builder, line.cpu, 1, TL_GAP_DAMAGED);
  return outcome;
}

static void
end_line (Parser *self)
{
  tl_damage_count_add (&self->outcomes[parse_line (self)], self->line_offset);
  g_string_truncate (self->line, 0);
  self->line_offset = self->offset;
}

static void
feed (Parser *self, const char *bytes, gsize size)
{
  if (self->line_end == 0)
    self->line_end = find_line_end (bytes, size);

  while (size > 0)
    {
      const char *newline = memchr (bytes, self->line_end, size);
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

  if (self->line->len > 0 && self->line->str[self->line->len - 1] != '\n')
    tl_trace_warn (trace, NULL, self->line_offset,
                   "the last line has no end, so it may be cut short");
  if (self->line->len > 0)
    end_line (self);

  for (Outcome outcome = LINE_UNKNOWN; outcome < N_OUTCOMES; outcome++)
    {
      g_autofree char *what = g_strdup_printf ("lines %s were skipped", skipped_lines[outcome]);

      tl_damage_count_warn (&self->outcomes[outcome], trace, what,
                            ". If they matter, open the trace.dat instead");
    }

  if (self->mixes_files)
    tl_trace_warn (trace, NULL, TL_OFFSET_NONE,
                   "it is a report of several files, which are read as one machine. If they are "
                   "of several, open the .dat files instead");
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
  g_autoptr (GArray) printed_times = g_array_new (FALSE, TRUE, sizeof (TlTime));
  Parser self = {
    .builder = builder, .order.printed_times = printed_times, .name = name, .line = line
  };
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
