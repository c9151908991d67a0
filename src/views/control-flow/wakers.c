#include "views/control-flow/wakers.h"

#include "views/kernel/waits.h"

#include <glib/gi18n.h>
#include <math.h>

/* A running thread's waker is looked for this many intervals back. */
#define MAX_STEPS_BACK 10000
#define HEAD_LENGTH 9.0

void
tl_draw_waker (TlScene *scene, TlCanvas *canvas, TlThreadRows *rows, TlDocument *document)
{
  TlThreadId thread = tl_document_get_thread (document);
  TlTime time = tl_axis_get_t1 (scene->axis);
  TlRange range;
  TlWait wait;

  if (tl_axis_get_selected_range (scene->axis, &range))
    time = range.begin + tl_range_length (range) / 2;

  if (time == TL_TIME_NONE ||
      !tl_wait_find (tl_document_get_model (document), thread, time, &wait) ||
      !tl_range_contains (tl_axis_get_visible (scene->axis), wait.runnable.begin))
    return;

  int from_row = tl_thread_rows_get_index (rows, tl_wait_get_waker (&wait).thread);
  int to_row = tl_thread_rows_get_index (rows, thread);
  TlPoint from = { floor (tl_scene_time_to_x (scene, wait.runnable.begin)) }, to = from;

  if (from_row == TL_ROW_INDEX_NONE || to_row == TL_ROW_INDEX_NONE || from_row == to_row ||
      !tl_scene_get_row_anchor (scene, from_row, &from.y) ||
      !tl_scene_get_row_anchor (scene, to_row, &to.y))
    return;

  /* It is bolder than the arrows of switches. */
  double neck = round (to.y - copysign (HEAD_LENGTH, to.y - from.y));
  TlPoint head[] = { to, { to.x - HEAD_LENGTH / 2, neck }, { to.x + HEAD_LENGTH / 2, neck } };
  TlColour ink = scene->palette.text;

  from.y = round (from.y);
  tl_canvas_fill (canvas, (TlBox){ from.x - 3, from.y - 1, 6, 2 }, ink);
  tl_canvas_fill (canvas, (TlBox){ from.x - 1, MIN (from.y, neck), 2, fabs (neck - from.y) }, ink);
  tl_canvas_triangle (canvas, head, ink);
}

static TlTarget
get_selection (TlDocument *document)
{
  TlTarget target = tl_target ("control-flow");

  target.thread = tl_document_get_thread (document);
  target.range = tl_axis_get_selection (tl_document_get_axis (document));
  return target;
}

static TlTarget
refuse (TlDocument *document, const char *reason)
{
  tl_document_inform (document, "%s", reason);
  return tl_target (NULL);
}

/* The sleep at @time, or else the latest before it. */
static gboolean
find_last_sleep (const TlCatalog *catalog, const TlThreadInfo *thread, TlTime time, TlWait *wait)
{
  TlInterval interval;

  for (guint i = 0;
       i < MAX_STEPS_BACK && tl_history_find (catalog->history, thread->row, time, &interval); i++)
    {
      if (tl_wait_find (catalog->model, thread->identity.id, time, wait) &&
          (i == 0 || TL_WAKER_CAUSE (wait->waker) != TL_WAKE_PREEMPTED))
        return TRUE;
      time = interval.range.begin - 1;
    }

  return FALSE;
}

TlTarget
tl_step_to_waker (TlDocument *document, const TlCatalog *catalog, GArray *trail)
{
  TlTarget here = get_selection (document);
  const TlThreadInfo *thread = tl_catalog_get_thread (catalog, here.thread);
  TlWait wait;

  if (thread == NULL || !tl_target_has_range (&here))
    return refuse (document, _ ("Select a thread at some time first"));
  if (!find_last_sleep (catalog, thread, here.range.begin, &wait))
    return refuse (document, _ ("The trace shows no earlier wait of this thread"));

  TlTarget waker = tl_wait_get_waker (&wait);
  const TlThreadInfo *info = tl_catalog_get_thread (catalog, waker.thread);

  if (info == NULL || info->identity.tid == 0)
    return refuse (document, _ ("No thread ended this thread’s wait"));

  g_array_append_val (trail, here);
  return waker;
}

TlTarget
tl_step_back_from_waker (TlDocument *document, GArray *trail)
{
  if (trail->len == 0)
    return refuse (document, _ ("There is no step to a waker to take back"));

  TlTarget target = g_array_index (trail, TlTarget, trail->len - 1);

  g_array_set_size (trail, trail->len - 1);
  return target;
}
