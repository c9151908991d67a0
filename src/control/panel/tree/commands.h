/* What can be done to the nodes of the tree: one table for the actions, the toolbar and the menus.
 */
#pragma once

#include "control/panel/forms/form.h"
#include "control/panel/tree/host-tree.h"

#define TL_KIND(name) (1u << TL_NODE_##name)

/* What the panel does itself, instead of or after running an operation. */
typedef enum
{
  TL_EFFECT_NONE,
  TL_EFFECT_REFRESH,
  TL_EFFECT_DISCONNECT,
  TL_EFFECT_ADD_HOST,
  TL_EFFECT_EDIT_HOST,
  TL_EFFECT_REMOVE_HOST,
  TL_EFFECT_SHOW_LOG,
  TL_EFFECT_OPEN,        /* Each request's "trace", once it is on this computer. */
  TL_EFFECT_WATCH,       /* Each request's "url". */
  TL_EFFECT_OFFER_TRACE, /* Says that it is done, with a button that opens the "trace". */
  TL_EFFECT_SELECT_SESSION,
  TL_EFFECT_REVEAL_CHANNEL,
} TlEffect;

typedef struct
{
  const char *name; /* Of its action. */
  const char *label;
  guint kinds;      /* The nodes that it acts on; 0 if it needs none. */
  const char *when; /* A condition on their parameters. */
  TlOperation *operation;
  const char *activity; /* While it runs. */
  const char
      *success; /* Nullable. In this and the next, %s is the node and {session} its session. */
  const char *failure;
  const TlForm *form;
  TlEffect effect;
  /* If set, the command has a toolbar button, which also works while a descendant of a suitable
   * node is selected. */
  const char *icon;
  gboolean single; /* It acts on one node at a time. */
  gboolean opens_section;
  /* Nullable. Completes a request from @host's tree, and can add others to the job. */
  void (*prepare) (TlParams *request, const TlNode *host, GPtrArray *requests);
  gboolean (*is_possible) (const TlNode *node); /* Nullable. A further condition. */
} TlNodeCommand;

/* Ends with one that has no name. */
extern const TlNodeCommand tl_node_commands[];

const TlNodeCommand *tl_node_command_find (const char *name);

/* Returns: (transfer full): the TlHostNodes that the command would act on, given @selected. With
 * @climb, a node that does not suit it is replaced by its nearest ancestor that does. */
GArray *tl_node_command_list_targets (const TlNodeCommand *self, GArray *selected, gboolean climb);
