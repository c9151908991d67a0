#include "control/recording/recorded-events.h"

#include <string.h>

#define SYSCALL_PREFIX "syscall_"
#define SYSCALL_GROUP SYSCALL_PREFIX "{entry,exit}_"

gboolean
tl_trace_is_from_lttng (TlTrace *trace)
{
  return g_str_has_prefix (tl_trace_get_env (trace, "tracer_name") ?: "", "lttng-");
}

/* Returns: (nullable): the name of the system call that @event enters or exits. */
static const char *
get_syscall (const char *event)
{
  static const char *const prefixes[] = {
    "syscall_entry_",
    "syscall_exit_",
    "compat_syscall_entry_",
    "compat_syscall_exit_",
  };

  for (gsize i = 0; i < G_N_ELEMENTS (prefixes); i++)
    if (g_str_has_prefix (event, prefixes[i]))
      return event + strlen (prefixes[i]);

  return NULL;
}

char *
tl_dup_event_group (const TlEventClass *klass)
{
  const char *suffix = strrchr (klass->name, '_') ?: "";
  gboolean is_entry = g_str_equal (suffix, "_entry");

  if (get_syscall (klass->name) != NULL)
    return g_strconcat (SYSCALL_GROUP, get_syscall (klass->name), NULL);
  if (!is_entry && !g_str_equal (suffix, "_exit"))
    return g_strdup (klass->name);

  g_autofree char *stem = g_strndup (klass->name, suffix - klass->name);
  g_autofree char *partner = g_strconcat (stem, is_entry ? "_exit" : "_entry", NULL);

  return tl_trace_find_event_class (klass->trace, partner, NULL) != NULL
             ? g_strconcat (stem, "_{entry,exit}", NULL)
             : g_strdup (klass->name);
}

/* Applications are traced by provider, and system calls all together if the trace has the event
 * that only such a rule adds. Returns: (nullable): what the names of that family begin with. */
static char *
dup_family (const TlEventClass *klass)
{
  const char *colon = strchr (klass->name, ':');

  if (colon != NULL)
    return g_strndup (klass->name, colon + 1 - klass->name);
  if (get_syscall (klass->name) != NULL &&
      tl_trace_find_event_class (klass->trace, "syscall_entry_unknown", NULL) != NULL)
    return g_strdup (SYSCALL_PREFIX);

  return NULL;
}

/* Returns: (nullable) */
static char *
dup_rule (const TlEventClass *klass, const char *const *omitted)
{
  g_autofree char *group = tl_dup_event_group (klass);
  g_autofree char *family = dup_family (klass);
  gboolean is_family_whole = family != NULL;

  if (g_strv_contains (omitted, group))
    return NULL;

  for (const char *const *other = omitted; is_family_whole && *other != NULL; other++)
    is_family_whole = !g_str_has_prefix (*other, family);

  if (is_family_whole)
    return g_strconcat (family, "*", NULL);
  if (g_str_equal (group, TL_UNKNOWN_SYSCALLS))
    return NULL;

  /* One rule records both events of a system call. */
  return get_syscall (klass->name) != NULL
             ? g_strconcat ("syscall_entry_", get_syscall (klass->name), NULL)
             : g_strdup (klass->name);
}

static int
compare_rules (gconstpointer a, gconstpointer b, gpointer data)
{
  return strcmp (a, b);
}

GStrv
tl_list_recorded_events (TlTraceset *traceset, const char *const *omitted)
{
  static const char *const nothing[] = { NULL };
  g_autoptr (GTree) rules = g_tree_new_full (compare_rules, NULL, g_free, NULL);
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();

  for (guint i = 0; i < tl_traceset_get_n_traces (traceset); i++)
    {
      TlTrace *trace = tl_traceset_get_trace (traceset, i);
      guint n_classes = tl_trace_is_from_lttng (trace) ? tl_trace_get_n_event_classes (trace) : 0;

      for (guint id = 0; id < n_classes; id++)
        {
          char *rule = dup_rule (tl_trace_get_event_class (trace, id), omitted ?: nothing);

          if (rule != NULL)
            g_tree_insert (rules, rule, NULL);
        }
    }

  for (GTreeNode *node = g_tree_node_first (rules); node != NULL; node = g_tree_node_next (node))
    g_strv_builder_add (builder, g_tree_node_key (node));

  return g_strv_builder_end (builder);
}
