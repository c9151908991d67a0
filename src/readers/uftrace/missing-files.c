#include "readers/uftrace/missing-files.h"

#include "readers/common/missing-stream.h"

/* A larger count in the header is damage, not a sign of so many missing files. */
#define MAX_CPUS 8192

/* Options of "uftrace record" under which a thread can make no call, and so get no file. */
#define FILTER_OPTIONS                                                                             \
  " (-[a-zA-Z]*[FNCHDTtZLPU]|--(filter|notrace|caller|hide|depth|trigger|time-filter|size-filter|" \
  "loc-filter|disable|trace=|no-libcall|force|patch|unpatch|signal|opt-file))"

void
tl_uftrace_add_missing_stream (TlUftraceRecording *recording, TlTrace *trace, const char *name,
                               gint32 cpu)
{
  tl_missing_stream_add (trace, name, TL_UFTRACE_CHANNEL, 0, cpu, recording->bounds);
}

static void
warn (TlUftraceRecording *recording, TlTrace *trace, const char *name, const char *consequence)
{
  g_autofree char *path = g_build_filename (recording->folder->path, name, NULL);

  tl_trace_warn (trace, path, TL_OFFSET_NONE,
                 "The file is missing or empty, so %s. Copy the whole folder again.", consequence);
}

static void
check_threads (TlUftraceRecording *recording, TlTrace *trace)
{
  const char *command = tl_uftrace_folder_get_info (recording->folder, "cmdline:");
  gboolean is_filtered = command != NULL && g_regex_match_simple (FILTER_OPTIONS, command, 0, 0);
  g_autoptr (GList) tids = tl_uftrace_sessions_list_tids (recording->sessions);
  g_autoptr (GString) doubtful = g_string_new (NULL);

  for (GList *tid = tids; tid != NULL; tid = tid->next)
    {
      g_autofree char *name = g_strdup_printf ("%d.dat", GPOINTER_TO_INT (tid->data));

      if (tl_uftrace_folder_get_size (recording->folder, name) > 0)
        continue;

      if (is_filtered)
        g_string_append_printf (doubtful, "%s%s", doubtful->len > 0 ? ", " : "", name);
      else
        {
          warn (recording, trace, name, "that thread’s calls are unknown");
          tl_uftrace_add_missing_stream (recording, trace, name, TL_CPU_NONE);
        }
    }

  if (doubtful->len > 0)
    tl_trace_warn (trace, NULL, TL_OFFSET_NONE,
                   "Some threads have no calls, either because it was recorded with filters or "
                   "because their files are missing: %s",
                   doubtful->str);
}

/* uftrace makes a file for each CPU, even one that stays empty. */
static void
check_cpus (TlUftraceRecording *recording, TlTrace *trace, const char *prefix,
            const char *consequence)
{
  const char *count = tl_uftrace_folder_get_info (recording->folder, "cpuinfo:nr_cpus=");
  guint64 n_cpus = count ? g_ascii_strtoull (count, NULL, 10) : 0;

  for (guint cpu = 0; cpu < n_cpus && n_cpus <= MAX_CPUS; cpu++)
    {
      g_autofree char *name = g_strdup_printf ("%s%u.dat", prefix, cpu);

      if (tl_uftrace_folder_get_size (recording->folder, name) < 0)
        {
          warn (recording, trace, name, consequence);
          tl_uftrace_add_missing_stream (recording, trace, name, (gint32) cpu);
        }
    }
}

static void
check_maps (TlUftraceRecording *recording, TlTrace *trace)
{
  GArray *changes = tl_uftrace_sessions_get_changes (recording->sessions);

  for (guint i = 0; i < changes->len; i++)
    {
      const TlUftraceChange *change = &g_array_index (changes, TlUftraceChange, i);
      g_autofree char *name = tl_uftrace_name_map (change->session);

      if (change->kind == TL_UFTRACE_EXEC &&
          tl_uftrace_folder_get_size (recording->folder, name) <= 0)
        warn (recording, trace, name, "that program’s functions have no names or arguments");
    }
}

void
tl_uftrace_report_missing_files (TlUftraceRecording *recording, TlTrace *trace)
{
  check_threads (recording, trace);
  check_maps (recording, trace);
  if (recording->folder->features & TL_UFTRACE_HAS_PERF)
    check_cpus (recording, trace, "perf-cpu", "the switches on that CPU are unknown");
  if (!(recording->folder->features & TL_UFTRACE_HAS_KERNEL))
    return;

  check_cpus (recording, trace, "kernel-cpu", "the kernel’s calls on that CPU are unknown");
  if (tl_uftrace_folder_get_size (recording->folder, "kallsyms") <= 0)
    warn (recording, trace, "kallsyms", "the kernel’s functions have no names");
}
