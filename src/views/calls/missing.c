#include "views/calls/missing.h"

#include "state/analyses/calls/calls.h"

#include <glib/gi18n.h>

void
tl_show_reading_calls (TlView *view)
{
  tl_view_show_empty (view, _ ("Reading calls…"), "", NULL);
}

void
tl_show_missing_calls (TlView *view)
{
  tl_view_show_empty (view, _ ("No function calls"),
                      _ ("This view needs a uftrace recording, Chrome JSON, or LTTng-UST’s events "
                         "of a program built with -finstrument-functions."),
                      "tracelight-cli record --preset functions -o DIR -- PROGRAM");
}

void
tl_show_empty_scope (TlView *view)
{
  tl_view_show_empty (
      view, _ ("Nothing here"),
      tl_calls_are_partly_hidden (tl_view_get_model (view))
          ? _ ("The selected range, the filter or the trace’s gaps leave nothing to count.")
          : _ ("The selected range or the filter leaves nothing to count."),
      NULL);
}
