#include "readers/spool/spool.h"

#include "readers/spool/record.h"

#define NAMES_BLOCK_SIZE 4096

struct _TlSpool
{
  TlSpoolStore *store;
  GPtrArray *kept; /* Layouts and labels. */
  GStringChunk *names;

  GHashTable *inferred; /* From a signature to its TlEventClass. */
  GString *signature;
};

TlSpool *
tl_spool_new (void)
{
  TlSpool *self = g_atomic_rc_box_new0 (TlSpool);

  self->store = tl_spool_store_new ();
  self->kept = g_ptr_array_new_with_free_func (g_free);
  self->names = g_string_chunk_new (NAMES_BLOCK_SIZE);
  self->inferred = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  self->signature = g_string_new (NULL);
  return self;
}

TlSpool *
tl_spool_ref (TlSpool *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
spool_clear (gpointer data)
{
  TlSpool *self = data;

  tl_spool_store_free (self->store);
  g_ptr_array_unref (self->kept);
  g_string_chunk_free (self->names);
  g_hash_table_unref (self->inferred);
  g_string_free (self->signature, TRUE);
}

void
tl_spool_unref (TlSpool *self)
{
  g_atomic_rc_box_release_full (self, spool_clear);
}

TlSpoolStore *
tl_spool_get_store (TlSpool *self)
{
  return self->store;
}

static gpointer
keep (TlSpool *self, gpointer block)
{
  g_ptr_array_add (self->kept, block);
  return block;
}

const TlLabels *
tl_spool_keep_labels (TlSpool *self, const TlLabels *labels)
{
  TlLabels *copy = keep (self, g_memdup2 (labels, sizeof *labels));

  copy->items = keep (self, g_memdup2 (labels->items, labels->n_items * sizeof (TlLabel)));
  for (guint i = 0; i < copy->n_items; i++)
    copy->items[i].name = g_string_chunk_insert_const (self->names, labels->items[i].name);
  return copy;
}

const TlEventClass *
tl_spool_add_class (TlSpool *self, TlTrace *trace, const char *name, guint64 channel,
                    const TlSpoolField *fields, guint n_fields)
{
  TlEventClass *klass = tl_spool_record_new_class (name, fields, n_fields);

  keep (self, (gpointer) klass->layout);
  klass->channel = channel;
  tl_trace_add_event_class (trace, klass);
  return klass;
}

static const TlEventClass *
add_class_like (TlSpool *self, TlTrace *trace, const char *name, const TlValueList *values,
                guint n_contexts)
{
  g_autoptr (GArray) fields = g_array_new (FALSE, FALSE, sizeof (TlSpoolField));

  for (guint i = 0; i < values->length; i += values->items[i].span)
    {
      const TlValue *value = &values->items[i];
      TlSpoolField field = {
        .name = value->name,
        .scope = fields->len < n_contexts ? TL_SCOPE_CONTEXT : TL_SCOPE_PAYLOAD,
        .type = value->type,
        .base = value->base,
        .labels = value->labels,
      };

      g_array_append_val (fields, field);
    }
  return tl_spool_add_class (self, trace, name, 0, (TlSpoolField *) fields->data, fields->len);
}

/* Ends a name in a signature with control characters, one for each small number. */
static void
sign (GString *signature, const char *name, guint first, guint second)
{
  g_string_append (signature, name);
  g_string_append_c (signature, 1 + first);
  g_string_append_c (signature, 1 + second);
}

const TlEventClass *
tl_spool_infer_class (TlSpool *self, TlTrace *trace, const char *name, const TlValueList *values,
                      guint n_contexts)
{
  g_string_truncate (self->signature, 0);
  for (guint index = tl_trace_get_index (trace); index > 0; index /= 10)
    g_string_append_c (self->signature, '0' + index % 10);
  g_string_append_c (self->signature, ' ');
  sign (self->signature, name, n_contexts, 0);
  for (guint i = 0; i < values->length; i += values->items[i].span)
    sign (self->signature, values->items[i].name, values->items[i].type, values->items[i].base);

  const TlEventClass *klass = g_hash_table_lookup (self->inferred, self->signature->str);

  if (klass == NULL && g_hash_table_size (self->inferred) < TL_SPOOL_MAX_INFERRED_CLASSES)
    {
      klass = add_class_like (self, trace, name, values, n_contexts);
      g_hash_table_insert (self->inferred, g_strdup (self->signature->str), (gpointer) klass);
    }
  return klass;
}
