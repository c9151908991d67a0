/* Critical Path: the chain of threads that one thread was really waiting for. */
#include "views/base/query.h"
#include "views/kernel/explain.h"
#include "views/kernel/missing.h"
#include "views/table/table.h"
#include "views/timeline/widget/timeline-view.h"
#include "views/why/path-rows.h"
#include "widgets/split.h"
#include "widgets/widgets.h"

#include <glib/gi18n.h>

#define TIMELINE_FRACTION 0.55

#define TL_TYPE_CRITICAL_PATH_VIEW (tl_critical_path_view_get_type ())
G_DECLARE_FINAL_TYPE (TlCriticalPathView, tl_critical_path_view, TL, CRITICAL_PATH_VIEW,
                      TlTimelineView)

struct _TlCriticalPathView
{
  TlTimelineView parent_instance;

  TlTable *table;
  TlQuery *query;
  TlPathRows *rows;
  TlTarget subject;
  gboolean is_about_cpu; /* What was selected last is a CPU with no thread to follow. */

  /* Selecting within this view looks into the path. Selecting elsewhere asks for another. */
  gboolean has_new_subject;
};

G_DEFINE_FINAL_TYPE (TlCriticalPathView, tl_critical_path_view, TL_TYPE_TIMELINE_VIEW)

static const TlTableLayout layout = { &tl_why_tree_table, N_ ("Summary of the path"),
                                      .sort_key = "duration_ns" };

typedef struct
{
  TlPathRows *rows;
  TlTableRow *summary;
} Answer;

static gpointer
find_path (TlModel *model, gpointer request, GCancellable *cancellable, GError **error)
{
  const TlTarget *subject = request;
  Answer answer = { tl_path_rows_new (model, subject->thread, subject->range, cancellable, error) };

  if (answer.rows == NULL)
    return NULL;

  g_autoptr (GArray) rows = tl_why_tree_table_list (model, tl_path_rows_get_path (answer.rows));

  answer.summary = tl_table_layout_read_rows (&layout, model, rows);
  return g_memdup2 (&answer, sizeof answer);
}

static void
answer_free (gpointer data)
{
  Answer *answer = data;

  g_clear_pointer (&answer->rows, tl_path_rows_free);
  g_clear_pointer (&answer->summary, tl_table_row_free);
  g_free (answer);
}

static void
show_path (TlView *view, gpointer result)
{
  TlCriticalPathView *self = TL_CRITICAL_PATH_VIEW (view);
  Answer *answer = result;
  TlPathRows *previous = self->rows; /* The timeline points to it until it is refilled. */

  self->rows = answer->rows;
  answer->rows = previous;
  tl_table_set_rows (self->table, g_steal_pointer (&answer->summary));
  tl_timeline_view_refill (TL_TIMELINE_VIEW (self));
  answer_free (answer);
}

static void
start_query (TlCriticalPathView *self)
{
  if (self->subject.thread != TL_THREAD_NONE)
    tl_query_start (self->query, g_memdup2 (&self->subject, sizeof self->subject));
}

/* A finding about a wait for a CPU selects no thread, but its details name the one that waited. */
static void
explain_cpu_details (TlCriticalPathView *self)
{
  const TlDetails *details = tl_document_get_details (tl_view_get_document (TL_VIEW (self)));

  if (details == NULL || !(details->subject.aspects & TL_ASPECT_CPU))
    return;

  self->subject.thread = details->subject.thread;
  self->subject.range = details->subject.range;
  self->is_about_cpu = self->subject.thread == TL_THREAD_NONE;
  if (self->is_about_cpu)
    tl_timeline_view_refill (TL_TIMELINE_VIEW (self));
  else
    start_query (self);
}

static void
explain_selection (TlView *view)
{
  TlCriticalPathView *self = TL_CRITICAL_PATH_VIEW (view);
  TlThreadId thread = tl_document_get_thread (tl_view_get_document (view));
  TlAxis *axis = tl_view_get_axis (view);
  g_autoptr (TlCatalog) catalog = tl_model_ref_catalog (tl_view_get_model (view));

  self->has_new_subject = FALSE;
  if (thread == TL_THREAD_NONE)
    {
      explain_cpu_details (self);
      return;
    }

  self->is_about_cpu = FALSE;
  self->subject.thread = thread;
  self->subject.range = tl_choose_range_to_explain (axis, catalog, thread);
  start_query (self);
}

static void
note_selection (TlCriticalPathView *self)
{
  GtkWidget *focus = gtk_container_get_focus_child (GTK_CONTAINER (self));

  if (!gtk_widget_get_mapped (GTK_WIDGET (self)) || focus == NULL)
    self->has_new_subject = TRUE;
}

/* A click on a finding's card leaves the focus here, and yet asks for another path. */
static void
note_details (TlCriticalPathView *self)
{
  const TlDetails *details = tl_document_get_details (tl_view_get_document (TL_VIEW (self)));

  if (details != NULL && details->subject.aspects & (TL_ASPECT_PATH | TL_ASPECT_CPU))
    self->has_new_subject = TRUE;
}

static void
tl_critical_path_view_refresh (TlView *view, TlChanges changes)
{
  TlCriticalPathView *self = TL_CRITICAL_PATH_VIEW (view);

  TL_VIEW_CLASS (tl_critical_path_view_parent_class)->refresh (view, changes);
  if (self->has_new_subject)
    explain_selection (view);
  else if (changes & TL_CHANGE_MODEL)
    start_query (self);
}

static void
tl_critical_path_view_reveal (TlView *view, const TlTarget *target)
{
  explain_selection (view);
}

static void
show_absence (TlCriticalPathView *self)
{
  g_autofree char *name = tl_path_rows_dup_subject (self->rows);
  g_autofree char *explanation =
      g_strdup_printf (_ ("%s lives outside this range. Select a part of its life, "
                          "or show the whole trace with nothing selected, and press Y."),
                       name);

  tl_view_show_empty (TL_VIEW (self), _ ("The thread is not alive then"), explanation, NULL);
}

static void
tl_critical_path_view_fill (TlTimelineView *base, TlRowTree *tree)
{
  TlCriticalPathView *self = TL_CRITICAL_PATH_VIEW (base);
  TlModel *model = tl_view_get_model (TL_VIEW (self));

  if (self->is_about_cpu)
    tl_view_show_empty (TL_VIEW (self), _ ("A CPU has no critical path"),
                        _ ("Details shows who had the CPU. Select a thread to see its path."),
                        NULL);
  else if (self->rows != NULL && tl_path_rows_get_path (self->rows)->len == 0)
    show_absence (self);
  else if (self->rows != NULL)
    tl_path_rows_fill (self->rows, tree);
  else if (!tl_model_has_cpus (model))
    tl_show_missing_kernel_events (TL_VIEW (self), _ ("No threads"));
  else
    tl_view_show_empty (TL_VIEW (self), _ ("Nothing to explain yet"),
                        _ ("Select a wait or a range on a thread’s row in Control Flow, or a call "
                           "in the Flame Chart, and press Y. Or open one of the Findings."),
                        NULL);
}

static void
draw_overlay (TlScene *scene, TlCanvas *canvas, gpointer data)
{
  TlCriticalPathView *self = data;

  if (self->rows != NULL)
    tl_path_rows_draw_handovers (self->rows, scene->rows, scene, canvas);
}

static GtkWidget *
tl_critical_path_view_wrap (TlTimelineView *base, GtkWidget *timeline)
{
  TlCriticalPathView *self = TL_CRITICAL_PATH_VIEW (base);

  self->table = tl_table_new (TL_VIEW (self), &layout);
  g_signal_connect (self->table, "row-activated", G_CALLBACK (tl_table_reveal_row), NULL);
  return tl_split_new (GTK_ORIENTATION_VERTICAL, timeline, GTK_WIDGET (self->table),
                       TIMELINE_FRACTION);
}

static void
tl_critical_path_view_constructed (GObject *object)
{
  static const TlQueryFuncs funcs = { find_path, show_path, g_free, answer_free };
  TlCriticalPathView *self = TL_CRITICAL_PATH_VIEW (object);
  TlView *view = TL_VIEW (object);

  G_OBJECT_CLASS (tl_critical_path_view_parent_class)->constructed (object);
  self->query = tl_query_new (view, &funcs);
  self->has_new_subject = TRUE;
  tl_timeline_view_get_scene (TL_TIMELINE_VIEW (self))->overlay = draw_overlay;
  tl_timeline_view_get_scene (TL_TIMELINE_VIEW (self))->overlay_data = self;
  tl_connect_swapped (tl_view_get_document (view), "thread-selected", note_selection, self);
  tl_connect_swapped (tl_view_get_document (view), "details-changed", note_details, self);
  tl_connect_swapped (tl_view_get_axis (view), "selection-changed", note_selection, self);
}

static void
tl_critical_path_view_finalize (GObject *object)
{
  g_clear_pointer (&TL_CRITICAL_PATH_VIEW (object)->rows, tl_path_rows_free);
  G_OBJECT_CLASS (tl_critical_path_view_parent_class)->finalize (object);
}

static void
tl_critical_path_view_class_init (TlCriticalPathViewClass *klass)
{
  static const TlGutterColumn columns[] = { { N_ ("Thread") }, { NULL } };
  static const TlRowStyle *const legend[] = { &tl_path_style, NULL };

  G_OBJECT_CLASS (klass)->constructed = tl_critical_path_view_constructed;
  G_OBJECT_CLASS (klass)->finalize = tl_critical_path_view_finalize;
  TL_VIEW_CLASS (klass)->refresh = tl_critical_path_view_refresh;
  TL_VIEW_CLASS (klass)->reveal = tl_critical_path_view_reveal;
  TL_TIMELINE_VIEW_CLASS (klass)->columns = columns;
  TL_TIMELINE_VIEW_CLASS (klass)->legend = legend;
  TL_TIMELINE_VIEW_CLASS (klass)->fill = tl_critical_path_view_fill;
  TL_TIMELINE_VIEW_CLASS (klass)->wrap = tl_critical_path_view_wrap;
}

static void
tl_critical_path_view_init (TlCriticalPathView *self)
{
}

static const TlCommand commands[] = {
  { "explain", NULL, N_ ("Explain Selection"),
    N_ ("Find the Path of the Selected Thread and Range"), "y", explain_selection, NULL,
    TL_COMMAND_STARTS_GROUP | TL_COMMAND_LEADS },
  { NULL },
};

const TlViewInfo tl_critical_path_view_info = {
  .id = "critical-path",
  .title = N_ ("Critical Path"),
  .summary = N_ ("What a thread was really waiting for"),
  .kind = TL_VIEW_BOTTOM,
  .get_type = tl_critical_path_view_get_type,
  .commands = { tl_axis_commands, tl_timeline_commands, commands, tl_table_commands },
  .events = TL_KERNEL_VIEW_EVENTS,
  .has_data = tl_model_has_cpus,
};
