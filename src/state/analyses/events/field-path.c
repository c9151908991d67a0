#include "state/analyses/events/field-path.h"

#include <math.h>

#define MAX_LISTED_ELEMENTS 16

static const char *
get_scope_prefix (TlScope scope)
{
  return scope == TL_SCOPE_PAYLOAD ? "fields." : "context.";
}

char *
tl_field_path_of (const TlField *field)
{
  return g_strconcat (get_scope_prefix (field->scope), field->name, NULL);
}

gboolean
tl_field_path_has_scope (const char *path)
{
  return (g_str_has_prefix (path, get_scope_prefix (TL_SCOPE_PAYLOAD)) ||
          g_str_has_prefix (path, get_scope_prefix (TL_SCOPE_CONTEXT))) &&
         strchr (path, '.')[1] != '\0';
}

/* Returns: (nullable): what follows @name in @path, if it begins with the whole name. */
static const char *
skip_name (const char *path, const char *name)
{
  gsize length = strlen (name);

  return strncmp (path, name, length) == 0 && strchr (".[", path[length]) ? path + length : NULL;
}

gboolean
tl_field_path_resolve (TlFieldPath *self, const TlEventClass *klass, const char *path)
{
  *self = (TlFieldPath){ NULL };
  for (guint i = 0; i < klass->fields->len; i++)
    {
      const TlField *field = tl_event_class_get_field (klass, i);
      const char *prefix = get_scope_prefix (field->scope);
      const char *rest =
          g_str_has_prefix (path, prefix) ? skip_name (path + strlen (prefix), field->name) : NULL;

      /* A field's own name can hold dots, so the longest wins. */
      if (rest != NULL && (self->field == NULL || rest > self->members))
        *self = (TlFieldPath){ field, rest };
    }
  return self->field != NULL;
}

/* Follows the first step of @path, and moves past it. */
static const TlValue *
enter (const TlValue *container, const char **path)
{
  gboolean is_index = **path == '[';
  const TlValue *member = container + 1;
  char *end = NULL;
  guint64 index = is_index ? g_ascii_strtoull (*path + 1, &end, 10) : 0;

  if (container->type != (is_index ? TL_VALUE_ARRAY : TL_VALUE_STRUCT) || (is_index && *end != ']'))
    return NULL;

  for (guint i = 0; i < container->length; i++, member = tl_value_next (member))
    {
      const char *rest =
          is_index ? (i == index ? end + 1 : NULL) : skip_name (*path + 1, member->name);

      if (rest != NULL)
        {
          *path = rest;
          return member;
        }
    }
  return NULL;
}

const TlValue *
tl_field_path_get_value (const TlFieldPath *self, const TlEvent *event)
{
  const TlValue *value = tl_event_get_value (event, self->field);

  for (const char *path = self->members; value != NULL && *path != '\0';)
    value = enter (value, &path);
  return value;
}

const TlValue *
tl_field_path_find_value (const char *path, const TlEvent *event)
{
  TlFieldPath resolved;
  const TlValue *value = tl_field_path_resolve (&resolved, event->klass, path)
                             ? tl_field_path_get_value (&resolved, event)
                             : NULL;

  return value != NULL && value->type != TL_VALUE_NONE ? value : NULL;
}

gboolean
tl_field_path_get_number (const TlFieldPath *self, const TlEvent *event, double *number)
{
  TlValue in_place = { .type = self->field->type };
  const TlValue *value = &in_place;

  if (self->field->access == TL_ACCESS_INTEGER && *self->members == '\0')
    in_place.i = tl_event_get_int (event, self->field);
  else
    value = tl_field_path_get_value (self, event);
  return tl_value_get_number (value, number) && isfinite (*number);
}

/* Bit flags name a kind, as a string does, and are no quantity. LTTng declares the flags of a block
 * request as a plain integer. */
static gboolean
is_quantity (const TlValue *value)
{
  return tl_value_type_is_number (value->type) &&
         !(value->labels != NULL && value->labels->are_flags) &&
         g_strcmp0 (value->name, "rwbs") != 0;
}

static void
list_value (const TlValue *value, GString *path, GPtrArray *numbers, GPtrArray *strings)
{
  gboolean is_array = value->type == TL_VALUE_ARRAY;
  const TlValue *member = value + 1;
  gsize length = path->len;

  if (tl_value_type_is_number (value->type) || value->type == TL_VALUE_STRING)
    g_ptr_array_add (is_quantity (value) ? numbers : strings, g_strdup (path->str));
  if (!is_array && value->type != TL_VALUE_STRUCT)
    return;

  for (guint i = 0; i < value->length && (!is_array || i < MAX_LISTED_ELEMENTS); i++)
    {
      if (is_array)
        g_string_append_printf (path, "[%u]", i);
      else
        g_string_append_printf (path, ".%s", member->name);
      list_value (member, path, numbers, strings);
      g_string_truncate (path, length);
      member = tl_value_next (member);
    }
}

void
tl_field_path_list (const TlEvent *event, GPtrArray *numbers, GPtrArray *strings)
{
  static const TlScope scopes[] = { TL_SCOPE_PAYLOAD, TL_SCOPE_CONTEXT };
  g_autoptr (GString) path = g_string_new (NULL);

  for (gsize s = 0; s < G_N_ELEMENTS (scopes); s++)
    for (guint i = 0; i < event->klass->fields->len; i++)
      {
        const TlField *field = tl_event_class_get_field (event->klass, i);

        if (field->scope != scopes[s])
          continue;
        g_string_printf (path, "%s%s", get_scope_prefix (field->scope), field->name);
        list_value (tl_event_get_value (event, field), path, numbers, strings);
      }
}
