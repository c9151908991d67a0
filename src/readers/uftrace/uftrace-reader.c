#include "readers/uftrace/uftrace-reader.h"

#include "core/errors.h"
#include "readers/common/each-file.h"
#include "readers/common/folder.h"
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

/* Returns: (nullable): NULL for a file that has no events, or with an @error. */
static TlUftraceStream *
open_stream (TlUftraceRecording *recording, const char *name, const char *path, GError **error)
{
  TlUftraceKernelFormat kernel = { 0 };
  TlUftraceParseFunc parse;
  gint32 number;

  if (parse_name (name, "", &number))
    parse = tl_uftrace_parse_thread;
  else if (parse_name (name, "perf-cpu", &number))
    parse = tl_uftrace_parse_perf;
  else if (!parse_name (name, "kernel-cpu", &number))
    return NULL;
  else if (tl_uftrace_kernel_read_format (recording->folder, &kernel))
    parse = tl_uftrace_parse_kernel;
  else
    {
      g_set_error_literal (error, TL_ERROR, TL_ERROR_DAMAGED,
                           "The kernel_header beside it is missing or damaged");
      return NULL;
    }

  TlPooledFile *file = tl_pooled_file_open (path, error);

  if (file == NULL)
    return NULL;

  TlUftraceStream *stream = tl_uftrace_stream_new (recording, name, file, parse);
  gint32 pid = tl_uftrace_sessions_get_pid (recording->sessions, number);

  stream->kernel = kernel;
  stream->tid = number;
  stream->pid = pid != 0 ? pid : number;
  if (parse != tl_uftrace_parse_thread)
    stream->parent_instance.cpu = number;
  return stream;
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
      TlUftraceStream *stream = open_stream (recording, name, path, &error);
      struct stat status;

      /* The symbols count too: names end up in the cache. */
      if (stat (path, &status) == 0)
        tl_traceset_add_source (tl_trace_get_traceset (trace), path, &status);
      if (error != NULL)
        tl_trace_warn (trace, path, TL_OFFSET_NONE, "%s, so its events are left out.",
                       error->message);
      if (stream == NULL)
        continue;

      has_switches = has_switches || (stream->parse == tl_uftrace_parse_perf &&
                                      tl_uftrace_perf_has_switches (stream));
      tl_trace_add_tracefile (trace, TL_TRACEFILE (stream));
    }
  return has_switches;
}

/* From the first program's start, for as long as the recorder says that it ran. */
static TlRange
estimate_bounds (TlUftraceRecording *recording)
{
  GArray *changes = tl_uftrace_sessions_get_changes (recording->sessions);
  const char *elapsed = tl_uftrace_folder_get_info (recording->folder, "elapsed_time:");
  double length = elapsed ? g_ascii_strtod (elapsed, NULL) * TL_SECOND : 0;

  if (changes->len == 0 || !(length > 0 && length < (double) TL_TIME_MAX))
    return (TlRange){ 0, 0 };

  TlTime begin = g_array_index (changes, TlUftraceChange, 0).time;

  return (TlRange){ begin, tl_time_shift (begin, (TlTime) length) };
}

static gboolean
locate (gpointer recording, gint32 pid, TlTime time, guint64 address, TlFunctionLocation *location)
{
  return tl_uftrace_sessions_locate (((TlUftraceRecording *) recording)->sessions, pid, time,
                                     address, location);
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

  tasks->bounds = estimate_bounds (recording);
  tl_uftrace_folder_describe (recording->folder, trace);
  tl_trace_set_function_locator (trace, locate, recording); /* Its streams keep that alive. */
  /* First, so that a program starts before any call of the same time. */
  tl_trace_add_tracefile (trace, tasks);
  tl_uftrace_recording_add_classes (recording, trace, add_files (recording, trace, files));
  return TRUE;
}

static gboolean
open_folders (TlTraceset *traceset, const char *const *paths, GCancellable *cancellable,
              GError **error)
{
  return tl_read_each_file (open_folder, traceset, paths, cancellable, error);
}

const TlReader tl_uftrace_reader = {
  .name = "uftrace",
  .recognizes = tl_uftrace_folder_recognize,
  .open = open_folders,
};
