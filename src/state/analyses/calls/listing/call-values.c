#include "state/analyses/calls/listing/call-values.h"

#include "core/text/value-format.h"

/* Looks for one entry or exit among the events of an instant. */
typedef struct
{
  const TlTask *task;
  const TlFunction *function;
  const char *name;
  const char *class_name;
  gboolean (*append) (GString *out, const TlEvent *event);
  GString *text;
  gboolean is_found;
} Search;

static gboolean
append_value (GString *out, const TlValue *value)
{
  if (value == NULL || value->type == TL_VALUE_NONE ||
      (value->length == 0 && (value->type == TL_VALUE_STRING || value->type == TL_VALUE_STRUCT)))
    return FALSE;

  if (value->type == TL_VALUE_STRING)
    g_string_append_len (out, value->bytes, value->length);
  else if (value->type != TL_VALUE_STRUCT)
    tl_value_append_text (out, value);
  else
    for (const TlValue *member = value + 1; member < tl_value_next (value);
         member = tl_value_next (member))
      {
        g_string_append_printf (out, "%s%s=", member > value + 1 ? ", " : "", member->name);
        tl_value_append_text (out, member);
      }
  return TRUE;
}

gboolean
tl_event_class_has_call_values (const TlEventClass *klass)
{
  return tl_event_class_find_field (klass, TL_SCOPE_PAYLOAD, TL_FIELD_ARGUMENTS) != NULL ||
         tl_event_class_find_field (klass, TL_SCOPE_PAYLOAD, TL_FIELD_RESULT) != NULL;
}

gboolean
tl_call_append_arguments (GString *out, const TlEvent *entry)
{
  return entry != NULL &&
         append_value (out, tl_event_find_value (entry, TL_SCOPE_PAYLOAD, TL_FIELD_ARGUMENTS));
}

gboolean
tl_call_append_result (GString *out, const TlEvent *exit)
{
  return (exit != NULL &&
          append_value (out, tl_event_find_value (exit, TL_SCOPE_PAYLOAD, TL_FIELD_RESULT))) ||
         tl_call_append_arguments (out, exit);
}

/* An event that lacks the field does not disagree. */
static gboolean
agrees (const TlEvent *event, TlScope scope, const char *name, guint64 number)
{
  const TlValue *value = tl_event_find_value (event, scope, name);

  return value == NULL || value->u == number;
}

static gboolean
has_name (const TlEvent *event, const char *name)
{
  const TlValue *value = tl_event_find_value (event, TL_SCOPE_PAYLOAD, TL_FIELD_NAME);

  return value == NULL || value->type != TL_VALUE_STRING || value->length == 0 ||
         (value->length == strlen (name) && memcmp (value->bytes, name, value->length) == 0);
}

static TlHookResult
on_event (const TlEvent *event, gpointer data)
{
  Search *search = data;
  const TlTask *task = search->task;

  if (tl_trace_get_index (event->klass->trace) != task->trace ||
      !g_str_equal (event->klass->name, search->class_name) ||
      !agrees (event, TL_SCOPE_CONTEXT, TL_FIELD_PID, task->pid) ||
      !agrees (event, TL_SCOPE_CONTEXT, TL_FIELD_TID, task->tid) ||
      !agrees (event, TL_SCOPE_CONTEXT, TL_FIELD_TRACK, task->track) ||
      !agrees (event, TL_SCOPE_PAYLOAD, TL_FIELD_ADDRESS, search->function->address) ||
      !has_name (event, search->name))
    return TL_HOOK_CONTINUE;

  search->is_found = search->append (search->text, event);
  return TL_HOOK_STOP;
}

static char *
read_at (TlModel *model, Search search, TlTime time)
{
  g_autoptr (TlTracesetContext) context = tl_traceset_context_new (tl_model_get_traceset (model));

  search.name = tl_string_table_get (tl_model_get_strings (model), search.function->name);
  search.text = g_string_new (NULL);
  tl_traceset_context_add_event_hook (context, NULL, TL_PRIORITY_DEFAULT, on_event, &search, NULL);
  tl_traceset_context_begin (context);
  tl_traceset_context_seek_time (context, time);
  tl_traceset_context_middle (context, TL_LIMIT_TIME (tl_time_shift (time, 1)));
  tl_traceset_context_end (context);
  return g_string_free (search.text, !search.is_found);
}

void
tl_call_read_values (TlModel *model, const TlTask *task, const TlFunction *function, TlRange range,
                     char **arguments, char **result)
{
  Search entry = { task, function, NULL, TL_EVENT_FUNCTION_ENTRY, tl_call_append_arguments };
  Search exit = { task, function, NULL, TL_EVENT_FUNCTION_EXIT, tl_call_append_result };

  *arguments = read_at (model, entry, range.begin);
  *result = read_at (model, exit, range.end);
}
