/* An event's line is `[INSTANCE:] COMM-TID [(TGID)] [CPU] [FLAGS] SECONDS: BODY`. A name can hold
 * any character, so parsing starts from the CPU's bracket and works outward. */
#include "readers/ftrace/text-line.h"

#include "readers/ftrace/builder.h"
#include "readers/ftrace/scan.h"

/* How far into a line the CPU can be. */
#define MAX_TASK_WIDTH 128

static gboolean
scan_cpu (const char **text, guint *cpu)
{
  guint64 number;

  if (!tl_scan_digits (text, 10, &number) || number >= TL_FTRACE_MAX_CPUS)
    return FALSE;
  *cpu = number;
  return TRUE;
}

/* Clocks that count something other than time print no point. */
static gboolean
scan_time (const char **text, TlTime *time)
{
  const char *next = *text;
  guint64 whole;

  if (!tl_scan_digits (&next, 10, &whole) || whole > TL_TIME_MAX)
    return FALSE;

  *time = whole;
  if (tl_scan_literal (&next, "."))
    {
      if (whole >= TL_TIME_MAX / TL_SECOND)
        return FALSE;

      *time *= TL_SECOND;
      for (TlTime unit = TL_SECOND / 10; g_ascii_isdigit (*next); unit /= 10)
        *time += (*next++ - '0') * unit;
    }

  if (!tl_scan_literal (&next, ":"))
    return FALSE;
  *text = next;
  return TRUE;
}

static const char *
skip_back (const char *start, const char *end, const char *characters)
{
  while (end > start && strchr (characters, end[-1]) != NULL)
    end--;
  return end;
}

static gboolean
parse_task (const char *start, const char *end, TlFtraceLine *line)
{
  end = skip_back (start, end, " \t");
  if (end > start && end[-1] == ')')
    end = skip_back (start, skip_back (start, end - 1, "0123456789- "), "( \t");

  const char *tid = skip_back (start, end, "0123456789");

  if (tid == end || tid == start || tid[-1] != '-')
    return FALSE;

  /* Names are padded to their longest, so an instance is whatever comes before that. */
  const char *comm = tid - 1 - MIN (tid - 1 - start, TL_FTRACE_COMM_SIZE);

  line->comm = tl_scan_skip_blanks (comm);
  line->comm_length = tid - 1 - line->comm;
  return tl_scan_int (&tid, &line->tid);
}

static gboolean
parse_event_around (const char *text, const char *bracket, TlFtraceLine *line)
{
  const char *next = bracket + 1;

  if (!scan_cpu (&next, &line->cpu) || !tl_scan_literal (&next, "]") ||
      !parse_task (text, bracket, line))
    return FALSE;

  next = tl_scan_skip_blanks (next);
  if (!scan_time (&next, &line->time))
    {
      const char *after_flags = next + strcspn (next, " \t");

      next = tl_scan_skip_blanks (after_flags);
      if (!scan_time (&next, &line->time))
        return FALSE;
    }

  line->body = tl_scan_skip_blanks (next) - text;
  return text[line->body] != '\0';
}

/* The kernel prints `CPU:1 [LOST 12 EVENTS]`, and trace-cmd `CPU:1 [12 EVENTS DROPPED]`. Either can
 * leave the number out. */
static gboolean
parse_loss (const char *text, TlFtraceLine *line)
{
  const char *next = strstr (text, "CPU:");

  if (next == NULL || !tl_scan_literal (&next, "CPU:") || !scan_cpu (&next, &line->cpu) ||
      !tl_scan_literal (&next, " ["))
    return FALSE;

  tl_scan_literal (&next, "LOST ");
  if (!tl_scan_digits (&next, 10, &line->n_lost))
    line->n_lost = 0;
  return g_str_has_prefix (tl_scan_skip_blanks (next), "EVENTS");
}

static gboolean
is_comment (const char *text)
{
  text = tl_scan_skip_blanks (text);
  return *text == '\0' || *text == '#' || g_str_has_prefix (text, "cpus=") ||
         g_str_has_prefix (text, "version = ") ||
         (g_str_has_prefix (text, "CPU ") && g_str_has_suffix (text, " is empty"));
}

TlFtraceLineKind
tl_ftrace_line_parse (const char *text, TlFtraceLine *line)
{
  if (*text == '#')
    return TL_FTRACE_LINE_COMMENT;

  for (const char *next = text; *next != '\0' && next < text + MAX_TASK_WIDTH; next++)
    if (*next == '[' && parse_event_around (text, next, line))
      return TL_FTRACE_LINE_EVENT;

  if (parse_loss (text, line))
    return TL_FTRACE_LINE_LOSS;
  return is_comment (text) ? TL_FTRACE_LINE_COMMENT : TL_FTRACE_LINE_UNKNOWN;
}
