/* The tracker's state in a checkpoint. A structure is stored as it lies in memory up to its first
 * pointer, and its pointers as indexes. */

#include "state/analyses/calls/tracker/tracker-private.h"

/* Both take an index plus 1, or 0 for NULL. */

static gpointer
take_item (TlByteReader *reader, GPtrArray *items)
{
  guint64 number = tl_bytes_take_uint (reader);

  return number > 0 ? g_ptr_array_index (items, number - 1) : NULL;
}

static TlTracefile *
take_stream (TlCallTracker *self, TlByteReader *reader)
{
  guint64 number = tl_bytes_take_uint (reader);

  return number > 0 ? tl_traceset_get_tracefile (self->traceset, number - 1) : NULL;
}

static void
save_processes (TlCallTracker *self, GByteArray *out)
{
  tl_bytes_put_uint (out, self->all_processes->len);
  for (guint i = 0; i < self->all_processes->len; i++)
    {
      const TlTrackedProcess *process = g_ptr_array_index (self->all_processes, i);

      tl_bytes_put_blob (out, process, G_STRUCT_OFFSET (TlTrackedProcess, namesake));
      tl_bytes_put_uint (out, process->forks->len);
      for (guint j = 0; j < process->forks->len; j++)
        tl_bytes_put_array (out, g_ptr_array_index (process->forks, j));
    }

  for (guint i = 0; i < self->all_processes->len; i++)
    {
      const TlTrackedProcess *process = g_ptr_array_index (self->all_processes, i);

      tl_bytes_put_uint (out, process->namesake ? process->namesake->id + 1 : 0);
      tl_bytes_put_uint (out, process->parent ? process->parent->id + 1 : 0);
    }
}

static void
restore_processes (TlCallTracker *self, TlByteReader *reader)
{
  for (guint count = tl_bytes_take_count (reader); count > 0; count--)
    {
      TlTrackedProcess *process = tl_tracker_add_process (self, &(TlTaskKey){ 0 });

      tl_bytes_take_into (reader, process, sizeof *process);
      if (!g_hash_table_contains (self->processes, &process->key))
        g_hash_table_insert (self->processes, &process->key, process);
      for (guint n_forks = tl_bytes_take_count (reader); n_forks > 0; n_forks--)
        {
          GArray *frames = g_array_new (FALSE, FALSE, sizeof (TlFrame));

          tl_bytes_take_array (reader, frames);
          g_ptr_array_add (process->forks, frames);
        }
    }

  for (guint i = 0; i < self->all_processes->len; i++)
    {
      TlTrackedProcess *process = g_ptr_array_index (self->all_processes, i);

      process->namesake = take_item (reader, self->all_processes);
      process->parent = take_item (reader, self->all_processes);
    }
}

static void
save_stack (const TlStack *stack, GByteArray *out)
{
  tl_bytes_put_blob (out, stack, G_STRUCT_OFFSET (TlStack, trace));
  tl_bytes_put_uint (out, tl_trace_get_index (stack->trace));
  tl_bytes_put_uint (out, stack->stream ? stack->stream->index + 1 : 0);
  tl_bytes_put_uint (out, stack->namesake ? stack->namesake->id + 1 : 0);
  tl_bytes_put_uint (out, stack->process->id + 1);
  tl_bytes_put_blob (out, stack->frames, stack->depth * sizeof (TlFrame));
}

static void
restore_stack (TlCallTracker *self, TlByteReader *reader)
{
  TlStack *stack = g_new0 (TlStack, 1);

  tl_bytes_take_into (reader, stack, sizeof *stack);
  stack->trace = tl_traceset_get_trace (self->traceset, tl_bytes_take_uint (reader));
  stack->stream = take_stream (self, reader);
  stack->namesake = take_item (reader, self->stacks);
  stack->process = take_item (reader, self->all_processes);
  stack->capacity = stack->depth;
  stack->frames = g_new (TlFrame, stack->capacity);
  tl_bytes_take_into (reader, stack->frames, stack->capacity * sizeof (TlFrame));

  g_ptr_array_remove (self->awaited_excerpts, stack->trace);
  g_ptr_array_add (self->stacks, stack);
  g_ptr_array_add (stack->process->stacks, stack);
  g_hash_table_insert (self->living, &stack->key, stack);
  if (tl_tracker_get_task (self, stack)->thread != TL_THREAD_NONE)
    tl_tracker_watch_thread (self, stack, tl_tracker_get_task (self, stack)->thread);
}

void
tl_call_tracker_save (TlCallTracker *self, GByteArray *out)
{
  /* These two only grow, so their lengths are enough. */
  tl_bytes_put_uint (out, self->catalog->functions->len);
  tl_bytes_put_uint (out, self->catalog->addresses->len);
  tl_bytes_put_array (out, self->catalog->tasks);
  tl_bytes_put_array (out, self->catalog->programs);

  save_processes (self, out);
  for (guint i = 0; i < self->stacks->len; i++)
    save_stack (g_ptr_array_index (self->stacks, i), out);

  tl_bytes_put_uint (out, self->gaps->len);
  for (guint i = 0; i < self->gaps->len; i++)
    {
      tl_bytes_put_uint (out, g_array_index (self->gaps, TlOpenGap, i).stream->index + 1);
      tl_bytes_put_int (out, g_array_index (self->gaps, TlOpenGap, i).end);
    }
  tl_bytes_put_int (out, self->gaps_end);
  tl_bytes_put_uint (out, self->n_spaces);
  tl_bytes_put_uint (out, self->n_calls);
}

void
tl_call_tracker_restore (TlCallTracker *self, TlByteReader *reader, const TlCallCatalog *whole)
{
  for (guint i = 0, count = tl_bytes_take_uint (reader); i < count; i++)
    tl_tracker_intern_function (self, tl_call_catalog_get_function (whole, i));
  for (guint i = 0, count = tl_bytes_take_uint (reader); i < count; i++)
    tl_tracker_add_address (self, g_array_index (whole->addresses, TlFunctionAddress, i));
  tl_bytes_take_array (reader, self->catalog->tasks);
  tl_bytes_take_array (reader, self->catalog->programs);

  restore_processes (self, reader);
  while (self->stacks->len < self->catalog->tasks->len)
    restore_stack (self, reader);

  g_array_set_size (self->gaps, tl_bytes_take_count (reader));
  for (guint i = 0; i < self->gaps->len; i++)
    {
      g_array_index (self->gaps, TlOpenGap, i).stream = take_stream (self, reader);
      g_array_index (self->gaps, TlOpenGap, i).end = tl_bytes_take_int (reader);
    }
  self->gaps_end = tl_bytes_take_int (reader);
  self->n_spaces = tl_bytes_take_uint (reader);
  self->n_calls = tl_bytes_take_uint (reader);
}
