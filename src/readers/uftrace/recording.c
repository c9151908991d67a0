#include "readers/uftrace/recording.h"

#include "core/trace/function-events.h"
#include "readers/uftrace/values.h"

#define MAX_FIELDS 5
#define FIRST_USER_EVENT 1000000

#define FIELD_IPC "IPC"
#define FIELD_HIT "hit"
#define FIELD_PREDICT "predict"

#define INTEGER(name, type, offset, size)                                                          \
  {                                                                                                \
    name, TL_SCOPE_PAYLOAD, type, TL_ACCESS_INTEGER, offset, size                                  \
  }
#define TEXT(name, offset)                                                                         \
  {                                                                                                \
    name, TL_SCOPE_PAYLOAD, TL_VALUE_STRING, TL_ACCESS_TEXT, offset, 0                             \
  }
#define DERIVED(name, type)                                                                        \
  {                                                                                                \
    name, TL_SCOPE_PAYLOAD, type, TL_ACCESS_DECODE                                                 \
  }

#define NUMBER(name) INTEGER (name, TL_VALUE_UNSIGNED, TL_UFTRACE_NUMBER, 8)
#define ADDRESS(name) INTEGER (name, TL_VALUE_UNSIGNED, TL_UFTRACE_ADDRESS, TL_UFTRACE_ADDRESS_SIZE)
#define NAME DERIVED (TL_FIELD_NAME, TL_VALUE_STRING)
#define CALL                                                                                       \
  NAME, ADDRESS (TL_FIELD_ADDRESS), INTEGER (TL_FIELD_DEPTH, TL_VALUE_UNSIGNED, TL_UFTRACE_DEPTH, 2)
#define KIND DERIVED (TL_FIELD_KIND, TL_VALUE_UNSIGNED)

static const struct
{
  const char *name;
  TlField fields[MAX_FIELDS];
} classes[TL_UFTRACE_N_CLASSES] = {
  { TL_EVENT_FUNCTION_ENTRY, { CALL, KIND } },
  { TL_EVENT_FUNCTION_EXIT, { CALL } },
  { TL_EVENT_FUNCTION_ENTRY, { CALL, KIND, DERIVED (TL_FIELD_ARGUMENTS, TL_VALUE_STRING) } },
  { TL_EVENT_FUNCTION_EXIT, { CALL, DERIVED (TL_FIELD_RESULT, TL_VALUE_STRING) } },
  { TL_EVENT_KERNEL_ENTRY, { NAME, NUMBER (TL_FIELD_ADDRESS) } },
  { TL_EVENT_KERNEL_EXIT, { NAME, NUMBER (TL_FIELD_ADDRESS) } },
  { TL_EVENT_TASK_EXEC,
    { TEXT (TL_FIELD_PATH, TL_UFTRACE_TEXT + TL_UFTRACE_SESSION_SIZE),
      TEXT (TL_FIELD_SESSION, TL_UFTRACE_TEXT) } },
  { TL_EVENT_TASK_FORK, { NUMBER (TL_FIELD_PARENT) } },
  { TL_EVENT_TASK_LOAD, { TEXT (TL_FIELD_PATH, TL_UFTRACE_TEXT + TL_UFTRACE_SESSION_SIZE) } },
  { TL_EVENT_TASK_NAME, { TEXT (TL_FIELD_NAME, TL_UFTRACE_TEXT), NUMBER (TL_FIELD_EXEC) } },
  { TL_EVENT_TASK_EXIT },
  { "uftrace:event", { ADDRESS ("id") } },
  { TL_EVENT_SWITCH_OUT, { NUMBER (TL_FIELD_PREEMPTED) } },
  { TL_EVENT_SWITCH_IN },
};

static const struct
{
  guint id;
  const char *name;
  TlValueType type;
  guint size;
  const char *fields[3];
  const char *ratio;
} notes[] = {
  { 100001, "read:proc/statm", TL_VALUE_UNSIGNED, 8, { "vmsize", "vmrss", "shared" } },
  { 100002, "read:page-fault", TL_VALUE_UNSIGNED, 8, { "major", "minor" } },
  { 100003, "diff:proc/statm", TL_VALUE_SIGNED, 8, { "vmsize", "vmrss", "shared" } },
  { 100004, "diff:page-fault", TL_VALUE_SIGNED, 8, { "major", "minor" } },
  { 100005, "read:pmu-cycle", TL_VALUE_UNSIGNED, 8, { "cycles", "instructions" } },
  { 100006, "diff:pmu-cycle", TL_VALUE_SIGNED, 8, { "cycles", "instructions" }, FIELD_IPC },
  { 100007, "read:pmu-cache", TL_VALUE_UNSIGNED, 8, { "refers", "misses" } },
  { 100008, "diff:pmu-cache", TL_VALUE_SIGNED, 8, { "refers", "misses" }, FIELD_HIT },
  { 100009, "read:pmu-branch", TL_VALUE_UNSIGNED, 8, { "branch", "misses" } },
  { 100010, "diff:pmu-branch", TL_VALUE_SIGNED, 8, { "branch", "misses" }, FIELD_PREDICT },
  { 100011, "watch:cpu", TL_VALUE_SIGNED, 4, { "cpu" } },
};

static TlLabel kind_names[] = {
  { "user", TL_FUNCTION_USER, TL_FUNCTION_USER },
  { "library", TL_FUNCTION_LIBRARY, TL_FUNCTION_LIBRARY },
};
static const TlLabels kind_labels = { kind_names, G_N_ELEMENTS (kind_names) };

/* From the first program's start, for as long as the recorder says that it ran. */
static TlRange
estimate_bounds (TlUftraceRecording *recording)
{
  GArray *changes = tl_uftrace_sessions_get_changes (recording->sessions);
  const char *elapsed = tl_uftrace_folder_get_info (recording->folder, "elapsed_time:");
  double length = elapsed ? g_ascii_strtod (elapsed, NULL) * TL_SECOND : 0;
  TlTime begin = changes->len > 0 ? g_array_index (changes, TlUftraceChange, 0).time : 0;

  if (changes->len == 0 || !(length > 0 && length < (double) TL_TIME_MAX))
    return (TlRange){ begin, begin };
  return (TlRange){ begin, tl_time_shift (begin, (TlTime) length) };
}

TlUftraceRecording *
tl_uftrace_recording_open (const char *path, GError **error)
{
  g_autoptr (TlUftraceFolder) folder = tl_uftrace_folder_open (path, error);
  TlUftraceSessions *sessions = folder ? tl_uftrace_sessions_read (folder, error) : NULL;

  if (sessions == NULL)
    return NULL;

  TlUftraceRecording *self = g_new0 (TlUftraceRecording, 1);

  self->folder = g_steal_pointer (&folder);
  self->sessions = sessions;
  self->specs = tl_uftrace_specs_new (self->folder);
  self->bounds = estimate_bounds (self);
  self->notes = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  return self;
}

void
tl_uftrace_recording_free (TlUftraceRecording *self)
{
  g_hash_table_unref (self->notes);
  tl_uftrace_specs_free (self->specs);
  tl_uftrace_sessions_free (self->sessions);
  tl_uftrace_folder_free (self->folder);
  g_free (self);
}

static guint64
get_stored (const TlEvent *event, gsize offset, gsize size)
{
  guint64 bits = 0;

  memcpy (&bits, event->payload + offset, size);
  return GUINT64_FROM_LE (bits);
}

/* The function of an entry or an exit. */
typedef struct
{
  TlUftracePlace place;
  guint64 address;
  TlUftraceSymbol symbol;
} Subject;

static Subject
find_subject (const TlEvent *event)
{
  TlUftraceRecording *self = (TlUftraceRecording *) event->klass->layout;
  TlTime time = tl_time_shift (event->time, -tl_trace_get_time_offset (event->klass->trace));
  Subject subject = { { self, (gint32) get_stored (event, TL_UFTRACE_PID, 4), time } };

  if (event->klass == self->classes[TL_UFTRACE_CLASS_KERNEL_ENTRY] ||
      event->klass == self->classes[TL_UFTRACE_CLASS_KERNEL_EXIT])
    {
      subject.address = get_stored (event, TL_UFTRACE_NUMBER, 8);
      subject.symbol.entry =
          tl_uftrace_sessions_find_kernel_symbol (self->sessions, subject.address);
    }
  else
    {
      subject.address = get_stored (event, TL_UFTRACE_ADDRESS, TL_UFTRACE_ADDRESS_SIZE);
      subject.symbol = tl_uftrace_sessions_find_symbol (self->sessions, subject.place.pid, time,
                                                        subject.address);
    }
  return subject;
}

static void
warn_of_missing_symbols (TlTrace *trace, const TlUftraceFolder *folder, const char *module)
{
  g_autofree char *path = g_strdup_printf ("%s/%s.sym", folder->path, module);

  tl_trace_warn (trace, path, TL_OFFSET_NONE,
                 "The file is missing or has no symbols, so some functions have no names. Copy "
                 "the whole folder again.");
}

static void
decode_call_field (const TlEvent *event, const Subject *subject, TlValueList *values,
                   TlValue *value)
{
  const TlSymbolEntry *entry = subject->symbol.entry;

  if (g_str_equal (value->name, TL_FIELD_KIND))
    {
      value->u = entry != NULL && entry->type == 'P' ? TL_FUNCTION_LIBRARY : TL_FUNCTION_USER;
      value->labels = &kind_labels;
    }
  else if (g_str_equal (value->name, TL_FIELD_NAME) && entry != NULL)
    {
      value->bytes = tl_symbol_entry_get_name (entry);
      value->length = strlen (value->bytes);
    }
  else
    {
      g_autoptr (GString) text = g_string_new (NULL);

      if (entry == NULL && subject->symbol.module != NULL)
        warn_of_missing_symbols (event->klass->trace, subject->place.recording->folder,
                                 subject->symbol.module);
      if (g_str_equal (value->name, TL_FIELD_NAME))
        g_string_printf (text, "<%" G_GINT64_MODIFIER "x>", subject->address);
      else
        tl_uftrace_values_append (
            text, &subject->place,
            tl_uftrace_specs_get_items (subject->place.recording->specs, subject->symbol,
                                        g_str_equal (value->name, TL_FIELD_RESULT)),
            event->payload + TL_UFTRACE_VALUES);
      value->bytes = tl_value_list_copy (values, text->str, text->len);
      value->length = text->len;
    }
}

/* Of the two counts before @value: instructions for each cycle, or the percentage without a miss.
 */
static double
compute_ratio (const TlValue *value)
{
  double all = value[-2].i;
  double some = value[-1].i;

  if (all == 0)
    return 0;
  return g_str_equal (value->name, FIELD_IPC) ? some / all : 100 * (all - some) / all;
}

static void
decode (const TlEvent *event, TlValueList *values)
{
  Subject subject = { 0 };

  for (guint i = 0; i < event->klass->fields->len; i++)
    {
      const TlField *field = tl_event_class_get_field (event->klass, i);
      TlValue *value = tl_value_list_append (values, field->name, field->type);
      gsize length;

      if (field->access == TL_ACCESS_INTEGER)
        {
          value->i = tl_event_get_int (event, field);
          value->base = g_str_equal (field->name, TL_FIELD_ADDRESS) ? 16 : 10;
        }
      else if (field->access == TL_ACCESS_TEXT)
        {
          value->bytes = tl_event_get_text (event, field, &length);
          value->length = length;
        }
      else if (field->type == TL_VALUE_FLOAT)
        value->f = compute_ratio (value);
      else
        {
          if (subject.place.recording == NULL)
            subject = find_subject (event);
          decode_call_field (event, &subject, values, value);
        }
    }
}

static const TlEventClass *
add_class (TlUftraceRecording *self, TlTrace *trace, const char *name, const TlField *fields)
{
  static const TlField contexts[] = {
    { TL_FIELD_PID, TL_SCOPE_CONTEXT, TL_VALUE_SIGNED, TL_ACCESS_INTEGER, TL_UFTRACE_PID, 4 },
    { TL_FIELD_TID, TL_SCOPE_CONTEXT, TL_VALUE_SIGNED, TL_ACCESS_INTEGER, TL_UFTRACE_TID, 4 },
  };
  TlEventClass *klass = tl_event_class_new (name, decode, self);

  for (gsize i = 0; i < G_N_ELEMENTS (contexts); i++)
    tl_event_class_add_field (klass, &contexts[i]);
  for (gsize i = 0; i < MAX_FIELDS && fields[i].name != NULL; i++)
    tl_event_class_add_field (klass, &fields[i]);
  tl_trace_add_event_class (trace, klass);
  return klass;
}

static void
add_note (TlUftraceRecording *self, guint id, TlUftraceNote note)
{
  g_hash_table_insert (self->notes, GUINT_TO_POINTER (id), g_memdup2 (&note, sizeof note));
}

static void
add_built_in_notes (TlUftraceRecording *self, TlTrace *trace)
{
  for (gsize i = 0; i < G_N_ELEMENTS (notes); i++)
    {
      TlField fields[MAX_FIELDS] = { 0 };
      guint size = notes[i].size;
      guint n = 0;

      for (; n < G_N_ELEMENTS (notes[i].fields) && notes[i].fields[n] != NULL; n++)
        fields[n] = (TlField) INTEGER (notes[i].fields[n], notes[i].type,
                                       TL_UFTRACE_NOTE_DATA + n * size, size);
      fields[n] = (TlField) DERIVED (notes[i].ratio, TL_VALUE_FLOAT);
      add_note (self, notes[i].id,
                (TlUftraceNote){ add_class (self, trace, notes[i].name, fields), n, size });
    }
}

/* The program's own probes: "EVENT: ID PROVIDER:NAME". */
static void
add_user_notes (TlUftraceRecording *self, TlTrace *trace)
{
  static const TlField no_fields[MAX_FIELDS];
  g_auto (GStrv) lines = tl_uftrace_folder_read_lines (self->folder, "events.txt");

  for (char **line = lines; *line != NULL; line++)
    if (g_str_has_prefix (*line, "EVENT: "))
      {
        char *name;
        guint id = g_ascii_strtoull (*line + strlen ("EVENT: "), &name, 10);

        if (id >= FIRST_USER_EVENT && *g_strstrip (name) != '\0')
          add_note (self, id, (TlUftraceNote){ add_class (self, trace, name, no_fields), 0, 0 });
      }
}

void
tl_uftrace_recording_add_classes (TlUftraceRecording *self, TlTrace *trace, gboolean has_switches)
{
  guint n_classes = has_switches ? TL_UFTRACE_N_CLASSES : TL_UFTRACE_CLASS_SWITCH_OUT;

  for (guint i = 0; i < n_classes; i++)
    self->classes[i] = add_class (self, trace, classes[i].name, classes[i].fields);
  add_built_in_notes (self, trace);
  add_user_notes (self, trace);
}
