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

/* The events of one clock make a trace. */
typedef struct
{
  const char *clock; /* NULL until it has an event. */
  TlFtraceBuilder *builder;
  TlFtraceEvents *events;
} Destination;

typedef struct
{
  TlTraceset *traceset;
  const char *path;
  struct tep_handle *formats;
  const TlFtraceOptions *options;
  gint64 cut;
  GArray *destinations;

  /* Of the instance that is being read. */
  TlFtraceBuilder *builder;
  TlFtraceEvents *events;
  const char *instance;
  guint64 tick; /* In nanoseconds; 0 before its first record. */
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
describe_host (const char *uname, TlTrace *trace)
{
  static const char *const keys[] = { "sysname", "hostname", "kernel_release", "machine" };
  g_auto (GStrv) words = g_strsplit (uname ? uname : "", " ", G_N_ELEMENTS (keys));

  for (guint i = 0; words[i] != NULL; i++)
    tl_trace_set_env (trace, keys[i], words[i]);
}

static Destination *
add_destination (Conversion *self)
{
  TlFtraceBuilder *builder = tl_ftrace_builder_new (self->traceset, self->path, "trace.dat");
  Destination destination = { NULL, builder, tl_ftrace_events_new (self->formats, builder) };

  describe_host (self->options->uname, builder->trace);
  g_array_append_val (self->destinations, destination);
  return &g_array_index (self->destinations, Destination, self->destinations->len - 1);
}

static void
clear_destination (gpointer destination)
{
  tl_ftrace_events_free (((Destination *) destination)->events);
  tl_ftrace_builder_free (((Destination *) destination)->builder);
}

/* Its events cannot be put in order with the others, so they must not share a kernel state. */
static void
set_apart (Conversion *self, TlTrace *trace, const char *clock)
{
  const char *machine = tl_trace_get_env (trace, "hostname");
  g_autofree char *host = g_strdup_printf ("%s (%s clock)", machine ? machine : "host", clock);
  g_autofree char *name = g_strdup_printf ("%s (%s clock)", tl_trace_get_name (trace), clock);

  tl_trace_set_env (trace, "hostname", host);
  tl_trace_set_name (trace, name);
  tl_trace_warn (trace, NULL, TL_OFFSET_NONE,
                 "the instance “%s” has the clock “%s” and not “%s”, so its times do not line up "
                 "with the others. It is shown as a host of its own. Record all instances with "
                 "the same `-C`",
                 self->instance, clock, g_array_index (self->destinations, Destination, 0).clock);
}

/* This waits for the instance's first record, since the clock of an empty one does not matter. */
static void
choose_destination (Conversion *self)
{
  const char *clock = tl_ftrace_options_get_clock (self->options, self->instance);
  Destination *chosen = NULL;

  for (guint i = 0; i < self->destinations->len && chosen == NULL; i++)
    {
      Destination *candidate = &g_array_index (self->destinations, Destination, i);

      if (candidate->clock == NULL || g_str_equal (candidate->clock, clock))
        chosen = candidate;
    }
  if (chosen == NULL)
    {
      chosen = add_destination (self);
      set_apart (self, chosen->builder->trace, clock);
    }

  chosen->clock = clock;
  self->builder = chosen->builder;
  self->events = chosen->events;
  tl_ftrace_builder_select_buffer (self->builder, self->instance, strlen (self->instance));

  self->tick = tl_ftrace_options_get_tick (self->options, self->instance);
  if (self->tick == 0)
    {
      tl_trace_count_ticks (self->builder->trace, TICKS_ADVICE);
      self->tick = 1;
    }
}

/* A full ring that does not overwrite drops events where it needs a new page, until the reader
 * frees one. Nothing marks the pages where that happened, so it may have before any of them. */
static void
begin_page (Conversion *self, guint cpu)
{
  if (tl_ftrace_options_get_statistics (self->options, self->instance, cpu).n_dropped > 0)
    tl_ftrace_builder_lose_events (self->builder, cpu, 0, TL_GAP_LOST);
}

static void
convert_record (Conversion *self, guint cpu, struct tep_record *record)
{
  if (self->tick == 0)
    choose_destination (self);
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

  /* The last gap that may hold the dropped events gets their count. */
  if (counts.n_dropped > 0)
    {
      tl_ftrace_builder_lose_events (self->builder, cpu, counts.n_dropped, TL_GAP_LOST);
      tl_trace_warn (
          self->builder->trace, NULL, TL_OFFSET_NONE,
          "CPU %u dropped %" G_GUINT64_FORMAT " events while its buffer was full. The file does "
          "not say when, so each of its pages is followed by a gap. Record with a larger `-b`",
          cpu, counts.n_dropped);
    }
}

/* Without a @conversion, it is a rehearsal. */
static void
read_buffer (Input *input, Conversion *conversion, GCancellable *cancellable)
{
  int n_cpus = MIN (tep_get_cpus (tracecmd_get_tep (input)), TL_FTRACE_MAX_CPUS);
  guint64 page_size = MAX (tep_get_page_size (tracecmd_get_tep (input)), 1);
  struct tep_record *record;

  for (int cpu = 0; cpu < n_cpus; cpu++)
    {
      guint64 n_records = 0;
      gint64 offset = 0;

      while (!g_cancellable_is_cancelled (cancellable) &&
             (record = tracecmd_read_data (input, cpu)) != NULL)
        {
          if (conversion != NULL && n_records > 0 &&
              record->offset / page_size != offset / page_size)
            begin_page (conversion, cpu);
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
  self->builder = g_array_index (self->destinations, Destination, 0).builder;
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
  self->tick = 0;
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
convert (Input *input, const TlFtraceOptions *options, TlTraceset *traceset, const char *path,
         gint64 cut, GCancellable *cancellable)
{
  g_autoptr (GArray) destinations = g_array_new (FALSE, FALSE, sizeof (Destination));
  Conversion self = { traceset, path, tracecmd_get_tep (input), options, cut, destinations };

  g_array_set_clear_func (destinations, clear_destination);

  TlTrace *trace = add_destination (&self)->builder->trace;

  read_buffers (input, &self, cancellable);
  if (cut != NOT_CUT)
    tl_traceset_warn (traceset, path, cut,
                      "the file is cut short; its CPUs come one after another, so whole ones can "
                      "be missing");
  tl_damage_count_warn (&self.skipped, trace,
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
