#include "state/statistics/leaves.h"

#include "state/summaries/record-table.h"

#define NO_LEAF G_MAXUINT

/* A leaf sees few types of event. It counts them itself, and needs the table only when two clash.
 */
#define N_TALLIES 8

typedef union
{
  TlRecordKey key;
  struct
  {
    guint32 thread; /* A TlThreadId, or a TID if @is_tid. */
    TlStringId submode;
    gint32 cpu;
    guint16 host;
    guint8 mode;
    guint8 is_tid;
  };
} Place;

G_STATIC_ASSERT (sizeof (Place) == sizeof (TlRecordKey));

typedef struct
{
  guint32 type; /* An EventType's number. */
  guint32 n_events;
} Tally;

typedef struct
{
  Place place;
  Tally tallies[N_TALLIES];
  TlTime cpu_ns;
  TlTime cumulative_ns;
  TlTime elapsed_ns;
  TlStringId process_name;
  guint n_counts;
  guint last_count; /* The counts are linked backwards, only when they are written. */
} Leaf;

typedef struct
{
  TlRecordKey key; /* The leaf's index, and the EventType's key. */
  guint64 n_events;
  guint previous;
} Count;

/* Where a CPU's time is going. */
typedef struct
{
  guint leaf;
  TlTime since;
} Meter;

/* A host's meters by CPU number, which is what an event tells. */
typedef struct
{
  Meter *meters;
  guint n_meters;
} Host;

typedef struct
{
  TlKernelState *state;
  TlRecordTable leaves;
  TlRecordTable counts;
  Host *hosts;
  guint n_hosts;
  GArray *type_keys; /* By an EventType's number: its trace's index, then its name. */
  guint n_cpus;      /* Those with a lower TlCpuId have a meter. */
} Collector;

typedef struct
{
  Collector *collector;
  guint32 number;
  guint16 host;
  const TlField *procname; /* Nullable. */
} EventType;

static inline Leaf *
get_leaf (Collector *self, guint index)
{
  return (Leaf *) self->leaves.records + index;
}

static inline Meter *
get_meter (Collector *self, const TlCpu *cpu)
{
  return &self->hosts[cpu->host].meters[cpu->number];
}

static inline guint
obtain_leaf (Collector *self, const TlCpu *cpu, guint mode, TlStringId submode)
{
  Place place = {
    .thread = cpu->current_id,
    .submode = submode,
    .cpu = cpu->number,
    .host = cpu->host,
    .mode = mode,
  };

  return tl_record_table_obtain (&self->leaves, place.key);
}

static inline void
start_meter (Collector *self, const TlCpu *cpu, TlTime now)
{
  guint mode = cpu->status == TL_CPU_IDLE ? TL_STAT_MODE_IDLE : cpu->mode;

  *get_meter (self, cpu) = (Meter){ obtain_leaf (self, cpu, mode, cpu->submode), now };
}

static inline void
stop_meter (Collector *self, const Meter *meter, TlTime now)
{
  if (meter->leaf != NO_LEAF)
    get_leaf (self, meter->leaf)->cpu_ns += now - meter->since;
}

static void
add_host (Collector *self, guint host)
{
  self->hosts = g_renew (Host, self->hosts, MAX (self->n_hosts, host + 1));
  while (self->n_hosts <= host)
    self->hosts[self->n_hosts++] = (Host){ 0 };
}

G_GNUC_NO_INLINE static void
add_meter (Collector *self, const TlCpu *cpu)
{
  add_host (self, cpu->host);

  Host *host = &self->hosts[cpu->host];

  host->meters = g_renew (Meter, host->meters, MAX (host->n_meters, (guint) cpu->number + 1));
  while (host->n_meters <= (guint) cpu->number)
    host->meters[host->n_meters++] = (Meter){ NO_LEAF };
  self->n_cpus = MAX (self->n_cpus, cpu->id + 1u);
}

static void
on_cpu_changed (gpointer data, const TlCpu *cpu, TlTime now)
{
  Collector *self = data;

  if (G_UNLIKELY (cpu->id >= self->n_cpus))
    add_meter (self, cpu);

  stop_meter (self, get_meter (self, cpu), now);
  start_meter (self, cpu, now);
}

static void
on_syscall_ended (gpointer data, const TlCpu *cpu, gint64 result, TlTime now)
{
  Collector *self = data;
  const TlThread *thread = cpu->current;
  guint index = G_LIKELY (cpu->depth == 0)
                    ? get_meter (self, cpu)->leaf
                    : obtain_leaf (self, cpu, TL_MODE_SYSCALL, thread->syscall);
  Leaf *leaf = get_leaf (self, index);

  leaf->cumulative_ns += tl_thread_get_cpu_ns (thread, now) - thread->syscall_cpu_ns;
  leaf->elapsed_ns += now - thread->syscall_since;
}

static void
on_handler_ended (gpointer data, const TlCpu *cpu, const TlHandler *handler, TlTime now)
{
  Collector *self = data;
  guint mode = handler->kind == TL_HANDLER_SOFTIRQ ? TL_MODE_SOFTIRQ : TL_MODE_IRQ;
  Leaf *leaf = get_leaf (self, obtain_leaf (self, cpu, mode, handler->name));

  leaf->cumulative_ns += now - handler->since;
  leaf->elapsed_ns += now - handler->since;
}

/* For an event that no kernel trace explains: all that is known is what it says itself. */
static guint
obtain_leaf_from_event (const EventType *type, const TlEvent *event)
{
  Collector *self = type->collector;
  gint32 tid = tl_kernel_state_get_event_tid (self->state, event);
  Place place = {
    .thread = tid == TL_TID_NONE ? TL_THREAD_NONE : tid,
    .is_tid = tid != TL_TID_NONE,
    .cpu = event->cpu,
    .host = type->host,
    .mode = TL_MODE_UNKNOWN,
  };
  guint index = tl_record_table_obtain (&self->leaves, place.key);
  Leaf *leaf = get_leaf (self, index);

  if (place.is_tid && leaf->process_name == 0 && type->procname != NULL)
    {
      gsize length;
      const char *name = tl_event_get_text (event, type->procname, &length);

      leaf->process_name =
          tl_string_table_intern (tl_kernel_state_get_strings (self->state), name, length);
    }

  return index;
}

static void
empty_tally (Collector *self, guint leaf, Tally *tally)
{
  if (tally->n_events == 0)
    return;

  Count *count = tl_record_table_lookup (
      &self->counts, (TlRecordKey){ leaf, g_array_index (self->type_keys, guint64, tally->type) });

  count->n_events += tally->n_events;
  tally->n_events = 0;
}

static inline guint
find_event_leaf (const EventType *type, const TlEvent *event)
{
  const Host *host = &type->collector->hosts[type->host];

  return (guint) event->cpu < host->n_meters ? host->meters[event->cpu].leaf : NO_LEAF;
}

G_GNUC_NO_INLINE static TlHookResult
count_at_length (const TlEvent *event, const EventType *type)
{
  guint leaf = find_event_leaf (type, event);

  if (leaf == NO_LEAF)
    leaf = obtain_leaf_from_event (type, event);

  Tally *tally = &get_leaf (type->collector, leaf)->tallies[type->number % N_TALLIES];

  if (tally->type != type->number || tally->n_events == G_MAXUINT32)
    empty_tally (type->collector, leaf, tally);
  *tally = (Tally){ type->number, tally->n_events + 1 };
  return TL_HOOK_CONTINUE;
}

static TlHookResult
on_event (const TlEvent *event, gpointer data)
{
  const EventType *type = data;
  guint leaf = find_event_leaf (type, event);

  if (G_UNLIKELY (leaf == NO_LEAF))
    return count_at_length (event, type);

  Tally *tally = &get_leaf (type->collector, leaf)->tallies[type->number % N_TALLIES];

  if (G_UNLIKELY (tally->type != type->number || tally->n_events == G_MAXUINT32))
    return count_at_length (event, type);

  tally->n_events++;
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
    .host = tl_kernel_state_get_trace_host (self->state, klass->trace),
    .procname = tl_event_class_find_field (klass, TL_SCOPE_CONTEXT, "procname"),
  };
  add_host (self, type->host);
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

  tl_record_table_reset (&self->leaves);
  tl_record_table_reset (&self->counts);
  for (guint id = 0; id < tl_kernel_state_get_n_cpus (self->state); id++)
    {
      const TlCpu *cpu = tl_kernel_state_get_cpu (self->state, id);

      if (id >= self->n_cpus)
        add_meter (self, cpu);
      start_meter (self, cpu, begin);
    }
}

static void
link_counts (Collector *self)
{
  for (guint leaf = 0; leaf < self->leaves.n_records; leaf++)
    for (guint i = 0; i < N_TALLIES; i++)
      empty_tally (self, leaf, &get_leaf (self, leaf)->tallies[i]);

  for (guint i = 0; i < self->counts.n_records; i++)
    {
      Count *count = tl_record_table_get (&self->counts, i);
      Leaf *leaf = get_leaf (self, count->key.high);

      count->previous = leaf->last_count;
      leaf->last_count = i;
      leaf->n_counts++;
    }
}

static void
put_leaf (Collector *self, const Leaf *leaf, GByteArray *out)
{
  const Place *place = &leaf->place;
  gboolean is_unknown = place->thread == TL_THREAD_NONE && place->mode == TL_MODE_UNKNOWN;
  TlTime cpu_ns = is_unknown ? 0 : leaf->cpu_ns;

  if (leaf->n_counts == 0 && cpu_ns == 0 && leaf->elapsed_ns == 0)
    return;

  tl_bytes_put_uint (out, place->host);
  tl_bytes_put_int (out, place->cpu);
  tl_bytes_put_uint (out,
                     place->is_tid ? TL_STAT_ON_HOST (place->host, place->thread) : place->thread);
  tl_bytes_put_uint (out, place->mode);
  tl_bytes_put_uint (out, place->submode);
  tl_bytes_put_uint (out, leaf->process_name);
  tl_bytes_put_uint (out, cpu_ns);
  tl_bytes_put_uint (out, leaf->cumulative_ns);
  tl_bytes_put_uint (out, leaf->elapsed_ns);
  tl_bytes_put_uint (out, leaf->n_counts);

  for (guint i = 0, index = leaf->last_count; i < leaf->n_counts; i++)
    {
      const Count *count = tl_record_table_get (&self->counts, index);

      tl_bytes_put_uint (out, count->key.low >> 32);
      tl_bytes_put_uint (out, (TlStringId) count->key.low);
      tl_bytes_put_uint (out, count->n_events);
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

  for (guint id = 0; id < self->n_cpus; id++)
    stop_meter (self, get_meter (self, tl_kernel_state_get_cpu (self->state, id)), end);

  link_counts (self);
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
  for (guint i = 0; i < self->n_hosts; i++)
    g_free (self->hosts[i].meters);
  g_free (self->hosts);
  g_array_unref (self->type_keys);
  g_free (self);
}

const TlCollectorFuncs tl_stat_leaf_collector = {
  .create = collector_create,
  .resume = collector_resume,
  .flush = collector_flush,
  .free = collector_free,
};
