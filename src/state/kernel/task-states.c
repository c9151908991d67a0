#include "state/kernel/task-states.h"

#include "state/kernel/survey.h"
#include "state/rules/dialect.h"

#include <glib/gi18n.h>

enum
{
  REPORTED_DEAD = 16,
  REPORTED_ZOMBIE = 32,
  REPORTED_PARKED = 64,
  REPORTED_IDLE = 128,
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

/* The ways to be blocked, and their values in each encoding. 0 is for none. */
static const struct
{
  const char *words;
  gint64 reported, index, raw_to_4_13, raw_from_4_14;
} sleeps[] = {
  { N_ ("S: asleep"), 1, 1, 1, 1 },
  { N_ ("D: in uninterruptible sleep"), 2, 2, 2, 2 },
  { N_ ("D: in a sleep that only a kill interrupts"), 0, 0, 130, 258 },
  { N_ ("T: stopped"), 4, 3, 132, 260 },
  { N_ ("t: stopped by a debugger"), 8, 4, 136, 264 },
  { N_ ("P: parked"), REPORTED_PARKED, 7, RAW_PARKED_TO_4_13, 64 },
  { N_ ("I: an idle kernel thread"), REPORTED_IDLE, 8, 1026, 1026 },
};

static const char *
describe_sleep (TlStateEncoding encoding, gint64 state)
{
  for (guint i = 0; i < G_N_ELEMENTS (sleeps); i++)
    {
      const gint64 values[] = {
        [TL_STATES_REPORTED] = sleeps[i].reported,
        [TL_STATES_RAW_TO_3_8] = sleeps[i].raw_to_4_13,
        [TL_STATES_RAW_TO_4_13] = sleeps[i].raw_to_4_13,
        [TL_STATES_RAW_FROM_4_14] = sleeps[i].raw_from_4_14,
        [TL_STATES_INDEX] = sleeps[i].index,
        [TL_STATES_SHIFTED] = sleeps[i].reported << 1,
        [TL_STATES_MAYBE_SHIFTED] = 0,
      };

      if (state != 0 && values[encoding] == state)
        return _ (sleeps[i].words);
    }
  return NULL;
}

/* Whether a value that means death in an older encoding can be trusted not to. Prereleases of
 * LTTng 2.11.0 still had the raw bits. */
static gboolean
has_certain_encoding (TlTrace *trace)
{
  return tl_dialect_get_kernel_version (trace) != TL_RELEASE_UNKNOWN &&
         !(tl_dialect_is_lttng (trace) &&
           tl_dialect_get_tracer_version (trace) == TL_RELEASE (2, 11, 0));
}

const char *
tl_task_states_describe (TlTrace *trace, gint64 prev_state)
{
  TlStateEncoding encoding = tl_task_states_get_encoding (trace);

  switch (tl_task_states_decode (encoding, prev_state, FALSE))
    {
    case TL_LEAVES_RUNNABLE:
      return prev_state <= SHIFTED_RUNNING ? _ ("R: still runnable") : _ ("R+: preempted");
    case TL_LEAVES_DEAD:
      return _ ("X or Z: exited");
    case TL_LEAVES_BLOCKED:
      return means_dead_in_any_encoding (prev_state) && !has_certain_encoding (trace)
                 ? NULL
                 : describe_sleep (encoding, prev_state);
    default:
      return NULL;
    }
}
