#include "core/trace/tracefile.h"

#include "core/trace/traceset.h"

G_DEFINE_ABSTRACT_TYPE (TlTracefile, tl_tracefile, G_TYPE_OBJECT)

static void
tl_tracefile_finalize (GObject *object)
{
  TlTracefile *self = TL_TRACEFILE (object);

  g_free (self->name);
  g_free (self->channel_name);
  G_OBJECT_CLASS (tl_tracefile_parent_class)->finalize (object);
}

static void
tl_tracefile_class_init (TlTracefileClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = tl_tracefile_finalize;
}

static void
tl_tracefile_init (TlTracefile *self)
{
  self->cpu = TL_CPU_NONE;
}

static TlTracefileClass *
get_class (TlTracefile *self)
{
  return G_TYPE_INSTANCE_GET_CLASS (self, TL_TYPE_TRACEFILE, TlTracefileClass);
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
      if (!get_class (self)->read (self, batch))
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
  if (get_class (self)->find == NULL)
    return (TlMark){ 0 };

  return get_class (self)->find (self,
                                 tl_time_shift (time, -tl_trace_get_time_offset (self->trace)));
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
  if (get_class (self)->locate == NULL)
    return TL_OFFSET_NONE;

  return get_class (self)->locate (self, event, file);
}
