/* What Control Flow and its commands share. */
#pragma once

#include "views/base/query.h"
#include "views/control-flow/fold-sums.h"
#include "views/control-flow/guests.h"
#include "views/control-flow/sleepers.h"
#include "views/control-flow/thread-rows.h"

#define TL_TYPE_CONTROL_FLOW_VIEW (tl_control_flow_view_get_type ())
G_DECLARE_FINAL_TYPE (TlControlFlowView, tl_control_flow_view, TL, CONTROL_FLOW_VIEW,
                      TlTimelineView)

struct _TlControlFlowView
{
  TlTimelineView parent_instance;

  TlCatalog *catalog;
  TlThreadRows *rows;
  TlThreadEvents *events; /* Instead of the threads' states, without a kernel trace. */
  TlQuery *events_query;
  TlThreadParts *parts;
  TlSleepers *sleepers;
  TlFoldSums *sums;
  TlGuests *guests;
  const TlStacks *marked_stacks; /* Only to compare with. */
  const TlSpanLanes *marked_lanes;
  int gutter; /* The axis's, unless the user has changed it. */
  GBytes *unchosen;
  GBytes *dull;
  TlQuery *dull_query;
  GArray *waker_trail;
};

extern const TlCommand tl_control_flow_commands[];

void tl_control_flow_enable_kernel_commands (TlView *view, gboolean is_enabled);
void tl_control_flow_take_dull_threads (TlView *view, gpointer dull);
void tl_control_flow_find_dull_threads (TlView *view, gboolean is_on);
void tl_control_flow_show_thread (TlControlFlowView *self, TlThreadId thread);
