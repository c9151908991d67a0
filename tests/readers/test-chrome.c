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
    ",{}],'samples':[{'ts':1}],'more':{'a':{}}}",
    CALL_A },
  { "lines", BEGIN_A "\r\n" END_A "\r\n", CALL_A },
  { "loose-commas-and-no-end", "[," BEGIN_A END_A ",\n", CALL_A },
  { "no-events", "{'traceEvents':[]}", "" },
  { "cut-short", "[" BEGIN_A ",{'ph':'E','ts", "1000 entry name='a'\n", "38: *cut short*" },
  { "bad-events",
    "[" BEGIN_A ",{'ph':'i','ts':oops},{'ph':'i'},{'ph':'X','ts':1e300},\n{'name':'lost quote},\n" END_A "]",
    CALL_A, "38: *skipped*: 4\n" },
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
    "0 entry name='main'\n500 entry name='x'\n1000 entry name='a'\n1500 exit name='a'\n"
    "1500 exit name='x'\n",
    "*: spans that outlast*: 1\n" },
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
    "2000 counter name='fps', value=60\n" },
  { "names",
    "[" BEGIN_A "," EVENT ("M", 0, "'name':'process_name','args':{'name':'app'}") ","
    EVENT ("M", 0, "'name':'thread_sort_index','args':{'sort_index':1}") ","
    EVENT ("i", 2, "'tid':'stream 7','name':'k'") "]",
    "1000 task:process_name name='app'\n1000 task:name name='stream 7' {pid=1, tid=1073741824}\n"
    "1000 entry name='a'\n2000 mark name='k' {pid=1, tid=1073741824}\n" },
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
  g_test_add_func ("/chrome/nothing-readable", test_nothing_readable);
  g_test_add_func ("/chrome/gzip-cut-short", test_gzip_cut_short);
  return g_test_run ();
}
