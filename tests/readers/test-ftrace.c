#include "core/traceset-context.h"
#include "readers/archive/input.h"
#include "support/listing.h"
#include "support/paths.h"

#include <sys/resource.h>

#define PREEMPTED 256

/* Where CPU 0's second page is in the fixture, and the word there that flags missed events. */
#define PAGE_BYTES 4096
#define SECOND_PAGE (9 * PAGE_BYTES)
#define COMMIT_HIGH_BYTE 11
#define MISSED_EVENTS_FLAG 0x80

static const struct
{
  const char *body;
  const char *event;
} bodies[] = {
  { "sched_switch: prev_comm=a prev_pid=1 prev_pid=7 prev_prio=120 prev_state=R+ ==> next_comm=42 "
    "next_pid=8 next_prio=-1",
    "sched_switch prev_comm=\"a prev_pid=1\", prev_pid=7, prev_prio=120, prev_state=256 (R+), "
    "next_comm=\"42\", next_pid=8, next_prio=-1" },
  { "sched_switch:    kworker/0:1:7 [120] D|K ==> swapper/0:0 [120]",
    "sched_switch prev_comm=\"kworker/0:1\", prev_pid=7, prev_prio=120, prev_state=2 (D), "
    "next_comm=\"swapper/0\", next_pid=0, next_prio=120" },
  { "sched_wakeup: sh:9 [120] success=1 CPU:010",
    "sched_wakeup comm=\"sh\", pid=9, prio=120, target_cpu=10" },
  { "sched_wakeup: comm=Web Content pid=9 prio=120 success=1 target_cpu=008",
    "sched_wakeup comm=\"Web Content\", pid=9, prio=120, success=1, target_cpu=8" },
  { "softirq_entry: vec=1 [action=TIMER]", "softirq_entry vec=1, action=\"TIMER\"" },
  { "irq_handler_entry: irq=27 name=PCIe PME", "irq_handler_entry irq=27, name=\"PCIe PME\"" },
  { "local_timer_entry: vector=236", "local_timer_entry vector=236" },
  { "sched_stat_runtime: comm=1 runtime=12 [ns] at=0xff",
    "sched_stat_runtime comm=\"1\", runtime=12, at=0xff" },
  { "sys_enter: NR 59 (7f, 0)", "sys_enter id=59, args=[0x7f, 0x0]" },
  { "sys_exit: NR 59 = -2", "sys_exit id=59, ret=-2" },
  { "sys_read(fd: a, count: 0x3ff)", "sys_enter_read fd=0xa, count=0x3ff" },
  { "sys_enter_read: fd: 0x0000000a", "sys_enter_read fd=0xa" },
  { "sys_read -> 0xfffffffffffffffe", "sys_exit_read ret=-2" },
  { "block_rq_issue: 8,1 WS 4096 () 100 + 8 be,0,4 [jbd2/sda1-8]",
    "block_rq_issue dev=8388609, rwbs=\"WS\", bytes=4096, cmd=\"\", sector=100, nr_sector=8, "
    "comm=\"jbd2/sda1-8\"" },
  { "block_rq_complete: 8,1 WS () 100 + 8 [0]",
    "block_rq_complete dev=8388609, rwbs=\"WS\", cmd=\"\", sector=100, nr_sector=8, error=0" },
  { "vfs_read <-ksys_read", "function ip=\"vfs_read\", parent_ip=\"ksys_read\"" },
  { "tracing_mark_write: B|7|a=b", "tracing_mark_write buf=\"B|7|a=b\"" },
  { "rcu_utilization: Start context switch", "rcu_utilization text=\"Start context switch\"" },
};

static void
assert_text (const char *text, const char *expected_events, const char *expected_warnings)
{
  g_autofree char *path = tl_test_write_scratch ("trace.txt", text, -1);
  g_autoptr (TlTraceset) traceset = tl_test_open_with (path, NULL);
  g_autofree char *events = tl_test_list_events (traceset, TL_RANGE_ALL);
  g_autofree char *warnings = tl_test_list_warnings (traceset);

  tl_test_assert_same_lines (events, expected_events);
  if (!g_pattern_match_simple (expected_warnings, warnings))
    g_test_fail_printf ("The warnings are: %s", warnings);
}

static void
test_bodies (void)
{
  for (gsize i = 0; i < G_N_ELEMENTS (bodies); i++)
    {
      g_autofree char *line = g_strdup_printf ("sh-7 [001] d..2. 1.5: %s\n", bodies[i].body);
      g_autofree char *event =
          g_strdup_printf ("1500000000 cpu1 %s {tid=7, procname=\"sh\"}\n", bodies[i].event);

      assert_text (line, event, "");
    }
}

static void
test_line_forms (void)
{
  assert_text ("# tracer: nop\r\n"
               "cpus=3\n"
               "   a-1 [2] (x)-7     [000]     0.000001: e: n=1\r\n"
               "           <...>-8       (      5) [001] d..2.     0.000001001: e: n=2\n"
               "          <idle>-0       (-------) [001] d.h1   2000: e: n=3\n"
               "wifi:               sh-9     [002]     1.000000: e: n=4\n",
               "1000 cpu0 e n=1 {tid=7, procname=\"a-1 [2] (x)\"}\n"
               "1001 cpu1 e n=2 {tid=8, procname=\"\"}\n"
               "2000 cpu1 e n=3 {tid=0, procname=\"<idle>\"}\n"
               "1000000000 cpu2 e n=4 {tid=9, procname=\"sh\"}\n",
               "");
}

static void
test_lost_events (void)
{
  assert_text ("a-1 [000] 10: e: n=1\n"
               "CPU:0 [LOST 12 EVENTS]\n"
               "CPU:1 [3 EVENTS DROPPED]\n"
               "a-1 [001] 20: e: n=2\n"
               "a-1 [000] 30: e: n=3\n"
               "CPU:1 [EVENTS DROPPED]\n",
               "10 cpu0 e n=1 {tid=1, procname=\"a\"}\n"
               "10-30 cpu0 lost 12\n"
               "20-20 cpu1 lost 3\n"
               "20 cpu1 e n=2 {tid=1, procname=\"a\"}\n"
               "20-30 cpu1 lost 0\n"
               "30 cpu0 e n=3 {tid=1, procname=\"a\"}\n",
               "");
}

static void
test_damaged_text (void)
{
  assert_text ("a-1 [000] 10: e: n=1\nnoise\na-1 [99999] 20: e: n=2\na-1 [0",
               "10 cpu0 e n=1 {tid=1, procname=\"a\"}\n", "21: *skipped*: 3*\n50: *cut short\n");
}

static void
test_stray_bytes (void)
{
  assert_text ("CPU 1 is empty\na-1 [000] 10: e: n=1\nnot text, and cut within a character \xf0\n",
               "10 cpu0 e n=1 {tid=1, procname=\"a\"}\n", "*skipped*: 1*");
}

static gint64
get_int (const TlEvent *event, const char *name)
{
  return tl_event_get_int (event, tl_event_class_find_field (event->klass, TL_SCOPE_PAYLOAD, name));
}

/* The report has microseconds, and prints a preempted thread as R. */
static TlHookResult
note_switch (const TlEvent *event, gpointer threads)
{
  if (!g_str_equal (event->klass->name, "sched_switch"))
    return TL_HOOK_CONTINUE;

  for (int is_next = 0; is_next <= 1; is_next++)
    {
      gint64 tid = get_int (event, is_next ? "next_pid" : "prev_pid");
      gpointer key = GINT_TO_POINTER (tid != 0 ? tid : -event->cpu);

      if (!g_hash_table_contains (threads, key))
        g_hash_table_insert (threads, key, g_string_new (NULL));
      g_string_append_printf (g_hash_table_lookup (threads, key), "%d cpu%d %s %d\n",
                              (int) ((event->time + TL_MICROSECOND / 2) / TL_MICROSECOND),
                              event->cpu, is_next ? "in" : "out",
                              (int) get_int (event, "prev_state") % PREEMPTED);
    }
  return TL_HOOK_CONTINUE;
}

static void
free_string (gpointer string)
{
  g_string_free (string, TRUE);
}

static GHashTable *
list_switches (const char *fixture)
{
  g_autofree char *path = tl_test_fixture_path (fixture);
  g_autoptr (TlTraceset) traceset = tl_test_open_with (path, NULL);
  g_autoptr (TlTracesetContext) context = tl_traceset_context_new (traceset);
  GHashTable *threads = g_hash_table_new_full (NULL, NULL, NULL, free_string);

  tl_traceset_context_add_event_hook (context, NULL, TL_PRIORITY_DEFAULT, note_switch, threads,
                                      NULL);
  tl_traceset_context_begin (context);
  tl_traceset_context_middle (context, TL_LIMIT_NONE);
  tl_traceset_context_end (context);

  g_autofree char *warnings = tl_test_list_warnings (traceset);

  g_assert_cmpstr (warnings, ==, "");
  return threads;
}

static void
test_same_switches (void)
{
  g_autoptr (GHashTable) binary = list_switches ("ftrace/trace.dat.xz");
  g_autoptr (GHashTable) text = list_switches ("ftrace/report.txt.gz");
  GHashTableIter iter;
  gpointer key;
  GString *switches;

  g_assert_cmpuint (g_hash_table_size (binary), >, 10);
  g_assert_cmpuint (g_hash_table_size (binary), ==, g_hash_table_size (text));
  g_hash_table_iter_init (&iter, binary);
  while (g_hash_table_iter_next (&iter, &key, (gpointer *) &switches))
    tl_test_assert_same_lines (switches->str, ((GString *) g_hash_table_lookup (text, key))->str);
}

static GString *
load_dat (void)
{
  g_autofree char *path = tl_test_fixture_path ("ftrace/trace.dat.xz");
  g_autoptr (TlInput) input = tl_input_open (path, NULL, NULL);
  GString *content = g_string_new (NULL);
  char block[PAGE_BYTES];

  for (gssize size; (size = tl_input_read (input, block, sizeof block, NULL)) > 0;)
    g_string_append_len (content, block, size);
  return content;
}

static void
test_dat_fields_and_losses (void)
{
  g_autoptr (GString) dat = load_dat ();

  dat->str[SECOND_PAGE + COMMIT_HIGH_BYTE] |= (char) MISSED_EVENTS_FLAG;

  g_autofree char *path = tl_test_write_scratch ("trace.dat", dat->str, dat->len);
  g_autoptr (TlTraceset) traceset = tl_test_open_with (path, NULL);
  g_autofree char *events = tl_test_list_events (traceset, TL_RANGE_ALL);
  TlTrace *trace = tl_traceset_get_trace (traceset, 0);

  g_assert_cmpstr (tl_trace_get_env (trace, "tracer_name"), ==, "ftrace");
  g_assert_cmpstr (tl_trace_get_env (trace, "kernel_release"), ==, "6.1.0-47-amd64");
  g_assert_cmpstr (tl_trace_get_env (trace, "machine"), ==, "x86_64");
  g_assert_nonnull (strstr (events, " cpu0 lost 0\n"));
  g_assert_nonnull (
      strstr (events, " cpu1 softirq_raise vec=1 (TIMER) {tid=164, procname=\"trace-cmd\"}"));
  g_assert_nonnull (strstr (events, " sys_enter id=59, args=[0x7ffd857b0540, 0x7ffd857b09c8, "));
  g_assert_nonnull (strstr (events, " filename=\"/usr/bin/workload\", pid=166, old_pid=166 "));
}

static void
test_dat_cut_short (void)
{
  g_autoptr (GString) dat = load_dat ();
  g_autofree char *headless = tl_test_write_scratch ("header.dat", dat->str, PAGE_BYTES);
  g_autofree char *message = tl_test_open_failure (headless, NULL);

  g_assert_true (g_pattern_match_simple ("Cannot read */header.dat: it is damaged*", message));

  g_autofree char *path =
      tl_test_write_scratch ("trace.dat", dat->str, dat->len - 2 * PAGE_BYTES - 100);
  g_autoptr (TlTraceset) traceset = tl_test_open_with (path, NULL);
  g_autofree char *events = tl_test_list_events (traceset, TL_RANGE_ALL);
  g_autofree char *warnings = tl_test_list_warnings (traceset);

  g_assert_nonnull (strstr (events, " cpu3 sched_switch "));
  g_assert_nonnull (strstr (events, " cpu3 lost 0\n"));
  g_assert_nonnull (strstr (warnings, "cut short"));
}

static void
test_dat_with_a_broken_format (void)
{
  g_autoptr (GString) dat = load_dat ();
  const char *declaration = "next_prio;\toffset";
  char *place = memmem (dat->str, dat->len, declaration, strlen (declaration));

  place[strlen (declaration) - 1] = '?';

  g_autofree char *path = tl_test_write_scratch ("trace.dat", dat->str, dat->len);
  g_autoptr (TlTraceset) traceset = tl_test_open_with (path, NULL);
  g_autofree char *events = tl_test_list_events (traceset, TL_RANGE_ALL);

  g_assert_nonnull (strstr (events, " softirq_raise vec=1 (TIMER) "));
}

/* The padding that mends a file that is cut short would supply all those bytes. */
static void
test_dat_with_a_huge_length (void)
{
  g_autoptr (GString) dat = load_dat ();
  char *names = memmem (dat->str, dat->len, "header_page", sizeof "header_page");
  const guint64 length = GUINT64_TO_LE (G_MAXINT32);

  memcpy (names + sizeof "header_page", &length, sizeof length);

  g_autofree char *path = tl_test_write_scratch ("trace.dat", dat->str, dat->len);
  g_autofree char *message = tl_test_open_failure (path, NULL);
  struct rusage usage;

  g_assert_true (g_pattern_match_simple ("Cannot read */trace.dat: it is damaged*", message));
  g_assert_no_errno (getrusage (RUSAGE_CHILDREN, &usage));
  g_assert_cmpint (usage.ru_maxrss, <, G_MAXINT32 / 4 / 1024);
}

int
main (int argc, char **argv)
{
  tl_test_init (&argc, &argv);
  g_test_add_func ("/ftrace/text/bodies", test_bodies);
  g_test_add_func ("/ftrace/text/line-forms", test_line_forms);
  g_test_add_func ("/ftrace/text/lost-events", test_lost_events);
  g_test_add_func ("/ftrace/text/damaged", test_damaged_text);
  g_test_add_func ("/ftrace/text/stray-bytes", test_stray_bytes);
  g_test_add_func ("/ftrace/dat/same-switches-as-its-report", test_same_switches);
  g_test_add_func ("/ftrace/dat/fields-and-losses", test_dat_fields_and_losses);
  g_test_add_func ("/ftrace/dat/cut-short", test_dat_cut_short);
  g_test_add_func ("/ftrace/dat/broken-format", test_dat_with_a_broken_format);
  g_test_add_func ("/ftrace/dat/huge-length", test_dat_with_a_huge_length);
  return g_test_run ();
}
