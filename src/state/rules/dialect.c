#include "state/rules/dialect.h"

#include <glib/gi18n.h>

#define PRIORITY_OF_NICE_0 20
#define PRIORITY_OF_NICE_19 39
#define PRIORITY_OF_DEADLINE (-101)

/* The kernel counts its hundred real-time priorities below the nice levels. */
#define N_REALTIME_PRIORITIES 100

gint64
tl_dialect_get_kernel_version (TlTrace *trace)
{
  const char *release = tl_trace_get_env (trace, "kernel_release");
  gint64 parts[3] = { 0 };

  release = release ? release : tl_trace_get_env (trace, "release"); /* perf */
  if (release == NULL || !g_ascii_isdigit (*release))
    return TL_RELEASE_UNKNOWN;

  for (guint i = 0; i < G_N_ELEMENTS (parts); i++)
    {
      char *end;
      guint64 part = g_ascii_strtoull (release, &end, 10);

      parts[i] = MIN (part, 999);
      if (*end != '.')
        break;
      release = end + 1;
    }

  return TL_RELEASE (parts[0], parts[1], parts[2]);
}

gboolean
tl_trace_is_from_kernel (TlTrace *trace)
{
  const char *domain = tl_trace_get_env (trace, "domain");

  /* The oldest LTTng names no domain. */
  return domain ? strcmp (domain, "kernel") == 0
                : tl_dialect_find_class (trace, "sched_switch") != NULL;
}

gboolean
tl_dialect_is_lttng (TlTrace *trace)
{
  const char *tracer = tl_trace_get_env (trace, "tracer_name");

  return g_strcmp0 (tracer, "perf") != 0 && g_strcmp0 (tracer, "ftrace") != 0;
}

static gint64
get_version_part (TlTrace *trace, const char *key, gint64 fallback)
{
  gint64 part = tl_trace_get_env_int (trace, key, fallback);

  return CLAMP (part, 0, 999);
}

gint64
tl_dialect_get_tracer_version (TlTrace *trace)
{
  return TL_RELEASE (get_version_part (trace, "tracer_major", 999),
                     get_version_part (trace, "tracer_minor", 0),
                     get_version_part (trace, "tracer_patchlevel", 0));
}

int
tl_dialect_get_priority_offset (const TlEventClass *klass)
{
  gboolean is_old_wakeup = g_str_has_prefix (klass->name, "sched_wak") &&
                           tl_dialect_get_tracer_version (klass->trace) < TL_RELEASE (2, 7, 1);

  return tl_dialect_is_lttng (klass->trace) && !is_old_wakeup ? 0 : -N_REALTIME_PRIORITIES;
}

const char *
tl_dialect_get_name (const TlEventClass *klass)
{
  const char *colon = strchr (klass->name, ':');

  return colon ? colon + 1 : klass->name;
}

const TlEventClass *
tl_dialect_find_class (TlTrace *trace, const char *name)
{
  const TlEventClass *klass = tl_trace_find_event_class (trace, name, NULL);
  g_autofree char *in_perf = g_strconcat ("sched:", name, NULL);

  return klass ? klass : tl_trace_find_event_class (trace, in_perf, NULL);
}

gboolean
tl_dialect_has_event (TlTrace *trace, const char *names)
{
  g_auto (GStrv) alternatives = g_strsplit (names, "|", -1);

  for (guint id = 0; id < tl_trace_get_n_event_classes (trace); id++)
    if (g_strv_contains ((const char *const *) alternatives,
                         tl_dialect_get_name (tl_trace_get_event_class (trace, id))))
      return TRUE;

  return FALSE;
}

const TlField *
tl_dialect_find_field (const TlEventClass *klass, const char *spellings)
{
  g_auto (GStrv) names = g_strsplit (spellings, "|", -1);
  const TlField *field = NULL;

  for (guint i = 0; names[i] != NULL && field == NULL; i++)
    field = tl_event_class_find_field (klass, TL_SCOPE_PAYLOAD, names[i]);

  return field;
}

char *
tl_priority_describe (int priority)
{
  if (priority > PRIORITY_OF_NICE_19 || priority < PRIORITY_OF_DEADLINE)
    return NULL;
  if (priority >= 0)
    return g_strdup_printf (_ ("nice %d"), priority - PRIORITY_OF_NICE_0);
  return priority > PRIORITY_OF_DEADLINE ? g_strdup_printf (_ ("real time %d"), -1 - priority)
                                         : g_strdup (_ ("deadline"));
}
