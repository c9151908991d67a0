/* How threads, CPUs and hosts are named in text for people. Each function returns a new string. */
#pragma once

#include "state/analyses/timelines/catalog.h"

/* "worker-0 (167)", for a thread or a process. An empty @name or TL_ID_NONE is left out. */
char *tl_thread_name_format (const char *name, gint64 tid);

/* For a sentence: "worker-0", or "thread 167" if it has no name. */
char *tl_thread_name_format_short (const TlThreadIdentity *thread);

/* "worker-0 (TID 167, PID 160)". An unknown PID is left out. */
char *tl_thread_name_format_long (const TlThreadIdentity *thread);

/* "CPU 3" */
char *tl_cpu_name_format (gint32 number);

/* @name, and then " on HOST" if several hosts have CPUs. For the threads of kernel traces. */
char *tl_catalog_dup_name_on_host (const TlCatalog *self, const char *name, guint host);

/* @name, and then " on HOST" if there are several hosts. For the threads of any trace. */
char *tl_catalog_dup_name_in_trace (const TlCatalog *self, const char *name, guint trace);

/* "worker-0 (167)", and then " on HOST" if several hosts have CPUs. Empty for an unknown @id. */
char *tl_catalog_dup_thread_name (const TlCatalog *self, TlThreadId id);

/* "sda", or "HOST sda" if there are several hosts. */
char *tl_catalog_dup_device_name (const TlCatalog *self, guint host, const char *name);

/* "CPU 3", or "HOST CPU 3" if there are several hosts. */
char *tl_catalog_dup_cpu_name (const TlCatalog *self, guint host, gint32 number);
