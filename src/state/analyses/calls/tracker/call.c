#include "state/analyses/calls/tracker/call.h"

#include "core/trace/tracefile.h"

TlHidden
tl_task_get_hidden_by (const TlTask *task, const TlTracefile *stream, const TlTracefile *gapped)
{
  if (gapped->trace != stream->trace || gapped->channel != stream->channel)
    return TL_HIDES_NOTHING;
  if (gapped == stream || !task->keeps_to_stream)
    return TL_HIDES_CALLS;
  return gapped->cpu != TL_CPU_NONE ? TL_HIDES_KERNEL : TL_HIDES_NOTHING;
}

TlCallCatalog *
tl_call_catalog_new (void)
{
  TlCallCatalog *self = g_new (TlCallCatalog, 1);

  self->functions = g_array_new (FALSE, TRUE, sizeof (TlFunction));
  self->addresses = g_array_new (FALSE, TRUE, sizeof (TlFunctionAddress));
  self->tasks = g_array_new (FALSE, TRUE, sizeof (TlTask));
  self->programs = g_array_new (FALSE, TRUE, sizeof (TlProgram));
  return self;
}

TlCallCatalog *
tl_call_catalog_copy (const TlCallCatalog *self)
{
  TlCallCatalog *copy = g_new (TlCallCatalog, 1);

  copy->functions = g_array_copy (self->functions);
  copy->addresses = g_array_copy (self->addresses);
  copy->tasks = g_array_copy (self->tasks);
  copy->programs = g_array_copy (self->programs);
  return copy;
}

void
tl_call_catalog_free (TlCallCatalog *self)
{
  g_array_unref (self->functions);
  g_array_unref (self->addresses);
  g_array_unref (self->tasks);
  g_array_unref (self->programs);
  g_free (self);
}
