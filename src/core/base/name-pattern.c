#include "core/base/name-pattern.h"

#include "core/base/errors.h"

#include <fnmatch.h>
#include <string.h>

#define PUNCTUATION ".?*+-^$|()[]{}"
#define WORD_CHARACTERS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_:"

struct _TlNamePattern
{
  char *text;
  GRegex *regex; /* Nullable. */
  gboolean is_glob;
};

/* Such as "operator new[]" or "geo::Vec::operator+". */
static gboolean
names_operator (const char *text)
{
  return g_regex_match_simple ("^[\\w:]*\\boperator( new\\[\\]| delete\\[\\]|\\(\\)|\\[\\]|"
                               "[-+*^|]=?|\\+\\+|--|\\|\\||->\\*?)$",
                               text, G_REGEX_RAW, 0);
}

TlNamePattern *
tl_name_pattern_new (const char *text, TlPatternSyntax syntax, GError **error)
{
  g_autoptr (TlNamePattern) self = g_new0 (TlNamePattern, 1);
  g_autoptr (GError) cause = NULL;

  self->text = g_strdup (text);
  if (strpbrk (text, PUNCTUATION) == NULL || names_operator (text))
    return g_steal_pointer (&self);

  if (syntax == TL_PATTERN_GLOB)
    self->is_glob = TRUE;
  else if ((self->regex = g_regex_new (text, G_REGEX_RAW, 0, &cause)) == NULL)
    return tl_fail_null (error, TL_ERROR_USAGE,
                         "%s. Put a backslash before any of %s that stands for itself.",
                         cause->message, PUNCTUATION);
  return g_steal_pointer (&self);
}

void
tl_name_pattern_free (TlNamePattern *self)
{
  g_clear_pointer (&self->regex, g_regex_unref);
  g_free (self->text);
  g_free (self);
}

char *
tl_name_pattern_quote (const char *name)
{
  if (name[strspn (name, WORD_CHARACTERS)] == '\0' && *name != '\0')
    return g_strdup (name);

  GString *pattern = g_string_new ("^");

  for (const char *c = name; *c != '\0'; c++)
    if (strchr (WORD_CHARACTERS " ", *c) != NULL)
      g_string_append_c (pattern, *c);
    else if (g_ascii_ispunct (*c) && *c != ';')
      g_string_append_printf (pattern, "\\%c", *c);
    else
      g_string_append_printf (pattern, "\\x%02x", (guchar) *c);
  return g_string_free (g_string_append_c (pattern, '$'), FALSE);
}

gboolean
tl_name_pattern_is_exact (const TlNamePattern *self)
{
  return self->regex == NULL && !self->is_glob;
}

gboolean
tl_name_pattern_matches (const TlNamePattern *self, const char *name)
{
  if (g_str_equal (self->text, name))
    return TRUE;
  if (self->regex != NULL)
    return g_regex_match (self->regex, name, 0, NULL);
  return self->is_glob && fnmatch (self->text, name, 0) == 0;
}
