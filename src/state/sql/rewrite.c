#include "state/sql/rewrite.h"

#include "state/sql/sources/sources.h"
#include "state/sql/text.h"

static gboolean
parse_huge (const char *text, TlSqlSpan token, guint64 *number)
{
  g_autofree char *word = g_ascii_strdown (text + token.start, (gssize) token.length);
  gboolean is_hex = g_str_has_prefix (word, "0x");

  return g_ascii_string_to_unsigned (word + (is_hex ? 2 : 0), is_hex ? 16 : 10,
                                     (guint64) G_MAXINT64 + 1, G_MAXUINT64, number, NULL);
}

char *
tl_sql_quote_huge_numbers (const char *text)
{
  g_autoptr (GString) out = g_string_new (NULL);
  TlSqlSpan before = { 0 }, token = tl_sql_find_token (text, 0);
  gsize n_copied = 0;

  for (; token.length > 0; before = token, token = tl_sql_find_next_token (text, token))
    {
      char digits[TL_SQL_HUGE_DIGITS + 1];
      guint64 number;

      if (!parse_huge (text, token, &number) || text[before.start] == '-' ||
          tl_sql_is_bit_operator (text, before) ||
          tl_sql_is_bit_operator (text, tl_sql_find_next_token (text, token)))
        continue;

      tl_sql_format_huge (number, digits);
      g_string_append_len (out, text + n_copied, (gssize) (token.start - n_copied));
      g_string_append_printf (out, "'%s'", digits);
      n_copied = token.start + token.length;
    }
  return n_copied > 0 ? g_strconcat (out->str, text + n_copied, NULL) : NULL;
}

/* Returns: (nullable): NAME, if @token is 'NAME' or '$.NAME'. */
static char *
parse_path (const char *text, TlSqlSpan token)
{
  g_autofree char *path = g_strndup (text + token.start, token.length);
  gsize start = g_str_has_prefix (path, "'$.") ? strlen ("'$.") : 1;

  if (!g_regex_match_simple ("^'(\\$\\.)?[A-Za-z_][A-Za-z_0-9]*'$", path, G_REGEX_RAW, 0))
    return NULL;
  return g_strndup (path + start, token.length - start - 1);
}

char *
tl_sql_name_fields (const char *text, TlSqlTable *events, TlModel *model)
{
  g_autoptr (GString) out = g_string_new (NULL);
  gsize n_copied = 0;

  for (TlSqlSpan token = tl_sql_find_token (text, 0); token.length > 0;
       token = tl_sql_find_next_token (text, token))
    {
      gboolean is_payload = tl_sql_token_is (text, token, "fields");
      TlSqlSpan arrow = tl_sql_find_next_token (text, token);

      if ((!is_payload && !tl_sql_token_is (text, token, "context")) ||
          !tl_sql_token_is (text, arrow, "->>"))
        continue;

      TlSqlSpan path = tl_sql_find_next_token (text, arrow);
      TlScope scope = is_payload ? TL_SCOPE_PAYLOAD : TL_SCOPE_CONTEXT;
      g_autofree char *name = parse_path (text, path);
      const char *column = name ? tl_sql_events_table_add_field (events, model, scope, name) : NULL;

      if (column == NULL)
        continue;

      g_string_append_len (out, text + n_copied, (gssize) (token.start - n_copied));
      g_string_append_printf (out, " \"%s\" ", column);
      n_copied = path.start + path.length;
    }
  return n_copied > 0 ? g_strconcat (out->str, text + n_copied, NULL) : NULL;
}
