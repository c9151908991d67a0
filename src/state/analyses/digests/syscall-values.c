#include "state/analyses/digests/syscall-values.h"

#include "state/analyses/events/field-meanings.h"
#include "state/analyses/timelines/catalog.h"
#include "state/kernel/rules.h"
#include "state/model/scan.h"
#include "state/rules/dialect.h"

/* ftrace and perf can record an entry twice, and only the second names the arguments. */
#define MAX_ENTRY_LENGTH TL_MILLISECOND

typedef struct
{
  TlSyscallValues *values;
  TlThreadId thread;
  TlKernelState *state;
  gboolean is_returning; /* The present event ends the call. */
  gint64 result;
} Reading;

static void
read_fields (const TlEvent *event, GPtrArray *texts)
{
  static const char *const not_values[] = { "ret", "__syscall_nr", NULL };

  g_ptr_array_set_size (texts, 0);
  for (guint i = 0; i < event->klass->fields->len; i++)
    {
      const TlField *field = tl_event_class_get_field (event->klass, i);

      if (field->scope != TL_SCOPE_PAYLOAD || g_strv_contains (not_values, field->name) ||
          g_str_has_prefix (field->name, "common_") || g_str_has_prefix (field->name, "perf_"))
        continue;
      g_ptr_array_add (texts, g_strdup (field->name));
      g_ptr_array_add (texts, tl_field_spell_out (event, field));
    }
}

static gboolean
is_in_the_call (const Reading *reading, const TlThread *thread)
{
  return thread != NULL && thread->identity.id == reading->thread &&
         thread->syscall_since == reading->values->range.begin;
}

static void
on_syscall_ended (gpointer data, const TlCpu *cpu, gint64 result, TlTime now)
{
  Reading *reading = data;

  reading->is_returning = is_in_the_call (reading, cpu->current);
  reading->result = result;
}

static TlHookResult
on_event (const TlEvent *event, gpointer data)
{
  Reading *reading = data;
  TlSyscallValues *values = reading->values;
  TlBoundRule bound;

  if (reading->is_returning)
    {
      reading->is_returning = FALSE;
      values->range.end = event->time;
      if (tl_event_class_find_field (event->klass, TL_SCOPE_PAYLOAD, "ret") != NULL)
        values->result = tl_syscall_result_spell_out (event->klass->trace, reading->result);
      if (!g_str_equal (tl_dialect_get_name (event->klass), "sys_exit"))
        read_fields (event, values->outputs);
      return TL_HOOK_STOP;
    }

  /* The essential rules are those of exits. */
  if (is_in_the_call (reading, tl_kernel_state_get_event_thread (reading->state, event)) &&
      tl_trace_is_from_kernel (event->klass->trace) &&
      tl_rules_match (tl_syscall_rules, event->klass, &bound) && !bound.rule->is_essential)
    read_fields (event, values->arguments);
  return TL_HOOK_CONTINUE;
}

typedef struct
{
  TlStringId name;
  TlRange exit; /* Where the exit is, if the call has one. */
} ExitSearch;

/* An interrupt does not show whether the thread is still in the call. */
static gboolean
look_for_exit (const TlInterval *interval, gpointer data)
{
  ExitSearch *search = data;

  if (interval->payload.state != TL_THREAD_INTERRUPTED && interval->payload.detail != search->name)
    return FALSE;

  if (interval->payload.state != TL_THREAD_INTERRUPTED)
    search->exit.begin = interval->range.end;
  search->exit.end = tl_time_shift (interval->range.end, 1);
  return TRUE;
}

static void
read_range (Reading *reading, TlModel *model, TlRange range, GCancellable *cancellable)
{
  static const TlKernelObserver observer = { .syscall_ended = on_syscall_ended };
  g_autoptr (TlReplay) replay = tl_replay_new (model);

  reading->state = replay->state;
  tl_kernel_state_add_observer (replay->state, &observer, reading);
  tl_traceset_context_add_event_hook (replay->context, NULL, TL_PRIORITY_AFTER_STATE, on_event,
                                      reading, NULL);
  tl_scan_run (&(TlScan){ range, cancellable, .is_slice = TRUE }, replay, NULL);
}

/* Returns: (nullable): the call's name and start, as the kernel state has them. */
static TlSyscallValues *
find_call (TlModel *model, const TlThreadIdentity *identity, TlTime time)
{
  g_autoptr (TlReplay) replay = tl_replay_new (model);

  tl_replay_seek_time (replay, tl_time_shift (time, 1));

  const TlThread *thread =
      tl_kernel_state_find_thread (replay->state, identity->host, identity->tid);

  if (thread == NULL || thread->identity.id != identity->id || thread->mode != TL_MODE_SYSCALL ||
      thread->syscall == 0)
    return NULL;

  TlSyscallValues values = { thread->syscall,
                             { thread->syscall_since, TL_TIME_NONE },
                             g_ptr_array_new_with_free_func (g_free),
                             g_ptr_array_new_with_free_func (g_free) };

  return g_memdup2 (&values, sizeof values);
}

TlSyscallValues *
tl_syscall_values_read (TlModel *model, TlThreadId thread, TlTime time, GCancellable *cancellable)
{
  g_autoptr (TlCatalog) catalog = tl_model_ref_catalog (model);
  const TlThreadInfo *info = tl_catalog_get_thread (catalog, thread);
  TlSyscallValues *values = info ? find_call (model, &info->identity, time) : NULL;

  if (values == NULL || values->range.begin == TL_TIME_NONE)
    return values;

  TlTime entry = values->range.begin;
  Reading reading = { values, thread };
  ExitSearch search = { values->name, { time, tl_time_shift (time, 1) } };

  read_range (&reading, model, (TlRange){ entry, tl_time_shift (entry, MAX_ENTRY_LENGTH) },
              cancellable);
  if (values->range.end != TL_TIME_NONE)
    return values;

  tl_history_foreach (catalog->history, info->row, (TlRange){ time, TL_TIME_MAX }, 0, look_for_exit,
                      &search);
  read_range (&reading, model, search.exit, cancellable);
  return values;
}

void
tl_syscall_values_free (TlSyscallValues *self)
{
  g_ptr_array_unref (self->arguments);
  g_ptr_array_unref (self->outputs);
  g_free (self->result);
  g_free (self);
}
