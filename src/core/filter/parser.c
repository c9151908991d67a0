/* any        = all { "||" all }
 * all        = unary { "&&" unary }
 * unary      = "!" unary | "(" any ")" | comparison | field | word { word }
 * comparison = operand relation operand
 *
 * The words "or", "and" and "not" stand for those signs, except as an operand or on their own.
 */
#include "core/base/errors.h"
#include "core/filter/lexer.h"
#include "core/text/text.h"

#include <errno.h>

#define MAX_DEPTH 64

typedef struct
{
  TlFilter *filter;
  TlTimeStyle style;
  TlTime origin;
  TlFilterToken token;    /* The next one. */
  TlFilterToken previous; /* TL_TOKEN_END at first. */
  guint depth;

  TlFilterSpan mistake;
  GError *error;
} Parser;

static TlFilterNode *parse_any (Parser *parser);

/* Returns: FALSE */
G_GNUC_PRINTF (3, 4)
static gboolean
fail (Parser *parser, TlFilterSpan span, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_autofree char *message = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  g_autofree char *printable = tl_text_to_printable (message, -1);

  parser->mistake = span;
  g_set_error_literal (&parser->error, TL_ERROR, TL_ERROR_USAGE, printable);
  return FALSE;
}

static gboolean
fail_expecting (Parser *parser, const char *expected)
{
  TlFilterToken token = parser->token;
  const char *start = parser->filter->text + token.span.start;

  if (token.kind == TL_TOKEN_OPEN_STRING)
    return fail (parser, token.span, "The closing quote is missing");
  if (token.kind == TL_TOKEN_NEAR_MISS)
    return fail (parser, token.span, "Write %s, not %.*s", token.meant, (int) token.span.length,
                 start);
  if (token.kind == TL_TOKEN_END)
    return fail (parser, token.span, "Expected %s at the end", expected);
  return fail (parser, token.span, "Expected %s, not “%.*s”", expected, (int) token.span.length,
               start);
}

static TlFilterToken
peek (Parser *parser)
{
  return tl_token_read (parser->filter->text, tl_token_get_end (parser->token));
}

static void
advance (Parser *parser)
{
  parser->previous = parser->token;
  parser->token = peek (parser);
}

static gboolean
is_at (Parser *parser, const char *word)
{
  return tl_token_is_word (parser->filter->text, parser->token, word);
}

/* The kind of the next token, with "and", "or" and "not" as the operators that they spell. */
static TlTokenKind
get_next_kind (Parser *parser)
{
  TlTokenKind after = peek (parser).kind;
  gboolean is_alone = parser->previous.kind == TL_TOKEN_END && after == TL_TOKEN_END;

  if (is_alone || after == TL_TOKEN_RELATION || after == TL_TOKEN_NEAR_MISS)
    return parser->token.kind;
  return is_at (parser, "and")   ? TL_TOKEN_AND
         : is_at (parser, "or")  ? TL_TOKEN_OR
         : is_at (parser, "not") ? TL_TOKEN_NOT
                                 : parser->token.kind;
}

static gboolean
accept (Parser *parser, TlTokenKind kind)
{
  if (get_next_kind (parser) != kind)
    return FALSE;

  advance (parser);
  return TRUE;
}

static gboolean
is_operand (TlFilterToken token)
{
  return token.kind == TL_TOKEN_WORD || token.kind == TL_TOKEN_STRING;
}

/* Operands */

/* Returns: TL_VALUE_NONE unless all of @word is a number, a duration, true or false. */
static TlValue
read_number (const char *word)
{
  const char *digits = word + (*word == '-' || *word == '+');
  guint base = g_ascii_strncasecmp (digits, "0x", 2) == 0 ? 16 : 10;
  TlValue number = { .type = *word == '-' ? TL_VALUE_SIGNED : TL_VALUE_UNSIGNED };
  char *end;

  if (g_str_equal (word, "true") || g_str_equal (word, "false"))
    return (TlValue){ .type = TL_VALUE_BOOLEAN, .u = *word == 't' };
  if (!g_ascii_isdigit (digits[*digits == '.']))
    return (TlValue){ .type = TL_VALUE_NONE };

  errno = 0;
  number.u = *word == '-' ? (guint64) g_ascii_strtoll (word, &end, base)
                          : g_ascii_strtoull (word, &end, base);
  if (*end == '\0' && errno == 0)
    return number;

  number.type = TL_VALUE_SIGNED;
  if (tl_duration_parse (word, &number.i, NULL))
    return number;

  number.f = g_ascii_strtod (word, &end);
  number.type = *end == '\0' ? TL_VALUE_FLOAT : TL_VALUE_NONE;
  return number;
}

static void
set_literal (TlOperand *operand, GString *content)
{
  operand->is_literal = TRUE;
  operand->text = (TlValue){ .type = TL_VALUE_STRING, .length = content->len };
  operand->text.bytes = g_string_free (content, FALSE);
}

/* Traces have fields and values called "host", as in `host=db1` and `fields.role == host`. So that
 * word is a variable only before a relation. */
static gboolean
names_variable (Parser *parser, TlFilterToken token, TlFilterVariable *variable)
{
  const char *text = parser->filter->text;
  g_autoptr (GString) word = tl_token_get_content (text, token);

  return token.kind == TL_TOKEN_WORD && tl_filter_variable_find (word->str, variable) &&
         (*variable != TL_FILTER_HOST ||
          tl_token_read (text, tl_token_get_end (token)).kind == TL_TOKEN_RELATION);
}

static gboolean
parse_operand (Parser *parser, TlOperand *operand)
{
  TlFilterToken token = parser->token;

  if (!is_operand (token))
    return fail_expecting (parser, "a value");

  g_autoptr (GString) content = tl_token_get_content (parser->filter->text, token);

  advance (parser);
  operand->span = token.span;
  operand->is_quoted = token.kind == TL_TOKEN_STRING;
  if (!names_variable (parser, token, &operand->variable))
    {
      if (token.kind == TL_TOKEN_WORD)
        operand->number = read_number (content->str);
      set_literal (operand, g_steal_pointer (&content));
    }
  else if (tl_filter_variable_is_field (operand->variable))
    {
      operand->path = g_strdup (strchr (content->str, '.') + 1);
      if (*operand->path == '\0')
        return fail (parser, token.span, "Expected a field's name after “%s”", content->str);
    }
  return TRUE;
}

/* Comparisons */

static gboolean
read_time (Parser *parser, TlOperand *literal, gboolean is_duration)
{
  const char *text = literal->text.bytes;
  g_autoptr (GError) error = NULL;

  literal->number.type = TL_VALUE_SIGNED;
  if (is_duration ? tl_duration_parse (text, &literal->number.i, &error)
                  : tl_time_parse (text, parser->style, parser->origin, &literal->number.i, &error))
    return TRUE;
  return fail (parser, literal->span, "%s", error->message);
}

static gboolean
compile_regex (Parser *parser, TlFilterNode *node)
{
  g_autoptr (GError) error = NULL;
  TlFilterSpan span = node->right.span;

  if (tl_filter_variable_is_number (node->left.variable))
    return fail (parser, node->left.span, "“%s” is a number, and ~ is for text",
                 tl_filter_variable_get_name (node->left.variable));
  if (!node->right.is_literal)
    return fail (parser, span, "Expected a regular expression in quotes");

  /* Raw, since text from a trace need not be UTF-8. */
  node->regex = g_regex_new (node->right.text.bytes, G_REGEX_RAW, 0, &error);
  return node->regex || fail (parser, span, "%s", error->message);
}

/* `submode == time` would never match, since the word names a variable and not the system call. */
static gboolean
check_variables_are_alike (Parser *parser, const TlFilterNode *node)
{
  TlFilterVariable left = node->left.variable, right = node->right.variable;

  if (tl_filter_variable_is_field (left) || tl_filter_variable_is_field (right) ||
      tl_filter_variable_is_number (left) == tl_filter_variable_is_number (right))
    return TRUE;
  return fail (parser, node->right.span,
               "“%s” is a variable of another type than “%s”. For text, put it in quotes",
               tl_filter_variable_get_name (right), tl_filter_variable_get_name (left));
}

static gboolean
check_right_operand (Parser *parser, TlFilterNode *node)
{
  TlFilterVariable variable = node->left.variable;
  TlOperand *right = &node->right;

  if (node->relation == TL_RELATION_LIKE || node->relation == TL_RELATION_UNLIKE)
    return compile_regex (parser, node);
  if (!right->is_literal)
    return check_variables_are_alike (parser, node);
  if (variable == TL_FILTER_TIME || variable == TL_FILTER_DURATION)
    return read_time (parser, right, variable == TL_FILTER_DURATION);
  if (tl_filter_variable_is_number (variable) && right->number.type == TL_VALUE_NONE)
    return fail (parser, right->span, "Expected a number, since “%s” is one",
                 tl_filter_variable_get_name (variable));
  return TRUE;
}

/* Turns `3 < cpu` into `cpu > 3`. */
static gboolean
put_variable_first (Parser *parser, TlFilterNode *node)
{
  static const TlRelation mirrors[] = {
    [TL_RELATION_EQUAL] = TL_RELATION_EQUAL,  [TL_RELATION_UNEQUAL] = TL_RELATION_UNEQUAL,
    [TL_RELATION_LESS] = TL_RELATION_GREATER, [TL_RELATION_AT_MOST] = TL_RELATION_AT_LEAST,
    [TL_RELATION_GREATER] = TL_RELATION_LESS, [TL_RELATION_AT_LEAST] = TL_RELATION_AT_MOST,
  };
  TlOperand left = node->left;

  if (!left.is_literal)
    return TRUE;
  if (node->right.is_literal || node->relation >= G_N_ELEMENTS (mirrors))
    return fail (parser, left.span, "“%s” is not a variable. For a field, write fields.%s",
                 left.text.bytes, left.text.bytes);

  node->left = node->right;
  node->right = left;
  node->relation = mirrors[node->relation];
  return TRUE;
}

/* As in "10 ms" or "1 000". */
static gboolean
check_number_is_whole (Parser *parser, const TlOperand *right)
{
  g_autoptr (GString) next = tl_token_get_content (parser->filter->text, parser->token);

  if (right->number.type == TL_VALUE_NONE || get_next_kind (parser) != TL_TOKEN_WORD)
    return TRUE;

  g_autofree char *joined = g_strconcat (right->text.bytes, next->str, NULL);

  return read_number (joined).type == TL_VALUE_NONE ||
         fail (parser, parser->token.span, "Write %s, without the space", joined);
}

static TlFilterNode *
parse_comparison (Parser *parser)
{
  TlFilterNode *node = tl_filter_add_node (parser->filter, TL_NODE_COMPARISON);

  if (!parse_operand (parser, &node->left))
    return NULL;

  node->relation = parser->token.relation;
  if (!accept (parser, TL_TOKEN_RELATION))
    {
      node->kind = TL_NODE_PRESENCE;
      return node;
    }

  gboolean is_valid = parse_operand (parser, &node->right) &&
                      check_number_is_whole (parser, &node->right) &&
                      put_variable_first (parser, node) && check_right_operand (parser, node);

  return is_valid ? node : NULL;
}

/* Words */

static gboolean
is_at_word (Parser *parser)
{
  TlFilterVariable variable;

  return is_operand (parser->token) && get_next_kind (parser) == parser->token.kind &&
         peek (parser).kind != TL_TOKEN_RELATION &&
         !(names_variable (parser, parser->token, &variable) &&
           tl_filter_variable_is_field (variable));
}

/* A field as events show it, fd=3 or comm="sh", is one word. But cpu=3 is a slip for cpu == 3. */
static TlFilterToken
take_word (Parser *parser)
{
  const char *text = parser->filter->text;
  TlFilterToken word = parser->token;
  TlFilterToken value = tl_token_read (text, tl_token_get_end (peek (parser)));
  guint end = tl_token_get_end (word);
  TlFilterVariable variable;

  if (word.kind == TL_TOKEN_WORD && text[end] == '=' && value.span.start == end + 1 &&
      is_operand (value) && !names_variable (parser, word, &variable))
    word.span.length = tl_token_get_end (value) - word.span.start;

  parser->token = word;
  advance (parser);
  return word;
}

/* "comm is bash" would otherwise be a search for three words. */
static gboolean
check_no_spelt_relation (Parser *parser)
{
  static const char *const relations[][2] = {
    { "is", "==" },  { "equals", "==" },  { "eq", "==" },     { "ne", "!=" },
    { "lt", "<" },   { "le", "<=" },      { "gt", ">" },      { "ge", ">=" },
    { "like", "~" }, { "contains", "~" }, { "matches", "~" },
  };
  TlFilterVariable variable;

  for (gsize i = 0; i < G_N_ELEMENTS (relations); i++)
    if (is_at (parser, relations[i][0]) && is_operand (peek (parser)) &&
        names_variable (parser, parser->previous, &variable))
      return fail (parser, parser->token.span,
                   "Write %s, not “%s”. To search for these words, put them in quotes",
                   relations[i][1], relations[i][0]);
  return TRUE;
}

/* Among plain words, as in "file not found", it could as well be one of them. */
static TlFilterNode *
reject_doubtful_not (Parser *parser, TlFilterSpan span)
{
  fail (parser, span,
        "“not” can be read in two ways here. Write ! to negate, or \"not\" in quotes to search for "
        "it");
  return NULL;
}

static TlFilterNode *
parse_words (Parser *parser)
{
  TlFilterNode *all = tl_filter_add_node (parser->filter, TL_NODE_ALL);

  while (is_at_word (parser))
    {
      if (!check_no_spelt_relation (parser))
        return NULL;

      TlFilterNode *node = tl_filter_add_node (parser->filter, TL_NODE_WORD);
      TlFilterToken word = take_word (parser);

      node->right.span = word.span;
      node->right.is_quoted = word.kind == TL_TOKEN_STRING;
      set_literal (&node->right,
                   g_string_ascii_down (tl_token_get_content (parser->filter->text, word)));
      g_ptr_array_add (all->children, node);
    }
  return is_at (parser, "not") ? reject_doubtful_not (parser, parser->token.span) : all;
}

/* Logic */

static TlFilterNode *
parse_brackets (Parser *parser, TlFilterSpan opening)
{
  TlFilterNode *node = parse_any (parser);

  if (node == NULL || accept (parser, TL_TOKEN_CLOSE))
    return node;

  if (parser->token.kind == TL_TOKEN_END)
    fail (parser, opening, "This bracket is never closed");
  else
    fail_expecting (parser, "&&, || or )");
  return NULL;
}

static TlFilterNode *
negate (Parser *parser, TlFilterNode *child)
{
  if (child == NULL)
    return NULL;

  TlFilterNode *node = tl_filter_add_node (parser->filter, TL_NODE_NOT);

  g_ptr_array_add (node->children, child);
  return node;
}

static TlFilterNode *
parse_unary (Parser *parser)
{
  TlFilterSpan span = parser->token.span;
  gboolean begins_with_not = parser->previous.kind == TL_TOKEN_END && is_at (parser, "not");
  TlFilterNode *node = NULL;

  if (++parser->depth > MAX_DEPTH)
    fail (parser, span, "The filter is nested more than %d deep", MAX_DEPTH);
  else if (accept (parser, TL_TOKEN_NOT))
    node = begins_with_not && is_at_word (parser) ? reject_doubtful_not (parser, span)
                                                  : negate (parser, parse_unary (parser));
  else if (accept (parser, TL_TOKEN_OPEN))
    node = parse_brackets (parser, span);
  else if (is_at_word (parser))
    node = parse_words (parser);
  else if (is_operand (parser->token) && get_next_kind (parser) == parser->token.kind)
    node = parse_comparison (parser);
  else
    fail_expecting (parser, "a condition or a word");
  parser->depth--;
  return node;
}

static TlFilterNode *
parse_list (Parser *parser, TlFilterNodeKind kind, TlTokenKind separator,
            TlFilterNode *(*parse_item) (Parser *parser))
{
  TlFilterNode *list = tl_filter_add_node (parser->filter, kind);

  do
    {
      TlFilterNode *item = parse_item (parser);

      if (item == NULL)
        return NULL;
      g_ptr_array_add (list->children, item);
    }
  while (accept (parser, separator));
  return list->children->len == 1 ? g_ptr_array_index (list->children, 0) : list;
}

static TlFilterNode *
parse_all (Parser *parser)
{
  return parse_list (parser, TL_NODE_ALL, TL_TOKEN_AND, parse_unary);
}

static TlFilterNode *
parse_any (Parser *parser)
{
  return parse_list (parser, TL_NODE_ANY, TL_TOKEN_OR, parse_all);
}

TlFilter *
tl_filter_parse (const char *text, TlTimeStyle style, TlTime origin, TlFilterSpan *mistake,
                 GError **error)
{
  g_autoptr (TlFilter) filter = tl_filter_new (text);
  Parser parser = { filter, style, origin, tl_token_read (text, 0) };

  filter->root = parser.token.kind == TL_TOKEN_END ? tl_filter_add_node (filter, TL_NODE_ALL)
                                                   : parse_any (&parser);
  if (filter->root && (parser.token.kind == TL_TOKEN_END || fail_expecting (&parser, "&& or ||")))
    return g_steal_pointer (&filter);

  if (mistake)
    *mistake = parser.mistake;
  g_propagate_error (error, parser.error);
  return NULL;
}
