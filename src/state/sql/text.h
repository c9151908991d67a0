/* The text of a statement: its tokens, and the place of a mistake in it. */
#pragma once

#include <glib.h>

/* Bytes of the text. */
typedef struct
{
  gsize start;
  gsize length;
} TlSqlSpan;

/* The first token at or after @offset, past any spaces and comments. It is empty at the end. */
TlSqlSpan tl_sql_find_token (const char *text, gsize offset);
TlSqlSpan tl_sql_find_next_token (const char *text, TlSqlSpan token);

/* In any case, and with or without the quotes of a name. */
gboolean tl_sql_token_is (const char *text, TlSqlSpan token, const char *word);
/* Whether it is & | ~ << >> or %, which take their operands as signed integers. */
gboolean tl_sql_is_bit_operator (const char *text, TlSqlSpan token);

/* These return the first such token, or an empty one. */
TlSqlSpan tl_sql_find_word (const char *text, const char *word);
/* A bit operator, or a cast or a format that makes a signed integer of a value. */
TlSqlSpan tl_sql_find_signed_operation (const char *text);

/* Returns: (transfer full): "line 2, column 8". */
char *tl_sql_span_describe (TlSqlSpan span, const char *text);
/* Returns: (transfer full): its line, and below that a line that points at it. */
char *tl_sql_span_point_at (TlSqlSpan span, const char *text);
