/* The rules that drive the kernel state, and what their hooks get. */
#pragma once

#include "state/kernel/machine.h"
#include "state/kernel/task-states.h"
#include "state/rules/architecture.h"
#include "state/rules/binder.h"
#include "state/rules/dialect.h"

#define TL_NOT_IN_PLACE (-1)

/* What a rule's hook gets as its data. */
typedef struct
{
  TlBoundRule bound;
  TlKernelState *state;
  TlHost *host;
  /* Each field's offset, if it is stored as the kernel's usual int; else TL_NOT_IN_PLACE. */
  gint32 int32_offsets[TL_RULE_MAX_FIELDS];
  gint32 comm_offsets[TL_RULE_MAX_FIELDS];

  TlStringId name; /* What the pattern's "*" matched. */
  int priority_offset;
  gboolean has_waking; /* Whether the trace records sched_waking... */
  gboolean has_wakeup; /* ...and sched_wakeup. */
  GHashTable *names;   /* From a number to a TlStringId, for the hook's own use. */

  /* For wake-ups: see interrupt-flags.h. */
  const TlField *interrupt_flags; /* Nullable. */
  gboolean lacks_handler_exits;
  gboolean ignores_softirq_flag;

  /* For switches. */
  TlStateEncoding encoding;
  gboolean has_thread_exits;
  gboolean has_softirq_exits;

  /* For system calls. */
  const TlArchitecture *architecture;
  TlWidth width;                /* Of every call of this class, if that is known. */
  gboolean has_32_bit_programs; /* The program that recorded the trace is 32-bit. */
  gboolean has_named_entries;
  TlStringId exec_names[2];
} TlBinding;

/* They are tried in this order. */
extern const TlRule tl_scheduler_rules[];
extern const TlRule tl_wakeup_rules[];
extern const TlRule tl_process_rules[];
extern const TlRule tl_identity_rules[];
extern const TlRule tl_interrupt_rules[];
extern const TlRule tl_syscall_rules[];

/* wakeups.c: for a wake-up's class, adds a hook that prefetches the thread. */
void tl_wakeups_look_ahead (TlTracesetContext *context, TlBinding *binding);

/* processes.c: gives @thread a parent, unless it has one. @ppid is the parent of its process, so
 * the other threads of a process go beneath its first. */
void tl_machine_learn_parent (TlKernelState *state, TlHost *host, TlThread *thread, gint64 ppid);

/* identities.c: takes PIDs from the binding's class, if its events name the process that they ran
 * in, as with ftrace's TGID column, perf, or LTTng's contexts tid, pid and ppid. */
void tl_identities_watch_pids (TlTracesetContext *context, const TlBinding *binding);

/* Whether any event of the tracefile's channel can drive the state. */
gboolean tl_rules_apply_to (TlTracefile *tracefile);
/* Returns: 1 if its events enter an interrupt handler or a timer, -1 if they leave one, or else 0.
 */
int tl_rules_get_nesting_step (const TlEventClass *klass);

/* Every hook begins with this. Returns: the event's CPU, or NULL if it has none. */
static inline TlCpu *
tl_binding_begin (const TlBinding *binding, const TlEvent *event)
{
  binding->state->now = MAX (binding->state->now, event->time);
  return tl_machine_ensure_cpu (binding->state, binding->host, event->cpu);
}

static inline gint64
tl_binding_get_int (const TlBinding *binding, const TlEvent *event, guint field)
{
  return tl_event_get_int (event, binding->bound.fields[field]);
}

/* The slow paths of the two functions below. */
TL_RARELY_CALLED gint64 tl_binding_decode_int (const TlBinding *binding, const TlEvent *event,
                                               guint field, gint64 fallback);
TL_RARELY_CALLED gboolean tl_binding_decode_name (const TlBinding *binding, const TlEvent *event,
                                                  guint field, TlThread *thread);

/* The same, and faster for a field that is usually an int, such as a TID. */
static inline gint64
tl_binding_get_usual_int (const TlBinding *binding, const TlEvent *event, guint field,
                          gint64 fallback)
{
  gint32 value;

  if (TL_UNLIKELY (binding->int32_offsets[field] == TL_NOT_IN_PLACE))
    return tl_binding_decode_int (binding, event, field, fallback);

  memcpy (&value, event->payload + binding->int32_offsets[field], sizeof value);
  return GINT32_FROM_LE (value);
}

/* Returns: whether the name changed. */
static inline gboolean
tl_binding_rename (const TlBinding *binding, const TlEvent *event, guint field, TlThread *thread)
{
  gint32 offset = binding->comm_offsets[field];

  if (TL_LIKELY (offset != TL_NOT_IN_PLACE &&
                 memcmp (event->payload + offset, thread->identity.name, TL_COMM_SIZE) == 0))
    return FALSE;

  return tl_binding_decode_name (binding, event, field, thread);
}

/* wakeups.c: resolves @thread's is_preempted_or_asleep. A wake-up, or a switch-in without one, has
 * now shown that it had @status since it left its CPU. */
TL_RARELY_CALLED void tl_binding_settle_doubt (const TlBinding *binding, TlThread *thread,
                                               TlThreadStatus status);

/* interrupts.c: a real-time kernel can switch threads within a softirq, which then goes on when its
 * thread is back on the CPU. */
TL_RARELY_CALLED void tl_machine_suspend_softirq (TlKernelState *state, TlCpu *cpu);
TL_RARELY_CALLED void tl_machine_resume_softirq (TlKernelState *state, TlCpu *cpu);

/* processes.c: @thread called exec but is not its process's main thread, so it takes that thread's
 * TID. Returns: the new thread that replaces it. */
TlThread *tl_machine_take_over_process (TlKernelState *state, TlThread *thread, gint32 tid);
