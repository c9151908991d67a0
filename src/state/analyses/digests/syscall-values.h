/* Reads the arguments and the result of one system call back from its events. */
#pragma once

#include "state/model/model.h"

typedef struct
{
  TlStringId name;
  TlRange range; /* An end that the trace does not show is TL_TIME_NONE. */

  /* The names of fields and their values in turn, spelled out. @outputs are those of the exit,
   * besides the result. */
  GPtrArray *arguments;
  GPtrArray *outputs;
  char *result; /* NULL unless both the entry and the exit were seen. */
} TlSyscallValues;

/* It blocks, and works on any thread.
 * Returns: (transfer full) (nullable): NULL unless @thread is in a system call at @time. */
TlSyscallValues *tl_syscall_values_read (TlModel *model, TlThreadId thread, TlTime time,
                                         GCancellable *cancellable);
void tl_syscall_values_free (TlSyscallValues *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlSyscallValues, tl_syscall_values_free)
