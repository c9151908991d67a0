/* The profile of the stacks that events carry. That of a switch stands for the wait that it begins,
 * and any other for the time until the next one on its CPU. */
#include "core/base/symbol-table.h"
#include "state/analyses/stacks/builder.h"
#include "state/analyses/stacks/kallsyms.h"
#include "state/analyses/stacks/stacks.h"
#include "state/analyses/waits/wait.h"
#include "state/model/pass.h"
#include "state/rules/dialect.h"

/* After a longer gap between two stacks, the CPU has surely been doing something else. */
#define MAX_SAMPLE (10 * TL_MILLISECOND)

/* Both tracers put markers among the addresses, at the very top of the address space. */
#define FIRST_MARKER ((guint64) -4095)
#define PERF_USER_MARKER ((guint64) -512)

typedef struct
{
  TlThreadIdentity thread;
  TlTime time;
  GArray *frames; /* TlFunction, the innermost first. Empty if there is no stack. */
} Stack;

typedef struct
{
  TlModel *model;
  TlRange range;
  TlStackBuilder *builder;
  TlSymbolTable *kallsyms;
  GHashTable *kernel_names; /* From an address to a TlStringId; 0 for the tracer's own frames. */
  GHashTable *latest;       /* From a tracefile's index to the Stack that waits for its end. */
  GArray *kernel_addresses; /* The keys of @kernel_names. Nullable. */
} Gathering;

/* An event class with stacks, in one slice. Its records are the event's time, tracefile and thread,
 * whether it is a switch, and frames: a FrameKind and an address each, until FRAME_NONE. */
typedef struct
{
  TlKernelState *state;
  GByteArray *out;
  const TlField *chains[3]; /* Nullable; the innermost first. */
  gboolean is_switch;
} Carrier;

typedef enum
{
  FRAME_NONE,
  FRAME_USER,
  FRAME_KERNEL,
} FrameKind;

enum
{
  KERNEL_CHAIN,
  USER_CHAIN,
  PERF_CHAIN,
};

static gboolean
find_chains (const TlEventClass *klass, const TlField **chains)
{
  chains[KERNEL_CHAIN] = tl_event_class_find_field (klass, TL_SCOPE_CONTEXT, "callstack_kernel");
  chains[USER_CHAIN] = tl_event_class_find_field (klass, TL_SCOPE_CONTEXT, "callstack_user");
  chains[PERF_CHAIN] = tl_event_class_find_field (klass, TL_SCOPE_PAYLOAD, "perf_callchain");
  return chains[KERNEL_CHAIN] != NULL || chains[USER_CHAIN] != NULL || chains[PERF_CHAIN] != NULL;
}

gboolean
tl_traceset_has_recorded_stacks (TlTraceset *traceset)
{
  const TlField *chains[PERF_CHAIN + 1];

  for (guint i = 0; i < tl_traceset_get_n_traces (traceset); i++)
    {
      TlTrace *trace = tl_traceset_get_trace (traceset, i);

      for (guint id = 0; id < tl_trace_get_n_event_classes (trace); id++)
        if (find_chains (tl_trace_get_event_class (trace, id), chains))
          return TRUE;
    }

  return FALSE;
}

static TlStringId
name_kernel_address (Gathering *self, guint64 address)
{
  static const char *const tracer_prefixes[] = { "lttng_", "__event_probe__", "__traceiter_",
                                                 "perf_trace_", "lib_ring_buffer_" };
  gpointer known;

  if (g_hash_table_lookup_extended (self->kernel_names, &address, NULL, &known))
    return GPOINTER_TO_UINT (known);

  const TlSymbolEntry *entry = tl_symbol_table_find (self->kallsyms, address);
  g_autofree char *name = entry ? g_strdup (tl_symbol_entry_get_name (entry))
                                : g_strdup_printf ("0x%" G_GINT64_MODIFIER "x", address);
  TlStringId id = tl_string_table_intern (tl_model_get_strings (self->model), name, -1);

  for (guint i = 0; i < G_N_ELEMENTS (tracer_prefixes); i++)
    if (g_str_has_prefix (name, tracer_prefixes[i]))
      id = 0;

  if (self->kernel_addresses != NULL)
    g_array_append_val (self->kernel_addresses, address);
  g_hash_table_insert (self->kernel_names, g_memdup2 (&address, sizeof address),
                       GUINT_TO_POINTER (id));
  return id;
}

static void
write_chain (const TlValue *chain, gboolean is_kernel, GByteArray *out)
{
  const TlValue *item = chain + 1;

  for (guint i = 0; chain->type == TL_VALUE_ARRAY && i < chain->length;
       i++, item = tl_value_next (item))
    {
      if (item->type != TL_VALUE_UNSIGNED && item->type != TL_VALUE_SIGNED)
        return;
      is_kernel &= item->u != PERF_USER_MARKER;
      if (item->u >= FIRST_MARKER || item->u == 0)
        continue;

      tl_bytes_put_uint (out, is_kernel ? FRAME_KERNEL : FRAME_USER);
      tl_bytes_put_int (out, item->i);
    }
}

static void
take_frames (Gathering *self, TlByteReader *records, Stack *stack)
{
  for (FrameKind kind; (kind = tl_bytes_take_uint (records)) != FRAME_NONE;)
    {
      guint64 address = tl_bytes_take_int (records);
      TlFunction frame = { .seen = stack->time,
                           .pid = stack->thread.pid,
                           .host = stack->thread.host,
                           .kind = TL_FUNCTION_USER };

      if (kind == FRAME_KERNEL)
        frame.name = name_kernel_address (self, address);
      else
        frame.address = address;
      if (kind == FRAME_USER || frame.name != 0)
        g_array_append_val (stack->frames, frame);
    }
}

static void
add_stack (Gathering *self, Stack *stack, gboolean is_on_cpu, TlTime end)
{
  if (stack->frames->len == 0)
    return;

  tl_stack_builder_begin (self->builder, &stack->thread, is_on_cpu);
  for (guint i = stack->frames->len; i-- > 0;)
    tl_stack_builder_push (self->builder, &g_array_index (stack->frames, TlFunction, i));
  tl_stack_builder_end (self->builder, (TlRange){ stack->time, MIN (end, self->range.end) });
  g_array_set_size (stack->frames, 0);
}

static void
stack_free (gpointer data)
{
  g_array_unref (((Stack *) data)->frames);
  g_free (data);
}

static Stack *
get_stack (Gathering *self, guint tracefile)
{
  Stack *stack = g_hash_table_lookup (self->latest, GUINT_TO_POINTER (tracefile));

  if (stack == NULL)
    {
      stack = g_new0 (Stack, 1);
      stack->frames = g_array_new (FALSE, FALSE, sizeof (TlFunction));
      g_hash_table_insert (self->latest, GUINT_TO_POINTER (tracefile), stack);
    }

  return stack;
}

static TlThreadIdentity
identify (const Carrier *self, const TlEvent *event)
{
  const TlThread *thread = tl_kernel_state_get_event_thread (self->state, event);
  gint32 tid = tl_id_to_kernel (tl_kernel_state_get_event_tid (self->state, event));

  return thread ? thread->identity
                : (TlThreadIdentity){ .tid = tid,
                                      .pid = tid,
                                      .host = tl_kernel_state_get_trace_host (
                                          self->state, event->klass->trace) };
}

static TlHookResult
on_stack (const TlEvent *event, gpointer data)
{
  const Carrier *self = data;
  TlThreadIdentity thread = identify (self, event);

  tl_bytes_put_int (self->out, event->time);
  tl_bytes_put_uint (self->out, event->batch->tracefile->index);
  tl_bytes_put_blob (self->out, &thread, sizeof thread);
  tl_bytes_put_uint (self->out, self->is_switch);
  for (guint i = 0; i < G_N_ELEMENTS (self->chains) && thread.tid != 0; i++)
    if (self->chains[i] != NULL)
      write_chain (tl_event_get_value (event, self->chains[i]), i != USER_CHAIN, self->out);
  tl_bytes_put_uint (self->out, FRAME_NONE);
  return TL_HOOK_CONTINUE;
}

static void
on_class (TlTracesetContext *context, const TlEventClass *klass, gpointer blank)
{
  Carrier carrier = *(const Carrier *) blank;

  carrier.is_switch = g_str_equal (tl_dialect_get_name (klass), "sched_switch");

  /* Before the state, a switch still has the thread that leaves. */
  if (find_chains (klass, carrier.chains))
    tl_traceset_context_add_event_hook (context, klass, TL_PRIORITY_BEFORE_STATE, on_stack,
                                        g_memdup2 (&carrier, sizeof carrier), g_free);
}

static void
read_slice (TlScan *scan, GByteArray *out, gconstpointer gathering)
{
  g_autoptr (TlReplay) replay = tl_replay_new (((const Gathering *) gathering)->model);
  Carrier blank = { replay->state, out };

  tl_traceset_context_add_class_hook (replay->context, on_class, &blank, NULL);
  tl_scan_run (scan, replay, NULL);
}

static void
merge_record (TlByteReader *records, gpointer data)
{
  Gathering *self = data;
  TlTime time = tl_bytes_take_int (records);
  Stack *stack = get_stack (self, tl_bytes_take_uint (records));
  TlWait wait;

  add_stack (self, stack, TRUE, MIN (time, tl_time_shift (stack->time, MAX_SAMPLE)));
  stack->time = time;
  memcpy (&stack->thread, tl_bytes_take_blob (records, &(gsize){ 0 }), sizeof stack->thread);

  gboolean is_switch = tl_bytes_take_uint (records) != 0;

  take_frames (self, records, stack);
  if (is_switch)
    add_stack (self, stack, FALSE,
               tl_wait_find (self->model, stack->thread.id, time, &wait) ? wait.runnable.end
                                                                         : time);
}

TlCallProfile *
tl_recorded_stack_profile_gather (TlModel *model, TlRange range, GArray *kernel_addresses,
                                  GCancellable *cancellable, GError **error)
{
  g_autoptr (TlStackBuilder) builder = tl_stack_builder_new (model);
  g_autoptr (TlSymbolTable) kallsyms = tl_kallsyms_load (model);
  g_autoptr (GHashTable) kernel_names =
      g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, NULL);
  g_autoptr (GHashTable) latest = g_hash_table_new_full (NULL, NULL, NULL, stack_free);
  Gathering self = { model, range, builder, kallsyms, kernel_names, latest, kernel_addresses };

  tl_pass_run (&(TlPass){ model, range, read_slice, merge_record, &self, "recorded stacks" },
               cancellable, NULL);
  return tl_stack_builder_finish (builder, cancellable, error);
}

TlCallProfile *
tl_recorded_stack_profile_new (TlModel *model, TlRange range, GCancellable *cancellable,
                               GError **error)
{
  return tl_recorded_stack_profile_gather (model, range, NULL, cancellable, error);
}
