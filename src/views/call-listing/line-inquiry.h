/* Finds the call that a line of the listing belongs to, and shows it. */
#pragma once

#include "state/analyses/calls/listing/call-lines.h"
#include "views/base/query.h"

typedef enum
{
  TL_SHOW_IN_DETAILS,
  TL_SHOW_IN_FLAME_CHART,
} TlLineDestination;

/* Returns: (transfer none) */
TlQuery *tl_line_inquiry_new (TlView *view);
void tl_line_inquiry_start (TlQuery *inquiry, const TlCallLine *line,
                            TlLineDestination destination);
