#include "state/sql/implied.h"

#include "state/sql/text.h"

/* The patterns are for tokens with one space between them. */
#define ATOM "(?:\\w+ \\. )?\\w+"
#define SUM ATOM "(?: [-+] " ATOM ")*"
#define NO_DURATION "(?:(?!duration_ns).)*"

/* Returns: (transfer full) (nullable): what @condition implies. */
typedef char *(*ImplyFunc) (const char *condition);

typedef struct
{
  const char *text;
  ImplyFunc imply;
  GArray *found;
} Search;

static gboolean
is_one_of (const char *text, TlSqlSpan token, const char *const *words)
{
  for (; *words != NULL; words++)
    if (token.length == strlen (*words) && tl_sql_token_is (text, token, *words))
      return TRUE;
  return FALSE;
}

#define IS(token, ...) is_one_of (self->text, token, (const char *const[]){ __VA_ARGS__, NULL })

static gboolean
ends_clause (const Search *self, TlSqlSpan token)
{
  return token.length == 0 ||
         IS (token, ")", ",", ";", "where", "group", "having", "window", "order", "limit", "union",
             "except", "intersect", "join", "left", "right", "full", "inner", "cross", "natural");
}

static void visit_clause (Search *self, TlSqlSpan opening);

/* Reads up to the AND or OR that ends one condition, or to the end of the clause.
 * Returns: that token. */
static TlSqlSpan
visit_condition (Search *self, TlSqlSpan token)
{
  g_autoptr (GString) words = g_string_new (NULL);
  guint depth = 0, n_betweens = 0, n_parts = 0;
  TlSqlSpan first = token;
  gsize end = token.start;

  for (; token.length > 0; token = tl_sql_find_next_token (self->text, token))
    {
      if (depth == 0 &&
          (ends_clause (self, token) || IS (token, "or") || (IS (token, "and") && n_betweens == 0)))
        break;

      n_parts += depth == 0;
      if (IS (token, "(", "case"))
        depth++;
      else if (depth > 0)
        depth -= IS (token, ")", "end");
      else
        n_betweens += IS (token, "between") - IS (token, "and");
      g_string_append_printf (words, "%s%.*s", words->len > 0 ? " " : "", (int) token.length,
                              self->text + token.start);
      end = token.start + token.length;
    }

  if (n_parts == 1 && IS (first, "(") &&
      !IS (tl_sql_find_next_token (self->text, first), "select", "with", "values"))
    visit_clause (self, first);

  char *implied = self->imply (words->str);

  if (implied != NULL)
    g_array_append_vals (self->found, &(TlSqlImplied){ end, implied }, 1);
  return token;
}

/* Under ON or WHERE and nothing but AND and OR, NULL and false have the same effect. So an added
 * condition need only be true whenever the one before it is. */
static void
visit_clause (Search *self, TlSqlSpan opening)
{
  TlSqlSpan token = opening;

  do
    token = visit_condition (self, tl_sql_find_next_token (self->text, token));
  while (IS (token, "and", "or"));
}

static void
clear_implied (gpointer implied)
{
  g_free (((TlSqlImplied *) implied)->text);
}

static int
compare_last_first (gconstpointer a, gconstpointer b)
{
  const TlSqlImplied *first = a, *second = b;

  return (first->offset < second->offset) - (first->offset > second->offset);
}

static GArray *
search (const char *text, ImplyFunc imply)
{
  Search *self = &(Search){ text, imply, g_array_new (FALSE, FALSE, sizeof (TlSqlImplied)) };

  g_array_set_clear_func (self->found, clear_implied);
  for (TlSqlSpan token = tl_sql_find_token (text, 0); token.length > 0;
       token = tl_sql_find_next_token (text, token))
    if (IS (token, "on", "where"))
      visit_clause (self, token);
  g_array_sort (self->found, compare_last_first);
  return self->found;
}

/* Returns: (nullable): @template, with the groups of @pattern in @condition. */
static char *
expand (const char *pattern, const char *condition, const char *template)
{
  g_autoptr (GRegex) regex = g_regex_new (pattern, G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;

  if (!g_regex_match (regex, condition, 0, &match))
    return NULL;
  return g_match_info_expand_references (match, template, NULL);
}

static char *
imply_overlap (const char *condition)
{
  if (strcasestr (condition, "overlap") == NULL)
    return NULL;
  return expand ("^overlap \\( (" SUM ") , (" SUM ") , (" SUM ") , (" SUM
                 ") \\)(?: > \\d+| >= [1-9]\\d*)?$",
                 condition, " AND \\1 < \\4 AND \\3 < \\2 ");
}

static char *
imply_end (const char *condition)
{
  if (strcasestr (condition, "duration_ns") == NULL ||
      !g_regex_match_simple ("^" SUM " (?:(?:[<>]=?|=) " SUM "|between " SUM " and " SUM ")$",
                             condition, G_REGEX_CASELESS | G_REGEX_RAW, 0))
    return NULL;
  return expand ("^(" NO_DURATION
                 ")(?<![-+] )\\b(\\w+) \\. start_ns \\+ \\2 \\. duration_ns\\b(" NO_DURATION ")$",
                 condition, " AND \\1\\2.end_ns\\3 AND \\2.duration_ns NOTNULL ");
}

GArray *
tl_sql_imply_overlaps (const char *text)
{
  return search (text, imply_overlap);
}

GArray *
tl_sql_imply_ends (const char *text)
{
  return search (text, imply_end);
}
