#include "export/ctf/records.h"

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

typedef struct
{
  TlTime earliest;
  gboolean has_found;
} Search;

static gboolean
look_at_record (const TlEvent *record, gpointer data)
{
  Search *search = data;

  search->has_found = record->time >= search->earliest;
  return !search->has_found;
}

static gboolean
has_record (TlTrace *trace, TlRange range, TlTime earliest)
{
  Search search = { earliest };

  for (guint i = 0; i < tl_trace_get_n_tracefiles (trace) && !search.has_found; i++)
    tl_tracefile_visit (tl_trace_get_tracefile (trace, i), range, look_at_record, &search, NULL);
  return search.has_found;
}

gboolean
tl_trace_touches (TlTrace *trace, TlRange range)
{
  return has_record (trace, range, TL_TIME_MIN);
}

gboolean
tl_trace_goes_on (TlTrace *trace, TlTime time)
{
  return has_record (trace, (TlRange){ time, TL_TIME_MAX }, time);
}
