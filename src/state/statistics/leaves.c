#include "state/statistics/leaves.h"

#include "core/hints.h"
#include "state/summaries/record-table.h"

/* A leaf sees few types of event. It counts them itself, and needs the table only for more. */
#define N_TALLIES 8

/* When it is written: its trace, its name and how many. */
#define NUMBERS_IN_COUNT 3

/* Whose a leaf is. */
typedef struct
{
  guint32 thread; /* A TlThreadId, or a TID if @is_tid. */
  TlStringId submode;
  gint32 cpu;
  guint16 host;
  guint8 status; /* A TlCpuStatus, which tells the mode. */
  guint8 is_tid;
} Place;

typedef struct
{
  guint32 type; /* An EventType's number. */
  guint32 n_events;
} Tally;

typedef struct
{
  TlRecordKey key;
  TlTime cpu_ns;
  TlTime cumulative_ns;
  TlTime elapsed_ns;
  Tally tallies[N_TALLIES];
  TlStringId process_name;
  guint n_counts;
  guint last_count; /* Its counts in the table are linked backwards. */
} Leaf;

typedef struct
{
  TlRecordKey key; /* The leaf's index, and the EventType's number. */
  guint64 n_events;
  guint previous;
} Count;

/* Where a CPU's time is going. */
typedef struct
{
  Leaf *leaf;
  TlTime since;
  guint64 cpu_key; /* The part of a key that the CPU itself gives. */
} Meter;

typedef struct
{
  TlKernelState *state;
  TlRecordTable leaves;
  TlRecordTable counts;
  GPtrArray *meters; /* By TlCpuId. */
  GPtrArray *hosts;  /* For each, its meters by CPU number, which is what an event tells. */
  GArray *type_keys; /* By an EventType's number: its trace's index, then its name. */
} Collector;

typedef struct
{
  Collector *collector;
  const GPtrArray *meters; /* Its host's. */
  guint32 number;
  guint32 home; /* The tally that it takes if it can. */
  guint16 host;
  const TlField *procname; /* Nullable. */
} EventType;

static inline TlRecordKey
pack_place (Place place)
{
  return (TlRecordKey){ (guint64) place.thread << 32 | place.submode,
                        (guint64) (guint32) place.cpu << 32 | (guint32) place.host << 16 |
                            place.is_tid << 8 | place.status };
}

static Place
unpack_place (TlRecordKey key)
{
  return (Place){ .thread = key.high >> 32,
                  .submode = key.high,
                  .cpu = (gint32) (key.low >> 32),
                  .host = key.low >> 16,
                  .is_tid = key.low >> 8,
                  .status = key.low };
}

static guint
get_mode (TlCpuStatus status)
{
  static const guint8 modes[] = {
    [TL_CPU_UNKNOWN] = TL_MODE_UNKNOWN, [TL_CPU_IDLE] = TL_STAT_MODE_IDLE,
    [TL_CPU_USER] = TL_MODE_USER,       [TL_CPU_SYSCALL] = TL_MODE_SYSCALL,
    [TL_CPU_RUNNING] = TL_MODE_UNKNOWN, [TL_CPU_IRQ] = TL_MODE_IRQ,
    [TL_CPU_SOFTIRQ] = TL_MODE_SOFTIRQ,
  };

  return modes[status];
}

static inline TlRecordKey
get_key (const Meter *meter, const TlCpu *cpu, guint8 status, TlStringId submode)
{
  TlRecordKey key = pack_place ((Place){ cpu->current_id, submode, .status = status });

  key.low |= meter->cpu_key;
  return key;
}

static inline Leaf *
get_leaf (Collector *self, guint index)
{
  return (Leaf *) self->leaves.records + index;
}

static inline Meter *
get_meter (Collector *self, guint id)
{
  return g_ptr_array_index (self->meters, id);
}

/* The meters follow the leaves when those move. */
static Leaf *
obtain_leaf (Collector *self, TlRecordKey key)
{
  guintptr before = (guintptr) self->leaves.records;
  Leaf *leaf = tl_record_table_lookup (&self->leaves, key);

  for (guint id = 0; (guintptr) self->leaves.records != before && id < self->meters->len; id++)
    if (get_meter (self, id)->leaf != NULL)
      get_meter (self, id)->leaf =
          get_leaf (self, ((guintptr) get_meter (self, id)->leaf - before) / sizeof (Leaf));

  return leaf;
}

static GPtrArray *
get_host_meters (Collector *self, guint host)
{
  while (self->hosts->len <= host)
    g_ptr_array_add (self->hosts, g_ptr_array_new ());
  return g_ptr_array_index (self->hosts, host);
}

/* CPUs come in the order of their ids. */
static void
add_meter (Collector *self, const TlCpu *cpu)
{
  GPtrArray *by_number = get_host_meters (self, cpu->host);
  Meter meter = { .cpu_key = pack_place ((Place){ .cpu = cpu->number, .host = cpu->host }).low };

  g_ptr_array_add (self->meters, g_memdup2 (&meter, sizeof meter));
  g_ptr_array_set_size (by_number, MAX ((gint32) by_number->len, cpu->number + 1));
  by_number->pdata[cpu->number] = get_meter (self, cpu->id);
}

static inline void
stop_meter (const Meter *meter, TlTime now)
{
  meter->leaf->cpu_ns += now - meter->since;
}

/* Out of line, like count_at_length(), so that the usual case needs no stack frame. */
G_GNUC_NO_INLINE static void
start_meter (Collector *self, const TlCpu *cpu, TlTime now)
{
  if (cpu->id == self->meters->len)
    add_meter (self, cpu);

  Meter *meter = get_meter (self, cpu->id);

  meter->leaf = obtain_leaf (self, get_key (meter, cpu, cpu->status, cpu->submode));
  meter->since = now;
}

static void
on_cpu_changed (gpointer data, const TlCpu *cpu, TlTime now)
{
  Collector *self = data;

  if (TL_LIKELY (cpu->id < self->meters->len))
    {
      Meter *meter = get_meter (self, cpu->id);

      stop_meter (meter, now);
      meter->since = now;
      meter->leaf =
          tl_record_table_glance (&self->leaves, get_key (meter, cpu, cpu->status, cpu->submode));
      if (TL_LIKELY (meter->leaf != NULL))
        return;
    }

  start_meter (self, cpu, now);
}

/* No handler is running then, so the meter is on the call. */
static void
on_syscall_ended (gpointer data, const TlCpu *cpu, gint64 result, TlTime now)
{
  const TlThread *thread = cpu->current;
  Leaf *leaf = get_meter (data, cpu->id)->leaf;

  leaf->cumulative_ns += thread->cpu_ns + (now - thread->running_since) - thread->syscall_cpu_ns;
  leaf->elapsed_ns += now - thread->syscall_since;
}

static void
on_handler_ended (gpointer data, const TlCpu *cpu, const TlHandler *handler, TlTime now)
{
  TlCpuStatus status = handler->kind == TL_HANDLER_SOFTIRQ ? TL_CPU_SOFTIRQ : TL_CPU_IRQ;
  Leaf *leaf = obtain_leaf (data, get_key (get_meter (data, cpu->id), cpu, status, handler->name));

  leaf->cumulative_ns += now - handler->since;
  leaf->elapsed_ns += now - handler->since;
}

/* For an event that no kernel trace explains: all that is known is what it says itself. */
static Leaf *
obtain_leaf_from_event (const EventType *type, const TlEvent *event)
{
  Collector *self = type->collector;
  gint32 tid = tl_kernel_state_get_event_tid (self->state, event);
  Place place = {
    .thread = tid == TL_TID_NONE ? TL_THREAD_NONE : tid,
    .is_tid = tid != TL_TID_NONE,
    .cpu = event->cpu,
    .host = type->host,
    .status = TL_CPU_UNKNOWN,
  };
  Leaf *leaf = obtain_leaf (self, pack_place (place));

  if (place.is_tid && leaf->process_name == 0 && type->procname != NULL)
    {
      gsize length;
      const char *name = tl_event_get_text (event, type->procname, &length);

      leaf->process_name =
          tl_string_table_intern (tl_kernel_state_get_strings (self->state), name, length);
    }

  return leaf;
}

/* Returns: the leaf's tally of the type, or an unused one, or else the one where it belongs. */
static Tally *
find_tally (Leaf *leaf, const EventType *type)
{
  for (guint i = 0; i < N_TALLIES; i++)
    {
      Tally *tally = &leaf->tallies[(type->home + i) % N_TALLIES];

      if (tally->type == type->number || tally->n_events == 0)
        return tally;
    }

  return &leaf->tallies[type->home];
}

static void
empty_tally (Collector *self, Leaf *leaf, Tally *tally)
{
  guint n_before = self->counts.n_records;
  Count *count = tl_record_table_lookup (&self->counts,
                                         (TlRecordKey){ leaf - get_leaf (self, 0), tally->type });

  if (self->counts.n_records > n_before)
    {
      count->previous = leaf->last_count;
      leaf->last_count = n_before;
      leaf->n_counts++;
    }
  count->n_events += tally->n_events;
  tally->n_events = 0;
}

/* Returns: (nullable) */
static inline const Meter *
find_meter (const EventType *type, const TlEvent *event)
{
  return (guint) event->cpu < type->meters->len ? type->meters->pdata[(guint) event->cpu] : NULL;
}

G_GNUC_NO_INLINE static TlHookResult
count_at_length (const TlEvent *event, const EventType *type)
{
  const Meter *meter = find_meter (type, event);
  Leaf *leaf = meter ? meter->leaf : obtain_leaf_from_event (type, event);
  Tally *tally = find_tally (leaf, type);

  if ((tally->n_events > 0 && tally->type != type->number) || tally->n_events == G_MAXUINT32)
    empty_tally (type->collector, leaf, tally);
  *tally = (Tally){ type->number, tally->n_events + 1 };
  return TL_HOOK_CONTINUE;
}

static TlHookResult
on_event (const TlEvent *event, gpointer data)
{
  const EventType *type = data;
  const Meter *meter = find_meter (type, event);

  if (TL_UNLIKELY (meter == NULL))
    return count_at_length (event, type);

  Tally *tally = &meter->leaf->tallies[type->home];
  guint32 n_events;

  if (TL_UNLIKELY (tally->type != type->number ||
                   !g_uint_checked_add (&n_events, tally->n_events, 1)))
    return count_at_length (event, type);

  tally->n_events = n_events;
  return TL_HOOK_CONTINUE;
}

static void
on_class (TlTracesetContext *context, const TlEventClass *klass, gpointer data)
{
  Collector *self = data;
  EventType *type = g_new (EventType, 1);
  TlStringId name =
      tl_string_table_intern (tl_kernel_state_get_strings (self->state), klass->name, -1);
  guint64 key = (guint64) tl_trace_get_index (klass->trace) << 32 | name;

  g_array_append_val (self->type_keys, key);
  *type = (EventType){
    .collector = self,
    .number = self->type_keys->len - 1,
    .home = (self->type_keys->len - 1) % N_TALLIES,
    .host = tl_kernel_state_get_trace_host (self->state, klass->trace),
    .procname = tl_event_class_find_field (klass, TL_SCOPE_CONTEXT, "procname"),
  };
  type->meters = get_host_meters (self, type->host);
  tl_traceset_context_add_event_hook (context, klass, TL_PRIORITY_AFTER_STATE, on_event, type,
                                      g_free);
}

static gpointer
collector_create (TlTracesetContext *context, TlKernelState *state)
{
  static const TlKernelObserver observer = {
    .cpu_changed = on_cpu_changed,
    .syscall_ended = on_syscall_ended,
    .handler_ended = on_handler_ended,
  };
  Collector *self = g_new0 (Collector, 1);

  self->state = state;
  self->meters = g_ptr_array_new_with_free_func (g_free);
  self->hosts = g_ptr_array_new_with_free_func ((GDestroyNotify) g_ptr_array_unref);
  self->type_keys = g_array_new (FALSE, FALSE, sizeof (guint64));
  tl_record_table_init (&self->leaves, sizeof (Leaf));
  tl_record_table_init (&self->counts, sizeof (Count));
  tl_kernel_state_add_observer (state, &observer, self);
  tl_traceset_context_add_class_hook (context, on_class, self, NULL);
  return self;
}

static void
collector_resume (gpointer collector, TlTime begin)
{
  Collector *self = collector;

  for (guint id = 0; id < self->meters->len; id++)
    get_meter (self, id)->leaf = NULL;
  tl_record_table_reset (&self->leaves);
  tl_record_table_reset (&self->counts);
  for (guint id = 0; id < tl_kernel_state_get_n_cpus (self->state); id++)
    start_meter (self, tl_kernel_state_get_cpu (self->state, id), begin);
}

/* Returns: past the numbers that it wrote. */
static guint64 *
describe_count (Collector *self, guint32 type, guint64 n_events, guint64 *numbers)
{
  guint64 key = g_array_index (self->type_keys, guint64, type);

  *numbers++ = key >> 32;
  *numbers++ = (TlStringId) key;
  *numbers++ = n_events;
  return numbers;
}

/* A type of event can have two counts, which add up. */
static void
put_leaf (Collector *self, const Leaf *leaf, GByteArray *out)
{
  Place place = unpack_place (leaf->key);
  gboolean is_unknown = place.thread == TL_THREAD_NONE && place.status == TL_CPU_UNKNOWN;
  TlTime cpu_ns = is_unknown ? 0 : leaf->cpu_ns;
  guint64 counts[N_TALLIES * NUMBERS_IN_COUNT];
  guint64 *end = counts;

  for (const Tally *tally = leaf->tallies; tally < leaf->tallies + N_TALLIES; tally++)
    if (tally->n_events > 0)
      end = describe_count (self, tally->type, tally->n_events, end);
  if (end == counts && cpu_ns == 0 && leaf->elapsed_ns == 0)
    return;

  const guint64 head[] = {
    place.host,
    tl_fold_sign (place.cpu),
    place.is_tid ? TL_STAT_ON_HOST (place.host, place.thread) : place.thread,
    get_mode (place.status),
    place.submode,
    leaf->process_name,
    cpu_ns,
    leaf->cumulative_ns,
    leaf->elapsed_ns,
    (end - counts) / NUMBERS_IN_COUNT + leaf->n_counts,
  };

  tl_bytes_put_uints (out, head, G_N_ELEMENTS (head));
  tl_bytes_put_uints (out, counts, end - counts);
  for (guint i = 0, index = leaf->last_count; i < leaf->n_counts; i++)
    {
      const Count *count = tl_record_table_get (&self->counts, index);

      describe_count (self, count->key.low, count->n_events, counts);
      tl_bytes_put_uints (out, counts, NUMBERS_IN_COUNT);
      index = count->previous;
    }
}

gboolean
tl_stat_leaf_take (TlByteReader *reader, TlStatLeaf *leaf)
{
  *leaf = (TlStatLeaf){ 0 };
  leaf->host = tl_bytes_take_uint (reader);
  leaf->cpu = tl_bytes_take_int (reader);
  leaf->process = tl_bytes_take_uint (reader);
  leaf->mode = tl_bytes_take_uint (reader);
  leaf->submode = tl_bytes_take_uint (reader);
  leaf->process_name = tl_bytes_take_uint (reader);
  leaf->times.cpu_ns = tl_bytes_take_uint (reader);
  leaf->times.cumulative_ns = tl_bytes_take_uint (reader);
  leaf->times.elapsed_ns = tl_bytes_take_uint (reader);
  leaf->times.idle_ns = leaf->mode == TL_STAT_MODE_IDLE ? leaf->times.cpu_ns : 0;
  leaf->n_counts = tl_bytes_take_count (reader);
  return !reader->failed;
}

TlStatLeafCount
tl_stat_leaf_take_count (TlByteReader *reader)
{
  TlStatLeafCount count;

  count.trace = tl_bytes_take_uint (reader);
  count.name = tl_bytes_take_uint (reader);
  count.n_events = tl_bytes_take_uint (reader);
  return count;
}

static void
collector_flush (gpointer collector, TlTime end, GByteArray *out)
{
  Collector *self = collector;

  for (guint id = 0; id < self->meters->len; id++)
    stop_meter (get_meter (self, id), end);

  for (guint i = 0; i < self->leaves.n_records; i++)
    put_leaf (self, get_leaf (self, i), out);

  collector_resume (self, end);
}

static void
collector_free (gpointer collector)
{
  Collector *self = collector;

  tl_record_table_clear (&self->leaves);
  tl_record_table_clear (&self->counts);
  g_ptr_array_unref (self->hosts);
  g_ptr_array_unref (self->meters);
  g_array_unref (self->type_keys);
  g_free (self);
}

const TlCollectorFuncs tl_stat_leaf_collector = {
  .create = collector_create,
  .resume = collector_resume,
  .flush = collector_flush,
  .free = collector_free,
};
