#include "support/script.h"

/* Few, so that even a short story crosses batches and packets. */
#define LINES_PER_BATCH 3
#define LINES_PER_PACKET 7

typedef struct
{
  TlTime time;
  const TlEventClass *klass; /* NULL for a loss. */
  GHashTable *values;        /* From "name" or "context.name" to text. */
} Line;

typedef struct
{
  TlTracefile tracefile;
  GArray *lines;
} TlScriptFile;

static gint64
get_number (const Line *line, const char *key)
{
  const char *text = g_hash_table_lookup (line->values, key);

  return text ? g_ascii_strtoll (text, NULL, 0) : 0;
}

/* Fills the array that was appended last from "[1,2]". */
static void
append_numbers (TlValueList *values, const char *text)
{
  guint array = values->length - 1;

  for (char *next = (char *) text; *next != ']' && next[1] != ']';)
    tl_value_list_append (values, NULL, TL_VALUE_UNSIGNED)->u =
        g_ascii_strtoull (next + 1, &next, 0);
  tl_value_list_close (values, array, values->length - 1 - array);
}

static void
decode (const TlEvent *event, TlValueList *values)
{
  const Line *line = (const Line *) event->payload;

  for (guint i = 0; i < event->klass->fields->len; i++)
    {
      const TlField *field = tl_event_class_get_field (event->klass, i);
      g_autofree char *key =
          g_strconcat (field->scope == TL_SCOPE_CONTEXT ? "context." : "", field->name, NULL);
      const char *text = g_hash_table_lookup (line->values, key);
      TlValue *value = tl_value_list_append (values, field->name, field->type);

      if (field->type == TL_VALUE_STRING)
        {
          value->bytes = text ? text : "";
          value->length = strlen (value->bytes);
        }
      else if (field->type == TL_VALUE_ARRAY)
        {
          append_numbers (values, text ? text : "[]");
        }
      else
        {
          value->i = get_number (line, key);
        }
    }
}

static TlGapCause
get_cause (const Line *line)
{
  const char *word = g_hash_table_lookup (line->values, "cause");
  TlGapCause cause = TL_GAP_LOST;

  while (word != NULL && !g_str_equal (word, tl_gap_cause_to_string (cause)))
    cause++;
  return cause;
}

static gboolean
tl_script_file_read (TlTracefile *tracefile, TlBatch *batch)
{
  GArray *lines = ((TlScriptFile *) tracefile)->lines;
  guint64 index = batch->mark.packet * LINES_PER_PACKET + batch->mark.record;

  while (index < lines->len)
    {
      const Line *line = &g_array_index (lines, Line, index++);

      if (line->klass == NULL)
        tl_batch_append_loss (batch, &(TlLoss){ { line->time, get_number (line, "until") },
                                                get_number (line, "events"),
                                                .cause = get_cause (line) });
      else
        *tl_batch_append (batch) =
            (TlEvent){ line->time, line->klass, (const guint8 *) line, batch, 0, tracefile->cpu };

      if (line->klass == NULL || batch->n_records == LINES_PER_BATCH ||
          index % LINES_PER_PACKET == 0)
        break;
    }

  batch->next = (TlMark){ index / LINES_PER_PACKET, index % LINES_PER_PACKET };
  return batch->n_records > 0;
}

static void
tl_script_file_clear (TlTracefile *tracefile)
{
  g_array_unref (((TlScriptFile *) tracefile)->lines);
}

static void
line_clear (gpointer data)
{
  g_hash_table_unref (((Line *) data)->values);
}

static TlScriptFile *
get_file (TlTrace *trace, const char *name)
{
  for (guint i = 0; i < tl_trace_get_n_tracefiles (trace); i++)
    if (strcmp (tl_trace_get_tracefile (trace, i)->name, name) == 0)
      return (TlScriptFile *) tl_trace_get_tracefile (trace, i);

  static const TlTracefileClass klass = { sizeof (TlScriptFile), tl_script_file_read,
                                          .clear = tl_script_file_clear };
  gint32 cpu = g_str_has_prefix (name, "cpu") ? g_ascii_strtoll (name + strlen ("cpu"), NULL, 10)
                                              : TL_CPU_NONE;
  TlScriptFile *self = tl_tracefile_new (&klass, name, "script", 0, cpu);

  self->lines = g_array_new (FALSE, FALSE, sizeof (Line));
  g_array_set_clear_func (self->lines, line_clear);
  tl_trace_add_tracefile (trace, &self->tracefile);
  return self;
}

static TlEventClass *
get_class (TlTrace *trace, const char *name)
{
  TlEventClass *klass = (TlEventClass *) tl_trace_find_event_class (trace, name, NULL);

  if (klass == NULL)
    {
      klass = tl_event_class_new (name, decode, NULL);
      tl_trace_add_event_class (trace, klass);
    }

  return klass;
}

static void
declare_field (TlEventClass *klass, const char *key, const char *text)
{
  gboolean is_context = g_str_has_prefix (key, "context.");
  TlField field = { key + (is_context ? strlen ("context.") : 0),
                    is_context ? TL_SCOPE_CONTEXT : TL_SCOPE_PAYLOAD };
  char *end;

  g_ascii_strtoll (text, &end, 0);
  field.type = *text != '\0' && *end == '\0' ? TL_VALUE_SIGNED : TL_VALUE_STRING;
  if (*text == '[')
    field.type = TL_VALUE_ARRAY;
  if (tl_event_class_find_field (klass, field.scope, field.name) == NULL)
    tl_event_class_add_field (klass, &field);
}

/* Cuts "key=value" in two. Returns: the value. */
static const char *
split_assignment (char *word)
{
  char *sign = strchr (word, '=');

  g_assert_nonnull (sign);
  *sign = '\0';
  return sign + 1;
}

static void
add_line (TlTrace *trace, char **words)
{
  g_assert_cmpuint (g_strv_length (words), >=, 3);

  TlEventClass *klass = strcmp (words[2], "lost") == 0 ? NULL : get_class (trace, words[2]);
  Line line = { g_ascii_strtoll (words[0], NULL, 10), klass,
                g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free) };

  for (char **word = words + 3; *word != NULL; word++)
    {
      const char *text = split_assignment (*word);

      g_hash_table_insert (line.values, g_strdup (*word), g_strdup (text));
      if (klass != NULL)
        declare_field (klass, *word, text);
    }

  g_array_append_val (get_file (trace, words[1])->lines, line);
}

static TlTrace *
add_trace (TlTraceset *traceset, const char *name)
{
  TlTrace *trace = tl_trace_new (traceset, name, "script", TL_CLOCK_RELATIVE);

  tl_trace_set_env (trace, "hostname", "test");
  tl_trace_set_env (trace, "domain", "kernel");
  tl_trace_set_env (trace, "kernel_release", "6.1.0");
  tl_trace_set_env (trace, "tracer_name", "lttng-modules");
  tl_trace_set_env (trace, "tracer_major", "2");
  tl_trace_set_env (trace, "tracer_minor", "13");
  return trace;
}

TlTraceset *
tl_test_script_open (const char *script)
{
  TlTraceset *traceset = tl_traceset_new ();
  TlTrace *trace = NULL;

  for (const char *end; *script != '\0'; script = *end ? end + 1 : end)
    {
      end = strchrnul (script, '\n');

      g_autofree char *line = g_strstrip (g_strndup (script, end - script));
      g_auto (GStrv) words = NULL;

      if (*line == '\0' || *line == '#')
        continue;
      g_assert_true (g_shell_parse_argv (line, NULL, &words, NULL));

      if (strcmp (words[0], "trace") == 0)
        {
          trace = add_trace (traceset, words[1]);
          continue;
        }

      trace = trace ? trace : add_trace (traceset, "kernel");
      if (strcmp (words[0], "env") != 0)
        add_line (trace, words);
      else
        for (char **word = words + 1; *word != NULL; word++)
          tl_trace_set_env (trace, *word, split_assignment (*word));
    }

  return traceset;
}
