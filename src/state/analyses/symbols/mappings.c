#include "state/analyses/symbols/mappings.h"

#include "core/trace/excerpt.h"
#include "state/kernel/event-origin.h"
#include "state/rules/binder.h"
#include "state/store/cache/record-table.h"

typedef struct
{
  TlAnalysis analysis;

  GArray *mappings; /* TlMapping, in the order of loading. */
  TlRecordTable processes;
  TlKernelState *state; /* While it is fed. */
} Mappings;

typedef struct
{
  TlRecordKey key; /* A PID, on any host. */
  guint32 latest;  /* 1 + the index of its last mapping. */
} Process;

typedef struct
{
  TlBoundRule bound;
  Mappings *mappings;
  TlEventOrigin origin;
  guint host;
} Binding;

/* The fields of the rules. Each begins with the base address. */
enum
{
  BASE,
  SIZE,
  PATH,
  IS_PIC,
  BUILD_ID = BASE + 1,
  CRC = BASE + 1,
  LINK,
};

/* @number is 1 + its index, or 0 for NULL. */
static TlMapping *
get_numbered (const Mappings *self, guint32 number)
{
  return number > 0 ? &g_array_index (self->mappings, TlMapping, number - 1) : NULL;
}

static TlMapping *
get_latest (const Mappings *self, gint32 pid)
{
  const Process *process = tl_record_table_find (&self->processes, (TlRecordKey){ pid });

  return get_numbered (self, process ? process->latest : 0);
}

static gint32
get_pid (const Binding *binding, const TlEvent *event)
{
  return tl_id_to_kernel (
      tl_event_origin_get_pid (&binding->origin, binding->mappings->state, event));
}

/* Whether @mapping can be of a process of that host and namespace. */
static gboolean
is_within (const TlMapping *mapping, guint host, guint32 pid_ns)
{
  return mapping->host == host &&
         (mapping->pid_ns == pid_ns || mapping->pid_ns == 0 || pid_ns == 0);
}

static gboolean
is_beside (const TlMapping *mapping, const Binding *binding, const TlEvent *event)
{
  return is_within (mapping, binding->host, tl_event_origin_get_pid_ns (&binding->origin, event));
}

static TlStringId
intern (const Binding *binding, const char *text, gsize length)
{
  return tl_string_table_intern (tl_kernel_state_get_strings (binding->mappings->state), text,
                                 length);
}

static TlStringId
intern_field (const Binding *binding, const TlEvent *event, const TlField *field)
{
  gsize length = 0;
  const char *text = field ? tl_event_get_text (event, field, &length) : NULL;

  return length > 0 ? intern (binding, text, length) : 0;
}

/* The binary that is loaded at the event's base address. Returns: (nullable) */
static TlMapping *
find_loaded (const Binding *binding, const TlEvent *event)
{
  const Mappings *self = binding->mappings;
  guint64 base = tl_event_get_int (event, binding->bound.fields[BASE]);

  for (TlMapping *mapping = get_latest (self, get_pid (binding, event)); mapping != NULL;
       mapping = get_numbered (self, mapping->previous))
    if (mapping->base == base && is_beside (mapping, binding, event))
      return mapping->life.end == TL_TIME_MAX ? mapping : NULL;
  return NULL;
}

static void
add_mapping (Mappings *self, gint32 pid, TlMapping mapping)
{
  Process *process = tl_record_table_lookup (&self->processes, (TlRecordKey){ pid });

  mapping.previous = process->latest;
  process->latest = g_array_append_val (self->mappings, mapping)->len;
}

static TlHookResult
on_dump_start (const TlEvent *event, gpointer data)
{
  const Binding *binding = data;
  gint32 pid = get_pid (binding, event);

  /* Without PIDs, it may well be another process that starts. */
  for (TlMapping *mapping = get_latest (binding->mappings, pid);
       mapping != NULL && pid != TL_TID_NONE;
       mapping = get_numbered (binding->mappings, mapping->previous))
    if (is_beside (mapping, binding, event))
      mapping->life.end = MIN (mapping->life.end, event->time);
  return TL_HOOK_CONTINUE;
}

static TlHookResult
on_load (const TlEvent *event, gpointer data)
{
  const Binding *binding = data;
  TlMapping *previous = find_loaded (binding, event);
  TlStringId path = intern_field (binding, event, binding->bound.fields[PATH]);
  gint32 pid = get_pid (binding, event);

  /* Two events can tell of one dlopen(). */
  if (previous != NULL && previous->path == path)
    return TL_HOOK_CONTINUE;
  if (previous != NULL)
    previous->life.end = event->time;

  TlMapping mapping = {
    .life = { event->time, TL_TIME_MAX },
    .base = tl_event_get_int (event, binding->bound.fields[BASE]),
    .size = tl_event_get_int (event, binding->bound.fields[SIZE]),
    .path = path,
    .pid_ns = tl_event_origin_get_pid_ns (&binding->origin, event),
    .host = binding->host,
    .is_relocated = tl_bound_rule_get_int (&binding->bound, event, IS_PIC, TRUE) != 0,
  };

  add_mapping (binding->mappings, pid, mapping);
  return TL_HOOK_CONTINUE;
}

static TlHookResult
on_unload (const TlEvent *event, gpointer data)
{
  TlMapping *mapping = find_loaded (data, event);

  if (mapping != NULL)
    mapping->life.end = event->time;
  return TL_HOOK_CONTINUE;
}

char *
tl_format_build_id (const TlValue *bytes)
{
  GString *digits = g_string_new (NULL);

  for (guint i = 0; i < bytes->length; i++)
    if (bytes->type == TL_VALUE_ARRAY)
      g_string_append_printf (digits, "%02x", (guint8) bytes[1 + i].u);
    else if (bytes->type == TL_VALUE_BLOB)
      g_string_append_printf (digits, "%02x", (guint8) bytes->bytes[i]);

  return g_string_free (digits, FALSE);
}

static TlHookResult
on_build_id (const TlEvent *event, gpointer data)
{
  const Binding *binding = data;
  TlMapping *mapping = find_loaded (binding, event);

  if (mapping == NULL)
    return TL_HOOK_CONTINUE;

  g_autofree char *digits =
      tl_format_build_id (tl_event_get_value (event, binding->bound.fields[BUILD_ID]));

  mapping->build_id = intern (binding, digits, strlen (digits));
  return TL_HOOK_CONTINUE;
}

static TlHookResult
on_debug_link (const TlEvent *event, gpointer data)
{
  const Binding *binding = data;
  TlMapping *mapping = find_loaded (binding, event);

  if (mapping != NULL)
    {
      mapping->debug_link = intern_field (binding, event, binding->bound.fields[LINK]);
      mapping->debug_crc = tl_event_get_int (event, binding->bound.fields[CRC]);
    }
  return TL_HOOK_CONTINUE;
}

static const TlRule rules[] = {
  { "lttng_ust_statedump:start", on_dump_start },
  { "lttng_ust_statedump:bin_info|lttng_ust_statedump:soinfo|lttng_ust_lib:load|"
    "lttng_ust_dl:dlopen|lttng_ust_dl:dlmopen",
    on_load,
    { "baddr", "memsz", "?path|sopath", "?is_pic" } },
  { "lttng_ust_lib:unload", on_unload, { "baddr" } },
  { "lttng_ust_*:build_id", on_build_id, { "baddr", "build_id" } },
  { "lttng_ust_*:debug_link", on_debug_link, { "baddr", "crc", "?filename" } },
  { NULL },
};

static void
bind_class (TlTracesetContext *context, const TlEventClass *klass, gpointer self)
{
  Binding binding = { .mappings = self };

  if (!tl_rules_match (rules, klass, &binding.bound))
    return;

  binding.host = tl_kernel_state_get_trace_host (binding.mappings->state, klass->trace);
  tl_event_origin_init (&binding.origin, klass);
  tl_rule_attach (context, TL_PRIORITY_AFTER_STATE, &binding, sizeof binding, g_free);
}

void
tl_mapping_write (TlModel *model, const TlMapping *mapping, gint32 pid, TlRange extent,
                  GString *out)
{
  TlStringTable *strings = tl_model_get_strings (model);

  if (mapping->size == 0 || tl_range_contains (extent, mapping->life.begin))
    return;

  tl_record_begin (out, "mapping");
  tl_record_put_int (out, "pid", pid, TL_TID_NONE);
  tl_record_put_int (out, "pid_ns", mapping->pid_ns, 0);
  tl_record_put_int (out, "since", CLAMP (mapping->life.begin, extent.begin - 1, extent.end),
                     TL_TIME_MIN);
  tl_record_put_int (out, "base", mapping->base, 0);
  tl_record_put_int (out, "size", mapping->size, 0);
  tl_record_put_flag (out, "is_relocated", mapping->is_relocated);
  tl_record_put_text (out, "path", tl_string_table_get (strings, mapping->path));
  tl_record_put_text (out, "build_id", tl_string_table_get (strings, mapping->build_id));
  tl_record_put_text (out, "debug_link", tl_string_table_get (strings, mapping->debug_link));
  tl_record_put_int (out, "debug_crc", mapping->debug_crc, 0);
}

static void
read_excerpt (Mappings *self, TlTrace *trace)
{
  TlStringTable *strings = tl_kernel_state_get_strings (self->state);

  TL_FOREACH_RECORD (record, trace, "mapping")
    {
      TlMapping mapping = {
        .life = { tl_record_get_time (*record, "since", TL_TIME_MIN), TL_TIME_MAX },
        .base = tl_record_get_int (*record, "base", 0),
        .size = tl_record_get_int (*record, "size", 0),
        .path = tl_record_intern (*record, "path", strings),
        .build_id = tl_record_intern (*record, "build_id", strings),
        .debug_link = tl_record_intern (*record, "debug_link", strings),
        .debug_crc = tl_record_get_int (*record, "debug_crc", 0),
        .pid_ns = tl_record_get_int (*record, "pid_ns", 0),
        .host = tl_kernel_state_get_trace_host (self->state, trace),
        .is_relocated = tl_record_get_flag (*record, "is_relocated"),
      };

      add_mapping (self, tl_record_get_int (*record, "pid", TL_TID_NONE), mapping);
    }
}

static void
subscribe (gpointer self, TlTracesetContext *context, TlKernelState *state)
{
  TlTraceset *traceset = tl_traceset_context_get_traceset (context);

  ((Mappings *) self)->state = state;
  for (guint i = 0; i < tl_traceset_get_n_traces (traceset); i++)
    read_excerpt (self, tl_traceset_get_trace (traceset, i));
  tl_traceset_context_add_class_hook (context, bind_class, self, NULL);
}

static void
init (gpointer data, TlKeeper *keeper)
{
  Mappings *self = data;

  self->mappings = tl_keeper_add_array (keeper, sizeof (TlMapping));
  tl_record_table_init_kept (&self->processes, sizeof (Process), keeper);
}

const TlAnalysisType tl_mappings_analysis = { sizeof (Mappings), init, NULL, subscribe };

/* Whether @candidate tells as well as @best what was there at @time. Neither had gone by then. */
static gboolean
is_as_good (const TlMapping *candidate, const TlMapping *best, TlTime time)
{
  if (best == NULL)
    return TRUE;
  if (candidate->life.begin <= time)
    return best->life.begin > time || candidate->life.begin >= best->life.begin;
  return candidate->life.begin <= best->life.begin;
}

/* Searches the mappings of @pid, or all if it is NULL. Of equally good ones, the oldest wins. */
static const TlMapping *
find_among (const Mappings *self, const gint32 *pid, guint host, guint32 pid_ns, guint64 address,
            TlTime time)
{
  const TlMapping *best = NULL;
  guint32 n_left = self->mappings->len;

  for (const TlMapping *mapping = pid ? get_latest (self, *pid) : get_numbered (self, n_left);
       mapping != NULL; mapping = get_numbered (self, pid ? mapping->previous : --n_left))
    if (is_within (mapping, host, pid_ns) && address - mapping->base < mapping->size &&
        time < mapping->life.end && is_as_good (mapping, best, time))
      best = mapping;
  return best;
}

TlMapping
tl_mappings_find (TlModel *model, guint host, guint32 pid_ns, gint32 pid, guint64 address,
                  TlTime time)
{
  g_autoptr (TlModelLock) lock = tl_model_lock (model);
  const Mappings *self = tl_model_get_analysis (model, &tl_mappings_analysis);
  const TlMapping *best =
      find_among (self, pid != TL_TID_NONE ? &pid : NULL, host, pid_ns, address, time);

  if (best == NULL)
    best = find_among (self, &(gint32){ TL_TID_NONE }, host, pid_ns, address, time);
  return best ? *best : (TlMapping){ 0 };
}
