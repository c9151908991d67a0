/* The base of everything that is computed in the loading pass and kept in the cache.
 *
 * An analysis is either subscribed and fed, or read back from the cache, never both. Its hooks and
 * methods run on the loading thread, with the model locked for writing unless they only read, so it
 * needs no lock of its own. To add one, add its type to state/analyses/analyses.c. */
#pragma once

#include "state/kernel/kernel-state.h"

typedef struct _TlModel TlModel;

#define TL_TYPE_ANALYSIS (tl_analysis_get_type ())
G_DECLARE_DERIVABLE_TYPE (TlAnalysis, tl_analysis, TL, ANALYSIS, GObject)

struct _TlAnalysisClass
{
  GObjectClass parent_class;

  /* Adds its hooks and observers, before the first event. */
  void (*subscribe) (TlAnalysis *self, TlTracesetContext *context, TlKernelState *state);

  /* Optional. Segment @index ends: all events before @end have been seen, and none from it on. The
   * model keeps a checkpoint there. Any range consists of whole segments and a partial one at each
   * end, which can be replayed, so an analysis that stores a summary for each segment can answer
   * for any range. */
  void (*end_segment) (TlAnalysis *self, guint index, TlTime end);

  /* Optional. Appends what is open at the end of a segment, such as call stacks, for
   * tl_replay_resume() to hand back. After a large state, it is skipped for some segments. */
  void (*save_open) (TlAnalysis *self, GByteArray *out);

  /* Optional. No event is left; the last was at @end. It follows the last end_segment(). */
  void (*finish) (TlAnalysis *self, TlTime end);

  /* Save and restore what it needs to answer queries in a later run. Keep large data in the history
   * or the block file. Writing must change nothing, since queries run meanwhile and the strings and
   * rows are already saved. */
  void (*write) (TlAnalysis *self, GByteArray *out);
  void (*read) (TlAnalysis *self, TlByteReader *reader);
};

/* Returns: (transfer none): the model that owns it. */
TlModel *tl_analysis_get_model (TlAnalysis *self);

/* For the model. */
TlAnalysis *tl_analysis_new (GType type, TlModel *model);
