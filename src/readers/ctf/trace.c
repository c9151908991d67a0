#include "readers/ctf/trace.h"

#include "core/base/errors.h"
#include "core/base/files.h"
#include "core/trace/trace-draft.h"
#include "readers/ctf/decode/event-classes.h"
#include "readers/ctf/metadata/metadata-file.h"
#include "readers/ctf/packets/edges.h"
#include "readers/ctf/packets/packet-order.h"
#include "readers/ctf/packets/stream.h"

typedef struct
{
  TlTraceset *traceset;
  const TlCtfLayout *layout;
  GCancellable *cancellable;
  GPtrArray *files;        /* TlPooledFile */
  GTree *streams;          /* From a key that orders them to their TlCtfPacketLists. */
  GPtrArray *absent_files; /* The paths of stream files that gave no packet. */
  gboolean has_events;
  GError *unreadable; /* The error of the first file that could not be read. */
} Builder;

GPtrArray *
tl_ctf_list_stream_files (const char *folder, GError **error)
{
  GPtrArray *paths = tl_folder_list (folder, error);

  for (guint i = paths != NULL ? paths->len : 0; i-- > 0;)
    if (g_str_has_suffix (paths->pdata[i], "/" TL_CTF_METADATA_NAME) ||
        !g_file_test (paths->pdata[i], G_FILE_TEST_IS_REGULAR))
      g_ptr_array_remove_index (paths, i);
  return paths;
}

/* Files are parts of one stream if they have its id or, lacking ids, its name; and if their packets
 * can be put in order. */
static char *
dup_stream_key (const TlCtfPacketList *list, const char *path)
{
  gboolean is_dated = tl_ctf_has_full_time (&list->roles, TL_CTF_ROLE_TIME);
  gboolean has_id = tl_ctf_roles_have (&list->roles, TL_CTF_ROLE_STREAM);
  const char *name = !is_dated ? path : has_id ? "" : strrchr (path, '/');

  return g_strdup_printf ("%" G_GUINT64_FORMAT " %" G_GUINT64_FORMAT " %s", list->stream->id,
                          tl_ctf_roles_get (&list->roles, TL_CTF_ROLE_STREAM, 0), name);
}

static void
add_to_stream (Builder *self, const TlCtfPacketList *list, const char *path)
{
  g_autofree char *key = dup_stream_key (list, path);
  GArray *lists = g_tree_lookup (self->streams, key);

  if (lists == NULL)
    {
      lists = g_array_new (FALSE, FALSE, sizeof *list);
      g_array_set_clear_func (lists, (GDestroyNotify) tl_ctf_packet_list_clear);
      g_tree_insert (self->streams, g_steal_pointer (&key), lists);
    }
  g_array_append_vals (lists, list, 1);
  g_array_ref (list->packets);

  for (guint i = 0; i < list->packets->len && !self->has_events; i++)
    self->has_events =
        g_array_index (list->packets, TlCtfPacket, i).content_end != list->preamble_end;
}

static void
note_unreadable (Builder *self, const char *path, const GError *error)
{
  tl_traceset_warn (self->traceset, path, TL_OFFSET_NONE, "cannot be read: %s", error->message);
  if (self->unreadable == NULL)
    self->unreadable =
        g_error_new (error->domain, error->code, "Cannot read %s: %s.", path, error->message);
}

static void
add_file (Builder *self, const char *path)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (TlPooledFile) file = tl_pooled_file_open (path, &error);
  g_auto (TlCtfPacketList) list = { 0 };

  if (file == NULL)
    note_unreadable (self, path, error);
  else
    tl_traceset_add_source (self->traceset, path, &file->status);

  if (file != NULL &&
      tl_ctf_packet_list_load (&list, self->layout, file, self->traceset, self->cancellable))
    {
      add_to_stream (self, &list, path);
      g_ptr_array_add (self->files, g_steal_pointer (&file));
    }
  else
    g_ptr_array_add (self->absent_files, g_strdup (path));
}

static void
note_files_with_only_an_index (Builder *self, const char *folder)
{
  g_autofree char *index_folder = g_build_filename (folder, "index", NULL);
  g_autoptr (GPtrArray) indexes = tl_folder_list (index_folder, NULL);

  for (guint i = 0; indexes != NULL && i < indexes->len; i++)
    {
      const char *name = strrchr (g_ptr_array_index (indexes, i), '/');

      if (!g_str_has_suffix (name, ".idx"))
        continue;

      g_autofree char *path =
          g_strdup_printf ("%s%.*s", folder, (int) (strlen (name) - strlen (".idx")), name);

      if (!g_file_test (path, G_FILE_TEST_EXISTS))
        g_ptr_array_add (self->absent_files, g_steal_pointer (&path));
    }
}

static gboolean
add_folder (Builder *self, const char *folder, GError **error)
{
  g_autoptr (GError) cause = NULL;
  g_autoptr (GPtrArray) paths = tl_ctf_list_stream_files (folder, &cause);

  if (paths == NULL)
    note_unreadable (self, folder, cause);
  note_files_with_only_an_index (self, folder);

  for (guint i = 0; paths != NULL && i < paths->len; i++)
    {
      add_file (self, g_ptr_array_index (paths, i));
      if (g_cancellable_set_error_if_cancelled (self->cancellable, error))
        return FALSE;
      if (g_tree_nnodes (self->streams) > TL_CTF_MAX_STREAMS)
        return tl_fail (error, TL_ERROR_LIMIT,
                        "Cannot read %s: it has more streams than the limit of %d.", folder,
                        TL_CTF_MAX_STREAMS);
    }
  return TRUE;
}

static TlClockKind
get_clock_kind (const TlCtfLayout *layout)
{
  gboolean is_lttng = tl_ctf_metadata_is_lttng (layout->metadata);

  for (guint i = 0; i < layout->n_streams; i++)
    {
      const TlCtfClock *clock = layout->streams[i].clock;

      /* LTTng's offset is to the epoch, though its TSDL does not say so. */
      if (clock != NULL)
        return clock->is_epoch || (is_lttng && clock->origin != 0) ? TL_CLOCK_EPOCH
                                                                   : TL_CLOCK_RELATIVE;
    }
  return TL_CLOCK_NONE;
}

static void
copy_env (TlTrace *trace, const TlCtfMetadata *metadata)
{
  static const TlCtfEnvEntry synonyms[] = { { "hostname", "host" },
                                            { "kernel_release", "release" } };

  for (guint i = 0; i < metadata->env->len; i++)
    {
      const TlCtfEnvEntry *entry = &g_array_index (metadata->env, TlCtfEnvEntry, i);

      tl_trace_set_env (trace, entry->key, entry->value);
    }

  /* perf has names of its own. */
  for (gsize i = 0; i < G_N_ELEMENTS (synonyms); i++)
    {
      const char *value = tl_ctf_metadata_get_env (metadata, synonyms[i].value);

      if (value != NULL && tl_trace_get_env (trace, synonyms[i].key) == NULL)
        tl_trace_set_env (trace, synonyms[i].key, value);
    }
}

TlTrace *
tl_ctf_trace_new_draft (TlTraceset *traceset, const TlCtfLayout *layout, const char *path)
{
  const char *format = layout->metadata->major == 1 ? "CTF 1.8" : "CTF 2";
  TlTrace *trace = tl_trace_new_draft (traceset, path, format, get_clock_kind (layout));

  copy_env (trace, layout->metadata);
  return trace;
}

/* Takes @layout over. */
static void
create_trace (Builder *self, TlCtfLayout *layout, const char *path)
{
  TlTrace *trace = tl_ctf_trace_new_draft (self->traceset, layout, path);

  tl_trace_publish (trace);
  g_object_set_data_full (G_OBJECT (trace), "ctf-layout", layout,
                          (GDestroyNotify) tl_ctf_layout_free);
  g_object_set_data_full (G_OBJECT (trace), "ctf-files", g_ptr_array_ref (self->files),
                          (GDestroyNotify) g_ptr_array_unref);
  tl_ctf_add_event_classes (layout, NULL, trace);

  for (GTreeNode *node = g_tree_node_first (self->streams); node; node = g_tree_node_next (node))
    tl_trace_add_tracefile (trace,
                            tl_ctf_stream_new (layout, g_tree_node_value (node), self->traceset));
  tl_ctf_find_edges (trace, tl_ctf_metadata_is_lttng (layout->metadata), self->absent_files);
}

static int
compare_keys (gconstpointer a, gconstpointer b, gpointer unused)
{
  return strverscmp (a, b);
}

static GTree *
new_stream_tree (void)
{
  return g_tree_new_full (compare_keys, NULL, g_free, (GDestroyNotify) g_array_unref);
}

GTree *
tl_ctf_list_streams (TlTraceset *traceset, const TlCtfLayout *layout, const char *folder)
{
  g_autoptr (GPtrArray) files = g_ptr_array_new ();
  g_autoptr (GPtrArray) absent_files = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GError) error = NULL;
  Builder self = { traceset, layout, NULL, files, new_stream_tree (), absent_files };

  if (!add_folder (&self, folder, &error))
    tl_traceset_warn (traceset, folder, TL_OFFSET_NONE, "%s", error->message);
  g_clear_error (&self.unreadable);
  return self.streams;
}

gboolean
tl_ctf_add_trace (TlTraceset *traceset, TlCtfLayout *layout, GPtrArray *folders,
                  gboolean *has_events, GCancellable *cancellable, GError **error)
{
  g_autoptr (TlCtfLayout) owned_layout = layout;
  g_autoptr (GPtrArray) files =
      g_ptr_array_new_with_free_func ((GDestroyNotify) tl_pooled_file_free);
  g_autoptr (GTree) streams = new_stream_tree ();
  g_autoptr (GPtrArray) absent_files = g_ptr_array_new_with_free_func (g_free);
  Builder self = { traceset, layout, cancellable, files, streams, absent_files };
  gboolean succeeded = TRUE;

  for (guint i = 0; succeeded && i < folders->len; i++)
    succeeded = add_folder (&self, g_ptr_array_index (folders, i), error);

  if (succeeded && files->len == 0 && self.unreadable != NULL)
    {
      g_propagate_error (error, self.unreadable);
      return FALSE;
    }

  g_clear_error (&self.unreadable);
  *has_events |= self.has_events;
  if (succeeded)
    create_trace (&self, g_steal_pointer (&owned_layout), g_ptr_array_index (folders, 0));
  return succeeded;
}
