#include "readers/ftrace/text-order.h"

#include "readers/common/time-jumps.h"

/* All CPUs are shifted alike, so that the lines after the jump stay in step with each other. */
static void
follow_jumps (TlFtraceOrder *self, TlFtraceBuilder *builder, TlTime printed_time)
{
  TlTime latest = tl_time_shift (self->printed_time, self->shift);
  TlTime jump = tl_time_follow_jumps (printed_time, latest, &self->shift);

  if (jump == 0)
    return;

  if (!self->has_jumped_back)
    tl_trace_warn (builder->trace, NULL, builder->offset, "time jumps back; " TL_TIME_JUMP_OUTCOME);
  self->has_jumped_back = TRUE;
  if (tl_time_jump_is_gap (jump))
    tl_ftrace_builder_lose_on_all_cpus (builder, TL_GAP_DAMAGED);
}

TlTime
tl_ftrace_order_place (TlFtraceOrder *self, TlFtraceBuilder *builder, guint cpu,
                       TlTime printed_time)
{
  guint rank = tl_ftrace_builder_get_rank (builder, cpu);

  if (rank >= self->printed_times->len)
    g_array_set_size (self->printed_times, rank + 1);

  TlTime *stream_time = &g_array_index (self->printed_times, TlTime, rank);

  /* If time goes back in the file but not in this stream, the file is sorted by stream. */
  self->is_by_stream |= printed_time < self->printed_time && printed_time >= *stream_time;
  *stream_time = printed_time;
  if (!self->is_by_stream)
    follow_jumps (self, builder, printed_time);

  TlTime time = tl_time_shift (printed_time, self->shift);

  if (time <= self->time && (!self->is_by_stream || printed_time >= self->printed_time))
    time = tl_time_shift (self->time, rank < self->rank);

  self->printed_time = printed_time;
  self->time = time;
  self->rank = rank;
  return time;
}
