#include "state/waits/locks.h"

#include "state/kernel/dialect.h"
#include "state/summaries/record-table.h"

#include <linux/futex.h>

#define CONTENDED 2

G_STATIC_ASSERT (G_STRUCT_OFFSET (TlLockWaits, count) == sizeof (TlRecordKey));

typedef struct
{
  TlRecordKey key; /* The thread, and 0. */
  guint64 address;
  TlTime since;
} Pending;

struct _TlLocks
{
  TlAnalysis parent_instance;

  TlRecordTable waits; /* TlLockWaits */
  TlRecordTable pending;
  TlKernelState *state;
};

G_DEFINE_FINAL_TYPE (TlLocks, tl_locks, TL_TYPE_ANALYSIS)

typedef struct
{
  TlLocks *locks;
  const TlField *address;
  const TlField *operation;
  const TlField *value;
} Entry;

static gboolean
is_lock_wait (const Entry *entry, const TlEvent *event)
{
  switch (tl_event_get_int (event, entry->operation) & FUTEX_CMD_MASK)
    {
    case FUTEX_LOCK_PI:
    case FUTEX_LOCK_PI2:
      return TRUE;
    case FUTEX_WAIT:
    case FUTEX_WAIT_BITSET:
      return tl_event_get_int (event, entry->value) == CONTENDED;
    default:
      return FALSE;
    }
}

static TlHookResult
on_futex_entry (const TlEvent *event, gpointer data)
{
  const Entry *entry = data;
  const TlThread *thread = tl_kernel_state_get_event_thread (entry->locks->state, event);

  if (thread != NULL && is_lock_wait (entry, event))
    {
      Pending *pending =
          tl_record_table_lookup (&entry->locks->pending, (TlRecordKey){ thread->identity.id });

      pending->address = tl_event_get_int (event, entry->address);
      pending->since = event->time;
    }

  return TL_HOOK_CONTINUE;
}

static TlHookResult
on_futex_exit (const TlEvent *event, gpointer data)
{
  TlLocks *self = data;
  const TlThread *thread = tl_kernel_state_get_event_thread (self->state, event);
  const Pending *pending =
      thread ? tl_record_table_find (&self->pending, (TlRecordKey){ thread->identity.id }) : NULL;

  /* The state knows whether this is still the call that was entered then. */
  if (pending == NULL || pending->since != thread->syscall_since)
    return TL_HOOK_CONTINUE;

  TlLockWaits *waits =
      tl_record_table_lookup (&self->waits, (TlRecordKey){ thread->identity.id, pending->address });
  TlRange range = { pending->since, event->time };

  waits->count++;
  waits->total += tl_range_length (range);
  if (tl_range_length (range) > tl_range_length (waits->longest))
    waits->longest = range;
  return TL_HOOK_CONTINUE;
}

static void
on_class (TlTracesetContext *context, const TlEventClass *klass, gpointer self)
{
  const char *name = tl_dialect_get_name (klass);
  Entry entry = { self, tl_dialect_find_field (klass, "uaddr"), tl_dialect_find_field (klass, "op"),
                  tl_dialect_find_field (klass, "val") };

  if (g_str_has_suffix (name, "exit_futex") || g_str_equal (name, "exit_syscall"))
    tl_traceset_context_add_event_hook (context, klass, TL_PRIORITY_BEFORE_STATE, on_futex_exit,
                                        self, NULL);
  else if (g_str_has_suffix (name, "_futex") && entry.address && entry.operation && entry.value)
    tl_traceset_context_add_event_hook (context, klass, TL_PRIORITY_AFTER_STATE, on_futex_entry,
                                        g_memdup2 (&entry, sizeof entry), g_free);
}

static void
tl_locks_subscribe (TlAnalysis *analysis, TlTracesetContext *context, TlKernelState *state)
{
  TL_LOCKS (analysis)->state = state;
  tl_traceset_context_add_class_hook (context, on_class, analysis, NULL);
}

static GArray *
list_waits (TlLocks *self)
{
  return g_array_append_vals (g_array_new (FALSE, FALSE, sizeof (TlLockWaits)), self->waits.records,
                              self->waits.n_records);
}

static void
tl_locks_write (TlAnalysis *analysis, GByteArray *out)
{
  g_autoptr (GArray) waits = list_waits (TL_LOCKS (analysis));

  tl_bytes_put_array (out, waits);
}

static void
tl_locks_read (TlAnalysis *analysis, TlByteReader *reader)
{
  g_autoptr (GArray) saved = g_array_new (FALSE, FALSE, sizeof (TlLockWaits));

  tl_bytes_take_array (reader, saved);
  for (guint i = 0; i < saved->len; i++)
    {
      const TlLockWaits *waits = &g_array_index (saved, TlLockWaits, i);

      *(TlLockWaits *) tl_record_table_lookup (
          &TL_LOCKS (analysis)->waits, (TlRecordKey){ waits->thread, waits->address }) = *waits;
    }
}

static void
tl_locks_finalize (GObject *object)
{
  tl_record_table_clear (&TL_LOCKS (object)->waits);
  tl_record_table_clear (&TL_LOCKS (object)->pending);
  G_OBJECT_CLASS (tl_locks_parent_class)->finalize (object);
}

static void
tl_locks_class_init (TlLocksClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = tl_locks_finalize;
  TL_ANALYSIS_CLASS (klass)->subscribe = tl_locks_subscribe;
  TL_ANALYSIS_CLASS (klass)->write = tl_locks_write;
  TL_ANALYSIS_CLASS (klass)->read = tl_locks_read;
}

static void
tl_locks_init (TlLocks *self)
{
  tl_record_table_init (&self->waits, sizeof (TlLockWaits));
  tl_record_table_init (&self->pending, sizeof (Pending));
}

GArray *
tl_locks_list (TlModel *model)
{
  g_autoptr (TlModelLock) lock = tl_model_lock (model);

  return list_waits (tl_model_get_analysis (model, TL_TYPE_LOCKS));
}
