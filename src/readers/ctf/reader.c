/* Our own reader of the Common Trace Format, versions 1.8 and 2. */
#include "readers/ctf/reader.h"
#include "core/base/errors.h"
#include "readers/common/readers.h"
#include "readers/ctf/decode/preamble.h"
#include "readers/ctf/metadata/metadata-file.h"
#include "readers/ctf/trace.h"

/* The folders of one trace. */
typedef struct
{
  TlCtfLayout *layout; /* From the metadata that declares the most classes. */
  GPtrArray *folders;
} Group;

/* A folder whose metadata cannot be used. */
typedef struct
{
  const char *folder;
  GError *cause;
} Orphan;

typedef struct
{
  TlTraceset *traceset;
  GPtrArray *groups;
  GHashTable *groups_by_identity;
  GArray *orphans;
  GBytes *previous_text; /* Chunks and snapshots mostly repeat it. */
  Group *previous_group;
  gboolean has_events;
} Opening;

static void
free_group (gpointer data)
{
  Group *group = data;

  g_clear_pointer (&group->layout, tl_ctf_layout_free);
  g_ptr_array_unref (group->folders);
  g_free (group);
}

static void
clear_orphan (gpointer data)
{
  g_error_free (((Orphan *) data)->cause);
}

static char *
dup_metadata_path (const char *folder)
{
  return g_build_filename (folder, TL_CTF_METADATA_NAME, NULL);
}

GBytes *
tl_ctf_read_metadata (TlTraceset *traceset, const char *path, GError **error)
{
  g_autoptr (TlPooledFile) file = tl_pooled_file_open (path, error);

  if (file == NULL)
    return NULL;

  tl_traceset_add_source (traceset, path, &file->status);
  if (file->size > TL_CTF_MAX_METADATA_MIB * TL_MIB)
    return tl_fail_null (error, TL_ERROR_LIMIT, "it is past the limit of %d MiB",
                         TL_CTF_MAX_METADATA_MIB);

  g_autofree char *bytes = g_malloc (file->size + 1);
  gssize count = tl_pooled_file_read (file, bytes, file->size, 0, error);

  return count >= 0 ? g_bytes_new_take (g_steal_pointer (&bytes), count) : NULL;
}

TlCtfLayout *
tl_ctf_compile_metadata (TlTraceset *traceset, const char *path, GBytes *text, GError **error)
{
  TlCtfMetadata *metadata =
      tl_ctf_metadata_parse (g_bytes_get_data (text, NULL), g_bytes_get_size (text), error);
  TlCtfLayout *layout = metadata != NULL ? tl_ctf_layout_new (metadata, error) : NULL;

  if (layout != NULL && metadata->damage != NULL)
    tl_traceset_warn (traceset, path, metadata->last_offset,
                      "%s; the declarations from there on were not read", metadata->damage);
  if (layout != NULL && layout->bad_clock != NULL)
    tl_traceset_warn (traceset, path, layout->bad_clock->declared_at,
                      "the clock's offset is out of range; times count from zero instead");
  return layout;
}

/* Returns: (nullable): what the folders of one trace have in common. Without a clock, their packets
 * could not be put in order. */
static char *
dup_identity (const TlCtfLayout *layout)
{
  const TlCtfMetadata *metadata = layout->metadata;
  g_autofree char *uuid =
      metadata->has_uuid ? g_base64_encode (metadata->uuid, TL_CTF_UUID_SIZE) : NULL;

  if (layout->streams->clock == NULL || (uuid == NULL && metadata->uid == NULL))
    return NULL;

  return g_strdup_printf ("%u %s", metadata->major, uuid != NULL ? uuid : metadata->uid);
}

static guint
count_classes (const TlCtfLayout *layout)
{
  return layout != NULL ? layout->n_streams + layout->n_events : 0;
}

/* Takes @layout over. */
static void
join_group (Opening *self, const char *folder, TlCtfLayout *layout)
{
  g_autofree char *identity = dup_identity (layout);
  Group *group = identity != NULL ? g_hash_table_lookup (self->groups_by_identity, identity) : NULL;

  if (group == NULL)
    {
      group = g_new0 (Group, 1);
      group->folders = g_ptr_array_new ();
      g_ptr_array_add (self->groups, group);
    }
  g_ptr_array_add (group->folders, (gpointer) folder);
  self->previous_group = identity != NULL ? group : NULL;
  if (identity != NULL)
    g_hash_table_insert (self->groups_by_identity, g_steal_pointer (&identity), group);

  if (count_classes (layout) <= count_classes (group->layout))
    {
      tl_ctf_layout_free (layout);
      return;
    }
  g_clear_pointer (&group->layout, tl_ctf_layout_free);
  group->layout = layout;
}

static void
sort_folder (Opening *self, const char *folder)
{
  g_autofree char *path = dup_metadata_path (folder);
  Orphan orphan = { folder };
  g_autoptr (GBytes) text = tl_ctf_read_metadata (self->traceset, path, &orphan.cause);

  if (text != NULL && self->previous_group != NULL && g_bytes_equal (text, self->previous_text))
    {
      g_ptr_array_add (self->previous_group->folders, (gpointer) folder);
      return;
    }

  TlCtfLayout *layout =
      text != NULL ? tl_ctf_compile_metadata (self->traceset, path, text, &orphan.cause) : NULL;

  if (layout == NULL)
    {
      g_array_append_val (self->orphans, orphan);
      return;
    }
  join_group (self, folder, layout);
  g_bytes_unref (self->previous_text);
  self->previous_text = g_steal_pointer (&text);
}

static gboolean
has_packets_of (GPtrArray *paths, const TlCtfLayout *layout)
{
  g_auto (TlCtfPreamble) preamble;

  tl_ctf_preamble_init (&preamble, layout);
  for (guint i = 0; layout->metadata->has_uuid && i < paths->len; i++)
    {
      g_autoptr (TlPooledFile) file = tl_pooled_file_open (g_ptr_array_index (paths, i), NULL);

      if (file != NULL && tl_ctf_preamble_read (&preamble, file, 0, NULL, NULL))
        return tl_ctf_roles_have (&preamble.cursor.roles, TL_CTF_ROLE_UUID);
    }
  return FALSE;
}

/* Gives the orphan to the trace whose UUID its packets bear, if there is one. */
static gboolean
adopt (Opening *self, const Orphan *orphan)
{
  g_autoptr (GPtrArray) paths = tl_ctf_list_stream_files (orphan->folder, NULL);

  for (guint i = 0; paths != NULL && i < self->groups->len; i++)
    {
      Group *group = g_ptr_array_index (self->groups, i);

      if (has_packets_of (paths, group->layout))
        {
          g_ptr_array_add (group->folders, (gpointer) orphan->folder);
          return TRUE;
        }
    }
  return FALSE;
}

static const char *
advise (const GError *cause)
{
  if (g_error_matches (cause, G_FILE_ERROR, G_FILE_ERROR_ACCES))
    return " Ask its owner for read permission.";
  if (g_error_matches (cause, TL_ERROR, TL_ERROR_DAMAGED))
    return " If this is one chunk or snapshot of a session, open the session's folder; otherwise "
           "copy the trace again.";
  return "";
}

static gboolean
settle_orphans (Opening *self, GError **error)
{
  for (guint i = 0; i < self->orphans->len; i++)
    {
      const Orphan *orphan = &g_array_index (self->orphans, Orphan, i);
      g_autofree char *path = dup_metadata_path (orphan->folder);
      const GError *cause = orphan->cause;

      if (self->groups->len == 0)
        {
          g_set_error (error, cause->domain, cause->code, "Cannot read %s: %s.%s", path,
                       cause->message, advise (cause));
          return FALSE;
        }
      tl_traceset_warn (self->traceset, path, TL_OFFSET_NONE, "%s; %s", cause->message,
                        adopt (self, orphan) ? "the metadata of another chunk was used"
                                             : "this trace was left out");
    }
  return TRUE;
}

/* Fails only if it is cancelled, or if no trace can be added. */
static gboolean
add_traces (Opening *self, GCancellable *cancellable, GError **error)
{
  g_autoptr (GError) failure = NULL;
  guint first_index = tl_traceset_get_n_traces (self->traceset);
  guint n_added = 0;

  for (guint i = 0; i < self->groups->len; i++)
    {
      Group *group = g_ptr_array_index (self->groups, i);

      g_clear_error (&failure);
      n_added += tl_ctf_add_trace (self->traceset, g_steal_pointer (&group->layout), group->folders,
                                   &self->has_events, cancellable, &failure);
      if (g_cancellable_set_error_if_cancelled (cancellable, error))
        return FALSE;
      if (failure != NULL)
        tl_traceset_warn (self->traceset, g_ptr_array_index (group->folders, 0), TL_OFFSET_NONE,
                          "this trace was left out. %s", failure->message);
    }

  g_assert (n_added > 0 || failure != NULL);
  if (n_added == 0)
    g_set_error (error, failure->domain, failure->code, "%s%s", failure->message, advise (failure));
  else if (!self->has_events)
    tl_traceset_warn (self->traceset,
                      tl_trace_get_path (tl_traceset_get_trace (self->traceset, first_index)),
                      TL_OFFSET_NONE,
                      "the trace has no events: none that were enabled happened, or the tracer has "
                      "not written them yet");
  return n_added > 0;
}

static gboolean
open_folders (TlTraceset *traceset, const char *const *paths, GCancellable *cancellable,
              GError **error)
{
  g_autoptr (GPtrArray) groups = g_ptr_array_new_with_free_func (free_group);
  g_autoptr (GHashTable) by_identity =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GArray) orphans = g_array_new (FALSE, FALSE, sizeof (Orphan));
  Opening self = { traceset, groups, by_identity, orphans };

  g_return_val_if_fail (*paths != NULL, FALSE);

  g_array_set_clear_func (orphans, clear_orphan);
  for (; *paths != NULL && !g_cancellable_is_cancelled (cancellable); paths++)
    sort_folder (&self, *paths);
  g_bytes_unref (self.previous_text);

  return !g_cancellable_set_error_if_cancelled (cancellable, error) &&
         settle_orphans (&self, error) && add_traces (&self, cancellable, error);
}

static gboolean
holds_metadata (const char *path)
{
  g_autofree char *metadata = dup_metadata_path (path);

  return g_file_test (metadata, G_FILE_TEST_IS_REGULAR);
}

const TlReader tl_ctf_reader = { "ctf", holds_metadata, .open_together = open_folders };
