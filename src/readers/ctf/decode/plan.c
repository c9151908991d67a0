#include "readers/ctf/decode/plan.h"

#include "core/base/errors.h"
#include "readers/ctf/decode/gap-fields.h"
#include "readers/ctf/decode/plan-references.h"
#include "readers/ctf/metadata/limits.h"

#include <string.h>

/* Larger things count as varying, so that sums and products of sizes never overflow. */
#define MAX_FIXED_SIZE (8 * (guint64) TL_CTF_MAX_EVENT_MIB * TL_MIB)

/* What CTF 2 says with roles, TSDL says with names. */
static const struct
{
  TlCtfScope scope;
  TlCtfRole role;
  const char *name;
} special_names[] = {
  { TL_CTF_SCOPE_PACKET_HEADER, TL_CTF_ROLE_MAGIC, "magic" },
  { TL_CTF_SCOPE_PACKET_HEADER, TL_CTF_ROLE_STREAM_CLASS, "stream_id" },
  { TL_CTF_SCOPE_PACKET_HEADER, TL_CTF_ROLE_STREAM, "stream_instance_id" },
  { TL_CTF_SCOPE_PACKET_CONTEXT, TL_CTF_ROLE_PACKET_SIZE, "packet_size" },
  { TL_CTF_SCOPE_PACKET_CONTEXT, TL_CTF_ROLE_CONTENT_SIZE, "content_size" },
  { TL_CTF_SCOPE_PACKET_CONTEXT, TL_CTF_ROLE_TIME, "timestamp_begin" },
  { TL_CTF_SCOPE_PACKET_CONTEXT, TL_CTF_ROLE_END_TIME, "timestamp_end" },
  { TL_CTF_SCOPE_PACKET_CONTEXT, TL_CTF_ROLE_DISCARDED, "events_discarded" },
  { TL_CTF_SCOPE_PACKET_CONTEXT, TL_CTF_ROLE_SEQUENCE, "packet_seq_num" },
  { TL_CTF_SCOPE_PACKET_CONTEXT, TL_CTF_ROLE_GAP_CAUSE, TL_CTF_GAP_CAUSE },
  { TL_CTF_SCOPE_PACKET_CONTEXT, TL_CTF_ROLE_GAP_PACKETS, TL_CTF_GAP_PACKETS },
  { TL_CTF_SCOPE_PACKET_CONTEXT, TL_CTF_ROLE_GAP_REST, TL_CTF_GAP_REST },
  { TL_CTF_SCOPE_EVENT_HEADER, TL_CTF_ROLE_EVENT_CLASS, "id" },
  { TL_CTF_SCOPE_EVENT_HEADER, TL_CTF_ROLE_TIME, "timestamp" },
};

void
tl_ctf_compiler_init (TlCtfCompiler *self, TlCtfMetadata *metadata)
{
  *self = (TlCtfCompiler){
    .metadata = metadata,
    .steps = g_array_new (FALSE, FALSE, sizeof (TlCtfStep)),
    .n_slots = TL_CTF_NO_SLOT + 1,
    .structs = g_array_new (FALSE, FALSE, sizeof (guint)),
  };
}

void
tl_ctf_compiler_clear (TlCtfCompiler *self)
{
  g_array_unref (self->steps);
  g_array_unref (self->structs);
}

static gboolean
is_tsdl_uuid (const TlCtfStep *step)
{
  const TlCtfType *type = step->type;

  return g_strcmp0 (step->name, "uuid") == 0 && type->kind == TL_CTF_ARRAY &&
         type->length == TL_CTF_UUID_SIZE && type->alignment == 8 &&
         type->members->type->kind == TL_CTF_INTEGER && type->members->type->size == 8;
}

static guint
find_roles (const TlCtfCompiler *self, const TlCtfStep *step)
{
  gboolean is_top_level = self->structs->len == 1;
  gboolean is_integer = step->kind == TL_CTF_INTEGER || step->kind == TL_CTF_VARINT;

  if (self->scope > TL_CTF_SCOPE_EVENT_HEADER)
    return 0;
  if (self->scope == TL_CTF_SCOPE_PACKET_CONTEXT && is_top_level && is_integer &&
      g_strcmp0 (step->name, "cpu_id") == 0)
    return TL_CTF_ROLE_BIT (TL_CTF_ROLE_CPU);
  if (self->metadata->major != 1)
    return step->type->roles;

  if (self->scope == TL_CTF_SCOPE_PACKET_HEADER && is_tsdl_uuid (step))
    return TL_CTF_ROLE_BIT (TL_CTF_ROLE_UUID);
  if (!is_integer || (!is_top_level && self->scope != TL_CTF_SCOPE_EVENT_HEADER))
    return 0;
  for (gsize i = 0; i < G_N_ELEMENTS (special_names); i++)
    if (special_names[i].scope == self->scope && g_strcmp0 (step->name, special_names[i].name) == 0)
      return TL_CTF_ROLE_BIT (special_names[i].role);

  return self->scope == TL_CTF_SCOPE_EVENT_HEADER && step->type->clock != NULL
             ? TL_CTF_ROLE_BIT (TL_CTF_ROLE_TIME)
             : 0;
}

/* Returns: (nullable): the option of a TSDL variant that a label of its tag names. */
static const TlCtfStep *
find_named_option (const TlCtfStep *variant, const char *label)
{
  const TlCtfStep *unescaped = NULL;

  TL_CTF_FOR_EACH_MEMBER (option, variant)
    {
      if (g_str_equal (option->written_name, label))
        return option;
      if (g_str_equal (tl_ctf_unescape_name (option->written_name), label) ||
          g_str_equal (option->written_name, tl_ctf_unescape_name (label)))
        unescaped = option;
    }
  return unescaped;
}

static void
choose_by_name (TlCtfCompiler *self, const TlCtfStep *variant, const TlLabels *labels,
                GArray *choices)
{
  for (guint i = 0; i < labels->n_items && tl_ctf_compiler_spend (self, variant->span); i++)
    {
      const TlCtfStep *option = find_named_option (variant, labels->items[i].name);

      if (option != NULL)
        g_array_append_vals (choices, &(TlCtfChoice){ labels->items[i], option - variant }, 1);
    }
}

static void
choose_by_range (TlCtfCompiler *self, const TlCtfStep *variant, GArray *choices)
{
  const TlCtfMember *member = variant->type->members;

  TL_CTF_FOR_EACH_MEMBER (option, variant)
    {
      const TlLabels *ranges = &member++->ranges;

      for (guint i = 0; i < ranges->n_items && tl_ctf_compiler_spend (self, 1); i++)
        g_array_append_vals (choices, &(TlCtfChoice){ ranges->items[i], option - variant }, 1);
    }
}

static void
add_choices (TlCtfCompiler *self, TlCtfStep *variant, const TlCtfType *selector)
{
  g_autoptr (GArray) choices = g_array_new (FALSE, FALSE, sizeof (TlCtfChoice));

  if (self->metadata->major == 1)
    choose_by_name (self, variant, &selector->labels, choices);
  else
    choose_by_range (self, variant, choices);

  /* Kept choices cost memory, and not only time. */
  tl_ctf_compiler_spend (self, choices->len * sizeof (TlCtfChoice) / sizeof (guint));
  variant->n_choices = choices->len;
  variant->choices =
      tl_ctf_metadata_copy (self->metadata, choices->data, choices->len * sizeof (TlCtfChoice));
}

gboolean
tl_ctf_compiler_check_limits (TlCtfCompiler *self, guint64 n_more_fields, GError **error)
{
  if (self->steps->len + n_more_fields < TL_CTF_MAX_FIELDS && tl_ctf_compiler_spend (self, 0))
    return TRUE;

  return tl_fail (error, TL_ERROR_LIMIT,
                  "the fields, or the references between them, are past the limit of %d",
                  TL_CTF_MAX_FIELDS);
}

static TlCtfStep
describe_field (const TlCtfCompiler *self, const TlCtfType *type, const char *written_name,
                const char *name)
{
  TlCtfByteOrder order =
      type->byte_order != TL_CTF_ORDER_NATIVE ? type->byte_order : self->metadata->byte_order;
  TlCtfStep step = {
    .alignment = type->alignment,
    .kind = type->kind,
    .is_big_endian = order == TL_CTF_ORDER_BIG,
    .type = type,
    .name = name,
    .written_name = written_name,
  };

  step.roles = find_roles (self, &step);
  if (step.kind == TL_CTF_ARRAY && step.roles != 0)
    step.kind = TL_CTF_BLOB; /* The UUID. */
  return step;
}

static gboolean compile_field (TlCtfCompiler *self, const TlCtfType *type, const char *written_name,
                               const char *name, GError **error);

static gboolean
compile_members (TlCtfCompiler *self, const TlCtfStep *container, GError **error)
{
  for (guint i = 0; container->kind != TL_CTF_BLOB && i < container->type->n_members; i++)
    {
      const TlCtfMember *member = &container->type->members[i];
      const char *name = member->name;

      if (container->kind != TL_CTF_STRUCT)
        name = container->kind == TL_CTF_ARRAY ? NULL : container->name;
      else if (self->metadata->major == 1)
        name = tl_ctf_unescape_name (name);

      if (!compile_field (self, member->type, member->name, name, error))
        return FALSE;
    }
  return TRUE;
}

static gboolean
compile_field (TlCtfCompiler *self, const TlCtfType *type, const char *written_name,
               const char *name, GError **error)
{
  gboolean has_options = type->kind == TL_CTF_VARIANT || type->kind == TL_CTF_OPTIONAL;
  TlCtfStep step = describe_field (self, type, written_name, name);
  const TlCtfStep *source = tl_ctf_compiler_resolve (self, type->location);
  const TlCtfType *selector = source != NULL ? source->type : NULL;
  guint index = self->steps->len;
  guint n_structs = self->structs->len;

  if (!tl_ctf_compiler_check_limits (self, 0, error))
    return FALSE;
  if (source == NULL && (has_options || type->location != NULL))
    return tl_fail (error, TL_ERROR_DAMAGED, "the %s of \"%.60s\" is not an earlier integer",
                    has_options ? "selector" : "length", name != NULL ? name : "[]");

  step.source = source != NULL ? source->slot : TL_CTF_NO_SLOT;
  g_array_append_val (self->steps, step);
  if (type->kind == TL_CTF_STRUCT)
    g_array_append_val (self->structs, index);
  if (!compile_members (self, &step, error))
    return FALSE;
  g_array_set_size (self->structs, n_structs);

  TlCtfStep *added = &g_array_index (self->steps, TlCtfStep, index);

  added->span = self->steps->len - index;
  if (has_options)
    add_choices (self, added, selector);
  return tl_ctf_compiler_check_limits (self, 0, error);
}

gboolean
tl_ctf_compile (TlCtfCompiler *self, TlCtfScope scope, const TlCtfType *type, GError **error)
{
  self->scope = scope;
  if (scope == TL_CTF_SCOPE_EVENT_HEADER)
    self->header_is_referred_to = FALSE;
  self->plans[scope] = type != NULL ? self->steps->len : TL_CTF_NO_PLAN;
  return type == NULL || compile_field (self, type, NULL, NULL, error);
}

static guint64
measure_struct (const TlCtfStep *step)
{
  guint64 size = 0;

  TL_CTF_FOR_EACH_MEMBER (member, step)
    {
      if (member->size == TL_CTF_SIZE_VARIES)
        return TL_CTF_SIZE_VARIES;
      size = tl_ctf_align (size, member->alignment) + member->size;
    }
  return size;
}

static guint64
measure_array (const TlCtfStep *step)
{
  const TlCtfStep *element = step + 1;

  if (step->type->length == 0)
    return 0;
  /* Elements that take no room are counted against their limit, one by one. */
  if (element->size == TL_CTF_SIZE_VARIES || element->size == 0)
    return TL_CTF_SIZE_VARIES;

  return (step->type->length - 1) * tl_ctf_align (element->size, element->alignment) +
         element->size;
}

static guint64
measure (const TlCtfStep *step)
{
  if (step->source != TL_CTF_NO_SLOT)
    return TL_CTF_SIZE_VARIES;

  switch (step->kind)
    {
    case TL_CTF_INTEGER:
    case TL_CTF_FLOAT:
      return step->type->size;
    case TL_CTF_TEXT:
    case TL_CTF_BLOB:
      return 8 * step->type->length;
    case TL_CTF_STRUCT:
      return measure_struct (step);
    case TL_CTF_ARRAY:
      return measure_array (step);
    default:
      return TL_CTF_SIZE_VARIES;
    }
}

/* A member joins the run before it if the padding between them is known. */
static void
join_runs (TlCtfStep *structure)
{
  TlCtfStep *first = NULL;

  TL_CTF_FOR_EACH_MEMBER (member, structure)
    {
      if (member->run_length == 0)
        first = NULL;
      else if (first == NULL || member->alignment > first->alignment)
        first = member;
      else
        {
          first->run_size = tl_ctf_align (first->run_size, member->alignment) + member->size;
          first->run_length += member->span;
        }
    }
}

static void
finish_step (TlCtfStep *step)
{
  guint64 size = measure (step);
  gboolean can_skip = size <= MAX_FIXED_SIZE && step->slot == TL_CTF_NO_SLOT && step->roles == 0;

  TL_CTF_FOR_EACH_MEMBER (member, step)
    can_skip &= member->run_length != 0;

  step->size = size <= MAX_FIXED_SIZE ? size : TL_CTF_SIZE_VARIES;
  step->run_size = step->size;
  step->run_length = can_skip ? step->span : 0;
  if (step->kind == TL_CTF_STRUCT)
    join_runs (step);
}

TlCtfStep *
tl_ctf_compiler_finish (TlCtfCompiler *self)
{
  /* Backwards, so that members come before their containers. */
  for (guint i = self->steps->len; i-- > 0;)
    finish_step (&g_array_index (self->steps, TlCtfStep, i));

  return g_array_steal (self->steps, NULL);
}
