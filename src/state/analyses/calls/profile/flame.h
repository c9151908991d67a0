/* A call tree laid out as a flame graph, in rows of a history of its own, so that drawing and
 * finding boxes are range queries. It never changes, and needs no lock.
 *
 * Each group starts at 0. Siblings go from the narrowest to the widest, then by name, from their
 * parent's left edge. */
#pragma once

#include "state/analyses/calls/profile/call-tree.h"

/* The states of the rows. A box has its TlFunctionKind. */
enum
{
  TL_FLAME_RUNNING = 1, /* These three are in a status row. */
  TL_FLAME_SYSCALL,
  TL_FLAME_WAITING,
  TL_FLAME_GAP = TL_N_STATES - 1, /* All that lies between two boxes, or a box and an edge. */
};

/* Each of its rows spans from 0 to @width. detail: the TlCallNodeId, but in a gap. */
typedef struct
{
  TlCallNodeId node;
  TlTime width;
  guint n_rows;
  TlRowId *rows;      /* By depth. */
  TlRowId status_row; /* What the threads did in each outermost function, or TL_ROW_NONE. */
} TlFlameGroup;

typedef struct
{
  TlCallTree *tree;
  TlHistory *history;
  GArray *groups; /* The TlFlameGroups that have any width, by ascending TID or PID. */
  TlTime *starts; /* By node. */
  TlTime width;   /* Of the widest group. */
} TlFlame;

TlFlame *tl_flame_new (TlCallTree *tree);
void tl_flame_free (TlFlame *self);

const TlFlameGroup *tl_flame_get_group (TlFlame *self, guint index);

/* Where a node lies in its group; empty if it has no width. */
TlRange tl_flame_get_box (TlFlame *self, TlCallNodeId node);

/* The share of all groups' width that is in a box whose name @matches, from 0 to 1. */
double tl_flame_get_share (TlFlame *self, TlNameFunc matches, gpointer data);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlFlame, tl_flame_free)
