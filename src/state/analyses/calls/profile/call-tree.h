/* Calls merged by the names on their path. A tree never changes, and needs no lock. */
#pragma once

#include "state/analyses/calls/call-profile.h"
#include "state/analyses/calls/tracker/call-stats.h"
#include "state/store/cache/record-table.h"

/* A group that merges programs or threads has the task of its first call. */
typedef enum
{
  TL_GROUP_BY_THREAD,
  TL_GROUP_BY_PROCESS,
  TL_GROUP_BY_PROGRAM,
  TL_GROUP_ALL,
} TlCallGrouping;

/* Node 0 is the root and its children are the groups, so 0 also means "no node". A node comes after
 * its parent, and siblings are in the order of their first calls. */
typedef guint32 TlCallNodeId;
#define TL_CALL_ROOT 0

/* An inverted tree can grow with the square of a stack's depth. So it has only this many levels,
 * and then one node for all the callers beyond. */
#define TL_MAX_INVERTED_DEPTH 256
#define TL_MORE_CALLERS "(more callers)"

typedef struct
{
  const char *name; /* Of the function, or the group's thread or program. Not always UTF-8. */
  TlCallNodeId parent;
  TlCallNodeId first_child;
  TlCallNodeId next_sibling;
  gint32 depth;          /* 0 for an outermost call, -1 for a group. */
  TlFunctionId function; /* The first of that name, in the profile's catalog. */
  TlTaskId task;         /* Of its first call. */
  TlProgramId program;   /* Likewise. */
  TlCallStats stats;     /* A group has the sum of its children's. */
} TlCallNode;

typedef struct
{
  TlCallProfile *profile;
  TlCallGrouping grouping;
  GArray *nodes; /* TlCallNode */

  /*< private >*/
  /* Record N has the key and the parent of node N + 1. A function's key is the address of its name,
   * which is interned. */
  TlRecordTable children;
} TlCallTree;

TlCallTree *tl_call_tree_new (TlCallProfile *profile, TlCallGrouping grouping);

/* The same groups, with the functions at depth 0, each as wide as its self time, and their callers
 * beneath them. A node's other figures are those of the function at depth 0, when so called. */
TlCallTree *tl_call_tree_new_inverted (TlCallTree *tree);

/* The groups that call @name, each with that function as its only child. */
TlCallTree *tl_call_tree_new_rooted (TlCallTree *tree, const char *name);

TlCallTree *tl_call_tree_ref (TlCallTree *self);
void tl_call_tree_unref (TlCallTree *self);

static inline TlCallNode *
tl_call_tree_get_node (const TlCallTree *self, TlCallNodeId id)
{
  return &g_array_index (self->nodes, TlCallNode, id);
}

/* The TID or PID of a group; 0 for TL_GROUP_ALL. */
gint64 tl_call_tree_get_group_number (TlCallTree *self, TlCallNodeId group);

/* The node after @id in depth-first order, staying beneath @top; 0 when none is left. */
TlCallNodeId tl_call_tree_next (TlCallTree *self, TlCallNodeId id, TlCallNodeId top);

/* The part of a node's width that none of its children takes. */
TlTime tl_call_tree_get_own_width (TlCallTree *self, TlCallNodeId id);

typedef gboolean (*TlNameFunc) (const char *name, gpointer data);

/* The nodes beneath @top whose name @matches, and that are not beneath another of them.
 * Returns: (transfer full): TlCallNodeIds. */
GArray *tl_call_tree_find_matches (TlCallTree *self, TlCallNodeId top, TlNameFunc matches,
                                   gpointer data);

/* The backtraces of @name: the same, for that name alone. */
GArray *tl_call_tree_find_outermost (TlCallTree *self, TlCallNodeId top, const char *name);

/* For a differential flame graph: the node of @base that has each node's path, or 0. Groups match
 * by name, so compare trees of TL_GROUP_ALL.
 * Returns: (transfer full): a TlCallNodeId for each node of @self. */
GArray *tl_call_tree_match (TlCallTree *self, TlCallTree *base);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlCallTree, tl_call_tree_unref)
