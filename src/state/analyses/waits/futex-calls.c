#include "state/analyses/waits/futex-calls.h"

#include "state/rules/architecture.h"

#include <linux/futex.h>

/* No program maps its first page. */
#define LOWEST_ADDRESS 4096

#define MUTEX_CONTENDED 2
#define RWLOCK_WRITE_PHASE 3
#define RUST_WRITE_LOCKED 0x7fffffff

/* No TID or count of readers is as high. */
#define OWNER_LIMIT (4 * 1024 * 1024)

#define N_ARGUMENTS 3

/* The fields of TL_FUTEX_FORM_NUMBERED. */
enum
{
  NUMBER,
  ARGUMENTS
};

static TlFutexForm
get_form_of_number (gint64 number)
{
  switch (number)
    {
    case 98:         /* ARM64, RISC-V, LoongArch */
    case 142:        /* SPARC */
    case 202:        /* x86-64 */
    case 210:        /* PA-RISC */
    case 221:        /* PowerPC */
    case 238:        /* s390 */
    case 240:        /* x86, ARM */
    case 394:        /* Alpha */
    case 422:        /* futex_time64 */
    case 4238:       /* MIPS o32 */
    case 4422:       /* its futex_time64 */
    case 5194:       /* MIPS n64 */
    case 6194:       /* MIPS n32 */
    case 6422:       /* its futex_time64 */
    case 0x400000ca: /* x32 */
      return TL_FUTEX_FORM_FUTEX;
    case 449:
    case 4449:
    case 5449:
    case 6449:
      return TL_FUTEX_FORM_VECTOR;
    case 454:
      return TL_FUTEX_FORM_WAKE;
    case 455:
      return TL_FUTEX_FORM_WAIT;
    default:
      return TL_FUTEX_FORM_NONE;
    }
}

TlFutexForm
tl_futex_get_form (const TlBoundRule *bound, const TlEvent *event)
{
  return bound->rule->variant == TL_FUTEX_FORM_NUMBERED
             ? get_form_of_number (tl_event_get_int (event, bound->fields[NUMBER]))
             : (TlFutexForm) bound->rule->variant;
}

static TlFutexSigns
classify_wait (guint32 value)
{
  guint32 owner = value & FUTEX_TID_MASK;

  if (value == MUTEX_CONTENDED)
    return TL_FUTEX_CONTENDED;
  if (value == G_MAXUINT32)
    return TL_FUTEX_ALL_BITS;
  if (value == RUST_WRITE_LOCKED || (value & FUTEX_WAITERS && owner > 0 && owner < OWNER_LIMIT))
    return TL_FUTEX_OWNED;
  return TL_FUTEX_OTHER;
}

static TlFutexSigns
classify_glibc_wait (guint32 value)
{
  if (value == MUTEX_CONTENDED)
    return TL_FUTEX_GLIBC_2;
  if (value == RWLOCK_WRITE_PHASE)
    return TL_FUTEX_GLIBC_3;
  return classify_wait (value) == TL_FUTEX_OWNED ? TL_FUTEX_OWNED : TL_FUTEX_GLIBC_OTHER;
}

static TlFutexSigns
classify_wake (guint32 n_threads)
{
  return n_threads <= 1 ? TL_FUTEX_WAKE_ONE : TL_FUTEX_WAKE_MANY;
}

static TlFutexSigns
classify_operation (guint32 operation, guint32 value)
{
  switch (operation & FUTEX_CMD_MASK)
    {
    case FUTEX_LOCK_PI:
    case FUTEX_LOCK_PI2:
      return TL_FUTEX_PI;
    case FUTEX_WAIT:
      return classify_wait (value);
    case FUTEX_WAIT_BITSET:
      return operation & FUTEX_CLOCK_REALTIME ? classify_glibc_wait (value) : classify_wait (value);
    case FUTEX_UNLOCK_PI:
      return TL_FUTEX_WAKE_ONE;
    case FUTEX_WAKE:
    case FUTEX_WAKE_BITSET:
      return classify_wake (value);
    case FUTEX_REQUEUE:
    case FUTEX_CMP_REQUEUE:
    case FUTEX_WAKE_OP:
      return TL_FUTEX_OTHER; /* They signal a condition. */
    default:
      return 0;
    }
}

static void
read_arguments (const TlBoundRule *bound, const TlEvent *event, guint64 *arguments)
{
  gboolean is_numbered = bound->rule->variant == TL_FUTEX_FORM_NUMBERED;
  const TlValue *list = is_numbered ? tl_event_get_value (event, bound->fields[ARGUMENTS]) : NULL;

  for (guint i = 0; i < N_ARGUMENTS; i++)
    if (!is_numbered)
      arguments[i] = tl_bound_rule_get_int (bound, event, i, 0);
    else if (list != NULL && list->type == TL_VALUE_ARRAY && i < list->length)
      arguments[i] = list[1 + i].u;
}

/* Without the architecture a call has no name. Those that have futex's number on another one are
 * then told apart by their arguments. A call also lacks a name if its program's word size is
 * unknown, and then its number proves nothing. */
static gboolean
may_be_futex (const char *name, gboolean trusts_number)
{
  return g_str_has_prefix (name, "futex") || g_str_equal (name, "unknown") ||
         (trusts_number && g_str_has_prefix (name, TL_UNNAMED_SYSCALL_PREFIX));
}

TlFutexCall
tl_futex_read (const TlBoundRule *bound, const TlEvent *event, TlFutexForm form, const char *name,
               gboolean has_two_word_sizes)
{
  guint64 arguments[N_ARGUMENTS] = { 0 };

  if (!may_be_futex (name, !has_two_word_sizes || form != TL_FUTEX_FORM_FUTEX))
    return (TlFutexCall){ 0 };
  if (form == TL_FUTEX_FORM_VECTOR)
    return (TlFutexCall){ TL_FUTEX_VECTOR };

  read_arguments (bound, event, arguments);
  if (arguments[0] < LOWEST_ADDRESS || arguments[0] % sizeof (guint32) != 0)
    return (TlFutexCall){ 0 };

  TlFutexSigns sign = form == TL_FUTEX_FORM_FUTEX  ? classify_operation (arguments[1], arguments[2])
                      : form == TL_FUTEX_FORM_WAIT ? classify_wait (arguments[1])
                                                   : classify_wake (arguments[2]);

  return (TlFutexCall){ sign, arguments[0] };
}
