#include "state/analyses/events/event-writer.h"

#include "core/text/content-format.h"
#include "core/text/digits.h"
#include "core/text/text.h"
#include "core/text/value-format.h"
#include "state/analyses/events/field-path.h"

/* "[CPU] NAME:TID", so that the names of events line up. */
#define PLACE_WIDTH 26
#define N_PLACES 64

/* The latest of those texts on a CPU, which most events there repeat. */
typedef struct
{
  gint32 cpu;
  gint64 tid;
  const char *host;
  char *name;
  GString *text; /* NULL at first. */
} Place;

struct _TlEventWriter
{
  TlOutput *output;
  TlFormat format;
  TlKernelState *state;
  GString *out;
  GString *cell;
  GPtrArray *content_formats; /* By trace, an array of them by class. */
  Place places[N_PLACES];
  gboolean has_several_hosts;
  const char *const *columns;
};

typedef struct
{
  gint64 tid;
  const char *name; /* NULL if unknown. */
} Thread;

static void
append_csv_header (TlEventWriter *self)
{
  tl_string_append (self->out, "time_ns,trace,cpu,name,tid,comm,fields,context");
  for (const char *const *path = self->columns; path != NULL && *path != NULL; path++)
    tl_text_append_csv (g_string_append_c (self->out, ','), *path, -1);
  g_string_append_c (self->out, '\n');
}

TlEventWriter *
tl_event_writer_new (TlOutput *output, TlFormat format, TlKernelState *state,
                     const char *const *columns)
{
  TlEventWriter *self = g_new (TlEventWriter, 1);

  *self = (TlEventWriter){ output,
                           format,
                           state,
                           tl_output_get_buffer (output),
                           g_string_new (NULL),
                           g_ptr_array_new_with_free_func ((GDestroyNotify) g_ptr_array_unref) };
  self->has_several_hosts = tl_kernel_state_get_n_hosts (state) > 1;
  self->columns = columns;
  if (format == TL_FORMAT_CSV)
    append_csv_header (self);
  return self;
}

void
tl_event_writer_free (TlEventWriter *self)
{
  for (guint i = 0; i < N_PLACES; i++)
    {
      g_free (self->places[i].name);
      if (self->places[i].text)
        g_string_free (self->places[i].text, TRUE);
    }
  g_ptr_array_unref (self->content_formats);
  g_string_free (self->cell, TRUE);
  g_free (self);
}

/* For a CPU or a TID, which is negative if unknown. */
static void
append_number (GString *out, gint64 number, const char *unknown)
{
  if (number != TL_ID_NONE)
    tl_string_append_int (out, number);
  else
    tl_string_append (out, unknown);
}

static void
format_place (GString *out, const char *host, gint32 cpu, Thread thread)
{
  g_string_assign (out, "");
  if (host != NULL)
    tl_text_append_printable (g_string_append_c (out, ' '), host, -1);

  gsize end = out->len + PLACE_WIDTH;

  tl_string_append (out, " [");
  append_number (out, tl_id_from_kernel (cpu), "-");
  tl_string_append (out, "] ");
  if (thread.name)
    {
      tl_text_append_printable (out, thread.name, -1);
      g_string_append_c (out, ':');
    }
  append_number (out, thread.tid, "-");
  tl_string_append_spaces (out, MAX (end, out->len) + 1 - out->len);
}

static const GString *
get_place (TlEventWriter *self, const TlEvent *event, Thread thread)
{
  const char *host =
      self->has_several_hosts ? tl_kernel_state_get_event_host_name (self->state, event) : NULL;
  Place *place = &self->places[(guint) event->cpu % N_PLACES];

  if (place->text == NULL)
    place->text = g_string_new (NULL);
  else if (place->cpu == event->cpu && place->tid == thread.tid && place->host == host &&
           g_strcmp0 (place->name, thread.name) == 0)
    return place->text;

  g_free (place->name);
  *place = (Place){ event->cpu, thread.tid, host, g_strdup (thread.name), place->text };
  format_place (place->text, host, event->cpu, thread);
  return place->text;
}

static void
free_content_format (gpointer format)
{
  if (format)
    tl_content_format_free (format);
}

static const TlContentFormat *
get_content_format (TlEventWriter *self, const TlEvent *event)
{
  const TlEventClass *klass = event->klass;
  guint trace = tl_trace_get_index (klass->trace);

  while (self->content_formats->len <= trace)
    g_ptr_array_add (self->content_formats, g_ptr_array_new_with_free_func (free_content_format));

  GPtrArray *formats = g_ptr_array_index (self->content_formats, trace);

  if (formats->len <= klass->id)
    g_ptr_array_set_size (formats, (int) klass->id + 1);
  if (formats->pdata[klass->id] == NULL)
    {
      g_autofree char *name = tl_text_to_printable (klass->name, -1);
      g_autofree char *prefix = g_strconcat (name, klass->fields->len > 0 ? ": " : "", NULL);

      formats->pdata[klass->id] = tl_content_format_new (event, prefix);
    }
  return formats->pdata[klass->id];
}

static void
append_text (TlEventWriter *self, const TlEvent *event, Thread thread)
{
  const GString *place = get_place (self, event, thread);

  tl_string_append_seconds (self->out, event->time);
  tl_string_append_len (self->out, place->str, place->len);
  tl_content_format_append (get_content_format (self, event), self->out, event);
}

static void
append_csv_fields (TlEventWriter *self, const TlEvent *event, TlScope scope)
{
  g_string_truncate (self->cell, 0);
  tl_event_append_fields_text (self->cell, event, scope);
  g_string_append_c (self->out, ',');
  tl_text_append_csv (self->out, self->cell->str, self->cell->len);
}

/* A number is written in decimal and without its labels, so that a spreadsheet can add it up. */
static void
append_csv_value (GString *out, const TlValue *value)
{
  g_string_append_c (out, ',');
  if (value != NULL && tl_value_type_is_number (value->type))
    tl_value_append_json (out, value);
  else if (value != NULL)
    {
      g_autofree char *text = tl_value_to_string (value);

      tl_text_append_csv (out, text, -1);
    }
}

static void
append_csv (TlEventWriter *self, const TlEvent *event, Thread thread)
{
  GString *out = self->out;

  tl_string_append_int (out, event->time);
  g_string_append_c (out, ',');
  tl_text_append_csv (out, tl_trace_get_name (event->klass->trace), -1);
  g_string_append_c (out, ',');
  append_number (out, tl_id_from_kernel (event->cpu), "");
  g_string_append_c (out, ',');
  tl_text_append_csv (out, event->klass->name, -1);
  g_string_append_c (out, ',');
  append_number (out, thread.tid, "");
  g_string_append_c (out, ',');
  tl_text_append_csv (out, thread.name ? thread.name : "", -1);
  append_csv_fields (self, event, TL_SCOPE_PAYLOAD);
  append_csv_fields (self, event, TL_SCOPE_CONTEXT);
  for (const char *const *path = self->columns; path != NULL && *path != NULL; path++)
    append_csv_value (out, tl_field_path_find_value (*path, event));
}

static void
append_json (GString *out, const TlEvent *event, Thread thread)
{
  tl_string_append (out, "{\"time_ns\":");
  tl_string_append_int (out, event->time);
  tl_string_append (out, ",\"trace\":");
  tl_text_append_json (out, tl_trace_get_name (event->klass->trace), -1);
  tl_string_append (out, ",\"cpu\":");
  append_number (out, tl_id_from_kernel (event->cpu), "null");
  tl_string_append (out, ",\"name\":");
  tl_text_append_json (out, event->klass->name, -1);
  tl_string_append (out, ",\"tid\":");
  append_number (out, thread.tid, "null");
  tl_string_append (out, ",\"comm\":");
  if (thread.name)
    tl_text_append_json (out, thread.name, -1);
  else
    tl_string_append (out, "null");
  tl_string_append (out, ",\"context\":");
  tl_event_append_fields_json (out, event, TL_SCOPE_CONTEXT);
  tl_string_append (out, ",\"fields\":");
  tl_event_append_fields_json (out, event, TL_SCOPE_PAYLOAD);
  g_string_append_c (out, '}');
}

gboolean
tl_event_writer_add (TlEventWriter *self, const TlEvent *event)
{
  const TlThread *current = tl_kernel_state_get_event_thread (self->state, event);
  const char *name = current && *current->identity.name
                         ? current->identity.name
                         : tl_kernel_state_get_event_comm (self->state, event);
  Thread thread = {
    current ? current->identity.tid : tl_kernel_state_get_event_tid (self->state, event),
    *name ? name : NULL,
  };

  if (self->format == TL_FORMAT_TEXT)
    append_text (self, event, thread);
  else if (self->format == TL_FORMAT_CSV)
    append_csv (self, event, thread);
  else
    append_json (self->out, event, thread);
  g_string_append_c (self->out, '\n');
  return tl_output_drain (self->output);
}
