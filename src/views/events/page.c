#include "views/events/page.h"

#include "core/text/value-format.h"
#include "state/analyses/events/event-filter.h"
#include "state/analyses/events/field-path.h"
#include "state/kernel/event-origin.h"
#include "views/events/event-details.h"

/* More than a row can show. The details have all of it. */
#define MAX_CONTENT_CHARACTERS 600

typedef struct
{
  TlReplay *replay;
  GArray *events;
  GStrv columns;
} Reading;

static void
clear_row (gpointer data)
{
  TlEventRow *row = data;

  g_free (row->thread);
  g_free (row->content);
  g_ptr_array_unref (row->cells);
  g_ptr_array_unref (row->numbers);
  g_ptr_array_unref (row->others);
}

TlEventPage *
tl_event_page_new (TlEventList *list, TlFilter *marks, GStrv columns, TlRowSpan rows)
{
  TlEventPage *self = g_new (TlEventPage, 1);

  *self =
      (TlEventPage){ tl_event_list_ref (list), marks ? tl_filter_ref (marks) : NULL,
                     g_strdupv (columns), rows, g_array_new (FALSE, FALSE, sizeof (TlEventRow)) };
  g_array_set_clear_func (self->events, clear_row);
  return self;
}

void
tl_event_page_free (TlEventPage *self)
{
  tl_event_list_unref (self->list);
  g_clear_pointer (&self->marks, tl_filter_unref);
  g_strfreev (self->columns);
  g_array_unref (self->events);
  g_free (self);
}

static char *
shorten (GString *content)
{
  if (g_utf8_strlen (content->str, -1) > MAX_CONTENT_CHARACTERS)
    {
      const char *end = g_utf8_offset_to_pointer (content->str, MAX_CONTENT_CHARACTERS);

      g_string_append (g_string_truncate (content, end - content->str), "…");
    }
  return g_string_free (content, FALSE);
}

static char *
format_content (const TlEvent *event)
{
  GString *content = g_string_new (NULL);

  tl_event_append_content (content, event);
  return shorten (content);
}

static GPtrArray *
format_cells (const TlEvent *event, GStrv columns)
{
  GPtrArray *cells = g_ptr_array_new_with_free_func (g_free);

  for (char **path = columns; *path != NULL; path++)
    {
      const TlValue *value = tl_field_path_find_value (*path, event);
      g_autofree char *text = value ? tl_value_to_string (value) : NULL;

      g_ptr_array_add (cells, text ? shorten (g_string_new (text)) : NULL);
    }
  return cells;
}

/* An array, a structure or a blob can be a column as a whole too. */
static void
list_fields (const TlEvent *event, TlEventRow *row)
{
  row->numbers = g_ptr_array_new_with_free_func (g_free);
  row->others = g_ptr_array_new_with_free_func (g_free);
  tl_field_path_list (event, row->numbers, row->others);
  for (guint i = 0; i < event->klass->fields->len; i++)
    g_ptr_array_add (row->others, tl_field_path_of (tl_event_class_get_field (event->klass, i)));
}

static TlHookResult
add_row (const TlEvent *event, gpointer data)
{
  Reading *reading = data;
  TlKernelState *state = reading->replay->state;
  const TlThread *thread = tl_kernel_state_get_event_thread (state, event);
  TlEventOrigin origin;

  tl_event_origin_init (&origin, event->klass);

  TlEventRow row = {
    .ordinal = tl_traceset_context_get_ordinal (reading->replay->context),
    .time = event->time,
    .klass = event->klass,
    .cpu = event->cpu,
    .ids = { tl_kernel_state_get_event_tid (state, event),
             tl_kernel_state_get_event_pid (state, event),
             tl_event_origin_get_pid_ns (&origin, event) },
    .host = tl_kernel_state_get_trace_host (state, event->klass->trace),
    .thread_id = thread && !tl_thread_is_idle (thread) ? thread->identity.id : TL_THREAD_NONE,
    .thread = tl_event_format_thread (event, state),
    .content = format_content (event),
    .cells = format_cells (event, reading->columns),
  };

  list_fields (event, &row);
  g_array_append_val (reading->events, row);
  return TL_HOOK_CONTINUE;
}

/* Marks are for the list of all events, whose hook has just added this one. */
static TlHookResult
mark_row (const TlEvent *event, gpointer events)
{
  GArray *rows = events;

  g_array_index (rows, TlEventRow, rows->len - 1).is_marked = TRUE;
  return TL_HOOK_CONTINUE;
}

gpointer
tl_event_page_read (TlModel *model, gpointer page, GCancellable *cancellable, GError **error)
{
  const TlEventPage *request = page;
  TlEventPage *self =
      tl_event_page_new (request->list, request->marks, request->columns, request->rows);
  g_autoptr (TlReplay) replay = tl_replay_new (model);
  Reading reading = { replay, self->events, self->columns };

  if (self->marks)
    tl_replay_add_filtered_hook (replay, self->marks, mark_row, self->events, cancellable);
  tl_event_list_walk (self->list, replay, self->rows.first, self->rows.count, add_row, &reading,
                      cancellable);
  return self;
}

gboolean
tl_event_page_covers (const TlEventPage *self, TlRowSpan rows)
{
  return rows.first >= self->rows.first &&
         rows.first + rows.count <= self->rows.first + self->rows.count;
}

const TlEventRow *
tl_event_page_get_row (const TlEventPage *self, guint64 row)
{
  if (row < self->rows.first || row - self->rows.first >= self->events->len)
    return NULL;
  return &g_array_index (self->events, TlEventRow, row - self->rows.first);
}

static void
add_paths (GHashTable *set, GPtrArray *paths)
{
  for (guint i = 0; i < paths->len; i++)
    if (g_utf8_validate (paths->pdata[i], -1, NULL))
      g_hash_table_add (set, paths->pdata[i]);
}

static int
compare_paths (gconstpointer a, gconstpointer b)
{
  int order = g_str_has_prefix (a, "context.") - g_str_has_prefix (b, "context.");

  return order != 0 ? order : strcmp (a, b);
}

GStrv
tl_event_page_list_fields (const TlEventPage *self, TlRowSpan rows, gboolean only_numbers)
{
  g_autoptr (GHashTable) set = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();

  for (guint64 i = 0; self != NULL && i < rows.count; i++)
    {
      const TlEventRow *row = tl_event_page_get_row (self, rows.first + i);

      if (row != NULL)
        add_paths (set, row->numbers);
      if (row != NULL && !only_numbers)
        add_paths (set, row->others);
    }

  g_autoptr (GList) paths = g_list_sort (g_hash_table_get_keys (set), compare_paths);

  for (GList *path = paths; path != NULL; path = path->next)
    g_strv_builder_add (builder, path->data);
  return g_strv_builder_end (builder);
}
