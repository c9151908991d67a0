/* Something that is computed in the loading pass and kept in the cache.
 *
 * An analysis is either subscribed and fed, or read back from the cache, never both. Its hooks and
 * methods run on the loading thread, with the model locked for writing, so it needs no lock of its
 * own. To add one, name its type in state/analyses/analyses.c. */
#pragma once

#include "state/kernel/kernel-state.h"
#include "state/store/cache/keeper.h"

typedef struct _TlModel TlModel;

/* Only @subscribe and @init are required. */
typedef struct
{
  gsize size; /* Of a structure that begins with a TlAnalysis. The rest is zeros at first. */

  /* Gives @keeper what it needs to answer queries in a later run. Large data belongs in the history
   * or the block file. Queries run while the keeper writes. */
  void (*init) (gpointer self, TlKeeper *keeper);
  /* Frees what the keeper does not. */
  GDestroyNotify clear;

  /* Adds its hooks and observers, before the first event. */
  void (*subscribe) (gpointer self, TlTracesetContext *context, TlKernelState *state);

  /* A segment ends: all events before @end have been seen, and none from it on. The model keeps a
   * checkpoint there. Any range consists of whole segments and a partial one at each end, which can
   * be replayed, so an analysis that stores a summary for each segment can answer for any range. */
  void (*end_segment) (gpointer self, TlTime end);

  /* Appends what is open at the end of a segment, such as call stacks, for tl_replay_resume() to
   * hand back. After a large state, it is skipped for some segments. */
  TlWriteFunc save_open;

  /* No event is left; the last was at @end. It follows the last end_segment(). */
  void (*finish) (gpointer self, TlTime end);
} TlAnalysisType;

typedef struct
{
  const TlAnalysisType *type;
  gconstpointer variant; /* Nullable. Tells apart the analyses of one type. */
  TlModel *model;
} TlAnalysis;
