/* What threads are called and which processes they belong to, where the scheduler does not say. */
#include "state/kernel/rules.h"

static void
rename_thread (const TlBinding *binding, const TlEvent *event, guint field, TlThread *thread)
{
  if (thread != NULL && tl_binding_rename (binding, event, field, thread))
    {
      tl_machine_touch (binding->state, thread);
      tl_machine_announce_description (binding->state, thread);
    }
}

static gboolean
has_name (const TlThread *thread, const TlEvent *event, const TlField *field)
{
  gsize length;
  const char *name = tl_event_get_text (event, field, &length);

  return length == strlen (thread->identity.name) &&
         memcmp (name, thread->identity.name, length) == 0;
}

enum
{
  RENAME_TID,
  RENAME_OLD,
  RENAME_NEW,
};

static TlHookResult
on_rename (const TlEvent *event, gpointer data)
{
  const TlBinding *binding = data;
  const TlCpu *cpu = tl_binding_begin (binding, event);
  TlThread *thread = NULL;

  /* Linux 6.14 leaves the TID out, though one thread can rename another. */
  if (binding->bound.fields[RENAME_TID] != NULL)
    thread = tl_host_find_thread (binding->host, tl_binding_get_int (binding, event, RENAME_TID));
  else if (cpu != NULL && cpu->current != NULL &&
           has_name (cpu->current, event, binding->bound.fields[RENAME_OLD]))
    thread = cpu->current;

  rename_thread (binding, event, RENAME_NEW, thread);
  return TL_HOOK_CONTINUE;
}

const TlRule tl_identity_rules[] = {
  { "task_rename", on_rename, { "?tid|pid", "oldcomm", "newcomm" } },
  { NULL },
};

/* Processes */

typedef struct
{
  TlKernelState *state;
  TlHost *host;
  const TlField *tid, *pid;
  const TlField *ppid;       /* Nullable. */
  const TlField *kernel_tid; /* Nullable. It differs if perf ran in a PID namespace. */
  const TlField *prev_comm;  /* Only a switch has it. */
} PidFields;

/* Exec from a thread gives it the TID of its process, which the switch has yet to find out. */
static gboolean
may_have_taken_over (const TlCpu *cpu, gint64 tid)
{
  return cpu != NULL && cpu->current != NULL && cpu->current->identity.pid == tid;
}

static TlHookResult
learn_pid (const TlEvent *event, gpointer data)
{
  const PidFields *fields = data;
  gint64 tid = tl_event_get_int (event, fields->tid);
  TlThread *thread = tl_host_find_thread (fields->host, tid);

  if (TL_LIKELY (thread != NULL && thread->identity.pid != TL_TID_NONE) || !tl_tid_is_valid (tid))
    return TL_HOOK_CONTINUE;

  gint64 pid = tl_event_get_int (event, fields->pid);

  if (!tl_tid_is_valid (pid) ||
      (fields->kernel_tid != NULL && tl_event_get_int (event, fields->kernel_tid) != tid))
    return TL_HOOK_CONTINUE;

  /* The switch is about to add its thread, and may be the only event that it has. */
  fields->state->now = MAX (fields->state->now, event->time);
  if (thread == NULL && fields->prev_comm != NULL &&
      !may_have_taken_over (tl_host_find_cpu (fields->host, event->cpu), tid))
    thread = tl_machine_add_thread (fields->state, fields->host, tid, event, fields->prev_comm);

  if (thread != NULL)
    {
      thread->identity.pid = pid;
      if (fields->ppid != NULL)
        tl_machine_learn_parent (fields->state, fields->host, thread,
                                 tl_event_get_int (event, fields->ppid));
      tl_machine_touch (fields->state, thread);
      tl_machine_announce_description (fields->state, thread);
    }
  return TL_HOOK_CONTINUE;
}

void
tl_identities_watch_pids (TlTracesetContext *context, const TlBinding *binding)
{
  const TlEventClass *klass = binding->bound.klass;
  PidFields fields = {
    .state = binding->state,
    .host = binding->host,
    .tid = tl_event_class_find_field (klass, TL_SCOPE_CONTEXT, "tid"),
    .pid = tl_event_class_find_field (klass, TL_SCOPE_CONTEXT, "pid"),
    .ppid = tl_event_class_find_field (klass, TL_SCOPE_CONTEXT, "ppid"),
    .prev_comm = tl_dialect_find_field (klass, "prev_comm"),
  };

  if (fields.pid == NULL)
    {
      fields.tid = tl_dialect_find_field (klass, "perf_tid");
      fields.pid = tl_dialect_find_field (klass, "perf_pid");
      fields.kernel_tid = tl_dialect_find_field (klass, "common_pid");
    }

  if (fields.tid != NULL && fields.pid != NULL)
    tl_traceset_context_add_event_hook (context, klass, TL_PRIORITY_STATE, learn_pid,
                                        g_memdup2 (&fields, sizeof fields), g_free);
}
