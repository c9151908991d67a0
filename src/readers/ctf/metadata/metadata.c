#include "readers/ctf/metadata/metadata.h"

#include "core/base/errors.h"
#include "readers/ctf/metadata/limits.h"

#include <string.h>

#define BLOCK_SIZE (16 * TL_KIB)

TlCtfMetadata *
tl_ctf_metadata_new (void)
{
  TlCtfMetadata *self = g_new0 (TlCtfMetadata, 1);

  self->env = g_array_new (FALSE, FALSE, sizeof (TlCtfEnvEntry));
  self->env_by_key = g_hash_table_new (g_str_hash, g_str_equal);
  self->clocks = g_hash_table_new (g_str_hash, g_str_equal);
  self->stream_classes = g_array_new (FALSE, FALSE, sizeof (TlCtfStreamInfo));
  self->event_classes = g_array_new (FALSE, FALSE, sizeof (TlCtfEventInfo));
  self->blocks = g_ptr_array_new_with_free_func (g_free);
  self->block_used = BLOCK_SIZE;
  return self;
}

void
tl_ctf_metadata_free (TlCtfMetadata *self)
{
  g_array_unref (self->env);
  g_hash_table_unref (self->env_by_key);
  g_hash_table_unref (self->clocks);
  g_array_unref (self->stream_classes);
  g_array_unref (self->event_classes);
  g_ptr_array_unref (self->blocks);
  g_free (self->damage);
  g_free (self);
}

const char *
tl_ctf_metadata_get_env (const TlCtfMetadata *self, const char *key)
{
  return g_hash_table_lookup (self->env_by_key, key);
}

gboolean
tl_ctf_metadata_is_lttng (const TlCtfMetadata *self)
{
  const char *tracer = tl_ctf_metadata_get_env (self, "tracer_name");

  return tracer != NULL && g_str_has_prefix (tracer, "lttng");
}

static gpointer
allocate (TlCtfMetadata *self, gsize size)
{
  gsize rounded = (size / sizeof (guint64) + 1) * sizeof (guint64);

  if (self->block_used + rounded > BLOCK_SIZE)
    {
      g_ptr_array_add (self->blocks, g_malloc (MAX (rounded, BLOCK_SIZE)));
      self->block_used = 0;
    }

  char *block = g_ptr_array_index (self->blocks, self->blocks->len - 1);

  self->block_used += rounded;
  return block + self->block_used - rounded;
}

gpointer
tl_ctf_metadata_copy (TlCtfMetadata *self, gconstpointer bytes, gsize size)
{
  return size > 0 ? memcpy (allocate (self, size), bytes, size) : NULL;
}

const char *
tl_ctf_metadata_copy_text (TlCtfMetadata *self, const char *text, gsize length)
{
  char *copy = memcpy (allocate (self, length + 1), text, length);

  copy[length] = '\0';
  return copy;
}

void
tl_ctf_metadata_add_env (TlCtfMetadata *self, const char *key, const char *value)
{
  g_array_append_vals (self->env, &(TlCtfEnvEntry){ key, value }, 1);
  g_hash_table_insert (self->env_by_key, (gpointer) key, (gpointer) value);
}

void
tl_ctf_metadata_add_clock (TlCtfMetadata *self, const TlCtfClock *clock)
{
  TlCtfClock *copy = tl_ctf_metadata_copy (self, clock, sizeof *clock);

  copy->declared_at = self->last_offset;
  g_hash_table_insert (self->clocks, (gpointer) clock->name, copy);
}

const TlCtfType *
tl_ctf_metadata_add_type (TlCtfMetadata *self, const TlCtfType *type, GError **error)
{
  if (type->alignment == 0 || (type->alignment & (type->alignment - 1)) != 0)
    return tl_fail_null (error, TL_ERROR_DAMAGED, "the alignment %u is not a power of two",
                         type->alignment);

  TlCtfType *copy = tl_ctf_metadata_copy (self, type, sizeof *type);

  for (guint i = 0; i < type->n_members; i++)
    {
      const TlCtfType *member = type->members[i].type;

      copy->depth = MAX (copy->depth, member->depth + 1);
      /* An option aligns itself once it is chosen. */
      if (type->kind == TL_CTF_STRUCT || type->kind == TL_CTF_ARRAY)
        copy->alignment = MAX (copy->alignment, member->alignment);
    }

  if (copy->depth > TL_CTF_MAX_NESTING)
    return tl_fail_null (error, TL_ERROR_LIMIT, "types nest deeper than the limit of %d",
                         TL_CTF_MAX_NESTING);
  return copy;
}
