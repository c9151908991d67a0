#include "support/listing.h"
#include "support/paths.h"

#include <glib/gstdio.h>
#include <unistd.h>
#include <zlib.h>

/* To spare the escapes, JSON and listings are written with apostrophes. The listings leave out
 * "function:", and the contexts of process 1's first thread. */
typedef struct
{
  const char *name;
  const char *json;
  const char *events;
  const char *warnings; /* A glob, or NULL for none. */
} Case;

#define EVENT(phase, time, rest) "{'ph':'" phase "','ts':" #time ",'pid':1," rest "}"
#define BEGIN_A EVENT ("B", 1, "'name':'a'")
#define END_A EVENT ("E", 2, "'name':'a'")
#define CALL_A "1000 entry name='a'\n2000 exit name='a'\n"

/* clang-format off */
static const Case cases[] = {
  { "array", "[" BEGIN_A "," END_A "]", CALL_A },
  { "object",
    "\xef\xbb\xbf {'meta':{'traceEvents':[{'x':1}]},'traceEvents' : [" BEGIN_A "," END_A
    ",{}],'samples':[ ],'systemTraceEvents':'','more':{'a':{}}}",
    CALL_A },
  { "other-recordings",
    "{'samples':[{'ts':1}],'traceEvents':[" BEGIN_A "," END_A "],'systemTraceEvents':'# tracer'}",
    CALL_A, "*\"samples\" holds is left out*\"systemTraceEvents\" holds is left out*" },
  { "stray-brackets", "{'traceEvents':[" BEGIN_A "},]," END_A "]}", CALL_A },
  { "list-cut-short", "{'traceEvents':[" BEGIN_A "," END_A ",", CALL_A "2000-2000 cpu-1 lost 0\n",
    "*cut short within*" },
  { "time-limit", "[" BEGIN_A "," END_A "," EVENT ("i", 1766666666123456789, "'name':'ns'") "]", CALL_A,
    "*limit of 146 years*: 1\n" },
  { "not-finite",
    "[" EVENT ("i", 1, "'name':'NaN \\' inf','args':{'a':NaN,'b':[-Infinity,inf,-nan,true]}") "]",
    "1000 mark name='NaN \\' inf', args={a=nan, b=[-inf, inf, nan, true]}\n" },
  { "bad-durations",
    "[" EVENT ("X", 0, "'dur':-5,'name':'b'") "," EVENT ("X", 0.5, "'dur':NaN,'name':'c'") ","
    EVENT ("X", 1, "'dur':1,'name':'a'") "]",
    "0 mark name='b'\n500 mark name='c'\n" CALL_A, "1: *\"dur\" is negative*: 2\n" },
  { "arguments-of-any-type", "[" EVENT ("i", 1, "'name':'a','args':['x']") "]",
    "1000 mark name='a', args=['x']\n" },
  { "ids-past-63-bits",
    "[" EVENT ("i", 1, "'name':'a','tid':18446744073709551614") ","
    EVENT ("i", 1, "'name':'b','tid':18446744073709551615") "]",
    "1000 task:name name='18446744073709551614' {pid=1, tid=1073741824}\n"
    "1000 task:name name='18446744073709551615' {pid=1, tid=1073741825}\n"
    "1000 mark name='a' {pid=1, tid=1073741824}\n1000 mark name='b' {pid=1, tid=1073741825}\n" },
  { "lines", BEGIN_A "\r\n" END_A "\r\n", CALL_A },
  { "loose-commas-and-no-end", "[," BEGIN_A END_A ",\n", CALL_A },
  { "no-events", "{'traceEvents':[]}", "" },
  { "cut-short", "[" BEGIN_A ",{'ph':'E','ts", "1000 entry name='a'\n1000-1000 cpu-1 lost 0\n",
    "38: *cut short*" },
  { "bad-end",
    "[" BEGIN_A ",{'ph': 'E','ts':oops}," END_A "]",
    "1000 entry name='a'\n1000-2000 cpu-1 lost 0\n2000 exit name='a'\n", "38: *skipped*: 1\n" },
  { "bad-events",
    "[" BEGIN_A ",{'ph':'i','ts':oops},{'ph':'i'},{'ph':'X','ts':NaN},[{'ph':'i','ts':1}],\n{'name':'lost quote},\n" END_A "]",
    "1000 entry name='a'\n1000-2000 cpu-1 lost 0\n2000 exit name='a'\n", "38: *skipped*: 5\n" },
  { "bad-mark", "[" BEGIN_A ",{'ph':'i','name':'lost quote},\n" END_A "]", CALL_A, "38: *skipped*: 1\n" },
  { "end-that-lacks-a-quote", "[" BEGIN_A ",{'ph':'E','name':'b,'ts':1.5},\n" END_A "]",
    "1000 entry name='a'\n1000-2000 cpu-1 lost 0\n2000 exit name='a'\n", "38: *skipped*: 1\n" },
  { "unsorted", "[" END_A "," BEGIN_A "]", CALL_A },
  { "numbers-as-strings", "[{'ph':'X','ts':'1','dur':'1e0','pid':'1','tid':'0x1','name':'a'}]",
    CALL_A },
  { "exact-times",
    "[" EVENT ("i", 1766666666123456.789, "'name':'a'") "," EVENT ("i", -0.5, "'name':'b'") "]",
    "-500 mark name='b'\n1766666666123456789 mark name='a'\n" },
  { "children-first",
    "[" EVENT ("X", 1, "'dur':1,'name':'first'") "," EVENT ("X", 2, "'dur':2,'name':'second'") ","
    EVENT ("X", 2, "'dur':0,'name':'brief'") "," EVENT ("X", 1, "'dur':3,'name':'parent'") "]",
    "1000 entry name='parent'\n1000 entry name='first'\n2000 exit name='first'\n"
    "2000 entry name='second'\n2000 entry name='brief'\n2000 exit name='brief'\n"
    "4000 exit name='second'\n4000 exit name='parent'\n" },
  { "mixed-phases",
    "[" EVENT ("X", 0, "'dur':2,'name':'outer'") "," BEGIN_A "," EVENT ("E", 2, "'dur':9") "]",
    "0 entry name='outer'\n" CALL_A "2000 exit name='outer'\n" },
  { "rounding",
    "[" EVENT ("X", 1, "'dur':1.001,'name':'a'") "," EVENT ("X", 2, "'dur':1,'name':'b'") "]",
    CALL_A "2000 entry name='b'\n3000 exit name='b'\n" },
  { "overlap", "[" EVENT ("X", 1, "'dur':2,'name':'a'") "," EVENT ("X", 2, "'dur':2,'name':'b'") "]",
    "1000 entry name='a'\n2000 task:name name='overlapping' {track=1}\n"
    "2000 entry name='b' {track=1}\n3000 exit name='a'\n4000 exit name='b' {track=1}\n" },
  { "outlasting",
    "[" EVENT ("B", 0, "'name':'main'") "," EVENT ("X", 0.5, "'dur':1,'name':'x'") "," BEGIN_A
    "," EVENT ("E", 2, "'cat':''") "]",
    "0 entry name='main'\n500 entry name='x'\n1000 task:name name='overlapping' {track=1}\n"
    "1000 entry name='a' {track=1}\n1500 exit name='x'\n2000 exit name='a' {track=1}\n" },
  { "missing-end", "[" BEGIN_A "," EVENT ("B", 1.5, "'name':'b'") "," END_A "]",
    "1000 entry name='a'\n1500 entry name='b'\n2000 exit name='b'\n2000 exit name='a'\n",
    "*: spans without an end*: 1\n" },
  { "ends-at-one-time",
    "[" EVENT ("B", 0, "'name':'a'") "," EVENT ("B", 0.5, "'name':'b'") "," BEGIN_A ","
    EVENT ("E", 2, "'name':'b'") "," EVENT ("E", 2, "'name':'a','args':{'n':1}") "," EVENT ("E", 9, "'name':'a'") "]",
    "0 entry name='a'\n500 entry name='b'\n" CALL_A "2000 exit name='b'\n"
    "2000 mark name='a', args={n=1}\n9000 exit name='a'\n" },
  { "begin-before-end-at-one-time",
    "[" BEGIN_A "," EVENT ("B", 2, "'name':'b'") "," END_A "," EVENT ("E", 3, "'name':'b'") "]",
    CALL_A "2000 entry name='b'\n3000 exit name='b'\n" },
  { "instant-child-at-the-end",
    "[" BEGIN_A "," EVENT ("B", 2, "'name':'b'") "," EVENT ("E", 2, "'name':'b'") "," END_A "]",
    "1000 entry name='a'\n2000 entry name='b'\n2000 exit name='b'\n2000 exit name='a'\n" },
  { "end-without-begin", "[" BEGIN_A "," EVENT ("E", 1.5, "'name':'other'") "," END_A "]", CALL_A,
    "*: ends of spans that never began*: 1\n" },
  { "asynchronous",
    "[" EVENT ("b", 1, "'cat':'io','id':7,'name':'a'") "," EVENT ("b", 2, "'cat':'io','id2':{'local':8},'name':'b'") ","
    EVENT ("e", 3, "'cat':'io','id':7,'tid':2,'name':'a'") "," EVENT ("S", 4, "'cat':'io','id':9,'name':'c'") "]",
    "1000 task:name name='io' {track=1}\n1000 entry name='a', cat='io', id='7' {track=1}\n"
    "2000 task:name name='io' {track=2}\n2000 entry name='b', cat='io', id='8' {track=2}\n"
    "3000 exit name='a', cat='io', id='7' {track=1}\n4000 entry name='c', cat='io', id='9' {track=1}\n" },
  { "arguments",
    "[" EVENT ("B", 1, "'name':'a','args':{'arguments':'(1, 2)'}") "," EVENT ("E", 2, "'args':{'retval':'3'}") ","
    EVENT ("I", 3, "'name':'}','args':{'n':18446744073709551615,'list':[0.5,true,{'k':-1}]}") ","
    EVENT ("s", 4, "'name':'f','id':1") "]",
    "1000 entry name='a', args='1, 2'\n2000 exit name='a', retval='3'\n"
    "3000 mark name='}', args={n=18446744073709551615, list=[0.5, true, {k=-1}]}\n"
    "4000 chrome:flow name='f', ph='s', id='1'\n" },
  { "counters",
    "[" EVENT ("C", 1, "'name':'heap','args':{'used':5,'free':'1.5','unit':'MB'}") ","
    EVENT ("C", 2, "'name':'fps','args':{'value':60}") "]",
    "1000 counter name='heap.used', value=5\n1000 counter name='heap.free', value=1.5\n"
    "2000 counter name='fps', value=60\n", "1: values of counters*: 1\n" },
  { "names",
    "[" BEGIN_A "," EVENT ("M", 0, "'name':'process_name','args':{'name':'app'}") ","
    EVENT ("M", 0, "'name':'thread_sort_index','args':{'sort_index':1}") ","
    EVENT ("i", 2, "'tid':'stream 7','name':'k'") "]",
    "1000 task:process_name name='app'\n1000 task:metadata name='thread_sort_index', args={sort_index=1}\n"
    "1000 task:name name='stream 7' {pid=1, tid=1073741824}\n"
    "1000 entry name='a'\n2000 mark name='k' {pid=1, tid=1073741824}\n" },
};

#define ASYNC(phase, time, pid, name, id) \
  "{'ph':'" phase "','ts':" #time ",'pid':" #pid ",'cat':'c','name':'" name "'," id "},"

/* These list each span as NAME BEGIN-END/DEPTH, in the order of their ends. */
static const Case async_cases[] = {
  { "across-processes",
    ASYNC ("S", 1, 1, "a", "'id':7") ASYNC ("b", 2, 1, "b", "'id':7") ASYNC ("b", 3, 1, "c", "'id2':{'global':8}")
    ASYNC ("F", 4, 2, "a", "'id':7") ASYNC ("e", 5, 2, "b", "'id':7") ASYNC ("e", 6, 2, "", "'id2':{'global':8}"),
    "a 1-4/0 b 2-5/0 c 3-6/0 " },
  { "own-process-first",
    ASYNC ("b", 1, 1, "a", "'id':0") ASYNC ("b", 2, 2, "a", "'id':0") ASYNC ("b", 3, 3, "a", "'id':0")
    ASYNC ("e", 4, 2, "a", "'id':0") ASYNC ("e", 5, 1, "a", "'id':0") ASYNC ("e", 6, 3, "a", "'id':0"),
    "a 2-4/0 a 1-5/0 a 3-6/0 " },
  { "local",
    ASYNC ("b", 1, 1, "a", "'id2':{'local':7}") ASYNC ("e", 2, 2, "a", "'id2':{'local':7}")
    ASYNC ("e", 3, 1, "a", "'id2':{'local':7}"),
    "a 1-3/0 ", "*never began*: 1\n" },
  { "scopes",
    ASYNC ("b", 1, 1, "a", "'id':7,'scope':'x'") ASYNC ("b", 2, 1, "a", "'id':7,'scope':'y'")
    ASYNC ("e", 3, 1, "a", "'id':7,'scope':'x'") ASYNC ("e", 4, 1, "a", "'id':7,'scope':'y'"),
    "a 1-3/0 a 2-4/0 " },
  { "shared-id",
    ASYNC ("b", 1, 1, "a", "'id':0") ASYNC ("b", 2, 1, "b", "'id':0") ASYNC ("b", 3, 1, "c", "'id':0")
    ASYNC ("e", 4, 1, "c", "'id':0") ASYNC ("e", 5, 1, "a", "'id':0") ASYNC ("e", 9, 1, "b", "'id':0"),
    "c 3-4/1 a 1-5/0 b 2-9/0 " },
  { "never-ended",
    ASYNC ("b", 1, 1, "a", "'id':0") ASYNC ("b", 2, 1, "b", "'id':0") ASYNC ("e", 3, 1, "a", "'id':0"),
    "a 1-3/0 " },
};
/* clang-format on */

static char *
write_json (const char *json)
{
  g_autofree char *quoted = g_strdelimit (g_strdup (json), "'", '"');

  return tl_test_write_scratch ("trace.json", quoted, -1);
}

static char *
list_briefly (TlTraceset *traceset)
{
  g_autofree char *events = tl_test_list_events (traceset, TL_RANGE_ALL);
  GString *brief = g_string_new (g_strdelimit (events, "\"", '\''));

  g_string_replace (brief, "function:", "", 0);
  g_string_replace (brief, " {pid=1, tid=1}", "", 0);
  g_string_replace (brief, "pid=1, tid=1, ", "", 0);
  return g_string_free (brief, FALSE);
}

static void
test_case (gconstpointer data)
{
  const Case *self = data;
  g_autofree char *path = write_json (self->json);
  g_autoptr (TlTraceset) traceset = tl_test_open_with (path, NULL);
  g_autofree char *events = list_briefly (traceset);
  g_autofree char *warnings = tl_test_list_warnings (traceset);

  tl_test_assert_same_lines (events, self->events);
  if (!g_pattern_match_simple (self->warnings ? self->warnings : "", warnings))
    g_test_fail_printf ("The warnings are: %s", warnings);
}

static void
test_async_case (gconstpointer data)
{
  const Case *self = data;
  g_autofree char *path = write_json (self->json);
  g_autoptr (TlTraceset) traceset = tl_test_open_with (path, NULL);
  g_autofree char *events = list_briefly (traceset);
  g_autofree char *warnings = tl_test_list_warnings (traceset);
  g_auto (GStrv) lines = g_strsplit (events, "\n", -1);
  g_autoptr (GString) spans = g_string_new (NULL);
  long begins[8][8] = { 0 };
  guint depths[8] = { 0 };

  for (char **line = lines; *line != NULL; line++)
    {
      const char *field = strstr (*line, "track=");
      long track = field ? strtol (field + strlen ("track="), NULL, 10) : 0;
      long time = strtol (*line, NULL, 10) / TL_MICROSECOND;

      if (strstr (*line, " entry ") != NULL)
        begins[track][depths[track]++] = time;
      else if (strstr (*line, " exit ") != NULL)
        {
          guint depth = --depths[track];

          g_string_append_printf (spans, "%c %ld-%ld/%u ", strchr (*line, '\'')[1],
                                  begins[track][depth], time, depth);
        }
    }

  g_assert_cmpstr (spans->str, ==, self->events);
  g_assert_true (g_pattern_match_simple (self->warnings ? self->warnings : "", warnings));
}

static void
test_long_beginnings (void)
{
  static const char *const forms[][2] = {
    { "{'about':'", "','traceEvents':[" BEGIN_A "," END_A "]}" },
    { "[{'about':'", "','ph':'B','ts':1,'pid':1,'name':'a'}," END_A "]" },
  };
  g_autofree char *filler = g_strnfill (200000, 'x');

  for (gsize i = 0; i < G_N_ELEMENTS (forms); i++)
    {
      g_autofree char *json = g_strconcat (forms[i][0], filler, forms[i][1], NULL);
      g_autofree char *path = write_json (json);
      g_autoptr (TlTraceset) traceset = tl_test_open_with (path, NULL);
      g_autofree char *events = list_briefly (traceset);

      g_assert_cmpstr (events, ==, CALL_A);
      g_assert_cmpstr (
          tl_trace_get_env (tl_traceset_get_trace (traceset, 0), "unread_event_members"), ==,
          i == 0 ? NULL : "about");
    }
}

static void
test_nesting_limit (void)
{
  g_autofree char *opening = g_strnfill (64, '[');
  g_autofree char *closing = g_strnfill (64, ']');
  g_autofree char *json = g_strconcat ("[{'ph':'i','ts':1,'args':", opening, closing, "}]", NULL);
  g_autofree char *path = write_json (json);
  g_autofree char *message = tl_test_open_failure (path, NULL);

  g_assert_nonnull (strstr (message, "limit of 64 levels"));
}

static void
test_nothing_readable (void)
{
  g_autofree char *path = write_json ("[{'ph':'B','time':1}]");
  g_autofree char *message = tl_test_open_failure (path, NULL);

  g_assert_true (g_pattern_match_simple ("Cannot read */trace.json: *\"ts\"*byte 1", message));
}

static void
test_gzip_cut_short (void)
{
  g_autofree char *path = tl_test_scratch_path ("trace.json.gz");
  gzFile file = gzopen (path, "wb");

  gzputs (file, "[{\"ph\":\"X\",\"ts\":1,\"dur\":1,\"pid\":1,\"name\":\"a\"},");
  gzflush (file, Z_FULL_FLUSH);

  off_t cut = gzoffset (file);

  gzputs (file, "{\"ph\":\"i\",\"ts\":3,\"pid\":1,\"name\":\"b\"}]");
  gzclose (file);

  g_autoptr (TlTraceset) whole = tl_test_open_with (path, NULL);
  g_autofree char *all = list_briefly (whole);

  g_assert_cmpstr (all, ==, CALL_A "3000 mark name='b'\n");
  g_assert_no_errno (truncate (path, cut));

  g_autoptr (TlTraceset) part = tl_test_open_with (path, NULL);
  g_autofree char *some = list_briefly (part);
  g_autofree char *warnings = tl_test_list_warnings (part);

  g_assert_cmpstr (some, ==, CALL_A);
  g_assert_cmpstr (warnings, ==, "the compressed data is damaged or cut short\n");
}

int
main (int argc, char **argv)
{
  tl_test_init (&argc, &argv);
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *name = g_strconcat ("/chrome/", cases[i].name, NULL);

      g_test_add_data_func (name, &cases[i], test_case);
    }
  for (gsize i = 0; i < G_N_ELEMENTS (async_cases); i++)
    {
      g_autofree char *name = g_strconcat ("/chrome/async/", async_cases[i].name, NULL);

      g_test_add_data_func (name, &async_cases[i], test_async_case);
    }
  g_test_add_func ("/chrome/long-beginnings", test_long_beginnings);
  g_test_add_func ("/chrome/nesting-limit", test_nesting_limit);
  g_test_add_func ("/chrome/nothing-readable", test_nothing_readable);
  g_test_add_func ("/chrome/gzip-cut-short", test_gzip_cut_short);
  return g_test_run ();
}
