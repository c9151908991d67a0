#include "readers/ftrace/dat-options.h"

#include "core/base/timestamp.h"
#include "readers/common/lexer.h"

#include <stdio.h>

#define MAGIC_SIZE 10
#define MARKER_SIZE 10 /* Of "options  ", "latency  " and "flyrecord". */
#define SECTION_HEADER_SIZE 16
#define CPU_ENTRY_SIZE 16
#define MAX_TEXT_SIZE 4096

/* The clock "uptime" counts in the kernel's USER_HZ. */
#define UPTIME_TICK (10 * TL_MILLISECOND)

enum
{
  OPTION_DONE = 0,
  OPTION_DATE = 1,
  OPTION_CPUSTAT = 2,
  OPTION_BUFFER = 3,
  OPTION_TRACECLOCK = 4,
  OPTION_UNAME = 5,
  OPTION_OFFSET = 7,
  OPTION_TSC2NSEC = 14,
  OPTION_BUFFER_TEXT = 22,
};

/* After a failure it gives zeros and empty strings. */
typedef struct
{
  TlFtraceOptions *options;
  FILE *file;
  gboolean failed;
  gboolean is_big_endian;
  gboolean is_version_6;
  guint64 n_cpus;
  gboolean has_clock;
  char *counted_instance; /* Whose statistics come next. */
} Reader;

static void
seek (Reader *self, guint64 offset, int whence)
{
  self->failed = self->failed || offset > G_MAXINT64 || fseeko (self->file, offset, whence) != 0;
}

static int
take_byte (Reader *self)
{
  int byte = self->failed ? EOF : getc (self->file);

  self->failed = byte == EOF;
  return self->failed ? 0 : byte;
}

static guint64
take_number (Reader *self, guint size)
{
  guint64 number = 0;

  for (guint i = 0; i < size; i++)
    number |= (guint64) take_byte (self) << 8 * (self->is_big_endian ? size - 1 - i : i);
  return number;
}

/* Up to a NUL, or to @size bytes. */
static char *
take_text (Reader *self, guint64 size)
{
  GString *text = g_string_new (NULL);

  for (int byte; text->len < MIN (size, MAX_TEXT_SIZE) && (byte = take_byte (self)) != 0;)
    g_string_append_c (text, byte);
  return g_string_free (text, FALSE);
}

static void
skip_text (Reader *self)
{
  g_free (take_text (self, MAX_TEXT_SIZE));
}

/* Bytes that follow their number, which has @size bytes itself. */
static void
skip_block (Reader *self, guint size)
{
  seek (self, take_number (self, size), SEEK_CUR);
}

/* Options */

/* @text is a name, or the kernel's list of them with the chosen one in brackets. */
static void
set_clock (Reader *self, const char *instance, const char *text)
{
  const char *bracket = strchr (text, '[');
  const char *name = bracket != NULL ? bracket + 1 : text;

  if (*name != '\0')
    g_hash_table_insert (self->options->clocks, g_strdup (instance),
                         g_strndup (name, strcspn (name, "]\n")));
}

static guint64
find_count (const char *text, const char *label)
{
  return g_ascii_strtoull (tl_lex_find_after (text, label), NULL, 10);
}

static char *
dup_statistics_key (const char *instance, guint64 cpu)
{
  return g_strdup_printf ("%" G_GUINT64_FORMAT " %s", cpu, instance);
}

static void
add_statistics (Reader *self, const char *text)
{
  if (tl_lex_literal (&text, "\nBuffer: "))
    {
      g_free (self->counted_instance);
      self->counted_instance = g_strndup (text, strcspn (text, "\n"));
      return;
    }

  TlFtraceStatistics statistics = {
    .n_overwritten = find_count (text, "\noverrun: "),
    .n_dropped = find_count (text, "\ndropped events: ") + find_count (text, "\ncommit overrun: "),
    .n_read = find_count (text, "\nread events: "),
  };

  g_hash_table_insert (self->options->statistics,
                       dup_statistics_key (self->counted_instance, find_count (text, "CPU: ")),
                       g_memdup2 (&statistics, sizeof statistics));
}

/* In version 6, a buffer's clock follows the table of its CPUs. */
static void
read_clock_after_cpus (Reader *self, const char *instance)
{
  if (!self->has_clock)
    return;

  seek (self, self->n_cpus * CPU_ENTRY_SIZE, SEEK_CUR);

  g_autofree char *text = take_text (self, take_number (self, sizeof (guint64)));

  if (strchr (text, '[') != NULL)
    set_clock (self, instance, text);
}

static void
read_buffer_option (Reader *self)
{
  guint64 offset = take_number (self, sizeof (guint64));
  g_autofree char *instance = take_text (self, MAX_TEXT_SIZE);
  g_autofree char *clock = self->is_version_6 ? NULL : take_text (self, MAX_TEXT_SIZE);
  Reader aside = *self;

  if (clock != NULL)
    {
      set_clock (self, instance, clock);
      return;
    }

  /* The instance can lie past the end of a file that is cut short. */
  seek (&aside, offset + MARKER_SIZE, SEEK_SET);
  read_clock_after_cpus (&aside, instance);
}

static void
read_option (Reader *self, guint id, guint64 size)
{
  gboolean is_text = id == OPTION_CPUSTAT || id == OPTION_TRACECLOCK || id == OPTION_UNAME;
  g_autofree char *text = is_text ? take_text (self, size) : NULL;
  TlFtraceOptions *options = self->options;

  if (id == OPTION_CPUSTAT)
    add_statistics (self, text);
  else if (id == OPTION_TRACECLOCK)
    set_clock (self, "", text);
  else if (id == OPTION_UNAME && options->uname == NULL)
    options->uname = g_steal_pointer (&text);
  else if (id == OPTION_BUFFER)
    read_buffer_option (self);
  else if (id == OPTION_TSC2NSEC)
    options->converts_cycles = take_number (self, sizeof (guint32)) != 0;

  self->has_clock |= id == OPTION_TRACECLOCK;
  options->has_offset |= id == OPTION_DATE || id == OPTION_OFFSET;
  options->holds_text |= id == OPTION_BUFFER_TEXT;
}

/* Stops after the id of OPTION_DONE. */
static void
read_options (Reader *self)
{
  for (guint id; (id = take_number (self, sizeof (guint16))) != OPTION_DONE;)
    {
      guint64 size = take_number (self, sizeof (guint32));
      guint64 end = ftello (self->file) + size;

      read_option (self, id, size);
      seek (self, end, SEEK_SET);
    }
}

/* Versions */

static void
skip_formats (Reader *self)
{
  for (guint64 left = take_number (self, sizeof (guint32)); left > 0 && !self->failed; left--)
    skip_block (self, sizeof (guint64));
}

static gboolean
take_marker (Reader *self, const char *expected)
{
  g_autofree char *marker = take_text (self, MARKER_SIZE);

  self->options->holds_text |= g_str_has_prefix (marker, "latency");
  return g_str_has_prefix (marker, expected);
}

static void
read_version_6 (Reader *self)
{
  /* header_page and header_event. */
  for (int i = 0; i < 2; i++)
    {
      skip_text (self);
      skip_block (self, sizeof (guint64));
    }

  /* ftrace's own events, then those of each system. */
  skip_formats (self);
  for (guint64 left = take_number (self, sizeof (guint32)); left > 0 && !self->failed; left--)
    {
      skip_text (self);
      skip_formats (self);
    }

  /* Symbols, the formats of trace_printk(), and the names of threads. */
  skip_block (self, sizeof (guint32));
  skip_block (self, sizeof (guint32));
  skip_block (self, sizeof (guint64));

  self->n_cpus = take_number (self, sizeof (guint32));
  if (!take_marker (self, "options"))
    return;

  read_options (self);
  if (take_marker (self, "flyrecord"))
    read_clock_after_cpus (self, "");
}

static void
read_version_7 (Reader *self)
{
  /* The name and the version of the compression. */
  skip_text (self);
  skip_text (self);

  /* Each section of options ends with the offset of the next. */
  for (guint64 offset, previous = 0; (offset = take_number (self, sizeof (guint64))) > previous;)
    {
      seek (self, offset + SECTION_HEADER_SIZE, SEEK_SET);
      read_options (self);
      take_number (self, sizeof (guint32));
      previous = offset;
    }
}

TlFtraceOptions *
tl_ftrace_options_read (const char *path)
{
  TlFtraceOptions *options = g_new0 (TlFtraceOptions, 1);
  Reader self = { options, fopen (path, "rbe") };

  options->clocks = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  options->statistics = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  if (self.file == NULL)
    return options;

  seek (&self, MAGIC_SIZE, SEEK_SET);

  g_autofree char *version = take_text (&self, MAX_TEXT_SIZE);

  self.counted_instance = g_strdup ("");
  self.is_version_6 = g_str_equal (version, "6");
  self.is_big_endian = take_byte (&self) != 0;

  /* The sizes of a long and of a page. */
  seek (&self, sizeof (guint8) + sizeof (guint32), SEEK_CUR);
  if (self.is_version_6)
    read_version_6 (&self);
  else
    read_version_7 (&self);

  g_free (self.counted_instance);
  fclose (self.file);
  return options;
}

void
tl_ftrace_options_free (TlFtraceOptions *self)
{
  g_hash_table_unref (self->statistics);
  g_hash_table_unref (self->clocks);
  g_free (self->uname);
  g_free (self);
}

const char *
tl_ftrace_options_get_clock (const TlFtraceOptions *self, const char *instance)
{
  const char *clock = g_hash_table_lookup (self->clocks, instance);

  if (clock == NULL)
    clock = g_hash_table_lookup (self->clocks, "");

  /* Old files name no clock, and have the kernel's default. All three read the scheduler's. */
  return clock == NULL || g_str_equal (clock, "global") || g_str_equal (clock, "perf") ? "local"
                                                                                       : clock;
}

guint64
tl_ftrace_options_get_tick (const TlFtraceOptions *self, const char *instance)
{
  static const char *const in_nanoseconds[] = { "local", "mono", "mono_raw", "boot", "tai", NULL };
  const char *clock = tl_ftrace_options_get_clock (self, instance);

  if (self->converts_cycles || g_strv_contains (in_nanoseconds, clock))
    return 1;

  /* The library adds an offset in nanoseconds to any clock, after which it cannot be scaled. */
  return g_str_equal (clock, "uptime") && !self->has_offset ? UPTIME_TICK : 0;
}

TlFtraceStatistics
tl_ftrace_options_get_statistics (const TlFtraceOptions *self, const char *instance, guint cpu)
{
  g_autofree char *key = dup_statistics_key (instance, cpu);
  const TlFtraceStatistics *statistics = g_hash_table_lookup (self->statistics, key);

  return statistics != NULL ? *statistics : (TlFtraceStatistics){ 0 };
}
