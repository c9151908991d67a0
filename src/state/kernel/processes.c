/* The lives of threads: fork, exec, exit, and the state dump for those that were there before. */
#include "state/kernel/rules.h"

/* The kernel hands out TIDs in a cycle, so one is hardly ever reused within a shorter time. */
#define TID_REUSE_TIME (2 * TL_SECOND)

static void
set_parent (TlThread *thread, const TlThread *parent)
{
  if (parent != NULL && parent != thread)
    {
      thread->identity.parent = parent->identity.id;
      thread->identity.ptid = parent->identity.tid;
    }
}

void
tl_machine_learn_parent (TlKernelState *state, TlHost *host, TlThread *thread, gint64 ppid)
{
  gint64 ptid = thread->identity.pid != thread->identity.tid ? thread->identity.pid : ppid;

  if (thread->identity.ptid == TL_TID_NONE && tl_tid_is_valid (ptid))
    set_parent (thread, tl_machine_ensure_thread (state, host, ptid, NULL, NULL));
}

/* A thread that is born now. Whoever had its TID is gone, even if no event said so. */
static TlThread *
give_birth (TlKernelState *state, TlHost *host, gint32 tid)
{
  TlThread *thread = tl_host_find_thread (host, tid);

  if (thread != NULL)
    tl_machine_kill_thread (state, thread);

  thread = tl_machine_new_thread (state, host, tid);
  thread->identity.birth = state->now;
  return thread;
}

enum
{
  FORK_PARENT_TID,
  FORK_PARENT_COMM,
  FORK_PARENT_PID,
  FORK_CHILD_TID,
  FORK_CHILD_COMM,
  FORK_CHILD_PID,
};

static gint32
get_pid (const TlBinding *binding, const TlEvent *event, guint field)
{
  gint64 pid = tl_bound_rule_get_int (&binding->bound, event, field, TL_TID_NONE);

  return tl_tid_is_valid (pid) ? pid : TL_TID_NONE;
}

static TlHookResult
on_fork (const TlEvent *event, gpointer data)
{
  const TlBinding *binding = data;
  TlKernelState *state = binding->state;
  gint64 parent_tid = tl_binding_get_int (binding, event, FORK_PARENT_TID);
  gint64 tid = tl_binding_get_int (binding, event, FORK_CHILD_TID);

  tl_binding_begin (binding, event);
  if (!tl_tid_is_valid (tid) || tid == parent_tid)
    {
      state->n_contradictions++;
      return TL_HOOK_CONTINUE;
    }

  TlThread *parent = tl_machine_ensure_thread (state, binding->host, parent_tid, event,
                                               binding->bound.fields[FORK_PARENT_COMM]);
  TlThread *child = give_birth (state, binding->host, tid);

  child->identity.pid = get_pid (binding, event, FORK_CHILD_PID);
  tl_binding_rename (binding, event, FORK_CHILD_COMM, child);
  set_parent (child, parent);

  if (parent != NULL)
    {
      /* It begins inside its parent's system call, whose entry it never made. */
      child->mode = parent->mode;
      child->syscall = parent->syscall;
      child->width = parent->width;
      child->identity.is_kernel_thread = parent->identity.is_kernel_thread;
    }

  if (parent != NULL && parent->identity.pid == TL_TID_NONE)
    {
      parent->identity.pid = get_pid (binding, event, FORK_PARENT_PID);
      TL_NOTIFY (state, thread_described, parent);
    }

  tl_machine_announce_thread (state, child);
  child->waker = TL_WAKER (TL_WAKE_FORK, child->identity.parent);
  tl_machine_park (state, child, TL_THREAD_WAIT_CPU, TL_CPU_ID_NONE);
  return TL_HOOK_CONTINUE;
}

TlThread *
tl_machine_take_over_process (TlKernelState *state, TlThread *thread, gint32 tid)
{
  TlHost *host = tl_machine_get_host (state, thread->identity.host);
  TlCpu *cpu = tl_thread_is_on_cpu (thread) ? g_ptr_array_index (state->cpus, thread->cpu) : NULL;
  TlThread *heir = give_birth (state, host, tid);

  heir->identity.pid = tid;
  heir->priority = thread->priority;
  heir->mode = thread->mode;
  heir->syscall = thread->syscall;
  heir->syscall_events = thread->syscall_events;
  heir->syscall_since = thread->syscall_since;
  heir->syscall_cpu_ns = thread->syscall_cpu_ns - tl_thread_get_cpu_ns (thread, state->now);
  tl_thread_set_name (heir, thread->identity.name, strlen (thread->identity.name));
  set_parent (heir, thread);
  tl_machine_announce_thread (state, heir);

  tl_machine_kill_thread (state, thread);
  if (cpu != NULL)
    {
      tl_machine_put_on_cpu (state, heir, cpu);
      tl_machine_update_cpu (state, cpu);
    }

  return heir;
}

enum
{
  EXEC_TID,
  EXEC_OLD_TID,
  EXEC_FILENAME,
};

static TlHookResult
on_exec (const TlEvent *event, gpointer data)
{
  const TlBinding *binding = data;
  TlKernelState *state = binding->state;
  const TlCpu *cpu = tl_binding_begin (binding, event);
  gint64 tid = tl_binding_get_int (binding, event, EXEC_TID);
  gint64 old_tid = tl_bound_rule_get_int (&binding->bound, event, EXEC_OLD_TID, tid);
  TlThread *caller = tl_host_find_thread (binding->host, old_tid);

  /* A switch may have shown the change of TID already. */
  if (old_tid != tid && tl_tid_is_valid (tid) && caller != NULL &&
      (cpu == NULL || cpu->current == NULL || cpu->current == caller))
    tl_machine_take_over_process (state, caller, tid);

  TlThread *thread = tl_machine_ensure_thread (state, binding->host, tid, NULL, NULL);

  if (thread == NULL)
    return TL_HOOK_CONTINUE;

  gsize length;
  const char *path = tl_event_get_text (event, binding->bound.fields[EXEC_FILENAME], &length);
  const char *slash = memrchr (path, '/', length);
  const char *name = slash ? slash + 1 : path;

  tl_thread_set_name (thread, name, MIN (length - (name - path), TL_COMM_SIZE - 1));
  thread->identity.pid = tid;
  thread->identity.is_kernel_thread = FALSE;
  TL_NOTIFY (state, thread_described, thread);
  return TL_HOOK_CONTINUE;
}

enum
{
  TID,
  COMM,
};

/* It goes on running; its life ends at its last switch. */
static TlHookResult
on_thread_exit (const TlEvent *event, gpointer data)
{
  const TlBinding *binding = data;

  tl_binding_begin (binding, event);

  TlThread *thread = tl_machine_ensure_thread (binding->state, binding->host,
                                               tl_binding_get_int (binding, event, TID), event,
                                               binding->bound.fields[COMM]);

  if (thread != NULL)
    thread->is_exiting = TRUE;
  return TL_HOOK_CONTINUE;
}

/* It matters only if the last switch was missed. By now the TID can be another thread's. */
static TlHookResult
on_free (const TlEvent *event, gpointer data)
{
  const TlBinding *binding = data;

  tl_binding_begin (binding, event);

  TlThread *thread = tl_host_find_thread (binding->host, tl_binding_get_int (binding, event, TID));

  if (thread != NULL && thread->is_exiting &&
      (thread->status == TL_THREAD_UNKNOWN || !tl_thread_was_switched_in (thread)) &&
      !tl_thread_is_on_cpu (thread))
    tl_machine_kill_thread (binding->state, thread);
  return TL_HOOK_CONTINUE;
}

enum
{
  DUMP_TID,
  DUMP_NAME,
  DUMP_PID,
  DUMP_PPID,
  DUMP_TYPE,
  DUMP_STATUS,
  DUMP_CPU,
};

enum
{
  DUMPED_WITHOUT_ADDRESS_SPACE = 1,

  DUMPED_WAIT_FORK = 1, /* In fact any thread that is running or runnable. */
  DUMPED_WAIT_CPU = 2,
  DUMPED_EXIT = 3,
  DUMPED_ZOMBIE = 4,
  DUMPED_RUNNING = 6,
  DUMPED_DEAD = 7,
};

static void
fill_identity (const TlBinding *binding, const TlEvent *event, TlThread *thread, gboolean is_zombie)
{
  TlThreadIdentity *identity = &thread->identity;

  /* In the second case, the name can be from an outdated dump. */
  if (identity->name[0] == '\0' ||
      (identity->pid == TL_TID_NONE && thread->status == TL_THREAD_UNKNOWN))
    tl_binding_rename (binding, event, DUMP_NAME, thread);
  if (identity->pid == TL_TID_NONE)
    identity->pid = get_pid (binding, event, DUMP_PID);
  tl_machine_learn_parent (binding->state, binding->host, thread,
                           get_pid (binding, event, DUMP_PPID));

  if (thread->mode == TL_MODE_UNKNOWN && !is_zombie)
    identity->is_kernel_thread = tl_bound_rule_get_int (&binding->bound, event, DUMP_TYPE, 0) ==
                                 DUMPED_WITHOUT_ADDRESS_SPACE;
  TL_NOTIFY (binding->state, thread_described, thread);
}

/* On @cpu, or on all the CPUs of @host if it is NULL. The dump does not tell a thread that runs
 * from one that waits to. */
static gboolean
knows_who_runs (const TlHost *host, const TlCpu *cpu)
{
  for (guint i = 0; cpu == NULL && i < host->cpus->len; i++)
    {
      const TlCpu *other = g_ptr_array_index (host->cpus, i);

      if (other != NULL && other->current == NULL)
        return FALSE;
    }
  return cpu == NULL || cpu->current != NULL;
}

/* Whether a gap follows in which a dumped thread can end and another take its TID, as when a
 * snapshot keeps the dump from its session's start. A gap without an end has no events after it. */
static gboolean
is_dump_outdated (const TlKernelState *state, const TlHost *host)
{
  for (guint i = 0; i < host->cpus->len; i++)
    {
      const TlCpu *cpu = g_ptr_array_index (host->cpus, i);

      if (cpu != NULL && cpu->lost_until != TL_TIME_MAX &&
          cpu->lost_until > tl_time_shift (state->now, TID_REUSE_TIME))
        return TRUE;
    }
  return FALSE;
}

/* The dump is made while the system runs, so it only fills in what events have not said. */
static TlHookResult
on_dumped_thread (const TlEvent *event, gpointer data)
{
  const TlBinding *binding = data;
  gint64 status = tl_binding_get_int (binding, event, DUMP_STATUS);
  gboolean is_zombie = status == DUMPED_EXIT || status == DUMPED_ZOMBIE || status == DUMPED_DEAD;
  gint64 tid = tl_binding_get_int (binding, event, DUMP_TID);

  tl_binding_begin (binding, event);

  /* A zombie's life is over, perhaps within this trace. */
  if (is_zombie && tl_host_find_thread (binding->host, tid) == NULL)
    return TL_HOOK_CONTINUE;

  TlThread *thread = tl_machine_ensure_thread (binding->state, binding->host, tid, event,
                                               binding->bound.fields[DUMP_NAME]);

  if (thread == NULL || is_dump_outdated (binding->state, binding->host))
    return TL_HOOK_CONTINUE;

  fill_identity (binding, event, thread, is_zombie);
  if (thread->status == TL_THREAD_UNKNOWN && !is_zombie)
    {
      gboolean is_runnable =
          status == DUMPED_WAIT_FORK || status == DUMPED_WAIT_CPU || status == DUMPED_RUNNING;
      const TlCpu *cpu = tl_host_find_cpu (
          binding->host, tl_bound_rule_get_int (&binding->bound, event, DUMP_CPU, TL_CPU_NONE));

      if (!is_runnable)
        tl_machine_park (binding->state, thread, TL_THREAD_BLOCKED, cpu ? cpu->id : TL_CPU_ID_NONE);
      else if (knows_who_runs (binding->host, cpu))
        tl_machine_park (binding->state, thread, TL_THREAD_WAIT_CPU,
                         cpu ? cpu->id : TL_CPU_ID_NONE);
    }

  return TL_HOOK_CONTINUE;
}

const TlRule tl_process_rules[] = {
  { "sched_process_fork",
    on_fork,
    { "parent_tid", "?parent_comm", "?parent_pid", "child_tid", "?child_comm", "?child_pid" } },
  /* In perf and ftrace, a "pid" is a thread. */
  { "sched_process_fork",
    on_fork,
    { "parent_pid|pid", "?parent_comm|comm", NULL, "child_pid", "?child_comm" } },
  { "sched_process_exec", on_exec, { "tid|pid", "?old_tid|old_pid", "filename" } },
  { "sched_process_exit", on_thread_exit, { "tid|pid", "?comm" } },
  { "sched_process_free", on_free, { "tid|pid" } },
  { "lttng_statedump_process_state",
    on_dumped_thread,
    { "tid", "?name", "?pid", "?ppid", "?type", "status", "?cpu" } },
  { NULL },
};
