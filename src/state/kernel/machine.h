/* The inside of the kernel state, and the steps that all its transitions are made of. */
#pragma once

#include "core/base/hints.h"
#include "state/kernel/kernel-state.h"

/* The kernel's own limits. An event with a larger number counts as a contradiction. */
#define TL_TID_LIMIT (4 * 1024 * 1024)
#define TL_CPU_LIMIT 8192

#define TL_TID_PAGE_LENGTH 1024
#define TL_N_SOFTIRQS 32
#define TL_MAX_OBSERVERS 16

typedef struct
{
  guint16 index;
  char *name; /* Unique: see host-names.c. */
  TlTrace *first_trace;
  TlTrace *scheduler_trace; /* The trace that has its switches; nullable. */
  TlTime next_start;        /* When another CPU's recording begins; TL_TIME_MIN before any has. */
  TlTime lost_until;        /* Until then, a gap may hide that a thread is running. */

  GPtrArray *cpus;    /* By number; some numbers have none. */
  GPtrArray *threads; /* Living threads, except the idle ones. */
  TlThread **tid_pages[TL_TID_LIMIT / TL_TID_PAGE_LENGTH];
} TlHost;

/* A TID whose thread changed or died since the last checkpoint. */
typedef struct
{
  guint32 host;
  gint32 tid;
} TlChangedTid;

/* One observer's callback. A list of them ends with an entry that has no function. */
typedef struct
{
  GCallback func;
  gpointer data;
} TlListener;

/* Each kind of notice has its own list, with only the observers that want it. */
#define TL_NOTICE(member) (G_STRUCT_OFFSET (TlKernelObserver, member) / sizeof (GCallback))
#define TL_N_NOTICES (sizeof (TlKernelObserver) / sizeof (GCallback))

struct _TlKernelState
{
  TlTime now;
  TlThreadId last_thread;
  guint64 n_contradictions;
  GPtrArray *hosts;
  GPtrArray *cpus; /* By id. */

  guint32 epoch;        /* 0 unless checkpoints are being made. */
  GArray *changed_tids; /* TlChangedTid */

  TlTracesetContext *context;
  TlStringTable *strings;
  GPtrArray *trace_hosts; /* By the trace's index. */
  GHashTable *contexts;   /* From a class to the fields that tell its thread. */
  GPtrArray *excerpts;    /* The traces whose excerpts have the state of their hosts. */
  GString *event_comm;
  TlHookId start_hooks[2];
  TlStringId softirq_names[TL_N_SOFTIRQS];

  gboolean is_muted;
  TlListener listeners[TL_N_NOTICES][TL_MAX_OBSERVERS + 1];
  GCallback muted_funcs[TL_N_NOTICES]; /* Each list's first function, kept here while muted. */
};

#define TL_NOTIFY(state, member, ...)                                                              \
  for (const TlListener *it_ = (state)->listeners[TL_NOTICE (member)]; it_->func != NULL; it_++)   \
  ((__typeof__ (((TlKernelObserver *) NULL)->member)) it_->func) (it_->data, __VA_ARGS__,          \
                                                                  (state)->now)

/* host-names.c */

/* What the trace says that its machine is called, or "". */
const char *tl_trace_get_machine_name (TlTrace *trace);
/* Names the hosts from index @first on. */
void tl_machine_name_hosts (TlKernelState *state, guint first);

/* hosts.c */

TlHost *tl_machine_get_trace_host (TlKernelState *state, TlTrace *trace);
void tl_host_free (TlHost *host);
/* Returns: (nullable): see TlSurvey. */
GHashTable *tl_host_get_followed_tids (const TlHost *host);

/* Returns: NULL for an impossible number. */
TL_RARELY_CALLED TlCpu *tl_machine_add_cpu (TlKernelState *state, TlHost *host, gint32 number);

static inline TlHost *
tl_machine_get_host (TlKernelState *state, guint index)
{
  return g_ptr_array_index (state->hosts, index);
}

static inline TlCpu *
tl_host_find_cpu (const TlHost *host, gint32 number)
{
  return (guint) number < host->cpus->len ? g_ptr_array_index (host->cpus, number) : NULL;
}

/* Whether anything is known of it yet. */
static inline gboolean
tl_host_has_begun (const TlHost *host)
{
  return host->cpus->len > 0 || host->threads->len > 0;
}

static inline TlCpu *
tl_machine_ensure_cpu (TlKernelState *state, TlHost *host, gint32 number)
{
  TlCpu *cpu = tl_host_find_cpu (host, number);

  return TL_LIKELY (cpu != NULL) ? cpu : tl_machine_add_cpu (state, host, number);
}

/* threads.c */

static inline TlThread *
tl_host_find_thread (const TlHost *host, gint64 tid)
{
  TlThread **page = (guint64) tid < TL_TID_LIMIT ? host->tid_pages[tid / TL_TID_PAGE_LENGTH] : NULL;

  return page ? page[tid % TL_TID_PAGE_LENGTH] : NULL;
}

/* These two only update the host's tables, and notify no observer. The host owns its threads. */
void tl_host_insert_thread (TlHost *host, TlThread *thread);
void tl_host_remove_thread (TlHost *host, TlThread *thread);

/* Makes a thread in an unknown state, and notifies no observer. TID 0 makes an idle thread. */
TlThread *tl_machine_new_thread (TlKernelState *state, TlHost *host, gint32 tid);
void tl_machine_announce_thread (TlKernelState *state, TlThread *thread);
TL_RARELY_CALLED void tl_machine_announce_description (TlKernelState *state,
                                                       const TlThread *thread);
void tl_machine_kill_thread (TlKernelState *state, TlThread *thread);

/* Returns: whether the name changed. */
gboolean tl_thread_set_name (TlThread *thread, const char *name, gsize length);

static inline gboolean
tl_tid_is_valid (gint64 tid)
{
  return tid > 0 && tid < TL_TID_LIMIT;
}

TL_RARELY_CALLED void tl_machine_mark_changed (TlKernelState *state, TlThread *thread);

/* Call this after changing a thread that is not running, so that the next checkpoint saves it. */
static inline void
tl_machine_touch (TlKernelState *state, TlThread *thread)
{
  if (TL_UNLIKELY (thread->epoch != state->epoch))
    tl_machine_mark_changed (state, thread);
}

/* Returns: the thread with @tid, created with @name if it is new. @name and the result can be
 * NULL. */
TL_RARELY_CALLED TlThread *tl_machine_add_thread (TlKernelState *state, TlHost *host, gint64 tid,
                                                  const TlEvent *event, const TlField *name);

G_ALWAYS_INLINE static inline TlThread *
tl_machine_ensure_thread (TlKernelState *state, TlHost *host, gint64 tid, const TlEvent *event,
                          const TlField *name)
{
  TlThread *thread = tl_host_find_thread (host, tid);

  if (TL_UNLIKELY (thread == NULL))
    return tl_machine_add_thread (state, host, tid, event, name);

  tl_machine_touch (state, thread);
  return thread;
}

/* machine.c */

static inline gboolean
tl_thread_is_on_cpu (const TlThread *thread)
{
  return thread->running_since != TL_TIME_NONE;
}

static inline gboolean
tl_thread_was_switched_in (const TlThread *thread)
{
  return thread->switches > 0 || thread->has_run_earlier;
}

/* Whether the CPU is in a gap, so that its events cannot be trusted to give its state. */
static inline gboolean
tl_machine_is_losing (const TlKernelState *state, const TlCpu *cpu)
{
  return state->now < cpu->lost_until;
}

static inline void
tl_cpu_set_mode (TlCpu *cpu, TlMode mode, TlStringId submode)
{
  static const guint8 statuses[] = { TL_CPU_RUNNING, TL_CPU_USER, TL_CPU_SYSCALL, TL_CPU_IRQ,
                                     TL_CPU_SOFTIRQ };

  cpu->mode = mode;
  cpu->submode = submode;
  cpu->status = statuses[mode];
}

static inline TlThreadStatus
tl_mode_to_thread_status (TlMode mode)
{
  static const guint8 statuses[] = { TL_THREAD_RUNNING, TL_THREAD_USER, TL_THREAD_SYSCALL,
                                     TL_THREAD_INTERRUPTED, TL_THREAD_INTERRUPTED };

  return statuses[mode];
}

/* Recomputes the status and mode of the CPU and its thread, and notifies the observers. */
static inline void
tl_machine_update_cpu (TlKernelState *state, TlCpu *cpu)
{
  TlThread *thread = cpu->current;

  if (cpu->depth > 0)
    {
      const TlHandler *handler = &cpu->handlers[cpu->depth - 1];

      tl_cpu_set_mode (cpu, handler->kind == TL_HANDLER_SOFTIRQ ? TL_MODE_SOFTIRQ : TL_MODE_IRQ,
                       handler->name);
    }
  else if (TL_LIKELY (thread != NULL))
    {
      tl_cpu_set_mode (cpu, thread->mode, thread->syscall);
      if (thread == cpu->idle)
        cpu->status = TL_CPU_IDLE;
    }
  else
    {
      tl_cpu_set_mode (cpu, TL_MODE_UNKNOWN, 0);
      cpu->status = TL_CPU_UNKNOWN;
    }

  if (TL_LIKELY (thread != NULL))
    thread->status = tl_mode_to_thread_status (cpu->mode);
  TL_NOTIFY (state, cpu_changed, cpu);
}

/* Changes the mode of the CPU's @thread, which is not idle and not interrupted. */
static inline void
tl_machine_set_mode (TlKernelState *state, TlCpu *cpu, TlThread *thread, TlMode mode,
                     TlStringId syscall)
{
  thread->mode = mode;
  thread->syscall = syscall;
  thread->status = tl_mode_to_thread_status (mode);
  tl_cpu_set_mode (cpu, mode, syscall);
  TL_NOTIFY (state, cpu_changed, cpu);
}

static inline void
tl_machine_count_in_queue (TlKernelState *state, TlCpuId id, int change)
{
  if (id == TL_CPU_ID_NONE)
    return;

  TlCpu *cpu = g_ptr_array_index (state->cpus, id);

  cpu->n_waiting += change;
  TL_NOTIFY (state, queue_changed, cpu);
}

/* Marks the thread's latest sleep or wait as unknown, after an event has contradicted it. */
TL_RARELY_CALLED void tl_machine_withdraw_wait (TlKernelState *state, TlThread *thread);

/* Takes a running thread off its CPU, which becomes unknown. */
TL_RARELY_CALLED void tl_machine_vacate (TlKernelState *state, const TlThread *thread);

/* After this or the next function, the caller must call tl_machine_update_cpu() and set the
 * thread's next status. */
static inline void
tl_machine_put_on_cpu (TlKernelState *state, TlThread *thread, TlCpu *cpu)
{
  if (TL_UNLIKELY (tl_thread_is_on_cpu (thread)))
    {
      state->n_contradictions++;
      tl_machine_vacate (state, thread);
    }
  else if (thread->status == TL_THREAD_WAIT_CPU && !tl_thread_is_idle (thread))
    {
      tl_machine_count_in_queue (state, thread->cpu, -1);
    }

  cpu->current = thread;
  cpu->current_id = thread->identity.id;
  thread->cpu = cpu->id;
  thread->running_since = state->now;
  thread->woken_at = TL_TIME_NONE;
  thread->waker = TL_WAKE_UNKNOWN;
  thread->has_pending_wake = FALSE;
}

static inline TlThread *
tl_machine_take_off_cpu (TlKernelState *state, TlCpu *cpu)
{
  TlThread *thread = g_steal_pointer (&cpu->current);

  cpu->current_id = TL_THREAD_NONE;
  if (thread != NULL)
    {
      tl_machine_touch (state, thread);
      thread->cpu_ns = tl_thread_get_cpu_ns (thread, state->now);
      thread->running_since = TL_TIME_NONE;
    }

  return thread;
}

/* Gives a thread that is off the CPUs its status, and its place in a run queue. */
G_ALWAYS_INLINE static inline void
tl_machine_park (TlKernelState *state, TlThread *thread, TlThreadStatus status, TlCpuId cpu)
{
  gboolean can_queue = !tl_thread_is_idle (thread);

  if (TL_UNLIKELY (state->now < tl_machine_get_host (state, thread->identity.host)->lost_until ||
                   thread->is_unfollowed) &&
      status != TL_THREAD_ABSENT)
    status = TL_THREAD_UNKNOWN;

  if (TL_UNLIKELY (status == TL_THREAD_UNKNOWN))
    {
      thread->mode = TL_MODE_UNKNOWN;
      thread->syscall = 0;
      thread->syscall_since = thread->woken_at = TL_TIME_NONE;
      thread->has_pending_wake = FALSE;
      thread->width = TL_WIDTH_UNKNOWN;
      if (thread->status == TL_THREAD_UNKNOWN)
        return;
    }

  if (can_queue && thread->status == TL_THREAD_WAIT_CPU)
    tl_machine_count_in_queue (state, thread->cpu, -1);
  if (can_queue && status == TL_THREAD_WAIT_CPU)
    tl_machine_count_in_queue (state, cpu, +1);
  else
    thread->waker = TL_WAKE_UNKNOWN;

  thread->status = status;
  thread->cpu = cpu;
  TL_NOTIFY (state, thread_changed, thread);
}

/* Ends handlers whose exits will never come, down to @depth. */
void tl_machine_drop_handlers (TlKernelState *state, TlCpu *cpu, guint depth);

TlHandler tl_machine_describe_softirq (TlKernelState *state, guint number);

/* gaps.c: the start, lost events and the end. */

void tl_machine_watch_gaps (TlKernelState *state);
void tl_machine_await_start (TlKernelState *state);
/* Makes all of @host unknown from now on. */
void tl_machine_end_recording (TlKernelState *state, TlHost *host);

/* excerpt-reader.c */

void tl_machine_watch_excerpts (TlKernelState *state);

/* rules.c */

void tl_machine_bind_class (TlTracesetContext *context, const TlEventClass *klass, gpointer state);
