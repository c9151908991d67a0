#include "state/analyses/plugins/plugin-pass.h"

#include "state/analyses/calls/calls-private.h"
#include "state/analyses/calls/symbols.h"
#include "state/analyses/plugins/plugin-fields.h"
#include "state/analyses/plugins/plugins.h"

typedef struct
{
  TlModel *model;
  TlScan *scan;
  TlTime begin;
  TlKernelState *state;
  TlPluginRows *rows;
  GPtrArray *fields;
  GPtrArray *event_hooks;
  GArray *call_hooks;
  TlCallCatalog *catalog;
  GPtrArray *function_names; /* By TlFunctionId; NULL until it is needed. */
  GHashTable *interrupted;   /* The ordinals of the calls that have no duration to tell. */
  TlPluginMarks *marks;      /* NULL unless the pass is for one plug-in's spans. */
  TlTracesetContext *context;
} Pass;

/* One plug-in's part in a pass. */
struct TracelightRun
{
  Pass *pass;
  guint plugin;
  void *data;
};

typedef struct
{
  TracelightRun *run;
  GPatternSpec *pattern;
  TracelightEventHook hook;
} EventHook;

typedef struct
{
  TracelightRun *run;
  TracelightCallHook entered;
  TracelightCallHook left;
} CallHooks;

/* Events */

static TlHookResult
on_event (const TlEvent *event, gpointer data)
{
  EventHook *hook = data;
  Pass *pass = hook->run->pass;

  if (event->time < pass->begin)
    return TL_HOOK_CONTINUE;

  TracelightThread thread = {
    tl_id_or_minus_one (tl_kernel_state_get_event_tid (pass->state, event)),
    tl_id_or_minus_one (tl_kernel_state_get_event_pid (pass->state, event)),
    tl_kernel_state_get_event_comm (pass->state, event),
  };
  TlPluginEvent wrapper = { { event->time, event->klass->name, &thread, event->cpu }, event };

  hook->hook (&wrapper.shown, hook->run->data);
  return TL_HOOK_CONTINUE;
}

static void
on_class (TlTracesetContext *context, const TlEventClass *klass, gpointer data)
{
  Pass *pass = data;
  g_autofree char *name = g_utf8_make_valid (klass->name, -1);

  for (guint i = 0; i < pass->event_hooks->len; i++)
    {
      EventHook *hook = g_ptr_array_index (pass->event_hooks, i);

      if (g_pattern_spec_match_string (hook->pattern, name))
        tl_traceset_context_add_event_hook (context, klass, TL_PRIORITY_BEFORE_STATE, on_event,
                                            hook, NULL);
    }
}

/* Calls */

static const char *
name_function (Pass *pass, TlFunctionId id)
{
  GPtrArray *names = pass->function_names;

  if (id >= names->len)
    g_ptr_array_set_size (names, (int) id + 1);
  if (names->pdata[id] == NULL)
    names->pdata[id] = (gpointer) tl_symbols_name_function (
        tl_symbols_get (pass->model), tl_call_catalog_get_function (pass->catalog, id));
  return names->pdata[id];
}

static void
tell_call (Pass *pass, const TlTask *task, const TlCall *call, gboolean is_entry)
{
  TlTime time = is_entry ? call->range.begin : call->range.end;

  if (time < pass->begin || call->flags & TL_CALL_RESUMED ||
      g_hash_table_contains (pass->interrupted, &call->ordinal) ||
      tl_call_catalog_get_function (pass->catalog, call->function)->kind == TL_FUNCTION_SCHEDULE)
    return;

  TracelightThread thread = { tl_id_or_minus_one (task->tid), tl_id_or_minus_one (task->pid),
                              tl_string_table_get (tl_model_get_strings (pass->model),
                                                   task->name) };
  TracelightCall shown = { time, is_entry ? 0 : tl_range_length (call->range),
                           name_function (pass, call->function), &thread, call->depth };

  for (guint i = 0; i < pass->call_hooks->len; i++)
    {
      CallHooks hooks = g_array_index (pass->call_hooks, CallHooks, i);
      TracelightCallHook hook = is_entry ? hooks.entered : hooks.left;

      if (hook)
        hook (&shown, hooks.run->data);
    }
}

static void
on_entered (gpointer pass, const TlTask *task, const TlCall *call, const TlEvent *event)
{
  tell_call (pass, task, call, TRUE);
}

static void
on_left (gpointer pass, const TlTask *task, const TlCall *call, const TlEvent *event)
{
  tell_call (pass, task, call, FALSE);
}

/* The interface */

static void
add_event_hook (TracelightRun *run, const char *pattern, TracelightEventHook hook)
{
  EventHook *entry = g_new (EventHook, 1);

  *entry = (EventHook){ run, g_pattern_spec_new (pattern), hook };
  g_ptr_array_add (run->pass->event_hooks, entry);
}

static void
free_event_hook (gpointer hook)
{
  g_pattern_spec_free (((EventHook *) hook)->pattern);
  g_free (hook);
}

static void
add_call_hooks (TracelightRun *run, TracelightCallHook entered, TracelightCallHook left)
{
  CallHooks hooks = { run, entered, left };

  g_array_append_val (run->pass->call_hooks, hooks);
}

static TracelightField *
find_field (TracelightRun *run, const char *name)
{
  TracelightField *field = tl_plugin_field_new (name);

  g_ptr_array_add (run->pass->fields, field);
  return field;
}

static TracelightRow *
add_state_row (TracelightRun *run, const char *name)
{
  return tl_plugin_rows_add (run->pass->rows, run->plugin, name, TL_ROW_STATES);
}

static TracelightRow *
add_counter_row (TracelightRun *run, const char *name)
{
  return tl_plugin_rows_add (run->pass->rows, run->plugin, name, TL_ROW_COUNTER);
}

G_GNUC_PRINTF (2, 3)
static void
print (TracelightRun *run, const char *format, ...)
{
  TlOutput *output = run->pass->scan->output;
  va_list arguments;

  if (output == NULL)
    return;

  va_start (arguments, format);
  g_string_append_vprintf (tl_output_get_buffer (output), format, arguments);
  va_end (arguments);
  tl_output_drain (output);
}

static void
add_mark (const Pass *pass, const char *key, const char *name, gboolean is_end)
{
  if (pass->marks == NULL || pass->context == NULL)
    return;

  TlPluginMark mark = {
    tl_traceset_context_get_ordinal (pass->context),
    tl_string_table_intern (pass->marks->strings, key ? key : "", -1),
    tl_string_table_intern (pass->marks->strings, name ? name : "", -1),
    key != NULL,
    is_end,
  };

  g_array_append_val (pass->marks->list, mark);
}

static void
begin_span (TracelightRun *run, const TracelightEvent *event, const char *key, const char *name)
{
  add_mark (run->pass, key, name, FALSE);
}

static void
end_span (TracelightRun *run, const TracelightEvent *event, const char *key)
{
  add_mark (run->pass, key, NULL, TRUE);
}

static const TracelightApi api = {
  .add_event_hook = add_event_hook,
  .add_call_hooks = add_call_hooks,
  .find_field = find_field,
  .get_integer = tl_plugin_get_integer,
  .get_number = tl_plugin_get_number,
  .get_text = tl_plugin_get_text,
  .add_state_row = add_state_row,
  .add_counter_row = add_counter_row,
  .set_state = tl_plugin_row_set_state,
  .set_counter = tl_plugin_row_set_counter,
  .print = print,
  .begin_span = begin_span,
  .end_span = end_span,
};

/* The pass */

static gboolean
read_events (Pass *pass, GError **error)
{
  static const TlCallObserver observer = { on_entered, on_left, NULL };
  g_autoptr (TlCallTracker) tracker = NULL;
  g_autoptr (TlReplay) replay = tl_replay_new (pass->model);
  TlTracesetContext *context = replay->context;
  TlTime last = tl_model_get_range (pass->model).end;

  pass->state = replay->state;
  pass->context = context;
  tl_traceset_context_add_class_hook (context, on_class, pass, NULL);
  if (pass->call_hooks->len > 0)
    {
      tracker = tl_call_tracker_new (context, pass->state, pass->catalog, &observer, pass);
      tl_calls_resume (pass->model, replay, tracker, pass->begin);
      /* The tracker must also see the events from the checkpoint to the range. */
      pass->scan->range.begin = TL_TIME_MIN;
    }

  if (!tl_scan_run (pass->scan, replay, error))
    return FALSE;
  if (tracker && pass->scan->range.end > last)
    tl_call_tracker_finish (tracker, last);
  return TRUE;
}

/* Runs @n_plugins, from the one at @first on. */
static TlPluginRows *
run_plugins (TlModel *model, TlScan *scan, guint first, guint n_plugins, TlPluginMarks *marks,
             GError **error)
{
  /* So that a plug-in can keep its state in static variables. */
  static GMutex one_at_a_time;
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&one_at_a_time);

  g_autoptr (TlPluginRows) rows = tl_plugin_rows_new (tl_model_get_range (model));
  g_autoptr (GPtrArray) fields =
      g_ptr_array_new_with_free_func ((GDestroyNotify) tl_plugin_field_free);
  g_autoptr (GPtrArray) event_hooks = g_ptr_array_new_with_free_func (free_event_hook);
  g_autoptr (GArray) call_hooks = g_array_new (FALSE, FALSE, sizeof (CallHooks));
  g_autoptr (TlCallCatalog) catalog = tl_call_catalog_new ();
  g_autoptr (GPtrArray) function_names = g_ptr_array_new ();
  g_autoptr (GArray) interruptions = tl_calls_dup_interruptions (model);
  g_autoptr (GHashTable) interrupted = tl_interruptions_dup_ordinals (interruptions, TL_TIME_MAX);
  Pass pass = {
    model,       scan,       scan->range.begin, NULL,           rows,        fields,
    event_hooks, call_hooks, catalog,           function_names, interrupted, marks,
  };
  g_autofree TracelightRun *runs = g_new (TracelightRun, n_plugins);

  for (guint i = 0; i < n_plugins; i++)
    {
      runs[i] = (TracelightRun){ &pass, first + i };
      runs[i].data = tl_plugins_get (first + i)->begin (&api, &runs[i]);
    }

  gboolean is_done = read_events (&pass, error);

  pass.context = NULL;
  for (guint i = 0; i < n_plugins; i++)
    if (tl_plugins_get (first + i)->end)
      tl_plugins_get (first + i)->end (runs[i].data);

  tl_plugin_rows_publish (rows);
  return is_done ? g_steal_pointer (&rows) : NULL;
}

TlPluginRows *
tl_plugins_run (TlModel *model, TlScan *scan, GError **error)
{
  return run_plugins (model, scan, 0, tl_plugins_count (), NULL, error);
}

TlPluginMarks *
tl_plugin_gather_marks (TlModel *model, guint plugin, GCancellable *cancellable, GError **error)
{
  TlPluginMarks *marks = g_new (TlPluginMarks, 1);

  *marks =
      (TlPluginMarks){ g_array_new (FALSE, FALSE, sizeof (TlPluginMark)), tl_string_table_new () };

  g_autoptr (TlPluginRows) rows =
      run_plugins (model, &(TlScan){ TL_RANGE_ALL, cancellable }, plugin, 1, marks, error);

  if (rows == NULL)
    g_clear_pointer (&marks, tl_plugin_marks_free);
  return marks;
}

void
tl_plugin_marks_free (TlPluginMarks *self)
{
  g_array_unref (self->list);
  tl_string_table_free (self->strings);
  g_free (self);
}
