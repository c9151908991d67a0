/* The keys of Control Flow's rows. A thread's is its id. The notes hold them, so they must not
 * change. */
#pragma once

#include <glib.h>

typedef enum
{
  TL_KEY_PRIORITY = 1, /* Of a thread. */
  TL_KEY_HOST,
  TL_KEY_PROCESS,   /* This and the next three are by a TlProcessId. */
  TL_KEY_ANCESTORS, /* By the last of the chain. */
  TL_KEY_SLEEPING_THREADS,
  TL_KEY_PROCESS_ASLEEP,     /* Among the sleeping processes. */
  TL_KEY_SLEEPING_PROCESSES, /* Of a host. */
  TL_KEY_CPU_STRIP,
  TL_KEY_CPU,
  TL_KEY_HELPERS, /* Of a process. */
} TlKeyKind;

static inline guint64
tl_control_flow_key (TlKeyKind kind, guint32 number)
{
  return (guint64) kind << 32 | number;
}

static inline gboolean
tl_control_flow_key_is_for_sleepers (guint64 key)
{
  return key >> 32 == TL_KEY_SLEEPING_THREADS || key >> 32 == TL_KEY_SLEEPING_PROCESSES;
}
