#include "core/trace/tracefile.h"

#include "core/trace/traceset.h"

gpointer
tl_tracefile_new (const TlTracefileClass *klass, const char *name, const char *channel_name,
                  guint64 channel, gint32 cpu)
{
  TlTracefile *self = g_malloc0 (klass->size);

  *self = (TlTracefile){ klass, g_strdup (name), g_strdup (channel_name), channel, cpu };
  return self;
}

void
tl_tracefile_free (TlTracefile *self)
{
  if (self->klass->clear != NULL)
    self->klass->clear (self);
  g_datalist_clear (&self->data);
  g_free (self->name);
  g_free (self->channel_name);
  g_free (self);
}

static void
shift_batch (TlBatch *batch, TlTime offset)
{
  for (guint i = 0; i < batch->n_records; i++)
    {
      TlEvent *record = &batch->records[i];

      record->time = tl_time_shift (record->time, offset);
      if (record->klass == NULL)
        batch->loss.range =
            (TlRange){ record->time, tl_time_shift (batch->loss.range.end, offset) };
    }
}

gboolean
tl_tracefile_read (TlTracefile *self, TlMark from, TlBatch *batch)
{
  TlTime offset = tl_trace_get_time_offset (self->trace);

  g_assert (batch->tracefile == self);

  batch->next = from;
  batch->n_records = 0;
  batch->decoded = NULL;
  while (batch->n_records == 0)
    {
      batch->mark = batch->next;
      if (!self->klass->read (self, batch))
        {
          batch->next = batch->mark;
          batch->n_records = 0;
          return FALSE;
        }
    }

  if (offset != 0)
    shift_batch (batch, offset);
  return TRUE;
}

TlMark
tl_tracefile_find (TlTracefile *self, TlTime time)
{
  if (self->klass->find == NULL)
    return (TlMark){ 0 };

  return self->klass->find (self, tl_time_shift (time, -tl_trace_get_time_offset (self->trace)));
}

TlRange
tl_tracefile_get_bounds (const TlTracefile *self)
{
  TlTime offset = tl_trace_get_time_offset (self->trace);
  TlRange bounds = self->bounds;

  if (tl_range_is_empty (bounds))
    return bounds;
  return (TlRange){ tl_time_shift (bounds.begin, offset), tl_time_shift (bounds.end, offset) };
}

gint64
tl_event_locate (const TlEvent *event, const char **file)
{
  TlTracefile *self = event->batch->tracefile;

  *file = tl_trace_get_path (self->trace);
  if (self->klass->locate == NULL)
    return TL_OFFSET_NONE;

  return self->klass->locate (self, event, file);
}
