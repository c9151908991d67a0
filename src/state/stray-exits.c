#include "state/stray-exits.h"

#include "core/traceset.h"

static const char *const causes[] = {
  [TL_STRAY_SYSCALL] = "some system calls have an exit but no entry",
  [TL_STRAY_HANDLER] = "some interrupt handlers have an exit but no entry",
  [TL_STRAY_FUNCTION] = "some function calls have an exit but no entry",
};

void
tl_warn_of_stray_exit (const TlEvent *event, TlStrayKind kind)
{
  TlTrace *trace = event->klass->trace;

  if (g_object_replace_data (G_OBJECT (trace), causes[kind], NULL, trace, NULL, NULL))
    tl_trace_warn (trace, tl_trace_get_path (trace), TL_OFFSET_NONE,
                   "%s, which was lost or filtered out; their events are kept, but their time "
                   "counts for what they ran within",
                   causes[kind]);
}
