#include "control/panel/tree/namesakes.h"

#include "control/panel/tree/host-tree.h"

#include <glib/gi18n.h>

/* This follows the commands that tl_disable_events() runs. */
static gboolean
is_disabled_with (const TlNode *other, const TlNode *rule)
{
  const char *domain = tl_node_get_name (tl_node_get_ancestor (rule, TL_NODE_DOMAIN));

  if (tl_domain_has_loggers (domain) && tl_params_is (rule->params, "events", "*"))
    return TRUE;
  if (g_str_equal (domain, "kernel") && !tl_params_is (rule->params, "type", "userspace-probe") &&
      g_strcmp0 (tl_node_get (other, "type"), tl_node_get (rule, "type")) != 0)
    return FALSE;

  return g_str_equal (tl_node_get_name (other), tl_node_get_name (rule));
}

static void
append_rule (GString *lines, const TlNode *rule)
{
  static const struct
  {
    const char *key, *words;
  } conditions[] = {
    { "filter", N_ ("where") },
    { "level", N_ ("at level") },
    { "exclusions", N_ ("except") },
  };

  g_string_append_printf (lines, "%s• %s", lines->len > 0 ? "\n" : "", tl_node_get_name (rule));
  for (gsize i = 0; i < G_N_ELEMENTS (conditions); i++)
    if (tl_node_get (rule, conditions[i].key) != NULL)
      g_string_append_printf (lines, ", %s %s", _ (conditions[i].words),
                              tl_node_get (rule, conditions[i].key));

  if (tl_params_match (rule->params, "filter=&level=&exclusions="))
    g_string_append_printf (lines, ", %s", _ ("unfiltered"));
}

char *
tl_describe_namesakes (GArray *targets)
{
  g_autoptr (GHashTable) seen = g_hash_table_new (NULL, NULL);
  GString *lines = g_string_new (NULL);

  for (guint i = 0; i < targets->len; i++)
    g_hash_table_add (seen, (gpointer) g_array_index (targets, TlHostNode, i).node);

  for (guint i = 0; i < targets->len; i++)
    {
      const TlNode *rule = g_array_index (targets, TlHostNode, i).node;

      for (guint j = 0; rule->kind == TL_NODE_RULE && j < rule->parent->children->len; j++)
        {
          TlNode *other = rule->parent->children->pdata[j];

          if (tl_node_is_enabled (other) && is_disabled_with (other, rule) &&
              g_hash_table_add (seen, other))
            append_rule (lines, other);
        }
    }

  return g_string_free (lines, FALSE);
}
