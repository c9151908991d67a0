#include "export/ctf/records.h"

#include "core/trace/trace.h"

void
tl_tracefile_visit (TlTracefile *tracefile, TlRange range, TlVisitFunc visit, gpointer data,
                    GCancellable *cancellable)
{
  g_autoptr (TlBatch) batch = tl_batch_new (tracefile);

  batch->next = tl_tracefile_find (tracefile, range.begin);
  while (!g_cancellable_is_cancelled (cancellable) &&
         tl_tracefile_read (tracefile, batch->next, batch))
    for (guint i = 0; i < batch->n_records; i++)
      {
        const TlEvent *record = &batch->records[i];
        gboolean has_begun = record->time >= range.begin ||
                             (record->klass == NULL && batch->loss.range.end > range.begin);

        if (record->time >= range.end || (has_begun && !visit (record, data)))
          return;
      }
}
