#include "core/filter/judge.h"

#include "core/text/value-format.h"

#include <math.h>

/* Names repeat, and a regular expression is slow: each remembers its answers for short texts. */
#define N_ANSWERS 1024
#define MAX_ANSWERED_LENGTH 30

typedef struct
{
  char text[MAX_ANSWERED_LENGTH];
  guint8 size; /* The length plus one; 0 while unused. */
  guint8 matches;
} Answer;

struct _TlJudge
{
  TlFilter *filter;
  Answer **answers; /* By node. */
  GString *scratch;
};

/* The outcomes of comparing two values, as bits. */
typedef enum
{
  LESS = 1 << 0,
  EQUAL = 1 << 1,
  GREATER = 1 << 2,
  UNORDERED = 1 << 3,
} Order;

#define ORDER_OF(a, b) ((a) < (b) ? LESS : (a) > (b) ? GREATER : EQUAL)

static const Order accepted_orders[TL_RELATION_UNLIKE + 1] = {
  [TL_RELATION_EQUAL] = EQUAL,     [TL_RELATION_UNEQUAL] = LESS | GREATER | UNORDERED,
  [TL_RELATION_LESS] = LESS,       [TL_RELATION_AT_MOST] = LESS | EQUAL,
  [TL_RELATION_GREATER] = GREATER, [TL_RELATION_AT_LEAST] = GREATER | EQUAL,
};

TlJudge *
tl_judge_new (TlFilter *filter)
{
  TlJudge *self = g_new (TlJudge, 1);

  self->filter = tl_filter_ref (filter);
  self->answers = g_new0 (Answer *, filter->nodes->len);
  self->scratch = g_string_new (NULL);
  return self;
}

void
tl_judge_free (TlJudge *self)
{
  for (guint i = 0; i < self->filter->nodes->len; i++)
    g_free (self->answers[i]);
  g_free (self->answers);
  g_string_free (self->scratch, TRUE);
  tl_filter_unref (self->filter);
  g_free (self);
}

static double
to_double (const TlValue *value)
{
  if (value->type == TL_VALUE_FLOAT)
    return value->f;
  return value->type == TL_VALUE_SIGNED ? (double) value->i : (double) value->u;
}

static Order
order_numbers (const TlValue *a, const TlValue *b)
{
  if (a->type == TL_VALUE_FLOAT || b->type == TL_VALUE_FLOAT)
    return isunordered (to_double (a), to_double (b)) ? UNORDERED
                                                      : ORDER_OF (to_double (a), to_double (b));

  gboolean is_a_negative = a->type == TL_VALUE_SIGNED && a->i < 0;
  gboolean is_b_negative = b->type == TL_VALUE_SIGNED && b->i < 0;

  if (is_a_negative != is_b_negative)
    return is_a_negative ? LESS : GREATER;
  return ORDER_OF (a->u, b->u);
}

static Order
order_texts (const TlValue *a, const TlValue *b)
{
  guint length = MIN (a->length, b->length);
  int difference = length > 0 ? memcmp (a->bytes, b->bytes, length) : 0;

  return difference ? ORDER_OF (difference, 0) : ORDER_OF (a->length, b->length);
}

static gboolean
has_label_named (const TlValue *value, const TlValue *name)
{
  for (guint i = 0; value->labels && i < value->labels->n_items; i++)
    {
      const TlLabel *label = &value->labels->items[i];
      TlValue text = tl_filter_text_value (label->name);

      if (tl_value_has_label (value, label) && order_texts (&text, name) == EQUAL)
        return TRUE;
    }
  return FALSE;
}

static Order
order_values (const TlValue *a, const TlValue *b)
{
  if (tl_value_type_is_number (a->type) && tl_value_type_is_number (b->type))
    return order_numbers (a, b);
  if (b->type != TL_VALUE_STRING)
    return UNORDERED;
  if (a->type == TL_VALUE_STRING)
    return order_texts (a, b);
  return has_label_named (a, b) ? EQUAL : UNORDERED;
}

/* Returns: a string's own bytes, or any other value as it is shown. */
static TlValue
to_text (TlJudge *self, const TlValue *value)
{
  if (value->type == TL_VALUE_STRING)
    return *value;

  self->scratch->len = 0;
  tl_value_append_text (self->scratch, value);
  return (TlValue){ .bytes = self->scratch->str, .length = self->scratch->len };
}

static gboolean
run_regex (const TlFilterNode *node, TlValue text)
{
  return g_regex_match_full (node->regex, text.length ? text.bytes : "", text.length, 0, 0, NULL,
                             NULL);
}

static gboolean
match_regex (TlJudge *self, const TlFilterNode *node, TlValue text)
{
  if (text.length == 0 || text.length > MAX_ANSWERED_LENGTH)
    return run_regex (node, text);

  if (self->answers[node->index] == NULL)
    self->answers[node->index] = g_new0 (Answer, N_ANSWERS);

  guint hash = 0;

  for (guint i = 0; i < text.length; i++)
    hash = hash * 33 + (guchar) text.bytes[i];

  Answer *answer = &self->answers[node->index][hash % N_ANSWERS];

  if (answer->size != text.length + 1 || memcmp (answer->text, text.bytes, text.length) != 0)
    {
      memcpy (answer->text, text.bytes, text.length);
      answer->size = text.length + 1;
      answer->matches = run_regex (node, text);
    }
  return answer->matches;
}

/* Events show an octal integer as 0755, and a negative hexadecimal one as its bits. Returns: the
 * unsigned @literal, read in those ways if it begins with 0. @field is not shown in decimal. */
static TlValue
read_as_shown (const TlOperand *literal, const TlValue *field)
{
  const char *text = literal->text.bytes;
  TlValue number = literal->number;

  if (*text == '0' && field->base == 8 && strspn (text, "01234567") == literal->text.length)
    number.u = g_ascii_strtoull (text, NULL, 8);
  if (*text == '0' && field->type == TL_VALUE_SIGNED)
    number.type = TL_VALUE_SIGNED;
  return number;
}

static gboolean
is_container (const TlValue *value)
{
  return value != NULL && (value->type == TL_VALUE_STRUCT || value->type == TL_VALUE_ARRAY);
}

/* One of @left and @right is a container. */
static gboolean
compare_members (TlJudge *self, const TlFilterNode *node, const TlValue *left, const TlValue *right)
{
  const TlValue *container = is_container (left) ? left : right;

  for (const TlValue *member = container + 1; member < tl_value_next (container);
       member = tl_value_next (member))
    if (container == left ? tl_judge_compare (self, node, member, right)
                          : tl_judge_compare (self, node, left, member))
      return TRUE;
  return FALSE;
}

gboolean
tl_judge_compare (TlJudge *self, const TlFilterNode *node, const TlValue *left,
                  const TlValue *right)
{
  if (left->type == TL_VALUE_NONE || (right && right->type == TL_VALUE_NONE))
    return FALSE;
  if (is_container (left) || is_container (right))
    return compare_members (self, node, left, right);
  if (node->regex)
    return match_regex (self, node, to_text (self, left)) == (node->relation == TL_RELATION_LIKE);

  TlValue shown;

  if (right == NULL)
    right = tl_value_type_is_number (left->type) && node->right.number.type != TL_VALUE_NONE
                ? &node->right.number
                : &node->right.text;
  if (left->base != 10 && left->base != 0 && right == &node->right.number &&
      right->type == TL_VALUE_UNSIGNED)
    {
      shown = read_as_shown (&node->right, left);
      right = &shown;
    }
  return (order_values (left, right) & accepted_orders[node->relation]) != 0;
}

static inline char
to_lower (char c)
{
  return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

gboolean
tl_word_is_in (const TlFilterNode *node, const char *text, gsize length)
{
  const TlValue *word = &node->right.text;

  for (gsize start = 0; start + word->length <= length; start++)
    {
      guint i = 0;

      while (i < word->length && to_lower (text[start + i]) == word->bytes[i])
        i++;
      if (i == word->length)
        return TRUE;
    }
  return FALSE;
}

gboolean
tl_judge_search (TlJudge *self, const TlFilterNode *node, const TlValue *value)
{
  if (value->type == TL_VALUE_NONE)
    return FALSE;

  TlValue text = to_text (self, value);

  return tl_word_is_in (node, text.bytes, text.length);
}

gboolean
tl_judge_compare_each (TlJudge *self, const TlFilterNode *node, const char *const *texts,
                       const TlValue *right)
{
  gboolean needs_all =
      node->relation == TL_RELATION_UNEQUAL || node->relation == TL_RELATION_UNLIKE;

  if (node->kind == TL_NODE_PRESENCE)
    return *texts != NULL;

  for (; *texts != NULL; texts++)
    {
      TlValue left = tl_filter_text_value (*texts);

      if (tl_judge_compare (self, node, &left, right) != needs_all)
        return !needs_all;
    }
  return needs_all;
}
