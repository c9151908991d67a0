/* Whether a command can work on a node, where the node's own parameters do not tell. */
#pragma once

#include "control/lttng/node.h"

/* LTTng takes channels and contexts only until a session is first started. */
gboolean tl_can_configure (const TlNode *node);

/* An event that a provider offers needs a session to go into. */
gboolean tl_can_enable_events (const TlNode *node);

/* These take a session. */
gboolean tl_can_snapshot (const TlNode *session);
gboolean tl_can_rotate (const TlNode *session);
gboolean tl_can_clear (const TlNode *session);

/* A trigger needs a session to act on. */
gboolean tl_can_add_trigger (const TlNode *node);
