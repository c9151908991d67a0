/* Mistakes in a filter that parses: those that only a traceset's vocabulary shows, and conditions
 * that mean something else than they seem to. */
#include "core/base/errors.h"
#include "core/filter/syntax.h"
#include "core/filter/vocabulary-private.h"
#include "core/text/text.h"

/* What the fields of one name hold, over all event classes. */
typedef enum
{
  HOLDS_NUMBERS = 1 << 0,
  HOLDS_TEXT = 1 << 1,
  HOLDS_OTHER = 1 << 2,
} Holding;

/* Returns: 0 for a variable, and for a member of a field. */
static Holding
survey_field (TlVocabulary *self, const TlOperand *operand)
{
  TlScope scope = operand->variable == TL_FILTER_FIELDS ? TL_SCOPE_PAYLOAD : TL_SCOPE_CONTEXT;
  Holding holding = 0;

  for (guint i = 0; operand->path != NULL && i < self->classes->len; i++)
    {
      const TlField *field =
          tl_event_class_find_field (g_ptr_array_index (self->classes, i), scope, operand->path);

      if (field == NULL)
        continue;
      if (field->type == TL_VALUE_SIGNED || field->type == TL_VALUE_UNSIGNED ||
          field->type == TL_VALUE_FLOAT)
        holding |= HOLDS_NUMBERS;
      else
        holding |= field->type == TL_VALUE_STRING ? HOLDS_TEXT : HOLDS_OTHER;
    }
  return holding;
}

static gboolean
compares_with_literal (const TlFilterNode *node)
{
  return node->kind == TL_NODE_COMPARISON && node->right.is_literal && node->regex == NULL;
}

static gboolean
is_equality (const TlFilterNode *node)
{
  return node->relation == TL_RELATION_EQUAL || node->relation == TL_RELATION_UNEQUAL;
}

static gboolean
compares_field_with_text (const TlFilterNode *node)
{
  return compares_with_literal (node) && node->left.path != NULL &&
         node->right.number.type == TL_VALUE_NONE;
}

static gboolean
matches (const TlOperand *literal, const char *pattern)
{
  return g_regex_match_simple (pattern, literal->text.bytes, G_REGEX_RAW, 0);
}

/* Such as 1k, 4KiB, 1,000 or 50%. Whether k is 1000 or 1024, and whether a comma groups digits or
 * begins the decimals, depends on who writes. */
static gboolean
looks_like_amount (const TlOperand *literal)
{
  return !literal->is_quoted && matches (literal, "^([-+]|−|–)?[0-9][0-9,_.]*[A-Za-z%]{0,3}$") &&
         !matches (literal, "\\..*\\.");
}

/* Only the label of an enumeration could equal a number, and labels look like names. */
static gboolean
could_be_label (const TlOperand *literal)
{
  return literal->is_quoted ? !matches (literal, "^[-+]?[0-9][0-9,_.]*$|^0x[[:xdigit:]]+$")
                            : matches (literal, "^[A-Za-z_]");
}

/* Puts @name in the place of the one "%s". */
static char *
say (const char *format, const char *name)
{
  g_autofree char *printable = tl_text_to_printable (name, -1);
  GString *sentence = g_string_new (format);

  g_string_replace (sentence, "%s", printable, 1);
  return g_string_free (sentence, FALSE);
}

static char *
explain_non_number (const TlOperand *literal)
{
  return say (literal->is_quoted
                  ? "The field is a number, and “%s” in quotes is text"
                  : "“%s” is not a number. Write plain digits, such as 1000, or text in quotes",
              literal->text.bytes);
}

static gboolean
is_false_number (TlVocabulary *self, const TlFilterNode *node)
{
  if (!compares_field_with_text (node))
    return FALSE;
  if (survey_field (self, &node->left) == HOLDS_NUMBERS)
    return !is_equality (node) || !could_be_label (&node->right);
  return !is_equality (node) && looks_like_amount (&node->right);
}

gboolean
tl_vocabulary_check_numbers (TlVocabulary *self, const TlFilter *filter, TlFilterSpan *span,
                             GError **error)
{
  for (guint i = 0; i < filter->nodes->len; i++)
    {
      const TlFilterNode *node = g_ptr_array_index (filter->nodes, i);

      if (is_false_number (self, node))
        {
          g_autofree char *message = explain_non_number (&node->right);

          *span = node->right.span;
          return tl_fail (error, TL_ERROR_USAGE, "%s", message);
        }
    }
  return TRUE;
}

static char *
check_field (TlVocabulary *self, const TlOperand *operand)
{
  if (operand->path == NULL)
    return NULL;

  g_autofree char *top = g_strndup (operand->path, strcspn (operand->path, ".["));
  GHashTable *names = self->values[operand->variable];

  if (g_hash_table_contains (names, top) || g_hash_table_contains (names, operand->path))
    return NULL;
  return say (operand->variable == TL_FILTER_FIELDS ? "No event has the field “%s”"
                                                    : "No event has the context “%s”",
              top);
}

/* Each of these returns a sentence about the right operand of @node, or NULL. */

static char *
check_wildcard (TlVocabulary *self, const TlFilterNode *node)
{
  gboolean is_sought =
      node->kind == TL_NODE_WORD || (compares_with_literal (node) && is_equality (node));

  if (!is_sought || !matches (&node->right, "^\\*\\w|\\w[-:/.]?\\*$"))
    return NULL;
  return say ("The * in “%s” stands for itself. For a pattern, use ~ and a regular expression",
              node->right.text.bytes);
}

static char *
check_value (TlVocabulary *self, const TlFilterNode *node)
{
  /* Those whose values are all known. */
  static const char *const complaints[TL_FILTER_N_VARIABLES] = {
    [TL_FILTER_NAME] = "No event is called “%s”",
    [TL_FILTER_TRACE] = "No trace is called “%s”",
    [TL_FILTER_CHANNEL] = "No channel is called “%s”",
    [TL_FILTER_HOST] = "No host is called “%s”",
    [TL_FILTER_MODE] = "There is no mode “%s”",
    [TL_FILTER_STATUS] = "There is no status “%s”",
  };
  TlFilterVariable variable = node->left.variable;

  if (!compares_with_literal (node) || !is_equality (node) || !complaints[variable] ||
      g_hash_table_contains (self->values[variable], node->right.text.bytes))
    return NULL;
  return say (complaints[variable], node->right.text.bytes);
}

static char *
check_time (TlVocabulary *self, const TlFilterNode *node)
{
  if (!compares_with_literal (node) || node->left.variable != TL_FILTER_TIME)
    return NULL;

  g_autofree char *words = tl_time_explain_outside (node->right.number.i, self->events);

  return words ? g_strconcat ("This time ", words, NULL) : NULL;
}

static char *
check_type (TlVocabulary *self, const TlFilterNode *node)
{
  if (!compares_with_literal (node) || node->left.path == NULL)
    return NULL;

  gboolean is_text = survey_field (self, &node->left) == HOLDS_TEXT;

  if (node->right.number.type == TL_VALUE_NONE)
    return !is_text && looks_like_amount (&node->right) ? explain_non_number (&node->right) : NULL;
  if (is_text && !is_equality (node))
    return say ("The field “%s” is text, so it is compared letter by letter", node->left.path);
  return NULL;
}

/* Returns: (nullable): the 2 of "cpu == 1 || 2", which is a search for that word. */
static const TlFilterNode *
find_stray_alternative (const TlFilterNode *node)
{
  for (guint i = 1; node->kind == TL_NODE_ANY && i < node->children->len; i++)
    {
      const TlFilterNode *before = g_ptr_array_index (node->children, i - 1);
      const TlFilterNode *words = g_ptr_array_index (node->children, i);
      const TlFilterNode *word = words->kind == TL_NODE_ALL && words->children->len == 1
                                     ? g_ptr_array_index (words->children, 0)
                                     : NULL;

      if (word != NULL && compares_with_literal (before) && is_equality (before) &&
          (before->right.is_quoted ? word->right.is_quoted
                                   : before->right.number.type != TL_VALUE_NONE &&
                                         matches (&word->right, "^-?[0-9]+$")))
        return word;
    }
  return NULL;
}

static char *
check_node (TlVocabulary *self, const TlFilterNode *node, TlFilterSpan *span)
{
  static char *(*const checks[]) (TlVocabulary *, const TlFilterNode *) = {
    check_wildcard,
    check_value,
    check_time,
    check_type,
  };
  const TlFilterNode *stray = find_stray_alternative (node);

  if (stray != NULL)
    {
      *span = stray->right.span;
      return say ("“%s” is searched for as a word. To compare with it, repeat the variable",
                  stray->right.text.bytes);
    }

  char *slip = check_field (self, &node->left);

  *span = slip ? node->left.span : node->right.span;
  if (slip == NULL)
    slip = check_field (self, &node->right);
  for (gsize i = 0; i < G_N_ELEMENTS (checks) && slip == NULL; i++)
    slip = checks[i](self, node);
  return slip;
}

char *
tl_vocabulary_find_slip (TlVocabulary *self, const TlFilter *filter, TlFilterSpan *span)
{
  char *slip = NULL;

  for (guint i = 0; i < filter->nodes->len && slip == NULL; i++)
    slip = check_node (self, g_ptr_array_index (filter->nodes, i), span);
  return slip;
}
