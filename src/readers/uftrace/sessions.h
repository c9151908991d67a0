/* The tasks of a uftrace recording, the programs that they ran, and the symbols of those. Once it
 * is read, any number of threads can use it. */
#pragma once

#include "core/base/symbol-table.h"
#include "core/trace/function-locator.h"
#include "readers/uftrace/folder.h"

typedef struct _TlUftraceSessions TlUftraceSessions;

typedef enum
{
  TL_UFTRACE_EXEC,
  TL_UFTRACE_FORK,
  TL_UFTRACE_LOAD,
} TlUftraceChangeKind;

/* Something that changes what a process runs. */
typedef struct
{
  TlTime time;
  TlUftraceChangeKind kind;
  gint32 pid;
  gint32 tid;
  gint32 parent; /* Of a fork. */
  char *session; /* These two are empty for a fork. */
  char *path;
} TlUftraceChange;

typedef struct
{
  const TlSymbolEntry *entry; /* NULL if there is none. */
  /* The name of its module's files, without their suffix. Without an entry, it is that of a module
   * which has no symbols at all, or NULL. */
  const char *module;
} TlUftraceSymbol;

/* The name of the file that has a session's memory map. */
char *tl_uftrace_name_map (const char *session);

/* @folder must outlive it. */
TlUftraceSessions *tl_uftrace_sessions_read (const TlUftraceFolder *folder, GError **error);
void tl_uftrace_sessions_free (TlUftraceSessions *self);

/* Returns: (transfer none): the TlUftraceChanges, in time order. */
GArray *tl_uftrace_sessions_get_changes (TlUftraceSessions *self);

/* Returns: (transfer container): the TIDs of all recorded threads, in ascending order. */
GList *tl_uftrace_sessions_list_tids (TlUftraceSessions *self);

/* Returns: 0 for a thread that was not recorded. */
gint32 tl_uftrace_sessions_get_pid (TlUftraceSessions *self, gint32 tid);

TlUftraceSymbol tl_uftrace_sessions_find_symbol (TlUftraceSessions *self, gint32 pid, TlTime time,
                                                 guint64 address);
/* A TlFunctionLocator. */
gboolean tl_uftrace_sessions_locate (gpointer sessions, gint32 pid, TlTime time, guint64 address,
                                     TlFunctionLocation *location);
/* Returns: (nullable) */
const TlSymbolEntry *tl_uftrace_sessions_find_kernel_symbol (TlUftraceSessions *self,
                                                             guint64 address);
