#include "control/lttng/node.h"

static const char *const name_keys[] = {
  [TL_NODE_HOST] = "host",           [TL_NODE_PROVIDERS] = "heading",
  [TL_NODE_PROVIDER] = "provider",   [TL_NODE_SOURCE] = "events",
  [TL_NODE_FIELD] = "field",         [TL_NODE_SESSIONS] = "heading",
  [TL_NODE_SESSION] = "session",     [TL_NODE_DOMAIN] = "domain",
  [TL_NODE_CHANNEL] = "channel",     [TL_NODE_RULE] = "events",
  [TL_NODE_TRIGGERS] = "heading",    [TL_NODE_TRIGGER] = "trigger",
  [TL_NODE_ACTION] = "action",       [TL_NODE_RECORDINGS] = "heading",
  [TL_NODE_RECORDING] = "recording",
};

TlNode *
tl_node_new (TlNode *parent, TlNodeKind kind, const char *name)
{
  TlNode *self = g_new (TlNode, 1);

  self->kind = kind;
  self->params = tl_params_new (name_keys[kind], name, NULL);
  self->parent = parent;
  self->children = g_ptr_array_new_with_free_func ((GDestroyNotify) tl_node_free);
  if (parent != NULL)
    g_ptr_array_add (parent->children, self);
  return self;
}

void
tl_node_free (TlNode *self)
{
  g_ptr_array_unref (self->children);
  g_hash_table_unref (self->params);
  g_free (self);
}

TlNode *
tl_node_copy (const TlNode *self, TlNode *parent)
{
  TlNode *copy = tl_node_new (parent, self->kind, NULL);

  tl_params_merge (copy->params, self->params);
  for (guint i = 0; i < self->children->len; i++)
    tl_node_copy (self->children->pdata[i], copy);
  return copy;
}

const char *
tl_node_get_name (const TlNode *self)
{
  return tl_node_get (self, name_keys[self->kind]) ?: "";
}

const char *
tl_node_get (const TlNode *self, const char *key)
{
  return tl_params_get (self->params, key);
}

gboolean
tl_node_is_enabled (const TlNode *self)
{
  return tl_params_is (self->params, "enabled", "true");
}

TlNode *
tl_node_find (const TlNode *self, TlNodeKind kind, const char *name)
{
  for (guint i = 0; i < self->children->len; i++)
    {
      TlNode *child = self->children->pdata[i];
      gboolean matches =
          child->kind == kind && (name == NULL || g_str_equal (tl_node_get_name (child), name));
      TlNode *found = matches ? child : tl_node_find (child, kind, name);

      if (found != NULL)
        return found;
    }

  return NULL;
}

const TlNode *
tl_node_get_ancestor (const TlNode *self, TlNodeKind kind)
{
  while (self != NULL && self->kind != kind)
    self = self->parent;

  return self;
}

TlParams *
tl_node_collect_params (const TlNode *self)
{
  /* The host's own settings are for the connection, and none of an operation's business. */
  gboolean inherits = self->parent != NULL && self->parent->kind != TL_NODE_HOST;
  TlParams *params = inherits ? tl_node_collect_params (self->parent) : tl_params_new (NULL);

  tl_params_merge (params, self->params);
  return params;
}

static int
compare_names (gconstpointer a, gconstpointer b)
{
  return strverscmp (tl_node_get_name (*(TlNode **) a), tl_node_get_name (*(TlNode **) b));
}

void
tl_node_sort_children (TlNode *self)
{
  g_ptr_array_sort (self->children, compare_names);
}

const char *
tl_node_pick_channel (const TlNode *session, const char *domain)
{
  const TlNode *parent = tl_node_find (session, TL_NODE_DOMAIN, domain);

  for (guint i = 0; parent != NULL && i < parent->children->len; i++)
    {
      const TlNode *child = parent->children->pdata[i];

      /* LTTng makes channels of its own for the loggers. */
      if (child->kind == TL_NODE_CHANNEL &&
          !tl_params_is (child->params, "channel", TL_STATE_CHANNEL) &&
          !g_pattern_match_simple ("lttng_*_channel", tl_node_get_name (child)))
        return tl_node_get_name (child);
    }

  return NULL;
}

gboolean
tl_domain_has_loggers (const char *domain)
{
  return domain != NULL && !g_str_equal (domain, "kernel") && !g_str_equal (domain, "userspace");
}
