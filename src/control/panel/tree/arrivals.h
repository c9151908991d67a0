/* Announces the snapshots that appear without a command from this window, as a trigger's do. */
#pragma once

#include "control/panel/tree/host-tree.h"
#include "widgets/notice.h"

typedef struct _TlArrivals TlArrivals;

/* It holds no references. The notice's button is the one that outcome.h describes. */
TlArrivals *tl_arrivals_new (TlNotice *notice, TlHostTree *tree);
void tl_arrivals_free (TlArrivals *self);

/* Looks for them in the tree that @job has left. */
void tl_arrivals_update (TlArrivals *self, TlConnection *connection, const TlHostJob *job);
