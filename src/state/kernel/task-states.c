#include "state/kernel/task-states.h"

#include "state/kernel/survey.h"
#include "state/rules/dialect.h"

enum
{
  REPORTED_DEAD = 16,
  REPORTED_ZOMBIE = 32,
  REPORTED_PARKED = 64,
  REPORTED_PREEMPTED = 256,
  RAW_DEAD_TO_4_13 = 64,
  RAW_DEAD_FROM_4_14 = 128,
  RAW_PARKED_TO_4_13 = 512,
  INDEX_DEAD = 5,
  INDEX_ZOMBIE = 6,
  SHIFTED_RUNNING = 1,
  TEXT_X = REPORTED_DEAD | REPORTED_PARKED, /* The letter x, which stands for either. */
};

static TlStateEncoding
get_encoding_of_version (TlTrace *trace)
{
  gint64 kernel = tl_dialect_get_kernel_version (trace);
  gint64 tracer = tl_dialect_get_tracer_version (trace);

  if (kernel < TL_RELEASE (3, 9, 0))
    return TL_STATES_RAW_TO_3_8;
  if (kernel < TL_RELEASE (4, 14, 0))
    return TL_STATES_RAW_TO_4_13;

  if (tl_dialect_is_lttng (trace))
    {
      gboolean is_old = tracer <= TL_RELEASE (2, 9, 14) ||
                        (tracer >= TL_RELEASE (2, 10, 0) && tracer <= TL_RELEASE (2, 10, 11));

      return is_old ? TL_STATES_RAW_FROM_4_14 : TL_STATES_REPORTED;
    }

  if (kernel <= TL_RELEASE (4, 14, 63))
    return TL_STATES_INDEX;
  if (kernel <= TL_RELEASE (4, 14, 101) ||
      (kernel >= TL_RELEASE (4, 15, 0) && kernel <= TL_RELEASE (4, 19, 8)))
    return TL_STATES_SHIFTED;
  return TL_STATES_REPORTED;
}

/* A version is only a hint, since distributions carry bugs and their fixes to other versions. */
TlStateEncoding
tl_task_states_get_encoding (TlTrace *trace)
{
  TlStateEncoding encoding = get_encoding_of_version (trace);
  const char *letters = tl_trace_get_env (trace, "task_state_letters");

  /* A trace.dat has the kernel's own letter for each bit. */
  if (letters != NULL && strchr (letters, 'x') != NULL)
    return strchr (letters, 'P') != NULL ? TL_STATES_RAW_TO_4_13 : TL_STATES_RAW_TO_3_8;
  if (tl_dialect_is_lttng (trace) || encoding == TL_STATES_RAW_TO_3_8 ||
      encoding == TL_STATES_RAW_TO_4_13)
    return encoding;

  const TlSurvey *survey = tl_survey_get (trace);
  TlStateShift shift = survey ? survey->state_shift : TL_SHIFT_UNKNOWN;

  if (shift == TL_SHIFT_PRESENT)
    return TL_STATES_SHIFTED;
  if (shift == TL_SHIFT_POSSIBLE)
    return TL_STATES_MAYBE_SHIFTED;
  return shift == TL_SHIFT_ABSENT && encoding == TL_STATES_SHIFTED ? TL_STATES_REPORTED : encoding;
}

static gboolean
means_dead (TlStateEncoding encoding, gint64 state)
{
  switch (encoding)
    {
    case TL_STATES_RAW_TO_3_8:
    case TL_STATES_RAW_TO_4_13:
      return state == RAW_DEAD_TO_4_13;
    case TL_STATES_RAW_FROM_4_14:
      return state == RAW_DEAD_FROM_4_14 || state == REPORTED_DEAD || state == REPORTED_ZOMBIE;
    case TL_STATES_INDEX:
      return state == INDEX_DEAD || state == INDEX_ZOMBIE;
    case TL_STATES_SHIFTED:
      return state == REPORTED_DEAD << 1 || state == REPORTED_ZOMBIE << 1 || state == TEXT_X;
    default:
      return state == REPORTED_DEAD || state == REPORTED_ZOMBIE;
    }
}

/* A thread that has said that it exits is neither parked nor idle, whatever its trace's version. */
static gboolean
means_dead_in_any_encoding (gint64 state)
{
  return state == REPORTED_DEAD || state == REPORTED_ZOMBIE || state == RAW_DEAD_TO_4_13 ||
         state == RAW_DEAD_FROM_4_14 || state == INDEX_DEAD || state == INDEX_ZOMBIE ||
         state == TEXT_X;
}

TlLeaving
tl_task_states_decode_rare (TlStateEncoding encoding, gint64 state, gboolean is_exiting)
{
  if (encoding == TL_STATES_SHIFTED && state == SHIFTED_RUNNING)
    return TL_LEAVES_RUNNABLE;
  if (encoding == TL_STATES_MAYBE_SHIFTED && state == SHIFTED_RUNNING)
    return TL_LEAVES_RUNNABLE_OR_BLOCKED;
  if (encoding >= TL_STATES_SHIFTED && (state == REPORTED_PREEMPTED || state == 0))
    return TL_LEAVES_PREEMPTED_OR_IDLE; /* trace-cmd prints that bit as R. */
  if (means_dead (encoding, state) || (is_exiting && means_dead_in_any_encoding (state)))
    return TL_LEAVES_DEAD;
  if (state == TEXT_X || (encoding == TL_STATES_MAYBE_SHIFTED && state == REPORTED_PARKED))
    return TL_LEAVES_DEAD_OR_PARKED;

  /* Preemption is a lone bit above the states, wherever that kernel has it. */
  gboolean is_lone_high_bit = state >= REPORTED_PREEMPTED && (state & (state - 1)) == 0;
  gboolean is_parked = state == RAW_PARKED_TO_4_13 && encoding == TL_STATES_RAW_TO_4_13;

  return is_lone_high_bit && !is_parked ? TL_LEAVES_RUNNABLE : TL_LEAVES_BLOCKED;
}
