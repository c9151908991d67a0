/* A flame graph that is ready to draw, with what it is compared with. It never changes. */
#pragma once

#include "state/analyses/calls/profile/flame.h"
#include "state/tables/call-scope.h"

/* What a flame graph can be made of. */
typedef struct
{
  const char *title; /* Marked with N_(). */
  gboolean (*has_data) (TlModel *model);
  /* NULL for function calls, which filters apply to and links lead to. */
  TlCallProfile *(*read) (TlModel *model, TlRange range, GCancellable *cancellable, GError **error);
} TlFlameSource;

/* The most telling first, up to an empty entry. */
extern const TlFlameSource tl_flame_sources[];

typedef struct
{
  const TlFlameSource *source;
  TlCallScope *scope;
  TlCallGrouping grouping; /* A comparison merges all threads, whatever this says. */
  gboolean is_inverted;
} TlGraphRequest;

typedef struct
{
  TlCallTree *tree;
  TlFlame *flame;
  TlTime total_ns; /* Of all groups. */
  gboolean is_of_calls;
  gboolean is_inverted;

  TlCallTree *base; /* NULL unless it compares. */
  GArray *counterparts;
} TlGraph;

/* It blocks. */
TlGraph *tl_graph_new (const TlGraphRequest *request, GCancellable *cancellable, GError **error);
TlGraph *tl_graph_ref (TlGraph *self);
void tl_graph_unref (TlGraph *self);

/* The function that a node's figures are about: its own, or in an inverted graph its topmost
 * ancestor's. */
const char *tl_graph_get_subject (const TlGraph *self, TlCallNodeId node);

/* The width of the same path in the base; 0 if that lacks it. */
TlTime tl_graph_get_base_width (const TlGraph *self, TlCallNodeId node);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlGraph, tl_graph_unref)
