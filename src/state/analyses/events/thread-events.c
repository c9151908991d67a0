#include "state/analyses/events/thread-events.h"

#include "state/model/pass.h"

/* A slice's records. An event is of the latest thread, and a name is numbered when it first occurs.
 */
typedef enum
{
  RECORD_SLICE,
  RECORD_THREAD, /* Its host, TID, PID, CPU and name. */
  RECORD_NAME,
  RECORD_EVENT, /* Plus its name's number. The time since the slice's previous event follows. */
} Record;

typedef struct
{
  TlKernelState *state;
  GByteArray *out;
  GHashTable *numbers; /* Event class → 1 more than its name's number. */
  TlEventThread thread;
  TlTime time;
} Writer;

typedef struct
{
  TlModel *model;
  TlThreadEvents *events;
  GHashTable *threads; /* A set of TlEventThreads. */
  GHashTable *names;   /* Name → its index. */
  GArray *slice_names; /* The indices, by the slice's numbers. */
  TlEventThread *thread;
  TlTime time, last;
} Merger;

static guint
hash_thread (gconstpointer data)
{
  const TlEventThread *thread = data;

  return g_int64_hash (&thread->tid) ^ g_int64_hash (&thread->cpu) << 8 ^ thread->host << 24;
}

static gboolean
are_same_thread (gconstpointer first, gconstpointer second)
{
  const TlEventThread *a = first, *b = second;

  return a->host == b->host && a->tid == b->tid && a->cpu == b->cpu;
}

static void
write_thread (Writer *self, const TlEvent *event)
{
  const char *name = tl_kernel_state_get_event_comm (self->state, event);
  TlEventThread thread = { tl_kernel_state_get_trace_host (self->state, event->klass->trace),
                           tl_kernel_state_get_event_tid (self->state, event),
                           tl_kernel_state_get_event_pid (self->state, event) };

  thread.cpu = thread.tid == TL_ID_NONE ? event->cpu : TL_CPU_NONE;
  if (g_strcmp0 (name, self->thread.name) == 0 && are_same_thread (&thread, &self->thread))
    return;

  thread.name = g_strdup (name);
  g_free (self->thread.name);
  self->thread = thread;
  tl_bytes_put_uint (self->out, RECORD_THREAD);
  tl_bytes_put_uint (self->out, thread.host);
  tl_bytes_put_int (self->out, thread.tid);
  tl_bytes_put_int (self->out, thread.pid);
  tl_bytes_put_int (self->out, thread.cpu);
  tl_bytes_put_string (self->out, thread.name);
}

static TlHookResult
write_event (const TlEvent *event, gpointer data)
{
  Writer *self = data;
  guint number = GPOINTER_TO_UINT (g_hash_table_lookup (self->numbers, event->klass));

  if (number == 0)
    {
      number = g_hash_table_size (self->numbers) + 1;
      g_hash_table_insert (self->numbers, (gpointer) event->klass, GUINT_TO_POINTER (number));
      tl_bytes_put_uint (self->out, RECORD_NAME);
      tl_bytes_put_string (self->out, event->klass->name);
    }
  write_thread (self, event);
  tl_bytes_put_uint (self->out, RECORD_EVENT + number - 1);
  tl_bytes_put_uint (self->out, (guint64) event->time - (guint64) self->time);
  self->time = event->time;
  return TL_HOOK_CONTINUE;
}

static void
read_slice (TlScan *scan, GByteArray *out, gconstpointer data)
{
  g_autoptr (TlReplay) replay = tl_replay_new (((const Merger *) data)->model);
  g_autoptr (GHashTable) numbers = g_hash_table_new (NULL, NULL);
  Writer writer = { replay->state, out, numbers };

  tl_bytes_put_uint (out, RECORD_SLICE);
  tl_traceset_context_add_event_hook (replay->context, NULL, TL_PRIORITY_DEFAULT, write_event,
                                      &writer, NULL);
  tl_scan_run (scan, replay, NULL);
  g_free (writer.thread.name);
}

static void
merge_thread (Merger *self, TlByteReader *records)
{
  TlEventThread wanted = { tl_bytes_take_uint (records) };

  wanted.tid = tl_bytes_take_int (records);
  wanted.pid = tl_bytes_take_int (records);
  wanted.cpu = tl_bytes_take_int (records);

  const char *name = tl_bytes_take_string (records);

  self->thread = g_hash_table_lookup (self->threads, &wanted);
  if (self->thread == NULL)
    {
      self->thread = g_memdup2 (&wanted, sizeof wanted);
      self->thread->row = tl_history_add_row (self->events->history, TL_ROW_STATES);
      g_hash_table_add (self->threads, self->thread);
      g_ptr_array_add (self->events->threads, self->thread);
    }
  if (self->thread->pid == TL_ID_NONE)
    self->thread->pid = wanted.pid;
  if (self->thread->name == NULL || (*name != '\0' && !g_str_equal (name, self->thread->name)))
    {
      g_free (self->thread->name);
      self->thread->name = g_strdup (name);
    }
}

static void
merge_name (Merger *self, const char *name)
{
  GPtrArray *names = self->events->names;
  guint index = GPOINTER_TO_UINT (g_hash_table_lookup (self->names, name));

  if (index == 0)
    {
      index = names->len;
      g_ptr_array_add (names, g_strdup (name));
      g_hash_table_insert (self->names, names->pdata[index], GUINT_TO_POINTER (index));
    }
  g_array_append_val (self->slice_names, index);
}

static void
merge_event (Merger *self, guint64 number, guint64 delay)
{
  TlHistory *history = self->events->history;

  self->time = (TlTime) ((guint64) self->time + delay);
  if (self->thread == NULL || number >= self->slice_names->len)
    return;

  self->thread->n_events++;
  if (self->thread->n_events > 1 && self->time <= self->thread->last_time)
    return;

  self->thread->last_time = self->time;
  self->last = MAX (self->last, tl_time_shift (self->time, 1));
  tl_history_set (history, self->thread->row, self->time,
                  (TlPayload){ .detail = g_array_index (self->slice_names, guint, number),
                               .state = TL_THREAD_EVENT });
  tl_history_set (history, self->thread->row, tl_time_shift (self->time, 1),
                  (TlPayload){ .state = TL_STATE_NONE });
}

static void
merge_record (TlByteReader *records, gpointer data)
{
  Merger *self = data;
  guint64 record = tl_bytes_take_uint (records);

  if (record >= RECORD_EVENT)
    merge_event (self, record - RECORD_EVENT, tl_bytes_take_uint (records));
  else if (record == RECORD_THREAD)
    merge_thread (self, records);
  else if (record == RECORD_NAME)
    merge_name (self, tl_bytes_take_string (records));
  else
    {
      g_array_set_size (self->slice_names, 0);
      self->time = 0;
    }
}

static void
free_thread (gpointer thread)
{
  g_free (((TlEventThread *) thread)->name);
  g_free (thread);
}

TlThreadEvents *
tl_thread_events_new (TlModel *model, GCancellable *cancellable, GError **error)
{
  g_autoptr (TlThreadEvents) self = g_atomic_rc_box_new (TlThreadEvents);
  g_autoptr (GHashTable) threads = g_hash_table_new (hash_thread, are_same_thread);
  g_autoptr (GHashTable) names = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GArray) slice_names = g_array_new (FALSE, FALSE, sizeof (guint));
  Merger merger = { model, self, threads, names, slice_names, .last = TL_TIME_MIN };
  TlPass pass = { model, TL_RANGE_ALL, read_slice, merge_record, &merger, "thread-events" };

  *self = (TlThreadEvents){ tl_history_new (NULL), g_ptr_array_new_with_free_func (free_thread),
                            g_ptr_array_new_with_free_func (g_free) };
  g_ptr_array_add (self->names, g_strdup (""));
  if (!tl_pass_run (&pass, cancellable, error))
    return NULL;

  if (self->threads->len > 0)
    tl_history_publish (self->history, merger.last);
  tl_history_sync (self->history);
  return g_steal_pointer (&self);
}

TlThreadEvents *
tl_thread_events_ref (TlThreadEvents *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear_events (gpointer data)
{
  TlThreadEvents *self = data;

  tl_history_free (self->history);
  g_ptr_array_unref (self->threads);
  g_ptr_array_unref (self->names);
}

void
tl_thread_events_unref (TlThreadEvents *self)
{
  g_atomic_rc_box_release_full (self, clear_events);
}
