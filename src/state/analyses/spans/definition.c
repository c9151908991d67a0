#include "state/analyses/spans/definition.h"

#include "core/base/errors.h"
#include "state/rules/dialect.h"

#include <glib/gi18n.h>

const char *const tl_span_within_words[] = { "default", "thread", "process", "host", NULL };

static const struct
{
  const char *begin, *end;
} suffixes[] = {
  { "begin", "end" },  { "start", "end" },  { "start", "stop" },
  { "enter", "exit" }, { "entry", "exit" },
};

/* Returns: the length of @name without @suffix, which must follow a separator; or else 0. */
static gsize
measure_stem (const char *name, const char *suffix)
{
  if (!g_str_has_suffix (name, suffix))
    return 0;

  gsize length = strlen (name) - strlen (suffix);

  return length > 1 && strchr ("_:.-", name[length - 1]) != NULL ? length : 0;
}

GStrv
tl_span_event_list_ends (const char *begin)
{
  g_autoptr (GStrvBuilder) ends = g_strv_builder_new ();

  for (guint i = 0; i < G_N_ELEMENTS (suffixes); i++)
    {
      int length = (int) measure_stem (begin, suffixes[i].begin);
      g_autofree char *end =
          length > 0 ? g_strdup_printf ("%.*s%s", length, begin, suffixes[i].end) : NULL;

      if (end != NULL)
        g_strv_builder_add (ends, end);
    }
  return g_strv_builder_end (ends);
}

static char *
name_kind (const char *from, const char *to)
{
  for (guint i = 0; i < G_N_ELEMENTS (suffixes); i++)
    {
      gsize length = measure_stem (from, suffixes[i].begin);

      if (length > 0 && strncmp (from, to, length) == 0 &&
          g_str_equal (to + length, suffixes[i].end))
        return g_strndup (from, length - 1);
    }
  return g_strconcat (from, " to ", to, NULL);
}

static char *
copy_unless_empty (const char *text)
{
  return text != NULL && *text != '\0' ? g_strdup (text) : NULL;
}

static gboolean
is_key_valid (const TlSpanDefinition *self)
{
  g_auto (GStrv) begin = tl_span_definition_dup_key_fields (self, FALSE);
  g_auto (GStrv) end = tl_span_definition_dup_key_fields (self, TRUE);

  return g_strv_length (begin) <= TL_SPAN_MAX_KEY_FIELDS &&
         !g_strv_contains ((const char *const *) begin, "") &&
         !g_strv_contains ((const char *const *) end, "");
}

TlSpanDefinition *
tl_span_definition_new (const TlSpanDefinition *values, GError **error)
{
  g_autoptr (TlSpanDefinition) self = g_new (TlSpanDefinition, 1);

  *self = (TlSpanDefinition){
    copy_unless_empty (values->kind),
    copy_unless_empty (values->from),
    copy_unless_empty (values->to),
    copy_unless_empty (values->key),
    copy_unless_empty (values->label),
    values->within,
    values->plugin,
    copy_unless_empty (values->compared),
  };
  if (self->plugin != 0)
    return g_steal_pointer (&self);
  if (self->from == NULL || self->to == NULL)
    return tl_fail_null (error, TL_ERROR_USAGE,
                         _ ("A span needs two events: “from” begins it and “to” ends it"));
  if (!is_key_valid (self))
    return tl_fail_null (error, TL_ERROR_USAGE,
                         _ ("“%s” is not a key. Name up to %d fields, as in “id” or “id,port”"),
                         self->key, TL_SPAN_MAX_KEY_FIELDS);
  if (self->kind == NULL)
    self->kind = name_kind (self->from, self->to);
  return g_steal_pointer (&self);
}

void
tl_span_definition_free (TlSpanDefinition *self)
{
  g_free (self->kind);
  g_free (self->from);
  g_free (self->to);
  g_free (self->key);
  g_free (self->label);
  g_free (self->compared);
  g_free (self);
}

GPtrArray *
tl_span_definitions_new (void)
{
  return g_ptr_array_new_with_free_func ((GDestroyNotify) tl_span_definition_free);
}

GStrv
tl_span_definition_dup_key_fields (const TlSpanDefinition *self, gboolean of_end)
{
  GStrv fields = g_strsplit (self->key ? self->key : "", ",", -1);

  for (char **field = fields; *field != NULL; field++)
    {
      char *equals = strchr (*field, '=');

      if (equals != NULL && of_end)
        memmove (*field, equals + 1, strlen (equals));
      else if (equals != NULL)
        *equals = '\0';
      g_strstrip (*field);
    }
  return fields;
}

gboolean
tl_span_event_is_named (const TlEventClass *klass, const char *name)
{
  return g_str_equal (klass->name, name) || (g_str_equal (tl_dialect_get_name (klass), name) &&
                                             tl_trace_is_from_kernel (klass->trace));
}

const TlField *
tl_span_event_find_field (const TlEventClass *klass, const char *name)
{
  const TlField *field = tl_event_class_find_field (klass, TL_SCOPE_PAYLOAD, name);

  if (field != NULL)
    return field;
  if (g_str_has_prefix (name, "fields."))
    return tl_event_class_find_field (klass, TL_SCOPE_PAYLOAD, strchr (name, '.') + 1);
  return tl_event_class_find_field (
      klass, TL_SCOPE_CONTEXT, g_str_has_prefix (name, "context.") ? strchr (name, '.') + 1 : name);
}
