/* One system call, function call, wait for a CPU, handler or span, seen from its start to its end.
 */
#pragma once

#include "state/kernel/entities.h"
#include "state/rules/error-names.h"

typedef enum
{
  TL_LATENCY_SYSCALL = 1 << 0, /* From entry to exit. */
  TL_LATENCY_SCHED = 1 << 1,   /* From wake-up to switch-in. */
  TL_LATENCY_IRQ = 1 << 2,     /* Includes interrupt vectors. */
  TL_LATENCY_SOFTIRQ = 1 << 3,
  TL_LATENCY_SPAN = 1 << 4, /* Of a source that was made at run time. */
  TL_LATENCY_FUNCTION = 1 << 5,
  TL_LATENCY_FIRST_SPAN = 1 << 6, /* Each listed source has a bit from here on. */

  TL_LATENCY_HANDLERS = TL_LATENCY_IRQ | TL_LATENCY_SOFTIRQ,
} TlLatencyKind;

typedef struct
{
  TlRange range;
  /* A call's return value, a wait's TlWaker, a handler's time off its CPU, or a span's error. */
  gint64 result;
  TlStringId name;   /* Of the call, the thread that waits, the handler, or the span. */
  TlThreadId thread; /* Who called, waited, was interrupted or submitted; can be TL_THREAD_NONE. */
  TlCpuId cpu;       /* Where it ended. */
  guint16 kind;      /* One TlLatencyKind. */
  guint8 error_numbering; /* The TlErrorNumbering of its host. */
} TlLatencyCase;

/* For a function call that no kernel thread is known for, @thread is this bit and a TlTaskId. */
#define TL_LATENCY_TASK (1u << 31)

static inline TlThreadId
tl_latency_case_get_kernel_thread (const TlLatencyCase *self)
{
  return self->thread & TL_LATENCY_TASK ? TL_THREAD_NONE : self->thread;
}

typedef void (*TlLatencyFunc) (const TlLatencyCase *latency, gpointer data);

#define TL_MAX_ERRNO 4095

static inline gboolean
tl_latency_case_has_failed (const TlLatencyCase *self)
{
  return self->result < 0 && self->result >= -TL_MAX_ERRNO;
}

/* Returns: (nullable): the name of the error that it failed with, such as "EAGAIN". */
static inline const char *
tl_latency_case_get_error (const TlLatencyCase *self)
{
  return tl_latency_case_has_failed (self)
             ? tl_error_get_name (self->error_numbering, -self->result)
             : NULL;
}
