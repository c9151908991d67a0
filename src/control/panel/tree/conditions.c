#include "control/panel/tree/conditions.h"

#include <string.h>

static gboolean
has_version (const TlNode *node, const char *oldest)
{
  const char *version = tl_node_get (tl_node_get_ancestor (node, TL_NODE_HOST), "version");

  return version == NULL || strverscmp (version, oldest) >= 0;
}

gboolean
tl_can_configure (const TlNode *node)
{
  return tl_node_get (tl_node_get_ancestor (node, TL_NODE_SESSION), "was_started") == NULL;
}

gboolean
tl_can_enable_events (const TlNode *node)
{
  const TlNode *provider = tl_node_get_ancestor (node, TL_NODE_PROVIDER);

  return provider == NULL ||
         (tl_node_get (provider, "note") == NULL &&
          tl_node_find (tl_node_get_ancestor (node, TL_NODE_HOST), TL_NODE_SESSION, NULL) != NULL);
}

gboolean
tl_can_snapshot (const TlNode *session)
{
  return tl_node_is_enabled (session) || tl_node_find (session, TL_NODE_DOMAIN, NULL) != NULL;
}

gboolean
tl_can_rotate (const TlNode *session)
{
  return has_version (session, "2.11");
}

gboolean
tl_can_clear (const TlNode *session)
{
  return has_version (session, "2.12");
}

gboolean
tl_can_add_trigger (const TlNode *node)
{
  return has_version (node, "2.13") &&
         tl_node_find (tl_node_get_ancestor (node, TL_NODE_HOST), TL_NODE_SESSION, NULL) != NULL;
}

const TlNode *
tl_find_finished_trace (const TlNode *node)
{
  if (node->kind != TL_NODE_SESSION ||
      !tl_params_match (node->params, "enabled=false&mode!=snapshot"))
    return NULL;

  for (guint i = node->children->len; i-- > 0;)
    if (((TlNode *) node->children->pdata[i])->kind == TL_NODE_RECORDING)
      return node->children->pdata[i];

  return NULL;
}
