#include "views/call-listing/line-inquiry.h"

#include "state/analyses/calls/calls.h"
#include "views/calls/describe.h"

#include <glib/gi18n.h>

typedef struct
{
  TlCallLine line; /* Without its strings, which are in @details. */
  TlLineDestination destination;
  TlDetails *details;
  TlTarget target;
  char *target_text;
} Inquiry;

static void
free_inquiry (gpointer data)
{
  Inquiry *self = data;

  g_clear_pointer (&self->details, tl_details_free);
  g_free (self->target_text);
  g_free (self);
}

/* A filter changes the depths of calls, so the one of a recursion is told by its ends. A line at
 * neither end is of a caller or of a clipped call, and its depth is then the best guess. */
static TlRange
find_call (TlModel *model, const TlCallLine *line)
{
  gboolean is_exit = line->kind == TL_LINE_EXIT || line->kind == TL_LINE_INTERRUPTED;
  TlTime before = line->kind == TL_LINE_INTERRUPTED ? 1 : line->duration;
  TlTime begin = is_exit ? tl_time_shift (line->time, -before) : line->time;
  g_autoptr (GArray) stack = tl_calls_dup_stack (model, line->task, begin);
  TlRange range = { begin, tl_time_shift (begin, line->duration) };

  for (guint depth = stack->len; depth-- > line->depth;)
    {
      const TlInterval *call = &g_array_index (stack, TlInterval, depth);

      if (call->payload.detail != line->function)
        continue;
      range = call->range;
      if (line->kind != TL_LINE_BACKTRACE &&
          (is_exit ? range.end == line->time : range.begin == line->time))
        break;
    }
  return range;
}

/* Returns: FALSE for a note, and for a call that the model has not loaded yet. */
static gboolean
look_up (TlModel *model, const TlCallLine *line, TlTask *task, TlFunction *function, TlRange *range)
{
  if (line->kind == TL_LINE_NOTE || line->task >= tl_calls_get_n_tasks (model) ||
      line->function >= tl_calls_get_n_functions (model))
    return FALSE;

  *task = tl_calls_get_task (model, line->task);
  *function = tl_calls_get_function (model, line->function);
  *range = find_call (model, line);
  return TRUE;
}

static gpointer
inquire (TlModel *model, gpointer request, GCancellable *cancellable, GError **error)
{
  Inquiry *self = g_memdup2 (request, sizeof (Inquiry));
  TlRange range = { self->line.time, self->line.time };
  TlFunction function;
  TlTask task;
  gboolean is_call = look_up (model, &self->line, &task, &function, &range);

  ((Inquiry *) request)->details = NULL;
  self->target_text =
      tl_call_target_init (&self->target, self->line.task, self->details->title, range);
  if (!is_call)
    {
      tl_details_add_time (self->details, _ ("Time"), range.begin);
      return self;
    }

  g_autofree char *duration = tl_duration_format (tl_range_length (range));

  tl_details_add_link (self->details, _ ("Duration"), duration, &self->target);
  tl_describe_source (self->details, model, &task, &function);
  tl_details_add_time (self->details, _ ("Start"), range.begin);
  tl_details_add_time (self->details, _ ("Stop"), range.end);
  return self;
}

static void
show_answer (TlView *view, gpointer result)
{
  Inquiry *self = result;

  tl_document_set_details (tl_view_get_document (view), g_steal_pointer (&self->details));
  if (self->destination == TL_SHOW_IN_FLAME_CHART)
    tl_document_reveal (tl_view_get_document (view), &self->target);
  free_inquiry (self);
}

TlQuery *
tl_line_inquiry_new (TlView *view)
{
  static const TlQueryFuncs funcs = { inquire, show_answer, free_inquiry, free_inquiry };

  return tl_query_new (view, &funcs);
}

void
tl_line_inquiry_start (TlQuery *inquiry, const TlCallLine *line, TlLineDestination destination)
{
  Inquiry request = { *line, destination, tl_details_new (line->name) };

  if (line->arguments != NULL)
    tl_details_add (request.details, _ ("Arguments"), "%s", line->arguments);
  if (line->result != NULL)
    tl_details_add (request.details, _ ("Returned"), "%s", line->result);
  tl_query_start (inquiry, g_memdup2 (&request, sizeof request));
}
