#include "state/kernel/stray-exits.h"

#define PHRASE "have an exit but no entry"

static const char *const subjects[] = {
  [TL_STRAY_SYSCALL] = "system calls",
  [TL_STRAY_HANDLER] = "interrupt handlers",
  [TL_STRAY_FUNCTION] = "function calls",
};

/* On a trace: a bit for each kind that it was found to have. */
static GQuark
found_kinds_quark (void)
{
  static gsize quark;

  if (g_once_init_enter (&quark))
    g_once_init_leave (&quark, g_quark_from_static_string ("tl-stray-kinds"));
  return quark;
}

static gboolean
is_first_of_kind (TlTrace *trace, TlStrayKind kind)
{
  for (;;)
    {
      gpointer found = g_object_get_qdata (G_OBJECT (trace), found_kinds_quark ());
      gpointer with_this = GUINT_TO_POINTER (GPOINTER_TO_UINT (found) | 1u << kind);

      if (with_this == found)
        return FALSE;
      if (g_object_replace_qdata (G_OBJECT (trace), found_kinds_quark (), found, with_this, NULL,
                                  NULL))
        return TRUE;
    }
}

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

  if (!is_first_of_kind (trace, kind))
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
