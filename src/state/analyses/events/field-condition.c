#include "state/analyses/events/field-condition.h"

#include "core/filter/lexer.h"
#include "core/text/digits.h"
#include "core/text/text.h"
#include "core/text/value-format.h"

#include <math.h>

gboolean
tl_field_condition_can_name (const char *path)
{
  TlFilterToken token = tl_token_read (path, 0);

  return token.kind == TL_TOKEN_WORD && token.span.length == strlen (path);
}

/* A filter's == holds if any member is equal, so each member gets a condition of its own. */
static gboolean
append_members (GString *out, const char *path, const TlValue *container)
{
  gboolean is_array = container->type == TL_VALUE_ARRAY;
  const TlValue *member = container + 1;
  gboolean can_name = TRUE;

  tl_string_append (out, path);
  for (guint i = 0; i < container->length; i++, member = tl_value_next (member))
    {
      g_autofree char *inner = is_array ? g_strdup_printf ("%s[%u]", path, i)
                                        : g_strconcat (path, ".", member->name, NULL);

      tl_string_append (out, " && ");
      can_name &= tl_field_condition_append (out, inner, member);
      can_name &=
          is_array || (tl_field_condition_can_name (inner) && !strpbrk (member->name, ".["));
    }
  if (is_array)
    g_string_append_printf (out, " && !%s[%u]", path, container->length);
  return can_name;
}

gboolean
tl_field_condition_append (GString *out, const char *path, const TlValue *value)
{
  if (value == NULL || value->type == TL_VALUE_NONE)
    {
      tl_string_append (g_string_append_c (out, '!'), path);
      return TRUE;
    }
  if (value->type == TL_VALUE_ARRAY || value->type == TL_VALUE_STRUCT)
    return append_members (out, path, value);

  tl_string_append (out, path);

  /* Filters have no literal for these, but can match their text, which has no special character. */
  if (value->type == TL_VALUE_BLOB || (value->type == TL_VALUE_FLOAT && !isfinite (value->f)))
    {
      tl_string_append (out, " ~ \"^");
      tl_value_append_text (out, value);
      tl_string_append (out, "$\"");
      return TRUE;
    }

  tl_string_append (out, " == ");
  if (value->type == TL_VALUE_STRING)
    tl_text_append_quoted (out, value->bytes, value->length);
  else if (value->type == TL_VALUE_FLOAT)
    tl_string_append_double (out, value->f == 0 ? 0 : value->f); /* -0 equals 0. */
  else if (value->type == TL_VALUE_SIGNED)
    tl_string_append_int (out, value->i);
  else
    tl_string_append_uint (out, value->u);
  return TRUE;
}
