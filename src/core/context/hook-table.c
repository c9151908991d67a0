#include "core/context/hook-table.h"

#include "core/trace/trace.h"

typedef struct
{
  GPtrArray *hooks;         /* The class's own hooks and checks; can be NULL. */
  TlHookId last_class_hook; /* The latest class hook that has seen it. */
  guint64 n_events;         /* Those of its retired chains. */
} ClassEntry;

typedef struct
{
  TlChainIndex index;
  ClassEntry *classes; /* As many as chains. */
} TraceEntry;

struct _TlHookTable
{
  TlTracesetContext *context;
  TlHookId last_id;
  GHashTable *by_id;
  GPtrArray *by_kind[TL_N_HOOK_KINDS]; /* In running order, without the hooks for one class. */
  GPtrArray *traces;                   /* TraceEntry, by the trace's index. */

  /* Out of use, but perhaps still running. */
  GPtrArray *old_hooks;
  GPtrArray *old_chains;
};

static void
hook_free (gpointer data)
{
  TlHook *hook = data;

  if (hook->destroy != NULL)
    hook->destroy (hook->data);
  g_free (hook);
}

static void
trace_entry_free (gpointer data)
{
  TraceEntry *entry = data;

  for (guint id = 0; id < entry->index.length; id++)
    {
      g_free (entry->index.chains[id]);
      g_clear_pointer (&entry->classes[id].hooks, g_ptr_array_unref);
    }
  g_free (entry->index.chains);
  g_free (entry->classes);
  g_free (entry);
}

TlHookTable *
tl_hook_table_new (TlTracesetContext *context)
{
  TlHookTable *self = g_new0 (TlHookTable, 1);

  self->context = context;
  self->by_id = g_hash_table_new_full (NULL, NULL, NULL, hook_free);
  for (guint kind = 0; kind < TL_N_HOOK_KINDS; kind++)
    self->by_kind[kind] = g_ptr_array_new ();
  self->traces = g_ptr_array_new_with_free_func (trace_entry_free);
  self->old_hooks = g_ptr_array_new_with_free_func (hook_free);
  self->old_chains = g_ptr_array_new_with_free_func (g_free);
  return self;
}

void
tl_hook_table_free (TlHookTable *self)
{
  g_ptr_array_unref (self->old_chains);
  g_ptr_array_unref (self->old_hooks);
  g_ptr_array_unref (self->traces);
  for (guint kind = 0; kind < TL_N_HOOK_KINDS; kind++)
    g_ptr_array_unref (self->by_kind[kind]);
  g_hash_table_unref (self->by_id);
  g_free (self);
}

static TraceEntry *
get_trace_entry (TlHookTable *self, TlTrace *trace)
{
  while (self->traces->len <= tl_trace_get_index (trace))
    g_ptr_array_add (self->traces, g_new0 (TraceEntry, 1));

  return g_ptr_array_index (self->traces, tl_trace_get_index (trace));
}

/* The result moves when the trace gains classes. */
static ClassEntry *
get_class_entry (TlHookTable *self, const TlEventClass *klass)
{
  TraceEntry *entry = get_trace_entry (self, klass->trace);

  if (klass->id >= entry->index.length)
    {
      guint length = tl_trace_get_n_event_classes (klass->trace);

      entry->index.chains = g_renew (TlChain *, entry->index.chains, length);
      entry->classes = g_renew (ClassEntry, entry->classes, length);
      for (; entry->index.length < length; entry->index.length++)
        {
          entry->index.chains[entry->index.length] = NULL;
          entry->classes[entry->index.length] = (ClassEntry){ 0 };
        }
    }

  return &entry->classes[klass->id];
}

static int
compare_hooks (const TlHook *a, const TlHook *b)
{
  if (a->kind != b->kind)
    return a->kind < b->kind ? -1 : 1;
  if (a->priority != b->priority)
    return a->priority < b->priority ? -1 : 1;
  if ((a->klass == NULL) != (b->klass == NULL))
    return a->klass == NULL ? -1 : 1;
  return (a->id > b->id) - (a->id < b->id);
}

static int
compare_hook_pointers (gconstpointer a, gconstpointer b)
{
  return compare_hooks (*(const TlHook *const *) a, *(const TlHook *const *) b);
}

static GPtrArray *
get_list (TlHookTable *self, const TlHook *hook)
{
  if (hook->klass == NULL)
    return self->by_kind[hook->kind];

  ClassEntry *entry = get_class_entry (self, hook->klass);

  if (entry->hooks == NULL)
    entry->hooks = g_ptr_array_new ();
  return entry->hooks;
}

static void
retire_chain (TlHookTable *self, TraceEntry *entry, guint id)
{
  TlChain *chain = g_steal_pointer (&entry->index.chains[id]);

  if (chain == NULL)
    return;

  entry->classes[id].n_events += chain->n_events;
  g_ptr_array_add (self->old_chains, chain);
}

static void
retire_chains_of (TlHookTable *self, const TlHook *hook)
{
  if (hook->klass != NULL)
    {
      retire_chain (self, get_trace_entry (self, hook->klass->trace), hook->klass->id);
    }
  else if (hook->kind == TL_HOOK_KIND_CLASS || hook->kind >= TL_HOOK_KIND_EVENT_CHECK)
    {
      for (guint i = 0; i < self->traces->len; i++)
        {
          TraceEntry *entry = g_ptr_array_index (self->traces, i);

          for (guint id = 0; id < entry->index.length; id++)
            retire_chain (self, entry, id);
        }
    }
}

TlHookId
tl_hook_table_add (TlHookTable *self, TlHook hook)
{
  TlHook *copy = g_memdup2 (&hook, sizeof hook);
  GPtrArray *list = get_list (self, copy);

  copy->id = ++self->last_id;
  g_hash_table_insert (self->by_id, GUINT_TO_POINTER (copy->id), copy);
  g_ptr_array_add (list, copy);
  g_ptr_array_sort (list, compare_hook_pointers);
  retire_chains_of (self, copy);
  return copy->id;
}

static TlHookResult
do_nothing (const TlEvent *event, gpointer data)
{
  return TL_HOOK_CONTINUE;
}

void
tl_hook_table_remove (TlHookTable *self, TlHookId id)
{
  TlHook *hook = g_hash_table_lookup (self->by_id, GUINT_TO_POINTER (id));

  g_return_if_fail (hook != NULL);

  g_hash_table_steal (self->by_id, GUINT_TO_POINTER (id));
  g_ptr_array_remove (get_list (self, hook), hook);
  g_ptr_array_add (self->old_hooks, hook);
  retire_chains_of (self, hook);

  /* If a chain with this hook is running, it is among the old ones now. */
  for (guint i = 0; i < self->old_chains->len; i++)
    {
      TlChain *chain = g_ptr_array_index (self->old_chains, i);

      for (TlHookCall *call = chain->calls; call < chain->end; call++)
        if (call->hook == hook)
          call->func = do_nothing;
    }
}

void
tl_hook_table_collect (TlHookTable *self)
{
  g_ptr_array_set_size (self->old_chains, 0);
  g_ptr_array_set_size (self->old_hooks, 0);
}

const TlHook *
tl_hook_table_next (TlHookTable *self, TlHookKind kind, const TlHook *previous)
{
  GPtrArray *list = self->by_kind[kind];

  for (guint i = 0; i < list->len; i++)
    if (previous == NULL || compare_hooks (previous, g_ptr_array_index (list, i)) < 0)
      return g_ptr_array_index (list, i);

  return NULL;
}

const TlChainIndex *
tl_hook_table_get_index (TlHookTable *self, TlTrace *trace)
{
  return &get_trace_entry (self, trace)->index;
}

static void
run_class_hooks (TlHookTable *self, const TlEventClass *klass)
{
  /* They all have one priority, so they come in the order of their ids. */
  for (const TlHook *hook = NULL; (hook = tl_hook_table_next (self, TL_HOOK_KIND_CLASS, hook));)
    if (hook->id > get_class_entry (self, klass)->last_class_hook)
      {
        get_class_entry (self, klass)->last_class_hook = hook->id;
        hook->func.klass (self->context, klass, hook->data);
      }
}

/* @hooks are in running order. */
static TlChain *
chain_new (GPtrArray *hooks)
{
  TlChain *chain = g_malloc0 (sizeof *chain + hooks->len * sizeof (TlHookCall));

  chain->first_hook = chain->first_state = chain->end_state = chain->end = chain->calls;
  for (guint i = 0; i < hooks->len; i++)
    {
      const TlHook *hook = g_ptr_array_index (hooks, i);
      gboolean is_check = hook->kind == TL_HOOK_KIND_EVENT_CHECK;

      *chain->end++ = (TlHookCall){ hook->func.event, hook->data, hook };
      chain->first_hook += is_check;
      chain->first_state += is_check || hook->priority < TL_PRIORITY_STATE;
      chain->end_state += is_check || hook->priority <= TL_PRIORITY_STATE;
    }

  return chain;
}

TlChain *
tl_hook_table_compile (TlHookTable *self, const TlEventClass *klass)
{
  g_autoptr (GPtrArray) hooks = g_ptr_array_new ();

  run_class_hooks (self, klass);
  tl_hook_table_collect (self);

  ClassEntry *entry = get_class_entry (self, klass);

  g_ptr_array_extend (hooks, self->by_kind[TL_HOOK_KIND_EVENT_CHECK], NULL, NULL);
  g_ptr_array_extend (hooks, self->by_kind[TL_HOOK_KIND_EVENT], NULL, NULL);
  if (entry->hooks != NULL)
    g_ptr_array_extend (hooks, entry->hooks, NULL, NULL);
  g_ptr_array_sort (hooks, compare_hook_pointers);

  return get_trace_entry (self, klass->trace)->index.chains[klass->id] = chain_new (hooks);
}

guint64
tl_hook_table_count_events (const TlHookTable *self, const TlEventClass *klass)
{
  guint trace = tl_trace_get_index (klass->trace);
  const TraceEntry *entry = trace < self->traces->len ? self->traces->pdata[trace] : NULL;

  if (entry == NULL || klass->id >= entry->index.length)
    return 0;

  const TlChain *chain = entry->index.chains[klass->id];

  return entry->classes[klass->id].n_events + (chain ? chain->n_events : 0);
}
