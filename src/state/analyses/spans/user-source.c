/* Makes a source from span definitions: its rules, and the hooks that read keys and labels. */
#include "core/text/value-format.h"
#include "state/analyses/spans/pairing.h"
#include "state/analyses/spans/plugin-spans.h"
#include "state/analyses/spans/user-spans.h"
#include "state/rules/dialect.h"

#include <glib/gi18n.h>

/* The places of a binding's fields. */
enum
{
  FIELD_LABEL,
  FIELD_FIRST_KEY,
};

G_STATIC_ASSERT (FIELD_FIRST_KEY + TL_SPAN_MAX_KEY_FIELDS < TL_RULE_MAX_FIELDS);

typedef struct
{
  TlSpanSource source;
  GPtrArray *definitions;
} UserSource;

/* What the hooks know of one class in one definition. A binding's @flags is its index. */
typedef struct
{
  gboolean ends;
  gboolean has_symbols;
  gboolean has_origin;
  TlEventOrigin origin;
  TlSpanMark mark;
  const TlField *compared[TL_SPAN_MAX_COMPARED_FIELDS]; /* Each is nullable. */
} Role;

typedef struct
{
  TlRecordKey key; /* A process with its host, and the address of a callback. */
  TlStringId name;
} Symbol;

typedef struct
{
  GArray *roles;
  TlRecordTable symbols;
  GString *text;
  GArray *plugins; /* TlPluginSpans, by kind. */
} Data;

static void
clear_plugin_spans (gpointer spans)
{
  g_clear_pointer (&((TlPluginSpans *) spans)->marks, tl_plugin_marks_free);
}

static gpointer
data_new (TlKeeper *keeper)
{
  Data *self = g_new (Data, 1);

  self->roles = g_array_new (FALSE, FALSE, sizeof (Role));
  self->text = g_string_new (NULL);
  self->plugins = g_array_new (FALSE, TRUE, sizeof (TlPluginSpans));
  g_array_set_clear_func (self->plugins, clear_plugin_spans);
  tl_record_table_init (&self->symbols, sizeof (Symbol));
  return self;
}

static void
data_free (gpointer data)
{
  Data *self = data;

  g_array_unref (self->roles);
  g_array_unref (self->plugins);
  g_string_free (self->text, TRUE);
  tl_record_table_clear (&self->symbols);
  g_free (self);
}

/* Keys and labels */

/* With @as_label, a value of an enumeration is its name. */
static void
append_field (GString *text, const TlEvent *event, const TlField *field, gboolean as_label)
{
  gsize length;

  if (field->type == TL_VALUE_STRING)
    {
      const char *bytes = tl_event_get_text (event, field, &length);

      g_string_append_len (text, bytes, (gssize) length);
      return;
    }

  const TlValue *value = tl_event_get_value (event, field);
  const TlLabels *labels = as_label ? value->labels : NULL;

  for (guint i = 0; labels != NULL && !labels->are_flags && i < labels->n_items; i++)
    if (tl_value_has_label (value, &labels->items[i]))
      {
        g_string_append (text, labels->items[i].name);
        return;
      }
  if (as_label)
    tl_value_append_text (text, value);
  else
    tl_value_append_json (text, value);
}

static TlStringId
intern_field (const TlSpanBinding *binding, const TlEvent *event, const TlField *field)
{
  GString *text = g_string_truncate (((Data *) binding->data)->text, 0);

  append_field (text, event, field, TRUE);
  return tl_string_table_intern (binding->strings, text->str, -1);
}

static guint64
read_key (const TlSpanBinding *binding, const TlEvent *event, TlSpanKeyType type)
{
  const TlField *const *fields = &binding->bound.fields[FIELD_FIRST_KEY];

  if (type != TL_SPAN_KEY_TEXT)
    return type == TL_SPAN_KEY_NONE ? 0 : tl_event_get_int (event, fields[0]);

  GString *text = g_string_truncate (((Data *) binding->data)->text, 0);

  for (guint i = 0; fields[i] != NULL; i++)
    {
      gsize length = 0;
      const char *bytes = fields[1] ? tl_event_get_text (event, fields[i], &length) : NULL;

      if (i > 0)
        g_string_append_c (text, ',');
      /* Quotes keep the keys ("a,b", "c") and ("a", "b,c") apart. */
      if (length > 0 && memchr (bytes, ',', length) != NULL)
        tl_value_append_json (text, tl_event_get_value (event, fields[i]));
      else
        append_field (text, event, fields[i], FALSE);
    }
  return tl_string_table_intern (binding->strings, text->str, -1);
}

static guint64
read_compared (const TlSpanBinding *binding, const TlEvent *event, const TlField *field)
{
  if (tl_value_type_is_integer (field->type))
    return tl_event_get_int (event, field);

  GString *text = g_string_truncate (((Data *) binding->data)->text, 0);

  append_field (text, event, field, FALSE);
  return g_string_hash (text);
}

/* ROS 2 */

static Symbol *
look_up_symbol (const TlSpanBinding *binding, const TlEvent *event, const TlEventOrigin *origin,
                guint64 address)
{
  guint64 process = tl_span_pair_get_process (binding, event, origin);

  return tl_record_table_lookup (&((Data *) binding->data)->symbols,
                                 (TlRecordKey){ process ^ (guint64) binding->host << 24, address });
}

static TlHookResult
on_callback_registered (const TlEvent *event, gpointer data)
{
  const TlSpanBinding *binding = data;
  TlStringId name = intern_field (binding, event, binding->bound.fields[1]);
  TlEventOrigin origin;

  tl_event_origin_init (&origin, event->klass);
  look_up_symbol (binding, event, &origin, tl_event_get_int (event, binding->bound.fields[0]))
      ->name = name;
  return TL_HOOK_CONTINUE;
}

/* A callback that was registered before the recording began is named by its address. */
static TlStringId
name_callback (const TlSpanBinding *binding, const TlEvent *event, const Role *role)
{
  const TlField *field = binding->bound.fields[FIELD_LABEL];
  Symbol *symbol = look_up_symbol (binding, event, &role->origin, tl_event_get_int (event, field));

  if (symbol->name == 0)
    symbol->name = intern_field (binding, event, field);
  return symbol->name;
}

static const TlRule label_rules[] = {
  { "ros2:rclcpp_callback_register", on_callback_registered, { "callback", "symbol" } },
  { NULL },
};

/* Begins and ends */

static TlHookResult
on_event (const TlEvent *event, gpointer data)
{
  const TlSpanBinding *binding = data;
  const Role *role = &g_array_index (((Data *) binding->data)->roles, Role, binding->flags);
  const TlField *label = binding->bound.fields[FIELD_LABEL];
  TlSpanMark mark = role->mark;

  mark.origin = role->has_origin ? &role->origin : NULL;
  mark.key = read_key (binding, event, mark.key_type);
  for (guint i = 0; i < TL_SPAN_MAX_COMPARED_FIELDS; i++)
    if (role->compared[i] != NULL)
      mark.compared[i] = read_compared (binding, event, role->compared[i]);
  if (label != NULL)
    mark.label = role->has_symbols ? name_callback (binding, event, role)
                                   : intern_field (binding, event, label);

  if (role->ends)
    tl_span_pair_end (binding, event, &mark);
  else
    tl_span_pair_begin (binding, event, &mark);
  return TL_HOOK_CONTINUE;
}

static gboolean
have_one_provider (const TlSpanDefinition *definition)
{
  gsize length = strcspn (definition->from, ":");

  return definition->from[length] == ':' &&
         strncmp (definition->from, definition->to, length + 1) == 0;
}

static TlSpanWithin
choose_scope (const TlSpanDefinition *definition, gboolean has_origin)
{
  if (definition->within != TL_WITHIN_DEFAULT)
    return definition->within;
  if (definition->key == NULL)
    return TL_WITHIN_THREAD;
  return has_origin && have_one_provider (definition) ? TL_WITHIN_PROCESS : TL_WITHIN_HOST;
}

static void
bind_key (TlBoundRule *bound, const TlSpanDefinition *definition, Role *role)
{
  g_auto (GStrv) names = tl_span_definition_dup_key_fields (definition, role->ends);
  const TlField **fields = &bound->fields[FIELD_FIRST_KEY];

  for (guint i = 0; names[i] != NULL; i++)
    {
      fields[i] = tl_span_event_find_field (bound->klass, names[i]);
      role->mark.lacks_key |= fields[i] == NULL;
    }

  if (fields[0] == NULL || role->mark.lacks_key)
    role->mark.key_type = TL_SPAN_KEY_NONE;
  else if (fields[1] != NULL || !tl_value_type_is_integer (fields[0]->type))
    role->mark.key_type = TL_SPAN_KEY_TEXT;
  else if (fields[0]->type == TL_VALUE_SIGNED)
    role->mark.key_type = TL_SPAN_KEY_SIGNED;
  role->mark.hides_key =
      definition->within == TL_WITHIN_THREAD && g_strcmp0 (definition->key, definition->label) == 0;
}

static void
bind_compared (const TlEventClass *klass, const TlSpanDefinition *definition, Role *role)
{
  g_auto (GStrv) names = g_strsplit (definition->compared ? definition->compared : "", ",",
                                     TL_SPAN_MAX_COMPARED_FIELDS);

  for (guint i = 0; names[i] != NULL; i++)
    role->compared[i] = tl_event_class_find_field (klass, TL_SCOPE_PAYLOAD, names[i]);
  role->mark.n_compared = g_strv_length (names);
}

/* A rule's variant is TRUE for the end. */
static void
prepare (gpointer data)
{
  TlSpanBinding *binding = data;
  TlBoundRule *bound = &binding->bound;
  const TlSpanDefinition *definition =
      tl_user_spans_get_definition (binding->source, binding->kind);
  GArray *roles = ((Data *) binding->data)->roles;
  Role role = { .ends = bound->rule->variant };

  if (!tl_span_event_is_named (bound->klass, role.ends ? definition->to : definition->from))
    {
      bound->hook = NULL;
      return;
    }

  /* Only the kernel's numbers of threads are common to its events and those of user space. */
  role.has_origin =
      !tl_trace_is_from_kernel (bound->klass->trace) &&
      (strchr (definition->from, ':') == NULL) == (strchr (definition->to, ':') == NULL);
  role.has_symbols =
      definition->label == NULL && g_str_equal (definition->from, TL_ROS_CALLBACK_START);
  role.mark = (TlSpanMark){ choose_scope (definition, role.has_origin), .kind = binding->kind };
  tl_event_origin_init (&role.origin, bound->klass);
  bind_key (bound, definition, &role);
  bind_compared (bound->klass, definition, &role);
  if (definition->label != NULL || role.has_symbols)
    bound->fields[FIELD_LABEL] =
        tl_span_event_find_field (bound->klass, role.has_symbols ? "callback" : definition->label);

  binding->flags = roles->len;
  g_array_append_val (roles, role);
}

/* Plug-ins */

static gboolean
run_plugins (const TlSpanSource *source, TlModel *model, gpointer data, GCancellable *cancellable,
             GError **error)
{
  GArray *plugins = g_array_set_size (((Data *) data)->plugins, source->n_kinds);

  for (guint kind = 0; kind < source->n_kinds; kind++)
    {
      guint plugin = tl_user_spans_get_definition (source, kind)->plugin;
      TlPluginMarks **marks = &g_array_index (plugins, TlPluginSpans, kind).marks;

      if (plugin != 0 && *marks == NULL &&
          (*marks = tl_plugin_gather_marks (model, plugin - 1, cancellable, error)) == NULL)
        return FALSE;
    }
  return TRUE;
}

static TlHookResult
on_plugin_event (const TlEvent *event, gpointer data)
{
  const TlSpanBinding *binding = data;
  GArray *plugins = ((Data *) binding->data)->plugins;

  tl_plugin_spans_pair (&g_array_index (plugins, TlPluginSpans, binding->kind), binding, event);
  return TL_HOOK_CONTINUE;
}

/* A plug-in can use any event, so any gap of a host discards its open spans there. */
static const TlRule plugin_rules[] = {
  { "*", on_plugin_event, .priority = TL_PRIORITY_BEFORE_STATE, .is_essential = TRUE },
  { NULL },
};

/* The source */

/* A name can hold characters that mean something in a pattern; prepare() compares it exactly. */
static TlRule
make_rule (const char *name, gboolean is_end)
{
  /* The kernel state leaves an interrupt at this event, which still belongs to that interrupt. */
  gboolean leaves_handler = is_end && g_str_has_suffix (name, "_exit") &&
                            (strchr (name, ':') == NULL || g_str_has_prefix (name, "irq"));

  return (TlRule){ strpbrk (name, "|*") ? "*" : name,
                   on_event,
                   .prepare = prepare,
                   .variant = is_end,
                   .priority = leaves_handler ? TL_PRIORITY_BEFORE_STATE : 0,
                   .is_essential = TRUE };
}

static UserSource *
user_source_new (GPtrArray *definitions, const char *id)
{
  UserSource *self = g_new (UserSource, 1);
  TlSpanKind *kinds = g_new (TlSpanKind, definitions->len + 1);
  TlRule *all_rules = g_new0 (TlRule, 2 * definitions->len + 1);
  gboolean has_plugins = FALSE;

  self->definitions = tl_span_definitions_new ();
  for (gsize i = 0; i < definitions->len; i++)
    {
      TlSpanDefinition *definition = tl_span_definition_new (definitions->pdata[i], NULL);

      g_ptr_array_add (self->definitions, definition);
      if (definition->plugin != 0)
        {
          all_rules[2 * i] = all_rules[2 * i + 1] = plugin_rules[0];
          kinds[i] = (TlSpanKind){ definition->kind, { plugin_rules } };
          has_plugins = TRUE;
          continue;
        }

      TlRule *begins = g_new0 (TlRule, 2), *ends = g_new0 (TlRule, 2);

      all_rules[2 * i] = ends[0] = make_rule (definition->to, TRUE);
      all_rules[2 * i + 1] = begins[0] = make_rule (definition->from, FALSE);
      /* An event that does both ends one span before it begins the next. */
      kinds[i] = (TlSpanKind){ definition->kind, { ends, begins } };
    }

  self->source = (TlSpanSource){
    .id = id,
    .command = "spans",
    .title = N_ ("Spans"),
    .plural = N_ ("Spans"),
    .singular = N_ ("Span"),
    .summary = N_ ("Pair your own events into spans, and tell how long they take"),
    .rules = all_rules,
    .label_rules = label_rules,
    .kinds = kinds,
    .n_kinds = definitions->len,
    .open_size = sizeof (TlPairedSpan),
    .data_new = data_new,
    .data_free = data_free,
    .prepare = has_plugins ? run_plugins : NULL,
  };
  return self;
}

static char *
make_id (GPtrArray *definitions, const char *prefix)
{
  g_autoptr (GChecksum) digest = g_checksum_new (G_CHECKSUM_SHA256);

  for (guint i = 0; i < definitions->len; i++)
    {
      const TlSpanDefinition *each = definitions->pdata[i];
      const char *texts[] = { each->kind,    each->from,  each->to,
                              each->key,     each->label, tl_span_within_words[each->within],
                              each->compared };

      g_checksum_update (digest, (const guchar *) &each->plugin, sizeof each->plugin);
      for (guint t = 0; t < G_N_ELEMENTS (texts); t++)
        g_checksum_update (digest, (const guchar *) (texts[t] ? texts[t] : ""),
                           texts[t] ? (gssize) strlen (texts[t]) + 1 : 1);
    }
  return g_strconcat (prefix, g_checksum_get_string (digest), NULL);
}

static const TlSpanSource *
obtain_source (GPtrArray *definitions, gboolean is_temporary)
{
  static GMutex mutex;
  static GHashTable *sources;
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&mutex);
  g_autofree char *id = make_id (definitions, is_temporary ? "draft-" : "user-");

  if (sources == NULL)
    sources = g_hash_table_new (g_str_hash, g_str_equal);

  UserSource *self = g_hash_table_lookup (sources, id);

  if (self == NULL)
    {
      self = user_source_new (definitions, id);
      self->source.is_temporary = is_temporary;
      g_hash_table_insert (sources, g_steal_pointer (&id), self);
    }
  return &self->source;
}

const TlSpanSource *
tl_user_spans_for (GPtrArray *definitions)
{
  return obtain_source (definitions, FALSE);
}

const TlSpanSource *
tl_user_spans_for_draft (const TlSpanDefinition *definition)
{
  g_autoptr (GPtrArray) definitions = g_ptr_array_new ();
  /* Without the name, so that typing one does not read the trace again. */
  TlSpanDefinition unnamed = *definition;

  unnamed.kind = "-";
  g_ptr_array_add (definitions, &unnamed);
  return obtain_source (definitions, TRUE);
}

const TlSpanDefinition *
tl_user_spans_get_definition (const TlSpanSource *source, guint kind)
{
  return ((const UserSource *) source)->definitions->pdata[kind];
}
