#include "state/rules/architecture.h"

#include <fnmatch.h>
#include <seccomp.h>
#include <stdlib.h>

/* Marks the calls of x86-64's programs with 32-bit pointers. */
#define X32_SYSCALL_BIT 0x40000000

/* Each of MIPS's three interfaces has a thousand numbers of its own. */
#define FIRST_MIPS_N64_SYSCALL 5000
#define FIRST_MIPS_N32_SYSCALL 6000

/* The first that matches wins. Some patterns are the flavours that end Debian's kernel releases. */
static const TlArchitecture architectures[] = {
  { "x86_64|amd64", 64, "x86_64", "x86", .renumbers_exec = TRUE, .family = TL_FAMILY_COMMON },
  { "i?86|686|pae", 32, NULL, "x86", .family = TL_FAMILY_COMMON },
  { "aarch64*|arm64", 64, "aarch64", "arm", .family = TL_FAMILY_ARM },
  { "arm|armv*|armmp|armel|armhf", 32, NULL, "arm", .family = TL_FAMILY_ARM },
  { "ppc64le|powerpc64le", 64, "ppc64le", "ppc", .family = TL_FAMILY_POWERPC },
  { "ppc64|powerpc64", 64, "ppc64", "ppc", .family = TL_FAMILY_POWERPC },
  { "ppc|powerpc", 32, NULL, "ppc", .family = TL_FAMILY_POWERPC },
  { "s390x", 64, "s390x", "s390", .family = TL_FAMILY_COMMON },
  { "s390", 32, NULL, "s390", .family = TL_FAMILY_COMMON },
  { "riscv64", 64, "riscv64", .family = TL_FAMILY_COMMON },
  { "loongarch64|loong64", 64, "loongarch64", .family = TL_FAMILY_COMMON },
  { "mips64*|octeon", 64, "mips64", "mips", TL_ERRORS_MIPS },
  { "mips*|malta", 0, "mips64", "mips", TL_ERRORS_MIPS },
  { "parisc64", 64, "parisc64", "parisc", TL_ERRORS_PARISC },
  { "parisc", 32, NULL, "parisc", TL_ERRORS_PARISC },
  { "sparc*", 0, NULL, NULL, TL_ERRORS_SPARC },
  { "alpha", 64, NULL, NULL, TL_ERRORS_ALPHA },
};

static const TlArchitecture *
find (const char *machine)
{
  for (guint i = 0; i < G_N_ELEMENTS (architectures); i++)
    {
      g_auto (GStrv) patterns = g_strsplit (architectures[i].patterns, "|", -1);

      for (char **pattern = patterns; *pattern != NULL; pattern++)
        if (fnmatch (*pattern, machine, 0) == 0)
          return &architectures[i];
    }

  return NULL;
}

/* LTTng does not record the machine, but distributions put it in the release: "6.1.0-47-amd64". */
static const TlArchitecture *
find_in_release (const char *release)
{
  g_auto (GStrv) words = g_strsplit_set (release, ".-+", -1);
  guint n_words = g_strv_length (words);

  if (n_words == 0)
    return NULL;

  /* A flavour can follow it, and a last "alpha" is a prerelease. */
  if (n_words > 1 &&
      g_strv_contains ((const char *const[]){ "smp", "generic", "debug", "64k", NULL },
                       words[n_words - 1]))
    return find (words[n_words - 2]);
  return g_str_equal (words[n_words - 1], "alpha") ? NULL : find (words[n_words - 1]);
}

const TlArchitecture *
tl_architecture_of (TlTrace *trace)
{
  static const TlArchitecture unknown = { "" };
  const char *machine = tl_trace_get_env (trace, "machine");
  const char *release = tl_trace_get_env (trace, "kernel_release");
  const TlArchitecture *found = machine   ? find (machine)
                                : release ? find_in_release (release)
                                          : NULL;

  return found ? found : &unknown;
}

TlFamily
tl_family_of (TlTrace *trace)
{
  const TlArchitecture *architecture = tl_architecture_of (trace);

  if (*architecture->patterns != '\0')
    return architecture->family;

  for (guint id = 0; id < tl_trace_get_n_event_classes (trace); id++)
    {
      const char *name = tl_trace_get_event_class (trace, id)->name;

      if (g_str_has_prefix (name, "x86_") || g_str_has_prefix (name, "kvm_x86_") ||
          g_str_has_suffix (name, "_arch_prctl"))
        return TL_FAMILY_COMMON;
    }
  return TL_FAMILY_OTHER;
}

TlErrorNumbering
tl_error_numbering_of (TlTrace *trace)
{
  TlErrorNumbering named = tl_architecture_of (trace)->errors;

  if (named != TL_ERRORS_GENERIC || tl_family_of (trace) != TL_FAMILY_OTHER)
    return named;

  /* Of the architectures with numbers of their own, LTTng knows the system calls only of MIPS. */
  return g_strcmp0 (tl_trace_get_env (trace, "tracer_name"), "lttng-modules") == 0
             ? TL_ERRORS_GENERIC_OR_MIPS
             : TL_ERRORS_UNKNOWN;
}

static const char *
get_calls (const TlArchitecture *self, gboolean is_32_bit, gint32 number)
{
  if (self->errors == TL_ERRORS_MIPS)
    return number >= FIRST_MIPS_N32_SYSCALL   ? "mips64n32"
           : number >= FIRST_MIPS_N64_SYSCALL ? self->calls_64
                                              : self->calls_32;
  if (number & X32_SYSCALL_BIT && g_strcmp0 (self->calls_64, "x86_64") == 0)
    return "x32";
  return self->calls_32 != NULL && (is_32_bit || self->calls_64 == NULL) ? self->calls_32
                                                                         : self->calls_64;
}

char *
tl_architecture_name_syscall (const TlArchitecture *self, gboolean is_32_bit, gint32 number)
{
  const char *calls = number >= 0 ? get_calls (self, is_32_bit, number) : NULL;
  guint32 token = calls ? seccomp_arch_resolve_name (calls) : 0;
  char *known = token != 0 ? seccomp_syscall_resolve_num_arch (token, number) : NULL;
  char *name = known ? g_strdup (known) : g_strdup_printf (TL_UNNAMED_SYSCALL_PREFIX "%d", number);

  free (known);
  return name;
}
