/* The command that prints every call, indented. */
#include "cli/calls/call-options.h"
#include "cli/calls/replay-writer.h"
#include "core/value-format.h"
#include "state/calls/call-values.h"
#include "state/calls/call-walk.h"

static char *column_list;
static gboolean no_merge;
static gboolean no_comment;

typedef struct
{
  TlReplayWriter *writer;
  TlCallWalk *walk;
  TlStringTable *strings;
  GString *arguments;
  GString *result;
  GArray *unfinished; /* TlReplayLine */
  gboolean has_written;

  /* An entry waits, in case its exit comes next. */
  TlReplayLine entry;
  guint64 entry_ordinal;
  gboolean has_entry;
} Replay;

static void
write_line (Replay *replay, const TlReplayLine *line)
{
  replay->has_written = TRUE;
  if (!tl_replay_writer_add (replay->writer, line))
    tl_call_walk_stop (replay->walk);
}

static void
flush_entry (Replay *replay)
{
  if (replay->has_entry)
    write_line (replay, &replay->entry);
  replay->has_entry = FALSE;
}

static TlReplayLine
describe (Replay *replay, TlLineKind kind, const TlTask *task, const TlCall *call)
{
  const TlFunction *function =
      tl_call_catalog_get_function (tl_call_walk_get_catalog (replay->walk), call->function);

  return (TlReplayLine){
    .kind = kind,
    .time = call->range.begin,
    .tid = task->tid,
    .depth = call->depth,
    .address = function->address,
    .is_schedule = function->kind == TL_FUNCTION_SCHEDULE,
    .thread = tl_string_table_get (replay->strings, task->name),
    .name = tl_call_walk_get_name (replay->walk, call->function),
  };
}

static void
write_backtrace (Replay *replay, const TlTask *task, const TlCall *call)
{
  for (guint depth = 0;; depth++)
    {
      const TlCall *caller = tl_call_walk_get_open_call (replay->walk, task->id, depth);

      if (caller == NULL || caller->ordinal == call->ordinal)
        return;

      TlReplayLine line = describe (replay, TL_LINE_BACKTRACE, task, caller);

      line.time = call->range.begin;
      write_line (replay, &line);
    }
}

static void
on_entered (gpointer data, const TlTask *task, const TlCall *call, const TlEvent *event)
{
  Replay *replay = data;

  if (call->flags & (TL_CALL_INHERITED | TL_CALL_MUTED))
    return;

  flush_entry (replay);
  if (call->flags & TL_CALL_BACKTRACE)
    write_backtrace (replay, task, call);

  replay->entry = describe (replay, TL_LINE_ENTRY, task, call);
  replay->entry_ordinal = call->ordinal;
  replay->has_entry = TRUE;
  if (tl_call_append_arguments (g_string_truncate (replay->arguments, 0), event))
    replay->entry.arguments = replay->arguments->str;
}

static void
on_left (gpointer data, const TlTask *task, const TlCall *call, const TlEvent *event)
{
  Replay *replay = data;
  TlReplayLine line = describe (replay, TL_LINE_EXIT, task, call);

  line.duration = tl_range_length (call->range);
  if ((call->flags & (TL_CALL_UNFINISHED | TL_CALL_MUTED)) == TL_CALL_UNFINISHED)
    {
      line.kind = TL_LINE_UNFINISHED;
      g_array_append_val (replay->unfinished, line);
    }

  if (call->flags & (TL_CALL_UNFINISHED | TL_CALL_ABANDONED | TL_CALL_MUTED))
    {
      flush_entry (replay);
      return;
    }

  if (replay->has_entry && replay->entry_ordinal == call->ordinal && !no_merge)
    {
      line.kind = TL_LINE_CALL;
      line.arguments = replay->entry.arguments;
      replay->has_entry = FALSE;
    }
  else
    line.time = call->range.end;

  flush_entry (replay);
  if (tl_call_append_result (g_string_truncate (replay->result, 0), event))
    line.result = replay->result->str;
  write_line (replay, &line);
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
  Replay *replay = data;
  const char *class_name = event->klass->name;
  const TlField *name_field =
      tl_event_class_find_field (event->klass, TL_SCOPE_PAYLOAD, TL_FIELD_NAME);
  const TlValue *name_value = name_field ? tl_event_get_value (event, name_field) : NULL;
  g_autofree char *name = name_value ? tl_value_to_string (name_value) : g_strdup (class_name);
  g_autoptr (GString) fields = g_string_new (NULL);
  TlReplayLine line = {
    .kind = TL_LINE_NOTE,
    .time = event->time,
    .tid = task->tid,
    .depth = depth,
    .thread = tl_string_table_get (replay->strings, task->name),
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
  flush_entry (replay);
  write_line (replay, &line);
}

static gboolean
run_replay (TlCli *cli, GError **error)
{
  static const TlCallObserver observer = { on_entered, on_left, on_noted };
  g_autoptr (TlReplayWriter) writer = tl_replay_writer_new (cli, column_list, !no_comment, error);
  g_auto (TlCallSubject) subject = { 0 };

  if (writer == NULL || !tl_call_subject_open (&subject, cli, NULL, error))
    return FALSE;

  g_autoptr (TlCallWalk) walk =
      tl_call_walk_new (subject.model, subject.query.filter, subject.query.range);
  g_autoptr (GString) arguments = g_string_new (NULL);
  g_autoptr (GString) result = g_string_new (NULL);
  g_autoptr (GArray) unfinished = g_array_new (FALSE, FALSE, sizeof (TlReplayLine));
  Replay replay = {
    writer, walk, tl_model_get_strings (subject.model), arguments, result, unfinished,
  };

  tl_replay_writer_begin (writer);
  if (!tl_call_walk_run (walk, &observer, &replay, tl_cli_get_cancellable (cli), error))
    return FALSE;

  flush_entry (&replay);
  for (guint i = 0; i < unfinished->len; i++)
    write_line (&replay, &g_array_index (unfinished, TlReplayLine, i));
  if (!replay.has_written)
    tl_call_subject_warn_empty (&subject, cli);
  return TRUE;
}

static const GOptionEntry options[] = {
  { "columns", 'f', 0, G_OPTION_ARG_STRING, &column_list,
    "The columns of the text format (duration,tid)", "LIST" },
  { "no-merge", 0, 0, G_OPTION_ARG_NONE, &no_merge, "Give every call two lines" },
  { "no-comment", 0, 0, G_OPTION_ARG_NONE, &no_comment, "Do not repeat the name at an exit" },
  TL_CALL_OPTION_ENTRIES,
  G_OPTION_ENTRY_NULL,
};

const TlCliCommand tl_replay_command = {
  .name = "replay",
  .summary = "Print every function call in time order, indented",
  .details = "The columns are duration, tid, time, elapsed, delta, addr and task.\n"
             "Calls that never returned are listed at the end.\n"
             "\n" TL_CALL_OPTIONS_HELP,
  .options = options,
  .run = run_replay,
};
