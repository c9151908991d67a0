#include "readers/uftrace/folder.h"

#include "core/base/errors.h"
#include "core/trace/function-events.h"
#include "readers/common/file-pool.h"

#include <sys/stat.h>
#include <sys/wait.h>

#define MAGIC "Ftrace!"

enum
{
  VERSION_OFFSET = 8,
  BYTE_ORDER_OFFSET = 14,
  WORD_SIZE_OFFSET = 15,
  FEATURES_OFFSET = 16,
  HEADER_SIZE = 40,
};

#define OLDEST_VERSION 3
#define NEWEST_VERSION 4
#define ORDER_BIG_ENDIAN 2
#define CLASS_32_BIT 1

static const struct
{
  const char *prefix;
  const char *key;
} environment[] = {
  { "osinfo:hostname=", "hostname" },
  { "osinfo:kernel=Linux ", "kernel_release" },
  { "osinfo:distro=", "distribution" },
  { "uftrace_version:", "tracer_version" },
  { "record_date:", "recorded_on" },
  { "utc_offset:", "utc_offset" },
  { "cmdline:", "command_line" },
  { "cpuinfo:desc=", "cpu" },
  { "cpuinfo:nr_cpus=", "cpus" },
  { "meminfo:", "memory" },
  { "loadinfo:", "load_average" },
  { "exename:", "program" },
  { "build_id:", "build_id" },
  { "taskinfo:tids=", "threads" },
  { "elapsed_time:", "elapsed_time" },
  { "usageinfo:usrtime=", "user_seconds" },
  { "usageinfo:systime=", "system_seconds" },
  { "usageinfo:ctxsw=", "context_switches" },
  { "usageinfo:maxrss=", "max_rss_kb" },
  { "usageinfo:pagefault=", "page_faults" },
  { "usageinfo:iops=", "disk_operations" },
};

static TlPooledFile *
open_file (const char *folder, const char *name)
{
  g_autofree char *path = g_build_filename (folder, name, NULL);

  return tl_pooled_file_open (path, NULL);
}

gboolean
tl_uftrace_folder_recognize (const char *path)
{
  g_autoptr (TlPooledFile) file = open_file (path, "info");
  char magic[sizeof MAGIC];

  return file != NULL && tl_pooled_file_read (file, magic, sizeof magic, 0, NULL) == sizeof magic &&
         memcmp (magic, MAGIC, sizeof magic) == 0;
}

gint64
tl_uftrace_folder_get_size (const TlUftraceFolder *self, const char *name)
{
  g_autofree char *path = g_build_filename (self->path, name, NULL);
  struct stat status;

  return stat (path, &status) == 0 ? status.st_size : -1;
}

gboolean
tl_uftrace_folder_check_limit (const TlUftraceFolder *self, const char *name, GError **error)
{
  if (tl_uftrace_folder_get_size (self, name) <= TL_UFTRACE_MAX_TEXT_SIZE)
    return TRUE;

  return tl_fail (error, TL_ERROR_LIMIT,
                  "%s/%s is larger than the limit of %d GiB for uftrace’s text files. Convert the "
                  "recording with “uftrace dump --chrome”.",
                  self->path, name, TL_UFTRACE_MAX_TEXT_GIB);
}

char *
tl_uftrace_folder_read (const TlUftraceFolder *self, const char *name, gsize *size)
{
  g_autoptr (TlPooledFile) file = open_file (self->path, name);

  if (file == NULL || file->size > TL_UFTRACE_MAX_TEXT_SIZE)
    return NULL;

  g_autofree char *text = g_malloc (file->size + 1);
  gssize length = tl_pooled_file_read (file, text, file->size, 0, NULL);

  if (length < 0)
    return NULL;

  text[length] = '\0';
  if (size != NULL)
    *size = length;
  return g_steal_pointer (&text);
}

GStrv
tl_uftrace_folder_read_lines (const TlUftraceFolder *self, const char *name)
{
  g_autofree char *text = tl_uftrace_folder_read (self, name, NULL);

  return g_strsplit (text ? text : "", "\n", -1);
}

TlUftraceFolder *
tl_uftrace_folder_open (const char *path, GError **error)
{
  g_autoptr (TlUftraceFolder) self = g_new0 (TlUftraceFolder, 1);
  gsize size = 0;

  self->path = g_strdup (path);
  if (!tl_uftrace_folder_check_limit (self, "info", error))
    return NULL;

  g_autofree char *text = tl_uftrace_folder_read (self, "info", &size);
  const guint8 *header = (const guint8 *) text;

  if (text == NULL || size < HEADER_SIZE)
    return tl_fail_null (error, TL_ERROR_DAMAGED,
                         "%s/info is cut short. Copy the folder again, or record anew.", path);

  self->is_big_endian = header[BYTE_ORDER_OFFSET] == ORDER_BIG_ENDIAN;
  self->word_size = header[WORD_SIZE_OFFSET] == CLASS_32_BIT ? 4 : 8;
  self->features = tl_uftrace_get_uint (self, header + FEATURES_OFFSET, 8);
  self->info = g_strsplit (text + HEADER_SIZE, "\n", -1);

  guint version = tl_uftrace_get_uint (self, header + VERSION_OFFSET, 4);

  if (version < OLDEST_VERSION || version > NEWEST_VERSION)
    return tl_fail_null (error, TL_ERROR_UNSUPPORTED,
                         "%s is in version %u of uftrace’s format, and only %d and %d can be read. "
                         "Convert it with “uftrace dump --chrome”.",
                         path, version, OLDEST_VERSION, NEWEST_VERSION);
  return g_steal_pointer (&self);
}

void
tl_uftrace_folder_free (TlUftraceFolder *self)
{
  g_strfreev (self->info);
  g_free (self->path);
  g_free (self);
}

const char *
tl_uftrace_folder_get_info (const TlUftraceFolder *self, const char *prefix)
{
  for (char **line = self->info; *line != NULL; line++)
    if (g_str_has_prefix (*line, prefix) && !g_str_has_prefix (*line + strlen (prefix), "lines="))
      return *line + strlen (prefix);
  return NULL;
}

static char *
describe_exit (int status)
{
  if (WIFEXITED (status))
    return g_strdup_printf ("exited with code %d", WEXITSTATUS (status));
  if (WIFSIGNALED (status))
    return g_strdup_printf ("ended by signal %d", WTERMSIG (status));
  return g_strdup ("unknown");
}

/* The recorder cannot apply its -t to switches or the kernel's calls, and leaves it for readers. */
static void
describe_time_filter (const TlUftraceFolder *self, TlTrace *trace)
{
  g_autofree char *options = tl_uftrace_folder_read (self, "default.opts", NULL);
  g_auto (GStrv) words = g_strsplit_set (options ? options : "", " \n", -1);

  for (char **word = words; *word != NULL; word++)
    if (g_str_equal (*word, "-t") && word[1] != NULL)
      tl_trace_set_env (trace, TL_ENV_TIME_FILTER, word[1]);
}

void
tl_uftrace_folder_describe (const TlUftraceFolder *self, TlTrace *trace)
{
  const char *value;

  tl_trace_set_env (trace, "tracer_name", "uftrace");
  for (gsize i = 0; i < G_N_ELEMENTS (environment); i++)
    if ((value = tl_uftrace_folder_get_info (self, environment[i].prefix)) != NULL)
      tl_trace_set_env (trace, environment[i].key, value);

  describe_time_filter (self, trace);
  if ((value = tl_uftrace_folder_get_info (self, "exit_status:")) != NULL)
    {
      g_autofree char *text = describe_exit ((int) g_ascii_strtoll (value, NULL, 10));

      tl_trace_set_env (trace, "exit_status", text);
    }
}
