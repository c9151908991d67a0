/* The rows of IRQs, vectors and softirqs: one for each CPU, and one that sums them. */
#pragma once

#include "state/analyses/timelines/timelines.h"
#include "state/store/cache/record-table.h"

typedef struct
{
  TlHistory *history;
  GArray *infos;
  TlRecordTable tracks; /* The owner clears it. */
} TlHandlerRows;

/* It appends to @infos, an empty array of TlHandlerInfo. */
void tl_handler_rows_init (TlHandlerRows *self, TlHistory *history, GArray *infos);

void tl_handler_rows_update (TlHandlerRows *self, const TlCpu *cpu, const TlHandler *handler,
                             TlTime now);
