/* One stay of a thread off the CPUs: its sleep, what ended that, and its wait for a CPU. */
#pragma once

#include "state/model/model.h"

typedef struct
{
  TlThreadId thread;
  TlStringId syscall; /* What it was in, or 0. */
  TlRange asleep;     /* Empty if it was preempted or newly born, or if its sleep was not seen. */
  TlWaker waker;      /* TL_WAKE_UNKNOWN also if the trace ends first. */
  TlRange runnable;   /* It begins where @asleep ends. Empty if no wake-up was seen. */

  TlCpuId cpu;         /* The one that it waited for longest, or TL_CPU_ID_NONE. */
  TlRange queued;      /* When it waited for that one: all of @runnable, unless it migrated. */
  TlThreadId occupant; /* Who had that CPU longest meanwhile: perhaps its idle thread, or none. */
} TlWait;

/* Returns: FALSE unless @thread is blocked or waiting for a CPU at @time. Works on any thread. */
gboolean tl_wait_find (TlModel *model, TlThreadId thread, TlTime time, TlWait *wait);

/* The same, for the longest of the thread's intervals in @range. */
gboolean tl_wait_find_longest (TlModel *model, TlThreadId thread, TlRange range, TlWait *wait);

/* The thread's row of states, or TL_ROW_NONE. */
TlRowId tl_thread_get_row (TlModel *model, TlThreadId thread);
