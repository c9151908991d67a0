/* The model of a host: a tree of what its tracers offer and what its daemon records.
 *
 * A node's name is also one of its parameters, under the key given with its kind below. A node's
 * parameters, together with those of its ancestors, identify what an operation acts on. */
#pragma once

#include "control/transport/params.h"

typedef enum
{
  TL_NODE_HOST,       /* "host" */
  TL_NODE_PROVIDERS,  /* A heading. */
  TL_NODE_PROVIDER,   /* "provider": the kernel's events, its system calls, or an application. */
  TL_NODE_SOURCE,     /* "events": an event that a provider offers. */
  TL_NODE_FIELD,      /* "field" */
  TL_NODE_SESSIONS,   /* A heading. */
  TL_NODE_SESSION,    /* "session" */
  TL_NODE_DOMAIN,     /* "domain": the name of its option, such as "userspace". */
  TL_NODE_CHANNEL,    /* "channel" */
  TL_NODE_RULE,       /* "events": the events or loggers that a session records by one name. */
  TL_NODE_TRIGGERS,   /* A heading. */
  TL_NODE_TRIGGER,    /* "trigger" */
  TL_NODE_ACTION,     /* "action": one thing that a trigger does, such as "snapshot". */
  TL_NODE_RECORDINGS, /* A heading, for those whose session has ended. */
  TL_NODE_RECORDING,  /* "recording": a snapshot, a rotated chunk or a finished trace. */
} TlNodeKind;

/* See state-channel.h. */
#define TL_STATE_CHANNEL "state-dump"

typedef struct _TlNode TlNode;

struct _TlNode
{
  TlNodeKind kind;
  TlParams *params;
  TlNode *parent;
  GPtrArray *children;
};

/* Creates the last child of @parent, which owns it, or a root if @parent is NULL. */
TlNode *tl_node_new (TlNode *parent, TlNodeKind kind, const char *name);
void tl_node_free (TlNode *self);
TlNode *tl_node_copy (const TlNode *self, TlNode *parent);

/* Never NULL; empty for a heading. */
const char *tl_node_get_name (const TlNode *self);
const char *tl_node_get (const TlNode *self, const char *key);
/* For a session, whether it is recording. */
gboolean tl_node_is_enabled (const TlNode *self);

/* The first descendant of that kind and name, or of any name if it is NULL. Returns: (nullable) */
TlNode *tl_node_find (const TlNode *self, TlNodeKind kind, const char *name);
/* The node itself or its ancestor of that kind. Returns: (nullable) */
const TlNode *tl_node_get_ancestor (const TlNode *self, TlNodeKind kind);

/* The parameters of the node and of its ancestors. Where both have a key, the node's value wins. */
TlParams *tl_node_collect_params (const TlNode *self);

void tl_node_sort_children (TlNode *self);

/* The channel of @session that takes new events of @domain. Returns: (nullable) */
const char *tl_node_pick_channel (const TlNode *session, const char *domain);

/* Whether @domain is a logging library, which has loggers instead of channels. */
gboolean tl_domain_has_loggers (const char *domain);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlNode, tl_node_free)
