#include "state/analyses/calls/listing/call-lines.h"

#include "core/text/digits.h"
#include "core/text/text.h"
#include "core/text/value-format.h"
#include "state/analyses/calls/call-walk.h"
#include "state/analyses/calls/listing/call-values.h"

#define INDENT 2
/* Beyond this, a line says its depth instead: a runaway recursion's indents would fill a disk. */
#define MAX_INDENT 1024

typedef struct
{
  TlCallLineFunc func;
  gpointer data;
  TlCallWalk *walk;
  gboolean merges;
  GString *arguments;
  GString *result;
  GArray *unfinished; /* TlCallLine */

  /* The latest classes found to have no values, which spares most events a look-up by name. */
  const TlEventClass *bare_entry;
  const TlEventClass *bare_exit;

  /* An entry waits, in case its exit comes next. */
  TlCallLine entry;
  guint64 entry_ordinal;
  gboolean has_entry;
} Lister;

static void
write_line (Lister *lister, const TlCallLine *line)
{
  if (!lister->func (line, lister->data))
    tl_call_walk_stop (lister->walk);
}

static void
flush_entry (Lister *lister)
{
  if (lister->has_entry)
    write_line (lister, &lister->entry);
  lister->has_entry = FALSE;
}

static TlCallLine
describe (Lister *lister, TlLineKind kind, const TlTask *task, const TlCall *call)
{
  const TlFunction *function =
      tl_call_catalog_get_function (tl_call_walk_get_catalog (lister->walk), call->function);

  return (TlCallLine){
    .kind = kind,
    .time = call->range.begin,
    .task = task->id,
    .tid = task->tid,
    .depth = call->depth,
    .function = call->function,
    .address = function->address,
    .is_schedule = function->kind == TL_FUNCTION_SCHEDULE,
    .thread = task->name,
    .name = tl_call_walk_get_name (lister->walk, call->function),
  };
}

static inline gboolean
can_have_values (const TlEvent *event, const TlEventClass **bare)
{
  if (event == NULL || event->klass == *bare)
    return FALSE;
  if (tl_event_class_has_call_values (event->klass))
    return TRUE;
  *bare = event->klass;
  return FALSE;
}

static void
write_backtrace (Lister *lister, const TlTask *task, const TlCall *call)
{
  for (guint depth = 0;; depth++)
    {
      const TlCall *caller = tl_call_walk_get_open_call (lister->walk, task->id, depth);

      if (caller == NULL || caller->ordinal == call->ordinal)
        return;

      TlCallLine line = describe (lister, TL_LINE_BACKTRACE, task, caller);

      line.time = call->range.begin;
      write_line (lister, &line);
    }
}

static void
on_entered (gpointer data, const TlTask *task, const TlCall *call, const TlEvent *event)
{
  Lister *lister = data;

  if (call->flags & (TL_CALL_INHERITED | TL_CALL_MUTED))
    return;

  flush_entry (lister);
  if (call->flags & TL_CALL_BACKTRACE)
    write_backtrace (lister, task, call);

  lister->entry = describe (lister, TL_LINE_ENTRY, task, call);
  lister->entry_ordinal = call->ordinal;
  lister->has_entry = TRUE;
  if (can_have_values (event, &lister->bare_entry) &&
      tl_call_append_arguments (g_string_truncate (lister->arguments, 0), event))
    lister->entry.arguments = lister->arguments->str;
}

static void
on_left (gpointer data, const TlTask *task, const TlCall *call, const TlEvent *event)
{
  Lister *lister = data;
  TlCallLine line = describe (lister, TL_LINE_EXIT, task, call);

  line.duration = tl_range_length (call->range);
  if ((call->flags & (TL_CALL_UNFINISHED | TL_CALL_MUTED)) == TL_CALL_UNFINISHED)
    {
      line.kind = TL_LINE_UNFINISHED;
      g_array_append_val (lister->unfinished, line);
    }

  if (call->flags & (TL_CALL_UNFINISHED | TL_CALL_ABANDONED | TL_CALL_MUTED))
    {
      flush_entry (lister);
      return;
    }

  if (call->flags & TL_CALL_INTERRUPTED)
    {
      line.kind = TL_LINE_INTERRUPTED;
      line.time = call->range.end;
      line.duration = 0;
    }
  else if (lister->has_entry && lister->entry_ordinal == call->ordinal && lister->merges)
    {
      line.kind = TL_LINE_CALL;
      line.arguments = lister->entry.arguments;
      lister->has_entry = FALSE;
    }
  else
    line.time = call->range.end;

  flush_entry (lister);
  if (can_have_values (event, &lister->bare_exit) &&
      tl_call_append_result (g_string_truncate (lister->result, 0), event))
    line.result = lister->result->str;
  write_line (lister, &line);
}

/* "major=+0 minor=+10" */
static void
append_note_fields (GString *out, const TlEvent *event, const TlValue *skipped)
{
  const TlEventClass *klass = event->klass;

  for (guint i = 0; i < klass->fields->len; i++)
    {
      const TlField *field = tl_event_class_get_field (klass, i);
      const TlValue *value = tl_event_get_value (event, field);

      if (field->scope != TL_SCOPE_PAYLOAD || value == skipped || value->type == TL_VALUE_NONE)
        continue;

      g_string_append_printf (out, "%s%s=", out->len > 0 ? " " : "", field->name);
      if (value->type == TL_VALUE_SIGNED && value->i >= 0 &&
          g_str_has_prefix (klass->name, "diff:"))
        g_string_append_c (out, '+');
      tl_value_append_text (out, value);
      if (g_str_has_suffix (klass->name, ":proc/statm"))
        g_string_append (out, "KB");
    }
}

static void
on_noted (gpointer data, const TlTask *task, guint depth, const TlEvent *event)
{
  Lister *lister = data;
  const char *class_name = event->klass->name;
  const TlValue *name_value = tl_event_find_value (event, TL_SCOPE_PAYLOAD, TL_FIELD_NAME);
  g_autofree char *name = name_value ? tl_value_to_string (name_value) : g_strdup (class_name);
  g_autoptr (GString) fields = g_string_new (NULL);
  TlCallLine line = {
    .kind = TL_LINE_NOTE,
    .time = event->time,
    .task = task->id,
    .tid = task->tid,
    .depth = depth,
    .thread = task->name,
    .name = name,
  };

  /* Outside any call, what happens to a thread is of no interest. */
  if (depth == 0 && g_str_has_prefix (class_name, TL_EVENT_TASK_PREFIX))
    return;

  if (g_str_equal (class_name, TL_EVENT_TASK_EXIT))
    line.name = "linux:task-exit";
  else if (g_str_equal (class_name, TL_EVENT_TASK_NAME))
    {
      line.name = "linux:task-name";
      g_string_printf (fields, "comm=\"%s\"", name);
    }
  else if (!tl_call_append_arguments (fields, event))
    append_note_fields (fields, event, name_value);

  line.arguments = fields->len > 0 ? fields->str : NULL;
  flush_entry (lister);
  write_line (lister, &line);
}

gboolean
tl_call_lines_foreach (TlModel *model, const TlCallQuery *query, TlCallLineFunc func, gpointer data,
                       GCancellable *cancellable, GError **error)
{
  static const TlCallObserver observer = { on_entered, on_left, on_noted };
  g_autoptr (TlCallWalk) walk = tl_call_walk_new (model, query->filter, query->range);
  g_autoptr (GString) arguments = g_string_new (NULL);
  g_autoptr (GString) result = g_string_new (NULL);
  g_autoptr (GArray) unfinished = g_array_new (FALSE, FALSE, sizeof (TlCallLine));
  gboolean merges = query->filter == NULL || !query->filter->without_merging;
  Lister lister = { func, data, walk, merges, arguments, result, unfinished };

  if (!tl_call_walk_run (walk, &observer, &lister, cancellable, error))
    return FALSE;

  flush_entry (&lister);
  for (guint i = 0; i < unfinished->len; i++)
    write_line (&lister, &g_array_index (unfinished, TlCallLine, i));
  return TRUE;
}

/* Text */

static void
append_around (GString *out, const char *before, const char *text, const char *after)
{
  tl_string_append (out, before);
  tl_text_append_printable (out, text, -1);
  tl_string_append (out, after);
}

static void
append_schedule (GString *out, const TlCallLine *line)
{
  if (line->kind == TL_LINE_ENTRY)
    append_around (out, "/* linux:sched-out", line->name + strlen (TL_SCHEDULE_NAME), " */");
  else
    append_around (out, "/* ", line->kind == TL_LINE_EXIT ? "linux:sched-in" : line->name, " */");
}

static void
append_call (GString *out, const TlCallLine *line, gboolean with_comments)
{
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

  if (line->kind == TL_LINE_EXIT && with_comments)
    append_around (out, " /* ", line->name, " */");
}

static void
append_note (GString *out, const TlCallLine *line)
{
  append_around (out, "/* ", line->name, "");
  if (line->arguments != NULL)
    append_around (out, " (", line->arguments, ")");
  tl_string_append (out, " */");
}

void
tl_call_line_append_text (const TlCallLine *self, guint indent, const TlCallFilter *filter,
                          GString *out)
{
  if (self->kind == TL_LINE_BACKTRACE)
    {
      g_string_append_printf (out, "/* [%2u] ", self->depth);
      append_around (out, "", self->name, " */");
      return;
    }

  if (indent > MAX_INDENT)
    g_string_append_printf (out, "[%u] ", self->depth);
  else
    tl_string_append_spaces (out, INDENT * indent);

  if (self->kind == TL_LINE_UNFINISHED)
    append_around (out, "/* ", self->name, " never returned */");
  else if (self->kind == TL_LINE_INTERRUPTED)
    append_around (out, "/* a gap hides the rest of ", self->name, " */");
  else if (self->is_schedule)
    append_schedule (out, self);
  else if (self->kind == TL_LINE_NOTE)
    append_note (out, self);
  else
    append_call (out, self, filter == NULL || !filter->without_comments);
}
