#include "readers/ctf/watch/chunks.h"

#include "core/base/files.h"
#include "core/trace/trace-draft.h"
#include "readers/ctf/decode/event-classes.h"
#include "readers/ctf/metadata/metadata-file.h"
#include "readers/ctf/packets/stream.h"
#include "readers/ctf/reader.h"
#include "readers/ctf/trace.h"
#include "readers/ctf/watch/growing-stream.h"

/* The deepest is ust/uid/UID/64-bit. */
#define MAX_DEPTH 4

/* One trace of the session, such as the kernel's. */
typedef struct
{
  TlTrace *trace;
  GPtrArray *layouts;  /* One for each version of the metadata. The trace owns the array. */
  GBytes *text;        /* Of the latest metadata. */
  GHashTable *streams; /* TlCtfGrowingStreams, by their keys. */
} Member;

struct _TlCtfChunks
{
  char *name;
  TlTime time_offset;
  GHashTable *members; /* By their folders within a chunk. */
  GHashTable *trace_names;

  /* These two are without the time offset. */
  TlTime horizon;
  TlTime latest_end; /* Just after the last packet of any stream. */
};

/* The adding of one chunk. */
typedef struct
{
  TlCtfChunks *chunks;
  TlTraceset *traceset;
  const char *folder;
  TlTime earliest_end;
  gboolean has_records;
} Addition;

static void
free_member (gpointer data)
{
  Member *member = data;

  g_bytes_unref (member->text);
  g_hash_table_unref (member->streams);
  g_free (member);
}

TlCtfChunks *
tl_ctf_chunks_new (const char *name, TlTime time_offset)
{
  TlCtfChunks self = {
    .name = g_strdup (name),
    .time_offset = time_offset,
    .members = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, free_member),
    .trace_names = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL),
    .horizon = TL_TIME_MIN,
    .latest_end = TL_TIME_MIN,
  };

  return g_memdup2 (&self, sizeof self);
}

void
tl_ctf_chunks_free (TlCtfChunks *self)
{
  g_hash_table_unref (self->trace_names);
  g_hash_table_unref (self->members);
  g_free (self->name);
  g_free (self);
}

static TlCtfLayout *
get_layout (const Member *member)
{
  return member->layouts->pdata[member->layouts->len - 1];
}

/* "SESSION/ust" for the first trace of a domain, and with its whole @subfolder for others. */
static void
name_trace (TlCtfChunks *self, TlTrace *trace, const char *subfolder)
{
  char *name = g_strdup_printf ("%s/%.*s", self->name, (int) strcspn (subfolder, "/"), subfolder);

  for (guint attempt = 1; g_hash_table_contains (self->trace_names, name); attempt++)
    {
      g_free (name);
      name = attempt == 1 ? g_strdup_printf ("%s/%s", self->name, subfolder)
                          : g_strdup_printf ("%s/%s (%u)", self->name, subfolder, attempt);
    }

  tl_trace_set_name (trace, name);
  g_hash_table_add (self->trace_names, name);
}

/* Takes @layout over. */
static Member *
add_member (Addition *self, const char *subfolder, TlCtfLayout *layout)
{
  g_autofree char *path = g_build_filename (self->folder, subfolder, NULL);
  Member *member = g_new0 (Member, 1);

  member->trace = tl_ctf_trace_new_draft (self->traceset, layout, path);
  member->layouts = g_ptr_array_new_with_free_func ((GDestroyNotify) tl_ctf_layout_free);
  member->streams = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_ptr_array_add (member->layouts, layout);
  g_object_set_data_full (G_OBJECT (member->trace), "ctf-layouts", member->layouts,
                          (GDestroyNotify) g_ptr_array_unref);

  name_trace (self->chunks, member->trace, subfolder);
  tl_trace_set_time_offset (member->trace, self->chunks->time_offset);
  tl_ctf_add_event_classes (layout, NULL, member->trace);
  tl_trace_publish (member->trace);
  g_hash_table_insert (self->chunks->members, g_strdup (subfolder), member);
  return member;
}

/* Takes @layout over. LTTng only ever appends to its metadata. */
static void
extend_member (Member *member, TlCtfLayout *layout)
{
  const TlCtfLayout *earlier = get_layout (member);

  if (layout->n_streams + layout->n_events <= earlier->n_streams + earlier->n_events)
    {
      tl_ctf_layout_free (layout);
      return;
    }

  tl_ctf_add_event_classes (layout, earlier, member->trace);
  g_ptr_array_add (member->layouts, layout);
}

static gboolean
is_same_trace (const TlCtfLayout *a, const TlCtfLayout *b)
{
  return memcmp (a->metadata->uuid, b->metadata->uuid, TL_CTF_UUID_SIZE) == 0 &&
         g_strcmp0 (a->metadata->uid, b->metadata->uid) == 0;
}

/* Returns: (nullable): the trace that @subfolder belongs to, with all the metadata so far. */
static Member *
update_member (Addition *self, const char *subfolder, const char *metadata_path)
{
  Member *member = g_hash_table_lookup (self->chunks->members, subfolder);
  g_autoptr (GError) error = NULL;
  g_autoptr (GBytes) text = tl_ctf_read_metadata (self->traceset, metadata_path, &error);

  if (text != NULL && member != NULL && g_bytes_equal (text, member->text))
    return member;

  TlCtfLayout *layout =
      text != NULL ? tl_ctf_compile_metadata (self->traceset, metadata_path, text, &error) : NULL;

  if (layout == NULL)
    {
      tl_traceset_warn (self->traceset, metadata_path, TL_OFFSET_NONE, "%s; %s", error->message,
                        member != NULL ? "the metadata of another chunk was used"
                                       : "this trace was left out");
      return member;
    }

  if (member != NULL && is_same_trace (get_layout (member), layout))
    extend_member (member, layout);
  else
    member = add_member (self, subfolder, layout);

  g_bytes_unref (member->text);
  member->text = g_steal_pointer (&text);
  return member;
}

static void
add_part (Addition *self, Member *member, const char *key, GArray *lists)
{
  TlTracefile *part = tl_ctf_stream_new (get_layout (member), lists, self->traceset);
  TlCtfGrowingStream *stream = g_hash_table_lookup (member->streams, key);

  if (!tl_range_is_empty (part->bounds))
    {
      if (stream == NULL && part->bounds.begin < self->chunks->horizon)
        tl_trace_warn (
            member->trace, tl_trace_get_path (member->trace), TL_OFFSET_NONE,
            "it begins before events that were read already, as when the host's clock is "
            "set back; open the session's folder to see all events in order");
      self->earliest_end = MIN (self->earliest_end, part->bounds.end - 1);
      self->chunks->latest_end = MAX (self->chunks->latest_end, part->bounds.end);
    }

  if (stream == NULL)
    {
      stream = tl_ctf_growing_stream_new (member->trace, part);
      g_hash_table_insert (member->streams, g_strdup (key), stream);
    }
  self->has_records |= tl_ctf_growing_stream_append (stream, part, get_layout (member), lists);
}

static void
add_traces_under (Addition *self, const char *path, guint depth)
{
  g_autofree char *metadata_path = g_build_filename (path, TL_CTF_METADATA_NAME, NULL);

  if (!g_file_test (metadata_path, G_FILE_TEST_IS_REGULAR))
    {
      g_autoptr (GPtrArray) entries = depth < MAX_DEPTH ? tl_folder_list (path, NULL) : NULL;

      for (guint i = 0; entries != NULL && i < entries->len; i++)
        add_traces_under (self, entries->pdata[i], depth + 1);
      return;
    }

  Member *member = update_member (self, path + strlen (self->folder) + 1, metadata_path);

  if (member == NULL)
    return;

  g_autoptr (GTree) streams = tl_ctf_list_streams (self->traceset, get_layout (member), path);

  for (GTreeNode *node = g_tree_node_first (streams); node; node = g_tree_node_next (node))
    add_part (self, member, g_tree_node_key (node), g_tree_node_value (node));
}

static void
advance (TlCtfChunks *self, TlTraceset *traceset, TlTime horizon)
{
  self->horizon = MAX (self->horizon, horizon);
  if (self->horizon != TL_TIME_MIN)
    tl_traceset_set_horizon (traceset, tl_time_shift (self->horizon, self->time_offset));
}

gboolean
tl_ctf_chunks_add (TlCtfChunks *self, TlTraceset *traceset, const char *folder)
{
  static const char *const domains[] = { "kernel", "ust" };
  Addition addition = { self, traceset, folder, TL_TIME_MAX };
  TlTime end_of_previous = self->latest_end;

  for (gsize i = 0; i < G_N_ELEMENTS (domains); i++)
    {
      g_autofree char *path = g_strconcat (folder, "/", domains[i], NULL);

      add_traces_under (&addition, path, 1);
    }

  /* A process with buffers of its own can end early in a chunk, and then holds the horizon back
   * until the next one. */
  advance (self, traceset, end_of_previous);
  if (addition.earliest_end != TL_TIME_MAX)
    advance (self, traceset, addition.earliest_end);
  return addition.has_records;
}

void
tl_ctf_chunks_release (TlCtfChunks *self, TlTraceset *traceset)
{
  advance (self, traceset, self->latest_end);
}
