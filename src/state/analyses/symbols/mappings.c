#include "state/analyses/symbols/mappings.h"

#include "state/kernel/event-origin.h"
#include "state/model/model.h"
#include "state/rules/binder.h"

struct _TlMappings
{
  TlAnalysis parent_instance;

  GHashTable *processes; /* PID → array of TlMapping, in the order of loading, on any host. */
  TlKernelState *state;  /* While it is fed. */
};

G_DEFINE_FINAL_TYPE (TlMappings, tl_mappings, TL_TYPE_ANALYSIS)

typedef struct
{
  TlBoundRule bound;
  TlMappings *mappings;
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

static GArray *
ensure_process (TlMappings *self, gint32 pid)
{
  GArray *mappings = g_hash_table_lookup (self->processes, GINT_TO_POINTER (pid));

  if (mappings == NULL)
    {
      mappings = g_array_new (FALSE, TRUE, sizeof (TlMapping));
      g_hash_table_insert (self->processes, GINT_TO_POINTER (pid), mappings);
    }
  return mappings;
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
  GArray *mappings = ensure_process (binding->mappings, get_pid (binding, event));
  guint64 base = tl_event_get_int (event, binding->bound.fields[BASE]);

  for (guint i = mappings->len; i-- > 0;)
    {
      TlMapping *mapping = &g_array_index (mappings, TlMapping, i);

      if (mapping->base == base && is_beside (mapping, binding, event))
        return mapping->life.end == TL_TIME_MAX ? mapping : NULL;
    }
  return NULL;
}

static TlHookResult
on_dump_start (const TlEvent *event, gpointer data)
{
  const Binding *binding = data;
  gint32 pid = get_pid (binding, event);
  GArray *mappings = ensure_process (binding->mappings, pid);

  /* Without PIDs, it may well be another process that starts. */
  for (guint i = 0; i < mappings->len && pid != TL_TID_NONE; i++)
    {
      TlMapping *mapping = &g_array_index (mappings, TlMapping, i);

      if (is_beside (mapping, binding, event))
        mapping->life.end = MIN (mapping->life.end, event->time);
    }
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

  GArray *mappings = ensure_process (binding->mappings, pid);
  TlMapping mapping = {
    .life = { event->time, TL_TIME_MAX },
    .base = tl_event_get_int (event, binding->bound.fields[BASE]),
    .size = tl_event_get_int (event, binding->bound.fields[SIZE]),
    .path = path,
    .pid_ns = tl_event_origin_get_pid_ns (&binding->origin, event),
    .host = binding->host,
    .is_relocated = tl_bound_rule_get_int (&binding->bound, event, IS_PIC, TRUE) != 0,
  };

  g_array_append_val (mappings, mapping);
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

static TlHookResult
on_build_id (const TlEvent *event, gpointer data)
{
  const Binding *binding = data;
  TlMapping *mapping = find_loaded (binding, event);

  if (mapping == NULL)
    return TL_HOOK_CONTINUE;

  const TlValue *bytes = tl_event_get_value (event, binding->bound.fields[BUILD_ID]);
  g_autoptr (GString) digits = g_string_new (NULL);

  for (guint i = 0; i < bytes->length; i++)
    if (bytes->type == TL_VALUE_ARRAY)
      g_string_append_printf (digits, "%02x", (guint8) bytes[1 + i].u);
    else if (bytes->type == TL_VALUE_BLOB)
      g_string_append_printf (digits, "%02x", (guint8) bytes->bytes[i]);

  mapping->build_id = intern (binding, digits->str, digits->len);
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

static void
tl_mappings_subscribe (TlAnalysis *analysis, TlTracesetContext *context, TlKernelState *state)
{
  TL_MAPPINGS (analysis)->state = state;
  tl_traceset_context_add_class_hook (context, bind_class, analysis, NULL);
}

static void
tl_mappings_write (TlAnalysis *analysis, GByteArray *out)
{
  TlMappings *self = TL_MAPPINGS (analysis);
  GHashTableIter iter;
  gpointer pid;
  gpointer mappings;

  tl_bytes_put_uint (out, g_hash_table_size (self->processes));
  g_hash_table_iter_init (&iter, self->processes);
  while (g_hash_table_iter_next (&iter, &pid, &mappings))
    {
      tl_bytes_put_int (out, GPOINTER_TO_INT (pid));
      tl_bytes_put_array (out, mappings);
    }
}

static void
tl_mappings_read (TlAnalysis *analysis, TlByteReader *reader)
{
  for (guint n_processes = tl_bytes_take_count (reader); n_processes > 0; n_processes--)
    tl_bytes_take_array (reader,
                         ensure_process (TL_MAPPINGS (analysis), tl_bytes_take_int (reader)));
}

static void
tl_mappings_finalize (GObject *object)
{
  g_hash_table_unref (TL_MAPPINGS (object)->processes);
  G_OBJECT_CLASS (tl_mappings_parent_class)->finalize (object);
}

static void
tl_mappings_class_init (TlMappingsClass *klass)
{
  TlAnalysisClass *analysis_class = TL_ANALYSIS_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = tl_mappings_finalize;
  analysis_class->subscribe = tl_mappings_subscribe;
  analysis_class->write = tl_mappings_write;
  analysis_class->read = tl_mappings_read;
}

static void
tl_mappings_init (TlMappings *self)
{
  self->processes = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) g_array_unref);
}

/* Whether @candidate tells better than @best what was there at @time. Neither had gone by then. */
static gboolean
is_better (const TlMapping *candidate, const TlMapping *best, TlTime time)
{
  if (best == NULL)
    return TRUE;
  if (candidate->life.begin <= time)
    return best->life.begin > time || candidate->life.begin > best->life.begin;
  return candidate->life.begin < best->life.begin;
}

static const TlMapping *
find_among (GArray *mappings, const TlMapping *best, guint host, guint32 pid_ns, guint64 address,
            TlTime time)
{
  for (guint i = 0; mappings != NULL && i < mappings->len; i++)
    {
      const TlMapping *mapping = &g_array_index (mappings, TlMapping, i);

      if (is_within (mapping, host, pid_ns) && address - mapping->base < mapping->size &&
          time < mapping->life.end && is_better (mapping, best, time))
        best = mapping;
    }
  return best;
}

TlMapping
tl_mappings_find (TlMappings *self, guint host, guint32 pid_ns, gint32 pid, guint64 address,
                  TlTime time)
{
  g_autoptr (TlModelLock) lock = tl_model_lock (tl_analysis_get_model (TL_ANALYSIS (self)));
  const TlMapping *best = NULL;
  GHashTableIter iter;
  gpointer mappings;

  if (pid != TL_TID_NONE)
    {
      mappings = g_hash_table_lookup (self->processes, GINT_TO_POINTER (pid));
      best = find_among (mappings, NULL, host, pid_ns, address, time);
      mappings = g_hash_table_lookup (self->processes, GINT_TO_POINTER (TL_TID_NONE));
      best = best ? best : find_among (mappings, NULL, host, pid_ns, address, time);
    }
  else
    {
      g_hash_table_iter_init (&iter, self->processes);
      while (g_hash_table_iter_next (&iter, NULL, &mappings))
        best = find_among (mappings, best, host, pid_ns, address, time);
    }
  return best ? *best : (TlMapping){ 0 };
}
