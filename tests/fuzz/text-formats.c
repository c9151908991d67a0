/* The readers of ftrace text and of Chrome JSON. */
#include "fuzz/fuzz.h"

#include <string.h>

/* With apostrophes for quotes. */
static const char chrome_seed[] =
    "{'traceEvents':[\n"
    "{'ph':'M','pid':1,'name':'thread_name','args':{'name':'main'}},\n"
    "{'ph':'B','ts':1.5,'pid':1,'name':'a','args':{'arguments':'(1)'}},\n"
    "{'ph':'X','ts':2,'dur':3,'pid':1,'name':'b','args':{'list':[1,0.5,null,{'k':true}]}},\n"
    "{'ph':'X','ts':3,'dur':'4e0','pid':1,'name':'c'},\n"
    "{'ph':'B','ts':4,'pid':1,'name':'d'},{'ph':'E','ts':8,'pid':1},\n"
    "{'ph':'b','ts':4,'pid':1,'tid':'gpu','cat':'io','id2':{'global':7},'name':'e'},\n"
    "{'ph':'e','ts':6,'pid':2,'cat':'io','id':7,'name':'e'},\n"
    "{'ph':'C','ts':5,'pid':1,'name':'heap','args':{'used':5,'free':'1'}},\n"
    "{'ph':'s','ts':5,'pid':1,'id':1},{'ph':'i','ts':7,'pid':1,'name':'\\u00e9'},\n"
    "{'ph':'E','ts':9,'pid':1,'name':'a','args':{'retval':'0'}}]}";

static void
read_file (const guint8 *data, gsize size, const char *reader)
{
  static const char *const names[] = { "trace", NULL };

  tl_fuzz_analyse_files (data, size, names, reader);
}

static void
run_ftrace (const guint8 *data, gsize size)
{
  read_file (data, size, "ftrace");
}

static void
run_chrome (const guint8 *data, gsize size)
{
  read_file (data, size, "chrome");
}

static void
add_ftrace_seeds (GPtrArray *seeds)
{
  g_ptr_array_add (seeds, tl_fuzz_load (TL_FUZZ_FTRACE_TEXT, G_MAXSIZE));
}

static void
add_chrome_seeds (GPtrArray *seeds)
{
  char *json = g_strdelimit (g_strdup (chrome_seed), "'", '"');

  g_ptr_array_add (seeds, g_bytes_new_take (json, strlen (json)));
}

TL_FUZZ_TARGET ("ftrace", run_ftrace, add_ftrace_seeds)
TL_FUZZ_TARGET ("chrome", run_chrome, add_chrome_seeds)
