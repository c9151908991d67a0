/* Reads the data folders that uftrace records. */
#include "core/base/errors.h"
#include "core/base/files.h"
#include "readers/common/readers.h"
#include "readers/uftrace/missing-files.h"
#include "readers/uftrace/stream.h"

/* Whether @name is "PREFIXNUMBER.dat". */
static gboolean
parse_name (const char *name, const char *prefix, gint32 *number)
{
  if (!g_str_has_prefix (name, prefix) || !g_ascii_isdigit (name[strlen (prefix)]))
    return FALSE;

  char *rest;
  guint64 digits = g_ascii_strtoull (name + strlen (prefix), &rest, 10);

  *number = (gint32) digits;
  return digits <= G_MAXINT32 && g_str_equal (rest, ".dat");
}

/* @number gets the file's TID or CPU. Returns: (nullable): NULL for a file that has no events. */
static TlUftraceParseFunc
choose_parser (const char *name, gint32 *number)
{
  if (parse_name (name, "", number))
    return tl_uftrace_parse_thread;
  if (parse_name (name, "perf-cpu", number))
    return tl_uftrace_parse_perf;
  return parse_name (name, "kernel-cpu", number) ? tl_uftrace_parse_kernel : NULL;
}

static TlUftraceStream *
open_stream (TlUftraceRecording *recording, const char *name, const char *path,
             TlUftraceParseFunc parse, gint32 number, GError **error)
{
  TlUftraceKernelFormat kernel = { 0 };

  if (parse == tl_uftrace_parse_kernel &&
      !tl_uftrace_kernel_read_format (recording->folder, &kernel))
    return tl_fail_null (error, TL_ERROR_DAMAGED,
                         "The kernel_header beside it is missing or damaged");

  TlPooledFile *file = tl_pooled_file_open (path, error);

  if (file == NULL)
    return NULL;

  TlUftraceStream *stream = tl_uftrace_stream_new (recording, name, file, parse);
  gint32 pid = tl_uftrace_sessions_get_pid (recording->sessions, number);

  stream->kernel = kernel;
  stream->tid = number;
  stream->pid = pid != 0 ? pid : number;
  if (parse != tl_uftrace_parse_thread)
    stream->tracefile.cpu = number;
  return stream;
}

static void
warn_if_unread (TlUftraceRecording *recording, TlTrace *trace, const char *name, const char *path)
{
  static const char *const text_files[] = { "*.sym", "*.dbg", "*.map", "kallsyms", "events.txt" };

  for (gsize i = 0; i < G_N_ELEMENTS (text_files); i++)
    if (g_pattern_match_simple (text_files[i], name) &&
        !tl_uftrace_folder_check_limit (recording->folder, name, NULL))
      tl_trace_warn (trace, path, TL_OFFSET_NONE,
                     "It is larger than the limit of %d GiB, so the names in it are left out.",
                     TL_UFTRACE_MAX_TEXT_GIB);

  if (g_str_has_suffix (name, ".dat") && tl_uftrace_folder_get_size (recording->folder, name) > 0)
    tl_trace_warn (trace, path, TL_OFFSET_NONE,
                   "It is left out: only the files of threads, perf and the kernel are read.");
}

/* Returns: whether any of them records switches. */
static gboolean
add_files (TlUftraceRecording *recording, TlTrace *trace, GPtrArray *paths)
{
  gboolean has_switches = FALSE;

  for (guint i = 0; i < paths->len; i++)
    {
      const char *path = g_ptr_array_index (paths, i);
      g_autofree char *name = g_path_get_basename (path);
      g_autoptr (GError) error = NULL;
      gint32 number;
      TlUftraceParseFunc parse = choose_parser (name, &number);

      /* The symbols count too: names end up in the cache. */
      tl_traceset_add_source (tl_trace_get_traceset (trace), path, NULL);
      if (parse == NULL)
        {
          warn_if_unread (recording, trace, name, path);
          continue;
        }

      TlUftraceStream *stream = open_stream (recording, name, path, parse, number, &error);
      gboolean is_of_thread = parse == tl_uftrace_parse_thread;

      if (stream == NULL)
        {
          tl_trace_warn (trace, path, TL_OFFSET_NONE, "%s, so its events are left out.",
                         error->message);
          tl_uftrace_add_missing_stream (recording, trace, name,
                                         is_of_thread ? TL_CPU_NONE : number);
          continue;
        }

      if (is_of_thread && tl_uftrace_sessions_get_pid (recording->sessions, number) == 0)
        tl_trace_warn (trace, path, TL_OFFSET_NONE,
                       "task.txt does not list this thread, so its process and the names of its "
                       "functions are unknown. Copy the whole folder again.");
      has_switches = has_switches || (stream->parse == tl_uftrace_parse_perf &&
                                      tl_uftrace_perf_has_switches (stream));
      tl_trace_add_tracefile (trace, TL_TRACEFILE (stream));
    }
  return has_switches;
}

static gboolean
open_folder (TlTraceset *traceset, const char *path, GCancellable *cancellable, GError **error)
{
  g_autoptr (TlUftraceRecording) recording = tl_uftrace_recording_open (path, error);

  if (recording == NULL)
    return FALSE;

  g_autoptr (GPtrArray) files = tl_folder_list (path, error);

  if (files == NULL)
    {
      g_prefix_error (error, "%s: ", path);
      return FALSE;
    }

  TlTrace *trace = tl_trace_new (traceset, path, "uftrace", TL_CLOCK_RELATIVE);
  TlTracefile *tasks = TL_TRACEFILE (tl_uftrace_stream_new (recording, "task.txt", NULL, NULL));

  tasks->bounds = recording->bounds;
  tl_uftrace_folder_describe (recording->folder, trace);
  tl_trace_set_function_locator (trace, tl_uftrace_sessions_locate, recording->sessions);
  /* First, so that a program starts before any call of the same time. */
  tl_trace_add_tracefile (trace, tasks);
  tl_uftrace_recording_add_classes (recording, trace, add_files (recording, trace, files));
  tl_uftrace_report_missing_files (recording, trace);
  if (recording->folder->features & TL_UFTRACE_HAS_ESTIMATED_RETURNS)
    tl_trace_warn (
        trace, path, TL_OFFSET_NONE,
        "It was recorded with --estimate-return, so its durations are uftrace’s guesses.");
  g_object_set_data_full (G_OBJECT (trace), "uftrace-recording", g_steal_pointer (&recording),
                          (GDestroyNotify) tl_uftrace_recording_free);
  return TRUE;
}

const TlReader tl_uftrace_reader = { "uftrace", tl_uftrace_folder_recognize, open_folder };
