/* The call stack of one task, and how it recovers from jumps, forks and missing records. */

#include "core/base/hints.h"
#include "state/analyses/calls/tracker/call-stats.h"
#include "state/analyses/calls/tracker/tracker-private.h"
#include "state/kernel/stray-exits.h"

/* How far down the stack an exit looks for its call, so that stray exits cost little. */
#define MAX_SEARCH 1024
/* How many stacks wait for a child to claim them. Failed forks leave theirs for ever. */
#define MAX_FORKS 64
#define INITIAL_CAPACITY 8

/* The time from @begin to @end, whatever a damaged trace makes of them. */
static inline TlTime
measure (TlTime begin, TlTime end)
{
  TlTime length;

  return __builtin_sub_overflow (end, begin, &length) ? TL_TIME_MAX : MAX (length, 0);
}

static inline TlTime
get_spent (const TlStack *stack, TlDoing doing, TlTime now)
{
  if (TL_LIKELY (stack->doing != doing))
    return stack->spent[doing];
  return tl_time_shift (stack->spent[doing], measure (stack->doing_since, now));
}

static void
doubt_frame (const TlStack *stack, TlFrame *frame, TlCallFlags doubts, TlTime now)
{
  if (doubts & ~frame->call.flags & TL_CALL_CPU_UNKNOWN)
    frame->call.unknown_ns = get_spent (stack, TL_DOING_UNKNOWN, now);
  frame->call.flags |= doubts;
}

void
tl_stack_add_doubt (TlStack *stack, TlCallFlags doubt, TlTime now)
{
  stack->doubts |= doubt;

  /* The callers of a call that has it have it too. */
  for (guint i = stack->depth; i-- > 0 && !(stack->frames[i].call.flags & doubt);)
    doubt_frame (stack, &stack->frames[i], doubt, now);
}

void
tl_stack_set_doing (TlStack *stack, TlDoing doing, TlTime now)
{
  if (TL_UNLIKELY (doing == TL_DOING_UNKNOWN))
    tl_stack_add_doubt (stack, TL_CALL_CPU_UNKNOWN, now);
  else
    stack->doubts &= ~TL_CALL_CPU_UNKNOWN;

  stack->spent[stack->doing] = get_spent (stack, stack->doing, now);
  stack->doing = doing;
  stack->doing_since = now;
}

static inline void
start_frame (const TlStack *stack, TlFrame *frame, TlTime now)
{
  frame->call.range.begin = now;
  frame->call.syscall_ns = get_spent (stack, TL_DOING_SYSCALL, now);
  frame->call.waiting_ns = get_spent (stack, TL_DOING_WAITING, now);
  frame->children_ns = 0;
  if (TL_UNLIKELY (stack->doubts != 0))
    doubt_frame (stack, frame, stack->doubts, now);
}

void
tl_stack_clip (TlStack *stack, TlTime time)
{
  /* Those that an excerpt begins with can be later. */
  for (guint i = 0; i < stack->depth && stack->frames[i].call.range.begin <= time; i++)
    {
      stack->frames[i].call.flags &= ~(TL_CALL_CPU_UNKNOWN | TL_CALL_SELF_UNKNOWN);
      start_frame (stack, &stack->frames[i], time);
      stack->frames[i].call.flags |= TL_CALL_CLIPPED;
    }
}

static inline void
push (TlCallTracker *self, TlStack *stack, TlFunctionId id, gint32 level, TlTime now,
      TlCallFlags flags, const TlEvent *event)
{
  const TlFunction *function = tl_call_catalog_get_function (self->catalog, id);
  TlTask *task = tl_tracker_get_task (self, stack);

  if (TL_UNLIKELY (stack->depth == stack->capacity))
    {
      stack->capacity = MAX (2 * stack->capacity, INITIAL_CAPACITY);
      stack->frames = g_renew (TlFrame, stack->frames, stack->capacity);
    }

  TlFrame *frame = &stack->frames[stack->depth];

  frame->call.function = id;
  frame->call.depth = stack->depth++;
  frame->call.flags = flags;
  frame->call.ordinal = self->n_calls++;
  frame->address = function->address;
  frame->kind = function->kind;
  frame->level = level;
  start_frame (stack, frame, now);
  task->n_levels = MAX (task->n_levels, stack->depth);

  if (self->observer.entered)
    self->observer.entered (self->data, task, &frame->call, event);
}

void
tl_stack_reopen (TlCallTracker *self, TlStack *stack, const TlFrame *frame, TlTime now,
                 TlCallFlags flags)
{
  push (self, stack, frame->call.function, frame->level, now, flags, NULL);
}

/* Completes the call of @frame, which is no longer on the stack. */
static inline void
close_frame (TlCallTracker *self, TlStack *stack, TlFrame *frame, TlTime end, const TlEvent *event)
{
  TlCall *call = &frame->call;
  TlTime duration = measure (call->range.begin, end);

  call->range.end = call->range.begin + duration;
  call->self_ns = MAX (duration - frame->children_ns, 0);
  call->syscall_ns = get_spent (stack, TL_DOING_SYSCALL, end) - call->syscall_ns;
  call->waiting_ns = get_spent (stack, TL_DOING_WAITING, end) - call->waiting_ns;
  call->waiting_ns = MIN (call->waiting_ns, duration);
  if (TL_UNLIKELY (call->flags & TL_CALL_CPU_UNKNOWN))
    call->unknown_ns = MIN (get_spent (stack, TL_DOING_UNKNOWN, end) - call->unknown_ns, duration);

  /* An abandoned call does not count, but those that it completed do. */
  if (stack->depth > 0)
    {
      TlFrame *caller = &stack->frames[stack->depth - 1];
      TlTime counted = call->flags & TL_CALL_ABANDONED ? frame->children_ns : duration;

      tl_duration_add (&caller->children_ns, counted);
    }

  if (self->observer.left)
    self->observer.left (self->data, tl_tracker_get_task (self, stack), call, event);
}

void
tl_stack_pop (TlCallTracker *self, TlStack *stack, TlTime end, TlCallFlags flags,
              const TlEvent *event)
{
  TlFrame *frame = &stack->frames[--stack->depth];

  frame->call.flags |= flags;
  close_frame (self, stack, frame, end, event);
}

void
tl_stack_unwind (TlCallTracker *self, TlStack *stack, guint depth, TlTime end, TlCallFlags flags)
{
  while (stack->depth > depth)
    tl_stack_pop (self, stack, end, flags, NULL);
}

void
tl_stack_finish (TlCallTracker *self, TlStack *stack, TlTime end, TlCallFlags flags)
{
  TlTime end_of_trace = MAX (tl_tracker_get_end_of_trace (self, stack->trace), stack->last);

  tl_stack_unwind (self, stack, 0, MIN (end, end_of_trace), flags);
}

/* Ends the kernel's calls and the stretch off the CPUs, of which the thread has come out. Returns:
 * the level of the innermost call that is left. */
static inline gint32
return_to_user (TlCallTracker *self, TlStack *stack, TlTime now)
{
  while (stack->depth > 0 && stack->frames[stack->depth - 1].kind >= TL_FUNCTION_KERNEL)
    tl_stack_pop (self, stack, now, TL_CALL_CUT, NULL);

  return stack->depth > 0 ? stack->frames[stack->depth - 1].level : TL_LEVEL_NONE;
}

/* The deepest level that is @recorded modulo TL_DEPTH_MODULUS, and if possible not past @expected.
 */
static inline gint32
unwrap_level (gint32 recorded, gint32 expected)
{
  gint32 level = expected - (gint32) ((guint32) (expected - recorded) % TL_DEPTH_MODULUS);

  return level >= 0 ? level : recorded;
}

/* How many calls are open above @level. */
static guint
count_shallower (const TlStack *stack, gint32 level)
{
  guint depth = stack->depth;

  while (depth > 0 && stack->frames[depth - 1].level >= level)
    depth--;
  return depth;
}

/* Ends the calls that cannot be open when one begins at @level. Returns: that level, unwrapped. */
G_GNUC_NO_INLINE static gint32
make_way (TlCallTracker *self, TlStack *stack, gint32 level, TlTime now)
{
  if (level != TL_LEVEL_NONE)
    {
      level = unwrap_level (level, return_to_user (self, stack, now) + 1);
      tl_stack_unwind (self, stack, count_shallower (stack, level), stack->last, TL_CALL_CUT);
    }
  else if (stack->depth > 0 && stack->frames[stack->depth - 1].kind == TL_FUNCTION_SCHEDULE)
    tl_stack_pop (self, stack, now, TL_CALL_CUT, NULL);
  return level;
}

void
tl_stack_enter (TlCallTracker *self, TlStack *stack, TlFunctionId function, gint32 level,
                const TlEvent *event)
{
  gboolean forks = tl_call_catalog_get_function (self->catalog, function)->role == TL_ROLE_FORK;

  if (level <= 0 || stack->depth == 0 || stack->frames[stack->depth - 1].level != level - 1)
    level = make_way (self, stack, level, event->time);

  push (self, stack, function, level, event->time, 0, event);
  if (TL_UNLIKELY (forks))
    tl_stack_bequeath (stack);
}

/* For an exit that has no entry. A call that began before the trace ends after all those seen to
 * begin. The kernel's calls do not count: the tracer enters and leaves some of them unseen. */
static void
ignore_exit (TlCallTracker *self, TlStack *stack, TlFunctionId function, const TlEvent *event)
{
  if (stack->depth == 0 || stack->frames[stack->depth - 1].kind >= TL_FUNCTION_KERNEL)
    return;

  /* It may be of a caller that a gap hid, out of whose callees the thread has jumped. */
  if (stack->lacks_callers &&
      tl_call_catalog_get_function (self->catalog, function)->kind < TL_FUNCTION_KERNEL)
    tl_stack_interrupt (self, stack, stack->last);
  else
    tl_warn_of_stray_exit (event, TL_STRAY_FUNCTION);
}

void
tl_stack_leave (TlCallTracker *self, TlStack *stack, TlFunctionId function, const TlEvent *event)
{
  guint64 address = tl_call_catalog_get_function (self->catalog, function)->address;

  for (guint depth = stack->depth; depth > 0 && stack->depth - depth < MAX_SEARCH; depth--)
    {
      const TlFrame *frame = &stack->frames[depth - 1];

      if (frame->call.function == function || (address != 0 && frame->address == address))
        {
          tl_stack_unwind (self, stack, depth, event->time, TL_CALL_CUT);
          tl_stack_pop (self, stack, event->time, 0, event);
          return;
        }
    }

  ignore_exit (self, stack, function, event);
}

/* A longjmp() has landed in the caller of the frame at @depth. */
static void
resume (TlCallTracker *self, TlStack *stack, guint depth, TlFunctionId setjmp_function,
        const TlEvent *event)
{
  tl_stack_unwind (self, stack, depth + 1, event->time, TL_CALL_ABANDONED);

  TlFrame resumed = stack->frames[depth];

  /* What it completed is counted once, in the call that takes its place. */
  stack->frames[depth].children_ns = 0;
  tl_stack_pop (self, stack, event->time, TL_CALL_ABANDONED, NULL);

  resumed.call.function = setjmp_function;
  resumed.call.flags &= TL_CALL_CPU_UNKNOWN | TL_CALL_SELF_UNKNOWN;
  resumed.call.flags |= TL_CALL_RESUMED;
  close_frame (self, stack, &resumed, event->time, event);
}

void
tl_stack_leave_level (TlCallTracker *self, TlStack *stack, TlFunctionId function, gint32 level,
                      const TlEvent *event)
{
  const TlFunction *recorded = tl_call_catalog_get_function (self->catalog, function);

  level = unwrap_level (level, return_to_user (self, stack, event->time));

  guint depth = count_shallower (stack, level);

  if (depth == stack->depth)
    {
      ignore_exit (self, stack, function, event);
      return;
    }

  const TlFrame *frame = &stack->frames[depth];

  if (frame->level == level && frame->address == recorded->address)
    {
      tl_stack_unwind (self, stack, depth + 1, stack->last, TL_CALL_CUT);
      tl_stack_pop (self, stack, event->time, 0, event);
    }
  else if (recorded->role == TL_ROLE_SETJMP)
    resume (self, stack, depth, function, event);
  else
    tl_stack_unwind (self, stack, depth, stack->last, TL_CALL_CUT);
}

void
tl_stack_bequeath (TlStack *stack)
{
  GPtrArray *forks = stack->process->forks;
  GArray *copy = g_array_new (FALSE, FALSE, sizeof (TlFrame));

  for (guint i = 0; i < stack->depth && stack->frames[i].level != TL_LEVEL_NONE; i++)
    g_array_append_val (copy, stack->frames[i]);

  if (forks->len == MAX_FORKS)
    g_ptr_array_remove_index (forks, 0);
  g_ptr_array_add (forks, copy);
}

static gboolean
has_length (gconstpointer frames, gconstpointer length)
{
  return ((const GArray *) frames)->len == GPOINTER_TO_UINT (length);
}

void
tl_stack_inherit (TlCallTracker *self, TlStack *stack, guint n_frames, TlTime now)
{
  GPtrArray *forks = g_steal_pointer (&stack->process->parent)->forks;
  guint index = 0;

  if (forks->len == 0 || stack->depth > 0)
    return;

  /* Children tend to start in the order of their forks. */
  if (!g_ptr_array_find_with_equal_func (forks, GUINT_TO_POINTER (n_frames), has_length, &index))
    index = forks->len - 1;

  g_autoptr (GArray) frames = g_ptr_array_steal_index (forks, index);

  for (guint i = 0; i < frames->len && i < n_frames; i++)
    tl_stack_reopen (self, stack, &g_array_index (frames, TlFrame, i), now, TL_CALL_INHERITED);
}
