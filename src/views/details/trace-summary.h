/* Describes a traceset as a whole: its size, its warnings and its traces. */
#pragma once

#include "views/base/document.h"

/* Returns: (transfer full) */
TlDetails *tl_trace_summary_new (TlDocument *document);
/* The same under a heading, without a title. */
TlDetails *tl_trace_summary_new_section (TlDocument *document);
