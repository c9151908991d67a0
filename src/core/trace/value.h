/* Decoded field values, the same for every format.
 *
 * Values describe themselves and lie in one flat list, each container before its members, so that
 * decoding an event allocates nothing. A variant appears as its chosen option under the variant's
 * name, and an absent optional as TL_VALUE_NONE. */
#pragma once

#include "core/base/hints.h"

#include <glib.h>

typedef enum
{
  TL_VALUE_NONE,
  TL_VALUE_UNSIGNED,
  TL_VALUE_SIGNED,
  TL_VALUE_BOOLEAN,
  TL_VALUE_FLOAT,
  TL_VALUE_STRING,
  TL_VALUE_BLOB,
  TL_VALUE_STRUCT,
  TL_VALUE_ARRAY,
} TlValueType;

/* Whether its values are read from @u or @i. */
static inline gboolean
tl_value_type_is_integer (TlValueType type)
{
  return type == TL_VALUE_UNSIGNED || type == TL_VALUE_SIGNED || type == TL_VALUE_BOOLEAN;
}

static inline gboolean
tl_value_type_is_number (TlValueType type)
{
  return tl_value_type_is_integer (type) || type == TL_VALUE_FLOAT;
}

/* Names the integers from @low to @high inclusive, compared with the value's signedness. */
typedef struct
{
  const char *name;
  guint64 low;
  guint64 high;
} TlLabel;

typedef struct
{
  TlLabel *items;
  guint n_items;
  gboolean are_flags; /* The bounds are bit numbers: a label holds if any of its bits is set. */
} TlLabels;

typedef struct
{
  const char *name; /* NULL for an array's element. */
  union
  {
    guint64 u; /* Also a boolean. */
    gint64 i;
    double f;
    const char *bytes; /* @length of them: not terminated, and not always valid UTF-8. */
  };
  const TlLabels *labels; /* Nullable. */
  guint32 length;         /* Bytes of a string or blob; direct members of a container. */
  guint32 span;           /* How many values this one takes in the list, itself included. */
  guint8 type;            /* TlValueType */
  guint8 base;            /* How an integer prefers to be shown: 2, 8, 10 or 16. */
} TlValue;

typedef struct
{
  TlValue *items;
  guint length;
  guint capacity;
  GStringChunk *copies;
} TlValueList;

void tl_value_list_reset (TlValueList *list);
void tl_value_list_clear (TlValueList *list);
void tl_value_list_grow (TlValueList *list);

/* Keeps bytes that are not in the event's own buffer, such as converted text, until the reset. */
const char *tl_value_list_copy (TlValueList *list, const char *bytes, gsize length);

/* The result moves at the next append: remember a container by its index. */
static inline TlValue *
tl_value_list_append (TlValueList *list, const char *name, TlValueType type)
{
  if (TL_UNLIKELY (list->length == list->capacity))
    tl_value_list_grow (list);

  TlValue *value = &list->items[list->length++];
  *value = (TlValue){ .name = name, .span = 1, .type = type, .base = 10 };
  return value;
}

/* Ends the container at @index, whose members are the values appended after it. */
static inline void
tl_value_list_close (TlValueList *list, guint index, guint n_members)
{
  list->items[index].length = n_members;
  list->items[index].span = list->length - index;
}

/* The value after @value and all its members. A container's first member is `container + 1`. */
static inline const TlValue *
tl_value_next (const TlValue *value)
{
  return value + value->span;
}

gboolean tl_value_has_label (const TlValue *value, const TlLabel *label);

/* @value is nullable. Returns: FALSE, leaving @number alone, if it is not a number. */
static inline gboolean
tl_value_get_number (const TlValue *value, double *number)
{
  if (value == NULL || !tl_value_type_is_number (value->type))
    return FALSE;

  *number = value->type == TL_VALUE_FLOAT    ? value->f
            : value->type == TL_VALUE_SIGNED ? (double) value->i
                                             : (double) value->u;
  return TRUE;
}
