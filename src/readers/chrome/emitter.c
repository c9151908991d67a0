#include "readers/chrome/emitter.h"

#include "core/trace/function-events.h"
#include "readers/spool/values.h"

#define EVENT_FLOW "chrome:flow"
#define EVENT_OTHER "chrome:other"
#define EVENT_METADATA TL_EVENT_TASK_PREFIX "metadata"

#define MARK_PHASES "iIRnTpEeF"
#define FLOW_PHASES "stf"

struct _TlChromeEmitter
{
  TlSpool *spool;
  TlTrace *trace;
  TlDamageCount *omissions;
  GArray *gaps; /* TlRange */
  guint n_written_gaps;
  TlSpoolStream *stream;
  TlValueList values;
  guint n_contexts;
  GString *counter;
};

static void
begin_event (TlChromeEmitter *self, const TlChromeTrack *track, const char *name)
{
  tl_value_list_reset (&self->values);
  tl_values_add_int (&self->values, TL_FIELD_PID, track->pid);
  tl_values_add_int (&self->values, TL_FIELD_TID, track->tid);
  if (track->number != 0)
    tl_values_add_int (&self->values, TL_FIELD_TRACK, track->number);
  self->n_contexts = self->values.length;
  tl_values_add_string (&self->values, TL_FIELD_NAME, name);
}

/* Never NULL: the fields come from a short list, so the classes stay far below their limit. */
static const TlEventClass *
get_class (TlChromeEmitter *self, const char *kind)
{
  return tl_spool_infer_class (self->spool, self->trace, kind, &self->values, self->n_contexts);
}

static void
write_next_gap (TlChromeEmitter *self)
{
  TlRange range = g_array_index (self->gaps, TlRange, self->n_written_gaps++);

  if (range.begin == TL_TIME_MAX)
    range.begin = range.end = tl_spool_stream_get_last_time (self->stream);
  if (range.begin != TL_TIME_NONE)
    tl_spool_stream_add_loss (self->stream, (TlLoss){ range, .cause = TL_GAP_DAMAGED });
}

static void
end_event (TlChromeEmitter *self, const char *kind, TlTime time)
{
  while (self->n_written_gaps < self->gaps->len &&
         g_array_index (self->gaps, TlRange, self->n_written_gaps).begin < time)
    write_next_gap (self);
  tl_spool_stream_add_event (self->stream, get_class (self, kind), time, TL_CPU_NONE,
                             &self->values);
}

TlChromeEmitter *
tl_chrome_emitter_new (TlTrace *trace, TlChromeItems *items)
{
  TlChromeEmitter *self = g_new0 (TlChromeEmitter, 1);

  self->spool = tl_spool_new ();
  self->trace = trace;
  self->omissions = items->omissions;
  self->gaps = items->gaps;
  self->stream = tl_spool_stream_new (self->spool, trace, "events", "events", 0, TL_CPU_NONE);
  self->counter = g_string_new (NULL);

  /* This class is what makes it a trace of calls, even if it has only counters. */
  begin_event (self, &(TlChromeTrack){ 0 }, "");
  get_class (self, TL_EVENT_FUNCTION_ENTRY);
  return self;
}

void
tl_chrome_emitter_free (TlChromeEmitter *self)
{
  while (self->n_written_gaps < self->gaps->len)
    write_next_gap (self);
  tl_spool_stream_finish (self->stream);
  g_string_free (self->counter, TRUE);
  tl_value_list_clear (&self->values);
  tl_spool_unref (self->spool);
  g_free (self);
}

/* Returns: (nullable) */
static const TlValue *
find_text (const TlValue *args, const char *key)
{
  if (args->type != TL_VALUE_STRUCT)
    return NULL;

  for (const TlValue *arg = args + 1; arg < tl_value_next (args); arg = tl_value_next (arg))
    if (arg->type == TL_VALUE_STRING && g_str_equal (arg->name, key))
      return arg;
  return NULL;
}

/* uftrace writes {"arguments": "(1, 2)"} and {"retval": "3"}. */
static void
add_arguments (TlChromeEmitter *self, const TlValue *args)
{
  const TlValue *list = args->length == 1 ? find_text (args, "arguments") : NULL;
  const TlValue *result = args->length == 1 ? find_text (args, "retval") : NULL;

  if (list && list->length >= 2 && list->bytes[0] == '(' && list->bytes[list->length - 1] == ')')
    tl_values_add_text (&self->values, TL_FIELD_ARGUMENTS, list->bytes + 1, list->length - 2);
  else if (result != NULL)
    tl_values_add_copy (&self->values, TL_FIELD_RESULT, result);
  else
    tl_values_add_copy (&self->values, TL_FIELD_ARGUMENTS, args);
}

static void
add_details (TlChromeEmitter *self, const TlValue *item)
{
  if (item[TL_ITEM_CATEGORY].length > 0)
    tl_values_add_copy (&self->values, "cat", &item[TL_ITEM_CATEGORY]);
  if (item[TL_ITEM_ID].length > 0)
    tl_values_add_copy (&self->values, "id", &item[TL_ITEM_ID]);
  if (item[TL_ITEM_SCOPE].length > 0)
    tl_values_add_copy (&self->values, "scope", &item[TL_ITEM_SCOPE]);
  if (tl_chrome_item_has_arguments (item))
    add_arguments (self, &item[TL_ITEM_ARGUMENTS]);
}

void
tl_chrome_emit (TlChromeEmitter *self, const char *kind, TlTime time, const TlChromeTrack *track,
                const char *name, const TlValue *item)
{
  begin_event (self, track, name);
  if (item != NULL)
    add_details (self, item);
  end_event (self, kind, time);
}

/* Returns: FALSE if @arg is no number, not even one in quotes. */
static gboolean
read_number (TlChromeEmitter *self, const TlValue *arg, TlValue *number)
{
  *number = *arg;
  if (arg->type != TL_VALUE_STRING)
    return tl_value_type_is_number (arg->type) && arg->type != TL_VALUE_BOOLEAN;

  const char *text = tl_value_list_copy (&self->values, arg->bytes, arg->length);
  char *end;

  *number = (TlValue){ .type = TL_VALUE_FLOAT, .f = g_ascii_strtod (text, &end), .span = 1 };
  return end > text && *end == '\0';
}

/* Each argument is a series of its own: NAME[ID].SERIES */
static void
emit_counters (TlChromeEmitter *self, TlTime time, const TlChromeTrack *track, const TlValue *item)
{
  const TlValue *args = &item[TL_ITEM_ARGUMENTS];
  const char *name = item[TL_ITEM_NAME].bytes;
  TlValue number;

  if (args->type != TL_VALUE_STRUCT || args->length == 0)
    {
      tl_damage_count_add (&self->omissions[TL_OMISSION_COUNTER], item[TL_ITEM_OFFSET].i);
      return;
    }

  for (const TlValue *arg = args + 1; arg < tl_value_next (args); arg = tl_value_next (arg))
    {
      if (!read_number (self, arg, &number))
        {
          tl_damage_count_add (&self->omissions[TL_OMISSION_COUNTER], item[TL_ITEM_OFFSET].i);
          continue;
        }

      g_string_assign (self->counter, name);
      if (item[TL_ITEM_ID].length > 0)
        g_string_append_printf (self->counter, "[%s]", item[TL_ITEM_ID].bytes);
      if (!g_str_equal (arg->name, "value") && !g_str_equal (arg->name, name))
        g_string_append_printf (self->counter, ".%s", arg->name);

      begin_event (self, track, self->counter->str);
      tl_values_add_copy (&self->values, TL_FIELD_VALUE, &number);
      end_event (self, TL_EVENT_COUNTER, time);
    }
}

static void
emit_metadata (TlChromeEmitter *self, TlTime time, const TlChromeTrack *track, const TlValue *item)
{
  const TlValue *name = find_text (&item[TL_ITEM_ARGUMENTS], "name");
  gboolean is_process = g_str_equal (item[TL_ITEM_NAME].bytes, "process_name");

  if (name == NULL || !(is_process || g_str_equal (item[TL_ITEM_NAME].bytes, "thread_name")))
    {
      tl_chrome_emit (self, EVENT_METADATA, time, track, item[TL_ITEM_NAME].bytes, item);
      return;
    }

  g_autofree char *text = g_strndup (name->bytes, name->length);

  tl_chrome_emit (self, is_process ? TL_EVENT_PROCESS_NAME : TL_EVENT_TASK_NAME, time, track, text,
                  NULL);
}

void
tl_chrome_emit_instant (TlChromeEmitter *self, TlTime time, const TlChromeTrack *track,
                        const TlValue *item)
{
  char phase = item[TL_ITEM_PHASE].i;

  if (phase == 'M')
    emit_metadata (self, time, track, item);
  else if (phase == 'C')
    emit_counters (self, time, track, item);
  else if (strchr (MARK_PHASES, phase) != NULL)
    tl_chrome_emit (self, TL_EVENT_MARK, time, track, item[TL_ITEM_NAME].bytes, item);
  else
    {
      begin_event (self, track, item[TL_ITEM_NAME].bytes);
      tl_values_add_text (&self->values, "ph", &phase, 1);
      add_details (self, item);
      end_event (self, strchr (FLOW_PHASES, phase) ? EVENT_FLOW : EVENT_OTHER, time);
    }
}
