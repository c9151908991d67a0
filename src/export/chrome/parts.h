/* The parts of a Chrome export. Each writes what it has within @range, which can be nothing. */
#pragma once

#include "export/chrome/writer.h"
#include "state/analyses/calls/call-filter.h"
#include "state/model/model.h"

/* Linux's PIDs and TIDs are below this. */
#define TL_CHROME_ID_SPACE (1 << 22)

/* For each CPU, its threads, interrupts and counters; for each thread, its states. */
void tl_chrome_write_kernel (TlChromeWriter *writer, TlModel *model, TlRange range);

/* For each task, the calls that pass @filter, with its marks and counters. */
void tl_chrome_write_calls (TlChromeWriter *writer, TlModel *model, TlRange range,
                            TlCallFilter *filter);

/* The user's spans that end in @range, whole. */
void tl_chrome_write_spans (TlChromeWriter *writer, TlModel *model, TlRange range);
