#include "state/analyses/events/field-meanings.h"

#include "core/text/value-format.h"
#include "state/kernel/latency-case.h"
#include "state/kernel/task-states.h"
#include "state/rules/constant-names.h"
#include "state/rules/dialect.h"

#include <glib/gi18n.h>

#define SIGNAL_CALLS                                                                               \
  "kill|tkill|tgkill|rt_sigaction|rt_sigqueueinfo|rt_tgsigqueueinfo|pidfd_send_signal"

#define POINTER_FIELDS "*addr|uaddr2|*buf|brk|utime|rqtp|rmtp|tp|vec|msg|act|oact|nset|oset"

typedef char *(*ExplainFunc) (const TlEventClass *klass, gint64 value);

static char *
name_error (TlTrace *trace, gint64 result)
{
  if (result >= 0 || result < -TL_MAX_ERRNO)
    return NULL;

  return g_strdup (tl_error_get_name (tl_error_numbering_of (trace), -result));
}

static char *
explain_error (const TlEventClass *klass, gint64 value)
{
  return name_error (klass->trace, value);
}

static char *
explain_task_state (const TlEventClass *klass, gint64 value)
{
  return g_strdup (tl_task_states_describe (klass->trace, value));
}

static char *
explain_priority (const TlEventClass *klass, gint64 value)
{
  return value == (gint16) value
             ? tl_priority_describe ((int) value + tl_dialect_get_priority_offset (klass))
             : NULL;
}

/* Names are separated by "|", and can have a "*". The first entry that fits wins. */
static const struct
{
  const char *events; /* If NULL, the entries to these system calls: */
  const char *calls;
  const char *fields;
  TlConstantNameFunc name;
  ExplainFunc explain; /* Instead of @name. */
} meanings[] = {
  { "sched_switch", NULL, "prev_state", NULL, explain_task_state },
  { "sched_*", NULL, "prio|prev_prio|next_prio|oldprio|newprio", NULL, explain_priority },
  { "signal_*", NULL, "sig", tl_name_signal },
  { "block_*", NULL, "rwbs", tl_name_block_flags },
  { "block_*", NULL, "dev|old_dev", tl_name_device },
  { "block_*", NULL, "error", NULL, explain_error },
  { "*syscall_exit_*|exit_syscall|sys_exit|sys_exit_*", NULL, "ret", NULL, explain_error },
  { NULL, "open|openat|open_by_handle_at", "flags", tl_name_open_flags },
  { NULL, "pipe2|dup3", "flags", tl_name_descriptor_flags },
  { NULL, "*", "dfd|olddfd|newdfd", tl_name_directory_descriptor },
  { NULL, "open|openat|creat|mkdir|mkdirat|chmod|fchmod|fchmodat", "mode", tl_name_file_mode },
  { NULL, "access|faccessat|faccessat2", "mode", tl_name_access_mode },
  { NULL, "lseek|llseek", "whence|origin", tl_name_seek_origin },
  { NULL, "mmap|mmap2|mmap_pgoff|mprotect", "prot", tl_name_protection },
  { NULL, "mmap|mmap2|mmap_pgoff", "flags", tl_name_mapping_flags },
  { NULL, "clone", "flags|clone_flags", tl_name_clone_flags },
  { NULL, "futex|futex_time32|futex_time64", "op", tl_name_futex_operation },
  { NULL, "clock_*|timer_create|timerfd_create", "which_clock|clockid", tl_name_clock },
  { NULL, "socket|socketpair", "family", tl_name_address_family },
  { NULL, SIGNAL_CALLS, "sig", tl_name_signal },
};

static gboolean
matches (const char *patterns, const char *name)
{
  g_auto (GStrv) list = g_strsplit (patterns, "|", -1);

  for (char **pattern = list; *pattern != NULL; pattern++)
    if (g_pattern_match_simple (*pattern, name))
      return TRUE;
  return FALSE;
}

/* Returns: (nullable): the system call that events of that name enter. */
static const char *
get_entered_call (const char *event)
{
  static const char *const prefixes[] = {
    "syscall_entry_", "compat_syscall_entry_", "sys_enter_", "sys_", "compat_sys_",
  };

  for (guint i = 0; i < G_N_ELEMENTS (prefixes); i++)
    if (g_str_has_prefix (event, prefixes[i]))
      return event + strlen (prefixes[i]);
  return NULL;
}

static char *
explain_number (const TlEventClass *klass, const char *field, gint64 value)
{
  const char *event = tl_dialect_get_name (klass);
  const char *call = get_entered_call (event);

  for (guint i = 0; i < G_N_ELEMENTS (meanings); i++)
    {
      gboolean fits_event = meanings[i].events ? matches (meanings[i].events, event)
                                               : call && matches (meanings[i].calls, call);

      if (!fits_event || !matches (meanings[i].fields, field))
        continue;
      if (meanings[i].explain != NULL)
        return meanings[i].explain (klass, value);

      /* These constants have 32 bits, which a tracer may have widened with or without the sign. */
      return value >= G_MININT32 && value <= G_MAXUINT32
                 ? meanings[i].name (tl_family_of (klass->trace), (guint32) value)
                 : NULL;
    }
  return NULL;
}

/* ftrace and perf have rwbs in letters: any preflush, the operation, and then its flags. */
static char *
explain_block_letters (const char *letters, gsize length)
{
  static const char *const words[] = {
    ['W'] = "write", ['R'] = "read",     ['D'] = "discard",    ['N'] = "no data",
    ['S'] = "sync",  ['M'] = "metadata", ['A'] = "read-ahead", ['E'] = "secure",
  };
  g_autoptr (GString) text = g_string_new (NULL);
  gboolean has_operation = FALSE;

  for (gsize i = 0; i < length && letters[i] != '\0'; i++)
    {
      guchar letter = letters[i];
      const char *word = letter < G_N_ELEMENTS (words) ? words[letter] : NULL;
      gboolean is_preflush = i == 0 && length > 1 && memchr ("WRDFN", letters[1], 5) != NULL;

      if (letter == 'F')
        word = has_operation ? "FUA" : is_preflush ? "preflush" : "flush";
      if (word == NULL)
        return NULL;
      has_operation |= letter != 'F' || !is_preflush;
      g_string_append_printf (text, "%s%s", i > 0 ? " | " : "", word);
    }
  return text->len > 0 ? g_strdup (text->str) : NULL;
}

static char *
explain (const TlEventClass *klass, const TlField *field, const TlValue *value)
{
  if (field->scope != TL_SCOPE_PAYLOAD || !tl_trace_is_from_kernel (klass->trace))
    return NULL;
  if (value->type == TL_VALUE_STRING && g_str_equal (field->name, "rwbs"))
    return explain_block_letters (value->bytes, value->length);
  return tl_value_type_is_integer (value->type) ? explain_number (klass, field->name, value->i)
                                                : NULL;
}

/* LTTng declares most pointers of system calls as plain integers. */
static gboolean
is_address (const TlEventClass *klass, const TlField *field, const TlValue *value)
{
  return tl_value_type_is_integer (value->type) && value->i != 0 &&
         tl_trace_is_from_kernel (klass->trace) && matches ("*syscall_e*", klass->name) &&
         matches (POINTER_FIELDS, field->name);
}

char *
tl_field_spell_out (const TlEvent *event, const TlField *field)
{
  const TlValue *value = tl_event_get_value (event, field);
  g_autofree char *meaning = explain (event->klass, field, value);

  if (is_address (event->klass, field, value))
    return g_strdup_printf ("0x%" G_GINT64_MODIFIER "x", value->i);
  if (meaning == NULL)
    return tl_value_to_string (value);

  /* The meaning replaces the trace's own labels, which for prev_state can be of the wrong bits. */
  TlValue bare = *value;

  bare.labels = NULL;

  g_autofree char *number = tl_value_to_string (&bare);

  return g_strdup_printf ("%s (%s)", number, meaning);
}

char *
tl_syscall_result_spell_out (TlTrace *trace, gint64 result)
{
  g_autofree char *error = name_error (trace, result);

  if (error != NULL)
    return g_strdup_printf ("%" G_GINT64_FORMAT " (%s)", result, error);

  /* So large a result is an address, as from mmap(). */
  if (result > G_MAXUINT32 || result < G_MININT32)
    return g_strdup_printf ("0x%" G_GINT64_MODIFIER "x", result);
  return g_strdup_printf ("%" G_GINT64_FORMAT, result);
}
