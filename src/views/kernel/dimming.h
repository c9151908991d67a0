/* Applies a filter to the intervals of the kernel's rows. */
#pragma once

#include "state/analyses/timelines/catalog.h"
#include "views/timeline/rows/highlight.h"

/* Marks what matches @filter. If that is empty, it marks where @thread ran on the rows of running
 * threads, unless that is TL_THREAD_NONE. */
void tl_dim_kernel_rows (TlHighlight *highlight, TlCatalog *catalog, TlFilter *filter,
                         TlThreadId thread);
