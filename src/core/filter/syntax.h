/* The tree that a filter is parsed into. Private to this folder. */
#pragma once

#include "core/base/ids.h"
#include "core/filter/filter.h"
#include "core/trace/value.h"

#include <string.h>

typedef enum
{
  TL_RELATION_EQUAL,
  TL_RELATION_UNEQUAL,
  TL_RELATION_LESS,
  TL_RELATION_AT_MOST,
  TL_RELATION_GREATER,
  TL_RELATION_AT_LEAST,
  TL_RELATION_LIKE,
  TL_RELATION_UNLIKE,
} TlRelation;

typedef struct
{
  TlFilterSpan span;
  gboolean is_literal;
  gboolean is_quoted;

  TlFilterVariable variable;
  char *path; /* What follows "fields." or "context.". */

  /* A literal is text, and may also be a number. The value it is compared with decides which. */
  TlValue text;
  TlValue number; /* TL_VALUE_NONE if it is none. */
} TlOperand;

typedef enum
{
  TL_NODE_ALL,
  TL_NODE_ANY,
  TL_NODE_NOT,
  TL_NODE_COMPARISON, /* Its left operand is a variable. */
  TL_NODE_PRESENCE,   /* Whether the field in its left operand exists. */
  TL_NODE_WORD,       /* A search for its right operand, a lower-case literal. */
} TlFilterNodeKind;

typedef struct
{
  TlFilterNodeKind kind;
  guint index; /* In the filter's nodes. */
  GPtrArray *children;
  TlOperand left;
  TlRelation relation;
  TlOperand right;
  GRegex *regex;
} TlFilterNode;

struct _TlFilter
{
  char *text;
  GPtrArray *nodes; /* Owns all nodes. The leaves are in the order of the text. */
  TlFilterNode *root;
};

TlFilter *tl_filter_new (const char *text);
TlFilterNode *tl_filter_add_node (TlFilter *self, TlFilterNodeKind kind);

/* "cpu", or "fields." for a family of them. */
const char *tl_filter_variable_get_name (TlFilterVariable variable);
gboolean tl_filter_variable_is_number (TlFilterVariable variable);
gboolean tl_filter_variable_find (const char *word, TlFilterVariable *variable);

static inline gboolean
tl_filter_variable_is_field (TlFilterVariable variable)
{
  return variable == TL_FILTER_FIELDS || variable == TL_FILTER_CONTEXT;
}

/* These are TL_VALUE_NONE for NULL or empty text, and for a negative identifier. */

static inline TlValue
tl_filter_text_value (const char *text)
{
  return text && *text
             ? (TlValue){ .type = TL_VALUE_STRING, .bytes = text, .length = strlen (text) }
             : (TlValue){ .type = TL_VALUE_NONE };
}

static inline TlValue
tl_filter_id_value (gint64 id)
{
  return (TlValue){ .type = id == TL_ID_NONE ? TL_VALUE_NONE : TL_VALUE_SIGNED, .i = id };
}
