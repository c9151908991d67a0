#include "readers/chrome/json.h"

#include <string.h>
#include <yajl/yajl_parse.h>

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
  if (self->depth == TL_CHROME_MAX_NESTING)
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

const TlValue *
tl_chrome_json_parse (TlChromeJson *self, const GString *text)
{
  tl_value_list_reset (&self->values);
  self->next_string = g_string_set_size (self->strings, 2 * text->len)->str;

  if (yajl_parse (self->parser, (const unsigned char *) text->str, text->len) == yajl_status_ok &&
      self->depth == 0)
    return self->values.items;

  restart_parser (self);
  return NULL;
}
