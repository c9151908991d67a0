#include "state/kernel/machine.h"

static void
cpu_free (gpointer data)
{
  TlCpu *cpu = data;

  g_free (cpu->idle);
  g_free (cpu);
}

static void
assign_hosts (TlKernelState *self)
{
  TlTraceset *traceset = tl_traceset_context_get_traceset (self->context);
  guint n_traces = tl_traceset_get_n_traces (traceset);

  if (n_traces > 0)
    tl_machine_get_trace_host (self, tl_traceset_get_trace (traceset, n_traces - 1));
}

TlKernelState *
tl_kernel_state_new (TlTracesetContext *context, TlStringTable *strings)
{
  TlKernelState *self = g_new0 (TlKernelState, 1);

  self->now = TL_TIME_MIN;
  self->hosts = g_ptr_array_new_with_free_func ((GDestroyNotify) tl_host_free);
  self->cpus = g_ptr_array_new_with_free_func (cpu_free);
  self->changed_tids = g_array_new (FALSE, FALSE, sizeof (TlChangedTid));
  self->context = context;
  self->strings = strings;
  self->trace_hosts = g_ptr_array_new ();
  self->contexts = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  self->excerpts = g_ptr_array_new ();
  self->event_comm = g_string_new (NULL);

  assign_hosts (self);
  tl_traceset_context_add_class_hook (context, tl_machine_bind_class, self, NULL);
  tl_machine_watch_excerpts (self);
  tl_machine_watch_gaps (self);
  return self;
}

void
tl_kernel_state_free (TlKernelState *self)
{
  g_string_free (self->event_comm, TRUE);
  g_ptr_array_unref (self->excerpts);
  g_hash_table_unref (self->contexts);
  g_ptr_array_unref (self->trace_hosts);
  g_array_unref (self->changed_tids);
  g_ptr_array_unref (self->cpus);
  g_ptr_array_unref (self->hosts);
  g_free (self);
}

void
tl_kernel_state_add_observer (TlKernelState *self, const TlKernelObserver *observer, gpointer data)
{
  GCallback members[TL_N_NOTICES];

  g_return_if_fail (!self->is_muted);

  memcpy (members, observer, sizeof members);
  for (guint notice = 0; notice < TL_N_NOTICES; notice++)
    {
      guint length = 0;

      while (self->listeners[notice][length].func != NULL)
        length++;
      g_return_if_fail (length < TL_MAX_OBSERVERS);
      self->listeners[notice][length] = (TlListener){ members[notice], data };
    }
}

void
tl_kernel_state_set_muted (TlKernelState *self, gboolean muted)
{
  for (guint notice = 0; notice < TL_N_NOTICES && muted != self->is_muted; notice++)
    {
      GCallback first = self->listeners[notice][0].func;

      self->listeners[notice][0].func = self->muted_funcs[notice];
      self->muted_funcs[notice] = first;
    }

  self->is_muted = muted;
}

TlStringTable *
tl_kernel_state_get_strings (TlKernelState *self)
{
  return self->strings;
}

guint
tl_kernel_state_get_n_hosts (TlKernelState *self)
{
  assign_hosts (self);
  return self->hosts->len;
}

const char *
tl_kernel_state_get_host_name (TlKernelState *self, guint host)
{
  return tl_machine_get_host (self, host)->name;
}

guint
tl_kernel_state_get_trace_host (TlKernelState *self, TlTrace *trace)
{
  return tl_machine_get_trace_host (self, trace)->index;
}

guint
tl_kernel_state_get_n_cpus (TlKernelState *self)
{
  return self->cpus->len;
}

const TlCpu *
tl_kernel_state_get_cpu (TlKernelState *self, TlCpuId id)
{
  return g_ptr_array_index (self->cpus, id);
}

const TlThread *
tl_kernel_state_find_thread (TlKernelState *self, guint host, gint32 tid)
{
  return tl_host_find_thread (tl_machine_get_host (self, host), tid);
}

const TlCpu *
tl_kernel_state_get_event_cpu (TlKernelState *self, const TlEvent *event)
{
  return tl_host_find_cpu (tl_machine_get_trace_host (self, event->klass->trace), event->cpu);
}

const TlThread *
tl_kernel_state_get_event_thread (TlKernelState *self, const TlEvent *event)
{
  const TlCpu *cpu = tl_kernel_state_get_event_cpu (self, event);

  return cpu ? cpu->current : NULL;
}

/* The fields in which the events of a class tell their thread. Each is nullable. */
typedef struct
{
  const TlField *tid;
  const TlField *pid;
  const TlField *procname;
} Contexts;

static const Contexts *
get_contexts (TlKernelState *self, const TlEventClass *klass)
{
  Contexts *contexts = g_hash_table_lookup (self->contexts, klass);

  if (contexts != NULL)
    return contexts;

  const TlField *tid = tl_event_class_find_field (klass, TL_SCOPE_CONTEXT, "tid");

  tid = tid ? tid : tl_event_class_find_field (klass, TL_SCOPE_CONTEXT, "vtid");
  contexts = g_new (Contexts, 1);
  contexts->tid = tid ? tid : tl_event_class_find_field (klass, TL_SCOPE_PAYLOAD, "perf_tid");
  contexts->pid = tl_event_class_find_field (klass, TL_SCOPE_CONTEXT, "pid");
  if (contexts->pid == NULL)
    contexts->pid = tl_event_class_find_field (klass, TL_SCOPE_CONTEXT, "vpid");
  contexts->procname = tl_event_class_find_field (klass, TL_SCOPE_CONTEXT, "procname");
  g_hash_table_insert (self->contexts, (gpointer) klass, contexts);
  return contexts;
}

gint64
tl_kernel_state_get_event_tid (TlKernelState *self, const TlEvent *event)
{
  const TlThread *thread = tl_kernel_state_get_event_thread (self, event);

  if (thread != NULL)
    return thread->identity.tid;

  const TlField *field = get_contexts (self, event->klass)->tid;

  if (field == NULL)
    return TL_ID_NONE;

  gint64 tid = tl_event_get_int (event, field);

  /* perf has -1 for a thread that is gone. */
  return field->scope == TL_SCOPE_PAYLOAD ? tl_id_from_kernel ((gint32) tid) : tid;
}

gint64
tl_kernel_state_get_event_pid (TlKernelState *self, const TlEvent *event)
{
  const TlThread *thread = tl_kernel_state_get_event_thread (self, event);

  if (thread != NULL)
    return tl_id_from_kernel (thread->identity.pid);

  const TlField *field = get_contexts (self, event->klass)->pid;

  return field ? tl_event_get_int (event, field) : TL_ID_NONE;
}

const char *
tl_kernel_state_get_event_comm (TlKernelState *self, const TlEvent *event)
{
  const TlThread *thread = tl_kernel_state_get_event_thread (self, event);

  if (thread != NULL && thread->identity.name[0] != '\0')
    return thread->identity.name;

  const TlField *field = get_contexts (self, event->klass)->procname;
  gsize length = 0;
  const char *name = field ? tl_event_get_text (event, field, &length) : "";

  return g_string_append_len (g_string_truncate (self->event_comm, 0), name, length)->str;
}

guint64
tl_kernel_state_get_n_contradictions (TlKernelState *self)
{
  return self->n_contradictions;
}
