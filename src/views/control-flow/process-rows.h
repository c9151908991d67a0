/* The rows that threads go under: hosts, processes, chains of sleeping ancestors, and the folds of
 * what is asleep. One is made for each filling of a tree. */
#pragma once

#include "views/control-flow/processes.h"
#include "views/timeline/rows/row-tree.h"

typedef struct _TlProcessRows TlProcessRows;

typedef struct
{
  gboolean is_growing;        /* CPU times then decide nothing. */
  gboolean passes_over_quiet; /* A parent that does little counts as a sleeping ancestor. */
} TlProcessOptions;

TlProcessRows *tl_process_rows_new (const TlCatalog *catalog, const TlProcesses *processes,
                                    TlRowTree *tree, TlProcessOptions options);
void tl_process_rows_free (TlProcessRows *self);

/* The steps, in their order. Siblings are shown in the order that they are added. */

/* 1. For each thread that is shown. */
void tl_process_rows_count (TlProcessRows *self, TlThreadId thread, gboolean is_asleep);
/* 2. */
void tl_process_rows_plan (TlProcessRows *self);

/* Whether the thread's row stands for its process too. The others are added before step 3. */
gboolean tl_process_rows_is_lone (TlProcessRows *self, TlThreadId thread);

/* Whether its descendants are shown apart from it, under a row of ancestors. */
gboolean tl_process_rows_is_ancestor_only (TlProcessRows *self, TlProcessId id);

/* 3. */
void tl_process_rows_begin (TlProcessRows *self);
/* 4. For each process, in the order of showing. @lone is its lone thread's node, or TL_ROW_ROOT. */
void tl_process_rows_add (TlProcessRows *self, TlProcessId id, TlRowNode lone);
/* 5. */
void tl_process_rows_end (TlProcessRows *self);

/* The parent for a thread that is not lone. */
TlRowNode tl_process_rows_get_parent (TlProcessRows *self, TlThreadId thread, gboolean is_asleep);

/* Lasts as long as the catalog. */
const char *tl_process_get_name (const TlCatalog *catalog, TlProcessId id);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlProcessRows, tl_process_rows_free)
