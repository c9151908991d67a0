#include "core/context/traceset-context.h"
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

/* Opens the fixture with @before changed to @after, which is as long. */
static TlTraceset *
open_changed_dat (const char *before, const char *after)
{
  g_autoptr (GString) dat = load_dat ();
  char *end = dat->str + dat->len;
  gsize length = strlen (before);

  for (char *place = dat->str; (place = memmem (place, end - place, before, length)) != NULL;)
    memcpy (place, after, length);

  g_autofree char *path = tl_test_write_scratch ("trace.dat", dat->str, dat->len);

  return tl_test_open_with (path, NULL);
}

static void
keep_loss (TlTracefile *tracefile, const TlLoss *loss, gpointer kept)
{
  g_assert_cmpint (tracefile->cpu, ==, 1);
  *(TlLoss *) kept = *loss;
}

static void
test_dat_statistics (void)
{
  g_autoptr (TlTraceset) traceset =
      open_changed_dat ("entries: 898\noverrun: 0", "entries: 898\noverrun: 7");
  g_autoptr (TlTracesetContext) context = tl_traceset_context_new (traceset);
  TlTracefile *cpu = tl_traceset_get_tracefile (traceset, 1);
  TlLoss loss = { 0 };

  tl_traceset_context_add_loss_hook (context, TL_PRIORITY_DEFAULT, keep_loss, &loss, NULL);
  tl_traceset_context_begin (context);
  tl_traceset_context_middle (context, TL_LIMIT_NONE);
  tl_traceset_context_end (context);

  g_assert_cmpint (loss.cause, ==, TL_GAP_OVERWRITTEN);
  g_assert_cmpuint (loss.n_events, ==, 7);
  g_assert_cmpint (loss.range.begin, ==, tl_traceset_get_bounds (traceset).begin);
  g_assert_cmpint (loss.range.begin, ==, cpu->bounds.begin);
}

/* The ring may have been full at the end of any page, and not only of the last. */
static void
test_dat_dropped_events (void)
{
  g_autoptr (GString) dat = load_dat ();
  const char *label = "dropped events: ";
  char *count = (char *) memmem (dat->str, dat->len, label, strlen (label)) + strlen (label);

  *count = '9';

  g_autofree char *path = tl_test_write_scratch ("trace.dat", dat->str, dat->len);
  g_autoptr (TlTraceset) traceset = tl_test_open_with (path, NULL);
  g_autofree char *events = tl_test_list_events (traceset, TL_RANGE_ALL);

  g_assert_true (g_pattern_match_simple ("* cpu0 lost 0\n* cpu0 sched_switch * cpu0 lost 0\n"
                                         "* cpu0 lost 9\n*",
                                         events));
  g_assert_null (strstr (events, " cpu1 lost "));
}

static void
test_instance_with_another_clock (void)
{
  static const char before[] = "second\0local", after[] = "seconds\0mono";
  g_autofree char *original = tl_test_external_path ("known/ftrace/instances.dat");
  g_autofree char *bytes = NULL;
  gsize size;

  if (original == NULL)
    return;
  g_assert_true (g_file_get_contents (original, &bytes, &size, NULL));
  memcpy (memmem (bytes, size, before, sizeof before), after, sizeof after);

  g_autofree char *path = tl_test_write_scratch ("trace.dat", bytes, size);
  g_autoptr (TlTraceset) alike = tl_test_open_with (original, NULL);
  g_autoptr (TlTraceset) traceset = tl_test_open_with (path, NULL);
  g_autofree char *warnings = tl_test_list_warnings (traceset);
  g_autofree char *events = tl_test_list_events (traceset, TL_RANGE_ALL);
  g_autofree char *all_events = tl_test_list_events (alike, TL_RANGE_ALL);

  g_assert_cmpuint (tl_traceset_get_n_traces (alike), ==, 1);
  g_assert_cmpuint (tl_traceset_get_n_traces (traceset), ==, 2);
  g_assert_cmpstr (tl_trace_get_env (tl_traceset_get_trace (traceset, 1), "hostname"), ==,
                   "guest (mono clock)");
  g_assert_nonnull (strstr (warnings, "“seconds” has the clock “mono” and not “local”"));
  tl_test_assert_same_lines (events, all_events);
}

static void
test_dat_clocks (void)
{
  g_autoptr (TlTraceset) counter = open_changed_dat ("[global]", "[ppc-tb]");

  g_assert_true (tl_traceset_counts_ticks (counter));

  /* Its ticks are hundredths of a second. */
  g_autoptr (TlTraceset) uptime = open_changed_dat ("[global]", "[uptime]");

  g_assert_false (tl_traceset_counts_ticks (uptime));
  g_assert_cmpint (tl_traceset_get_bounds (uptime).begin, ==,
                   tl_traceset_get_bounds (counter).begin * 10 * TL_MILLISECOND);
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
  g_test_add_func ("/ftrace/dat/same-switches-as-its-report", test_same_switches);
  g_test_add_func ("/ftrace/dat/fields-and-losses", test_dat_fields_and_losses);
  g_test_add_func ("/ftrace/dat/statistics", test_dat_statistics);
  g_test_add_func ("/ftrace/dat/dropped-events", test_dat_dropped_events);
  g_test_add_func ("/ftrace/dat/instance-with-another-clock", test_instance_with_another_clock);
  g_test_add_func ("/ftrace/dat/clocks", test_dat_clocks);
  g_test_add_func ("/ftrace/dat/cut-short", test_dat_cut_short);
  g_test_add_func ("/ftrace/dat/broken-format", test_dat_with_a_broken_format);
  g_test_add_func ("/ftrace/dat/huge-length", test_dat_with_a_huge_length);
  return g_test_run ();
}
