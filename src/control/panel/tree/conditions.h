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

/* Returns: (nullable): if @node is a stopped session, the recording that has its last events. A
 * snapshot session has none, since its buffers can hold later events than any snapshot. */
const TlNode *tl_find_finished_trace (const TlNode *node);
