/* An event's line has one of three layouts, each after an optional `INSTANCE:`.
 *
 *   usual     COMM-TID (TGID) [CPU] FLAGS SECONDS: BODY     where TGID and FLAGS are optional
 *   latency   COMM-TID CPUFLAGS TIME: BODY
 *   verbose   COMM TID CPU BITS PREEMPT INDEX [CLOCK] TIME (+DELAY): BODY
 *
 * A name can hold any character, so parsing starts from what follows it and works outward. */
#include "readers/ftrace/text-line.h"

#include "readers/common/lexer.h"
#include "readers/ftrace/builder.h"

/* How far into a line the CPU can be. */
#define MAX_TASK_WIDTH 256
#define LATENCY_COMM_WIDTH 8

#define BLANKS " \t"
#define DIGITS "0123456789"

/* The bits of common_flags. */
enum
{
  IRQS_OFF = 0x01,
  NEED_RESCHED = 0x04,
  HARDIRQ = 0x08,
  SOFTIRQ = 0x10,
  PREEMPT_RESCHED = 0x20,
  NMI = 0x40,
  BH_OFF = 0x80,
};

/* Times */

static gboolean
scan_decimal (const char **text, TlTime unit, TlTime *time, gboolean *has_point)
{
  guint64 whole;

  if (!tl_lex_digits (text, 10, &whole))
    return FALSE;

  *has_point = tl_lex_literal (text, ".");
  if (whole >= (guint64) TL_TIME_MAX / (*has_point ? unit : 1))
    return FALSE;

  *time = whole * (*has_point ? unit : 1);
  for (unit /= 10; *has_point && g_ascii_isdigit (**text); unit /= 10)
    *time += (*(*text)++ - '0') * unit;
  return TRUE;
}

/* `1.5:`, or the latency format's `15us+:`, whose last mark shows the delay to the next line.
 * Clocks that count something other than time print neither a point nor a unit. */
static gboolean
scan_time (const char **text, TlFtraceLine *line)
{
  const char *next = *text;
  gboolean is_time;

  if (!scan_decimal (&next, TL_SECOND, &line->time, &is_time))
    return FALSE;

  if (!is_time && tl_lex_literal (&next, "us"))
    {
      if (__builtin_mul_overflow (line->time, TL_MICROSECOND, &line->time))
        return FALSE;
      next += strspn (next, " +!#*@$");
      is_time = TRUE;
    }

  if (!tl_lex_literal (&next, ":"))
    return FALSE;
  line->counts_ticks = !is_time;
  *text = next;
  return TRUE;
}

/* `trace-cmd report --ts-diff` prints the step from the previous line, as `(+123)`. */
static gboolean
find_body (const char *text, const char *after_time, TlFtraceLine *line)
{
  const char *body = tl_lex_skip_blanks (after_time);
  const char *next = body;
  gint64 step;

  if (tl_lex_literal (&next, "(+") && tl_lex_int (&next, &step) && tl_lex_literal (&next, ")"))
    body = tl_lex_skip_blanks (next);

  line->body = body - text;
  return *body != '\0';
}

/* Flags */

static guint8
decode_flag (char letter, gsize column)
{
  if (column == 0)
    return (strchr ("dD", letter) ? IRQS_OFF : 0) | (strchr ("bD", letter) ? BH_OFF : 0);
  if (column == 1)
    return (strchr ("NnBb", letter) ? NEED_RESCHED : 0) |
           (strchr ("NpBL", letter) ? PREEMPT_RESCHED : 0);

  /* Real-time kernels have another column before this one. */
  return (strchr ("hHZ", letter) ? HARDIRQ : 0) | (strchr ("sH", letter) ? SOFTIRQ : 0) |
         (strchr ("zZ", letter) ? NMI : 0);
}

/* Takes a word such as `dNh2.`, and the blanks after it. */
static void
scan_flags (const char **text, TlFtraceLine *line)
{
  gsize length = strcspn (*text, BLANKS);

  line->has_flags = length >= strlen ("d.h") && strchr (".dDbX", **text) != NULL;
  line->flags = 0;
  for (gsize column = 0; line->has_flags && column < length; column++)
    if ((*text)[column] != '.')
      line->flags |= decode_flag ((*text)[column], column);
  *text = tl_lex_skip_blanks (*text + length);
}

/* Threads */

static const char *
skip_back (const char *start, const char *end, const char *characters)
{
  while (end > start && strchr (characters, end[-1]) != NULL)
    end--;
  return end;
}

/* Returns: whether the text from @start to @end is blank, or `INSTANCE:`. */
static gboolean
parse_instance (const char *start, const char *end, TlFtraceLine *line)
{
  end = skip_back (start, end, BLANKS);
  line->instance = MIN (tl_lex_skip_blanks (start), end);
  line->instance_length = end > start && end[-1] == ':' ? end - 1 - line->instance : 0;
  return end == start || end[-1] == ':';
}

/* Names are padded to @width, so an instance is whatever comes before that. */
static void
parse_comm (const char *start, const char *end, gsize width, TlFtraceLine *line)
{
  const char *comm = end - MIN ((gsize) (end - start), width);

  if (!parse_instance (start, comm, line))
    comm = start;
  line->comm = MIN (tl_lex_skip_blanks (comm), end);
  line->comm_length = end - line->comm;
}

/* `(   12)`, or `(-------)` if the kernel did not note it. */
static gboolean
scan_pid (const char **text, TlFtraceLine *line)
{
  const char *next = *text;

  if (!tl_lex_literal (&next, "("))
    return FALSE;

  next = tl_lex_skip_blanks (next);
  if (!tl_lex_int (&next, &line->pid))
    line->pid = TL_FTRACE_PID_UNKNOWN;
  next += strspn (next, "-");
  if (!tl_lex_literal (&next, ")"))
    return FALSE;

  line->has_pid = TRUE;
  *text = tl_lex_skip_blanks (next);
  return TRUE;
}

static gboolean
parse_task (const char *start, const char *end, TlFtraceLine *line)
{
  end = skip_back (start, end, BLANKS);
  if (end > start && end[-1] == ')')
    {
      const char *pid = skip_back (start, skip_back (start, end - 1, DIGITS "- "), "(");

      end = skip_back (start, pid, BLANKS);
      scan_pid (&pid, line);
    }

  const char *tid = skip_back (start, end, DIGITS);

  if (tid == end || tid == start || tid[-1] != '-')
    return FALSE;

  parse_comm (start, tid - 1, TL_FTRACE_COMM_SIZE, line);
  return tl_lex_int (&tid, &line->tid);
}

/* Layouts */

static gboolean
parse_usual_layout (const char *text, const char *bracket, TlFtraceLine *line)
{
  const char *next = bracket + 1;

  if (!tl_lex_digits (&next, 10, &line->cpu) || !tl_lex_literal (&next, "]") ||
      !parse_task (text, bracket, line))
    return FALSE;

  /* Linux 4.13 to 4.17 print the TGID after the CPU. */
  next = tl_lex_skip_blanks (next);
  scan_pid (&next, line);

  if (!scan_time (&next, line))
    {
      scan_flags (&next, line);
      if (!scan_time (&next, line))
        return FALSE;
    }
  return find_body (text, next, line);
}

static gboolean
parse_latency_layout (const char *text, const char *dash, TlFtraceLine *line)
{
  const char *next = dash + 1;

  if (!g_ascii_isdigit (*next) || !tl_lex_int (&next, &line->tid))
    return FALSE;

  next = tl_lex_skip_blanks (next);
  if (!tl_lex_digits (&next, 10, &line->cpu))
    return FALSE;

  scan_flags (&next, line);
  parse_comm (text, dash, LATENCY_COMM_WIDTH, line);
  return line->has_flags && scan_time (&next, line) && find_body (text, next, line);
}

/* Takes the number that ends the text before *@end. */
static gboolean
scan_number_back (const char *start, const char **end, guint base, guint64 *number)
{
  const char *last = skip_back (start, *end, BLANKS);
  const char *first = skip_back (start, last, DIGITS "abcdef");

  *end = first;
  return tl_lex_digits (&first, base, number) && first == last;
}

static gboolean
parse_verbose_layout (const char *text, const char *bracket, TlFtraceLine *line)
{
  const char *next = bracket + 1;
  const char *start = bracket;
  guint64 clock, index, preempt_count, flags, tid;
  gboolean is_time;

  if (!tl_lex_hex (&next, &clock) || !tl_lex_literal (&next, "] ") ||
      !scan_decimal (&next, TL_MILLISECOND, &line->time, &is_time) ||
      !tl_lex_literal (&next, is_time ? "ms (+" : " (+") || (next = strstr (next, "):")) == NULL)
    return FALSE;

  if (!scan_number_back (text, &start, 16, &index) ||
      !scan_number_back (text, &start, 16, &preempt_count) ||
      !scan_number_back (text, &start, 10, &flags) ||
      !scan_number_back (text, &start, 10, &line->cpu) ||
      !scan_number_back (text, &start, 10, &tid))
    return FALSE;

  line->comm = tl_lex_skip_blanks (text);
  line->comm_length = MAX (skip_back (text, start, BLANKS), line->comm) - line->comm;
  line->tid = tid;
  line->has_flags = TRUE;
  line->flags = flags;
  line->counts_ticks = !is_time;
  return find_body (text, next + strlen ("):"), line);
}

static gboolean
try_layout (gboolean (*parse) (const char *, const char *, TlFtraceLine *), const char *text,
            const char *anchor, TlFtraceLine *line)
{
  *line = (TlFtraceLine){ .instance = text };
  return parse (text, anchor, line);
}

static gboolean
parse_event (const char *text, TlFtraceLine *line)
{
  for (const char *next = text; *next != '\0' && next < text + MAX_TASK_WIDTH; next++)
    if (*next == '[' ? try_layout (parse_usual_layout, text, next, line) ||
                           try_layout (parse_verbose_layout, text, next, line)
                     : *next == '-' && try_layout (parse_latency_layout, text, next, line))
      return TRUE;
  return FALSE;
}

/* Other lines */

/* The kernel prints `CPU:1 [LOST 12 EVENTS]`, and trace-cmd `CPU:1 [12 EVENTS DROPPED]`. Either can
 * leave the number out. */
static TlFtraceLineKind
parse_cpu_note (const char *text, const char *note, TlFtraceLine *line)
{
  const char *next = note + strlen ("CPU:");

  parse_instance (text, note, line);
  if (!tl_lex_digits (&next, 10, &line->cpu) || !tl_lex_literal (&next, " ["))
    return TL_FTRACE_LINE_UNKNOWN;
  if (tl_lex_literal (&next, "SUBBUFFER START]"))
    return TL_FTRACE_LINE_PAGE;

  tl_lex_literal (&next, "LOST ");
  if (!tl_lex_digits (&next, 10, &line->n_lost))
    line->n_lost = 0;
  return g_str_has_prefix (tl_lex_skip_blanks (next), "EVENTS") ? TL_FTRACE_LINE_LOSS
                                                                : TL_FTRACE_LINE_UNKNOWN;
}

/* `KEPT/WRITTEN`, if @text has @label before it. */
static gboolean
find_overrun (const char *text, const char *label, TlFtraceLine *line)
{
  const char *next = tl_lex_find_after (text, label);
  guint64 n_kept, n_written;

  if (!tl_lex_digits (&next, 10, &n_kept) || !tl_lex_literal (&next, "/") ||
      !tl_lex_digits (&next, 10, &n_written) || n_written <= n_kept)
    return FALSE;

  line->n_lost = n_written - n_kept;
  return TRUE;
}

static TlFtraceLineKind
parse_comment (const char *text, TlFtraceLine *line)
{
  const char *next = text;

  /* The second is the header of the latency format. */
  if (find_overrun (text, "entries-in-buffer/entries-written: ", line) ||
      find_overrun (text, " us, #", line))
    return TL_FTRACE_LINE_OVERRUN;

  if (tl_lex_literal (&next, "##### CPU ") && tl_lex_digits (&next, 10, &line->cpu) &&
      tl_lex_literal (&next, " buffer started"))
    return TL_FTRACE_LINE_LOSS;
  return TL_FTRACE_LINE_COMMENT;
}

static gboolean
is_report_header (const char *text)
{
  return g_str_has_prefix (text, "cpus=") || g_str_has_prefix (text, "version = ") ||
         (g_str_has_prefix (text, "CPU ") && g_str_has_suffix (text, " is empty"));
}

TlFtraceLineKind
tl_ftrace_line_parse (const char *text, TlFtraceLine *line)
{
  if (*text != '#' && parse_event (text, line))
    return TL_FTRACE_LINE_EVENT;

  const char *start = tl_lex_skip_blanks (text);
  const char *note = strstr (text, "CPU:");

  *line = (TlFtraceLine){ .instance = text };
  if (*start == '#')
    return parse_comment (start, line);
  if (note != NULL)
    return parse_cpu_note (text, note, line);
  return *start == '\0' || is_report_header (start) ? TL_FTRACE_LINE_COMMENT
                                                    : TL_FTRACE_LINE_UNKNOWN;
}
