#include "views/calls/missing.h"

#include "state/calls/calls.h"

#include <glib/gi18n.h>

gboolean
tl_model_has_calls (TlModel *model)
{
  g_autoptr (TlModelLock) lock = tl_model_lock (model);

  return tl_calls_get_catalog (tl_model_get_analysis (model, TL_TYPE_CALLS))->functions->len > 0;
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
  tl_view_show_empty (view, _ ("Nothing here"),
                      _ ("The selected range or the filter leaves nothing to count."), NULL);
}
