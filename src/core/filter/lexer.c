#include "core/filter/lexer.h"

#include "core/text/text.h"

/* Each comes before any that it begins with. */
static const struct
{
  const char *text;
  TlTokenKind kind;
  TlRelation relation;
  const char *meant;
} operators[] = {
  { "===", TL_TOKEN_NEAR_MISS, .meant = "==" },
  { "!==", TL_TOKEN_NEAR_MISS, .meant = "!=" },
  { "<>", TL_TOKEN_NEAR_MISS, .meant = "!=" },
  { "=<", TL_TOKEN_NEAR_MISS, .meant = "<=" },
  { "=>", TL_TOKEN_NEAR_MISS, .meant = ">=" },
  { "=~", TL_TOKEN_NEAR_MISS, .meant = "~" },
  { "~=", TL_TOKEN_NEAR_MISS, .meant = "~" },
  { "==", TL_TOKEN_RELATION, TL_RELATION_EQUAL },
  { "!=", TL_TOKEN_RELATION, TL_RELATION_UNEQUAL },
  { "!~", TL_TOKEN_RELATION, TL_RELATION_UNLIKE },
  { "<=", TL_TOKEN_RELATION, TL_RELATION_AT_MOST },
  { ">=", TL_TOKEN_RELATION, TL_RELATION_AT_LEAST },
  { "<", TL_TOKEN_RELATION, TL_RELATION_LESS },
  { ">", TL_TOKEN_RELATION, TL_RELATION_GREATER },
  { "≠", TL_TOKEN_RELATION, TL_RELATION_UNEQUAL },
  { "≤", TL_TOKEN_RELATION, TL_RELATION_AT_MOST },
  { "≥", TL_TOKEN_RELATION, TL_RELATION_AT_LEAST },
  { "~", TL_TOKEN_RELATION, TL_RELATION_LIKE },
  { "&&", TL_TOKEN_AND },
  { "||", TL_TOKEN_OR },
  { "!", TL_TOKEN_NOT },
  { "(", TL_TOKEN_OPEN },
  { ")", TL_TOKEN_CLOSE },
  { "=", TL_TOKEN_NEAR_MISS, .meant = "==" },
  { "&", TL_TOKEN_NEAR_MISS, .meant = "&&" },
  { "|", TL_TOKEN_NEAR_MISS, .meant = "||" },
};

/* Editors and chat programs curl quotes, not always both of a pair. So any of a family closes a
 * curly one, while only itself closes a straight one, which can then hold curly ones. */
static const char *const double_quotes[] = { "\"", "“", "”", "„", "«", "»", "″", NULL };
static const char *const single_quotes[] = { "'", "‘", "’", "‚", "`", "´", "′", NULL };

/* Returns: the length of the one of @quotes that @text begins with, or 0. */
static guint
match_quote (const char *text, const char *const *quotes)
{
  for (; *quotes != NULL; quotes++)
    if (strncmp (text, *quotes, strlen (*quotes)) == 0)
      return strlen (*quotes);
  return 0;
}

static guint
match_opening_quote (const char *text)
{
  return match_quote (text, double_quotes) + match_quote (text, single_quotes);
}

static gboolean
is_straight_quote (char c)
{
  return c == '"' || c == '\'';
}

static guint
match_closing_quote (const char *text, const char *opening)
{
  if (is_straight_quote (*opening))
    return *text == *opening;
  return match_quote (text, match_quote (opening, double_quotes) ? double_quotes : single_quotes);
}

/* Returns: where the content of the string at @start ends. */
static const char *
find_string_end (const char *start)
{
  const char *next = start + match_opening_quote (start);

  while (*next != '\0' && !match_closing_quote (next, start))
    next += next[0] == '\\' && next[1] != '\0' ? 2 : 1;
  return next;
}

static gboolean
read_operator (const char *start, TlFilterToken *token)
{
  for (gsize i = 0; i < G_N_ELEMENTS (operators); i++)
    if (strncmp (start, operators[i].text, strlen (operators[i].text)) == 0)
      {
        token->kind = operators[i].kind;
        token->relation = operators[i].relation;
        token->meant = operators[i].meant;
        token->span.length = strlen (operators[i].text);
        return TRUE;
      }
  return FALSE;
}

/* A curly single quote within a word is an apostrophe. */
static gboolean
ends_word (const char *text)
{
  return *text == '\0' || *text == '\'' || match_quote (text, double_quotes) ||
         tl_text_count_spaces (text) > 0 || read_operator (text, &(TlFilterToken){ 0 });
}

TlFilterToken
tl_token_read (const char *text, guint offset)
{
  offset += tl_text_count_spaces (text + offset);

  const char *start = text + offset;
  TlFilterToken token = { .kind = TL_TOKEN_END, .span = { offset, 0 } };

  if (*start == '\0' || read_operator (start, &token))
    return token;

  if (match_opening_quote (start))
    {
      const char *end = find_string_end (start);

      token.kind = *end != '\0' ? TL_TOKEN_STRING : TL_TOKEN_OPEN_STRING;
      token.span.length = end - start + match_closing_quote (end, start);
      return token;
    }

  token.kind = TL_TOKEN_WORD;
  while (!ends_word (start + token.span.length))
    token.span.length++;
  return token;
}

gboolean
tl_token_is_word (const char *text, TlFilterToken token, const char *word)
{
  return token.kind == TL_TOKEN_WORD && token.span.length == strlen (word) &&
         g_ascii_strncasecmp (text + token.span.start, word, token.span.length) == 0;
}

/* Returns: how many bytes it took. An escape that is not ours stays, for regular expressions. */
static guint
append_escape (GString *out, const char *escape)
{
  char c = escape[1];

  if (c == 'x' && g_ascii_isxdigit (escape[2]) && g_ascii_isxdigit (escape[3]))
    {
      g_string_append_c (out,
                         g_ascii_xdigit_value (escape[2]) * 16 + g_ascii_xdigit_value (escape[3]));
      return strlen ("\\xff");
    }

  if (c == 't' || c == 'n')
    g_string_append_c (out, c == 't' ? '\t' : '\n');
  else if (c == '\\' || is_straight_quote (c))
    g_string_append_c (out, c);
  else
    g_string_append_len (out, escape, 2);
  return 2;
}

GString *
tl_token_get_content (const char *text, TlFilterToken token)
{
  const char *next = text + token.span.start;

  if (token.kind != TL_TOKEN_STRING && token.kind != TL_TOKEN_OPEN_STRING)
    return g_string_new_len (next, token.span.length);

  const char *end = find_string_end (next);
  GString *content = g_string_new (NULL);

  for (next += match_opening_quote (next); next < end;)
    if (*next == '\\' && next + 1 < end)
      next += append_escape (content, next);
    else
      g_string_append_c (content, *next++);
  return content;
}
