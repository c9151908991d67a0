/* Holds our CTF reader against libbabeltrace2: every field of every event, and every loss. */
#include "core/base/files.h"
#include "core/text/value-format.h"
#include "readers/open.h"
#include "support/listing.h"
#include "support/paths.h"
#include "support/reading.h"

/* What libbabeltrace2 2.0 or 2.1 refuses, aborts on, or finds no stream in. */
static const char *const unreadable[] = {
  "def-clk-freq",           "funky_trace", "meta-ctx-sequence",
  "rotated-empty-metadata", "succeed4",    "event-header-ts-packet-context-no-ts",
  "meta-trailing-byte",     NULL
};

typedef struct
{
  TlBatch *batch;
  guint index;
  guint64 n_lost_events;
  guint64 n_lost_packets;
  char *key;
} Stream;

/* Returns: (nullable) */
static const TlEvent *
next_event (Stream *self)
{
  TlBatch *batch = self->batch;

  while (self->index < batch->n_records ||
         (self->index = 0, tl_tracefile_read (batch->tracefile, batch->next, batch)))
    {
      const TlEvent *record = &batch->records[self->index++];

      if (record->klass != NULL)
        return record;
      self->n_lost_events += batch->loss.n_events;
      /* Only our reader sees that a last packet is full, and counts one more as lost. */
      if (batch->loss.cause != TL_GAP_ENDED)
        self->n_lost_packets += batch->loss.n_packets;
    }
  return NULL;
}

static char *
describe (const TlEvent *event)
{
  GString *text = g_string_new (NULL);

  g_string_printf (text, "%" G_GINT64_FORMAT " cpu%d %s ", event->time, event->cpu,
                   event->klass->name);
  tl_event_append_content (text, event);
  return g_string_free (text, FALSE);
}

static void
stream_free (gpointer data)
{
  Stream *self = data;

  tl_batch_free (self->batch);
  g_free (self->key);
  g_free (self);
}

static int
compare_keys (gconstpointer a, gconstpointer b)
{
  return strcmp ((*(Stream *const *) a)->key, (*(Stream *const *) b)->key);
}

/* The readers name and order streams differently, so they are paired by their first events. */
static GPtrArray *
list_streams (TlTraceset *traceset)
{
  GPtrArray *streams = g_ptr_array_new_with_free_func (stream_free);

  for (guint i = 0; i < tl_traceset_get_n_tracefiles (traceset); i++)
    {
      Stream *stream = g_new0 (Stream, 1);

      stream->batch = tl_batch_new (tl_traceset_get_tracefile (traceset, i));

      const TlEvent *first = next_event (stream);

      if (first == NULL)
        {
          stream_free (stream);
          continue;
        }
      stream->key = describe (first);
      stream->index--;
      g_ptr_array_add (streams, stream);
    }
  g_ptr_array_sort (streams, compare_keys);
  return streams;
}

static gboolean
have_same_labels (const TlValue *a, const TlValue *b)
{
  if (a->labels == NULL || b->labels == NULL)
    return a->labels == b->labels;

  g_autofree char *first = tl_value_to_string (a);
  g_autofree char *second = tl_value_to_string (b);

  return g_str_equal (first, second);
}

static gboolean
are_same_values (const TlValue *a, const TlValue *b)
{
  if (a->type != b->type || a->span != b->span || g_strcmp0 (a->name, b->name) != 0)
    return FALSE;

  switch (a->type)
    {
    case TL_VALUE_STRING:
      return a->length == b->length && memcmp (a->bytes, b->bytes, a->length) == 0;

    case TL_VALUE_STRUCT:
    case TL_VALUE_ARRAY:
      return a->length == b->length;

    default:
      return a->u == b->u && a->base == b->base && have_same_labels (a, b);
    }
}

static gboolean
are_same_events (const TlEvent *a, const TlEvent *b)
{
  if (a->time != b->time || a->cpu != b->cpu || !g_str_equal (a->klass->name, b->klass->name) ||
      a->klass->fields->len != b->klass->fields->len)
    return FALSE;

  const TlValue *first = tl_event_get_values (a), *second = tl_event_get_values (b);

  for (guint i = 0; i < a->klass->fields->len; i++)
    {
      const TlField *field = tl_event_class_get_field (a->klass, i);

      if (field->scope != tl_event_class_get_field (b->klass, i)->scope ||
          (field->access == TL_ACCESS_INTEGER && tl_event_get_int (a, field) != second->i))
        return FALSE;

      for (guint left = first->span; left > 0; left--)
        if (!are_same_values (first++, second++))
          return FALSE;
    }
  return TRUE;
}

static void
compare_streams (Stream *ours, Stream *theirs)
{
  for (;;)
    {
      const TlEvent *a = next_event (ours), *b = next_event (theirs);

      if (a == NULL && b == NULL)
        break;
      if (a != NULL && b != NULL && are_same_events (a, b))
        continue;

      g_autofree char *first = a ? describe (a) : g_strdup ("no more");
      g_autofree char *second = b ? describe (b) : g_strdup ("no more");

      g_test_fail_printf ("ours: %.500s, theirs: %.500s", first, second);
      return;
    }

  if (ours->n_lost_events != theirs->n_lost_events ||
      ours->n_lost_packets != theirs->n_lost_packets)
    g_test_fail_printf ("we lost %" G_GUINT64_FORMAT " events and %" G_GUINT64_FORMAT
                        " packets, they %" G_GUINT64_FORMAT " and %" G_GUINT64_FORMAT,
                        ours->n_lost_events, ours->n_lost_packets, theirs->n_lost_events,
                        theirs->n_lost_packets);
}

static void
test_same_events (gconstpointer path)
{
  g_autofree char *name = g_path_get_basename (path);
  g_autoptr (GError) error = NULL;
  g_autoptr (TlTraceset) theirs = tl_open_traceset (
      (const char *[]){ path, NULL }, &(TlOpenOptions){ .reader = "babeltrace" }, NULL, &error);

  if (theirs == NULL)
    {
      g_assert_true (g_strv_contains (unreadable, name));
      g_assert_nonnull (strstr (error->message, "leave out --reader"));
      return;
    }

  g_autoptr (TlTraceset) ours = tl_test_open_with (path, "ctf");
  g_autoptr (GPtrArray) our_streams = list_streams (ours);
  g_autoptr (GPtrArray) their_streams = list_streams (theirs);

  if (our_streams->len != their_streams->len)
    g_test_fail_printf ("we have %u streams, they %u", our_streams->len, their_streams->len);
  for (guint i = 0; i < our_streams->len && !g_test_failed (); i++)
    compare_streams (our_streams->pdata[i], their_streams->pdata[i]);
}

static void
list_edge (const TlEvent *record, gpointer text)
{
  const TlLoss *loss = &record->batch->loss;

  if (record->klass == NULL && loss->cause != TL_GAP_LOST)
    g_string_append_printf (text, "%s %s %" G_GINT64_FORMAT "\n", record->batch->tracefile->name,
                            tl_gap_cause_to_string (loss->cause),
                            loss->cause == TL_GAP_ENDED ? loss->range.begin : loss->range.end);
}

static char *
list_edges (const char *path, const char *reader)
{
  g_autoptr (TlTraceset) traceset = tl_test_open_with (path, reader);
  GString *text = g_string_new (NULL);

  tl_test_read_all (traceset, list_edge, text);
  return g_string_free (text, FALSE);
}

/* Copies the sample's kernel trace, with only the packets [@first, @end) of the stream @cropped. */
static void
copy_cropped (const char *cropped, guint first, guint end)
{
  const gsize packet_size_offset = 56;
  g_autofree char *sample = tl_test_sample_path ();
  g_autofree char *folder = g_build_filename (sample, "kernel", NULL);
  g_autoptr (GPtrArray) paths = tl_folder_list (folder, NULL);

  for (guint i = 0; i < paths->len; i++)
    {
      const char *name = strstr (paths->pdata[i], "/kernel/") + 1;
      g_autofree char *bytes = NULL;
      gsize size, from = 0, to = 0;

      if (!g_file_get_contents (paths->pdata[i], &bytes, &size, NULL))
        continue;

      for (guint n = 0; g_str_has_suffix (name, cropped) && n < end && to < size; n++)
        {
          guint64 n_bits;

          memcpy (&n_bits, bytes + to + packet_size_offset, sizeof n_bits);
          to += GUINT64_FROM_LE (n_bits) / 8;
          from = n < first ? to : from;
        }
      g_free (tl_test_write_scratch (name, bytes + from, (gssize) ((to > 0 ? to : size) - from)));
    }
}

static void
test_edges (void)
{
  static const struct
  {
    guint first, end;
    const char *gaps;
  } cases[] = {
    { 0, G_MAXUINT, "" },
    { 1, G_MAXUINT, "kernel_1 overwritten *" },
    { 0, 1, "kernel_1 ended *" },
  };
  g_autofree char *path = tl_test_scratch_path ("kernel");

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      copy_cropped ("kernel_1", cases[i].first, cases[i].end);

      g_autofree char *theirs = list_edges (path, "babeltrace");
      g_autofree char *ours = list_edges (path, "ctf");

      g_assert_true (g_pattern_match_simple (cases[i].gaps, theirs));
      g_assert_cmpstr (theirs, ==, ours);
    }
}

static void
test_crash_is_an_error (void)
{
  G_GNUC_UNUSED g_autofree char *metadata = tl_test_write_scratch (
      "trace/metadata",
      "/* CTF 1.8 */\n"
      "trace { major = 1; minor = 8; byte_order = le; };\n"
      "clock { name = c; freq = 1000000000; offset_s = 1351530929945824323; };\n"
      "stream { packet.context := struct {\n"
      "  integer { size = 8; map = clock.c.value; } timestamp_begin, timestamp_end; }; };\n"
      "event { name = e; fields := struct { integer { size = 8; } n; }; };\n",
      -1);
  g_autofree char *stream = tl_test_write_scratch ("trace/stream", "\1\2\3", -1);
  g_autofree char *folder = g_path_get_dirname (stream);
  g_autofree char *message = tl_test_open_failure (folder, "babeltrace");

  g_assert_nonnull (strstr (message, folder));
  g_assert_nonnull (strstr (message, "leave out --reader"));
}

static void
test_last_resort (void)
{
  g_autofree char *path = tl_test_write_scratch (
      "kernel.log", "[    0.000001] Linux version 6.1\n[    1.500000] Freeing memory\n", -1);
  g_autoptr (TlTraceset) traceset = tl_test_open_with (path, NULL);
  g_autofree char *events = tl_test_list_events (traceset, TL_RANGE_ALL);

  g_assert_cmpstr (events, ==,
                   "1000 string str=\"Linux version 6.1\"\n"
                   "1500000000 string str=\"Freeing memory\"\n");
}

static void
add_comparison (const char *group, char *path)
{
  g_autofree char *name = g_path_get_basename (path);
  g_autofree char *test = g_strdup_printf ("/babeltrace/%s/%s", group, name);

  g_test_add_data_func_full (test, path, test_same_events, g_free);
}

static void
add_external_comparisons (const char *group)
{
  const char *root = g_getenv ("TRACELIGHT_TEST_TRACES");
  g_autofree char *folder = root ? g_build_filename (root, group, NULL) : NULL;
  g_autoptr (GPtrArray) paths = folder ? tl_folder_list (folder, NULL) : NULL;

  for (guint i = 0; paths != NULL && i < paths->len; i++)
    if (g_file_test (paths->pdata[i], G_FILE_TEST_IS_DIR) &&
        !g_str_has_suffix (paths->pdata[i], "-ctf2") &&
        !g_str_has_suffix (paths->pdata[i], "-sysroot"))
      add_comparison (group, g_strdup (paths->pdata[i]));
}

int
main (int argc, char **argv)
{
  tl_test_init (&argc, &argv);
  add_comparison ("own", tl_test_sample_path ());
  add_comparison ("own", tl_test_fixture_path ("lost-events"));
  add_comparison ("own", tl_test_fixture_path ("oddities"));
  add_comparison ("own", tl_test_fixture_path ("snapshots"));
  add_external_comparisons ("conformance/ctf1");
  add_external_comparisons ("public");
  add_external_comparisons ("recorded");
  g_test_add_func ("/babeltrace/edges", test_edges);
  g_test_add_func ("/babeltrace/crash-is-an-error", test_crash_is_an_error);
  g_test_add_func ("/babeltrace/last-resort", test_last_resort);
  return g_test_run ();
}
