/* Describing one case of a latency, and going to it. */
#pragma once

#include "state/kernel/latency-case.h"
#include "views/base/document.h"

TlDetails *tl_latency_case_describe (const TlLatencyCase *self, TlModel *model);

/* Selects it, zooms to it, and brings forward the timeline that shows it. */
void tl_latency_case_reveal (const TlLatencyCase *self, TlDocument *document);
