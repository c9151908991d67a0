#include "state/analyses/calls/profile/call-tree.h"
#include "state/analyses/calls/symbols.h"
#include "state/analyses/stacks/stacks.h"
#include "state/model/scan.h"
#include "support/models.h"
#include "support/paths.h"

/* A line "group;outer;inner NANOSECONDS" for each node with time of its own, sorted. */
static char *
fold (TlCallProfile *owned)
{
  g_autoptr (TlCallProfile) profile = owned;
  g_autoptr (TlCallTree) tree = tl_call_tree_new (profile, TL_GROUP_BY_THREAD);
  g_autoptr (GPtrArray) lines = g_ptr_array_new_with_free_func (g_free);

  for (TlCallNodeId id = 1; id < tree->nodes->len; id++)
    if (tl_call_tree_get_own_width (tree, id) > 0)
      {
        GString *line = g_string_new (NULL);

        for (TlCallNodeId up = id; up != TL_CALL_ROOT;
             up = tl_call_tree_get_node (tree, up)->parent)
          g_string_prepend (g_string_prepend_c (line, up == id ? ' ' : ';'),
                            tl_call_tree_get_node (tree, up)->name);
        g_string_append_printf (line, "%" G_GINT64_FORMAT "\n",
                                tl_call_tree_get_own_width (tree, id));
        g_ptr_array_add (lines, g_string_free (line, FALSE));
      }

  return tl_test_join_sorted (lines);
}

static void
test_by_system_call (void)
{
  g_autoptr (TlModel) model =
      tl_test_load_script ("0 cpu0 sched_switch prev_tid=0 prev_state=0 next_tid=7 next_comm=db\n"
                           "10 cpu0 syscall_entry_read\n"
                           "12 cpu0 sched_switch prev_tid=7 prev_state=1 next_tid=0\n"
                           "50 cpu0 sched_wakeup tid=7\n"
                           "55 cpu0 sched_switch prev_tid=0 prev_state=0 next_tid=7\n"
                           "56 cpu0 syscall_exit_read\n");
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autofree char *folded =
      fold (tl_off_cpu_profile_new (model, (TlRange){ 5, 100 }, cancellable, NULL));

  g_assert_cmpfloat (tl_scan_get_progress (cancellable), ==, 1);
  g_assert_cmpstr (folded, ==,
                   "db;Off CPU;read;[asleep] 38\ndb;Off CPU;read;[waiting for a CPU] 5\ndb;On CPU "
                   "5\ndb;On CPU;read 3\n");
}

static void
test_by_call_path (void)
{
  g_autoptr (TlModel) model = tl_test_load_trace ("sample", TL_TEST_ONE_SEGMENT);
  g_autofree char *folded = fold (tl_off_cpu_profile_new (
      model, (TlRange){ 1798199011558552475, 1798199011606548105 }, NULL, NULL));

  g_assert_nonnull (strstr (
      folded, "worker-0;Off CPU;worker;handle_request;append_journal;futex;[asleep] 47455870\n"));
  g_assert_nonnull (strstr (folded, "worker-2;Off "
                                    "CPU;worker;handle_request;append_journal;flush_journal;clock_"
                                    "nanosleep;[asleep] 24575960\n"));
}

static char *
fold_recorded (const char *script)
{
  g_autoptr (TlModel) model = tl_test_load_script (script);
  g_autofree char *path = tl_test_scratch_path ("board-kallsyms.txt");

  g_assert_true (g_file_set_contents (path,
                                      "ffff1000 T do_syscall\nffff2000 T schedule\nffff3000 t "
                                      "lttng_event_reserve\t[lttng]\nffff4000 T end\n",
                                      -1, NULL));
  tl_symbols_set_search_paths (tl_symbols_get (model), (const char *[]){ path, NULL });
  g_assert_true (tl_traceset_has_recorded_stacks (tl_model_get_traceset (model)));
  return fold (tl_recorded_stack_profile_new (model, TL_RANGE_ALL, NULL, NULL));
}

static void
test_lttng_contexts (void)
{
  g_autofree char *folded = fold_recorded (
      "0 cpu0 sched_switch context.callstack_kernel=[] context.callstack_user=[] prev_tid=0 "
      "prev_state=0 next_tid=7 next_comm=db\n"
      "10 cpu0 syscall_entry_read context.callstack_kernel=[0xffff1004]\n"
      "12 cpu0 sched_switch context.callstack_kernel=[0xffff3008,0xffff2010,0xffff1020] "
      "context.callstack_user=[0x4010] prev_tid=7 prev_state=1 next_tid=0\n"
      "55 cpu0 sched_switch prev_tid=0 prev_state=0 next_tid=7\n");

  g_assert_cmpstr (folded, ==,
                   "db;Off CPU;0x4010;do_syscall;schedule 43\ndb;On CPU;do_syscall 2\n");
}

static void
test_perf_chains (void)
{
  g_autofree char *folded = fold_recorded (
      "env tracer_name=perf\n"
      "0 cpu0 cpu-clock perf_tid=7 "
      "perf_callchain=[0xffffffffffffff80,0xffff1004,0xfffffffffffffe00,0x4010]\n"
      "250 cpu0 cpu-clock perf_tid=0 perf_callchain=[0xffffffffffffff80,0xffff2000]\n"
      "500 cpu0 cpu-clock perf_tid=0\n");

  g_assert_cmpstr (folded, ==, ";On CPU;0x4010;do_syscall 250\n");
}

static void
test_real_contexts (void)
{
  g_autoptr (TlModel) model = tl_test_load_trace ("recorded/oddities-ctf2", TL_TEST_ONE_SEGMENT);
  g_autofree char *folded =
      model ? fold (tl_recorded_stack_profile_new (model, TL_RANGE_ALL, NULL, NULL)) : NULL;

  if (folded == NULL)
    return;

  g_autoptr (TlModel) sliced = tl_test_load_trace ("recorded/oddities-ctf2", 50);
  g_autofree char *merged = fold (tl_recorded_stack_profile_new (sliced, TL_RANGE_ALL, NULL, NULL));

  g_assert_nonnull (strstr (folded, "lttng-consumerd;Off CPU;0xffffffffb5a00126;"));
  g_assert_cmpstr (merged, ==, folded);
}

int
main (int argc, char **argv)
{
  tl_test_init (&argc, &argv);
  g_test_add_func ("/stacks/by-system-call", test_by_system_call);
  g_test_add_func ("/stacks/by-call-path", test_by_call_path);
  g_test_add_func ("/stacks/lttng-contexts", test_lttng_contexts);
  g_test_add_func ("/stacks/perf-chains", test_perf_chains);
  g_test_add_func ("/stacks/real-contexts", test_real_contexts);
  return g_test_run ();
}
