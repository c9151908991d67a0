/* The readers of traces that are one file: ftrace text, trace.dat and Chrome JSON. */
#include "fuzz/fuzz.h"

#include <string.h>

static const char ftrace_seed[] =
    "# tracer: nop\n"
    "  <idle>-0 [003] d..2. 31.630304: sched_switch: prev_comm=swapper/3 prev_pid=0 prev_prio=120 "
    "prev_state=R+ ==> next_comm=sh next_pid=15 next_prio=120\n"
    "sh-15 (   15) [003] d.s3. 31.643989: sched_waking: comm=cat pid=16 prio=120 target_cpu=001\n"
    "CPU:3 [LOST 12 EVENTS]\n"
    "sh-15 [003] 31.65: sched_switch: sh:15 [120] S ==> cat:16 [120]\n"
    "cat-16 [003] 31.66: softirq_entry: vec=1 [action=TIMER] at=0xff\n"
    "cat-16 [003] 31.67: sys_read(fd: a, count: 3ff)\n"
    "cat-16 [003] 31.68: sys_read -> 0x78\n"
    "cat-16 [001] 31.69: sys_enter: NR 59 (7ffd857b0540, 9)\n"
    "cat-16 [001] 31.70: block_rq_issue: 8,1 WS 4096 () 100 + 8 [cat]\n"
    "cat-16 [001] 31.71: vfs_read <-ksys_read\n";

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

  tl_fuzz_analyse_trace (tl_fuzz_write_files (data, size, names), reader);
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
  g_ptr_array_add (seeds, g_bytes_new_static (ftrace_seed, strlen (ftrace_seed)));
}

static void
add_dat_seeds (GPtrArray *seeds)
{
  g_ptr_array_add (seeds, tl_fuzz_load ("tests/fixtures/ftrace/one-page.dat", G_MAXSIZE));
}

static void
add_chrome_seeds (GPtrArray *seeds)
{
  char *json = g_strdelimit (g_strdup (chrome_seed), "'", '"');

  g_ptr_array_add (seeds, g_bytes_new_take (json, strlen (json)));
}

TL_FUZZ_TARGET ("ftrace", run_ftrace, add_ftrace_seeds)
TL_FUZZ_TARGET ("trace-dat", run_ftrace, add_dat_seeds)
TL_FUZZ_TARGET ("chrome", run_chrome, add_chrome_seeds)
