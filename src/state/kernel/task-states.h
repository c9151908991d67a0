/* The prev_state of sched_switch, which kernels and tracers encode in several ways. */
#pragma once

#include "core/trace/trace.h"

/* What a switch says of the thread that leaves. */
typedef enum
{
  TL_LEAVES_RUNNABLE,
  TL_LEAVES_BLOCKED,
  TL_LEAVES_DEAD,
  TL_LEAVES_DEAD_OR_PARKED,
  TL_LEAVES_PREEMPTED_OR_IDLE, /* Idle is a kernel thread's sleep: I in ps. */
  TL_LEAVES_RUNNABLE_OR_BLOCKED,
} TlLeaving;

typedef enum
{
  TL_STATES_REPORTED,   /* Linux 4.14 and later: one bit for each letter of ps. */
  TL_STATES_RAW_TO_3_8, /* The task's own state word... */
  TL_STATES_RAW_TO_4_13,
  TL_STATES_RAW_FROM_4_14, /* ...which old LTTng went on recording after the bits had moved. */
  TL_STATES_INDEX,         /* Two kernel bugs: the letter's index... */
  TL_STATES_SHIFTED,       /* ...and its bit, one too high, which RHEL 8 kept for years. */
  TL_STATES_MAYBE_SHIFTED, /* Text that does not show whether they are that, or reported. */
} TlStateEncoding;

/* It uses the trace's survey, so call tl_survey_prepare() first. */
TlStateEncoding tl_task_states_get_encoding (TlTrace *trace);

/* @is_exiting: the trace has shown the thread's sched_process_exit. */
TlLeaving tl_task_states_decode_rare (TlStateEncoding encoding, gint64 prev_state,
                                      gboolean is_exiting);

/* Returns: (nullable): translated words, such as "S: asleep"; NULL where the value could mean
 * several things in @trace. */
const char *tl_task_states_describe (TlTrace *trace, gint64 prev_state);

static inline TlLeaving
tl_task_states_decode (TlStateEncoding encoding, gint64 prev_state, gboolean is_exiting)
{
  /* Running, sleeping, and waiting for the disk. */
  if (TL_LIKELY ((guint64) prev_state <= 2 && encoding < TL_STATES_SHIFTED))
    return prev_state == 0 ? TL_LEAVES_RUNNABLE : TL_LEAVES_BLOCKED;

  return tl_task_states_decode_rare (encoding, prev_state, is_exiting);
}
