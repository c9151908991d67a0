#include "readers/ctf/decode/preamble.h"

#include "core/base/errors.h"
#include "core/trace/traceset.h"

/* Enough for the preambles of the usual tracers. */
#define FIRST_READ_SIZE 256

void
tl_ctf_preamble_init (TlCtfPreamble *self, const TlCtfLayout *layout)
{
  *self = (TlCtfPreamble){ .layout = layout, .cursor.slots = g_new0 (guint64, layout->n_slots) };
}

void
tl_ctf_preamble_clear (TlCtfPreamble *self)
{
  g_free (self->cursor.slots);
  g_free (self->bytes);
}

static const char *
describe_fault (const TlCtfCursor *cursor)
{
  if (cursor->fault != TL_CTF_FAULT_SHORT)
    return tl_ctf_fault_describe (cursor->fault);
  return cursor->end < 8 * TL_CTF_MAX_PREAMBLE_KIB * TL_KIB
             ? "the packet's header is cut short"
             : "the packet's header and context are past the limit of " G_STRINGIFY (
                   TL_CTF_MAX_PREAMBLE_KIB) " KiB";
}

static gboolean
has_other_uuid (const TlCtfPreamble *self)
{
  const TlCtfMetadata *metadata = self->layout->metadata;
  const TlCtfRoles *roles = &self->cursor.roles;

  return metadata->has_uuid && tl_ctf_roles_have (roles, TL_CTF_ROLE_UUID) &&
         memcmp (tl_ctf_cursor_peek (&self->cursor, roles->values[TL_CTF_ROLE_UUID]),
                 metadata->uuid, TL_CTF_UUID_SIZE) != 0;
}

/* This and the next return what is wrong, or NULL. */
static const char *
parse_fields (TlCtfPreamble *self)
{
  const TlCtfLayout *layout = self->layout;
  TlCtfCursor *cursor = &self->cursor;
  gboolean is_whole = tl_ctf_cursor_skip (cursor, layout->packet_header);

  if (tl_ctf_roles_get (&cursor->roles, TL_CTF_ROLE_MAGIC, TL_CTF_MAGIC) != TL_CTF_MAGIC)
    return "the packet lacks CTF's magic number";
  if (!is_whole)
    return describe_fault (cursor);
  if (has_other_uuid (self))
    return "the packet has the UUID of another trace";

  self->stream = tl_ctf_layout_find_stream (
      layout, tl_ctf_roles_get (&cursor->roles, TL_CTF_ROLE_STREAM_CLASS, layout->streams->id));
  if (self->stream == NULL)
    return "the packet's stream class is not in the metadata";

  self->context_position = cursor->position;
  return tl_ctf_cursor_skip (cursor, self->stream->packet_context) ? NULL : describe_fault (cursor);
}

static const char *
find_sizes (TlCtfPreamble *self, guint64 rest_of_file)
{
  const TlCtfRoles *roles = &self->cursor.roles;
  guint64 content_end = tl_ctf_roles_get (roles, TL_CTF_ROLE_CONTENT_SIZE, 8 * rest_of_file);
  guint64 end = tl_ctf_roles_get (roles, TL_CTF_ROLE_PACKET_SIZE, tl_ctf_align (content_end, 8));

  self->content_end = tl_ctf_roles_get (roles, TL_CTF_ROLE_CONTENT_SIZE, end);
  self->size = end / 8;
  if (end == 0 || end % 8 != 0 || end > G_MAXINT64 || self->content_end > end ||
      self->content_end < self->cursor.position)
    return "the packet's sizes make no sense";

  return NULL;
}

gboolean
tl_ctf_preamble_read (TlCtfPreamble *self, TlPooledFile *file, guint64 offset,
                      const TlCtfStreamLayout *expected, GError **error)
{
  const char *problem = NULL;

  for (gsize size = FIRST_READ_SIZE; size <= TL_CTF_MAX_PREAMBLE_KIB * TL_KIB; size *= 4)
    {
      self->bytes = g_realloc (self->bytes, size + TL_EVENT_PADDING);

      gssize count = tl_pooled_file_read (file, self->bytes, size, offset, error);

      if (count == 0)
        g_set_error_literal (error, G_FILE_ERROR, G_FILE_ERROR_IO,
                             "it has shrunk since it was opened");
      if (count <= 0)
        return FALSE;

      self->cursor =
          (TlCtfCursor){ .bytes = self->bytes, .end = 8 * count, .slots = self->cursor.slots };
      problem = parse_fields (self);
      if (self->cursor.fault != TL_CTF_FAULT_SHORT || (gsize) count < size)
        break;
    }

  if (problem == NULL)
    problem = find_sizes (self, file->size - offset);
  if (problem == NULL && expected != NULL && self->stream != expected)
    problem = "the packet is of another stream";
  return problem == NULL || tl_fail (error, TL_ERROR_DAMAGED, "%s", problem);
}

gint32
tl_ctf_preamble_get_cpu (const TlCtfPreamble *self)
{
  return tl_ctf_to_cpu (tl_ctf_roles_get (&self->cursor.roles, TL_CTF_ROLE_CPU, G_MAXUINT64));
}

void
tl_ctf_warn_of_cpu (TlTrace *trace, guint64 number)
{
  if (number > TL_CTF_MAX_CPU && (guint32) number != G_MAXUINT32)
    tl_trace_warn (trace, NULL, TL_OFFSET_NONE,
                   "events of CPUs past the limit of %d are shown without a CPU", TL_CTF_MAX_CPU);
}
