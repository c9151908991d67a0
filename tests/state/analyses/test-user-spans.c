/* Spans of a user's own events: how they are found, paired and saved. */
#include "state/analyses/events/event-filter.h"
#include "state/analyses/spans/definition-file.h"
#include "state/analyses/spans/discovery.h"
#include "state/analyses/spans/tally.h"
#include "state/analyses/spans/user-spans.h"
#include "state/model/scan.h"
#include "support/models.h"
#include "support/paths.h"

#include <glib/gstdio.h>

#define USER "env domain=ust tracer_name=lttng-ust\n"
#define BY(pid, tid) " context.vpid=" #pid " context.vtid=" #tid "\n"
#define BEGIN(time, id, tid) #time " cpu0 a:job_begin id=" #id BY(1, tid)
#define END(time, id, tid) #time " cpu0 a:job_end id=" #id BY(1, tid)

typedef struct
{
  const char *name;
  const char *script;
  const char *spans; /* "NAME#KEY BEGIN-END TID>END_TID; " for each; ? if it is unknown. */
  TlSpanDefinition definition; /* Without one, they are found by their names. */
} Story;

/* clang-format off */
static const Story stories[] = {
  { "by-key", USER BEGIN (1, 7, 1) BEGIN (2, 8, 1) END (3, 7, 2) END (4, 8, 1),
    "a:job#7 1-3 1>2; a:job#8 2-4 1>1; " },
  { "nested",
    USER "1 cpu0 a:f_enter" BY (1, 1) "2 cpu0 a:f_enter" BY (1, 2) "3 cpu0 a:f_enter" BY (1, 1)
    "4 cpu0 a:f_exit" BY (1, 2) "5 cpu1 a:f_exit" BY (1, 1) "6 cpu0 a:f_exit" BY (1, 1),
    "a:f 2-4 2>2; a:f 3-5 1>1; a:f 1-6 1>1; " },
  { "overlapping-names",
    USER "1 cpu0 a:s_start name=x" BY (1, 1) "2 cpu0 a:s_start name=y" BY (1, 1)
    "3 cpu0 a:s_stop name=x" BY (1, 1) "4 cpu0 a:s_stop name=y" BY (1, 1),
    "x 1-3 1>1; y 2-4 1>1; " },
  { "field-that-identifies-nothing",
    USER "1 cpu0 a:io_entry size=5 worker_id=1" BY (1, 1) "2 cpu0 a:io_exit size=3 worker_id=2" BY (1, 1),
    "a:io 1-2 1>1; " },
  { "field-contradicts-nesting",
    USER "1 cpu0 a:f_begin frame=1" BY (1, 1) "2 cpu0 a:f_begin frame=2" BY (1, 1)
    "3 cpu0 a:f_end frame=1" BY (1, 1) "4 cpu0 a:f_end frame=2" BY (1, 1)
    "5 cpu0 a:f_begin frame=3" BY (1, 1) "6 cpu0 a:f_begin frame=4" BY (1, 1)
    "7 cpu0 a:f_end frame=4" BY (1, 1) "8 cpu0 a:f_end frame=3" BY (1, 1),
    "a:f 1-? 1>?; a:f ?-3 ?>1; a:f 2-? 1>?; a:f ?-4 ?>1; a:f 6-7 1>1; a:f 5-8 1>1; " },
  { "ended-by-a-busy-thread",
    USER "1 cpu0 a:f_begin slip=1" BY (1, 1) "2 cpu0 a:f_begin slip=2" BY (1, 2)
    "3 cpu0 a:f_end slip=1" BY (1, 2) "4 cpu0 a:f_end slip=2" BY (1, 2),
    "a:f ?-3 ?>2; a:f 2-4 2>2; a:f 1-? 1>?; " },
  { "swapped-by-text",
    USER "1 cpu0 a:f_begin slip=p" BY (1, 1) "2 cpu0 a:f_begin slip=q" BY (1, 2)
    "3 cpu0 a:f_end slip=p" BY (1, 2) "4 cpu0 a:f_end slip=q" BY (1, 1)
    "5 cpu0 a:f_end slip=r" BY (1, 1),
    "a:f ?-3 ?>2; a:f ?-4 ?>1; a:f 1-? 1>?; a:f ?-5 ?>1; a:f 2-? 2>?; " },
  { "value-used-again-elsewhere",
    USER "1 cpu0 a:f_begin slip=1" BY (1, 1) "2 cpu0 a:f_end slip=1" BY (1, 2)
    "3 cpu0 a:f_begin slip=1" BY (1, 2) "4 cpu0 a:f_end slip=1" BY (1, 1)
    "5 cpu0 a:f_end slip=9" BY (1, 1),
    "a:f ?-2 ?>2; a:f ?-4 ?>1; a:f 1-? 1>?; a:f ?-5 ?>1; a:f 3-? 2>?; " },
  { "equal-on-two-threads",
    USER "1 cpu0 a:f_begin slip=1 status=1" BY (1, 1) "2 cpu0 a:f_begin slip=1 status=2" BY (1, 2)
    "3 cpu0 a:f_end slip=1 status=1" BY (1, 2) "4 cpu0 a:f_end slip=1 status=2" BY (1, 1),
    "a:f 2-3 2>2; a:f 1-4 1>1; " },
  { "equal-in-another-process",
    USER "1 cpu0 a:f_begin n=1" BY (1, 1) "2 cpu0 a:f_begin n=2" BY (5, 5)
    "3 cpu0 a:f_end n=1" BY (5, 5) "4 cpu0 a:f_end n=2" BY (1, 1),
    "a:f 2-3 5>5; a:f 1-4 1>1; " },
  { "key-that-is-constant",
    USER "1 cpu0 a:q_begin session_id=7 text=p" BY (1, 1) "2 cpu0 a:q_begin session_id=7 text=q" BY (1, 1)
    "3 cpu0 a:q_end session_id=7 text=p" BY (1, 1),
    "a:q#7 1-? 1>?; a:q#7 ?-3 ?>1; a:q#7 2-? 1>?; " },
  { "size-contradicts-nothing",
    USER "1 cpu0 a:f_begin size=1" BY (1, 1) "2 cpu0 a:f_begin size=2" BY (1, 1)
    "3 cpu0 a:f_end size=1" BY (1, 1) "4 cpu0 a:f_end size=2" BY (1, 1),
    "a:f 2-3 1>1; a:f 1-4 1>1; " },
  { "stop-and-end",
    USER "1 cpu0 a:f_start" BY (1, 1) "2 cpu0 a:f_stop" BY (1, 1) "3 cpu0 a:f_end" BY (1, 1),
    "a:f_start to a:f_stop 1-2 1>1; a:f_start to a:f_end 1-3 1>1; " },
  { "two-pairs-with-one-stem",
    USER "1 cpu0 a:f_begin" BY (1, 1) "2 cpu0 a:f_start" BY (1, 1) "3 cpu0 a:f_stop" BY (1, 1)
    "4 cpu0 a:f_end" BY (1, 1),
    "a:f_start to a:f_stop 2-3 1>1; a:f_begin to a:f_end 1-4 1>1; " },
  { "text-key",
    USER "1 cpu0 a:x_begin trace_id=p span_id=q" BY (1, 1) "2 cpu0 a:x_begin trace_id=p span_id=r" BY (1, 1)
    "3 cpu0 a:x_end trace_id=p span_id=q" BY (1, 2),
    "a:x#p,q 1-3 1>2; a:x#p,r 2-? 1>?; " },
  { "unmatched", USER END (1, 7, 1) BEGIN (2, 8, 1) BEGIN (3, 8, 1) END (4, 8, 1),
    "a:job#7 ?-1 ?>1; a:job#8 3-4 1>1; a:job#8 2-? 1>?; " },
  { "two-processes",
    USER BEGIN (1, 7, 1) "2 cpu0 a:job_end id=7" BY (5, 5) END (3, 7, 2),
    "a:job#7 ?-2 ?>5; a:job#7 1-3 1>2; " },
  { "ambiguous",
    USER BEGIN (1, 7, 1) BEGIN (2, 7, 1) END (3, 7, 2) END (4, 7, 2) BEGIN (5, 7, 1) END (6, 7, 2),
    "a:job#7 1-? 1>?; a:job#7 ?-3 ?>2; a:job#7 2-? 1>?; a:job#7 ?-4 ?>2; a:job#7 5-6 1>2; " },
  { "no-threads-recorded",
    USER "1 cpu0 a:f_enter\n2 cpu1 a:f_exit\n3 cpu0 a:f_enter\n4 cpu1 a:f_enter\n5 cpu0 a:f_exit\n",
    "a:f 1-2 ?>?; a:f 3-? ?>?; a:f ?-5 ?>?; a:f 4-? ?>?; " },
  { "processes-without-threads",
    USER "1 cpu0 a:f_enter context.vpid=1\n2 cpu0 a:f_exit context.vpid=5\n3 cpu0 a:f_exit context.vpid=1\n",
    "a:f ?-2 ?>?; a:f 1-3 ?>?; " },
  { "gap",
    USER BEGIN (1, 7, 1) "2 cpu1 lost until=5 events=1\n" BEGIN (3, 8, 1) END (6, 7, 1) END (7, 8, 1)
    "8 cpu1 a:job_begin id=9" BY (1, 1) END (9, 9, 1),
    "a:job#7 1-? 1>?; a:job#8 3-? 1>?; a:job#7 ?-6 ?>1; a:job#8 ?-7 ?>1; a:job#9 8-9 1>1; " },
  { "gap-in-other-events",
    "0 cpu0 work_start\n2 cpu0 lost until=3 events=1\n9 cpu0 work_end\n"
    "trace user\n" USER BEGIN (1, 7, 1) END (4, 7, 1),
    "work 0-? ?>?; a:job#7 1-4 1>1; work ?-9 ?>?; " },
  { "two-hosts", USER BEGIN (1, 7, 1) "trace other\n" USER "env hostname=other\n" END (2, 7, 1),
    "a:job#7 ?-2 ?>1; a:job#7 1-? 1>?; " },
  { "label-of-two-kinds",
    USER "1 cpu0 a:x_begin kind=get" BY (1, 1) "2 cpu0 a:y_begin kind=get" BY (1, 1)
    "3 cpu0 a:y_end" BY (1, 1) "4 cpu0 a:x_end" BY (1, 1),
    "get (a:y) 2-3 1>1; get (a:x) 1-4 1>1; " },
  { "ros-2",
    USER "0 cpu0 ros2:rclcpp_callback_register callback=16 symbol=tick" BY (1, 1)
    "1 cpu0 ros2:callback_start callback=16" BY (1, 2) "2 cpu0 ros2:callback_start callback=16" BY (5, 5)
    "3 cpu0 ros2:callback_end callback=16" BY (1, 2) "4 cpu0 ros2:callback_end callback=16" BY (5, 5),
    "tick#16 1-3 2>2; 16#16 2-4 5>5; " },
  { "shown-otherwise",
    "1 cpu0 irq_handler_entry irq=3\n2 cpu0 irq_handler_exit irq=3\n"
    "3 cpu0 lttng_statedump_start\n4 cpu0 lttng_statedump_end\n", "" },
  { "between-programs",
    USER "1 cpu0 a:send id=-7" BY (1, 1) "2 cpu0 b:take request=-7 status=ok" BY (5, 5),
    "ok#-7 1-2 1>5; ", { .from = "a:send", "b:take", "id=request", "status" } },
  { "one-event", USER "1 cpu0 a:tick" BY (1, 1) "3 cpu0 a:tick" BY (1, 1),
    "t ?-1 ?>1; t 1-3 1>1; t 3-? 1>?; ", { "t", "a:tick", "a:tick" } },
  { "key-that-is-gone", USER BEGIN (1, 7, 1) END (2, 8, 1),
    "a:job 1-? 1>?; a:job ?-2 ?>1; ", { .from = "a:job_begin", "a:job_end", "serial" } },
};
/* clang-format on */

typedef struct
{
  TlModel *model;
  GString *text;
} Telling;

static void
tell_number (GString *text, const char *before, gboolean is_known, gint64 number)
{
  g_string_append (text, before);
  if (is_known && number != TL_ID_NONE)
    g_string_append_printf (text, "%" G_GINT64_FORMAT, number);
  else
    g_string_append_c (text, '?');
}

static void
tell_span (const TlSpan *span, const TlSpanTrack *track, gpointer data)
{
  Telling *self = data;
  g_autofree char *key = tl_span_dup_key (span);

  g_string_append (self->text,
                   tl_string_table_get (tl_model_get_strings (self->model), span->name));
  if (key != NULL)
    g_string_append_printf (self->text, "#%s", key);
  tell_number (self->text, " ", span->range.begin != TL_TIME_NONE, span->range.begin);
  tell_number (self->text, "-", span->range.end != TL_TIME_NONE, span->range.end);
  tell_number (self->text, " ", span->range.begin != TL_TIME_NONE, track->number);
  tell_number (self->text, ">", span->range.end != TL_TIME_NONE, span->end_tid);
  g_string_append (self->text, "; ");
}

static void
check_spans (TlModel *model, const TlSpanSource *source, const char *expected)
{
  g_autoptr (GString) text = g_string_new (NULL);

  g_assert_true (tl_spans_foreach (model, source, TL_SPANS_WITH_UNENDED, TL_RANGE_ALL, tell_span,
                                   &(Telling){ model, text }, NULL, NULL));
  g_assert_cmpstr (text->str, ==, expected);
}

static void
test_story (gconstpointer data)
{
  const Story *story = data;
  g_autoptr (TlModel) model = tl_test_load_script (story->script);
  g_autoptr (GPtrArray) given = tl_span_definitions_new ();

  if (story->definition.from != NULL)
    g_ptr_array_add (given, tl_span_definition_new (&story->definition, NULL));
  check_spans (model, given->len > 0 ? tl_user_spans_for (given) : tl_user_spans_get (model, NULL),
               story->spans);
}

static void
test_saving (void)
{
  g_autoptr (TlModel) model = tl_test_load_script (USER BEGIN (1, 7, 1) END (2, 7, 1));
  TlSpanDefinition mine = { "mine", "a:job_begin", "a:job_end", .label = "id" };

  g_assert_true (tl_span_file_save (&mine, NULL));
  g_assert_true (
      tl_span_file_save (&(TlSpanDefinition){ "of another program", "b:x", "b:y" }, NULL));
  g_assert_false (tl_span_file_save (&(TlSpanDefinition){ "[", "b:x", "b:y" }, NULL));
  g_assert_cmpuint (tl_user_spans_get (model, NULL)->n_kinds, ==, 1);
  check_spans (model, tl_user_spans_get (model, NULL), "7 1-2 1>1; ");

  g_assert_true (tl_span_file_remove ("mine", NULL));
  check_spans (model, tl_user_spans_get (model, NULL), "a:job#7 1-2 1>1; ");
}

/* A definition that is edited or saved pairs as the kind that was found. */
static void
test_definitions_are_checked (void)
{
  static const char expected[] = "a:f ?-3 ?>2; a:f 2-4 2>2; a:f 1-? 1>?; ";
  /* clang-format off */
  g_autoptr (TlModel) model = tl_test_load_script (
      USER "1 cpu0 a:f_begin slip=1" BY (1, 1) "2 cpu0 a:f_begin slip=2" BY (1, 2)
      "3 cpu0 a:f_end slip=1" BY (1, 2) "4 cpu0 a:f_end slip=2" BY (1, 2));
  /* clang-format on */
  TlSpanDefinition plain = { "a:f", "a:f_begin", "a:f_end" };
  g_autoptr (GPtrArray) classes = tl_span_list_classes (model);
  g_autoptr (TlSpanDefinition) draft = tl_span_add_checks (classes, &plain);

  check_spans (model, tl_user_spans_for_draft (draft), "- ?-3 ?>2; - 2-4 2>2; - 1-? 1>?; ");
  g_assert_true (tl_span_file_save (&plain, NULL));
  check_spans (model, tl_user_spans_get (model, NULL), expected);
  g_assert_true (tl_span_file_remove (plain.kind, NULL));
}

static void
test_useless_key (void)
{
  g_autoptr (TlModel) model =
      tl_test_load_script (USER "1 cpu0 a:f_begin ptr=1\n2 cpu0 a:f_end ptr=2\n"
                                "3 cpu0 a:g_begin ptr=1\n4 cpu0 a:g_end ptr=1\n");
  g_autoptr (GArray) tallies =
      tl_span_tally_kinds (model, tl_user_spans_get (model, NULL), TL_RANGE_ALL, NULL, NULL);

  g_assert_cmpuint (tallies->len, ==, 2);
  for (guint i = 0; i < tallies->len; i++)
    {
      const TlSpanTally *tally = &g_array_index (tallies, TlSpanTally, i);

      g_assert_cmpstr (tally->key, ==, "ptr");
      g_assert_cmpint (tl_span_tally_has_useless_key (tally), ==, g_str_equal (tally->kind, "a:f"));
    }
}

static void
test_bad_files_are_kept (void)
{
  static const char *const files[][2] = {
    { "[spans]\nversion=2\n", "newer Tracelight" },
    { "[span x]\nfrom=a\nto=b\n", "version=1" },
    { "[spans]\nversion=1\n[span x]\nfrom=a\n", "[span x]: A span needs two events" },
    { "[spans]\nversion=1\n[span x]\nfrom=a\nto=b\nwithin=cpu\n", "not “cpu”" },
    { "[spans]\nversion=1\n[span x]\nfrom=a\nto=b\nkye=id\n", "“kye”" },
    { "text", "Cannot read" },
  };
  g_autofree char *path = tl_span_file_dup_default_path ();
  g_autofree char *folder = g_path_get_dirname (path);

  g_assert_no_errno (g_mkdir_with_parents (folder, 0700));
  for (guint i = 0; i < G_N_ELEMENTS (files); i++)
    {
      g_autoptr (GError) error = NULL;
      g_autofree char *after = NULL;

      g_assert_true (g_file_set_contents (path, files[i][0], -1, NULL));
      g_assert_false (tl_span_file_save (&(TlSpanDefinition){ "y", "a", "b" }, &error));
      g_assert_nonnull (strstr (error->message, path));
      g_assert_nonnull (strstr (error->message, files[i][1]));
      g_assert_true (g_file_get_contents (path, &after, NULL, NULL));
      g_assert_cmpstr (after, ==, files[i][0]);
    }
}

static void
test_encodings (void)
{
  static const char text[] =
      "\xef\xbb\xbf[spans]\r\nversion=1\r\n\r\n[span é]\r\nfrom=a\r\nto=b\r\n";
  static const char *const encodings[] = { "UTF-8", "UTF-16LE", "UTF-16BE" };
  g_autofree char *path = g_build_filename (g_get_user_config_dir (), "saved.ini", NULL);
  g_autoptr (GError) error = NULL;

  g_assert_no_errno (g_mkdir_with_parents (g_get_user_config_dir (), 0700));
  for (guint i = 0; i < G_N_ELEMENTS (encodings); i++)
    {
      gsize size;
      g_autofree char *bytes = g_convert (text, -1, encodings[i], "UTF-8", NULL, &size, NULL);

      g_assert_true (g_file_set_contents (path, bytes, (gssize) size, NULL));

      g_autoptr (GPtrArray) definitions = tl_span_file_read (path, &error);

      g_assert_no_error (error);
      g_assert_cmpuint (definitions->len, ==, 1);
      g_assert_cmpstr (((TlSpanDefinition *) definitions->pdata[0])->kind, ==, "é");
      g_assert_cmpstr (((TlSpanDefinition *) definitions->pdata[0])->to, ==, "b");
    }

  g_assert_true (g_file_set_contents (path, "[\0s\0", 4, NULL));
  g_assert_null (tl_span_file_read (path, &error));
  g_assert_nonnull (strstr (error->message, "UTF-8"));
}

static TlHookResult
count_event (const TlEvent *event, gpointer count)
{
  ++*(guint *) count;
  return TL_HOOK_CONTINUE;
}

/* The progress on the cancellable shows that the spans were read under it. */
static void
test_filter_can_be_cancelled (void)
{
  g_autoptr (TlModel) model = tl_test_load_script (USER BEGIN (1, 7, 1) END (2, 7, 1));
  g_autoptr (TlFilter) filter = tl_filter_parse ("span == \"a:job\"", 0, 0, NULL, NULL);
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (TlReplay) stopped = tl_replay_new (model), replay = tl_replay_new (model);
  guint count = 0;

  tl_scan_set_progress (cancellable, 1);
  g_cancellable_cancel (cancellable);
  tl_replay_add_filtered_hook (stopped, filter, count_event, &count, cancellable);
  g_assert_cmpfloat (tl_scan_get_progress (cancellable), ==, 0);

  tl_replay_add_filtered_hook (replay, filter, count_event, &count, NULL);
  g_assert_true (tl_scan_run (&(TlScan){ TL_RANGE_ALL }, replay, NULL));
  g_assert_cmpuint (count, ==, 2);
}

/* A recording of two runs of a program at once, which use the same keys. */
static void
test_recording (void)
{
  static const struct
  {
    const char *kind;
    guint count;
  } expected[] = {
    { "my:rec", 6 }, /* Recursion, three deep. */
    { "my:job", 4 }, /* One ID, which another thread ends and which is then used again. */
    { "my:s", 4 },   /* Keys that are strings. */
    { "my:b", 2 },   /* b_start and b_stop, where b_end is declared and never occurs. */
    { "my:re", 0 },  /* Two with one ID overlap on a thread. */
  };
  g_autoptr (TlModel) model = tl_test_load_trace ("span-pairs", TL_TEST_ONE_SEGMENT);
  const TlSpanSource *source = tl_user_spans_get (model, NULL);
  g_autoptr (GArray) tallies = tl_span_tally_kinds (model, source, TL_RANGE_ALL, NULL, NULL);

  for (guint i = 0; i < G_N_ELEMENTS (expected); i++)
    {
      guint kind = 0;

      while (!g_str_equal (source->kinds[kind].name, expected[i].kind))
        {
          kind++;
          g_assert_cmpuint (kind, <, source->n_kinds);
        }
      g_assert_cmpuint (g_array_index (tallies, TlSpanTally, kind).count, ==, expected[i].count);
    }
}

int
main (int argc, char **argv)
{
  tl_test_init (&argc, &argv);
  for (guint i = 0; i < G_N_ELEMENTS (stories); i++)
    {
      g_autofree char *path = g_strconcat ("/user-spans/", stories[i].name, NULL);

      g_test_add_data_func (path, &stories[i], test_story);
    }
  g_test_add_func ("/user-spans/saving", test_saving);
  g_test_add_func ("/user-spans/bad-files-are-kept", test_bad_files_are_kept);
  g_test_add_func ("/user-spans/definitions-are-checked", test_definitions_are_checked);
  g_test_add_func ("/user-spans/useless-key", test_useless_key);
  g_test_add_func ("/user-spans/encodings", test_encodings);
  g_test_add_func ("/user-spans/filter-can-be-cancelled", test_filter_can_be_cancelled);
  g_test_add_func ("/user-spans/recording", test_recording);
  return g_test_run ();
}
