#include "state/analyses/waits/locks.h"
#include "support/catalog.h"
#include "support/models.h"
#include "support/paths.h"

#define WORD 0x55d0a0

/* How a tracer writes a call. */
typedef struct
{
  const char *name;
  const char *env;
  const char *entry;
  const char *exit;
} Dialect;

static const Dialect dialects[] = {
  { "lttng", "tracer_name=lttng-modules", "syscall_entry_futex", "syscall_exit_futex" },
  { "lttng-2.5", "tracer_minor=5", "sys_futex", "exit_syscall" },
  { "compat", "tracer_minor=13", "compat_syscall_entry_futex_time64",
    "compat_syscall_exit_futex_time64" },
  { "time32", "tracer_name=ftrace", "sys_enter_futex_time32", "sys_exit_futex_time32" },
  { "raw", "tracer_name=ftrace machine=aarch64", "sys_enter id=98", "sys_exit" },
  { "raw-text", "tracer_name=ftrace", "sys_enter id=202", "sys_exit" },
  { "perf", "tracer_name=perf machine=armv7l", "raw_syscalls:sys_enter id=240",
    "raw_syscalls:sys_exit" },
};

/* Each thread has a CPU of its own. The steps are separated by commas:
 *
 *   1 waits OPERATION VALUE [OFFSET]    1 waits-on-many
 *   2 wakes 1 COUNT [OFFSET]            a call that ends thread 1's wait, or with 0 nobody's
 *   2 rouses 1                          the same, without a recorded call
 *   1 times-out                         1 loses: its CPU does */
typedef struct
{
  const char *name;
  const char *steps;
  const char *locks; /* For each, how many waits there were for it. */
} Story;

static const Story stories[] = {
  { "mutex", "1 waits 0x80 2, 2 waits 0x80 2, 3 wakes 1 1, 1 wakes 2 1, 2 wakes 0 1", "2" },
  { "timed-mutex", "1 waits 0x189 2, 1 times-out, 1 waits 0x189 2, 3 wakes 1 1, 1 wakes 0 1", "2" },
  { "priority-inheritance", "1 waits 0x86 0, 3 rouses 1", "1" },
  { "no-wakes-recorded", "1 waits 0x80 2, 2 waits 0x80 2, 3 rouses 1, 3 rouses 2", "2" },
  { "musl-mutex", "1 waits 0x80 0x80000010, 2 waits 0x80 0x80000010, 3 wakes 1 1, 1 wakes 2 1",
    "2" },
  { "musl-rwlock", "1 waits 0x80 0xffffffff, 3 wakes 1 0x7fffffff", "1" },
  { "glibc-rwlock",
    "1 waits 0x189 3, 2 waits 0x189 3 4, 3 wakes 2 1 4, 3 wakes 1 0x7fffffff, 2 waits 0x189 2, "
    "1 wakes 2 0x7fffffff, 2 wakes 0 1 4",
    "3" },
  { "waitv", "1 waits-on-many, 2 waits-on-many, 3 wakes 1 1, 1 wakes 2 1", "2" },
  { "two-processes",
    "1 waits 0x80 2, 2 waits 0x80 2, 3 wakes 1 1, 4 wakes 2 1, 1 wakes 0 1, 2 wakes 0 1", "1 1" },
  { "gap", "1 waits 0x80 2, 4 loses, 2 waits 0x80 2, 3 wakes 2 1, 2 wakes 1 1, 1 wakes 0 1", "1" },

  { "pool-signalled", "1 waits 0x80 2, 2 waits 0x80 2, 3 wakes 1 1, 3 wakes 2 1", "" },
  { "pool-timed-out", "1 waits 0x89 2, 2 waits 0x89 2, 1 times-out, 2 times-out", "" },
  { "pool-broadcast", "1 waits 0x80 2, 3 wakes 1 0x7fffffff, 1 wakes 0 1", "" },
  { "pool-counts-on", "1 waits 0x80 2, 3 rouses 1, 1 waits 0x80 3", "" },
  { "pool-of-glibc", "1 waits 0x189 2, 2 waits 0x189 2, 3 rouses 1, 3 rouses 2", "" },
  { "pool-on-two-words", "1 waits 0x189 3, 3 wakes 1 0x7fffffff, 1 waits 0x189 5 4", "" },
  { "pool-on-a-semaphore", "1 waits 0x80 0xffffffff, 3 wakes 1 1, 1 wakes 0 1", "" },
  { "pool-in-waitv", "1 waits-on-many, 2 waits-on-many, 3 wakes 1 1, 3 wakes 2 1", "" },
};

typedef struct
{
  const Dialect *dialect;
  GString *script;
  int time;
  const char *exits[5]; /* By thread: that of the call that it is in. */
} Writer;

G_GNUC_PRINTF (3, 4)
static void
append_event (Writer *writer, guint64 cpu, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_autofree char *text = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  g_string_append_printf (writer->script, "%d cpu%d %s\n", ++writer->time, (int) cpu, text);
}

static void
append_entry (Writer *writer, guint thread, guint operation, guint value, guint offset)
{
  append_event (writer, thread, "%s uaddr=%u op=%u val=%u args=[%u,%u,%u,0,0x7ffc00001000]",
                writer->dialect->entry, WORD + offset, operation, value, WORD + offset, operation,
                value);
  writer->exits[thread] = writer->dialect->exit;
}

static void
append_exit (Writer *writer, guint thread, int result)
{
  append_event (writer, thread, "%s ret=%d", writer->exits[thread], result);
}

static void
append_return (Writer *writer, guint thread, int result)
{
  append_event (writer, thread, "sched_switch prev_tid=0 next_tid=%u", thread);
  append_exit (writer, thread, result);
}

static void
append_step (Writer *writer, const char *step)
{
  g_auto (GStrv) words = g_strsplit (step, " ", -1);
  const char *verb = words[1];
  guint numbers[5] = { 0 };

  g_assert (verb != NULL);
  for (guint i = 0; words[i] != NULL; i++)
    numbers[i] = g_ascii_strtoull (words[i], NULL, 0);

  guint thread = numbers[0];
  gboolean is_wake = g_str_equal (verb, "wakes");
  guint woken = is_wake || g_str_equal (verb, "rouses") ? numbers[2] : 0;

  if (g_str_equal (verb, "waits") || is_wake)
    append_entry (writer, thread, is_wake ? 0x81 : numbers[2], numbers[3], numbers[4]);
  if (g_str_equal (verb, "waits-on-many"))
    {
      append_event (writer, thread, "sys_enter_futex_waitv nr_futexes=2");
      writer->exits[thread] = "sys_exit_futex_waitv";
    }
  if (g_str_has_prefix (verb, "waits"))
    append_event (writer, thread, "sched_switch prev_tid=%u prev_state=1 next_tid=0", thread);
  if (woken != 0)
    append_event (writer, thread, "sched_waking tid=%u", woken);
  if (is_wake)
    append_exit (writer, thread, woken != 0);
  if (woken != 0)
    append_return (writer, woken, 0);
  if (g_str_equal (verb, "times-out"))
    append_return (writer, thread, -110);
  if (g_str_equal (verb, "loses"))
    append_event (writer, thread, "lost until=%d events=1", writer->time + 2);
}

static char *
write_script (const Story *story, const Dialect *dialect)
{
  g_auto (GStrv) steps = g_strsplit (story->steps, ", ", -1);
  Writer writer = { dialect, g_string_new (NULL) };

  g_string_printf (writer.script, "env %s\n", dialect->env);
  for (guint thread = 1; thread < G_N_ELEMENTS (writer.exits); thread++)
    append_event (&writer, thread, "sched_switch prev_tid=0 next_tid=%u", thread);
  for (char **step = steps; *step != NULL; step++)
    append_step (&writer, *step);
  return g_string_free (writer.script, FALSE);
}

static char *
tell_locks (TlModel *model)
{
  g_autoptr (GArray) list = tl_locks_list (model, TL_RANGE_ALL, NULL);
  GString *text = g_string_new (NULL);
  guint counts[16] = { 0 };

  for (guint i = 0; i < list->len; i++)
    {
      const TlLockWaits *waits = &g_array_index (list, TlLockWaits, i);

      g_assert_cmpuint (waits->lock, <, G_N_ELEMENTS (counts));
      counts[waits->lock] += waits->count;
    }

  for (guint i = 0; i < G_N_ELEMENTS (counts); i++)
    if (counts[i] > 0)
      g_string_append_printf (text, "%s%u", text->len > 0 ? " " : "", counts[i]);
  return g_string_free (text, FALSE);
}

static void
test_story (gconstpointer data)
{
  const Story *story = data;

  for (guint i = 0; i < G_N_ELEMENTS (dialects); i++)
    {
      g_autofree char *script = write_script (story, &dialects[i]);
      g_autoptr (TlModel) model = tl_test_load_script (script);
      g_autofree char *told = tell_locks (model);

      g_test_message ("%s", dialects[i].name);
      g_assert_cmpstr (told, ==, story->locks);
    }
}

/* On x86-64, 202 is futex. On ARM64 it is accept, and on x86-64 240 is mq_open. */
static void
test_same_number_elsewhere (void)
{
  static const Dialect others[] = {
    { "accept", "tracer_name=ftrace machine=aarch64", "sys_enter id=202", "sys_exit" },
    { "mq_open", "tracer_name=ftrace machine=x86_64", "sys_enter id=240", "sys_exit" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (others); i++)
    {
      g_autofree char *script = write_script (&stories[0], &others[i]);
      g_autoptr (TlModel) model = tl_test_load_script (script);
      g_autofree char *told = tell_locks (model);

      g_assert_cmpstr (told, ==, "");
    }
}

/* A real recording, as text with neither PIDs nor names of calls. Each program is named after its
 * library and what its threads sleep on: glibc 2.36 for 64 and 32 bits, musl 1.2.3, and Rust. */
static void
test_libraries (void)
{
  g_autoptr (TlModel) model = tl_test_load_trace ("futexes.txt.xz", TL_TEST_SHORT_SEGMENTS);
  TlCatalog *catalog = tl_test_get_catalog (model);
  g_autoptr (GArray) list = tl_locks_list (model, TL_RANGE_ALL, NULL);
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);

  for (guint i = 0; i < list->len; i++)
    {
      const TlLockWaits *waits = &g_array_index (list, TlLockWaits, i);
      g_autofree char *name =
          g_strconcat (tl_catalog_get_thread (catalog, waits->thread)->identity.name, " ", NULL);

      /* The libraries have locks of their own, which are held for less. */
      if (waits->total >= 20 * TL_MILLISECOND &&
          !g_ptr_array_find_with_equal_func (names, name, g_str_equal, NULL))
        g_ptr_array_add (names, g_steal_pointer (&name));
    }

  g_autofree char *joined = tl_test_join_sorted (names);

  g_assert_cmpstr (joined, ==,
                   "g32-mutex g32-pi g32-robust g32-rwlock g32-timed g32-waitv "
                   "g64-mutex g64-pi g64-readers g64-robust g64-rwlock g64-timed g64-waitv "
                   "musl-mutex musl-pi musl-robust musl-rwlock musl-timed musl-waitv "
                   "rust-mutex rust-rwlock ");
}

int
main (int argc, char **argv)
{
  tl_test_init (&argc, &argv);
  for (guint i = 0; i < G_N_ELEMENTS (stories); i++)
    {
      g_autofree char *path = g_strconcat ("/locks/", stories[i].name, NULL);

      g_test_add_data_func (path, &stories[i], test_story);
    }
  g_test_add_func ("/locks/same-number-elsewhere", test_same_number_elsewhere);
  g_test_add_func ("/locks/libraries", test_libraries);
  return g_test_run ();
}
