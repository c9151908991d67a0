#include "state/analyses/spans/discovery.h"

#include "state/rules/binder.h"
#include "state/rules/dialect.h"

#include <fnmatch.h>

/* Begins that the kernel state or the call tracker shows, or that are the tracer's own. */
static const TlRule shown_otherwise[] = {
  { "lttng_ust_*:start|lttng_ust_cyg_profile*:func_entry|function:*|lttng_statedump_start" },
  { "irq_*|softirq_entry|ipi_*|sys_enter|funcgraph_entry|*timer_expire_entry" },
  { "*_entry", .fields = { "vector" } },
  { NULL },
};

/* Patterns of field names in lower case, up to a NULL. */
static const char *const identifiers[] = {
  "*_id",     "*uuid", "*guid", "key",  "handle",  "*_handle", "cookie", "token", "seq",    "seqno",
  "sequence", "ptr",   "*_ptr", "addr", "request", "req",      "txn",    "xid",   "ticket", NULL,
};
static const char *const places[] = { "*cpu*", "*core*", "*thread*", "*worker*", NULL };
static const char *const labels[] = {
  "name",   "label",  "kind",   "type",     "op",   "operation", "method", "command",
  "*_name", "*_kind", "*_type", "function", "func", "stage",     "phase",  NULL,
};

GPtrArray *
tl_span_list_classes (TlModel *model)
{
  g_autoptr (TlModelLock) lock = tl_model_lock (model);
  TlTraceset *traceset = tl_model_get_traceset (model);
  GPtrArray *classes = g_ptr_array_new ();

  for (guint i = 0; i < tl_traceset_get_n_traces (traceset); i++)
    {
      TlTrace *trace = tl_traceset_get_trace (traceset, i);

      for (guint id = 0; id < tl_trace_get_n_event_classes (trace); id++)
        g_ptr_array_add (classes, (gpointer) tl_trace_get_event_class (trace, id));
    }
  return classes;
}

const TlEventClass *
tl_span_find_class (GPtrArray *classes, const char *name)
{
  for (guint i = 0; i < classes->len; i++)
    if (tl_span_event_is_named (classes->pdata[i], name))
      return classes->pdata[i];
  return NULL;
}

static gboolean
matches_any (const char *const *patterns, const char *name)
{
  while (*patterns != NULL && fnmatch (*patterns, name, FNM_CASEFOLD) != 0)
    patterns++;
  return *patterns != NULL;
}

static gboolean
is_plain_payload (const TlField *field)
{
  return field->scope == TL_SCOPE_PAYLOAD && field->type != TL_VALUE_FLOAT &&
         field->type != TL_VALUE_BOOLEAN;
}

static gboolean
is_shared (const TlField *field, const TlEventClass *end)
{
  return is_plain_payload (field) &&
         tl_event_class_find_field (end, TL_SCOPE_PAYLOAD, field->name) != NULL;
}

/* For the kind "app:http_request": "id", "request" or "request_id". */
static gboolean
identifies_kind (const char *field, const char *kind)
{
  g_autofree char *noun = g_ascii_strdown (field, -1);

  if (g_str_equal (noun, "id"))
    return TRUE;
  if (g_str_has_suffix (noun, "_id") || g_str_has_suffix (field, "Id"))
    noun[strlen (noun) - (g_str_has_suffix (noun, "_id") ? 3 : 2)] = '\0';

  return *noun != '\0' && g_str_has_suffix (kind, noun) &&
         (strlen (kind) == strlen (noun) ||
          !g_ascii_isalnum (kind[strlen (kind) - strlen (noun) - 1]));
}

/* Returns: (nullable): the kind's own identifier, or else all others together. Where the event
 * happens, as in "worker_id", can differ between the begin and the end. */
static char *
suggest_key (const TlEventClass *begin, const TlEventClass *end, const char *kind)
{
  g_autoptr (GPtrArray) others = g_ptr_array_new_null_terminated (1, NULL, TRUE);

  for (guint i = 0; i < begin->fields->len; i++)
    {
      const TlField *field = tl_event_class_get_field (begin, i);

      if (!is_shared (field, end))
        continue;
      if (identifies_kind (field->name, kind) && !matches_any (labels, field->name))
        return g_strdup (field->name);
      if ((matches_any (identifiers, field->name) || g_str_has_suffix (field->name, "Id")) &&
          !matches_any (places, field->name) && others->len < TL_SPAN_MAX_KEY_FIELDS)
        g_ptr_array_add (others, (gpointer) field->name);
    }
  return others->len > 0 ? g_strjoinv (",", (char **) others->pdata) : NULL;
}

static const TlField *
suggest_label (const TlEventClass *begin)
{
  for (const char *const *pattern = labels; *pattern != NULL; pattern++)
    for (guint i = 0; i < begin->fields->len; i++)
      {
        const TlField *field = tl_event_class_get_field (begin, i);

        if (is_plain_payload (field) && fnmatch (*pattern, field->name, FNM_CASEFOLD) == 0)
          return field;
      }
  return NULL;
}

TlSpanDefinition *
tl_span_suggest (const TlEventClass *begin, const TlEventClass *end)
{
  TlSpanDefinition *self =
      tl_span_definition_new (&(TlSpanDefinition){ .from = begin->name, .to = end->name }, NULL);
  const TlField *label = suggest_label (begin);

  /* The kernel's pairs bracket a stretch of code, and so nest. */
  if (self == NULL || tl_trace_is_from_kernel (begin->trace))
    return self;

  self->key = suggest_key (begin, end, self->kind);
  self->label = label ? g_strdup (label->name) : NULL;
  if (self->key == NULL && label != NULL && is_shared (label, end))
    {
      /* Spans of different names may then overlap, and a missing end spoils no other span. */
      self->key = g_strdup (label->name);
      self->within = TL_WITHIN_THREAD;
    }
  else if (g_str_equal (begin->name, TL_ROS_CALLBACK_START))
    self->within = TL_WITHIN_THREAD; /* Several threads can run one callback at once. */
  return self;
}

GPtrArray *
tl_span_discover (GPtrArray *classes)
{
  GPtrArray *definitions = tl_span_definitions_new ();
  g_autoptr (GHashTable) by_name = g_hash_table_new (g_str_hash, g_str_equal);
  TlBoundRule bound;

  for (guint i = classes->len; i-- > 0;)
    g_hash_table_insert (by_name, ((TlEventClass *) classes->pdata[i])->name, classes->pdata[i]);

  for (guint i = 0; i < classes->len; i++)
    {
      const TlEventClass *begin = classes->pdata[i], *end = NULL;
      g_auto (GStrv) ends = tl_span_event_list_ends (begin->name);

      for (char **name = ends; *name != NULL && end == NULL; name++)
        end = g_hash_table_lookup (by_name, *name);
      if (end != NULL && g_hash_table_lookup (by_name, begin->name) == begin &&
          !tl_rules_match (shown_otherwise, begin, &bound))
        g_ptr_array_add (definitions, tl_span_suggest (begin, end));
    }
  return definitions;
}
