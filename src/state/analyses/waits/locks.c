#include "state/analyses/waits/locks.h"

#include "state/analyses/spans/source.h"
#include "state/analyses/spans/store.h"
#include "state/analyses/timelines/names.h"
#include "state/analyses/waits/lock-words.h"
#include "state/rules/architecture.h"

#include <glib/gi18n.h>

G_STATIC_ASSERT (G_STRUCT_OFFSET (TlWordUse, waits.count) == sizeof (TlRecordKey));

/* A flag of a binding: its architecture numbers the calls of 32-bit programs differently. */
#define HAS_TWO_WORD_SIZES 1

/* A call on a futex that has not returned: an open span, whose key is its thread. It is stored if
 * it may be a wait for a lock, with the number of its TlWordUse as its type. */
typedef struct
{
  TlOpenSpan open;
  TlFutexCall call;
  TlThreadId waker; /* Who ended its sleep, if that was watched for. */
} Caller;

/* The latest call that woke an address, by a thread whose process is not known. */
typedef struct
{
  TlRecordKey key; /* The host, and the address. */
  TlTime time;
  TlThreadId thread;
} LastWake;

typedef struct
{
  TlRecordTable uses; /* TlWordUse */

  /* While loading. */
  TlRecordTable last_wakes;
  TlSpanBinding watcher; /* Any binding, once wakers are watched for. */
} Locks;

static guint
obtain_use (Locks *self, TlThreadId thread, guint64 address)
{
  return tl_record_table_obtain (&self->uses, (TlRecordKey){ thread, address });
}

static void
on_thread_changed (gpointer data, const TlThread *thread, TlTime now)
{
  if (thread->status != TL_THREAD_WAIT_CPU || TL_WAKER_CAUSE (thread->waker) != TL_WAKE_THREAD ||
      thread->syscall_since == TL_TIME_NONE)
    return;

  TlSpanBinding *binding = &((Locks *) data)->watcher;

  binding->host = thread->identity.host;

  Caller *sleeper = tl_span_find (binding, (TlRecordKey){ thread->identity.id });

  if (sleeper == NULL || sleeper->open.span.range.begin != thread->syscall_since ||
      sleeper->waker != TL_THREAD_NONE)
    return;

  sleeper->waker = TL_WAKER_THREAD (thread->waker);

  const Caller *waker = tl_span_find (binding, (TlRecordKey){ sleeper->waker });

  if (sleeper->call.sign == TL_FUTEX_VECTOR && waker != NULL && waker->call.sign & TL_FUTEX_WAKES)
    sleeper->call.address = waker->call.address;
}

/* The waker shows which word ended a futex_waitv(), and that two threads share their memory. Most
 * traces need neither, and are spared the cost. */
static void
watch_wakers (Locks *self, const TlSpanBinding *binding)
{
  static const TlKernelObserver observer = { .thread_changed = on_thread_changed };

  if (self->watcher.matcher != NULL)
    return;

  self->watcher = *binding;
  tl_kernel_state_add_observer (binding->state, &observer, self);
}

static void
note_call (Locks *self, const TlThread *thread, TlFutexCall call)
{
  TlWordUse *use =
      tl_record_table_get (&self->uses, obtain_use (self, thread->identity.id, call.address));

  if (use->signs & TL_FUTEX_WOKEN && call.sign & TL_FUTEX_WAKES)
    use->signs |= TL_FUTEX_HANDED_ON;
  if (use->signs & TL_FUTEX_WOKEN && use->signs & call.sign & TL_FUTEX_POSSIBLE_LOCK_WAITS)
    use->signs |= TL_FUTEX_CAME_BACK;
  use->signs |= call.sign;

  if (thread->identity.pid == TL_TID_NONE && call.sign & TL_FUTEX_WAKES)
    {
      LastWake *wake = tl_record_table_lookup (
          &self->last_wakes, (TlRecordKey){ thread->identity.host, call.address });

      wake->time = thread->syscall_since;
      wake->thread = thread->identity.id;
    }
}

static TlHookResult
on_entry (const TlEvent *event, gpointer data)
{
  const TlSpanBinding *binding = data;
  Locks *self = binding->data;
  TlFutexForm form = tl_futex_get_form (&binding->bound, event);
  const TlThread *thread =
      form != TL_FUTEX_FORM_NONE ? tl_kernel_state_get_event_thread (binding->state, event) : NULL;

  if (thread == NULL || thread->syscall_since == TL_TIME_NONE)
    return TL_HOOK_CONTINUE;

  TlRecordKey key = { thread->identity.id };
  TlFutexCall call = tl_futex_read (
      &binding->bound, event, form,
      tl_string_table_get (tl_kernel_state_get_strings (binding->state), thread->syscall),
      binding->flags & HAS_TWO_WORD_SIZES);

  if (call.sign == 0)
    return TL_HOOK_CONTINUE;

  if (call.sign == TL_FUTEX_VECTOR || thread->identity.pid == TL_TID_NONE)
    watch_wakers (self, binding);
  if (call.sign != TL_FUTEX_VECTOR)
    note_call (self, thread, call);

  /* Other calls stay open only to be found as wakers. */
  if (!(call.sign & TL_FUTEX_POSSIBLE_LOCK_WAITS) && self->watcher.matcher == NULL)
    return TL_HOOK_CONTINUE;

  Caller *caller = tl_span_find (binding, key);

  caller = caller ? caller : tl_span_begin (binding, event, key, thread->identity.id);
  caller->open.span.range.begin = thread->syscall_since;
  caller->call = call;
  caller->waker = TL_THREAD_NONE;
  return TL_HOOK_CONTINUE;
}

static void
count_wait (TlLockWaits *waits, TlRange range)
{
  waits->count++;
  waits->total += tl_range_length (range);
  if (tl_range_length (range) > tl_range_length (waits->longest))
    waits->longest = range;
}

/* Without PIDs, only a wake-up shows that an address means the same word to two threads. */
static void
join_with_waker (Locks *self, const TlThread *thread, const Caller *caller, guint number)
{
  const LastWake *wake = tl_record_table_find (
      &self->last_wakes, (TlRecordKey){ thread->identity.host, caller->call.address });
  TlThreadId waker = caller->waker;

  if (waker == TL_THREAD_NONE && wake != NULL && wake->time >= caller->open.span.range.begin)
    waker = wake->thread;
  if (waker == TL_THREAD_NONE)
    return;

  guint other = obtain_use (self, waker, caller->call.address);

  tl_word_uses_join ((TlWordUse *) self->uses.records, number, other);
}

static void
end_wait (const TlSpanBinding *binding, const TlEvent *event, const TlThread *thread,
          Caller *caller)
{
  Locks *self = binding->data;
  gboolean was_woken = (gint32) tl_bound_rule_get_int (&binding->bound, event, 0, 0) >= 0;
  TlSpan *span = &caller->open.span;
  guint number = obtain_use (self, thread->identity.id, caller->call.address);
  TlWordUse *use = tl_record_table_get (&self->uses, number);

  if (caller->call.sign & TL_FUTEX_POSSIBLE_LOCK_WAITS)
    use->signs |= caller->call.sign | (was_woken ? TL_FUTEX_WOKEN : 0);
  if (caller->call.sign & TL_FUTEX_POSSIBLE_LOCK_WAITS && span->range.begin < event->time)
    {
      count_wait (&use->waits, (TlRange){ span->range.begin, event->time });
      span->key = caller->call.address;
      span->type = number;
      tl_span_obtain_track (binding, thread->identity.tid, thread->identity.id, &span->track);
      tl_span_end (binding, event, *span);
    }
  if (was_woken && thread->identity.pid == TL_TID_NONE)
    join_with_waker (self, thread, caller, number);
}

static TlHookResult
on_exit_event (const TlEvent *event, gpointer data)
{
  const TlSpanBinding *binding = data;
  const TlThread *thread = tl_kernel_state_get_event_thread (binding->state, event);
  Caller *caller = thread ? tl_span_find (binding, (TlRecordKey){ thread->identity.id }) : NULL;

  if (caller == NULL)
    return TL_HOOK_CONTINUE;

  /* The state knows whether this is still the call that was entered then, with no gap since. */
  if (caller->open.span.range.begin == thread->syscall_since && caller->call.address != 0 &&
      !(caller->call.sign & TL_FUTEX_WAKES))
    end_wait (binding, event, thread, caller);
  tl_span_take (binding, caller);
  return TL_HOOK_CONTINUE;
}

static void
prepare_numbered (gpointer data)
{
  TlSpanBinding *binding = data;
  const TlArchitecture *architecture = tl_architecture_of (binding->bound.klass->trace);

  binding->flags = architecture->calls_64 && architecture->calls_32 ? HAS_TWO_WORD_SIZES : 0;
}

#define ENTRY(call) "sys*_" call "|compat_sys*_" call

const TlRule tl_futex_rules[] = {
  { "syscall_exit_futex*|compat_syscall_exit_futex*|sys_exit_futex*|*syscall_exit_unknown|"
    "exit_syscall",
    on_exit_event,
    { "?ret" },
    .priority = TL_PRIORITY_BEFORE_STATE },
  { "sys_exit", on_exit_event, { "ret" }, .priority = TL_PRIORITY_BEFORE_STATE },
  { ENTRY ("futex") "|" ENTRY ("futex_time32") "|" ENTRY ("futex_time64"),
    on_entry,
    { "uaddr", "op", "val" },
    .variant = TL_FUTEX_FORM_FUTEX,
    .is_essential = TRUE },
  { ENTRY ("futex_wait"),
    on_entry,
    { "uaddr", "val" },
    .variant = TL_FUTEX_FORM_WAIT,
    .is_essential = TRUE },
  { ENTRY ("futex_wake"),
    on_entry,
    { "uaddr", "mask", "nr" },
    .variant = TL_FUTEX_FORM_WAKE,
    .is_essential = TRUE },
  { ENTRY ("futex_waitv"), on_entry, .variant = TL_FUTEX_FORM_VECTOR, .is_essential = TRUE },
  { "sys_enter",
    on_entry,
    { "id", "args" },
    prepare_numbered,
    .variant = TL_FUTEX_FORM_NUMBERED,
    .is_essential = TRUE },
  /* LTTng gives a call that is newer than itself in the same way. */
  { ENTRY ("unknown"), on_entry, { "id", "args" }, .variant = TL_FUTEX_FORM_NUMBERED },
  { NULL },
};

/* Queries */

/* Returns: (transfer full): the TlWordUses, with their locks found. */
static GArray *
list_uses (TlModel *model)
{
  TlSpanStore *store = tl_span_store_lock (model, &tl_lock_spans, NULL, NULL);
  GArray *uses = tl_record_table_to_array (&((const Locks *) store->data)->uses);

  tl_span_store_unlock (store);
  tl_word_uses_find_locks (uses, model);
  return uses;
}

static GArray *
select_locks (TlModel *model)
{
  g_autoptr (GArray) uses = list_uses (model);
  GArray *are_locks = g_array_new (FALSE, FALSE, sizeof (gboolean));

  for (guint i = 0; i < uses->len; i++)
    g_array_append_vals (
        are_locks, &(gboolean){ g_array_index (uses, TlWordUse, i).waits.lock != TL_NO_LOCK }, 1);
  return are_locks;
}

/* An address means the same word only within a process. */
static char *
name_wait (const TlCatalog *catalog, const TlSpanTrack *track, const TlSpan *wait)
{
  const TlThreadInfo *thread = tl_catalog_get_thread (catalog, track->thread);
  gboolean has_pid = thread != NULL && thread->identity.pid != TL_TID_NONE;
  g_autofree char *name =
      g_strdup_printf ("0x%" G_GINT64_MODIFIER "x in %s %d", wait->key, has_pid ? "PID" : "TID",
                       has_pid ? thread->identity.pid : (int) track->number);

  return tl_catalog_dup_name_on_host (catalog, name, track->host);
}

typedef struct
{
  GArray *uses;
  TlRange range;
} Recount;

static void
count_part_in_range (const TlSpan *wait, const TlSpanTrack *track, gpointer data)
{
  const Recount *recount = data;
  TlRange part = tl_range_intersect (wait->range, recount->range);

  /* While the model loads, the spans can be ahead of the list. */
  if (wait->type < recount->uses->len && !tl_range_is_empty (part))
    count_wait (&g_array_index (recount->uses, TlWordUse, wait->type).waits, part);
}

GArray *
tl_locks_list (TlModel *model, TlRange range, GCancellable *cancellable)
{
  TlRange whole = tl_model_get_range (model);
  g_autoptr (GArray) uses = list_uses (model);
  GArray *list = g_array_new (FALSE, FALSE, sizeof (TlLockWaits));

  if (range.begin > whole.begin || range.end < whole.end)
    {
      for (guint i = 0; i < uses->len; i++)
        {
          TlLockWaits *waits = &g_array_index (uses, TlWordUse, i).waits;

          *waits = (TlLockWaits){ waits->thread, waits->address, .lock = waits->lock };
        }
      tl_spans_foreach (model, &tl_lock_spans, TL_SPANS_OVERLAPPING, range, count_part_in_range,
                        &(Recount){ uses, range }, cancellable, NULL);
    }

  for (guint i = 0; i < uses->len; i++)
    {
      const TlLockWaits *waits = &g_array_index (uses, TlWordUse, i).waits;

      if (waits->lock != TL_NO_LOCK && waits->count > 0)
        g_array_append_vals (list, waits, 1);
    }

  return list;
}

/* The source */

/* A link only ever leads to an earlier use. */
static void
check_cached_uses (gpointer uses, TlByteReader *reader)
{
  for (guint i = 0; i < ((TlRecordTable *) uses)->n_records; i++)
    reader->failed |= ((const TlWordUse *) tl_record_table_get (uses, i))->link > i;
}

static gpointer
locks_new (TlKeeper *keeper)
{
  Locks *self = g_new0 (Locks, 1);

  tl_record_table_init_kept (&self->uses, sizeof (TlWordUse), keeper);
  tl_keeper_add (keeper, &self->uses, NULL, check_cached_uses, NULL);
  tl_record_table_init (&self->last_wakes, sizeof (LastWake));
  return self;
}

static void
locks_free (gpointer self)
{
  tl_record_table_clear (&((Locks *) self)->last_wakes);
  g_free (self);
}

const TlSpanSource tl_lock_spans = {
  .id = "lock",
  .command = "locks",
  .title = N_ ("Locks"),
  .plural = N_ ("Lock waits"),
  .singular = N_ ("Lock wait"),
  .summary = N_ ("Tell how long threads waited for each lock in user space"),
  .needs = N_ ("This view needs the kernel’s switches, and futex calls with their arguments."),
  .enabled_by = "--syscall futex",
  .rules = tl_futex_rules,
  .name_span = name_wait,
  .is_eager = TRUE,
  .checks_gaps_itself = TRUE,
  .select_types = select_locks,
  .open_size = sizeof (Caller),
  .data_new = locks_new,
  .data_free = locks_free,
};
