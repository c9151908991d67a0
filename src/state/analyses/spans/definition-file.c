#include "state/analyses/spans/definition-file.h"

#include "core/base/errors.h"

#include <glib/gi18n.h>

#define VERSION 1
#define HEAD_GROUP "spans"
#define GROUP_PREFIX "span "
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

char *
tl_span_file_dup_default_path (void)
{
  return g_build_filename (g_get_user_config_dir (), "tracelight", "spans.ini", NULL);
}

/* A key that is absent gives NULL, but one that cannot be read must not pass for absent. */
static gboolean
read_text (GKeyFile *file, const char *group, const char *key, char **text, GError **error)
{
  g_autoptr (GError) failure = NULL;

  if (!g_key_file_has_key (file, group, key, NULL))
    return TRUE;

  *text = g_key_file_get_string (file, group, key, &failure);
  if (failure != NULL)
    return tl_fail (error, TL_ERROR_DAMAGED, "%s", failure->message);
  g_strstrip (*text);
  return TRUE;
}

/* A mistyped "key" would otherwise give other spans without a word. */
static gboolean
check_keys (GKeyFile *file, const char *group, GError **error)
{
  static const char *const known[] = { "from", "to", "key", "label", "within", NULL };
  g_auto (GStrv) keys = g_key_file_get_keys (file, group, NULL, NULL);

  for (char **key = keys; *key != NULL; key++)
    if (!g_strv_contains (known, *key))
      return tl_fail (error, TL_ERROR_DAMAGED,
                      _ ("“%s” is none of from, to, key, label and within"), *key);
  return TRUE;
}

static TlSpanDefinition *
read_definition (GKeyFile *file, const char *group, GError **error)
{
  g_autoptr (TlSpanDefinition) values = g_new0 (TlSpanDefinition, 1);
  g_autofree char *within = NULL;

  if (!g_str_has_prefix (group, GROUP_PREFIX) || !g_utf8_validate (group, -1, NULL))
    return tl_fail_null (error, TL_ERROR_DAMAGED, _ ("A definition begins with [span NAME]"));
  if (!check_keys (file, group, error) || !read_text (file, group, "from", &values->from, error) ||
      !read_text (file, group, "to", &values->to, error) ||
      !read_text (file, group, "key", &values->key, error) ||
      !read_text (file, group, "label", &values->label, error) ||
      !read_text (file, group, "within", &within, error))
    return NULL;

  while (within != NULL && !g_str_equal (within, tl_span_within_words[values->within]))
    if (tl_span_within_words[++values->within] == NULL)
      return tl_fail_null (error, TL_ERROR_DAMAGED,
                           _ ("“within” must be thread, process or host, not “%s”"), within);

  values->kind = g_strdup (group + strlen (GROUP_PREFIX));
  return tl_span_definition_new (values, error);
}

static GPtrArray *
read_definitions (GKeyFile *file, const char *path, GError **error)
{
  g_autoptr (GPtrArray) definitions = tl_span_definitions_new ();
  g_auto (GStrv) groups = g_key_file_get_groups (file, NULL);

  for (char **group = groups; *group != NULL; group++)
    {
      if (g_str_equal (*group, HEAD_GROUP))
        continue;

      g_autoptr (GError) failure = NULL;
      TlSpanDefinition *definition = read_definition (file, *group, &failure);

      if (definition == NULL)
        return tl_fail_null (error, TL_ERROR_DAMAGED, "%s, [%s]: %s", path, *group,
                             failure->message);
      g_ptr_array_add (definitions, definition);
    }
  return g_steal_pointer (&definitions);
}

/* Some editors save with a byte order mark, as UTF-8 or as UTF-16. */
static gboolean
parse (GKeyFile *file, const char *path, GError **error)
{
  g_autofree char *bytes = NULL;
  gsize size;

  if (!g_file_get_contents (path, &bytes, &size, error))
    return FALSE;

  gboolean is_wide = g_str_has_prefix (bytes, "\xff\xfe") || g_str_has_prefix (bytes, "\xfe\xff");
  g_autofree char *text =
      is_wide ? g_convert (bytes, (gssize) size, "UTF-8", "UTF-16", NULL, &size, error)
              : g_steal_pointer (&bytes);

  if (text == NULL)
    return FALSE;
  if (strlen (text) != size)
    return tl_fail (error, TL_ERROR_DAMAGED, _ ("It is not text in UTF-8. Save it as that."));
  return g_key_file_load_from_data (
      file, g_str_has_prefix (text, BYTE_ORDER_MARK) ? text + strlen (BYTE_ORDER_MARK) : text, -1,
      G_KEY_FILE_KEEP_COMMENTS, error);
}

static GKeyFile *
load (const char *path, gboolean may_be_absent, GError **error)
{
  g_autoptr (GKeyFile) file = g_key_file_new ();
  g_autoptr (GError) failure = NULL;
  gboolean exists = g_file_test (path, G_FILE_TEST_EXISTS);

  if (!exists && may_be_absent)
    g_key_file_set_integer (file, HEAD_GROUP, "version", VERSION);
  else if (exists && !g_file_test (path, G_FILE_TEST_IS_REGULAR))
    return tl_fail_null (error, TL_ERROR_FAILED, _ ("%s is not a file of span definitions"), path);
  else if (!parse (file, path, &failure))
    return tl_fail_null (error, TL_ERROR_DAMAGED, _ ("Cannot read the span definitions in %s: %s"),
                         path, failure->message);

  int version = g_key_file_get_integer (file, HEAD_GROUP, "version", NULL);

  if (version > VERSION)
    return tl_fail_null (error, TL_ERROR_UNSUPPORTED,
                         _ ("%s is from a newer Tracelight. Upgrade, or move the file away."),
                         path);
  if (version < 1)
    return tl_fail_null (error, TL_ERROR_DAMAGED,
                         _ ("%s must begin with the lines “[spans]” and “version=1”"), path);
  return g_steal_pointer (&file);
}

GPtrArray *
tl_span_file_read (const char *path, GError **error)
{
  g_autofree char *chosen = path ? g_strdup (path) : tl_span_file_dup_default_path ();
  g_autoptr (GKeyFile) file = load (chosen, path == NULL, error);

  return file ? read_definitions (file, chosen, error) : NULL;
}

static void
write_text (GKeyFile *file, const char *group, const char *key, const char *text)
{
  if (text != NULL)
    g_key_file_set_string (file, group, key, text);
  else
    g_key_file_remove_key (file, group, key, NULL);
}

/* @definition is NULL to remove @kind. */
static gboolean
change (const char *kind, const TlSpanDefinition *definition, GError **error)
{
  g_autofree char *path = tl_span_file_dup_default_path ();
  g_autofree char *folder = g_path_get_dirname (path);
  g_autofree char *group = g_strconcat (GROUP_PREFIX, kind, NULL);
  g_autoptr (GKeyFile) file = load (path, TRUE, error);
  g_autoptr (GPtrArray) before = file ? read_definitions (file, path, error) : NULL;

  if (before == NULL)
    return FALSE;

  if (definition == NULL)
    g_key_file_remove_group (file, group, NULL);
  else
    {
      write_text (file, group, "from", definition->from);
      write_text (file, group, "to", definition->to);
      write_text (file, group, "key", definition->key);
      write_text (file, group, "label", definition->label);
      write_text (file, group, "within",
                  definition->within ? tl_span_within_words[definition->within] : NULL);
    }
  g_mkdir_with_parents (folder, 0700);
  return g_key_file_save_to_file (file, path, error);
}

gboolean
tl_span_file_save (const TlSpanDefinition *definition, GError **error)
{
  const char *texts[] = { definition->kind, definition->from, definition->to, definition->key,
                          definition->label };

  for (guint i = 0; i < G_N_ELEMENTS (texts); i++)
    if (texts[i] != NULL && !g_utf8_validate (texts[i], -1, NULL))
      return tl_fail (error, TL_ERROR_USAGE, _ ("A name that is not UTF-8 cannot be saved"));
  for (const char *c = definition->kind; *c != '\0'; c++)
    if (*c == '[' || *c == ']' || g_ascii_iscntrl (*c))
      return tl_fail (error, TL_ERROR_USAGE,
                      _ ("The name cannot hold square brackets or control characters"));
  return change (definition->kind, definition, error);
}

gboolean
tl_span_file_remove (const char *kind, GError **error)
{
  return change (kind, NULL, error);
}
