/* Cuts a filter into tokens. It never fails, so that completion can use it on unfinished text. */
#pragma once

#include "core/filter/syntax.h"

typedef enum
{
  TL_TOKEN_END,
  TL_TOKEN_WORD, /* Anything without spaces, quotes, brackets and operators; also a number. */
  TL_TOKEN_STRING,
  TL_TOKEN_OPEN_STRING, /* Without its closing quote. */
  TL_TOKEN_RELATION,
  TL_TOKEN_AND,
  TL_TOKEN_OR,
  TL_TOKEN_NOT,
  TL_TOKEN_OPEN,
  TL_TOKEN_CLOSE,
  TL_TOKEN_NEAR_MISS, /* Not an operator, but like one: =, & or <>. */
} TlTokenKind;

typedef struct
{
  TlTokenKind kind;
  TlRelation relation;
  TlFilterSpan span;
  const char *meant; /* For a near miss: the operator. */
} TlFilterToken;

/* The first token from byte @offset on. */
TlFilterToken tl_token_read (const char *text, guint offset);

static inline guint
tl_token_get_end (TlFilterToken token)
{
  return token.span.start + token.span.length;
}

/* Whether it is @word, without quotes and in any case. */
gboolean tl_token_is_word (const char *text, TlFilterToken token, const char *word);

/* A word as it stands, or what a string's quotes and escapes stand for. */
GString *tl_token_get_content (const char *text, TlFilterToken token);
