#include "readers/common/missing-stream.h"

typedef struct
{
  TlTracefile tracefile;
  TlRange range;
} MissingStream;

static gboolean
read_gap (TlTracefile *tracefile, TlBatch *batch)
{
  TlLoss loss = { ((MissingStream *) tracefile)->range, .cause = TL_GAP_MISSING_FILE };

  if (batch->mark.packet > 0)
    return FALSE;

  tl_batch_append_loss (batch, &loss);
  batch->next = (TlMark){ .packet = 1 };
  return TRUE;
}

void
tl_missing_stream_add (TlTrace *trace, const char *name, const char *channel_name, guint64 channel,
                       gint32 cpu, TlRange range)
{
  static const TlTracefileClass klass = { sizeof (MissingStream), read_gap };
  MissingStream *self = tl_tracefile_new (&klass, name, channel_name, channel, cpu);

  self->range = range;
  tl_trace_add_tracefile (trace, &self->tracefile);
}
