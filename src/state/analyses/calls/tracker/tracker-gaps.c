/* What gaps in the streams hide of each task.
 *
 * A thread can move to any CPU and back between two of its events. So a gap in one CPU's stream can
 * hide calls of every thread, unless a kernel trace shows that the thread was elsewhere. Meanwhile
 * a task is not followed: its open calls are interrupted, and it starts anew after the gap. */

#include "state/analyses/calls/tracker/tracker-private.h"

#include "state/kernel/machine.h"

static gboolean
may_be_on_cpu (const TlStack *stack, gint32 cpu)
{
  return cpu == TL_CPU_NONE || !stack->is_located || stack->cpu == cpu;
}

static TlHidden
get_hidden_by (TlCallTracker *self, const TlStack *stack, const TlTracefile *gapped)
{
  if (stack->stream == NULL)
    return TL_HIDES_NOTHING;

  TlHidden hidden =
      tl_task_get_hidden_by (tl_tracker_get_task (self, stack), stack->stream, gapped);

  return hidden != TL_HIDES_CALLS || may_be_on_cpu (stack, gapped->cpu) ? hidden : TL_HIDES_NOTHING;
}

void
tl_stack_interrupt (TlCallTracker *self, TlStack *stack, TlTime now)
{
  tl_stack_unwind (self, stack, 0, now, TL_CALL_INTERRUPTED);
  stack->lacks_callers = tl_tracker_get_task (self, stack)->was_hidden = TRUE;
  self->epoch++;
}

static void
hide_calls (TlCallTracker *self, TlStack *stack, TlTime now)
{
  if (!stack->lacks_callers)
    tl_trace_warn (stack->trace, NULL, TL_OFFSET_NONE,
                   "Calls that reach into a gap of this trace are not measured, and those after it "
                   "lack their earlier callers.");
  tl_stack_interrupt (self, stack, now);
}

/* The thread's own calls go on, but not what they are made of. */
static void
hide_kernel (TlCallTracker *self, TlStack *stack, TlTime now)
{
  while (stack->depth > 0 && stack->frames[stack->depth - 1].kind >= TL_FUNCTION_KERNEL)
    tl_stack_pop (self, stack, now, TL_CALL_INTERRUPTED, NULL);
  tl_stack_set_doing (stack, TL_DOING_UNKNOWN, now);
  tl_stack_add_doubt (stack, TL_CALL_SELF_UNKNOWN, now);
}

static void
hide (TlCallTracker *self, TlStack *stack, TlHidden hidden, TlTime now)
{
  if (hidden == TL_HIDES_CALLS)
    hide_calls (self, stack, now);
  else if (hidden == TL_HIDES_KERNEL)
    hide_kernel (self, stack, now);
}

static TlHidden
find_hidden (TlCallTracker *self, const TlStack *stack, TlTime now)
{
  TlHidden hidden = TL_HIDES_NOTHING;

  for (guint i = 0; i < self->gaps->len && hidden != TL_HIDES_CALLS; i++)
    {
      const TlOpenGap *gap = &g_array_index (self->gaps, TlOpenGap, i);

      if (now < gap->end)
        hidden = MAX (hidden, get_hidden_by (self, stack, gap->stream));
    }
  return hidden;
}

TlHidden
tl_tracker_apply_gaps (TlCallTracker *self, TlStack *stack, TlTime now)
{
  TlHidden hidden = find_hidden (self, stack, now);

  if (hidden == TL_HIDES_NOTHING && (stack->doubts & TL_CALL_SELF_UNKNOWN))
    {
      stack->doubts &= ~TL_CALL_SELF_UNKNOWN;
      tl_stack_set_doing (stack, TL_DOING_RUNNING, now);
    }
  hide (self, stack, hidden, now);
  return hidden;
}

void
tl_tracker_locate (TlCallTracker *self, TlStack *stack, const TlThread *thread, TlTime now)
{
  stack->is_located = thread->status != TL_THREAD_UNKNOWN;
  stack->cpu = stack->is_located && tl_thread_is_on_cpu (thread)
                   ? tl_kernel_state_get_cpu (self->state, thread->cpu)->number
                   : TL_CPU_NONE;

  if (now < self->gaps_end && find_hidden (self, stack, now) == TL_HIDES_CALLS)
    hide_calls (self, stack, now);
}

static void
open_gap (TlCallTracker *self, TlTracefile *stream, const TlLoss *loss)
{
  gboolean is_final = loss->cause == TL_GAP_ENDED || loss->cause == TL_GAP_MISSING_FILE;
  TlOpenGap gap = { stream, is_final ? TL_TIME_MAX : loss->range.end };

  for (guint i = self->gaps->len; i-- > 0;)
    if (g_array_index (self->gaps, TlOpenGap, i).end <= loss->range.begin)
      g_array_remove_index_fast (self->gaps, i);

  g_array_append_val (self->gaps, gap);
  self->gaps_end = MAX (self->gaps_end, gap.end);
  self->epoch++;
}

void
tl_tracker_on_loss (TlTracefile *stream, const TlLoss *loss, gpointer data)
{
  TlCallTracker *self = data;

  open_gap (self, stream, loss);
  for (guint i = 0; i < self->stacks->len; i++)
    {
      TlStack *stack = g_ptr_array_index (self->stacks, i);

      if (stack->depth > 0)
        hide (self, stack, get_hidden_by (self, stack, stream), loss->range.begin);
    }
}
