#include "state/analyses/spans/discovery.h"

#include "state/analyses/census/census.h"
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
  "*_id",   "*uuid",    "*guid", "key",   "handle", "*_handle", "cookie", "token", "seq",
  "seqno",  "sequence", "ptr",   "*_ptr", "addr",   "request",  "req",    "txn",   "xid",
  "ticket", "reqid",    "jobid", "msgid", "txid",   "serial",   NULL,
};
static const char *const places[] = { "*cpu*", "*core*", "*thread*", "*worker*", NULL };
static const char *const measures[] = {
  "*size",   "*len",    "*length", "*bytes", "*count", "*depth", "*level",
  "*status", "*result", "ret",     "rc",     "err*",   NULL,
};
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

/* Returns: (nullable): the fields that might identify a span, though their names do not say so. */
static char *
list_compared (const TlEventClass *begin, const TlEventClass *end, const TlSpanDefinition *found)
{
  g_auto (GStrv) key = tl_span_definition_dup_key_fields (found, FALSE);
  g_autoptr (GPtrArray) names = g_ptr_array_new_null_terminated (1, NULL, TRUE);

  for (guint i = 0; i < begin->fields->len && names->len < TL_SPAN_MAX_COMPARED_FIELDS; i++)
    {
      const TlField *field = tl_event_class_get_field (begin, i);

      if (is_shared (field, end) && !g_strv_contains ((const char *const *) key, field->name) &&
          !matches_any (places, field->name) && !matches_any (measures, field->name))
        g_ptr_array_add (names, (gpointer) field->name);
    }
  return names->len > 0 ? g_strjoinv (",", (char **) names->pdata) : NULL;
}

TlSpanDefinition *
tl_span_add_checks (GPtrArray *classes, const TlSpanDefinition *definition)
{
  const TlEventClass *begin = tl_span_find_class (classes, definition->from);
  const TlEventClass *end = tl_span_find_class (classes, definition->to);
  TlSpanDefinition values = *definition;
  g_autofree char *compared = NULL;

  if (begin != NULL && end != NULL && begin != end && !tl_trace_is_from_kernel (begin->trace))
    compared = list_compared (begin, end, definition);
  values.compared = compared;
  return tl_span_definition_new (&values, NULL);
}

/* The classes by their names. A program can declare events that it never emits. */
typedef struct
{
  GHashTable *declared, *occurring;
} Names;

/* Whether the end of @begin, a "job_start", is a "job_end" that a "job_begin" has a claim to. */
static gboolean
is_end_of_another (const Names *names, const char *begin, const char *end)
{
  if (!g_str_has_suffix (begin, "start") || !g_str_has_suffix (end, "end"))
    return FALSE;

  int stem = (int) (strlen (end) - strlen ("end"));
  g_autofree char *other_begin = g_strdup_printf ("%.*sbegin", stem, end);
  g_autofree char *other_end = g_strdup_printf ("%.*sstop", stem, end);

  return g_hash_table_contains (names->occurring, other_begin) &&
         g_hash_table_contains (names->declared, other_end);
}

/* Pairs @begin with each of its ends that occurs. If none does, its begins are still counted. */
static void
add_pairs (GPtrArray *definitions, const Names *names, const TlEventClass *begin)
{
  g_auto (GStrv) ends = tl_span_event_list_ends (begin->name);
  const TlEventClass *first = NULL;
  guint n_before = definitions->len;

  for (char **name = ends; *name != NULL; name++)
    {
      const TlEventClass *end = g_hash_table_lookup (names->declared, *name);

      if (end == NULL || is_end_of_another (names, begin->name, *name))
        continue;
      if (first == NULL)
        first = end;
      if (g_hash_table_contains (names->occurring, *name))
        g_ptr_array_add (definitions, tl_span_suggest (begin, end));
    }
  if (first != NULL && definitions->len == n_before &&
      g_hash_table_contains (names->occurring, begin->name))
    g_ptr_array_add (definitions, tl_span_suggest (begin, first));
}

static gboolean
has_rival (GPtrArray *definitions, const Names *names, const TlSpanDefinition *found)
{
  for (guint i = 0; i < definitions->len; i++)
    {
      const TlSpanDefinition *other = definitions->pdata[i];

      if (other != found && g_str_equal (other->kind, found->kind) &&
          g_hash_table_contains (names->occurring, other->from))
        return TRUE;
    }
  return FALSE;
}

/* Pairs with one stem, such as "a_start" to "a_stop" and to "a_end", are named after both events.
 * Such a pair is left out if its begin never occurs. */
static GPtrArray *
tell_apart (GPtrArray *pairs, const Names *names)
{
  GPtrArray *definitions = tl_span_definitions_new ();

  for (guint i = 0; i < pairs->len; i++)
    {
      TlSpanDefinition values = *(const TlSpanDefinition *) pairs->pdata[i];
      g_autofree char *full_name = g_strconcat (values.from, " to ", values.to, NULL);
      gboolean shares_name = has_rival (pairs, names, pairs->pdata[i]);

      if (shares_name)
        values.kind = full_name;
      if (!shares_name || g_hash_table_contains (names->occurring, values.from))
        g_ptr_array_add (definitions, tl_span_definition_new (&values, NULL));
    }
  return definitions;
}

GPtrArray *
tl_span_discover (TlModel *model, GPtrArray *classes)
{
  g_autoptr (GPtrArray) pairs = tl_span_definitions_new ();
  g_autoptr (GHashTable) declared = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GHashTable) occurring = g_hash_table_new (g_str_hash, g_str_equal);
  Names names = { declared, occurring };
  TlBoundRule bound;

  for (guint i = classes->len; i-- > 0;)
    {
      TlEventClass *klass = classes->pdata[i];

      g_hash_table_insert (declared, klass->name, klass);
      if (tl_census_count_class (model, klass) > 0)
        g_hash_table_add (occurring, klass->name);
    }

  for (guint i = 0; i < classes->len; i++)
    {
      const TlEventClass *begin = classes->pdata[i];

      if (g_hash_table_lookup (declared, begin->name) == begin &&
          !tl_rules_match (shown_otherwise, begin, &bound))
        add_pairs (pairs, &names, begin);
    }
  return tell_apart (pairs, &names);
}
