#include "state/kernel/stray-exits.h"

#define PHRASE "have an exit but no entry"

static const char *const subjects[] = {
  [TL_STRAY_SYSCALL] = "system calls",
  [TL_STRAY_HANDLER] = "interrupt handlers",
  [TL_STRAY_FUNCTION] = "function calls",
};

/* The cache brings back the warning of an earlier load, and a replay can then meet a later exit. */
static gboolean
is_listed (TlTrace *trace, const char *cause)
{
  g_autoptr (GPtrArray) warnings = tl_traceset_list_warnings (tl_trace_get_traceset (trace));

  for (guint i = 0; i < warnings->len; i++)
    if (g_str_equal (((const TlWarning *) warnings->pdata[i])->cause, cause))
      return TRUE;
  return FALSE;
}

void
tl_warn_of_stray_exit (const TlEvent *event, TlStrayKind kind)
{
  TlTrace *trace = event->klass->trace;

  /* The subject marks the trace as warned. */
  if (!g_object_replace_data (G_OBJECT (trace), subjects[kind], NULL, trace, NULL, NULL))
    return;

  const char *file;
  gint64 offset = tl_event_locate (event, &file);
  g_autofree char *cause =
      g_strdup_printf ("from here on, some %s in %s " PHRASE ", which was lost or filtered out; "
                       "their events are kept, but their time counts for what they ran within",
                       subjects[kind], tl_trace_get_name (trace));

  if (!is_listed (trace, cause))
    tl_trace_warn (trace, file, offset, "%s", cause);
}

gboolean
tl_warning_is_of_stray_exit (const TlWarning *warning)
{
  return strstr (warning->cause, PHRASE) != NULL;
}
