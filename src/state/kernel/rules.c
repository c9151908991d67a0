#include "state/kernel/rules.h"

static const TlRule *const rule_tables[] = {
  tl_scheduler_rules, tl_wakeup_rules,    tl_process_rules,
  tl_identity_rules,  tl_interrupt_rules, tl_syscall_rules,
};

static gboolean
find_rule (const TlEventClass *klass, TlBoundRule *bound)
{
  for (guint i = 0; i < G_N_ELEMENTS (rule_tables); i++)
    if (tl_rules_match (rule_tables[i], klass, bound))
      return TRUE;

  return FALSE;
}

gboolean
tl_rules_apply_to (TlTracefile *tracefile)
{
  for (guint i = 0; i < G_N_ELEMENTS (rule_tables); i++)
    if (tl_trace_is_from_kernel (tracefile->trace) &&
        tl_rules_match_stream (rule_tables[i], tracefile))
      return TRUE;

  return FALSE;
}

int
tl_rules_get_nesting_step (const TlEventClass *klass)
{
  TlBoundRule bound;

  if (!tl_rules_match (tl_interrupt_rules, klass, &bound))
    return 0;
  return g_str_has_suffix (bound.rule->patterns, "_entry") -
         g_str_has_suffix (bound.rule->patterns, "_exit");
}

gint64
tl_binding_decode_int (const TlBinding *binding, const TlEvent *event, guint field, gint64 fallback)
{
  return tl_bound_rule_get_int (&binding->bound, event, field, fallback);
}

gboolean
tl_binding_decode_name (const TlBinding *binding, const TlEvent *event, guint field,
                        TlThread *thread)
{
  gsize length;

  if (binding->bound.fields[field] == NULL)
    return FALSE;

  const char *text = tl_event_get_text (event, binding->bound.fields[field], &length);

  return tl_thread_set_name (thread, text, length);
}

static gint32
get_offset_if (const TlField *field, TlAccess access, gsize size)
{
  return field != NULL && field->access == access && field->size == size ? field->offset
                                                                         : TL_NOT_IN_PLACE;
}

static void
find_offsets (TlBinding *binding)
{
  for (guint i = 0; i < TL_RULE_MAX_FIELDS; i++)
    {
      const TlField *field = binding->bound.fields[i];

      binding->comm_offsets[i] = get_offset_if (field, TL_ACCESS_TEXT, TL_COMM_SIZE);
      binding->int32_offsets[i] = get_offset_if (field && field->sign_bit != 0 ? field : NULL,
                                                 TL_ACCESS_INTEGER, sizeof (gint32));
    }
}

static void
binding_free (gpointer data)
{
  TlBinding *binding = data;

  g_hash_table_unref (binding->names);
  g_free (binding);
}

void
tl_machine_bind_class (TlTracesetContext *context, const TlEventClass *klass, gpointer state)
{
  TlBinding binding = { { .klass = klass },
                        state,
                        tl_machine_get_trace_host (state, klass->trace) };

  if (!tl_trace_is_from_kernel (klass->trace))
    return;

  /* Before the rule, which may end the thread's life. */
  tl_identities_watch_pids (context, &binding);
  if (!find_rule (klass, &binding.bound))
    return;

  g_autofree char *matched = tl_bound_rule_dup_wildcard (&binding.bound);

  find_offsets (&binding);
  binding.name = tl_string_table_intern (binding.state->strings, matched, -1);
  binding.priority_offset = tl_dialect_get_priority_offset (klass);
  binding.has_waking = tl_dialect_find_class (klass->trace, "sched_waking") != NULL;
  binding.has_wakeup = tl_dialect_find_class (klass->trace, "sched_wakeup") != NULL;
  binding.names = g_hash_table_new (NULL, NULL);
  tl_wakeups_look_ahead (
      context, tl_rule_attach (context, TL_PRIORITY_STATE, &binding, sizeof binding, binding_free));
}
