/* The rows of Resources: each CPU by its thread, with its state, run queue and interrupts, then the
 * interrupts of all CPUs together. */
#pragma once

#include "state/analyses/timelines/catalog.h"
#include "views/timeline/rows/row-tree.h"

/* The catalog must outlive the rows. */
void tl_resource_rows_fill (TlCatalog *catalog, TlRowTree *tree);

/* Returns: the TlCpuInfos, by host and number. */
GArray *tl_resource_rows_list_cpus (const TlCatalog *catalog);

guint64 tl_resource_rows_get_cpu_key (TlCpuId cpu);
