#include "readers/ftrace/text-patterns.h"

#include "readers/common/lexer.h"
#include "readers/ftrace/task-state.h"
#include "readers/spool/values.h"

#define MAX_FIELDS 9
#define MAX_SHORT_TEXT 64
#define MINOR_BITS 20
#define MAX_ERRNO 4095

#define IO_CLASS_SHIFT 13
#define IO_HINT_SHIFT 3

/* In a format, each of these takes the next field's name. Everything else matches itself.
 *   %d decimal       %u unsigned decimal   %x hexadecimal   %X a list of those
 *   %c short text    %s any text           %r a system call's result
 *   %t task's state  %v MAJOR,MINOR        %p an I/O priority
 * A field without a name is dropped. */
typedef struct
{
  const char *events; /* A name, or its beginning and a star. */
  const char *format;
  const char *fields[MAX_FIELDS];
} Pattern;

#define SWITCH_FIELDS                                                                              \
  "prev_comm", "prev_pid", "prev_prio", "prev_state", "next_comm", "next_pid", "next_prio"

#define REQUEST "%v %c %u (%c) %u + %u"
#define REQUEST_FIELDS "dev", "rwbs", "bytes", "cmd", "sector", "nr_sector"
#define COMPLETION "%v %c (%c) %u + %u"
#define COMPLETION_FIELDS "dev", "rwbs", "cmd", "sector", "nr_sector"
#define BIO "%v %c %u + %u"
#define BIO_FIELDS "dev", "rwbs", "sector", "nr_sector"

static const Pattern patterns[] = {
  { "sched_switch",
    "prev_comm=%c prev_pid=%d prev_prio=%d prev_state=%t ==> next_comm=%c next_pid=%d next_prio=%d",
    { SWITCH_FIELDS } },
  { "sched_wak*", "comm=%c pid=%d prio=%d target_cpu=%d", { "comm", "pid", "prio", "target_cpu" } },
  { "sys_enter", "NR %d (%X)", { "id", "args" } },
  { "sys_exit", "NR %d = %d", { "id", "ret" } },
  { "sys_exit_*", "%r", { "ret" } },
  { "irq_handler_entry", "irq=%d name=%s", { "irq", "name" } },
  { "sched_process_exec", "filename=%s pid=%d old_pid=%d", { "filename", "pid", "old_pid" } },
  { "sched_process_fork",
    "comm=%c pid=%d child_comm=%c child_pid=%d",
    { "comm", "pid", "child_comm", "child_pid" } },
  { "task_newtask",
    "pid=%d comm=%c clone_flags=%x oom_score_adj=%d",
    { "pid", "comm", "clone_flags", "oom_score_adj" } },
  { "task_rename",
    "pid=%d oldcomm=%c newcomm=%c oom_score_adj=%d",
    { "pid", "oldcomm", "newcomm", "oom_score_adj" } },

  { "block_*", REQUEST " %p [%c]", { REQUEST_FIELDS, "ioprio", "comm" } },
  { "block_*", REQUEST " [%c]", { REQUEST_FIELDS, "comm" } },
  { "block_rq_*", COMPLETION " %p [%d]", { COMPLETION_FIELDS, "ioprio", "error" } },
  { "block_rq_*", COMPLETION " [%d]", { COMPLETION_FIELDS, "error" } },
  { "block_bio_complete", BIO " [%d]", { BIO_FIELDS, "error" } },
  { "block_bio_remap", BIO " <- (%v) %u", { BIO_FIELDS, "old_dev", "old_sector" } },
  { "block_rq_remap", BIO " <- (%v) %u %u", { BIO_FIELDS, "old_dev", "old_sector", "nr_bios" } },
  { "block_*", BIO " [%c]", { BIO_FIELDS, "comm" } },
  { "block_split", "%v %c %u / %u [%c]", { "dev", "rwbs", "sector", "new_sector", "comm" } },
  { "block_*", "%v sector=%u size=%u", { "dev", "sector", "size" } },
  { "block_plug", "[%c]", { "comm" } },
  { "block_unplug", "[%c] %d", { "comm", "nr_rq" } },

  { "workqueue_*", "work struct %x: function %s", { "work", "function" } },
  { "workqueue_*", "work struct %x function=%s", { "work", "function" } },
  { "workqueue_*", "work struct %x", { "work" } },
  { "workqueue_queue_work",
    "work struct=%x function=%s workqueue=%c req_cpu=%d cpu=%d",
    { "work", "function", "workqueue", "req_cpu", "cpu" } },

  { "function", "%s <-%c", { "ip", "parent_ip" } },
  { "tracing_mark_write", "%s", { "buf" } },
  { "print", "%c: %s", { "ip", "buf" } },

  /* As trace-cmd prints them with its plug-ins. */
  { "sched_switch", "%c:%d [%d] %t ==> %c:%d [%d]", { SWITCH_FIELDS } },
  { "sched_wak*",
    "%c:%d [%d] success=%d CPU:%d",
    { "comm", "pid", "prio", "success", "target_cpu" } },
  { "sched_wak*", "%c:%d [%d]%c CPU:%d", { "comm", "pid", "prio", NULL, "target_cpu" } },
};

static gboolean
scan_hex_list (const char **text, const char *name, TlValueList *values)
{
  guint index = values->length;
  guint64 number;

  tl_value_list_append (values, name, TL_VALUE_ARRAY);
  do
    {
      if (!tl_lex_hex (text, &number))
        return FALSE;
      tl_values_add_hex (values, NULL, number);
    }
  while (tl_lex_literal (text, ", "));

  tl_value_list_close (values, index, values->length - index - 1);
  return TRUE;
}

/* `CLASS,HINT,LEVEL`. trace-cmd prints the class's number if the kernel did not give its name. */
static gboolean
scan_io_priority (const char **text, guint64 *priority)
{
  static const char *const classes[] = { "none", "rt", "be", "idle", [7] = "invalid" };
  guint64 class = 0, hint, level;

  while (class < G_N_ELEMENTS (classes) &&
         (classes[class] == NULL || !tl_lex_literal (text, classes[class])))
    class ++;

  if ((class == G_N_ELEMENTS (classes) && !tl_lex_hex (text, &class)) ||
      !tl_lex_literal (text, ",") || !tl_lex_digits (text, 10, &hint) ||
      !tl_lex_literal (text, ",") || !tl_lex_digits (text, 10, &level))
    return FALSE;

  *priority = class << IO_CLASS_SHIFT | hint << IO_HINT_SHIFT | level;
  return TRUE;
}

/* It is printed in hexadecimal, so a 32-bit kernel's errors have only 32 bits. */
static gboolean
scan_result (const char **text, TlValue *value)
{
  if (!tl_lex_hex (text, &value->u))
    return FALSE;
  if (value->u <= G_MAXUINT32 && value->u > G_MAXUINT32 - MAX_ERRNO)
    value->i = (gint32) value->u;
  return TRUE;
}

static gboolean
scan_number (const char **text, char kind, const char *name, TlValueList *values)
{
  if (kind == 'X')
    return scan_hex_list (text, name, values);

  TlValue *value = tl_values_add_int (values, name, 0);
  guint64 major, minor;

  switch (kind)
    {
    case 'u':
      value->type = TL_VALUE_UNSIGNED;
      return tl_lex_digits (text, 10, &value->u);

    case 'x':
      value->type = TL_VALUE_UNSIGNED;
      value->base = 16;
      return tl_lex_hex (text, &value->u);

    case 'r':
      return scan_result (text, value);

    case 'p':
      return scan_io_priority (text, &value->u);

    case 't':
      value->labels = &tl_ftrace_task_states;
      return tl_ftrace_lex_task_state (text, &value->i);

    case 'v':
      if (!tl_lex_digits (text, 10, &major) || !tl_lex_literal (text, ",") ||
          !tl_lex_digits (text, 10, &minor))
        return FALSE;
      value->u = major << MINOR_BITS | minor;
      return TRUE;

    default:
      return tl_lex_int (text, &value->i);
    }
}

static gboolean match (const char *format, const char *const *fields, const char *text,
                       TlValueList *values);

/* Tries ever longer text, until the rest of the format matches too. */
static gboolean
match_text (const char *format, const char *const *fields, const char *text, gsize max_length,
            TlValueList *values)
{
  guint n_values = values->length;

  for (gsize length = 0; length <= max_length; length++)
    {
      if (text[length] != *format)
        continue;

      values->length = n_values;
      if (*fields != NULL)
        tl_values_add_text (values, *fields, text, length);
      if (match (format, fields + 1, text + length, values))
        return TRUE;
    }
  return FALSE;
}

static gboolean
match (const char *format, const char *const *fields, const char *text, TlValueList *values)
{
  while (*format != '\0')
    {
      if (*format != '%')
        {
          if (*text++ != *format++)
            return FALSE;
          continue;
        }

      char kind = format[1];

      format += 2;
      if (kind == 'c' || kind == 's')
        return match_text (format, fields, text,
                           kind == 'c' ? strnlen (text, MAX_SHORT_TEXT) : strlen (text), values);
      if (!scan_number (&text, kind, *fields++, values))
        return FALSE;
    }
  return *text == '\0';
}

static gboolean
is_for_event (const Pattern *pattern, const char *name)
{
  const char *glob = pattern->events;

  while (*glob != '\0' && *glob == *name)
    glob++, name++;
  return *glob == '*' || *glob == *name;
}

gboolean
tl_ftrace_match_pattern (const char *name, const char *text, TlValueList *values)
{
  guint n_values = values->length;

  for (gsize i = 0; i < G_N_ELEMENTS (patterns); i++)
    {
      if (is_for_event (&patterns[i], name) &&
          match (patterns[i].format, patterns[i].fields, text, values))
        return TRUE;
      values->length = n_values;
    }
  return FALSE;
}
