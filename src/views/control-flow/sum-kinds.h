/* How the rows under a fold add up, and how their sum looks. */
#pragma once

#include "state/analyses/timelines/catalog.h"
#include "state/analyses/timelines/row-sum.h"
#include "views/timeline/rows/row-tree.h"

/* The threads, CPUs or events under @top, in an order that does not depend on the tree's. */
TlRowSum tl_sum_list_terms (TlRowTree *tree, TlRowNode top, const TlCatalog *catalog);

/* Gives a folded row the look of its sum, which is row @id of @history; or, if that is NULL, of a
 * sum that is not ready. */
void tl_sum_dress (const TlRowSum *sum, TlHistory *history, TlRowId id, TlRange visible,
                   TlRow *row);
