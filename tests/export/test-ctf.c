#include "core/base/files.h"
#include "core/context/traceset-context.h"
#include "export/ctf/export.h"
#include "state/analyses/analyses.h"
#include "support/crop.h"
#include "support/listing.h"
#include "support/paths.h"
#include "support/reading.h"

#include <glib/gstdio.h>
#include <signal.h>
#include <sys/resource.h>

static gboolean
try_export (TlTraceset *traceset, TlRange range, const char *folder, GError **error)
{
  g_autoptr (TlModel) model = tl_model_new (traceset, TL_MODEL_NO_CACHE);

  if (tl_export_ctf_is_partial (model, range))
    g_assert_true (tl_model_load (model, NULL, NULL));
  return tl_export_ctf (model, range, folder, NULL, error);
}

static char *export(TlTraceset *traceset, TlRange range)
{
  char *folder = tl_test_scratch_path ("export");
  g_autoptr (GError) error = NULL;

  try_export (traceset, range, folder, &error);
  g_assert_no_error (error);
  return folder;
}

static void
assert_round_trip (TlTraceset *traceset, TlRange range)
{
  g_autofree char *folder = export(traceset, range);
  g_autoptr (TlTraceset) copy = tl_test_open_with (folder, NULL);
  g_autofree char *expected = tl_test_list_events (traceset, range);
  g_autofree char *events = tl_test_list_events (copy, TL_RANGE_ALL);
  g_autofree char *warnings = tl_test_list_warnings (copy);

  g_assert_cmpstr (expected, !=, "");
  tl_test_assert_same_lines (events, expected);
  g_assert_cmpstr (warnings, ==, "");
}

static void
test_range_of_two_traces (void)
{
  g_autofree char *path = tl_test_sample_path ();
  g_autoptr (TlTraceset) traceset = tl_test_open_with (path, NULL);
  TlRange bounds = tl_traceset_get_bounds (traceset);
  TlTime fifth = tl_range_length (bounds) / 5;

  assert_round_trip (traceset, (TlRange){ bounds.begin + 2 * fifth, bounds.end - 2 * fifth });
}

static void
test_fixture (gconstpointer name)
{
  g_autofree char *path = tl_test_fixture_path (name);
  g_autoptr (TlTraceset) traceset = tl_test_open_with (path, NULL);

  assert_round_trip (traceset, TL_RANGE_ALL);
}

static void
note_longest_loss (TlTracefile *tracefile, const TlLoss *loss, gpointer data)
{
  TlLoss *longest = data;

  if (tl_range_length (loss->range) > tl_range_length (longest->range))
    *longest = *loss;
}

static void
test_range_within_a_loss (void)
{
  g_autofree char *path = tl_test_fixture_path ("lost-events");
  g_autoptr (TlTraceset) traceset = tl_test_open_with (path, NULL);
  g_autoptr (TlTracesetContext) context = tl_traceset_context_new (traceset);
  TlLoss loss = { .n_events = 0 };

  tl_traceset_context_add_loss_hook (context, TL_PRIORITY_DEFAULT, note_longest_loss, &loss, NULL);
  tl_traceset_context_begin (context);
  tl_traceset_context_middle (context, TL_LIMIT_NONE);
  tl_traceset_context_end (context);

  TlRange range = { loss.range.begin + tl_range_length (loss.range) / 2, loss.range.end - 1 };
  g_autofree char *folder = export(traceset, range);
  g_autoptr (TlTraceset) copy = tl_test_open_with (folder, "babeltrace");
  g_autofree char *events = tl_test_list_events (copy, TL_RANGE_ALL);
  g_autofree char *expected = g_strdup_printf ("*%" G_GINT64_FORMAT "-%" G_GINT64_FORMAT
                                               " cpu? lost %" G_GUINT64_FORMAT "\n*",
                                               range.begin, range.end, loss.n_events);

  g_assert_true (g_pattern_match_simple (expected, events));
}

typedef struct
{
  TlRange range;
  GString *text;
} GapList;

/* Only what lies within the range counts. */
static void
list_gap (const TlEvent *record, gpointer data)
{
  GapList *list = data;
  const TlLoss *loss = &record->batch->loss;

  if (record->klass != NULL || loss->range.begin >= list->range.end ||
      (loss->range.end <= list->range.begin && loss->range.begin < list->range.begin))
    return;

  g_string_append_printf (list->text,
                          "cpu%d %s %" G_GINT64_FORMAT "-%" G_GINT64_FORMAT " %" G_GUINT64_FORMAT
                          " %" G_GUINT64_FORMAT "\n",
                          record->batch->tracefile->cpu, tl_gap_cause_to_string (loss->cause),
                          MAX (loss->range.begin, list->range.begin),
                          MIN (loss->range.end, list->range.end), loss->n_events, loss->n_packets);
}

static int
compare_lines (gconstpointer a, gconstpointer b)
{
  return strcmp (*(char *const *) a, *(char *const *) b);
}

static char *
list_gaps (TlTraceset *traceset, TlRange range)
{
  g_autoptr (GString) text = g_string_new (NULL);

  tl_test_read_all (traceset, list_gap, &(GapList){ range, text });

  g_auto (GStrv) lines = g_strsplit (text->str, "\n", -1);

  qsort (lines, g_strv_length (lines), sizeof *lines, compare_lines);
  return g_strjoinv ("\n", lines);
}

/* The export of the whole, and of each quarter, has the gaps of its source and no others. */
static void
assert_gaps_are_kept (const char *path, const char *cause)
{
  static const char *const readers[] = { "ctf", "babeltrace" };
  g_autoptr (TlTraceset) traceset = tl_test_open_with (path, NULL);
  g_autofree char *all = list_gaps (traceset, TL_RANGE_ALL);
  TlRange bounds = tl_traceset_get_bounds (traceset);
  TlTime quarter = tl_range_length (bounds) / 4;

  if (cause != NULL)
    g_assert_nonnull (strstr (all, cause));
  else
    g_assert_cmpstr (all, ==, "");

  for (int i = -1; i < 4; i++)
    {
      TlRange range = { bounds.begin + i * quarter, bounds.begin + (i + 1) * quarter };

      range = i < 0 ? TL_RANGE_ALL : range;

      g_autofree char *expected = list_gaps (traceset, range);
      g_autofree char *folder = tl_test_scratch_path ("export");

      if (!try_export (traceset, range, folder, NULL))
        {
          g_assert_cmpint (i, >=, 0);
          g_assert_cmpstr (expected, ==, "");
          continue;
        }

      for (guint r = 0; r < G_N_ELEMENTS (readers); r++)
        {
          g_autoptr (TlTraceset) copy = tl_test_open_with (folder, readers[r]);
          g_autofree char *gaps = list_gaps (copy, TL_RANGE_ALL);

          tl_test_assert_same_lines (gaps, expected);
        }
      tl_remove_tree (folder);
    }
}

static void
test_gaps (void)
{
  static const char *const cases[][2] = {
    { "oddities", NULL },
    { "ftrace/trace.dat.xz", NULL },
    { "lost-events", "lost" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *path = tl_test_fixture_path (cases[i][0]);

      assert_gaps_are_kept (path, cases[i][1]);
    }
}

static void
test_cropped_traces (void)
{
  g_autofree char *sample = tl_test_sample_path ();
  g_autoptr (TlTraceset) whole = tl_test_open_with (sample, NULL);

  for (guint i = 0; i < 3; i++)
    {
      g_autofree char *name = g_strdup_printf ("cropped-%u", i);
      g_autofree char *path = tl_test_crop_packets (whole, name);

      assert_gaps_are_kept (path, "");
    }
}

static void
test_overwritten_ring (void)
{
  g_autofree char *path = tl_test_write_scratch ("trace.txt",
                                                 "# entries-in-buffer/entries-written: 4/9   #P:2\n"
                                                 "a-1 [000] 10.000000: e: n=1\n"
                                                 "a-1 [000] 11.000000: e: n=2\n"
                                                 "##### CPU 1 buffer started ####\n"
                                                 "b-2 [001] 12.000000: e: n=3\n"
                                                 "b-2 [001] 13.000000: e: n=4\n",
                                                 -1);

  assert_gaps_are_kept (path, "overwritten");
}

static void
test_failed_write (void)
{
  g_autofree char *path = tl_test_fixture_path ("oddities");
  g_autoptr (TlTraceset) traceset = tl_test_open_with (path, NULL);
  g_autofree char *parent = tl_test_scratch_path ("full");
  g_autofree char *folder = g_build_filename (parent, "export", NULL);
  g_autoptr (GError) error = NULL;
  struct rlimit limit;

  g_assert_no_errno (g_mkdir (parent, 0700));
  g_assert_no_errno (getrlimit (RLIMIT_FSIZE, &limit));
  signal (SIGXFSZ, SIG_IGN);
  g_assert_no_errno (setrlimit (RLIMIT_FSIZE, &(struct rlimit){ 4096, limit.rlim_max }));

  gboolean is_done = try_export (traceset, TL_RANGE_ALL, folder, &error);

  g_assert_no_errno (setrlimit (RLIMIT_FSIZE, &limit));
  g_assert_false (is_done);
  g_assert_nonnull (strstr (error->message, folder));
  g_assert_nonnull (strstr (error->message, g_strerror (EFBIG)));
  g_assert_no_errno (g_rmdir (parent));
}

static void
test_values_that_ctf_lacks (void)
{
  g_autofree char *path =
      tl_test_write_scratch ("trace.json",
                             "[{\"ph\":\"i\",\"ts\":-1,\"name\":\"m\",\"args\":"
                             "{\"a b\":[1,\"x\"],\"a-b\":null,\"struct\":[],\"1\":true}}]",
                             -1);
  g_autoptr (TlTraceset) traceset = tl_test_open_with (path, NULL);
  g_autofree char *folder = export(traceset, TL_RANGE_ALL);
  g_autoptr (TlTraceset) copy = tl_test_open_with (folder, "babeltrace");
  g_autofree char *events = tl_test_list_events (copy, TL_RANGE_ALL);

  g_assert_cmpstr (events, ==,
                   "-1000 function:mark name=\"m\", args={a_b={item=1, item_1=\"x\"}, a_b_1={}, "
                   "struct=[], _1=1} {pid=0, tid=0}\n");
}

static void
test_refusals (void)
{
  g_autofree char *path = tl_test_fixture_path ("oddities");
  g_autoptr (TlTraceset) traceset = tl_test_open_with (path, NULL);
  g_autofree char *precious = tl_test_write_scratch ("taken/notes", "mine", -1);
  g_autofree char *taken = g_path_get_dirname (precious);
  g_autofree char *inner = g_build_filename (taken, "export", NULL);
  g_autoptr (GError) exists = NULL;
  g_autoptr (GError) empty = NULL;

  g_assert_false (try_export (traceset, TL_RANGE_ALL, taken, &exists));
  g_assert_nonnull (strstr (exists->message, "exists already"));
  g_assert_false (try_export (traceset, (TlRange){ 0, 1 }, inner, &empty));
  g_assert_nonnull (strstr (empty->message, "no event in that range"));

  /* Nothing was taken from the folder, and nothing left in it. */
  g_assert_no_errno (g_unlink (precious));
  g_assert_no_errno (g_rmdir (taken));
}

int
main (int argc, char **argv)
{
  tl_test_init (&argc, &argv);
  g_test_add_func ("/export-ctf/range-of-two-traces", test_range_of_two_traces);
  g_test_add_data_func ("/export-ctf/lost-events", "lost-events", test_fixture);
  g_test_add_data_func ("/export-ctf/ftrace", "ftrace/trace.dat.xz", test_fixture);
  g_test_add_func ("/export-ctf/range-within-a-loss", test_range_within_a_loss);
  g_test_add_func ("/export-ctf/values-that-ctf-lacks", test_values_that_ctf_lacks);
  g_test_add_func ("/export-ctf/gaps", test_gaps);
  g_test_add_func ("/export-ctf/cropped-traces", test_cropped_traces);
  g_test_add_func ("/export-ctf/overwritten-ring", test_overwritten_ring);
  g_test_add_func ("/export-ctf/failed-write", test_failed_write);
  g_test_add_func ("/export-ctf/refusals", test_refusals);
  return g_test_run ();
}
