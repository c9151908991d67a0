#include "state/tables/arguments.h"

#include "core/text/text.h"
#include "state/model/replay.h"
#include "state/tables/cursor.h"

#define MAX_LISTED_THREADS 8

int
tl_choose (const char *option, const char *value, const char *const *choices, GError **error)
{
  for (int i = 0; choices[i]; i++)
    if (value == NULL || g_str_equal (value, choices[i]))
      return i;

  g_autofree char *list = g_strjoinv (", ", (char **) choices);

  tl_usage_error (error, "%s cannot be “%s”. Choose from: %s", option, value, list);
  return -1;
}

GArray *
tl_choose_several (const char *option, const char *list, const char *const *choices, GError **error)
{
  g_auto (GStrv) words = g_strsplit (list, ",", -1);
  g_autoptr (GArray) indexes = g_array_new (FALSE, FALSE, sizeof (int));

  for (char **word = words; *word != NULL; word++)
    {
      int index = tl_choose (option, *word, choices, error);

      if (index < 0)
        return NULL;
      g_array_append_val (indexes, index);
    }
  return g_steal_pointer (&indexes);
}

GStrv
tl_model_list_hosts (TlModel *model)
{
  g_autoptr (TlReplay) replay = tl_replay_new (model);
  TlKernelState *state = replay->state;
  guint n_hosts = tl_kernel_state_get_n_hosts (state);
  GStrv names = g_new0 (char *, n_hosts + 1);

  for (guint host = 0; host < n_hosts; host++)
    names[host] = g_strdup (tl_kernel_state_get_host_name (state, host));
  return names;
}

gboolean
tl_model_find_host (TlModel *model, const char *name, guint *host, GError **error)
{
  *host = TL_HOST_ANY;
  if (name == NULL)
    return TRUE;

  g_auto (GStrv) names = tl_model_list_hosts (model);

  for (*host = 0; names[*host] != NULL; ++*host)
    if (g_str_equal (names[*host], name))
      return TRUE;

  g_autofree char *list = g_strjoinv (", ", names);
  g_autofree char *printable = tl_text_to_printable (list, -1);

  if (*list == '\0')
    return tl_usage_error (error, "The trace names no host, so leave out --host");
  return tl_usage_error (error, "--host cannot be “%s”. Choose from: %s", name, printable);
}

static void
append_argument (GString *out, const char *text)
{
  g_autofree char *printable = tl_text_to_printable (text, -1);
  g_autofree char *quoted = g_shell_quote (printable);
  gboolean is_plain = g_regex_match_simple ("^[\\w.:/-]+$", printable, 0, 0);

  g_string_append (out, is_plain ? printable : quoted);
}

char *
tl_model_tell_threads_apart (TlModel *model, GPtrArray *threads)
{
  g_autoptr (TlCatalog) catalog = tl_model_ref_catalog (model);
  g_autofree guint *n_on_host = g_new0 (guint, catalog->n_hosts);
  GString *out = g_string_new (NULL);

  for (guint i = 0; i < threads->len; i++)
    n_on_host[((const TlThreadInfo *) threads->pdata[i])->identity.host]++;

  for (guint i = 0; i < MIN (threads->len, MAX_LISTED_THREADS); i++)
    {
      const TlThreadInfo *thread = threads->pdata[i];
      guint host = thread->identity.host;

      g_string_append (out, i > 0 ? "; " : "");
      tl_text_append_quoted (out, thread->identity.name, -1);
      g_string_append (out, " with");
      if (n_on_host[host] < threads->len)
        append_argument (g_string_append (out, " --host "),
                         tl_catalog_get_host_name (catalog, host));
      if (n_on_host[host] == 1)
        continue;

      g_string_append_printf (
          out, " --begin %" G_GINT64_FORMAT,
          tl_history_get_extent (tl_model_get_history (model), thread->row).begin);
      if (thread->death != TL_TIME_NONE)
        g_string_append_printf (out, " --end %" G_GINT64_FORMAT, thread->death);
    }

  if (threads->len > MAX_LISTED_THREADS)
    g_string_append (out, "; and more, which “tracelight-cli threads” lists");
  return g_string_free (out, FALSE);
}

/* A cursor's arguments */

const char *
tl_arguments_find (const char *const *arguments, const char *name)
{
  const char *value = NULL;

  for (; arguments != NULL && *arguments != NULL; arguments += 2)
    if (g_str_equal (arguments[0], name))
      value = arguments[1];
  return value;
}

/* Sets @number as tl_table_cursor_get_number() returns it. @text can be NULL. */
static gboolean
parse_argument (const TlTableParameter *parameter, const char *text, int *number, GError **error)
{
  g_autofree char *option = g_strconcat ("--", parameter->name, NULL);

  *number = text != NULL;
  if (parameter->type == TL_PARAMETER_CHOICE)
    return (*number = tl_choose (option, text, parameter->choices, error)) >= 0;
  if (parameter->type != TL_PARAMETER_INTEGER || text == NULL)
    return TRUE;

  char *end;
  gint64 value = g_ascii_strtoll (text, &end, 0);

  *number = (int) value;
  return (end != text && *end == '\0' && *number == value) ||
         tl_usage_error (error, "%s needs a whole number of up to 32 bits, not “%s”", option, text);
}

TlTableCursor *
tl_table_cursor_new (const TlTableDef *def, const char *const *arguments, GError **error)
{
  const TlTableDef *chosen = def;
  int number;

  for (const TlTableParameter *each = def->parameters; each != NULL && each->name != NULL; each++)
    if (!parse_argument (each, tl_arguments_find (arguments, each->name), &number, error))
      return NULL;
    else if (each->variant != NULL && number != 0)
      chosen = each->variant;

  g_autoptr (TlTableCursor) self = tl_table_cursor_new_for_rows (chosen, NULL, NULL);

  self->parameters = def->parameters;
  self->arguments = g_strdupv ((GStrv) arguments);
  return def->check == NULL || def->check (self, error) ? g_steal_pointer (&self) : NULL;
}

const char *
tl_table_cursor_get_text (TlTableCursor *self, const char *name)
{
  return tl_arguments_find ((const char *const *) self->arguments, name);
}

int
tl_table_cursor_get_number (TlTableCursor *self, const char *name)
{
  const TlTableParameter *parameter = self->parameters;
  int number;

  while (!g_str_equal (parameter->name, name))
    parameter++;
  parse_argument (parameter, tl_table_cursor_get_text (self, name), &number, NULL);
  return number;
}

gboolean
tl_table_cursor_find_host (TlTableCursor *self, guint *host, GError **error)
{
  return tl_model_find_host (self->model, tl_table_cursor_get_text (self, "host"), host, error);
}
