#include "control/lttng/client.h"

#include "control/transport/errors.h"
#include "control/transport/paths.h"

#include <glib/gi18n.h>
#include <string.h>

#define OLDEST_VERSION TL_LTTNG_VERSION (2, 10, 0)
#define PROGRAM "lttng --no-sessiond --group=[tracing_group]"
#define ERROR_PREFIX "Error: "
#define FACTS_MARK "facts:\n"
/* For a user without a name, one id prints the number and fails, and another prints nothing. */
#define FACTS_SCRIPT                                                                               \
  "echo facts:; uname -n; id -u; echo \"$(id -un)\"; id -Gn; "                                     \
  "printf '%s\\n' \"${LTTNG_HOME:-$HOME}\""

struct _TlClient
{
  GObject parent_instance;
  TlShell *shell;
  TlParams *facts;
  guint version;
};

G_DEFINE_FINAL_TYPE (TlClient, tl_client, G_TYPE_OBJECT)

typedef struct
{
  TlClient *client;
  gboolean for_kernel;
  xmlDoc *reply;
} Exchange;

/* What to do about the refusals that LTTng's own words leave unexplained. */
static const struct
{
  const char *symptom;
  const char *advice;
} remedies[] = {
  { "No channel found", N_ ("Enable some events first.") },
  { "No channel exists", N_ ("Enable some events first.") },
  { "be started once", N_ ("Start the session first.") },
  { "Unknown context type", N_ ("“lttng add-context --list” names those that exist.") },
  { "Session file already exists", N_ ("Choose another folder, or to replace it.") },
  { "already been started", N_ ("LTTng takes channels and contexts only before the first start.") },
  { "Tracing already started",
    N_ ("LTTng takes channels and contexts only before the first start.") },
  { "relayd", N_ ("Check that lttng-relayd runs at the session's address.") },
  { "filter", N_ ("A filter looks like: size > 4096 && $ctx.procname == \"server*\"") },
  { "Trigger already registered", N_ ("The session has this trigger already.") },
  { "dynamic_array_get_element",
    N_ ("This version of lttng aborts on a trigger that some program has added with a single "
        "action. Have that program remove it.") },
  { "name already exists", N_ ("Choose another name, or destroy that session first.") },
};

/* Older versions answer these with nothing but their usage. */
static const struct
{
  const char *arguments; /* A regular expression for one of them. */
  guint minor;
} novelties[] = {
  { "^(rotate$|enable-rotation$|--userspace-probe=|--type=callstack-)", 11 },
  { "^(clear|--vpid|--v?[ug]id)(=|$)", 12 },
};

static void
tl_client_finalize (GObject *object)
{
  TlClient *self = TL_CLIENT (object);

  g_clear_object (&self->shell);
  g_hash_table_unref (self->facts);
  G_OBJECT_CLASS (tl_client_parent_class)->finalize (object);
}

static void
tl_client_class_init (TlClientClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = tl_client_finalize;
}

static void
tl_client_init (TlClient *self)
{
  self->facts = tl_params_new (NULL);
}

static gboolean
explain_missing_kernel (TlClient *self, GError **error)
{
  const char *group = tl_params_get (self->facts, "kernel_group") ?: "tracing";
  const char *user = tl_params_get (self->facts, "user") ?: "$USER";
  const char *host = tl_shell_get_name (self->shell);
  g_auto (GStrv) groups = g_strsplit (tl_params_get (self->facts, "groups") ?: "", " ", -1);

  if (tl_client_is_root (self))
    return tl_control_fail (error, TL_CONTROL_ERROR_NO_KERNEL_TRACER,
                            _ ("The LTTng kernel modules are not loaded on %s. Install the package "
                               "lttng-modules-dkms, then restart lttng-sessiond."),
                            host);

  if (!g_strv_contains ((const char *const *) groups, group))
    return tl_control_fail (error, TL_CONTROL_ERROR_NO_PERMISSION,
                            _ ("To trace the kernel of %s, you have to be in the group “%s”. Run "
                               "“sudo usermod -aG %s %s”, then log in again."),
                            host, group, group, user);

  return tl_control_fail (
      error, TL_CONTROL_ERROR_NO_KERNEL_TRACER,
      _ ("Tracing the kernel of %s needs the LTTng kernel modules and a session "
         "daemon that runs as root. Install the package lttng-modules-dkms, then "
         "run “sudo systemctl restart lttng-sessiond”."),
      host);
}

static gboolean
quote_refusal (const char *messages, GError **error)
{
  g_autoptr (GString) text = g_string_new (messages);

  g_string_replace (text, "\n" ERROR_PREFIX "Command error", "", 0);
  g_string_replace (text, ERROR_PREFIX, "", 0);
  /* The filter's parser says this before lttng names the filter. */
  g_string_replace (text, "error syntax error\nParse error\n", "", 0);
  if (!g_str_has_suffix (text->str, "."))
    g_string_append_c (text, '.');

  for (gsize i = 0; i < G_N_ELEMENTS (remedies); i++)
    if (strstr (messages, remedies[i].symptom) != NULL)
      return tl_control_fail (error, TL_CONTROL_ERROR_REFUSED, "%s %s", text->str,
                              _ (remedies[i].advice));

  return tl_control_fail (error, TL_CONTROL_ERROR_REFUSED, "%s", text->str);
}

static gboolean
explain_failure (Exchange *exchange, int status, const char *messages, GError **error)
{
  const char *host = tl_shell_get_name (exchange->client->shell);
  /* A daemon that refuses a kernel command can hang up so early that lttng dies without a word. */
  gboolean hung_up = exchange->for_kernel && *messages == '\0';

  if (status == TL_STATUS_NOT_FOUND && exchange->reply == NULL)
    return tl_control_fail (error, TL_CONTROL_ERROR_NOT_INSTALLED,
                            _ ("LTTng is not installed on %s. Install the package lttng-tools, and "
                               "lttng-modules-dkms to trace the kernel."),
                            host);
  if (strstr (messages, "No session daemon") != NULL)
    return tl_control_fail (error, TL_CONTROL_ERROR_NO_DAEMON,
                            _ ("No LTTng session daemon is running on %s."), host);
  if (hung_up || strstr (messages, "Kernel tracer not available") != NULL ||
      strstr (messages, "requires a root lttng-sessiond") != NULL)
    return explain_missing_kernel (exchange->client, error);
  if (*messages != '\0')
    return quote_refusal (messages, error);

  return tl_control_fail (error, TL_CONTROL_ERROR_BAD_REPLY,
                          _ ("lttng gave no usable answer on %s (status %d). Try the command from "
                             "the log in a terminal."),
                          host, status);
}

static gboolean
reports_failure (xmlNode *element)
{
  if (g_str_equal (element->name, "success"))
    return g_strcmp0 (tl_xml_get_text (element, ""), "false") == 0;

  TL_XML_FOREACH (child, element, "")
    if (reports_failure (child))
      return TRUE;

  return FALSE;
}

/* Some commands fail with status 0, and some without any XML. */
static gboolean
judge_reply (TlProcess *process, gpointer data, GError **error)
{
  Exchange *exchange = data;
  const GString *output = tl_process_get_output (process);
  int status = tl_process_get_status (process);

  exchange->reply = tl_xml_parse (output->str, output->len);
  if (status == 0 && exchange->reply != NULL &&
      !reports_failure (xmlDocGetRootElement (exchange->reply)))
    return TRUE;

  g_autofree char *messages = tl_process_dup_messages (process);

  return explain_failure (exchange, status, messages, error);
}

static gboolean
judge_status (TlProcess *process, gpointer exchange, GError **error)
{
  g_autofree char *messages = tl_process_dup_messages (process);
  int status = tl_process_get_status (process);

  return status == 0 || explain_failure (exchange, status, messages, error);
}

void
tl_client_resolve_path (TlClient *self, TlParams *params, const char *key)
{
  if (!tl_params_has (params, key))
    return;

  g_autofree char *path =
      tl_path_resolve (tl_params_get (params, key), tl_params_get (self->facts, "home") ?: "/");

  tl_params_set (params, key, path);
}

GStrv
tl_client_dup_argv (TlClient *self)
{
  return tl_params_expand (tl_shell_get_host (self->shell), PROGRAM " --mi xml", NULL);
}

GStrv
tl_client_dup_text_argv (TlClient *self)
{
  return tl_params_expand (tl_shell_get_host (self->shell), PROGRAM, NULL);
}

static gboolean
check_support (TlClient *self, GStrv arguments, GError **error)
{
  for (gsize i = 0; i < G_N_ELEMENTS (novelties); i++)
    for (char **argument = arguments; *argument && !g_str_equal (*argument, "--"); argument++)
      if (self->version < TL_LTTNG_VERSION (2, novelties[i].minor, 0) &&
          g_regex_match_simple (novelties[i].arguments, *argument, G_REGEX_RAW, 0))
        return tl_control_fail (error, TL_CONTROL_ERROR_REFUSED,
                                _ ("This needs LTTng 2.%u or later, and %s has %s."),
                                novelties[i].minor, tl_shell_get_name (self->shell),
                                tl_params_get (self->facts, "version"));

  return TRUE;
}

/* Returns: (transfer full) (nullable): the process, once @verdict has accepted it. */
static TlProcess *
run (Exchange *exchange, GStrv program, TlVerdictFunc verdict, TlRunFlags flags,
     const char *pattern, TlParams *params, GCancellable *cancellable, GError **error)
{
  g_auto (GStrv) arguments = tl_params_expand (params, pattern, error);

  if (arguments == NULL || !check_support (exchange->client, arguments, error))
    return NULL;

  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();

  g_strv_builder_addv (builder, (const char **) program);
  g_strv_builder_addv (builder, (const char **) arguments);

  g_auto (GStrv) argv = g_strv_builder_end (builder);
  TlShellCommand command = { (const char *const *) argv, flags, verdict, NULL, exchange };

  exchange->for_kernel = g_strv_contains ((const char *const *) arguments, "--kernel");
  return tl_shell_run (exchange->client->shell, &command, cancellable, error);
}

xmlDoc *
tl_client_ask (TlClient *self, TlRunFlags flags, const char *pattern, TlParams *params,
               GCancellable *cancellable, GError **error)
{
  g_auto (GStrv) program = tl_client_dup_argv (self);
  Exchange exchange = { self };
  g_autoptr (TlProcess) process =
      run (&exchange, program, judge_reply, flags, pattern, params, cancellable, error);

  if (process == NULL)
    g_clear_pointer (&exchange.reply, xmlFreeDoc);

  return exchange.reply;
}

char *
tl_client_ask_for_text (TlClient *self, TlRunFlags flags, const char *pattern, TlParams *params,
                        GCancellable *cancellable, GError **error)
{
  g_auto (GStrv) program = tl_client_dup_text_argv (self);
  Exchange exchange = { self };
  g_autoptr (TlProcess) process =
      run (&exchange, program, judge_status, flags, pattern, params, cancellable, error);

  return process != NULL ? g_strdup (tl_process_get_output (process)->str) : NULL;
}

gboolean
tl_client_tell (TlClient *self, TlRunFlags flags, const char *pattern, TlParams *params,
                GCancellable *cancellable, GError **error)
{
  g_autoptr (xmlDoc) reply = tl_client_ask (self, flags, pattern, params, cancellable, error);

  return reply != NULL;
}

xmlNode *
tl_reply_find (xmlDoc *reply, const char *path)
{
  return tl_xml_find (tl_xml_find (xmlDocGetRootElement (reply), "output"), path);
}

static guint
get_number (xmlNode *parent, const char *path)
{
  return g_ascii_strtoull (tl_xml_get_text (parent, path) ?: "0", NULL, 10);
}

static gboolean
learn_version (TlClient *self, GCancellable *cancellable, GError **error)
{
  g_autoptr (xmlDoc) reply =
      tl_client_ask (self, TL_RUN_QUERY, "version", NULL, cancellable, error);

  if (reply == NULL)
    return FALSE;

  xmlNode *version = tl_reply_find (reply, "version");
  guint major = get_number (version, "major");
  guint minor = get_number (version, "minor");
  guint patch = get_number (version, "patchLevel");
  g_autofree char *text = g_strdup_printf ("%u.%u.%u", major, minor, patch);

  self->version = TL_LTTNG_VERSION (major, minor, patch);
  tl_params_set (self->facts, "version", text);

  return self->version >= OLDEST_VERSION ||
         tl_control_fail (error, TL_CONTROL_ERROR_NOT_INSTALLED,
                          _ ("LTTng on %s is version %s. Install 2.10 or later."),
                          tl_shell_get_name (self->shell), text);
}

static gboolean
learn_facts (TlClient *self, GCancellable *cancellable, GError **error)
{
  static const char *const keys[] = { "hostname", "uid", "user", "groups", "home" };
  g_autofree char *output =
      tl_shell_run_script (self->shell, TL_RUN_QUERY, FACTS_SCRIPT, NULL, cancellable, error);

  if (output == NULL)
    return FALSE;

  const char *mark = strstr (output, FACTS_MARK);
  g_auto (GStrv) lines = g_strsplit (mark != NULL ? mark + strlen (FACTS_MARK) : "", "\n", -1);

  for (gsize i = 0; i < G_N_ELEMENTS (keys) && lines[i] != NULL; i++)
    tl_params_set (self->facts, keys[i], lines[i]);

  return TRUE;
}

TlClient *
tl_client_connect (TlParams *host, TlCommandLog *log, GCancellable *cancellable, GError **error)
{
  g_autoptr (TlClient) self = g_object_new (TL_TYPE_CLIENT, NULL);

  tl_params_set (self->facts, "kernel_group", tl_params_get (host, "tracing_group"));
  self->shell = tl_shell_open (host, log, cancellable, error);
  if (self->shell == NULL || !learn_version (self, cancellable, error) ||
      !learn_facts (self, cancellable, error))
    return NULL;

  return g_steal_pointer (&self);
}

TlClient *
tl_client_derive (TlClient *self, const char *const *prefix)
{
  TlClient *derived = g_object_new (TL_TYPE_CLIENT, NULL);

  derived->shell = tl_shell_derive (self->shell, prefix);
  derived->version = self->version;
  tl_params_merge (derived->facts, self->facts);
  return derived;
}

TlShell *
tl_client_get_shell (TlClient *self)
{
  return self->shell;
}

guint
tl_client_get_version (TlClient *self)
{
  return self->version;
}

gboolean
tl_client_is_root (TlClient *self)
{
  return tl_params_is (self->facts, "uid", "0");
}

TlParams *
tl_client_get_facts (TlClient *self)
{
  return self->facts;
}
