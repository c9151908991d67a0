#include "state/kernel/dialect.h"

#include <fnmatch.h>
#include <seccomp.h>
#include <stdlib.h>

#define VERSION(major, minor, patch) ((gint64) (major) *1000000 + (gint64) (minor) *1000 + (patch))
#define UNKNOWN_VERSION VERSION (999, 0, 0)

/* The kernel counts its hundred real-time priorities below the nice levels. */
#define N_REALTIME_PRIORITIES 100

enum
{
  REPORTED_DEAD = 16,
  REPORTED_ZOMBIE = 32,
  REPORTED_PREEMPTED = 256,
  RAW_DEAD_TO_4_13 = 64,
  RAW_DEAD_FROM_4_14 = 128,
  RAW_PARKED_TO_4_13 = 512,
  INDEX_DEAD = 5,
  INDEX_ZOMBIE = 6,
};

static gint64
get_kernel_version (TlTrace *trace)
{
  const char *release = tl_trace_get_env (trace, "kernel_release");
  gint64 parts[3] = { 0 };

  release = release ? release : tl_trace_get_env (trace, "release"); /* perf */
  if (release == NULL || !g_ascii_isdigit (*release))
    return UNKNOWN_VERSION;

  for (guint i = 0; i < G_N_ELEMENTS (parts); i++)
    {
      char *end;
      guint64 part = g_ascii_strtoull (release, &end, 10);

      parts[i] = MIN (part, 999);
      if (*end != '.')
        break;
      release = end + 1;
    }

  return VERSION (parts[0], parts[1], parts[2]);
}

static gboolean
is_from_lttng (TlTrace *trace)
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

static gint64
get_tracer_version (TlTrace *trace)
{
  return VERSION (get_version_part (trace, "tracer_major", 999),
                  get_version_part (trace, "tracer_minor", 0),
                  get_version_part (trace, "tracer_patchlevel", 0));
}

TlStateEncoding
tl_dialect_get_state_encoding (TlTrace *trace)
{
  gint64 kernel = get_kernel_version (trace);
  gint64 tracer = get_tracer_version (trace);

  if (kernel < VERSION (3, 9, 0))
    return TL_STATES_RAW_TO_3_8;
  if (kernel < VERSION (4, 14, 0))
    return TL_STATES_RAW_TO_4_13;

  if (is_from_lttng (trace))
    {
      gboolean is_old = tracer <= VERSION (2, 9, 14) ||
                        (tracer >= VERSION (2, 10, 0) && tracer <= VERSION (2, 10, 11));

      return is_old ? TL_STATES_RAW_FROM_4_14 : TL_STATES_REPORTED;
    }

  if (kernel <= VERSION (4, 14, 63))
    return TL_STATES_INDEX;
  if (kernel <= VERSION (4, 14, 101) ||
      (kernel >= VERSION (4, 15, 0) && kernel <= VERSION (4, 19, 8)))
    return TL_STATES_SHIFTED;
  return TL_STATES_REPORTED;
}

static gboolean
means_dead (TlStateEncoding encoding, gint64 state, gboolean is_exiting)
{
  switch (encoding)
    {
    case TL_STATES_RAW_TO_3_8:
    case TL_STATES_RAW_TO_4_13:
      return state == RAW_DEAD_TO_4_13;
    case TL_STATES_INDEX:
      return state == INDEX_DEAD || state == INDEX_ZOMBIE;
    case TL_STATES_SHIFTED:
      return state == REPORTED_DEAD << 1 || state == REPORTED_ZOMBIE << 1;
    default:
      /* A version does not settle which of these two it is: prereleases and distributions differ.
       * They clash only in 128, dead or an idle sleep, and a dying thread has said that it exits.
       */
      return state == REPORTED_DEAD || state == REPORTED_ZOMBIE ||
             (state == RAW_DEAD_FROM_4_14 && (is_exiting || encoding == TL_STATES_RAW_FROM_4_14));
    }
}

TlLeaving
tl_dialect_decode_rare_state (TlStateEncoding encoding, gint64 state, gboolean is_exiting)
{
  if (state == 0 || (state == 1 && encoding == TL_STATES_SHIFTED))
    return TL_LEAVES_RUNNABLE;
  if (state < INDEX_DEAD)
    return TL_LEAVES_BLOCKED;
  if (means_dead (encoding, state, is_exiting))
    return TL_LEAVES_DEAD;

  /* Preemption is a lone bit above the states, wherever that kernel has it. */
  gboolean is_lone_high_bit = state >= REPORTED_PREEMPTED && (state & (state - 1)) == 0;
  gboolean is_parked = state == RAW_PARKED_TO_4_13 && encoding == TL_STATES_RAW_TO_4_13;
  gboolean is_shifted_idle = state == REPORTED_PREEMPTED && encoding == TL_STATES_SHIFTED;

  return is_lone_high_bit && !is_parked && !is_shifted_idle ? TL_LEAVES_RUNNABLE
                                                            : TL_LEAVES_BLOCKED;
}

int
tl_dialect_get_priority_offset (const TlEventClass *klass)
{
  gboolean is_old_wakeup = g_str_has_prefix (klass->name, "sched_wak") &&
                           get_tracer_version (klass->trace) < VERSION (2, 7, 1);

  return is_from_lttng (klass->trace) && !is_old_wakeup ? 0 : -N_REALTIME_PRIORITIES;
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
tl_dialect_name_syscall (TlTrace *trace, gint64 number)
{
  const char *machine = tl_trace_get_env (trace, "machine");
  guint32 architecture = 0;

  /* The names of uname, where they differ from those of libseccomp. */
  if (machine != NULL && g_str_has_prefix (machine, "armv"))
    architecture = SCMP_ARCH_ARM;
  else if (machine != NULL && fnmatch ("i?86", machine, 0) == 0)
    architecture = SCMP_ARCH_X86;
  else if (machine != NULL)
    architecture = seccomp_arch_resolve_name (machine);

  char *known = architecture != 0 && number >= 0 && number <= G_MAXINT
                    ? seccomp_syscall_resolve_num_arch (architecture, number)
                    : NULL;
  char *name = known ? g_strdup (known) : g_strdup_printf ("syscall %" G_GINT64_FORMAT, number);

  free (known);
  return name;
}
