#include "support/catalog.h"
#include "support/paths.h"

#include "state/analyses/analyses.h"
#include "state/analyses/timelines/names.h"
#include "support/models.h"
#include "support/script.h"

#define CAT_RUNS                                                                                   \
  "10 cpu3 sched_switch prev_tid=0 prev_state=0 next_tid=7 next_comm=cat\n20 cpu3 the_end\n"
#define N_THREADS 3000

static void
test_snapshots (void)
{
  g_autoptr (TlTraceset) traceset = tl_test_script_open (CAT_RUNS);
  TlModel *model = tl_model_new (traceset, TL_MODEL_NO_CACHE);
  g_autoptr (TlCatalog) before = tl_model_ref_catalog (model);

  g_assert_true (tl_model_load (model, NULL, NULL));

  g_autoptr (TlCatalog) after = tl_model_ref_catalog (model);
  g_autoptr (TlCatalog) again = tl_model_ref_catalog (model);

  g_assert_true (after == again);
  g_assert_true (after->is_complete);
  g_assert_cmpuint (after->n_cpus, ==, 1);
  g_assert_false (before->is_complete);
  g_assert_nonnull (tl_catalog_get_thread (after, tl_test_find_thread (after, 0, 7, 10)));
  g_assert_null (tl_catalog_get_thread (before, tl_test_find_thread (after, 0, 7, 10)));
  g_assert_cmpstr (tl_catalog_get_host_name (before, 0), ==, "");

  /* The model lives for as long as any snapshot is in use, and no longer. */
  g_object_add_weak_pointer (G_OBJECT (model), (gpointer *) &model);
  g_object_unref (model);
  g_clear_pointer (&after, tl_catalog_unref);
  g_clear_pointer (&again, tl_catalog_unref);
  g_assert_nonnull (model);
  g_clear_pointer (&before, tl_catalog_unref);
  g_assert_null (model);
}

static gpointer
load (gpointer model)
{
  g_assert_true (tl_model_load (model, NULL, NULL));
  return NULL;
}

static void
test_while_loading (void)
{
  g_autoptr (GString) script = g_string_new (NULL);

  for (guint tid = 1; tid <= N_THREADS; tid++)
    g_string_append_printf (script, "%u cpu0 sched_switch prev_tid=%u prev_state=1 next_tid=%u\n",
                            tid, tid - 1, tid);

  g_autoptr (TlTraceset) traceset = tl_test_script_open (script->str);
  g_autoptr (TlModel) model = tl_model_new (traceset, TL_MODEL_NO_CACHE);

  tl_model_set_segment_length (model, 1);

  GThread *loader = g_thread_new ("loader", load, model);

  /* A snapshot has every thread of the range that was read before it was taken. */
  for (TlTime end = 0; end < N_THREADS; g_thread_yield ())
    {
      end = tl_model_get_range (model).end;

      g_autoptr (TlCatalog) catalog = tl_model_ref_catalog (model);

      g_assert_true (end == 0 || tl_test_find_thread (catalog, 0, end, end) != TL_THREAD_NONE);
    }
  g_thread_join (loader);
}

static void
assert_name (char *name, const char *expected)
{
  g_assert_cmpstr (name, ==, expected);
  g_free (name);
}

static void
test_names (void)
{
  g_autoptr (TlModel) one_host = tl_test_load_script (CAT_RUNS);
  g_autoptr (TlModel) two_hosts =
      tl_test_load_script ("trace first\n" CAT_RUNS "trace other\nenv hostname=b\n" CAT_RUNS);
  TlCatalog *one = tl_test_get_catalog (one_host), *two = tl_test_get_catalog (two_hosts);

  assert_name (tl_thread_name_format ("", 7), "7");
  assert_name (tl_thread_name_format ("cat", TL_ID_NONE), "cat");
  assert_name (tl_catalog_dup_thread_name (one, TL_THREAD_NONE), "");
  assert_name (tl_catalog_dup_thread_name (one, tl_test_find_thread (one, 0, 7, 10)), "cat (7)");
  assert_name (tl_catalog_dup_thread_name (two, tl_test_find_thread (two, 1, 7, 10)),
               "cat (7) on b");
  assert_name (tl_catalog_dup_name_in_trace (two, "cat", 0), "cat on test");
  assert_name (tl_catalog_dup_cpu_name (one, 0, 3), "CPU 3");
  assert_name (tl_catalog_dup_cpu_name (two, 1, 3), "b CPU 3");
}

int
main (int argc, char **argv)
{
  tl_test_init (&argc, &argv);
  g_test_add_func ("/catalog/snapshots", test_snapshots);
  g_test_add_func ("/catalog/while-loading", test_while_loading);
  g_test_add_func ("/catalog/names", test_names);
  return g_test_run ();
}
