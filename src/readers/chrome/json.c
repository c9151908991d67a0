#include "readers/chrome/json.h"

#include <string.h>
#include <yajl/yajl_parse.h>

/* Valid JSON to put in place of the two words. No producer writes a zero like this one. */
#define NAN_TEXT "0e-999"
#define INFINITY_TEXT "1e999"

typedef struct
{
  guint index;
  guint n_members;
} Container;

struct _TlChromeJson
{
  yajl_handle parser;
  TlValueList values;
  const char *key;
  Container containers[TL_CHROME_MAX_NESTING];
  guint depth;
  gboolean is_too_deep;

  /* Terminated copies of the strings. They fit in twice the text, so they never move. */
  GString *strings;
  char *next_string;
};

static const char *
copy_string (TlChromeJson *self, const void *bytes, gsize length)
{
  char *copy = memcpy (self->next_string, bytes, length);

  copy[length] = '\0';
  self->next_string += length + 1;
  return copy;
}

static TlValue *
add (TlChromeJson *self, TlValueType type)
{
  if (self->depth > 0)
    self->containers[self->depth - 1].n_members++;
  return tl_value_list_append (&self->values, g_steal_pointer (&self->key), type);
}

static int
on_null (void *self)
{
  add (self, TL_VALUE_NONE);
  return TRUE;
}

static int
on_boolean (void *self, int truth)
{
  add (self, TL_VALUE_BOOLEAN)->u = truth != 0;
  return TRUE;
}

static int
on_string (void *self, const unsigned char *bytes, size_t length)
{
  TlValue *value = add (self, TL_VALUE_STRING);

  value->bytes = copy_string (self, bytes, length);
  value->length = length;
  return TRUE;
}

static int
on_number (void *data, const char *bytes, size_t length)
{
  TlChromeJson *self = data;
  gboolean is_nan = length >= strlen (NAN_TEXT) &&
                    memcmp (bytes + length - strlen (NAN_TEXT), NAN_TEXT, strlen (NAN_TEXT)) == 0;

  if (is_nan)
    bytes = "NaN", length = strlen (bytes);
  if (self->depth == 1)
    return on_string (self, (const unsigned char *) bytes, length);

  const char *text = copy_string (self, bytes, length);
  TlValue *value = add (self, TL_VALUE_FLOAT);

  if (g_ascii_string_to_signed (text, 10, G_MININT64, G_MAXINT64, &value->i, NULL))
    value->type = TL_VALUE_SIGNED;
  else if (g_ascii_string_to_unsigned (text, 10, 0, G_MAXUINT64, &value->u, NULL))
    value->type = TL_VALUE_UNSIGNED;
  else
    value->f = g_ascii_strtod (text, NULL);
  return TRUE;
}

static int
on_key (void *data, const unsigned char *bytes, size_t length)
{
  TlChromeJson *self = data;

  self->key = copy_string (self, bytes, length);
  return TRUE;
}

static int
begin_container (TlChromeJson *self, TlValueType type)
{
  self->is_too_deep = self->depth == TL_CHROME_MAX_NESTING;
  if (self->is_too_deep)
    return FALSE;

  add (self, type);
  self->containers[self->depth++] = (Container){ .index = self->values.length - 1 };
  return TRUE;
}

static int
on_object (void *self)
{
  return begin_container (self, TL_VALUE_STRUCT);
}

static int
on_array (void *self)
{
  return begin_container (self, TL_VALUE_ARRAY);
}

static int
on_end (void *data)
{
  TlChromeJson *self = data;
  Container *container = &self->containers[--self->depth];

  tl_value_list_close (&self->values, container->index, container->n_members);
  return TRUE;
}

static void
restart_parser (TlChromeJson *self)
{
  static const yajl_callbacks callbacks = {
    .yajl_null = on_null,
    .yajl_boolean = on_boolean,
    .yajl_number = on_number,
    .yajl_string = on_string,
    .yajl_start_map = on_object,
    .yajl_map_key = on_key,
    .yajl_end_map = on_end,
    .yajl_start_array = on_array,
    .yajl_end_array = on_end,
  };

  g_clear_pointer (&self->parser, yajl_free);
  self->parser = yajl_alloc (&callbacks, NULL, self);
  self->depth = 0;
  self->key = NULL;
  yajl_config (self->parser, yajl_allow_multiple_values, 1);
  yajl_config (self->parser, yajl_dont_validate_strings, 1);
}

TlChromeJson *
tl_chrome_json_new (void)
{
  TlChromeJson *self = g_new0 (TlChromeJson, 1);

  self->strings = g_string_new (NULL);
  restart_parser (self);
  return self;
}

void
tl_chrome_json_free (TlChromeJson *self)
{
  yajl_free (self->parser);
  tl_value_list_clear (&self->values);
  g_string_free (self->strings, TRUE);
  g_free (self);
}

static const TlValue *
parse (TlChromeJson *self, const GString *text)
{
  self->is_too_deep = FALSE;
  tl_value_list_reset (&self->values);
  self->next_string = g_string_set_size (self->strings, 2 * text->len)->str;

  if (yajl_parse (self->parser, (const unsigned char *) text->str, text->len) == yajl_status_ok &&
      self->depth == 0)
    return self->values.items;

  restart_parser (self);
  return NULL;
}

static gboolean
is_word (const char *text, gsize length, const char *word)
{
  return length == strlen (word) && g_ascii_strncasecmp (text, word, length) == 0;
}

/* The words are Python's, or those of C's printf(). */
static GString *
replace_non_finite_words (const GString *text)
{
  GString *out = g_string_sized_new (text->len);
  gboolean is_in_string = FALSE;

  for (const char *at = text->str, *end = at + text->len; at < end;)
    {
      gsize length = 1;

      if (*at == '"')
        is_in_string = !is_in_string;
      else if (is_in_string)
        length += *at == '\\' && at + 1 < end;
      else
        while (g_ascii_isalpha (*at) && g_ascii_isalpha (at[length]))
          length++;

      if (is_word (at, length, "NaN"))
        g_string_append (out, NAN_TEXT);
      else if (is_word (at, length, "Infinity") || is_word (at, length, "inf"))
        g_string_append (out, INFINITY_TEXT);
      else
        g_string_append_len (out, at, length);
      at += length;
    }
  return out;
}

const TlValue *
tl_chrome_json_parse (TlChromeJson *self, const GString *text, TlChromeOmission *reason)
{
  *reason = TL_OMISSION_TOO_LARGE;
  if (text->len > TL_CHROME_MAX_EVENT_SIZE)
    return NULL;

  const TlValue *object = parse (self, text);

  if (object == NULL)
    {
      g_autoptr (GString) valid = replace_non_finite_words (text);

      object = parse (self, valid);
    }

  *reason = self->is_too_deep ? TL_OMISSION_TOO_DEEP : TL_OMISSION_INVALID;
  return object != NULL && object->type == TL_VALUE_STRUCT ? object : NULL;
}
