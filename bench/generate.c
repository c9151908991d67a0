/* Writes a synthetic kernel trace, laid out as LTTng would: threads that read and write, sleep,
 * wake one another and are interrupted, on any number of CPUs. With --spans, each turn of a thread
 * is also a request with a nested stage. The same arguments give the same trace. */
#include <errno.h>
#include <glib/gstdio.h>
#include <stdio.h>
#include <string.h>

#define PACKET_SIZE ((gsize) 256 * 1024)
#define LARGEST_EVENT 80
#define PACKET_MAGIC 0xc1fc1fc1
#define FIRST_TID 1000
#define DEFAULT_PRIORITY 20
#define TIMER_SOFTIRQ 1
#define COMM_SIZE 16

static const char preamble[] =
    "/* CTF 1.8 */\n"
    "typealias integer { size = 16; align = 8; signed = false; } := u16;\n"
    "typealias integer { size = 32; align = 8; signed = false; } := u32;\n"
    "typealias integer { size = 64; align = 8; signed = false; } := u64;\n"
    "typealias integer { size = 32; align = 8; signed = true; } := s32;\n"
    "typealias integer { size = 64; align = 8; signed = true; } := s64;\n"
    "typealias integer { size = 8; align = 8; signed = false; encoding = UTF8; } := text;\n"
    "trace { major = 1; minor = 8; byte_order = le; packet.header := struct { u32 magic; }; };\n"
    "env { hostname = \"generated\"; domain = \"kernel\"; kernel_release = \"6.1.0\";\n"
    "  tracer_name = \"lttng-modules\"; tracer_major = 2; tracer_minor = 13; };\n"
    "clock { name = monotonic; freq = 1000000000; offset_s = 1700000000; };\n"
    "typealias integer { size = 32; align = 8; map = clock.monotonic.value; } := t32;\n"
    "typealias integer { size = 64; align = 8; map = clock.monotonic.value; } := t64;\n"
    "stream {\n"
    "  packet.context := struct { t64 timestamp_begin; t64 timestamp_end; u64 content_size;\n"
    "    u64 packet_size; u32 cpu_id; };\n"
    "  event.header := struct {\n"
    "    enum : u16 { compact = 0 ... 65534, extended = 65535 } id;\n"
    "    variant <id> { struct { t32 timestamp; } compact;\n"
    "      struct { u32 id; t64 timestamp; } extended; } v; };\n"
    "};\n";

#define PACKET_HEADER_SIZE (4 + 4 * 8 + 4)

typedef enum
{
  SWITCH,
  WAKING,
  WAKEUP,
  READ_ENTRY,
  READ_EXIT,
  WRITE_ENTRY,
  WRITE_EXIT,
  SOFTIRQ_RAISE,
  SOFTIRQ_ENTRY,
  SOFTIRQ_EXIT,
  REQUEST_BEGIN,
  REQUEST_END,
  STAGE_ENTER,
  STAGE_EXIT,
} EventId;

static const char *const classes[][2] = {
  [SWITCH] = { "sched_switch", "text prev_comm[16]; s32 prev_tid; s32 prev_prio; s64 prev_state; "
                               "text next_comm[16]; s32 next_tid; s32 next_prio;" },
  [WAKING] = { "sched_waking", "text comm[16]; s32 tid; s32 prio; s32 target_cpu;" },
  [WAKEUP] = { "sched_wakeup", "text comm[16]; s32 tid; s32 prio; s32 target_cpu;" },
  [READ_ENTRY] = { "syscall_entry_read", "u32 fd; u64 count;" },
  [READ_EXIT] = { "syscall_exit_read", "s64 ret;" },
  [WRITE_ENTRY] = { "syscall_entry_write", "u32 fd; u64 count;" },
  [WRITE_EXIT] = { "syscall_exit_write", "s64 ret;" },
  [SOFTIRQ_RAISE] = { "irq_softirq_raise", "u32 vec;" },
  [SOFTIRQ_ENTRY] = { "irq_softirq_entry", "u32 vec;" },
  [SOFTIRQ_EXIT] = { "irq_softirq_exit", "u32 vec;" },
  [REQUEST_BEGIN] = { "request_begin", "u64 id;" },
  [REQUEST_END] = { "request_end", "u64 id;" },
  [STAGE_ENTER] = { "stage_enter", "u64 depth;" },
  [STAGE_EXIT] = { "stage_exit", "u64 depth;" },
};

static gboolean has_spans;

/* Each CPU has threads of its own, so that its stream can be written by itself. */
typedef struct
{
  FILE *file;
  GRand *random;
  guint cpu;
  guint64 n_events;
  guint64 now;
  guint64 packet_begin;
  gsize size;
  guint8 packet[PACKET_SIZE];
} Stream;

static void
put (Stream *stream, guint64 number, gsize size)
{
  number = GUINT64_TO_LE (number);
  memcpy (stream->packet + stream->size, &number, size);
  stream->size += size;
}

static void
end_packet (Stream *stream)
{
  gsize size = stream->size;

  stream->size = 0;
  put (stream, PACKET_MAGIC, 4);
  put (stream, stream->packet_begin, 8);
  put (stream, stream->now, 8);
  put (stream, 8 * size, 8);
  put (stream, 8 * size, 8);
  put (stream, stream->cpu, 4);
  fwrite (stream->packet, 1, size, stream->file);
  stream->packet_begin = stream->now;
}

static void
begin_event (Stream *stream, EventId id)
{
  if (stream->size + LARGEST_EVENT > PACKET_SIZE)
    end_packet (stream);

  /* Mostly microseconds apart, now and then much more. */
  stream->now += g_rand_int_range (stream->random, 200,
                                   g_rand_int_range (stream->random, 0, 50) ? 5000 : 200000);
  stream->n_events++;
  put (stream, id, 2);
  put (stream, stream->now, 4);
}

static void
put_thread (Stream *stream, guint tid)
{
  char *name = memset (stream->packet + stream->size, 0, COMM_SIZE);

  g_snprintf (name, COMM_SIZE, "%s%u", tid ? "worker-" : "swapper/",
              tid ? tid - FIRST_TID : stream->cpu);
  stream->size += COMM_SIZE;
  put (stream, tid, 4);
  put (stream, DEFAULT_PRIORITY, 4);
}

static void
write_switch (Stream *stream, guint prev, guint next)
{
  begin_event (stream, SWITCH);
  put_thread (stream, prev);
  put (stream, prev != 0, 8);
  put_thread (stream, next);
}

static void
write_wake (Stream *stream, guint tid)
{
  for (EventId id = WAKING; id <= WAKEUP; id++)
    {
      begin_event (stream, id);
      put_thread (stream, tid);
      put (stream, stream->cpu, 4);
    }
}

static void
write_entry (Stream *stream, EventId id)
{
  begin_event (stream, id);
  put (stream, 3, 4);
  put (stream, 64, 8);
}

static void
write_simple (Stream *stream, EventId id, guint64 number, gsize size)
{
  begin_event (stream, id);
  put (stream, number, size);
}

static void
write_request (Stream *stream)
{
  guint64 id = (guint64) stream->cpu << 48 | stream->n_events;

  write_simple (stream, REQUEST_BEGIN, id, 8);
  write_simple (stream, STAGE_ENTER, 0, 8);
  write_simple (stream, STAGE_EXIT, 0, 8);
  write_simple (stream, REQUEST_END, id, 8);
}

/* @tid comes back from its read, and sleeps in the next one. Either it wakes @next, or a timer does
 * after the CPU has idled. */
static void
write_turn (Stream *stream, guint tid, guint next)
{
  gboolean uses_timer = tid == next || g_rand_int_range (stream->random, 0, 8) == 0;

  write_simple (stream, READ_EXIT, 64, 8);
  if (has_spans)
    write_request (stream);
  write_entry (stream, WRITE_ENTRY);
  if (!uses_timer)
    write_wake (stream, next);
  write_simple (stream, WRITE_EXIT, 64, 8);
  write_entry (stream, READ_ENTRY);
  write_switch (stream, tid, uses_timer ? 0 : next);
  if (!uses_timer)
    return;

  write_simple (stream, SOFTIRQ_RAISE, TIMER_SOFTIRQ, 4);
  write_simple (stream, SOFTIRQ_ENTRY, TIMER_SOFTIRQ, 4);
  write_wake (stream, next);
  write_simple (stream, SOFTIRQ_EXIT, TIMER_SOFTIRQ, 4);
  write_switch (stream, 0, next);
}

static gboolean
write_stream (const char *path, guint cpu, guint64 n_events, guint first_tid, guint n_threads)
{
  g_autofree Stream *stream = g_new0 (Stream, 1);
  g_autoptr (GRand) random = g_rand_new_with_seed (cpu);

  stream->file = g_fopen (path, "wb");
  stream->random = random;
  stream->cpu = cpu;
  stream->size = PACKET_HEADER_SIZE;
  if (stream->file == NULL)
    return FALSE;

  write_switch (stream, 0, first_tid);
  for (guint tid = first_tid, next; stream->n_events < n_events; tid = next)
    {
      next = first_tid + g_rand_int_range (random, 0, n_threads);
      write_turn (stream, tid, next);
    }
  end_packet (stream);

  gboolean has_failed = ferror (stream->file);

  return fclose (stream->file) == 0 && !has_failed;
}

static gboolean
write_metadata (const char *path)
{
  g_autoptr (GString) text = g_string_new (preamble);

  for (guint id = 0; id < (has_spans ? G_N_ELEMENTS (classes) : REQUEST_BEGIN); id++)
    g_string_append_printf (text, "event { name = \"%s\"; id = %u; fields := struct { %s }; };\n",
                            classes[id][0], id, classes[id][1]);

  return g_file_set_contents (path, text->str, text->len, NULL);
}

int
main (int argc, char **argv)
{
  guint64 n_events, n_cpus, n_threads;

  has_spans = argc == 6 && g_str_equal (argv[5], "--spans");
  if (argc != 5 + has_spans ||
      !g_ascii_string_to_unsigned (argv[2], 10, 1, G_MAXINT64, &n_events, NULL) ||
      !g_ascii_string_to_unsigned (argv[3], 10, 1, 8192, &n_cpus, NULL) ||
      !g_ascii_string_to_unsigned (argv[4], 10, n_cpus, 4000000, &n_threads, NULL))
    {
      g_printerr ("usage: %s FOLDER EVENTS CPUS THREADS [--spans]\nEach CPU needs a thread.\n",
                  argv[0]);
      return 2;
    }

  g_autofree char *metadata = g_build_filename (argv[1], "metadata", NULL);
  gboolean is_written = g_mkdir_with_parents (argv[1], 0777) == 0 && write_metadata (metadata);

  for (guint cpu = 0; is_written && cpu < n_cpus; cpu++)
    {
      g_autofree char *path = g_strdup_printf ("%s/kernel_%u", argv[1], cpu);
      guint first = cpu * n_threads / n_cpus;

      is_written = write_stream (path, cpu, n_events / n_cpus, FIRST_TID + first,
                                 (cpu + 1) * n_threads / n_cpus - first);
    }

  if (!is_written)
    g_printerr ("Cannot write %s: %s\n", argv[1], g_strerror (errno));
  return !is_written;
}
