/* The documented plug-ins, built against the installed header, and plug-ins that are broken. */
#include "support/cli.h"
#include "support/paths.h"

#include <glib/gstdio.h>

static char *sample;

static void
build (const char *source, const char *output)
{
  g_autofree char *script = g_test_build_filename (G_TEST_DIST, "cli", "build-plugin", NULL);
  g_autofree char *build_folder = g_test_build_filename (G_TEST_BUILT, "..", NULL);
  g_autofree char *root = tl_test_scratch_path ("root");
  g_autofree char *folder = g_path_get_dirname (output);

  g_assert_no_errno (g_mkdir_with_parents (folder, 0700));

  g_autoptr (GSubprocess) process = g_subprocess_new (
      G_SUBPROCESS_FLAGS_STDOUT_SILENCE, NULL, script, build_folder, root, source, output, NULL);

  g_assert_true (g_subprocess_wait_check (process, NULL, NULL));
}

static void
build_example (const char *name, const char *output)
{
  g_autofree char *source =
      g_test_build_filename (G_TEST_DIST, "..", "doc", "examples", name, NULL);

  build (source, output);
}

static char *
in_plugin_folder (const char *name)
{
  return g_build_filename (g_get_user_data_dir (), "tracelight", "plugins", name, NULL);
}

static guint
count_matches (const char *text, const char *part)
{
  guint count = 0;

  for (; (text = strstr (text, part)); text++)
    count++;
  return count;
}

static void
test_print_calls (void)
{
  g_autofree char *plugin = tl_test_scratch_path ("print-calls.so");

  build_example ("print-calls.c", plugin);

  g_autofree char *out = tl_test_cli_output ("plugins", "--plugin", plugin, sample, NULL);
  g_autofree char *entries =
      tl_test_cli_output ("events", "--filter", "name ~ func_entry", sample, NULL);

  g_assert_true (g_str_has_prefix (out, "[162] -> main\n"));
  g_assert_nonnull (strstr (out, "\n[162] <- main, "));
  g_assert_cmpuint (count_matches (out, "-> "), ==, tl_test_count_lines (entries));
  g_assert_cmpuint (count_matches (out, "<- "), ==, tl_test_count_lines (entries));
}

static void
test_folder_and_rows (void)
{
  g_autofree char *plugin = in_plugin_folder ("files.so");
  g_autofree char *broken = in_plugin_folder ("broken.so");

  tl_test_cli_fails (2, "No plug-in", "plugins", sample, NULL);
  build_example ("file-activity.c", plugin);
  g_assert_true (g_file_set_contents (broken, "text", -1, NULL));

  g_autoptr (TlTestRun) all = tl_test_cli_run ("plugins", "--rows", "--format=csv", sample, NULL);
  g_autofree char *early =
      tl_test_cli_output ("plugins", "--plugin=files", "--end=+0s", sample, NULL);

  g_assert_cmpint (all->status, ==, 0);
  g_assert_nonnull (strstr (all->err, "warning: Cannot load the plug-in"));
  g_assert_nonnull (strstr (all->err, " bytes written\n"));
  g_assert_nonnull (strstr (all->out, "\nFile activity,Bytes written,"));
  g_assert_nonnull (strstr (all->out, ",,workload-instru: /etc/ld.so.cache\n"));
  g_assert_cmpstr (early, ==, "0 bytes written\n");
}

static void
test_spans (void)
{
  g_autofree char *plugin = tl_test_scratch_path ("open-files.so");

  build_example ("open-files.c", plugin);

  g_autofree char *spans = tl_test_cli_output (
      "query", "--plugin", plugin, "--format=csv",
      "select distinct s.kind, s.name, a.name as first, b.name as last from spans s"
      " join events a on a.time_ns = start_ns join events b on b.time_ns = end_ns"
      " where s.name = '/lib/x86_64-linux-gnu/libc.so.6'",
      sample, NULL);

  g_assert_cmpstr (
      spans, ==,
      "kind,name,first,last\n"
      "open file,/lib/x86_64-linux-gnu/libc.so.6,syscall_exit_openat,syscall_entry_close\n");
}

/* Its source has the first release's structures written out, as a plug-in built then has. */
static void
test_first_version (void)
{
  g_autofree char *source = tl_test_fixture_path ("plugin-v1.c");
  g_autofree char *plugin = tl_test_scratch_path ("old.so");

  build (source, plugin);

  g_autoptr (TlTestRun) run =
      tl_test_cli_run ("plugins", "--plugin", plugin, "--rows", "--format=csv", sample, NULL);

  g_assert_cmpstr (run->err, ==,
                   "sched_switch on 1: 0/0 swapper/1, next 15\n"
                   "parse_request in 168 at depth 2: 387780 ns until 1798199011413642910\n"
                   "3672 switches\n");
  g_assert_cmpstr (run->out, ==,
                   "plugin,row,start_ns,end_ns,value,label\n"
                   "Old,States,1798199009465055525,1798199012803810145,,rcu_preempt\n"
                   "Old,Counter,1798199009465055525,1798199012803810145,15,\n");
}

static void
test_thread_name_without_a_kernel_trace (void)
{
  static const char code[] =
      "#include <tracelight-plugin.h>\n"
      "static const TracelightApi *api;\n"
      "static void tell (const TracelightEvent *event, void *run)\n"
      "{ api->print (run, \"%s\\n\", event->thread->name); }\n"
      "static void *begin (const TracelightApi *host, TracelightRun *run)\n"
      "{ api = host; api->add_event_hook (run, \"*:func_entry\", tell); return run; }\n"
      "TRACELIGHT_PLUGIN (\"Names\", begin, 0);\n";
  g_autofree char *source = tl_test_scratch_path ("plugin.c");
  g_autofree char *plugin = tl_test_scratch_path ("plugin.so");
  g_autofree char *ust = g_build_filename (sample, "ust", NULL);

  g_assert_true (g_file_set_contents (source, code, -1, NULL));
  build (source, plugin);

  g_autofree char *out = tl_test_cli_output ("plugins", "--plugin", plugin, ust, NULL);

  g_assert_true (g_str_has_prefix (out, "workload-instru\n"));
}

static void
assert_refuses (const char *code, const char *message)
{
  g_autofree char *source = tl_test_scratch_path ("plugin.c");
  g_autofree char *plugin = tl_test_scratch_path ("plugin.so");

  g_assert_true (g_file_set_contents (source, code, -1, NULL));
  build (source, plugin);
  tl_test_cli_fails (1, message, "plugins", "--plugin", plugin, sample, NULL);
}

static void
test_refusals (void)
{
  tl_test_cli_fails (1, "no such file", "plugins", "--plugin=libm.so", sample, NULL);
  assert_refuses ("int nothing;\n", "it is not one");
  assert_refuses ("#include <tracelight-plugin.h>\n"
                  "const TracelightPlugin tracelight_plugin = { TRACELIGHT_PLUGIN_VERSION + 1 };\n",
                  "for a newer Tracelight");
}

int
main (int argc, char **argv)
{
  tl_test_init (&argc, &argv);
  sample = tl_test_sample_path ();
  g_test_add_func ("/plugins/print-calls", test_print_calls);
  g_test_add_func ("/plugins/folder-and-rows", test_folder_and_rows);
  g_test_add_func ("/plugins/first-version", test_first_version);
  g_test_add_func ("/plugins/thread-name-without-a-kernel-trace",
                   test_thread_name_without_a_kernel_trace);
  g_test_add_func ("/plugins/refusals", test_refusals);
  g_test_add_func ("/plugins/spans", test_spans);
  return g_test_run ();
}
