#include "views/events/page.h"

#include "core/text/value-format.h"
#include "state/analyses/events/event-filter.h"
#include "state/kernel/event-origin.h"
#include "views/events/event-details.h"

/* More than a row can show. The details have all of it. */
#define MAX_CONTENT_CHARACTERS 600

typedef struct
{
  TlReplay *replay;
  GArray *events;
} Reading;

static void
clear_row (gpointer data)
{
  TlEventRow *row = data;

  g_free (row->thread);
  g_free (row->content);
}

TlEventPage *
tl_event_page_new (TlEventList *list, TlFilter *marks, TlRowSpan rows)
{
  TlEventPage *self = g_new (TlEventPage, 1);

  *self = (TlEventPage){ tl_event_list_ref (list), marks ? tl_filter_ref (marks) : NULL, rows,
                         g_array_new (FALSE, FALSE, sizeof (TlEventRow)) };
  g_array_set_clear_func (self->events, clear_row);
  return self;
}

void
tl_event_page_free (TlEventPage *self)
{
  tl_event_list_unref (self->list);
  g_clear_pointer (&self->marks, tl_filter_unref);
  g_array_unref (self->events);
  g_free (self);
}

static char *
format_content (const TlEvent *event)
{
  GString *content = g_string_new (NULL);

  tl_event_append_content (content, event);
  if (g_utf8_strlen (content->str, -1) > MAX_CONTENT_CHARACTERS)
    {
      const char *end = g_utf8_offset_to_pointer (content->str, MAX_CONTENT_CHARACTERS);

      g_string_append (g_string_truncate (content, end - content->str), "…");
    }
  return g_string_free (content, FALSE);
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
  };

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
  TlEventPage *self = tl_event_page_new (request->list, request->marks, request->rows);
  g_autoptr (TlReplay) replay = tl_replay_new (model);
  Reading reading = { replay, self->events };

  if (self->marks)
    tl_replay_add_filtered_hook (replay, self->marks, mark_row, self->events);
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
