#include "readers/ctf/metadata/tsdl-lexer.h"

/* Some editors put it at the start of a file. */
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

void
tl_lexer_fail (TlLexer *self, TlError code, const char *format, ...)
{
  if (self->error != NULL)
    return;

  va_list arguments;
  guint line = 1;

  for (const char *c = self->start; c < self->token.text; c++)
    line += *c == '\n';

  va_start (arguments, format);
  self->error = g_error_new_valist (TL_ERROR, code, format, arguments);
  va_end (arguments);
  g_prefix_error (&self->error, "line %u: ", line);

  self->next = self->end;
  self->token.kind = TL_TOKEN_END;
  self->token.length = 0;
}

static gboolean
looks_at (const TlLexer *self, const char *text)
{
  /* Nearly every call ends here. */
  if (self->next == self->end || *self->next != *text)
    return FALSE;

  gsize length = strlen (text);

  return (gsize) (self->end - self->next) >= length && memcmp (self->next, text, length) == 0;
}

static void
skip_comment (TlLexer *self, const char *closing)
{
  const char *body = self->next + strlen ("/*");
  const char *found = memmem (body, self->end - body, closing, strlen (closing));

  self->next = found != NULL ? found + strlen (closing) : self->end;
}

static void
skip_blanks (TlLexer *self)
{
  while (self->next < self->end)
    if (g_ascii_isspace (*self->next))
      self->next++;
    else if (looks_at (self, "/*"))
      skip_comment (self, "*/");
    else if (looks_at (self, "//"))
      skip_comment (self, "\n");
    else
      break;
}

static int
scan_word (TlLexer *self)
{
  const char *c = self->next;

  while (c < self->end && (g_ascii_isalnum (*c) || *c == '_'))
    c++;
  self->next = c;
  return TL_TOKEN_WORD;
}

static int
scan_number (TlLexer *self)
{
  guint base = *self->next == '0' ? 8 : 10;
  guint64 number = 0;

  if (looks_at (self, "0x") || looks_at (self, "0X"))
    {
      base = 16;
      self->next += strlen ("0x");
    }
  for (; self->next < self->end && g_ascii_isxdigit (*self->next); self->next++)
    {
      guint digit = g_ascii_xdigit_value (*self->next);

      if (digit >= base || !g_uint64_checked_mul (&number, number, base) ||
          !g_uint64_checked_add (&number, number, digit))
        {
          tl_lexer_fail (self, TL_ERROR_DAMAGED, "a number is malformed or past 64 bits");
          return TL_TOKEN_END;
        }
    }
  while (self->next < self->end && strchr ("uUlL", *self->next) != NULL)
    self->next++;

  self->token.number = number;
  return TL_TOKEN_NUMBER;
}

static int
scan_string (TlLexer *self)
{
  char quote = *self->next++;

  while (self->next < self->end)
    {
      char c = *self->next++;

      if (c == quote)
        return TL_TOKEN_STRING;
      if (c == '\\' && self->next < self->end)
        self->next++;
    }
  tl_lexer_fail (self, TL_ERROR_DAMAGED, "a string has no end");
  return TL_TOKEN_END;
}

static int
scan_punctuation (TlLexer *self)
{
  if (looks_at (self, ":="))
    {
      self->next += strlen (":=");
      return TL_TOKEN_DEFINE;
    }
  if (looks_at (self, "..."))
    {
      self->next += strlen ("...");
      return TL_TOKEN_ELLIPSIS;
    }
  return (guchar) *self->next++;
}

static void
scan (TlLexer *self)
{
  if (self->error != NULL)
    return;

  skip_blanks (self);
  self->token.text = self->next;

  if (self->next == self->end)
    self->token.kind = TL_TOKEN_END;
  else if (g_ascii_isalpha (*self->next) || *self->next == '_')
    self->token.kind = scan_word (self);
  else if (g_ascii_isdigit (*self->next))
    self->token.kind = scan_number (self);
  else if (*self->next == '"' || *self->next == '\'')
    self->token.kind = scan_string (self);
  else
    self->token.kind = scan_punctuation (self);

  self->token.length = self->error == NULL ? self->next - self->token.text : 0;
}

void
tl_lexer_init (TlLexer *self, const char *text, gsize length)
{
  *self = (TlLexer){ .start = text, .next = text, .end = text + length };
  if (looks_at (self, BYTE_ORDER_MARK))
    self->next += strlen (BYTE_ORDER_MARK);
  scan (self);
}

TlToken
tl_lexer_take (TlLexer *self)
{
  TlToken token = self->token;

  scan (self);
  return token;
}

gboolean
tl_lexer_accept (TlLexer *self, int kind)
{
  if (self->token.kind != kind)
    return FALSE;

  scan (self);
  return TRUE;
}

gboolean
tl_lexer_accept_word (TlLexer *self, const char *word)
{
  return tl_token_is (&self->token, word) && tl_lexer_accept (self, TL_TOKEN_WORD);
}

static void
fail_to_find (TlLexer *self, int kind)
{
  char punctuation[] = { '"', kind, '"', '\0' };
  const char *wanted = kind == TL_TOKEN_WORD     ? "a name"
                       : kind == TL_TOKEN_NUMBER ? "a number"
                       : kind == TL_TOKEN_DEFINE ? "\":=\""
                                                 : punctuation;

  if (self->token.kind == TL_TOKEN_END)
    tl_lexer_fail (self, TL_ERROR_DAMAGED, "the text ends where %s should follow", wanted);
  else
    tl_lexer_fail (self, TL_ERROR_DAMAGED, "expected %s, not \"%.*s\"", wanted,
                   TL_TOKEN_EXCERPT (self->token));
}

TlToken
tl_lexer_expect (TlLexer *self, int kind)
{
  if (self->token.kind != kind)
    fail_to_find (self, kind);

  return tl_lexer_take (self);
}

gboolean
tl_lexer_block_continues (TlLexer *self)
{
  if (self->token.kind != '}' && self->token.kind != TL_TOKEN_END)
    return TRUE;

  tl_lexer_expect (self, '}');
  return FALSE;
}

/* Appends the character that follows a backslash. Returns: the text after it. */
static const char *
append_escape (const char *c, const char *end, GString *out)
{
  static const char letters[] = "abfnrtv";
  static const char controls[] = "\a\b\f\n\r\t\v";
  const char *letter = strchr (letters, *c);
  gboolean is_hexadecimal = *c == 'x' || *c == 'X';

  if (!is_hexadecimal && !(*c >= '0' && *c <= '7'))
    {
      g_string_append_c (out, letter != NULL ? controls[letter - letters] : *c);
      return c + 1;
    }

  const char *last = MIN (end, c + strlen ("x00"));
  int base = is_hexadecimal ? 16 : 8;
  int value = 0;

  for (c += is_hexadecimal; c < last && g_ascii_isxdigit (*c); c++)
    {
      if (g_ascii_xdigit_value (*c) >= base)
        break;
      value = value * base + g_ascii_xdigit_value (*c);
    }
  g_string_append_c (out, value);
  return c;
}

void
tl_token_append_text (const TlToken *token, GString *out)
{
  if (token->kind != TL_TOKEN_STRING)
    {
      g_string_append_len (out, token->text, token->length);
      return;
    }

  const char *end = token->text + token->length - 1;

  for (const char *c = token->text + 1; c < end;)
    if (*c == '\\')
      c = append_escape (c + 1, end, out);
    else
      g_string_append_c (out, *c++);
}
