/* The command Why?, which leads from a timeline to the Critical Path view. */
#pragma once

#include "state/analyses/timelines/catalog.h"
#include "views/base/view.h"

/* Its entry in a view's table of TlCommands. */
#define TL_WHY_COMMAND(activate)                                                                   \
  {                                                                                                \
    "explain", NULL, N_ ("Why?"), N_ ("Show the Critical Path of the Selection"), "y", activate,   \
        NULL, TL_COMMAND_STARTS_GROUP | TL_COMMAND_LEADS                                           \
  }

/* The selected range; or what @thread does at the selected time; or else the visible range. It is
 * not yet limited to the thread's life. */
TlRange tl_choose_range_to_explain (TlAxis *axis, const TlCatalog *catalog, TlThreadId thread);

/* Shows the critical path of @thread over that range, or Findings for TL_THREAD_NONE. */
void tl_explain_thread (TlDocument *document, const TlCatalog *catalog, TlThreadId thread);
