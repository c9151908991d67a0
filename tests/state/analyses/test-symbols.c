/* Names and source lines for the addresses of LTTng-UST traces and uftrace recordings. */
#include "core/base/demangle.h"
#include "readers/open.h"
#include "state/analyses/analyses.h"
#include "state/analyses/calls/calls.h"
#include "state/analyses/calls/symbols.h"
#include "state/analyses/symbols/binary.h"
#include "support/paths.h"
#include "support/script.h"

#include <glib/gstdio.h>
#include <unistd.h>

#define PROGRAM "usr/bin/workload-instrumented"
#define MAIN_OFFSET 0x1b8f
#define SPIN_OFFSET 0x12b9

static char *
get_sample_program (void)
{
  g_autofree char *sample = tl_test_sample_path ();

  return g_strconcat (sample, "-sysroot/" PROGRAM, NULL);
}

/* Makes @name in the scratch folder a link to @target, or else a file of @text. */
static char *
place (const char *name, const char *target, const char *text)
{
  char *path = tl_test_scratch_path (name);
  g_autofree char *folder = g_path_get_dirname (path);

  g_assert_cmpint (g_mkdir_with_parents (folder, 0700), ==, 0);
  g_unlink (path);
  g_assert_true (target ? symlink (target, path) == 0 : g_file_set_contents (path, text, -1, NULL));
  return path;
}

static void
search_in (TlModel *model, const char *name)
{
  g_autofree char *path = tl_test_scratch_path (name);

  tl_symbols_set_search_paths (tl_symbols_get (model), (const char *[]){ path, NULL });
}

/* The sample's user-space trace, away from its sysroot. */
static TlModel *
load_lone_sample (void)
{
  g_autofree char *sample = tl_test_sample_path ();
  g_autofree char *original = g_build_filename (sample, "ust", NULL);
  g_autofree char *copy = tl_test_scratch_path ("trace");
  const char *command[] = { "cp", "-R", original, copy, NULL };

  if (!g_file_test (copy, G_FILE_TEST_EXISTS))
    g_assert_true (g_spawn_sync (NULL, (char **) command, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL,
                                 NULL, NULL, NULL, NULL));

  g_autoptr (TlTraceset) traceset =
      tl_open_traceset ((const char *[]){ copy, NULL }, NULL, NULL, NULL);
  TlModel *model = tl_model_new (traceset, TL_MODEL_DEFAULT);

  g_assert_true (tl_model_load (model, NULL, NULL));
  return model;
}

static TlSymbol
assert_first_function (TlModel *model, const char *name, const char *problem)
{
  g_autoptr (TlCallCatalog) catalog = tl_calls_dup_catalog (model);
  TlSymbol symbol =
      tl_symbols_describe_function (tl_symbols_get (model), tl_call_catalog_get_task (catalog, 0),
                                    tl_call_catalog_get_function (catalog, 0));
  g_auto (GStrv) problems = tl_symbols_dup_problems (tl_symbols_get (model));

  g_assert_cmpstr (symbol.name, ==, name);
  g_assert_cmpuint (g_strv_length (problems), ==, problem != NULL);
  g_assert_true (problem == NULL || strstr (problems[0], problem) != NULL);
  return symbol;
}

static TlSymbol
describe_function (TlModel *model, const char *name)
{
  g_autoptr (TlCallCatalog) catalog = tl_calls_dup_catalog (model);
  TlSymbol symbol = { 0 };

  for (guint i = 0; i < catalog->functions->len && g_strcmp0 (symbol.name, name) != 0; i++)
    symbol =
        tl_symbols_describe_function (tl_symbols_get (model), tl_call_catalog_get_task (catalog, 0),
                                      tl_call_catalog_get_function (catalog, i));
  g_assert_cmpstr (symbol.name, ==, name);
  return symbol;
}

static TlModel *
load_recording (const char *path)
{
  g_autoptr (TlTraceset) traceset =
      tl_open_traceset ((const char *[]){ path, NULL }, NULL, NULL, NULL);
  TlModel *model = tl_model_new (traceset, TL_MODEL_NO_CACHE);

  g_assert_true (tl_model_load (model, NULL, NULL));
  return model;
}

static void
test_uftrace_recorded_line (void)
{
  g_autofree char *path = tl_test_fixture_path ("uftrace/args-explicit/data");
  g_autoptr (TlModel) model = load_recording (path);
  TlSymbol symbol = describe_function (model, "widen");

  g_assert_cmpstr (symbol.file, ==, "args-explicit.c");
  g_assert_cmpuint (symbol.line, ==, 10);
  g_assert_cmpstr (symbol.binary, ==, "/tmp/demo/args-explicit");
}

/* The sample's program stands in for the recorded one, and its spin() for the function. */
static void
test_uftrace_line_from_binary (void)
{
  g_autofree char *original = tl_test_fixture_path ("uftrace/nested/data");
  g_autofree char *copy = tl_test_scratch_path ("data");
  g_autofree char *program = get_sample_program ();
  g_autoptr (TlBinary) binary = tl_binary_open (program);
  const char *command[] = { "cp", "-R", original, copy, NULL };
  const char *const build_ids[] = { tl_binary_get_build_id (binary), "0badc0de" };
  guint line = 0;

  g_assert_true (g_spawn_sync (NULL, (char **) command, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL,
                               NULL, NULL, NULL));
  g_assert_nonnull (tl_binary_find_line (binary, SPIN_OFFSET, &line));
  g_free (place ("flat/nested", program, NULL));
  for (gsize i = 0; i < G_N_ELEMENTS (build_ids); i++)
    {
      g_autofree char *listing =
          g_strdup_printf ("# build-id: %s\n%x T spin\n", build_ids[i], SPIN_OFFSET);

      g_free (place ("data/nested.sym", NULL, listing));

      g_autoptr (TlModel) model = load_recording (copy);

      search_in (model, "flat");
      g_assert_cmpuint (describe_function (model, "spin").line, ==, i == 0 ? line : 0);
    }
}

static void
test_places (void)
{
  g_autoptr (TlModel) model = load_lone_sample ();
  g_autofree char *program = get_sample_program ();
  g_autoptr (TlBinary) binary = tl_binary_open (program);
  const char *id = tl_binary_get_build_id (binary);
  g_autofree char *by_id =
      g_strdup_printf ("ids/usr/lib/debug/.build-id/%.2s/%s.debug", id, id + 2);
  const char *const places[][2] = {
    { "root", "root/" PROGRAM },
    { "flat", "flat/workload-instrumented" },
    { "renamed", "renamed" },
    { "ids", by_id },
  };

  assert_first_function (model, "workload-instrumented+0x1b8f", id);
  for (gsize i = 0; i < G_N_ELEMENTS (places); i++)
    {
      g_free (place (places[i][1], program, NULL));
      search_in (model, places[i][0]);

      TlSymbol symbol = assert_first_function (model, "main", NULL);

      g_assert_cmpstr (symbol.binary, ==, "/" PROGRAM);
      g_assert_true (g_str_has_suffix (symbol.file, ".c") && symbol.line > 0);
    }

  g_free (place ("names.txt", NULL,
                 "         U puts\n00001b8f T _ZN3app3runIiEEvT_\n00001c00 D data\n"));
  search_in (model, "names.txt");
  assert_first_function (model, "app::run", NULL);
}

static void
test_never_stale (void)
{
  g_autofree char *program = get_sample_program ();
  g_autofree char *another = g_file_read_link ("/proc/self/exe", NULL);

  g_free (place ("trace-sysroot/" PROGRAM, program, NULL));

  g_autoptr (TlModel) first = load_lone_sample ();

  assert_first_function (first, "main", NULL);
  g_clear_object (&first);
  g_free (place ("trace-sysroot/" PROGRAM, another, NULL));

  g_autoptr (TlModel) second = load_lone_sample ();

  g_assert_true (tl_model_is_from_cache (second));
  assert_first_function (second, "workload-instrumented+0x1b8f", "another build");
}

static const char *
name_at (TlSymbols *symbols, gint32 pid, guint64 address, TlTime time)
{
  return tl_symbols_name_function (symbols,
                                   &(TlFunction){ .address = address, .seen = time, .pid = pid });
}

static void
test_libraries (void)
{
  g_autofree char *program = get_sample_program ();
  g_autoptr (TlBinary) binary = tl_binary_open (program);
  guint32 crc = tl_binary_compute_crc (binary);
  g_autofree char *script = g_strdup_printf (
      "env domain=ust\n"
      "10 cpu0 lttng_ust_lib:load baddr=65536 memsz=65536 path=/lib/red.so context.vpid=1\n"
      "11 cpu0 lttng_ust_lib:debug_link baddr=65536 crc=%u filename=x.debug context.vpid=1\n"
      "20 cpu0 lttng_ust_lib:unload baddr=65536 context.vpid=1\n"
      "30 cpu0 lttng_ust_lib:load baddr=65536 memsz=65536 path=/lib/blue.so context.vpid=1\n"
      "31 cpu0 lttng_ust_lib:debug_link baddr=65536 crc=%u filename=x.debug context.vpid=1\n",
      crc, crc + 1);
  g_autoptr (TlTraceset) traceset = tl_test_script_open (script);
  g_autoptr (TlModel) model = tl_model_new (traceset, TL_MODEL_NO_CACHE);
  TlSymbols *symbols = tl_symbols_get (model);
  const guint64 address = 65536 + MAIN_OFFSET;

  tl_model_load (model, NULL, NULL);
  g_free (place ("root/lib/.debug/x.debug", program, NULL));
  search_in (model, "root");

  /* A constructor runs before its library is recorded. */
  g_assert_cmpstr (name_at (symbols, 1, address, 5), ==, "main");
  g_assert_cmpstr (name_at (symbols, 1, address + 4, 15), ==, "main");
  g_assert_cmpstr (name_at (symbols, 1, address, 35), ==, "blue.so+0x1b8f");
  g_assert_cmpstr (name_at (symbols, 2, address, 15), ==, "0x11b8f");
}

static void
test_demangle (void)
{
  static const char *const names[][2] = {
    { "main", "main" },
    { "_Zbroken", "_Zbroken" },
    { "_Znam", "operator new[]" },
    { "_ZN3geo3BoxIiE3getEv", "geo::Box::get" },
    { "_ZNK3geo3VecltERKS0_", "geo::Vec::operator<" },
    { "_ZlsIiEvT_S0_", "operator<<" },
    { "_ZNK3geo3VecclEv", "geo::Vec::operator()" },
    { "_ZN12_GLOBAL__N_14tidyEv", "(anonymous namespace)::tidy" },
    { "_ZZNK1A1fEiENKUliE_clEi", "A::f::{lambda(int)#1}::operator()" },
    { "_Z4nameB5cxx11v", "name" },
    { "geo::Box<std::pair<int, int> >::get(int) const", "geo::Box::get" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    {
      g_autofree char *name = tl_demangle (names[i][0]);

      g_assert_cmpstr (name, ==, names[i][1]);
    }
}

int
main (int argc, char **argv)
{
  tl_test_init (&argc, &argv);
  g_test_add_func ("/symbols/places", test_places);
  g_test_add_func ("/symbols/never-stale", test_never_stale);
  g_test_add_func ("/symbols/libraries", test_libraries);
  g_test_add_func ("/symbols/demangle", test_demangle);
  g_test_add_func ("/symbols/uftrace/recorded-line", test_uftrace_recorded_line);
  g_test_add_func ("/symbols/uftrace/line-from-binary", test_uftrace_line_from_binary);
  return g_test_run ();
}
