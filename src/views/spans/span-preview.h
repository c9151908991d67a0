/* What a span definition would pair in a trace: counts, and the first spans as rows of text. */
#pragma once

#include "state/analyses/spans/tally.h"
#include "state/analyses/spans/user-spans.h"
#include "views/base/request-runner.h"

enum
{
  TL_PREVIEW_NAME,
  TL_PREVIEW_KEY,
  TL_PREVIEW_THREAD,
  TL_PREVIEW_DURATION,
  TL_PREVIEW_N_COLUMNS,
};

typedef struct
{
  TlModel *model;
  const TlSpanSource *source;

  TlSpanTally tally;
  GPtrArray *rows; /* Each is a GStrv of printable cells. */
} TlSpanPreview;

TlSpanPreview *tl_span_preview_new (TlModel *model, const TlSpanDefinition *definition);
void tl_span_preview_free (TlSpanPreview *self);

/* The run() of a TlRequestRunner. */
void tl_span_preview_run (gpointer preview, GCancellable *cancellable);

/* Returns: (transfer full): a sentence on the counts. */
char *tl_span_preview_describe (const TlSpanPreview *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlSpanPreview, tl_span_preview_free)
