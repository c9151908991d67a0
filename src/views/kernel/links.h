/* The names of threads, CPUs and functions, as links in the Details pane. */
#pragma once

#include "state/analyses/timelines/catalog.h"
#include "views/base/details.h"

/* For a link that leaves the selected time as it is. */
#define TL_KEEP_SELECTION ((TlRange){ TL_TIME_NONE, TL_TIME_NONE })

TlTarget tl_target_thread (TlThreadId thread, TlRange range);
TlTarget tl_target_cpu (TlCpuId cpu, TlRange range);
/* The calls of @thread. */
TlTarget tl_target_calls (TlThreadId thread, TlRange range);

/* These two add a row, unless the thread or the CPU is unknown. */
void tl_details_add_thread (TlDetails *details, const char *key, const TlCatalog *catalog,
                            TlThreadId thread, TlRange range);
void tl_details_add_cpu (TlDetails *details, const char *key, const TlCatalog *catalog, TlCpuId cpu,
                         TlRange range);

/* Appends the thread's short name to the latest note or share. */
void tl_details_append_thread (TlDetails *details, const TlCatalog *catalog, TlThreadId thread,
                               TlRange range);
