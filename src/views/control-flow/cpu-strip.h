/* The CPUs at the top of Control Flow. */
#pragma once

#include "state/analyses/timelines/catalog.h"
#include "views/timeline/rows/row-tree.h"

/* The catalog must outlive the rows. */
void tl_cpu_strip_fill (TlCatalog *catalog, TlRowTree *tree);
