#include "readers/ftrace/dat.h"

#include "core/base/cache.h"
#include "core/base/errors.h"
#include "readers/archive/archive.h"
#include "readers/archive/input.h"
#include "readers/common/damage-count.h"
#include "readers/common/rehearsal.h"
#include "readers/ftrace/dat-events.h"
#include "readers/ftrace/dat-options.h"

#include <fcntl.h>
#include <sys/sendfile.h>
#include <trace-cmd.h>
#include <unistd.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#endif

#define MAGIC "\x17\x08\x44tracing"
#define MAGIC_OF_VERSION_6 MAGIC "6"

/* The CPU time after which libtracecmd is taken to be in a loop. */
#define PATIENCE_SECONDS 3
#define PATIENCE_BYTES_PER_SECOND (1024 * 1024)

/* It allocates whatever a damaged length says. It needs little else, since it maps the events. */
#define MAX_LIBRARY_GIB 1

/* libtracecmd refuses a file that ends before its last page. A copy of its whole pages, followed by
 * a hole, reads as if the others were empty. */
#define PAGE_BYTES 4096
#define HOLE_BYTES (G_GINT64_CONSTANT (1) << 38)
#define NOT_CUT G_MAXINT64

#define TICKS_ADVICE "For times, record with `-C mono` or `--tsc2nsec`"

typedef struct tracecmd_input Input;
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Input, tracecmd_close)

typedef struct
{
  TlFtraceBuilder *builder;
  TlFtraceEvents *events;
  const TlFtraceOptions *options;
  gint64 cut;
  const char *instance;
  guint64 tick; /* The instance's, in nanoseconds. */
  TlDamageCount skipped;
} Conversion;

/* The parser of libtraceevent works on global variables. */
G_LOCK_DEFINE_STATIC (library);

gboolean
tl_ftrace_dat_recognizes (const GString *head)
{
  return g_str_has_prefix (head->str, MAGIC);
}

static void
convert_record (Conversion *self, guint cpu, struct tep_record *record)
{
  if (record->missed_events != 0)
    tl_ftrace_builder_lose_events (self->builder, cpu, MAX (record->missed_events, 0), TL_GAP_LOST);

  const TlEventClass *klass = tl_ftrace_events_decode (self->events, record);

  self->builder->offset = record->offset;
  if (klass != NULL && record->ts < TL_TIME_MAX / self->tick)
    tl_ftrace_builder_end_event (self->builder, klass, record->ts * self->tick, cpu);
  else
    {
      tl_ftrace_builder_lose_events (self->builder, cpu, 1, TL_GAP_DAMAGED);
      tl_damage_count_add (&self->skipped, record->offset);
    }
}

/* Compares the @n_records that were read with the kernel's statistics. The last was at @offset. */
static void
finish_cpu (Conversion *self, guint cpu, guint64 n_records, gint64 offset)
{
  TlFtraceStatistics counts = tl_ftrace_options_get_statistics (self->options, self->instance, cpu);

  tl_ftrace_builder_count_overrun (self->builder, cpu, counts.n_overwritten);

  if (self->cut != NOT_CUT && (n_records == 0 || offset >= self->cut - PAGE_BYTES))
    tl_ftrace_builder_lose_events (self->builder, cpu, 0, TL_GAP_DAMAGED);
  else if (n_records < counts.n_read)
    {
      /* The library ends a CPU without a word at a page that it cannot read. */
      tl_ftrace_builder_lose_events (self->builder, cpu, 0, TL_GAP_DAMAGED);
      tl_trace_warn (
          self->builder->trace, NULL, TL_OFFSET_NONE,
          "CPU %u has %" G_GUINT64_FORMAT " of the %" G_GUINT64_FORMAT
          " events that were recorded on it: the file is damaged, or a part of a split one",
          cpu, n_records, counts.n_read);
    }

  /* A ring that does not overwrite stops when it is full. No page says if it went on later. */
  if (counts.n_dropped > 0)
    {
      tl_ftrace_builder_lose_events (self->builder, cpu, counts.n_dropped, TL_GAP_LOST);
      tl_trace_warn (self->builder->trace, NULL, TL_OFFSET_NONE,
                     "CPU %u dropped %" G_GUINT64_FORMAT
                     " events while its buffer was full. The file does "
                     "not say when; they are shown after its last event",
                     cpu, counts.n_dropped);
    }
}

/* Without a @conversion, it is a rehearsal. */
static void
read_buffer (Input *input, Conversion *conversion, GCancellable *cancellable)
{
  int n_cpus = MIN (tep_get_cpus (tracecmd_get_tep (input)), TL_FTRACE_MAX_CPUS);
  struct tep_record *record;

  for (int cpu = 0; cpu < n_cpus; cpu++)
    {
      guint64 n_records = 0;
      gint64 offset = 0;

      while (!g_cancellable_is_cancelled (cancellable) &&
             (record = tracecmd_read_data (input, cpu)) != NULL)
        {
          if (conversion != NULL)
            convert_record (conversion, cpu, record);
          else
            tl_ftrace_events_rehearse (tracecmd_get_tep (input), record);
          n_records++;
          offset = record->offset;
          tracecmd_free_record (record);
        }

      if (conversion != NULL)
        finish_cpu (conversion, cpu, n_records, offset);
    }
}

/* @input is NULL if the library cannot read the instance. Returns: FALSE if it is left out. */
static gboolean
begin_buffer (Conversion *self, Input *input, const char *instance)
{
  if (input == NULL)
    {
      tl_trace_warn (self->builder->trace, NULL, TL_OFFSET_NONE,
                     "the instance “%s” is damaged, and was left out", instance);
      return FALSE;
    }
  if (!tl_ftrace_builder_select_buffer (self->builder, instance, strlen (instance)))
    {
      tl_trace_warn (self->builder->trace, NULL, TL_OFFSET_NONE,
                     "instances past the limit of %d were left out", TL_FTRACE_MAX_BUFFERS);
      return FALSE;
    }
  if (tep_get_cpus (tracecmd_get_tep (input)) > TL_FTRACE_MAX_CPUS)
    tl_trace_warn (self->builder->trace, NULL, TL_OFFSET_NONE,
                   "CPUs past the limit of %d were left out", TL_FTRACE_MAX_CPUS);

  self->instance = instance;
  self->tick = tl_ftrace_options_get_tick (self->options, instance);
  if (self->tick == 0)
    {
      tl_trace_count_ticks (self->builder->trace, TICKS_ADVICE);
      self->tick = 1;
    }
  return TRUE;
}

static void
read_buffers (Input *input, Conversion *conversion, GCancellable *cancellable)
{
  if (conversion == NULL || begin_buffer (conversion, input, ""))
    read_buffer (input, conversion, cancellable);

  for (int i = 0; i < tracecmd_buffer_instances (input); i++)
    {
      g_autoptr (Input) instance = tracecmd_buffer_instance_handle (input, i);

      if (conversion != NULL
              ? begin_buffer (conversion, instance, tracecmd_buffer_instance_name (input, i))
              : instance != NULL)
        read_buffer (instance, conversion, cancellable);
    }
}

Input *
tl_ftrace_dat_open_unguarded (const char *path)
{
#ifdef __SANITIZE_ADDRESS__
  /* The library leaks the clock's name, from so deep in libc that no suppression can match it. */
  __lsan_disable ();
#endif
  Input *input = tracecmd_open (path, TRACECMD_FL_LOAD_NO_PLUGINS);
#ifdef __SANITIZE_ADDRESS__
  __lsan_enable ();
#endif
  return input;
}

static void
rehearse_reading (gconstpointer path)
{
  tl_rehearsal_limit_memory ((gsize) MAX_LIBRARY_GIB << 30);

  g_autoptr (Input) input = tl_ftrace_dat_open_unguarded (path);

  if (input == NULL)
    _exit (EXIT_FAILURE);
  read_buffers (input, NULL, NULL);
}

/* Returns: (nullable): NULL without an error if the library cannot read the file. */
static Input *
open_input (const char *path, gint64 size, GCancellable *cancellable, GError **error)
{
  TlRehearsalLimits limits = { PATIENCE_SECONDS + size / PATIENCE_BYTES_PER_SECOND,
                               TL_REHEARSAL_STALL_SECONDS };
  g_autoptr (GError) failure = NULL;

  tracecmd_set_loglevel (TEP_LOG_NONE);
  if (tl_rehearse (rehearse_reading, path, limits, cancellable, &failure))
    return tl_ftrace_dat_open_unguarded (path);

  if (!g_error_matches (failure, TL_ERROR, TL_ERROR_DAMAGED))
    g_propagate_error (error, g_steal_pointer (&failure));
  return NULL;
}

/* Later versions are a chain of sections, which the library would follow all through the hole. */
static gboolean
is_version_6 (int file)
{
  char head[sizeof MAGIC_OF_VERSION_6];

  return pread (file, head, sizeof head, 0) == sizeof head &&
         memcmp (head, MAGIC_OF_VERSION_6, sizeof head) == 0;
}

/* Returns: (nullable) */
static Input *
open_padded_copy (const char *path, gint64 size, GCancellable *cancellable, GError **error)
{
  int original = open (path, O_RDONLY | O_CLOEXEC);
  int copy = tl_cache_open_scratch_file ();
  g_autofree char *copy_path = g_strdup_printf ("/proc/self/fd/%d", copy);
  Input *input = NULL;
  off_t offset = 0;

  if (is_version_6 (original))
    while (offset < size && sendfile (copy, original, &offset, size - offset) > 0)
      ;
  if (offset == size && ftruncate (copy, size + HOLE_BYTES) == 0)
    input = open_input (copy_path, size, cancellable, error);

  if (original >= 0)
    close (original);
  if (copy >= 0)
    close (copy);
  return input;
}

static void
describe_host (const char *uname, TlTrace *trace)
{
  static const char *const keys[] = { "sysname", "hostname", "kernel_release", "machine" };
  g_auto (GStrv) words = g_strsplit (uname ? uname : "", " ", G_N_ELEMENTS (keys));

  for (guint i = 0; words[i] != NULL; i++)
    tl_trace_set_env (trace, keys[i], words[i]);
}

static void
convert (Input *input, const TlFtraceOptions *options, TlTraceset *traceset, const char *path,
         gint64 cut, GCancellable *cancellable)
{
  g_autoptr (TlFtraceBuilder) builder = tl_ftrace_builder_new (traceset, path, "trace.dat");
  g_autoptr (TlFtraceEvents) events = tl_ftrace_events_new (tracecmd_get_tep (input), builder);
  Conversion self = { builder, events, options, cut };

  describe_host (options->uname, builder->trace);
  read_buffers (input, &self, cancellable);
  if (cut != NOT_CUT)
    tl_traceset_warn (traceset, path, cut,
                      "the file is cut short; its CPUs come one after another, so whole ones can "
                      "be missing");
  tl_damage_count_warn (&self.skipped, builder->trace,
                        "damaged records, or records of an undeclared type, were skipped", "");
}

/* Returns: (nullable): a file that libtracecmd can seek in. */
static char *
get_plain_path (TlTraceset *traceset, const char *path, GCancellable *cancellable, GError **error)
{
  g_autoptr (TlInput) input = tl_input_open (path, traceset, error);

  if (input == NULL)
    return NULL;
  return tl_input_is_compressed (input) ? tl_archive_unpack (path, traceset, cancellable, error)
                                        : g_strdup (path);
}

gboolean
tl_ftrace_dat_read (TlTraceset *traceset, const char *path, GCancellable *cancellable,
                    GError **error)
{
  g_autofree char *plain_path = get_plain_path (traceset, path, cancellable, error);
  struct stat status = { 0 };

  if (plain_path == NULL)
    return FALSE;
  stat (plain_path, &status);

  g_autoptr (TlFtraceOptions) options = tl_ftrace_options_read (plain_path);

  if (options->holds_text)
    return tl_fail (error, TL_ERROR_NO_TRACE,
                    "Cannot read %s: it holds the text of a latency tracer. Open what `trace-cmd "
                    "report` prints of it",
                    path);

  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&G_LOCK_NAME (library));
  GError *untested = NULL;
  g_autoptr (Input) input = open_input (plain_path, status.st_size, cancellable, &untested);
  gint64 cut = NOT_CUT;

  if (input == NULL && untested == NULL)
    {
      cut = status.st_size / PAGE_BYTES * PAGE_BYTES;
      input = open_padded_copy (plain_path, cut, cancellable, &untested);
    }
  if (untested != NULL)
    {
      g_propagate_prefixed_error (error, untested, "Cannot read %s: ", path);
      return FALSE;
    }

  if (input != NULL)
    convert (input, options, traceset, path, cut, cancellable);
  if (g_cancellable_set_error_if_cancelled (cancellable, error))
    return FALSE;

  return input != NULL ||
         tl_fail (error, TL_ERROR_DAMAGED,
                  "Cannot read %s: it is damaged, cut short, of a kind that libtracecmd does not "
                  "know, or makes it allocate more than the limit of %d GiB. If `trace-cmd report` "
                  "reads it, open what that prints",
                  path, MAX_LIBRARY_GIB);
}
