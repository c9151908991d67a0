#include "core/filter/lexer.h"

/* Each comes before any that it begins with. */
static const struct
{
  const char *text;
  TlTokenKind kind;
  TlRelation relation;
} operators[] = {
  { "==", TL_TOKEN_RELATION, TL_RELATION_EQUAL },
  { "!=", TL_TOKEN_RELATION, TL_RELATION_UNEQUAL },
  { "!~", TL_TOKEN_RELATION, TL_RELATION_UNLIKE },
  { "<=", TL_TOKEN_RELATION, TL_RELATION_AT_MOST },
  { ">=", TL_TOKEN_RELATION, TL_RELATION_AT_LEAST },
  { "<", TL_TOKEN_RELATION, TL_RELATION_LESS },
  { ">", TL_TOKEN_RELATION, TL_RELATION_GREATER },
  { "~", TL_TOKEN_RELATION, TL_RELATION_LIKE },
  { "&&", TL_TOKEN_AND },
  { "||", TL_TOKEN_OR },
  { "!", TL_TOKEN_NOT },
  { "(", TL_TOKEN_OPEN },
  { ")", TL_TOKEN_CLOSE },
  { "=", TL_TOKEN_HALF_OPERATOR },
  { "&", TL_TOKEN_HALF_OPERATOR },
  { "|", TL_TOKEN_HALF_OPERATOR },
};

static gboolean
is_quote (char c)
{
  return c == '"' || c == '\'';
}

static void
read_string (const char *start, TlToken *token)
{
  guint length = 1;

  while (start[length] && start[length] != *start)
    length += start[length] == '\\' && start[length + 1] ? 2 : 1;
  token->kind = start[length] ? TL_TOKEN_STRING : TL_TOKEN_OPEN_STRING;
  token->span.length = length + (token->kind == TL_TOKEN_STRING);
}

TlToken
tl_token_read (const char *text, guint offset)
{
  while (g_ascii_isspace (text[offset]))
    offset++;

  const char *start = text + offset;
  TlToken token = { .kind = TL_TOKEN_END, .span = { offset, 0 } };

  for (gsize i = 0; i < G_N_ELEMENTS (operators); i++)
    if (strncmp (start, operators[i].text, strlen (operators[i].text)) == 0)
      return (TlToken){ operators[i].kind,
                        operators[i].relation,
                        { offset, strlen (operators[i].text) } };

  if (is_quote (*start))
    read_string (start, &token);
  else if (*start)
    {
      token.kind = TL_TOKEN_WORD;
      token.span.length = strcspn (start, " \t\n\f\r\"'=!<>~&|()");
    }
  return token;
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
  else if (c == '\\' || is_quote (c))
    g_string_append_c (out, c);
  else
    g_string_append_len (out, escape, 2);
  return 2;
}

GString *
tl_token_get_content (const char *text, TlToken token)
{
  const char *next = text + token.span.start;

  if (token.kind != TL_TOKEN_STRING && token.kind != TL_TOKEN_OPEN_STRING)
    return g_string_new_len (next, token.span.length);

  const char *end = next + token.span.length - (token.kind == TL_TOKEN_STRING);
  GString *content = g_string_new (NULL);

  for (next++; next < end;)
    if (*next == '\\' && next + 1 < end)
      next += append_escape (content, next);
    else
      g_string_append_c (content, *next++);
  return content;
}
