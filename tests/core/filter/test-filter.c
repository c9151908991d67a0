/* The filter language's syntax, its meaning for intervals, and completion. tests/cli/test-events.c
 * has its meaning for events. */
#include "core/base/errors.h"
#include "core/filter/interval-match.h"
#include "core/filter/vocabulary.h"
#include "support/paths.h"

#define ORIGIN (100 * TL_SECOND)

static void
test_mistakes (void)
{
  static const struct
  {
    const char *text;
    guint column;
    const char *message;
  } cases[] = {
    { "name = \"a\"", 6, "Write ==, not =" },
    { "cpu=1", 4, "Write ==, not =" },
    { "cpu == 1 & tid == 2", 10, "Write &&, not &" },
    { "name == \"é\" &&", 15, "Expected a condition or a word at the end" },
    { "name == \"a", 9, "closing quote" },
    { "(cpu == 1", 1, "never closed" },
    { "cpu == 1)", 9, "Expected && or ||, not “)”" },
    { "next_comm == 1", 1, "write fields.next_comm" },
    { "fields. == 1", 1, "field's name" },
    { "cpu == one", 8, "Expected a number" },
    { "submode == time", 12, "put it in quotes" },
    { "cpu ~ 1", 1, "is a number" },
    { "comm ~ \"(\"", 8, "regular expression" },
    { "duration > 10 ms", 15, "Write 10ms, without the space" },
    { "fields.count > 1\u00a0000", 18, "Write 1000, without the space" },
    { "tid == 1k", 8, "Expected a number" },
    { "cpu => 1", 5, "Write >=, not =>" },
    { "cpu <> 1", 5, "Write !=, not <>" },
    { "comm =~ a", 6, "Write ~, not =~" },
    { "comm == “a", 9, "closing quote" },
    { "comm == a”", 10, "closing quote" },
    { "comm is bash", 6, "Write ==, not “is”" },
    { "not found", 1, "two ways" },
    { "file not found", 6, "two ways" },
    { "futex or", 9, "Expected a condition or a word at the end" },
    { "and futex", 1, "not “and”" },
    { "duration > 1.5", 12, "not a duration" },
    { "time > noon", 8, "not a time" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GError) error = NULL;
      TlFilterSpan span;

      g_test_message ("%s", cases[i].text);
      g_assert_null (tl_filter_parse (cases[i].text, TL_TIME_STYLE_UTC, ORIGIN, &span, &error));
      g_assert_error (error, TL_ERROR, TL_ERROR_USAGE);
      g_assert_nonnull (strstr (error->message, cases[i].message));
      g_assert_cmpuint (tl_filter_get_column (cases[i].text, span), ==, cases[i].column);
    }
}

static void
test_deep_nesting (void)
{
  g_autofree char *text = g_strnfill (100000, '(');

  g_assert_null (tl_filter_parse (text, TL_TIME_STYLE_UTC, ORIGIN, NULL, NULL));
}

static gboolean
matches (const char *text)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (TlFilter) filter = tl_filter_parse (text, TL_TIME_STYLE_UTC, ORIGIN, NULL, &error);

  g_assert_no_error (error);

  g_autoptr (TlIntervalMatcher) matcher = tl_interval_matcher_new (filter);
  TlTime start = ORIGIN + 2 * TL_SECOND;
  TlFilterInterval interval = tl_filter_interval ((TlRange){ start, start + 25 * TL_MILLISECOND });

  interval.tid = interval.pid = 162;
  interval.comm = "Worker\t\xff";
  interval.status = "blocked";
  interval.submode = "futex";
  return tl_interval_matcher_test (matcher, &interval);
}

static void
test_comparisons (void)
{
  g_assert_true (matches (""));
  g_assert_true (matches ("duration > 10ms && duration <= 25000us && duration != 0.026s"));
  g_assert_true (matches ("time > 1.5s && time < +3s && time == 102.0 && time == 00:01:42"));
  g_assert_true (matches ("tid == 0xa2 && 100 < tid && tid > -1 && tid < 162.5 && tid == pid"));
  g_assert_true (matches ("status == blocked && comm == 'Worker\\t\\xff' && submode > \"fork\""));
  g_assert_true (matches ("comm ~ \"^W\\w+\\s\" && comm !~ \"^w\""));
  g_assert_false (matches ("duration > 25ms"));
  g_assert_false (matches ("cpu == 0 || cpu != 0"));
  g_assert_true (matches ("!(cpu == 0)"));
}

static void
test_logic (void)
{
  g_assert_true (matches ("tid == 162 || tid == 1 && tid == 2"));
  g_assert_false (matches ("(tid == 162 || tid == 1) && tid == 2"));
  g_assert_true (matches ("!tid == 1 && !!tid == 162"));
  g_assert_true (matches ("worker FUTEX"));
  g_assert_false (matches ("worker read"));
}

static void
test_as_people_type (void)
{
  g_assert_true (matches ("read or futex"));
  g_assert_true (matches ("worker AND futex"));
  g_assert_false (matches ("worker and not futex"));
  g_assert_true (matches ("not tid == 1 and not (read or write)"));
  g_assert_true (matches ("tid == 1 and tid == 2 or tid == 162"));
  g_assert_true (matches ("submode == “futex” && status == ‘blocked’ && submode ~ „^fu\""));
  g_assert_true (matches ("submode == `futex` && status == ″blocked″"));
  g_assert_true (matches ("\u200btid\u00a0==\u202f162\u00a0"));
  g_assert_true (matches ("tid≥162 && tid ≤ 162 && tid ≠ 1"));
}

static void
test_operator_words_as_text (void)
{
  g_assert_true (matches ("or")); /* It is in "Worker". */
  g_assert_true (matches ("futex 'or' worker"));
  g_assert_false (matches ("futex 'or' read"));
  g_assert_true (matches ("submode != or && not != submode"));
  g_assert_true (matches ("submode != \"“futex”\""));
  g_assert_false (matches ("don’t"));
  g_assert_false (matches ("host=db1"));
  g_assert_true (matches ("submode != host"));
}

static void
test_event_conditions_are_left_out (void)
{
  g_assert_true (matches ("name == \"sched_switch\" && tid == 162"));
  g_assert_true (matches ("!(fields.fd == 3)"));
  g_assert_false (matches ("fields.fd == 3 || tid == 1"));
}

static void
assert_offers (TlVocabulary *vocabulary, const char *text, const char *expected)
{
  g_autoptr (GString) completed = g_string_new (text);
  TlFilterSpan span;
  g_auto (GStrv) offers = tl_vocabulary_complete (vocabulary, text, strlen (text), &span);
  g_autofree char *joined = g_strjoinv (" ", offers);

  g_string_insert (g_string_erase (completed, span.start, span.length), span.start, joined);
  g_assert_cmpstr (completed->str, ==, expected);
}

static void
assert_slip (TlVocabulary *vocabulary, const char *text, const char *expected)
{
  g_autoptr (TlFilter) filter = tl_filter_parse (text, TL_TIME_STYLE_UTC, ORIGIN, NULL, NULL);
  TlFilterSpan span;
  g_autofree char *slip = tl_vocabulary_find_slip (vocabulary, filter, &span);

  g_assert_cmpstr (slip, ==, expected);
}

static void
test_vocabulary (void)
{
  TlEventClass *wake = tl_event_class_new ("sched_waking", NULL, NULL);
  TlEventClass *leave = tl_event_class_new ("sched_switch", NULL, NULL);
  g_autoptr (TlVocabulary) vocabulary = tl_vocabulary_new ();

  tl_event_class_add_field (wake, &(TlField){ "comm", TL_SCOPE_PAYLOAD });
  tl_event_class_add_field (leave, &(TlField){ "next_comm", TL_SCOPE_PAYLOAD });
  tl_vocabulary_add_class (vocabulary, wake);
  tl_vocabulary_add_class (vocabulary, leave);

  assert_offers (vocabulary, "dur", "duration");
  assert_offers (vocabulary, "(comm", "(comm fields.comm fields.next_comm");
  assert_offers (vocabulary, "name == ", "name == \"sched_switch\" \"sched_waking\"");
  assert_offers (vocabulary, "name == \"wak", "name == \"sched_waking\"");
  assert_offers (vocabulary, "name == sched_waking && fields.",
                 "name == sched_waking && fields.comm");
  assert_offers (vocabulary, "name == \"sched_waking\"", "name == \"sched_waking\"");

  assert_slip (vocabulary, "name == sched_switch && fields.comm.x == 1", NULL);
  assert_slip (vocabulary, "name == sched_swich", "No event is called “sched_swich”");
  assert_slip (vocabulary, "tid == fields.tid", "No event has the field “tid”");

  tl_event_class_free (wake);
  tl_event_class_free (leave);
}

static void
assert_refusal (TlVocabulary *vocabulary, const char *text, const char *expected)
{
  g_autoptr (TlFilter) filter = tl_filter_parse (text, TL_TIME_STYLE_UTC, ORIGIN, NULL, NULL);
  g_autoptr (GError) error = NULL;
  TlFilterSpan span;

  g_test_message ("%s", text);
  g_assert_cmpint (tl_vocabulary_check_numbers (vocabulary, filter, &span, &error), ==, !expected);
  if (expected != NULL)
    g_assert_nonnull (strstr (error->message, expected));
}

static void
test_false_numbers_and_slips (void)
{
  TlEventClass *klass = tl_event_class_new ("write", NULL, NULL);
  g_autoptr (TlVocabulary) vocabulary = tl_vocabulary_new ();

  tl_event_class_add_field (klass, &(TlField){ "count", TL_SCOPE_PAYLOAD, TL_VALUE_UNSIGNED });
  tl_event_class_add_field (klass, &(TlField){ "dev", TL_SCOPE_PAYLOAD, TL_VALUE_STRING });
  tl_event_class_add_field (klass, &(TlField){ "args", TL_SCOPE_PAYLOAD, TL_VALUE_ARRAY });
  tl_vocabulary_add_class (vocabulary, klass);
  tl_vocabulary_set_range (vocabulary, (TlRange){ ORIGIN, ORIGIN + 2 * TL_SECOND });

  assert_refusal (vocabulary, "fields.count > 1k", "“1k” is not a number");
  assert_refusal (vocabulary, "1,000 < fields.count", "“1,000” is not a number");
  assert_refusal (vocabulary, "fields.count == 4KiB", "is not a number");
  assert_refusal (vocabulary, "fields.count != −11", "is not a number");
  assert_refusal (vocabulary, "fields.count > many", "is not a number");
  assert_refusal (vocabulary, "fields.count == '3'", "in quotes is text");
  assert_refusal (vocabulary, "fields.args[0] > 1_000", "is not a number");
  assert_refusal (vocabulary, "fields.count > 1e3 && fields.count == A_LABEL", NULL);
  assert_refusal (vocabulary, "fields.dev == 8,128 || fields.dev > '1k' || fields.dev > 1.2.3",
                  NULL);

  assert_slip (vocabulary, "fields.dev == 8,128 && time >= 0s && time < 2s", NULL);
  assert_slip (vocabulary, "fields.args[0] == 4k",
               "“4k” is not a number. Write plain digits, such as 1000, or text in quotes");
  assert_slip (vocabulary, "fields.dev > 9",
               "The field “dev” is text, so it is compared letter by letter");
  assert_slip (vocabulary, "time > 3s",
               "This time is outside the trace, which ends 2.00 s after its first event");
  assert_slip (
      vocabulary, "comm == 'worker*'",
      "The * in “worker*” stands for itself. For a pattern, use ~ and a regular expression");
  assert_slip (vocabulary, "cpu == 1 or 2",
               "“2” is searched for as a word. To compare with it, repeat the variable");
  assert_slip (vocabulary, "cpu == 1 || futex", NULL);
  tl_event_class_free (klass);
}

int
main (int argc, char **argv)
{
  tl_test_init (&argc, &argv);
  g_test_add_func ("/filter/mistakes", test_mistakes);
  g_test_add_func ("/filter/deep-nesting", test_deep_nesting);
  g_test_add_func ("/filter/comparisons", test_comparisons);
  g_test_add_func ("/filter/logic", test_logic);
  g_test_add_func ("/filter/event-conditions-are-left-out", test_event_conditions_are_left_out);
  g_test_add_func ("/filter/vocabulary", test_vocabulary);
  g_test_add_func ("/filter/as-people-type", test_as_people_type);
  g_test_add_func ("/filter/operator-words-as-text", test_operator_words_as_text);
  g_test_add_func ("/filter/false-numbers-and-slips", test_false_numbers_and_slips);
  return g_test_run ();
}
