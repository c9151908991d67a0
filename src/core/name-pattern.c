#include "core/name-pattern.h"

#include "core/errors.h"

#include <fnmatch.h>
#include <string.h>

#define PUNCTUATION ".?*+-^$|()[]{}"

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
    {
      g_set_error (error, TL_ERROR, TL_ERROR_USAGE,
                   "%s. Put a backslash before any of %s that stands for itself.", cause->message,
                   PUNCTUATION);
      return NULL;
    }
  return g_steal_pointer (&self);
}

void
tl_name_pattern_free (TlNamePattern *self)
{
  g_clear_pointer (&self->regex, g_regex_unref);
  g_free (self->text);
  g_free (self);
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
