#include "readers/ftrace/dat-events.h"

#include "core/trace/traceset.h"
#include "readers/ftrace/task-state.h"
#include "readers/spool/values.h"

/* Every record begins with its type, two bytes of flags and the thread. */
#define COMMON_SIZE 8

/* A dynamic field holds the length and the offset of its data. */
#define LOCATOR_SIZE 4
#define LOCATOR_SHIFT 16
#define LOCATOR_MASK 0xffff

typedef enum
{
  KIND_INTEGER,
  KIND_SYMBOL,
  KIND_TEXT,
  KIND_ARRAY,
  KIND_MESSAGE, /* The arguments of a trace_printk(). */
} Kind;

typedef struct
{
  const struct tep_format_field *format;
  Kind kind;
  guint8 base;
} Field;

typedef struct
{
  const TlEventClass *klass;
  gboolean has_flags;
  guint n_fields;
  Field fields[];
} Plan;

struct _TlFtraceEvents
{
  struct tep_handle *formats;
  TlFtraceBuilder *builder;
  GHashTable *plans; /* By struct tep_event. */
  struct trace_seq message;
};

TlFtraceEvents *
tl_ftrace_events_new (struct tep_handle *formats, TlFtraceBuilder *builder)
{
  TlFtraceEvents *self = g_new0 (TlFtraceEvents, 1);

  self->formats = formats;
  self->builder = builder;
  self->plans = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  trace_seq_init (&self->message);
  tl_ftrace_describe_task_states (formats, builder->trace);

  /* The word size of trace-cmd, and so most likely of the machine's other programs. */
  tl_trace_set_env (builder->trace, "user_bits", tep_get_long_size (formats) == 4 ? "32" : "64");
  return self;
}

void
tl_ftrace_events_free (TlFtraceEvents *self)
{
  trace_seq_destroy (&self->message);
  g_hash_table_unref (self->plans);
  g_free (self);
}

/* Planning */

static gboolean
is_integer_size (guint size)
{
  return size == 1 || size == 2 || size == 4 || size == 8;
}

static Kind
classify (const struct tep_format_field *format)
{
  static const char *const code_addresses[] = { "ip",       "parent_ip", "func",
                                                "function", "call_site", NULL };

  if (format->event->flags & TEP_EVENT_FL_ISBPRINT && g_str_equal (format->name, "buf"))
    return KIND_MESSAGE;
  if (format->flags & TEP_FIELD_IS_STRING || (format->size == 0 && strstr (format->type, "char")))
    return strstr (format->type, "char") ? KIND_TEXT : KIND_ARRAY;
  if (format->flags & (TEP_FIELD_IS_ARRAY | TEP_FIELD_IS_DYNAMIC) ||
      !is_integer_size (format->size))
    return KIND_ARRAY;
  if (g_strv_contains (code_addresses, format->name) &&
      format->flags & (TEP_FIELD_IS_LONG | TEP_FIELD_IS_POINTER))
    return KIND_SYMBOL;
  return KIND_INTEGER;
}

static const TlLabels *
keep_symbols (TlFtraceEvents *self, const struct tep_print_flag_sym *symbol)
{
  g_autoptr (GArray) labels = g_array_new (FALSE, FALSE, sizeof (TlLabel));

  for (; symbol != NULL; symbol = symbol->next)
    if (symbol->value != NULL && symbol->str != NULL && g_ascii_isdigit (*symbol->value))
      {
        guint64 number = g_ascii_strtoull (symbol->value, NULL, 0);
        TlLabel label = { symbol->str, number, number };

        g_array_append_val (labels, label);
      }
  return tl_spool_keep_labels (self->builder->spool,
                               &(TlLabels){ (TlLabel *) labels->data, labels->len });
}

/* Returns: (nullable): the names that the event's print format gives to the field's values. */
static const TlLabels *
find_labels (TlFtraceEvents *self, const struct tep_format_field *format)
{
  for (struct tep_print_arg *arg = format->event->print_fmt.args; arg != NULL; arg = arg->next)
    if (arg->type == TEP_PRINT_SYMBOL && arg->symbol.field != NULL &&
        arg->symbol.field->type == TEP_PRINT_FIELD &&
        g_strcmp0 (arg->symbol.field->field.name, format->name) == 0)
      return keep_symbols (self, arg->symbol.symbols);
  return NULL;
}

static TlValueType
get_integer_type (const struct tep_format_field *format)
{
  return format->flags & TEP_FIELD_IS_SIGNED ? TL_VALUE_SIGNED : TL_VALUE_UNSIGNED;
}

static TlSpoolField
describe (TlFtraceEvents *self, const Field *field)
{
  const struct tep_format_field *format = field->format;
  TlSpoolField description = { format->name, TL_SCOPE_PAYLOAD, TL_VALUE_STRING };

  if (field->kind == KIND_INTEGER)
    {
      description.type = get_integer_type (format);
      description.size = format->size;
      description.base = field->base;
      description.labels = find_labels (self, format);
    }
  else if (field->kind == KIND_ARRAY)
    description.type = TL_VALUE_ARRAY;
  else if (field->kind == KIND_TEXT && format->size == TL_FTRACE_COMM_SIZE)
    description.size = format->size;
  return description;
}

/* The library's nr_fields is 0 if it could parse only some of the fields. */
static guint
count_fields (const struct tep_event *event)
{
  guint count = 0;

  for (const struct tep_format_field *format = event->format.fields; format; format = format->next)
    count++;
  return count;
}

/* ftrace declares the addresses in a call stack as plain numbers. */
static gboolean
is_shown_in_hex (const struct tep_format_field *format)
{
  return format->flags & TEP_FIELD_IS_POINTER || g_str_equal (format->name, "args") ||
         g_str_equal (format->name, "caller");
}

static Plan *
make_plan (TlFtraceEvents *self, struct tep_event *event)
{
  static const TlSpoolField contexts[] = {
    { "tid", TL_SCOPE_CONTEXT, TL_VALUE_SIGNED, sizeof (gint32) },
    { "procname", TL_SCOPE_CONTEXT, TL_VALUE_STRING, TL_FTRACE_COMM_SIZE },
  };
  static const TlSpoolField flags = { "common_flags", TL_SCOPE_CONTEXT, TL_VALUE_UNSIGNED,
                                      sizeof (guint8), 16 };
  Plan *plan = g_malloc0 (sizeof (Plan) + count_fields (event) * sizeof (Field));
  g_autoptr (GArray) descriptions = g_array_new (FALSE, FALSE, sizeof (TlSpoolField));

  g_array_append_vals (descriptions, contexts, G_N_ELEMENTS (contexts));
  plan->has_flags =
      tl_ftrace_event_has_flags (event->name) && tep_find_common_field (event, flags.name) != NULL;
  if (plan->has_flags)
    g_array_append_val (descriptions, flags);

  for (struct tep_format_field *format = event->format.fields; format; format = format->next)
    {
      Field *field = &plan->fields[plan->n_fields++];

      *field = (Field){ format, classify (format), is_shown_in_hex (format) ? 16 : 10 };

      TlSpoolField description = describe (self, field);

      g_array_append_val (descriptions, description);
    }

  if (plan->n_fields > (guint) event->format.nr_fields)
    tl_trace_warn (self->builder->trace, NULL, TL_OFFSET_NONE,
                   "the format of %s cannot be parsed after its field %s, so later fields are left "
                   "out",
                   event->name, plan->fields[plan->n_fields - 1].format->name);

  plan->klass = tl_spool_add_class (self->builder->spool, self->builder->trace, event->name, 0,
                                    (TlSpoolField *) descriptions->data, descriptions->len);
  g_hash_table_insert (self->plans, event, plan);
  return plan;
}

/* Decoding */

/* Returns: (nullable): the field's bytes, if they are within the record. */
static const char *
locate (TlFtraceEvents *self, const struct tep_format_field *format,
        const struct tep_record *record, guint *size)
{
  const char *data = record->data;
  guint64 offset = (guint) format->offset;

  /* A call stack is declared at its usual size, but like an array of no size it takes the rest of
   * the record. */
  gboolean takes_rest =
      format->size == 0 || (format->next == NULL && format->flags & TEP_FIELD_IS_ARRAY &&
                            format->event->flags & TEP_EVENT_FL_ISFTRACE);

  *size = takes_rest ? record->size - MIN (offset, (guint) record->size) : (guint) format->size;
  if (offset + *size > (guint) record->size)
    return NULL;

  if (format->flags & TEP_FIELD_IS_DYNAMIC && *size == LOCATOR_SIZE)
    {
      guint locator = tep_read_number (self->formats, data + offset, LOCATOR_SIZE);

      offset = (format->flags & TEP_FIELD_IS_RELATIVE ? offset + LOCATOR_SIZE : 0) +
               (locator & LOCATOR_MASK);
      *size = locator >> LOCATOR_SHIFT;
    }
  return offset + *size <= (guint) record->size ? data + offset : NULL;
}

static void
add_integer (TlFtraceEvents *self, const Field *field, const char *name, const char *bytes,
             guint size)
{
  TlValue *value =
      tl_value_list_append (&self->builder->values, name, get_integer_type (field->format));
  guint unused_bits = 64 - 8 * size;

  value->u = tep_read_number (self->formats, bytes, size);
  value->base = field->base;
  if (value->type == TL_VALUE_SIGNED)
    value->i = (gint64) (value->u << unused_bits) >> unused_bits;
}

static void
add_array (TlFtraceEvents *self, const Field *field, const char *bytes, guint size)
{
  TlValueList *values = &self->builder->values;
  guint element_size =
      is_integer_size (field->format->elementsize) ? field->format->elementsize : 1;
  guint index = values->length;

  tl_value_list_append (values, field->format->name, TL_VALUE_ARRAY);
  for (guint i = 0; i < size / element_size; i++)
    add_integer (self, field, NULL, bytes + i * element_size, element_size);
  tl_value_list_close (values, index, size / element_size);
}

static void
add_text (TlFtraceEvents *self, const Field *field, const char *text, gsize size)
{
  gsize length = strnlen (text, size);

  length -= length > 0 && text[length - 1] == '\n';
  tl_values_add_text (&self->builder->values, field->format->name, text, length);
}

static void
add_symbol (TlFtraceEvents *self, const Field *field, guint64 address)
{
  const char *name = tep_find_function (self->formats, address);
  char number[sizeof "0x0123456789abcdef"];

  if (name != NULL)
    add_text (self, field, name, strlen (name));
  else
    {
      gsize length = g_snprintf (number, sizeof number, "0x%" G_GINT64_MODIFIER "x", address);

      add_text (self, field, tl_value_list_copy (&self->builder->values, number, length), length);
    }
}

static gboolean
add_field (TlFtraceEvents *self, const Field *field, struct tep_record *record)
{
  guint size;
  const char *bytes = locate (self, field->format, record, &size);

  if (bytes == NULL)
    return FALSE;

  switch (field->kind)
    {
    case KIND_INTEGER:
      add_integer (self, field, field->format->name, bytes, size);
      break;

    case KIND_SYMBOL:
      add_symbol (self, field, tep_read_number (self->formats, bytes, size));
      break;

    case KIND_TEXT:
      add_text (self, field, bytes, size);
      break;

    case KIND_ARRAY:
      add_array (self, field, bytes, size);
      break;

    case KIND_MESSAGE:
      trace_seq_reset (&self->message);
      tep_print_event (self->formats, &self->message, record, "%s", TEP_PRINT_INFO);
      add_text (self, field, self->message.buffer, self->message.len);
      break;
    }
  return TRUE;
}

/* Returns: (nullable) */
static struct tep_event *
find_event (struct tep_handle *formats, struct tep_record *record)
{
  int page_size = MAX (tep_get_page_size (formats), tep_get_sub_buffer_size (formats));
  gboolean is_plausible = record->size >= COMMON_SIZE && record->size <= page_size;

  return is_plausible ? tep_find_event_by_record (formats, record) : NULL;
}

void
tl_ftrace_events_rehearse (struct tep_handle *formats, struct tep_record *record)
{
  struct tep_event *event = find_event (formats, record);
  struct trace_seq message;

  if (event == NULL)
    return;

  tep_data_comm_from_pid (formats, tep_data_pid (formats, record));
  tep_data_flags (formats, record);
  tep_find_function (formats, 0);
  if (event->flags & TEP_EVENT_FL_ISBPRINT)
    {
      trace_seq_init (&message);
      tep_print_event (formats, &message, record, "%s", TEP_PRINT_INFO);
      trace_seq_destroy (&message);
    }
}

const TlEventClass *
tl_ftrace_events_decode (TlFtraceEvents *self, struct tep_record *record)
{
  struct tep_event *event = find_event (self->formats, record);

  if (event == NULL)
    return NULL;

  const Plan *plan = g_hash_table_lookup (self->plans, event);
  int tid = tep_data_pid (self->formats, record);
  const char *comm = tep_data_comm_from_pid (self->formats, tid);

  if (plan == NULL)
    plan = make_plan (self, event);

  tl_ftrace_builder_begin_event (self->builder, tid, comm, strlen (comm));
  if (plan->has_flags)
    tl_values_add_hex (&self->builder->values, "common_flags",
                       tep_data_flags (self->formats, record));
  for (guint i = 0; i < plan->n_fields; i++)
    if (!add_field (self, &plan->fields[i], record))
      return NULL;
  return plan->klass;
}
