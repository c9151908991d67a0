/* Which process each thread is in, who started each process, and how busy each family was. */
#pragma once

#include "state/analyses/timelines/catalog.h"

/* The id of a process's first thread. A host's kernel threads count as one process, whose id comes
 * after those of all threads. 0 is none. */
typedef guint32 TlProcessId;

typedef struct
{
  TlProcessId parent;
  guint n_children;
  TlTime cpu_ns;
  TlTime family_cpu_ns; /* With its descendants'. */
} TlProcessNode;

typedef struct
{
  guint n_ids;
  TlProcessNode *list;    /* By id. */
  TlProcessId *of_thread; /* By thread; none for a thread without a row. */
  TlTime cpu_ns;          /* Of them all. */
} TlProcesses;

/* If it @is_flat, no process has a parent. */
TlProcesses *tl_processes_new (const TlCatalog *catalog, gboolean is_flat);
void tl_processes_free (TlProcesses *self);

static inline TlProcessId
tl_process_id_for_kernel (const TlCatalog *catalog, guint host)
{
  return catalog->n_threads + 1 + host;
}
