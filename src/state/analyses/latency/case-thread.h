/* Tells whose a latency case is, also where no kernel trace shows its thread. */
#pragma once

#include "state/analyses/timelines/catalog.h"
#include "state/kernel/latency-case.h"

typedef struct
{
  TlThreadId id;    /* Or TL_THREAD_NONE. */
  guint32 host;     /* Or TL_HOST_ANY. */
  gint64 tid;       /* Or TL_ID_NONE. */
  const char *name; /* Nullable. It lasts as long as the model. */
  gint64 priority;  /* When the case ended, as in a TlThread; or TL_ID_NONE. */
} TlCaseThread;

TlCaseThread tl_latency_case_describe_thread (const TlLatencyCase *self, const TlCatalog *catalog);

/* Over the whole trace. The highest is the least number. Both are TL_ID_NONE if none is known. */
typedef struct
{
  gint64 highest, lowest;
} TlPriorities;

#define TL_PRIORITIES_NONE ((TlPriorities){ TL_ID_NONE, TL_ID_NONE })

/* Widens @self to those of @thread, which can be none. */
void tl_priorities_add (TlPriorities *self, const TlCatalog *catalog, TlThreadId thread);

/* Returns: the value of TlLatencyCase.thread for the function trace's one thread with @tid, if no
 * kernel trace shows it; TL_THREAD_NONE if there is none, or more than one. */
TlThreadId tl_latency_find_task (const TlCatalog *catalog, guint host, gint64 tid);
