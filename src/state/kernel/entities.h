/* The threads and CPUs of the kernel state. Only the state machine changes them. */
#pragma once

#include "core/base/string-table.h"
#include "core/base/timestamp.h"

/* Tracelight's own number for a thread, since the kernel reuses TIDs. The numbers are consecutive
 * from 1 across all hosts, and the same in every replay. */
typedef guint32 TlThreadId;
#define TL_THREAD_NONE 0

/* Dense from 0 across all hosts, unlike the kernel's CPU numbers. */
typedef guint16 TlCpuId;
#define TL_CPU_ID_NONE G_MAXUINT16

#define TL_TID_NONE (-1)
#define TL_PRIORITY_UNKNOWN G_MININT16
#define TL_COMM_SIZE 16
#define TL_MAX_HANDLER_DEPTH 8
#define TL_MAX_SUSPENDED_SOFTIRQS 4

typedef enum
{
  TL_THREAD_ABSENT, /* Not born yet, or dead. */
  TL_THREAD_UNKNOWN,
  TL_THREAD_USER,
  TL_THREAD_SYSCALL,
  TL_THREAD_RUNNING, /* In an unknown mode, or as a kernel thread. */
  TL_THREAD_INTERRUPTED,
  TL_THREAD_WAIT_CPU,
  TL_THREAD_BLOCKED,
} TlThreadStatus;

typedef enum
{
  TL_CPU_ABSENT,
  TL_CPU_UNKNOWN,
  TL_CPU_IDLE,
  TL_CPU_USER,
  TL_CPU_SYSCALL,
  TL_CPU_RUNNING, /* A thread in an unknown mode, or a kernel thread. */
  TL_CPU_IRQ,     /* Includes interrupt vectors. */
  TL_CPU_SOFTIRQ,
} TlCpuStatus;

/* A thread is in one of the first three; a CPU in any. */
typedef enum
{
  TL_MODE_UNKNOWN,
  TL_MODE_USER,
  TL_MODE_SYSCALL,
  TL_MODE_IRQ,
  TL_MODE_SOFTIRQ,
} TlMode;

/* Whether a program's pointers, or a system call's result, have 32 or 64 bits. */
typedef enum
{
  TL_WIDTH_UNKNOWN,
  TL_WIDTH_32,
  TL_WIDTH_64,
} TlWidth;

/* Why a thread waits for a CPU. */
typedef enum
{
  TL_WAKE_UNKNOWN,
  TL_WAKE_PREEMPTED, /* It never slept. The waker is the thread that took its place. */
  TL_WAKE_THREAD,
  TL_WAKE_FORK, /* The waker is its parent. */
  TL_WAKE_TIMER,
  TL_WAKE_DISK,
  TL_WAKE_NETWORK,
  TL_WAKE_INTERRUPT, /* Any other, or one that the trace does not record. */
} TlWakeCause;

/* Packs a TlWakeCause and, if the cause is a thread, a fork or a preemption, that thread. */
typedef guint32 TlWaker;
#define TL_WAKER(cause, thread) ((TlWaker) (thread) << 3 | (cause))
#define TL_WAKER_CAUSE(waker) ((TlWakeCause) ((waker) &7))
#define TL_WAKER_THREAD(waker) ((TlThreadId) (waker) >> 3)

typedef enum
{
  TL_HANDLER_IRQ,
  TL_HANDLER_VECTOR,
  TL_HANDLER_SOFTIRQ,
} TlHandlerKind;

/* An interrupt handler that is running. */
typedef struct
{
  TlTime since;
  gint32 number;
  TlStringId name;
  guint8 kind;         /* TlHandlerKind */
  guint8 cause;        /* The TlWakeCause of wake-ups that it makes. */
  TlTime suspended_ns; /* How long its thread was off the CPU, under a real-time kernel. */
} TlHandler;

typedef struct
{
  TlHandler handler;
  TlTime since;
  TlThreadId thread;
} TlSuspendedSoftirq;

/* Who a thread is. */
typedef struct
{
  TlTime birth; /* TL_TIME_NONE if the trace does not show its fork. */
  TlThreadId id;
  TlThreadId parent;
  gint32 tid; /* 0 for a CPU's idle thread. */
  gint32 pid; /* This and @ptid can be TL_TID_NONE. */
  gint32 ptid;
  guint16 host;
  guint8 is_kernel_thread;
  char name[TL_COMM_SIZE + 1]; /* Its latest name; terminated, but not always UTF-8. */
} TlThreadIdentity;

typedef struct
{
  guint8 status;   /* TlThreadStatus */
  guint8 mode;     /* TlMode */
  TlCpuId cpu;     /* Where it runs, is queued or last ran. */
  gint16 priority; /* On LTTng's scale for every tracer: 20 is nice 0, and real time is negative. */
  TlWaker waker;   /* In TL_THREAD_WAIT_CPU. */
  TlStringId syscall; /* "read", in TL_MODE_SYSCALL. */

  TlTime woken_at;       /* When a wake-up made it wait for a CPU; else TL_TIME_NONE. */
  TlTime syscall_since;  /* TL_TIME_NONE if the call's entry was not seen. */
  TlTime syscall_cpu_ns; /* Its CPU time at that entry. */
  TlTime running_since;  /* TL_TIME_NONE while it is off the CPUs. */
  TlTime cpu_ns;         /* From switch to switch, up to @running_since. */
  guint64 switches;      /* Times switched in. */

  TlThreadIdentity identity;

  /*< private >*/
  TlWaker pending_waker;   /* From a sched_waking at @woken_at, while it was still on a CPU. */
  guint32 epoch;           /* Of the checkpoint that will hold its latest change. */
  guint32 slot;            /* In its host's list of threads. */
  guint8 has_pending_wake; /* Between sched_waking and sched_wakeup. */
  guint8 syscall_events;   /* Which kinds of event reported its latest entry or exit. */
  guint8 width : 2;        /* TlWidth */
  guint8 is_exiting : 1;
  guint8 is_preempted_or_asleep : 1; /* Since @woken_at. Its next event will tell which. */
  guint8 has_completed_request : 1;  /* As a threaded handler, since it last slept. */
  guint8 is_unfollowed : 1;          /* Only other threads were recorded, so it lacks switches. */
  guint8 has_run_earlier : 1;        /* It was switched in before the excerpt that this is. */
} TlThread;

typedef struct
{
  TlCpuId id;
  guint16 host;
  gint32 number;
  guint8 status;           /* TlCpuStatus */
  guint8 mode;             /* TlMode: that of the innermost handler, or else of the thread. */
  guint8 error_numbering;  /* The TlErrorNumbering of its host. */
  TlStringId submode;      /* The name of that handler or system call, or 0. */
  TlThreadId current_id;   /* TL_THREAD_NONE when unknown... */
  TlThread *current;       /* ...and NULL. */
  guint n_waiting;         /* Threads in its run queue, without the current one. */
  TlTime queue_known_from; /* Before then, a gap on any CPU may hide waiting threads. */
  guint32 raised;          /* Bit N: softirq N is pending. */
  guint32 frequency;       /* In kHz, or 0. */
  guint depth;
  TlHandler handlers[TL_MAX_HANDLER_DEPTH]; /* The innermost is last. */

  /*< private >*/
  TlThread *idle;
  TlTime lost_until;
  guint timer_depth;
  guint8 has_started;
  guint8 is_unplugging;
  guint n_suspended;
  TlSuspendedSoftirq suspended[TL_MAX_SUSPENDED_SOFTIRQS];
} TlCpu;

static inline gboolean
tl_thread_is_idle (const TlThread *thread)
{
  return thread->identity.tid == 0;
}

/* Its CPU time up to @now, interrupts included. */
static inline TlTime
tl_thread_get_cpu_ns (const TlThread *thread, TlTime now)
{
  return thread->cpu_ns + (thread->running_since == TL_TIME_NONE ? 0 : now - thread->running_since);
}

/* The words that the command line and filters use, such as "wait_cpu". They never change. */
const char *tl_thread_status_to_string (TlThreadStatus status);
const char *tl_cpu_status_to_string (TlCpuStatus status);
const char *tl_mode_to_string (TlMode mode);
const char *tl_wake_cause_to_string (TlWakeCause cause);
